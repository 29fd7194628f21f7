//! `salesforce.objects_changed`: says which objects a copy is behind on.
//!
//! It carries no records and keeps no place in Salesforce. The export that follows has the cursor, so a sign that
//! is given twice or late costs only a look.

mod listen;
mod probe;
mod refresh;
mod schedule;
mod track;
mod watch;

use std::{collections::HashSet, sync::Arc};

use leadwire_sdk::{Draft, Event, Failure, Outcome, Resolved, Source, SourceContext, Span, Watcher, choices};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::listen::change_events;
use self::refresh::Refresh;
use crate::{
    Salesforce,
    describe::Freshness,
    forms,
    polls::{Every, check_every},
};

const MAX_OBJECTS: usize = 200;

/// Keeps a copy up to date. It starts a run for each object at first, again whenever its records have changed,
/// and now and then to read all of it afresh.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectsChanged {
    /// The kinds of record to copy. You can add more at any time.
    #[schemars(title = "Objects", extend("x-dynamic" = [], "x-in-yaml" = "Their API names."))]
    objects: Vec<String>,
    /// Change events arrive within seconds, and count against the org's daily event deliveries.
    #[serde(default)]
    #[schemars(title = "Learn of changes by", extend("default" = "events", "x-choices" = choices(WAYS)))]
    by: Way,
    /// How often to ask about the objects without change events. Five objects share one API call.
    #[serde(default)]
    every: Every,
    /// Reading all records again brings formulas up to date, and repairs whatever differs.
    #[schemars(title = "Refresh every", extend("default" = "1d"))]
    refresh_every: Option<Span>,
    /// A quiet time of day for it. Without one, it is counted from the first load.
    #[schemars(title = "Refresh at", extend("format" = "time"))]
    refresh_at: Option<String>,
    /// The time zone of that time. Without it, UTC.
    #[schemars(title = "Time zone", extend("format" = "time-zone"))]
    timezone: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Way {
    #[default]
    Events,
    Polling,
}

const WAYS: [(&str, &str); 2] = [("events", "Change events, or else checking"), ("polling", "Checking only")];

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Behind {
    /// The API name of the object to export.
    #[schemars(title = "Object")]
    object: String,
    /// Which records to export: incremental for those that have changed, full for a refresh.
    #[schemars(title = "Records to export")]
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Incremental,
    Full,
}

impl Behind {
    fn event(object: &str, mode: Mode) -> Event {
        let subject = if mode == Mode::Full { format!("{object}, refresh") } else { object.into() };
        Event { subject: Some(subject), ..Event::new(json!(Self { object: object.into(), mode })) }
    }
}

impl ObjectsChanged {
    fn objects(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|object| object.trim())
    }
}

impl Source for ObjectsChanged {
    const KEY: &'static str = "salesforce.objects_changed";
    const TITLE: &'static str = "Objects to keep in sync";
    const PACES_ITSELF: bool = true;

    type Client = Salesforce;
    type Output = Behind;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        let only_objects = Draft { with: Value::Null, refresh: draft.refresh };
        let mut resolved = forms::resolve(salesforce, &only_objects, forms::Purpose::Find, None).await?;
        let mut items = resolved.remove(0).1;
        // Histories and shares are not offered, but they work.
        let all = salesforce.describes.list(&salesforce.api, Freshness::Cached).await?;
        let is_typed =
            |name: &&String| draft.with["objects"].as_array().is_some_and(|all| all.contains(&json!(name)));
        items["x-unlisted"] =
            json!(Vec::from_iter(all.sobjects.iter().map(|one| &one.name).filter(is_typed)));
        items["type"] = "string".into();
        Ok(vec![("objects", json!({ "items": items }))])
    }

    fn check(&self) -> Outcome<()> {
        if !(1..=MAX_OBJECTS).contains(&self.objects.len()) {
            return Err(Failure::invalid("/objects", format!("Choose from 1 to {MAX_OBJECTS} objects.")));
        }
        let mut named = HashSet::new();
        for (index, object) in self.objects().enumerate() {
            let refuse = |message: String| Err(Failure::invalid(format!("/objects/{index}"), message));
            if object.is_empty() {
                return refuse("Choose an object.".into());
            }
            if !named.insert(object.to_lowercase()) {
                return refuse(format!("{object} is in the list twice."));
            }
        }
        Refresh::of(self).and(check_every(self.every.duration()))
    }

    /// The mirrors of one org share their subscriptions and their calls.
    fn place(&self) -> String {
        "objects".into()
    }

    async fn watch(client: Arc<Salesforce>, zaps: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        watch::watch(&client, &zaps, context).await
    }

    async fn samples(&self, _: Arc<Salesforce>) -> Outcome<Vec<Event>> {
        Ok(self.objects().map(|object| Behind::event(object, Mode::Incremental)).collect())
    }
}
