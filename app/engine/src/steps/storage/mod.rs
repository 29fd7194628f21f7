//! `storage`: values that outlast a run.

mod browse;
mod change;

use leadwire_sdk::{Failure, Outcome, Span, decode};
use leadwire_store::{ALL_ZAPS, CellKey};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::change::Access;
use super::{CoreStep, Trial, Tried, once};
use crate::{
    Result,
    run::core::{CoreCall, Reply},
};

const KIND: &str = "value";
const MAX_KEY_CHARS: usize = 255;

/// Remember a value between runs, count things, or keep a list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Storage {
    /// What to do with the stored value.
    #[schemars(title = "Action", extend("x-choices" = [
        { "value": "get", "label": "Get the value" },
        { "value": "set", "label": "Set the value" },
        { "value": "set_if_missing", "label": "Set the value, unless there is one" },
        { "value": "increment", "label": "Count one more" },
        { "value": "add", "label": "Add an amount to a counter" },
        { "value": "append", "label": "Add to a list" },
        { "value": "remove", "label": "Remove from a list" },
        { "value": "delete", "label": "Get the value and delete it" },
    ]))]
    action: Action,
    /// The name to keep it under. Capitals, and spaces around it, make no difference.
    #[schemars(title = "Key")]
    key: String,
    /// The value to set, or the item to add or remove.
    #[schemars(title = "Value", extend("x-only-for" = { "action": ["set", "set_if_missing", "append", "remove"] }))]
    #[serde(default)]
    value: Value,
    /// A counter starts at 0, and a negative amount counts down.
    #[schemars(title = "Amount", extend("x-only-for" = { "action": ["add"] }))]
    #[serde(default)]
    amount: Value,
    /// What to give if nothing is stored.
    #[schemars(title = "If there is none", extend("x-only-for" = { "action": ["get"] }))]
    #[serde(default)]
    default: Value,
    /// Delete it this long after it was last set. For a counter or a list, the time runs from its start.
    #[schemars(title = "Forget after", extend("x-unit" = "d", "x-only-for" = { "action": ["set", "set_if_missing", "increment", "add", "append"] }))]
    keep_for: Option<Span>,
    /// Use the keys that all zaps share, and not this zap's own.
    #[schemars(title = "Share with other zaps", extend("x-advanced" = true))]
    #[serde(default)]
    shared: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Get,
    Set,
    SetIfMissing,
    Increment,
    Add,
    Append,
    Remove,
    Delete,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Stored {
    /// The value as it is now, or as it was when it was deleted. A change to a list leaves it out.
    #[schemars(title = "Value")]
    value: Value,
    /// Whether the key had a value before this step.
    #[schemars(title = "Was already stored")]
    found: bool,
    /// What a set value or a counter was before this step.
    #[schemars(title = "Previous value")]
    previous: Value,
    /// How many items it has, if it is a list.
    #[schemars(title = "Number of items")]
    count: Option<usize>,
}

impl CoreStep for Storage {
    const KEY: &str = "storage";
    const TITLE: &str = "Storage";

    type Output = Stored;

    fn check(with: &Value) -> Outcome<()> {
        let action: Action = decode(&with["action"]).map_err(|failure| failure.at("/action"))?;
        if action == Action::Add {
            change::amount(&with["amount"])?;
        }
        let takes_value =
            matches!(action, Action::Set | Action::SetIfMissing | Action::Append | Action::Remove);
        for (setting, is_taken) in [("value", takes_value), ("amount", action == Action::Add)] {
            if !is_taken && !with[setting].is_null() {
                return Err(Failure::invalid(
                    format!("/{setting}"),
                    format!("This action takes no `{setting}`."),
                ));
            }
        }
        decode::<Option<Span>>(&with["keep_for"]).map_err(|failure| failure.at("/keep_for"))?;
        cell(ALL_ZAPS, with["key"].as_str().unwrap_or_default()).map(drop)
    }

    async fn rehearse(self, trial: Trial<'_>) -> Outcome<Tried> {
        let remark = if self.action == Action::Get { "" } else { "A test stores nothing." };
        once::rehearse(&trial, self.access(trial.zap_id)?, remark).await
    }
}

impl Storage {
    fn access(self, zap_id: i64) -> Outcome<Access> {
        Ok(Access { cell: cell(if self.shared { ALL_ZAPS } else { zap_id }, &self.key)?, step: self })
    }
}

pub(crate) async fn run(call: CoreCall<'_>) -> Result<Reply> {
    match decode::<Storage>(call.input).and_then(|step| step.access(call.version.zap_id)) {
        Ok(access) if access.step.action == Action::Get => {
            Ok(once::reply(once::on_copies(call.engine, &access).await?))
        }
        Ok(access) => once::apply(&call, access).await,
        Err(failure) => Ok(Reply::Failed(failure)),
    }
}

/// Whether a step with this input changes a stored value, and so answers a re-run from its receipt.
pub(crate) fn is_change(uses: &str, input: &Value) -> bool {
    uses == Storage::KEY && input["action"] != "get"
}

fn cell(zap_id: i64, key: &str) -> Outcome<CellKey> {
    let key = key.trim().to_lowercase();
    let message = match key.chars().count() {
        0 => "The key is empty, so there is nothing to keep the value under.".into(),
        1..=MAX_KEY_CHARS if key.contains('\0') => "A key cannot have a null character.".into(),
        1..=MAX_KEY_CHARS => return Ok(CellKey { zap_id, kind: KIND, key }),
        length => format!("A key may have {MAX_KEY_CHARS} characters, and this one has {length}."),
    };
    Err(Failure::invalid("/key", message))
}
