//! A bucket. The library gets the connection's key and nothing else, so it never looks for one in the
//! environment or asks an instance for one. Its requests go through our client, and to the endpoint only.

use std::{fmt, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use http::{Method, StatusCode};
use leadwire_sdk::{Failure, Http, Network, Outcome, Reply, base_url, suggest_certificate, xml};
use object_store::{
    ClientOptions, ObjectStore, RetryConfig, StaticCredentialProvider,
    aws::{AmazonS3Builder, AwsCredential},
    client::{HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService},
    prefix::PrefixStore,
};
use url::Url;

use crate::{
    connection::{Settings, failure},
    path,
};

/// For one part of 10 MB on a slow line.
const TIMEOUT: Duration = Duration::from_mins(5);

pub struct Bucket {
    /// With the folder in it, if there is one.
    pub name: String,
    pub store: Arc<dyn ObjectStore>,
}

impl Bucket {
    pub fn open(settings: &Settings, network: &Network) -> Outcome<Self> {
        let example = "https://s3.eu-west-1.amazonaws.com";
        let endpoint = base_url(settings.endpoint.as_deref().unwrap_or_default(), "/endpoint", example)?;
        let name = settings
            .bucket
            .as_deref()
            .unwrap_or_default()
            .trim()
            .trim_start_matches("s3://")
            .trim_matches('/');
        let (bucket, folder) = name.split_once('/').unwrap_or((name, ""));
        if !bucket.starts_with(char::is_alphanumeric) || !is_plain(bucket) {
            return Err(Failure::invalid(
                "/bucket",
                "Give the bucket's name: letters, digits, dots and hyphens.",
            ));
        }
        let folder =
            (!folder.is_empty()).then(|| path::read(folder)).transpose().map_err(|own| own.at("/bucket"))?;
        let region = settings.region.as_deref().map(str::trim).filter(|region| !region.is_empty());
        let region = region.or_else(|| region_in(&endpoint)).unwrap_or("us-east-1");
        if !is_plain(region) {
            return Err(Failure::invalid("/region", "Give the region's code, such as eu-west-1."));
        }
        let secret = settings.secret_access_key.as_ref().map(|secret| secret.expose());
        let key = AwsCredential {
            key_id: one_word(settings.access_key_id.as_deref(), "/access_key_id")?,
            secret_key: one_word(secret, "/secret_access_key")?,
            token: None,
        };
        let http = network.trusted_with(settings.ca_certificate.as_deref())?;
        let store = AmazonS3Builder::new()
            .with_credentials(Arc::new(StaticCredentialProvider::new(key)))
            .with_endpoint(endpoint.as_str())
            .with_region(region)
            .with_bucket_name(bucket)
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_http_connector(Line { http, endpoint: endpoint.clone() })
            .build()
            .map_err(|error| failure(&error))?;
        Ok(Self { name: name.into(), store: Arc::new(PrefixStore::new(store, folder.unwrap_or_default())) })
    }
}

fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

fn one_word(text: Option<&str>, pointer: &str) -> Outcome<String> {
    match text.unwrap_or_default().trim() {
        "" => Err(Failure::invalid(pointer, "Fill this in. Leadwire uses no key but the connection's own.")),
        word if word.chars().all(|c| c.is_ascii_graphic()) => Ok(word.into()),
        _ => {
            Err(Failure::invalid(pointer, "This has a space or an unusual character in it. Paste it again."))
        }
    }
}

fn region_in(endpoint: &Url) -> Option<&str> {
    let region = endpoint.domain()?.strip_suffix(".amazonaws.com")?.rsplit_once('.')?.1;
    region.contains('-').then_some(region)
}

#[derive(Clone)]
struct Line {
    http: Http,
    endpoint: Url,
}

impl Line {
    async fn send(&self, request: HttpRequest) -> Outcome<HttpResponse> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string()).ok().filter(|url| url.origin() == self.endpoint.origin());
        let url =
            url.ok_or_else(|| Failure::invalid("/endpoint", "A request was meant for another server."))?;
        let mut request = self.http.request(head.method.clone(), url).headers(head.headers).timeout(TIMEOUT);
        if matches!(head.method, Method::PUT | Method::POST) {
            request = request.body(reqwest::Body::wrap(body));
        }
        // A file is written whole under one name, so any call is safe to repeat.
        let reply =
            self.http.send(request).await.map_err(|failure| suggest_certificate(failure).harmless())?;
        let is_absent = head.method == Method::HEAD && reply.status == StatusCode::NOT_FOUND;
        if !reply.status.is_success() && !is_absent {
            return Err(refusal(&reply));
        }
        let mut response = HttpResponse::new(reply.body.into());
        (*response.status_mut(), *response.headers_mut()) = (reply.status, reply.headers);
        Ok(response)
    }
}

