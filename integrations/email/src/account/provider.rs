//! The providers that sign in by OAuth, as data.

use leadwire_sdk::choices;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Protocol {
    Imap,
    Smtp,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Auth {
    #[default]
    Password,
    Google,
    Microsoft,
    MicrosoftApp,
}

/// `{tenant}` in a URL stands for the setting.
pub(super) struct Provider {
    pub host: &'static str,
    /// None if the app signs in as itself.
    pub authorize_url: Option<&'static str>,
    pub authorize_query: &'static [(&'static str, &'static str)],
    pub token_url: &'static str,
    pub scope: &'static str,
    /// The usual reasons why the mail server refuses a fresh token.
    pub advice: &'static str,
}

impl Auth {
    pub(super) fn choices() -> Value {
        choices([
            ("password", "Password"),
            ("google", "Google"),
            ("microsoft", "Microsoft 365"),
            ("microsoft_app", "Microsoft 365, as an app"),
        ])
    }

    pub(super) fn provider(self, protocol: Protocol) -> Option<Provider> {
        let either = |imap, smtp| if protocol == Protocol::Imap { imap } else { smtp };
        let microsoft = Provider {
            host: either("outlook.office365.com", "smtp.office365.com"),
            authorize_url: Some("https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize"),
            authorize_query: &[("prompt", "select_account")],
            token_url: "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
            scope: either(
                "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
                "https://outlook.office.com/SMTP.Send offline_access",
            ),
            advice: either(
                "Sign in as someone who may open this mailbox, and check that IMAP is on for it.",
                "Sign in as someone who may send from this mailbox, and check that Authenticated SMTP is on for it.",
            ),
        };
        match self {
            Self::Password => None,
            Self::Google => Some(Provider {
                host: either("imap.gmail.com", "smtp.gmail.com"),
                authorize_url: Some("https://accounts.google.com/o/oauth2/v2/auth"),
                // Without both, a second sign-in gives no refresh token.
                authorize_query: &[("access_type", "offline"), ("prompt", "consent")],
                token_url: "https://oauth2.googleapis.com/token",
                scope: "https://mail.google.com/",
                advice: "Sign in with the Google account that has this address, and allow access to Gmail.",
            }),
            Self::Microsoft => Some(microsoft),
            Self::MicrosoftApp => Some(Provider {
                authorize_url: None,
                scope: "https://outlook.office365.com/.default",
                advice: "The app needs an admin's consent, and permission for this mailbox in Exchange.",
                ..microsoft
            }),
        }
    }
}
