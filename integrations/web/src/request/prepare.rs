//! From a step's settings to its call.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use bytes::Bytes;
use http::{Method, header::CONTENT_TYPE};
use leadwire_sdk::{EffectContext, Failure, Folder, Outcome};

use super::{Call, DEFAULT_TIMEOUT, HttpRequest, answer::Wanted, body::Body, headers};
use crate::{account::Web, list::Paging, path};

const MAX_TIMEOUT: Duration = Duration::from_secs(120);

impl HttpRequest {
    /// The pointers and titles of the kinds of body that are filled in.
    pub(super) fn bodies(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let kinds = [
            self.json.is_some().then_some(("/json", "Data")),
            self.form
                .as_ref()
                .map(|_| ("/form", "a form"))
                .or(self.files.as_ref().map(|_| ("/files", "a form"))),
            self.file.is_some().then_some(("/file", "one file")),
            self.xml.is_some().then_some(("/xml", "XML")),
        ];
        kinds.into_iter().flatten()
    }

    fn reads_list(&self) -> bool {
        self.paging.is_some() || self.max_items.is_some() || !self.items.trim().is_empty()
    }

    pub(super) fn check(&self) -> Outcome<()> {
        let mut bodies = self.bodies();
        if let (Some((_, first)), Some((pointer, second))) = (bodies.next(), bodies.next()) {
            return Err(Failure::invalid(
                pointer,
                format!("A request sends {first} or {second}, but not both."),
            ));
        }
        if self.reads_list() && self.method() != Method::GET {
            return Err(Failure::invalid("/method", "A list and its pages can only be read with GET."));
        }
        if self.reads_list() && self.download {
            return Err(Failure::invalid(
                "/download",
                "A reply is read as a list or kept as a file, but not both.",
            ));
        }
        path::check(&self.items, "/items")?;
        self.paging.as_ref().map_or(Ok(()), Paging::check)
    }

    pub(super) async fn take_call(&mut self, web: &Web, effect: &EffectContext) -> Outcome<Call> {
        let (method, url) = (self.method(), self.url.resolve(web)?);
        let timeout = self.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.duration);
        if timeout > MAX_TIMEOUT {
            let message = format!("The timeout can be {MAX_TIMEOUT:?} at most, not {timeout:?}.");
            return Err(Failure::invalid("/timeout", message));
        }
        let body = self.take_body(&effect.files).await?;
        let mut headers =
            headers::build(&self.headers, Some(&effect.key), body.as_ref().and_then(Body::content_type))?;
        if matches!(body, Some(Body::Multipart(..))) {
            // One that is typed in would lack the boundary.
            headers.remove(CONTENT_TYPE);
        }
        Ok(Call { method, url, headers, body: body.map(Arc::new), timeout })
    }

    async fn take_body(&mut self, folder: &Folder) -> Outcome<Option<Body>> {
        if let Some(file) = &self.file {
            return Body::file(file, folder).await.map(Some);
        }
        if let Some(files) = &self.files {
            return Body::multipart(&self.form.take().unwrap_or_default(), files, folder).await.map(Some);
        }
        let json = self.json.take().map(|json| Body::Json(Bytes::from(Box::<str>::from(json).into_string())));
        Ok(json.or(self.xml.take().map(|xml| Body::Xml(xml.into()))).or(self.form.as_ref().map(Body::form)))
    }

    pub(super) fn wanted(self, effect: &EffectContext) -> Wanted {
        if self.reads_list() {
            let max_items = self.max_items.map(NonZeroUsize::get);
            Wanted::List { items_at: self.items, paging: self.paging, max_items }
        } else if self.download {
            Wanted::File(effect.files.clone())
        } else {
            Wanted::Reply
        }
    }
}