impl HttpService for Line {
    fn call<'a: 'b, 'b>(&'a self, request: HttpRequest) -> BoxFuture<'b, Result<HttpResponse, HttpError>> {
        Box::pin(async {
            self.send(request).await.map_err(|failure| HttpError::new(HttpErrorKind::Unknown, failure))
        })
    }
}

impl HttpConnector for Line {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.endpoint.as_str())
    }
}

fn refusal(reply: &Reply) -> Failure {
    let error = xml::parse(&reply.body).ok();
    let text = |name| error.as_ref().and_then(|error| error.text_of(name));
    let status = reply.status.as_u16();
    let said = match text("Message") {
        Some(message) => format!("The service answered {status}: {:.300}.", message.trim_end_matches('.')),
        None => format!("The service answered {status}."),
    };
    let mend = |code, pointer, advice: &str| {
        Failure::auth(code, format!("{said} {advice}"))
            .at(pointer)
            .titled("The archive's bucket cannot be used")
    };
    match (status, text("Code").unwrap_or_default()) {
        (_, "NoSuchBucket") => mend("NO_SUCH_BUCKET", "/bucket", "Check the bucket's name."),
        (_, "InvalidAccessKeyId") => mend("KEY_REFUSED", "/access_key_id", "Check the access key ID."),
        (_, "SignatureDoesNotMatch") => mend("KEY_REFUSED", "/secret_access_key", "Check the secret."),
        (_, "RequestTimeTooSkewed") => {
            Failure::retry("CLOCK_WRONG", format!("{said} Check this server's clock."))
        }
        (300..=399, _) | (_, "AuthorizationHeaderMalformed") => {
            mend("WRONG_REGION", "/endpoint", "Give the endpoint and the region that the bucket is in.")
        }
        (401 | 403, _) => mend(
            "KEY_REFUSED",
            "/access_key_id",
            "The key must be valid, and may list, read and write the bucket.",
        ),
        (429 | 503, _) => {
            Failure::throttled("S3_BUSY", said, reply.retry_after()).titled("The archive is busy")
        }
        (408 | 409 | 500.., _) | (_, "RequestTimeout" | "NoSuchUpload") => {
            Failure::retry("S3_UNAVAILABLE", said).titled("The archive is unavailable")
        }
        (_, "") => mend("NOT_S3", "/endpoint", "Check that the endpoint is that of an S3 service."),
        _ => Failure::permanent("S3_REFUSED", said).titled("A file could not be archived"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amazons_endpoint_names_its_region() {
        let region = |host| region_in(&format!("https://{host}").parse().unwrap()).map(String::from);
        assert_eq!(region("s3.eu-west-1.amazonaws.com").unwrap(), "eu-west-1");
        assert_eq!(region("s3.dualstack.us-east-2.amazonaws.com").unwrap(), "us-east-2");
        assert_eq!(region("s3.amazonaws.com"), None);
        assert_eq!(region("s3.eu-west-1.example.com"), None);
    }
}
