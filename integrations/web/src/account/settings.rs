use leadwire_sdk::{Secret, choices};
use schemars::JsonSchema;
use serde::Deserialize;

/// The address and the credentials of any web service, for HTTP requests and for finding new items.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// How the service knows who is calling.
    #[serde(default)]
    #[schemars(title = "How to sign in", extend("default" = "bearer", "x-choices" = choices([
        ("bearer", "Bearer token"),
        ("header", "API key in a header"),
        ("query", "API key in the URL"),
        ("basic", "User name and password"),
        ("oauth2", "OAuth 2: sign in with a browser"),
        ("client_credentials", "OAuth 2: client credentials"),
        ("none", "No credentials"),
    ])))]
    pub auth: Auth,
    /// Where the service's API begins, such as https://api.example.com/v2. Credentials go to this server only.
    #[schemars(title = "Base URL", extend("x-address" = true))]
    pub base_url: String,
    /// It is sent in the Authorization header, after the word Bearer.
    #[schemars(title = "Token", extend("x-only-for" = { "auth": ["bearer"] }))]
    pub token: Option<Secret>,
    /// The header or the parameter that takes the key, such as X-API-Key.
    #[schemars(title = "Name of the key", extend("x-only-for" = { "auth": ["header", "query"] }))]
    pub key_name: Option<String>,
    /// With any word that the service wants before it, such as Token.
    #[schemars(title = "API key", extend("x-only-for" = { "auth": ["header", "query"] }))]
    pub key: Option<Secret>,
    /// For a service that wants its key as the user name, put that under Password and leave this empty.
    #[schemars(title = "User name", extend("x-only-for" = { "auth": ["basic"] }))]
    pub username: Option<String>,
    /// The password, or an API key in its place.
    #[schemars(title = "Password", extend("x-only-for" = { "auth": ["basic"] }))]
    pub password: Option<Secret>,
    /// The id of the app that you registered with the service.
    #[schemars(title = "Client ID", extend("x-only-for" = oauth()))]
    pub client_id: Option<String>,
    /// The app's secret. An app that signs in with a browser may have none.
    #[schemars(title = "Client secret", extend("x-only-for" = oauth()))]
    pub client_secret: Option<Secret>,
    /// The service's sign-in page, with any parameters of its own.
    #[schemars(title = "Authorization URL", extend("x-only-for" = { "auth": ["oauth2"] }))]
    pub authorize_url: Option<String>,
    /// Where the service hands out tokens.
    #[schemars(title = "Token URL", extend("x-address" = true, "x-only-for" = oauth()))]
    pub token_url: Option<String>,
    /// The permissions to ask for, with spaces between them.
    #[schemars(title = "Scopes", extend("x-only-for" = oauth()))]
    pub scope: Option<String>,
    /// Turn this on if the service wants the client's id and secret by basic authentication.
    #[serde(default)]
    #[schemars(title = "Send the secret in a header", extend("x-advanced" = true, "x-only-for" = oauth()))]
    pub secret_in_header: bool,
    /// A page that only answers with the right credentials, such as /me. The test reads it.
    #[schemars(title = "Path to test with")]
    pub test_path: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Auth {
    #[default]
    Bearer,
    Header,
    Query,
    Basic,
    Oauth2,
    ClientCredentials,
    None,
}

fn oauth() -> serde_json::Value {
    serde_json::json!({ "auth": ["oauth2", "client_credentials"] })
}
