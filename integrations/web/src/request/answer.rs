//! Turns a request's reply, its pages or its file into the step's output.

use leadwire_sdk::{Failure, Folder, Outcome};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Call, body_of, files::Attached};
use crate::{
    account::Web,
    list::{Pages, Paging},
};

#[derive(Default, Serialize, JsonSchema)]
#[schemars(extend("x-answers-in" = ["body"]))]
pub struct Answer {
    /// The reply's status code, such as 200.
    status: u16,
    /// The reply's fields if it is JSON, or else its text. Of a list, the first page without its items.
    body: Value,
    /// When the step reads a list, the items of all its pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<Value>>,
    /// When the step reads a list, how many pages it read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pages: Option<usize>,
    /// When the step reads a list, whether it stopped before the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    has_more: Option<bool>,
    /// The reply, if it is kept as a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Attached>,
}

/// What to make of the reply.
pub enum Wanted {
    Reply,
    File(Folder),
    List { items_at: String, paging: Option<Paging>, max_items: Option<usize> },
}

impl Wanted {
    pub async fn fetch(&self, call: &Call, web: &Web) -> Outcome<Answer> {
        match self {
            Self::Reply => {
                let reply = call.send(web).await?;
                Ok(Answer { status: reply.status.as_u16(), body: body_of(&reply), ..Answer::default() })
            }
            Self::File(folder) => {
                let reply = call.send(web).await?;
                let status = reply.status.as_u16();
                let file = Attached::keep(reply, &call.url, folder).await.map_err(|failure| {
                    // The request has been carried out, so it may only be repeated if that is safe.
                    Failure::unknown(&failure.code, failure.message)
                })?;
                Ok(Answer { status, file: Some(file), ..Answer::default() })
            }
            Self::List { items_at, paging, max_items } => {
                read_all(Pages::new(call.clone(), items_at, paging.as_ref()), *max_items, web).await
            }
        }
    }
}

async fn read_all(mut pages: Pages<'_>, max_items: Option<usize>, web: &Web) -> Outcome<Answer> {
    if max_items.is_some() {
        // The last page may pass the limit, since it is cut.
        pages.max_items = usize::MAX;
    }
    let max_items = max_items.unwrap_or(usize::MAX);
    let (mut answer, mut items) = (Answer::default(), Vec::new());
    while items.len() < max_items
        && let Some(page) = pages.next(web).await?
    {
        if pages.count == 1 {
            (answer.status, answer.body) = (page.status, page.body);
        }
        items.extend(page.items);
    }
    let has_more = Some(pages.has_more() || items.len() > max_items);
    items.truncate(max_items);
    Ok(Answer { items: Some(items), pages: Some(pages.count), has_more, ..answer })
}
