//! Signing in through a browser: OAuth's authorization code flow, with PKCE. The engine makes and checks
//! the state and the verifier, and a connection knows only its service's endpoints.

use url::Url;

use crate::Failure;

/// What the service's sign-in page must be given.
pub struct Invitation {
    pub callback_url: String,
    pub state: String,
    /// The unpadded base64url of the verifier's SHA-256.
    pub challenge: String,
}

impl Invitation {
    /// The service's `endpoint`, with the parameters that every service takes.
    pub fn url(&self, mut endpoint: Url, client_id: &str, scope: &str) -> Url {
        endpoint.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", client_id),
            ("redirect_uri", self.callback_url.as_str()),
            ("state", self.state.as_str()),
            ("code_challenge", self.challenge.as_str()),
            ("code_challenge_method", "S256"),
        ]);
        endpoint.query_pairs_mut().extend_pairs(Some(("scope", scope)).filter(|_| !scope.is_empty()));
        endpoint
    }
}

/// What the browser came back with.
pub struct Consent {
    pub code: Result<String, OAuthError>,
    pub verifier: String,
    pub callback_url: String,
}

/// A refusal, by the sign-in page or by the token endpoint.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct OAuthError {
    pub error: String,
    #[serde(default)]
    pub error_description: String,
}

pub(crate) fn not_offered() -> Failure {
    Failure::permanent("NO_BROWSER_SIGN_IN", "This connection does not sign in through a browser.")
}
