use std::sync::Arc;

use leadwire_sdk::{
    Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Route, Stride,
    table::{Failed, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    collector::Collector,
    delivery::Delivery,
    events::{Layout, Reader},
};

/// Send each row of a table, or one record, to Splunk as an event.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendEvents {
    /// A table from an earlier step, a list of records, or one record.
    #[schemars(title = "Table or record")]
    table: Table,
    /// One that the token may write to. If empty, it is the token's own.
    #[schemars(title = "Index")]
    index: Option<String>,
    /// If empty, it is the token's own.
    #[schemars(title = "Source type")]
    sourcetype: Option<String>,
    /// If empty, it is the exported object or the log's event type.
    #[schemars(title = "Source", extend("x-advanced" = true))]
    source: Option<String>,
    /// The name to file the events under as their host.
    #[schemars(title = "Host", extend("x-advanced" = true))]
    host: Option<String>,
    /// The column that says when each event happened. A log and an export have their own.
    #[schemars(title = "Time of the event", extend("x-advanced" = true, "x-column-of" = "table"))]
    time: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Sent {
    /// How many events Splunk took.
    sent_count: u64,
    /// How many rows of a replaced log an earlier run had sent.
    skipped_count: u64,
    /// How many events were sent again, and so may be in Splunk twice.
    resent_count: u64,
    #[serde(flatten)]
    failed: Failed,
}

impl LongAction for SendEvents {
    const KEY: &'static str = "splunk.send";
    const TITLE: &'static str = "Send to Splunk";

    type Client = Collector;
    type Output = Sent;

    fn route(&self) -> Outcome<Route> {
        Ok(Route { nature: Nature::Message, noun: Some("load".into()), ..Route::default() })
    }

    async fn rehearse(self, _: &Arc<Collector>, context: &LongContext) -> Outcome<Rehearsal<Sent>> {
        let layout = self.layout(context)?;
        let mut values: Map<_, _> =
            self.envelope().filter_map(|(_, label, value)| Some((label.into(), value?.into()))).collect();
        let time =
            layout.time.map_or("When Splunk receives it", |column| &self.table.shape.columns[column].name);
        values.insert("Time of each event".into(), time.into());
        let first = Reader::new(&self.table, &context.files, layout).batch(1..u64::MAX, 1).await?;
        if let Ok(mut first) = serde_json::from_str::<Value>(&first.body) {
            values.insert("First event".into(), first["event"].take());
        }
        let summary = "Send each row to Splunk as an event".into();
        Ok(Rehearsal::Write(Preview { summary, values: values.into() }))
    }

    async fn run(self, collector: &Arc<Collector>, context: &LongContext) -> Outcome<Stride<Sent>> {
        let delivery = Delivery::resume(collector, context, &self.table, self.layout(context)?).await?;
        let (state, failed) = match delivery.go_on().await? {
            Stride::Done(done) => done,
            Stride::Pending { wait, reason } => return Ok(Stride::Pending { wait, reason }),
        };
        let twice = (state.resent > 0).then(|| {
            format!(
                "Splunk may have up to {} of the events twice, since they were sent again for lack of an answer. \
                In a search, `| dedup leadwire_id` leaves the copies out.",
                state.resent
            )
        });
        match (failed.warning("sent"), twice) {
            (Some(warning), twice) => {
                context.warn(warning);
                twice.into_iter().for_each(|sentence| context.note(sentence));
            }
            (None, Some(sentence)) => {
                context.warn(
                    Failure::permanent("SENT_AGAIN", sentence).titled("Splunk may have some events twice"),
                );
            }
            (None, None) => {}
        }
        let (sent_count, skipped_count, resent_count) = (state.sent, state.skipped, state.resent);
        Ok(Stride::Done(Sent { sent_count, skipped_count, resent_count, failed }))
    }
}

impl SendEvents {
    /// Splunk's name for each setting, ours, and its value.
    fn envelope(&self) -> impl Iterator<Item = (&'static str, &'static str, Option<&str>)> {
        let all = [
            ("index", "Index", self.index.as_ref()),
            ("sourcetype", "Source type", self.sourcetype.as_ref()),
            ("source", "Source", self.source.as_ref().or(self.table.shape.source.as_ref())),
            ("host", "Host", self.host.as_ref()),
        ];
        all.into_iter().map(|(name, label, value)| (name, label, value.map(|text| text.trim())))
    }

    fn layout(&self, context: &LongContext) -> Outcome<Layout> {
        let shape = &self.table.shape;
        // An empty list has no columns to find it in.
        let time = self.time.as_ref().filter(|_| !shape.columns.is_empty());
        let time = time.map(|name| shape.require(name).map_err(|failure| failure.at("/time"))).transpose()?;
        let envelope =
            self.envelope().filter_map(|(name, _, value)| Some((name.into(), value?.into()))).collect();
        Ok(Layout::new(shape, &envelope, time, &context.key))
    }
}
