use jiff::Timestamp;
use leadwire_expr::{is_empty, to_text, zone};
use leadwire_sdk::{Failure, Outcome, Registry, decode, erased::Trigger};
use leadwire_store::{Contribution, Gathered, MAX_DIGEST_ENTRIES, RunStatus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    CoreStep, Trial, Tried,
    wait::{Alarm, check_settled, in_words},
};
use crate::{
    Result, digest,
    run::core::{CoreCall, Reply},
    to_json,
};

const MAX_ENTRY_BYTES: usize = 16 * 1024;

/// Gathers an entry from each run, and goes on once with all of them: on a schedule, or when there are enough.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-form" = "digest"))]
pub struct Digest {
    /// What this run adds, such as a line with a lead's name and company.
    #[schemars(title = "Entry", extend("format" = "multiline"))]
    entry: Value,
    /// Release the digest as soon as it has this many entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Number of entries", with = "u64", range(min = 1, max = MAX_DIGEST_ENTRIES))]
    #[schemars(extend("x-keep-blank" = true))]
    count: Option<u64>,
    /// The times to release it, as minute, hour, day of the month, month and day of the week.
    #[schemars(title = "Times", extend("x-in-yaml" = "This and the next three are as in `schedule.tick`."))]
    cron: Option<String>,
    /// The time between releases.
    #[schemars(title = "Every", extend("format" = "span"))]
    every: Option<String>,
    /// The time that the intervals count from.
    #[schemars(title = "Starting")]
    starting: Option<String>,
    /// The time zone that the times are in. Without it, UTC.
    #[schemars(title = "Time zone")]
    timezone: Option<String>,
    /// Keep a digest for each value of this, such as one for each owner.
    #[schemars(title = "Separate by")]
    group: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Released {
    /// The entries as text, one on each line.
    text: String,
    /// The entries as a list, oldest first.
    entries: Vec<Value>,
    /// How many entries there are.
    count: usize,
    /// The value that the digest is kept for.
    group: Option<String>,
}

impl CoreStep for Digest {
    const KEY: &str = "digest";
    const TITLE: &str = "Digest";
    const NOT_IN_LOOP: Option<&str> = Some(
        "A digest gathers from separate runs. To gather from a loop's rounds, let the loop collect them.",
    );

    type Output = Released;

    fn check_against(with: &Value, registry: &Registry) -> Outcome<()> {
        let stand_ins = [("entry", "entry"), ("cron", "@daily"), ("every", "1h")];
        let mut with = with.clone();
        if let Some(count) = with.get_mut("count").filter(|count| count.is_string()) {
            *count = json!(1);
        }
        check_settled(&with, &stand_ins, |step: Self| step.alarm(registry).map(drop))
    }

    async fn rehearse(self, trial: Trial<'_>) -> Outcome<Tried> {
        let when = self.release_words(self.next_release(&trial.engine.registry)?);
        let note = format!("A run would wait in the digest {when}. The test goes on with this entry alone.");
        Ok(Tried::Done { output: self.output(vec![self.entry.clone()]), note: Some(note) })
    }
}

impl Digest {
    fn alarm(&self, registry: &Registry) -> Outcome<Alarm> {
        if to_json(&self.entry).len() > MAX_ENTRY_BYTES {
            let message = "An entry can have 16 KB at most. Shorten its long values.";
            return Err(Failure::invalid("/entry", message).titled("The digest's entry is too long"));
        }
        let until = self.next_release(registry)?;
        Ok(Alarm::new(until, format!("It waits in the digest {}.", self.release_words(until))))
    }

    /// The trigger that ticks reads the schedule, so that both mean the same by one.
    fn next_release(&self, registry: &Registry) -> Outcome<Option<Timestamp>> {
        let Self { cron, every, starting, timezone, count, .. } = self;
        if cron.is_none() && every.is_none() {
            let message = "Say when to release the digest: on a schedule, at a number of entries, or both.";
            return count.map(|_| None).ok_or_else(|| Failure::invalid("/count", message));
        }
        let schedule = json!({ "cron": cron, "every": every, "starting": starting, "timezone": timezone });
        let clock = registry.triggers.values().find_map(|entry| match &entry.handler {
            Trigger::Source(source) if source.ticks() => Some(source),
            _ => None,
        });
        let clock = clock.ok_or_else(|| Failure::invalid("/cron", "This server has no schedules."))?;
        Ok(clock.next_times(&schedule, Timestamp::now(), 1)?.pop())
    }

    fn release_words(&self, until: Option<Timestamp>) -> String {
        let zone = self.timezone.as_deref().and_then(|name| zone::named(name).ok());
        let by_time = until.map(|until| format!("until {}", in_words(until, zone)));
        let by_count = self.count.map(|count| format!("until that has {count} entries"));
        by_time.into_iter().chain(by_count).collect::<Vec<_>>().join(", or ")
    }

    fn output(&self, entries: Vec<Value>) -> Value {
        let lines: Vec<_> = entries.iter().filter(|entry| !is_empty(entry)).map(to_text).collect();
        json!(Released { text: lines.join("\n"), count: entries.len(), entries, group: self.group.clone() })
    }
}

pub(crate) async fn run(call: CoreCall<'_>) -> Result<Reply> {
    let kept = Alarm::kept(&call)?;
    let read = decode::<Digest>(call.input)
        .and_then(|step| Ok((kept.map_or_else(|| step.alarm(&call.engine.registry), Ok)?, step)));
    let (alarm, step) = match read {
        Ok(read) => read,
        Err(failure) => return Ok(Reply::Failed(failure)),
    };
    let (store, run_id) = (&call.engine.store, call.lease.run_id);
    let group = step.group.as_deref().unwrap_or_default().trim().to_lowercase();
    let part = Contribution {
        key: call.key.into(),
        digest: digest(&to_json(&(call.version.zap_id, &call.step.id, group))),
        run_id,
        entry: to_json(&step.entry),
        count: step.count,
        is_due: alarm.has_rung() || alarm.is_cut_short(&call).await?,
        turn: format!("zap/{}", call.lease.zap_id),
    };
    Ok(match store.gather(part).await? {
        Gathered::Test => {
            let note = Some("A test leaves the real digest alone, and goes on with its own entry.".into());
            Reply::Done { output: step.output(vec![step.entry.clone()]), note }
        }
        Gathered::Waiting => alarm.wait(),
        Gathered::Carries { batch } => {
            let entries = store.digest_entries(batch).await?;
            let entries =
                entries.iter().map(|entry| serde_json::from_str(entry)).collect::<Result<_, _>>()?;
            Reply::Done { output: step.output(entries), note: None }
        }
        Gathered::Handed { to } => Reply::End {
            output: json!({ "handed_to": to.map(|run_id| run_id.to_string()) }),
            status: RunStatus::Succeeded,
            why: "Its entry is in a digest that another run has gone on with.".into(),
        },
    })
}
