//! The trigger that finds new items in a list at any URL.

mod listing;
mod look;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use leadwire_sdk::{Event, Failure, FloodLimit, Mirror, Outcome, Pace, Source, SourceContext, Span, Watcher};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Position, Url};

use self::listing::{Listing, digest};
use crate::{
    account::Web,
    credential,
    list::{Pages, Paging},
    path,
    request::{Call, Target, headers},
};

const USUAL_INTERVAL: Duration = Duration::from_mins(5);
const SAMPLES: usize = 10;

/// Checks a list at any web address, and starts a run for each item that is new in it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    /// The address that answers with the list, as JSON. With a connection, the part after its base URL is enough, such as /contacts.
    #[schemars(with = "String", title = "URL")]
    #[schemars(extend("x-escape" = "url", "x-secret-query" = credential::WORDS, "x-address" = true))]
    url: Target,
    /// The reply's field that holds the list, such as data.contacts. Leave it empty if there is only one list.
    #[serde(default)]
    #[schemars(title = "List")]
    items: String,
    /// The field that tells one item from another.
    #[serde(default)]
    #[schemars(title = "Id field", extend("default" = "id"))]
    id: String,
    /// How often to look.
    #[schemars(title = "Check every", extend("default" = "5m"))]
    every: Option<Span>,
    /// An item also starts a run when this field of it has a new value, such as the time of its last change.
    #[serde(default)]
    #[schemars(title = "Change field", extend("x-advanced" = true))]
    changed: String,
    /// How to read a list that comes in pages.
    #[schemars(title = "Pages", extend("x-advanced" = true))]
    paging: Option<Paging>,
    /// Turn this on if the list starts with its newest items. Reading then stops at a page with nothing new, and runs start oldest first.
    #[serde(default)]
    #[schemars(title = "The newest come first", extend("x-advanced" = true))]
    newest_first: bool,
    /// Extra headers. Those that hold credentials, such as Authorization, are kept secret.
    #[serde(default)]
    #[schemars(title = "Headers", extend("x-advanced" = true, "x-secret-keys" = credential::WORDS))]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    flood_limit: FloodLimit,
    #[serde(default)]
    mirror: Mirror,
}

#[derive(Serialize, JsonSchema)]
#[schemars(extend("x-answers-in" = ["item"]))]
pub struct Found {
    /// The item's id, as text.
    id: String,
    /// The item, with all its fields.
    item: Value,
}

impl Source for NewItem {
    const KEY: &'static str = "http.new_item";
    const TITLE: &'static str = "New item at a URL";

    type Client = Web;
    type Output = Found;

    fn check(&self) -> Outcome<()> {
        if self.interval() < Duration::from_secs(1) {
            return Err(Failure::invalid("/every", "A list can be checked once a second at most."));
        }
        headers::build(&self.headers, None, None)?;
        path::check(&self.items, "/items")?;
        path::check(&self.id, "/id")?;
        path::check(&self.changed, "/changed")?;
        self.paging.as_ref().map_or(Ok(()), Paging::check)
    }

    /// The cursor outlives an edit, and says itself which list it is for.
    fn place(&self) -> String {
        String::new()
    }

    fn shared_place(&self) -> Option<String> {
        let url = match &self.url {
            Target::Url(url) => url.as_str(),
            Target::Path(path) => path,
        };
        Some(format!("{}/{}", Self::KEY, digest(&url.into())))
    }

    fn flood_limit(&self) -> Option<usize> {
        self.flood_limit.unless(self.mirror)
    }

    async fn watch(web: Arc<Web>, mut watchers: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        let mut pace = Pace::new(watchers.iter().map(|watcher| watcher.settings.interval()), context.checks);
        let polling = async {
            loop {
                let looks = join_all(watchers.iter_mut().map(|watcher| look::look(watcher, &web))).await;
                let pause = looks.iter().filter_map(|look| look.as_ref().err()?.retry_after).max();
                let best = looks.into_iter().reduce(Result::or).unwrap_or(Ok(()));
                pace.rest_at_least(best, pause.unwrap_or_default()).await;
            }
        };
        context.stop.run_until_cancelled(polling).await.unwrap_or(Ok(()))
    }

    async fn samples(&self, web: Arc<Web>) -> Outcome<Vec<Event>> {
        let call = self.call(&web)?;
        let listing = self.listing(&call.url);
        let page = self.pages(call).next(&web).await?;
        let mut items = page.map(|page| page.items).unwrap_or_default();
        items.truncate(SAMPLES);
        listing.check_ids(&items)?;
        Ok(items.into_iter().map(|item| look::event(&listing, item)).collect())
    }
}

impl NewItem {
    fn interval(&self) -> Duration {
        self.every.map_or(USUAL_INTERVAL, |span| span.duration)
    }

    /// A new API key makes no other list, and a connection that is pointed at another server does.
    fn listing(&self, url: &Url) -> Listing {
        let id = Some(self.id.trim()).filter(|id| !id.is_empty()).unwrap_or("id");
        let (changed, reads_on) = (self.changed.trim(), self.paging.as_ref().is_some_and(Paging::reads_on));
        Listing {
            view: digest(&json!([credential::masked_url(url), self.items.trim(), id, changed, reads_on])),
            address: digest(&url[..Position::AfterPath].into()),
            id: id.into(),
            changed: changed.into(),
        }
    }

    fn call(&self, web: &Web) -> Outcome<Call> {
        let mut headers = headers::build(&self.headers, None, None)?;
        headers.entry(http::header::ACCEPT).or_insert(http::HeaderValue::from_static("application/json"));
        Ok(Call::get(self.url.resolve(web)?, headers))
    }

    fn pages(&self, first: Call) -> Pages<'_> {
        Pages::new(first, &self.items, self.paging.as_ref())
    }
}
