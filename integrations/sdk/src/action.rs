use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Claims, Client, Draft, Failure, Folder, OpenIntent, Outcome, Resolved, Verdict};

/// A step that reaches the outside world. The implementing type is the step's `with`: its doc
/// comments and schema drive validation, forms and the reference.
///
/// An effect passes through [`route`](Self::route), [`prepare`](Self::prepare) and
/// [`send`](Self::send). Only `send` may write, so that the engine can store the intent first.
pub trait Action: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// What a zap writes after `use:`.
    const KEY: &'static str;
    const TITLE: &'static str;
    const MAX_BATCH: usize = 1;

    type Client: Client;
    /// One checked and converted input, ready to go out.
    type Request: Send + Sync + 'static;
    type Output: Serialize + JsonSchema + Send;

    /// Fills in the settings marked `x-dynamic`, given the form so far. It only reads.
    fn resolve(_client: &Self::Client, _draft: &Draft) -> impl Future<Output = Outcome<Resolved>> + Send {
        std::future::ready(Ok(Resolved::new()))
    }

    /// Checks the `with` as it is written, where that costs too much to do in `route` for each run.
    fn check(_with: &Value) -> Outcome<()> {
        Ok(())
    }

    /// Says where the effect queues. It runs before the destination is asked anything.
    fn route(&self) -> Outcome<Route>;

    /// The route of a second write, if this `with` has one. Once the first has written a record, the same input
    /// is prepared and sent again with [`EffectContext::follows`]. The step's output is that of the first.
    fn follow_up(_input: &Value) -> Option<Route> {
        None
    }

    /// Reads for a whole batch what `prepare` would read for each effect, and gives each its
    /// [`EffectContext::found`]. It only saves calls: `prepare` must manage without.
    fn look_up(
        _client: &Self::Client,
        _batch: &[(&Self, &EffectContext)],
    ) -> impl Future<Output = Outcome<Vec<Value>>> + Send {
        std::future::ready(Ok(Vec::new()))
    }

    /// Checks and converts the input. It may read from the destination, and never writes.
    /// Any failure but a permanent one is taken to concern the whole destination.
    fn prepare(
        self,
        client: &Self::Client,
        effect: &EffectContext,
    ) -> impl Future<Output = Outcome<Prepared<Self::Request>>> + Send;

    /// What a test shows in place of sending a write. Without one, it shows the step's input.
    fn preview(_request: &Self::Request) -> Option<Preview> {
        None
    }

    /// Makes one call, and gives one verdict for each request, in order. The batch is never empty.
    ///
    /// An outer failure concerns the whole call. If it is permanent, nothing may have been
    /// written, since the engine halves the batch and sends again until the bad row fails alone.
    fn send(
        client: &Self::Client,
        batch: &[&Self::Request],
    ) -> impl Future<Output = Outcome<Vec<Outcome<Done<Self::Output>>>>> + Send;

    /// A sentence for the run's page, about a result that is not all that the input asked for.
    fn remark(_done: &Done) -> Option<String> {
        None
    }

    /// Finds out what became of unanswered [`Repeat::Once`] effects, one verdict each, in order.
    ///
    /// It gets every open intent of one scope, oldest first, whichever action made them. No
    /// call of that scope is under way meanwhile.
    fn reconcile(
        _client: &Self::Client,
        intents: &[OpenIntent],
        _claims: &dyn Claims,
    ) -> impl Future<Output = Outcome<Vec<Verdict>>> + Send {
        let reason = "The request got no answer, so it may or may not have been carried out.";
        let unclear = |_| Verdict::Unclear { reason: reason.into(), candidates: Vec::new() };
        std::future::ready(Ok(intents.iter().map(unclear).collect()))
    }

    /// Looks up the record that a person names as the result of a held effect.
    fn inspect(
        _client: &Self::Client,
        _intent: &Value,
        _record: &str,
    ) -> impl Future<Output = Outcome<Written>> + Send {
        std::future::ready(Err(Failure::invalid("/record", "This step creates no record to adopt.")))
    }

    /// The output of an effect whose reply was lost, once its record has been found.
    fn adopted(_record: &Written) -> Option<Self::Output> {
        None
    }
}

/// What an effect does to the world, which decides what a re-run does with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// Changes nothing.
    #[default]
    Read,
    /// Writes a record. A re-run from the start writes it again, with [`EffectContext::earlier`].
    Record,
    /// Sends something that cannot be amended. A re-run skips it unless told to repeat it.
    Message,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    pub nature: Nature,
    /// The lane of an action without a connection, such as `https://example.com`.
    pub origin: Option<String>,
    /// Effects wait for each other to fill a batch only when this matches.
    pub batch_key: String,
    /// Effects on one connection with the same key go one at a time, in order.
    pub order_key: Option<String>,
    /// The person or record that the effect is about, for the list of runs.
    pub subject: Option<String>,
    /// What kind of thing it writes, such as "lead", for counting its failures in the inbox.
    pub noun: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct EffectContext {
    /// The same for every attempt and re-run of this step for this event, and unique otherwise.
    pub key: String,
    /// The record that this step created in an earlier run of the re-run chain. The action
    /// updates it instead of creating another.
    pub earlier: Option<Written>,
    /// The files that came with the run's event.
    pub files: Folder,
    /// What [`Action::look_up`] has just read for it, or null.
    pub found: Value,
    /// Of several matches, the record that a person chose or that the re-run chain has used.
    pub chosen: Option<String>,
    /// In a step's second write, the result of its first.
    pub follows: Option<Done>,
}

#[derive(Debug)]
pub struct Prepared<Request> {
    pub request: Request,
    pub repeat: Repeat,
    /// Requests share a call only when this matches.
    pub call_key: String,
}

/// A write as it would go out, with its credentials masked.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// Such as `Create a new Lead`.
    pub summary: String,
    pub values: Value,
}

/// Whether a request may be sent again when its outcome is unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum Repeat {
    /// It is a read, or idempotent.
    Safe,
    /// Sending it twice would do it twice.
    Once {
        /// Intents that could be mistaken for each other share a scope and a format.
        scope: String,
        /// What [`Action::reconcile`] needs. It is stored before the call, so it holds no secret.
        intent: Value,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Done<Output = Value> {
    pub output: Output,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Written>,
}

/// A record that an effect wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// The record's id at the destination.
    pub record: String,
    /// Such as `Lead Marta Quill`.
    pub label: String,
    pub url: Option<String>,
    /// Set when the record is this effect's own creation: a name for it that is unique across
    /// all destinations. A claimed record is never adopted by another effect.
    pub claim: Option<String>,
    /// The values as they were sent. Null if the record was found and left as it was.
    pub after: Value,
}
