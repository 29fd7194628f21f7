//! The one way in which a request reaches the org: signed in, counted, and within the allowance.

use std::time::Duration;

use leadwire_sdk::{Download, Failure, Outcome, Reply};
use reqwest::{Method, RequestBuilder, StatusCode, header::LOCATION};

use super::{Api, Session, fault};

/// Salesforce gives up on a query after two minutes, and a full batch with triggers can take as long.
const TIMEOUT: Duration = Duration::from_secs(125);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_hours(6);
const MAX_RESENDS: usize = 3;

impl Api {
    /// The path of a resource under the API version's root.
    pub fn path(&self, resource: &str) -> String {
        super::versioned(self.version, resource)
    }

    /// Begins a request to the org's own host, for [`Self::exchange`].
    pub fn request(&self, session: &Session, method: Method, path: &str) -> RequestBuilder {
        self.login.http.request(method, session.url(path)).bearer_auth(session.token()).timeout(TIMEOUT)
    }

    /// Gives the reply whatever its status. `build` runs again if the session has to be renewed.
    pub async fn exchange(&self, build: impl Fn(&Session) -> RequestBuilder) -> Outcome<Reply> {
        self.check_allowance().await?;
        self.count(self.exchange_free(build).await)
    }

    /// Like [`Self::exchange`], for a request that Salesforce does not take from the daily allowance.
    pub async fn exchange_free(&self, build: impl Fn(&Session) -> RequestBuilder) -> Outcome<Reply> {
        Ok(self.signed_in(build, false).await?.0)
    }

    /// The content at a whole path, as it arrives.
    pub async fn download(&self, path: &str) -> Outcome<Download> {
        self.check_allowance().await?;
        let build = |session: &Session| self.request(session, Method::GET, path).timeout(DOWNLOAD_TIMEOUT);
        let (reply, body) = match self.signed_in(build, true).await {
            Ok((reply, body)) => (Ok(reply), body),
            Err(failure) => (Err(failure), None),
        };
        let reply = self.count(reply).map_err(Failure::harmless)?;
        body.ok_or_else(|| fault::of_call(&reply).harmless())
    }

    async fn signed_in(
        &self,
        build: impl Fn(&Session) -> RequestBuilder,
        streams: bool,
    ) -> Outcome<(Reply, Option<Download>)> {
        let send = |request| async move {
            if streams {
                self.login.http.stream(request).await
            } else {
                Ok((self.login.send(request).await?, None))
            }
        };
        let mut session = self.session().await?;
        let (mut reply, mut body) = send(build(&session)).await?;
        for resends in 0..MAX_RESENDS {
            if !is_session_refused(&reply) {
                break;
            }
            // One renewal is enough, but under rotation another call's can end the session that it gave.
            let next = if resends == 0 { self.renew(&session).await? } else { self.session().await? };
            if resends > 0 && next.token() == session.token() {
                break;
            }
            session = next;
            (reply, body) = send(build(&session)).await?;
        }
        if reply.status.is_redirection() && reply.headers.contains_key(LOCATION) {
            // The org may have moved, and a new session names its new host.
            self.renew(&session).await?;
        }
        Ok((reply, body))
    }
}

/// SOAP says so in a fault's code. Its text could quote a user's value, but never with a bare `<`.
fn is_session_refused(reply: &Reply) -> bool {
    reply.status == StatusCode::UNAUTHORIZED
        || reply.status == StatusCode::INTERNAL_SERVER_ERROR
            && String::from_utf8_lossy(&reply.body).contains(":INVALID_SESSION_ID</faultcode>")
}
