//! Whether zaps still fit their connections. The forms that those fill in say what exists.

mod compare;
mod copy;
mod inspect;
mod reads;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use leadwire_sdk::Payers;
use leadwire_store::ZapRow;
use leadwire_zap::{Document, Placed};
use parking_lot::Mutex;
use serde_json::{Value, json};

use self::inspect::{Findings, Inspection};
use crate::{CheckReport, CheckRequest, Engine, Error, Misfit, MisfitKind, Result};

/// How soon a zap that is new or newly published gets its first check. Looking for one calls nobody.
const FIRST_CHECK_WITHIN: Duration = Duration::from_mins(1);

/// The last check of each zap, by its id.
#[derive(Default)]
pub(crate) struct Checks(Mutex<HashMap<i64, Check>>);

struct Check {
    live_version: Option<i64>,
    document: Document,
    misfits: Vec<Misfit>,
}

/// The trigger, or a step.
struct Part<'a> {
    id: &'a str,
    uses: &'a str,
    connection: Option<&'a str>,
    with: &'a Value,
    /// Its paths without their steps, which are parts of their own.
    rules: Value,
}

const TRIGGER: &str = "trigger";

impl Part<'_> {
    /// How templates reach its output.
    fn output(&self) -> String {
        if self.id == TRIGGER { TRIGGER.into() } else { format!("steps.{}", self.id) }
    }
}

fn parts(document: &Document) -> Vec<Part<'_>> {
    let trigger = &document.trigger;
    let mut parts = vec![Part {
        id: TRIGGER,
        uses: &trigger.uses,
        connection: trigger.connection.as_deref(),
        with: &trigger.with,
        rules: Value::Null,
    }];
    parts.extend(document.all_steps().into_iter().map(|Placed { step, .. }| Part {
        id: step.id.as_deref().unwrap_or_default(),
        uses: &step.uses,
        connection: step.connection.as_deref(),
        with: &step.with,
        rules: step.branches.iter().map(|branch| json!({ "when": branch.when })).collect(),
    }));
    parts
}

impl Checks {
    /// What the last check found, less what has been changed in `document` since. It calls nobody.
    pub fn misfits(&self, zap_id: i64, document: &Document) -> Vec<Misfit> {
        let checks = self.0.lock();
        let Some(check) = checks.get(&zap_id).filter(|check| !check.misfits.is_empty()) else {
            return Vec::new();
        };
        let versions = [parts(&check.document), parts(document)];
        let stands = |misfit: &&Misfit| {
            let [then, now] = versions.each_ref().map(|parts| {
                let part = parts.iter().find(|part| part.id == misfit.step)?;
                // What is required hangs on the other settings, such as the object.
                let context = (misfit.kind == MisfitKind::Required).then_some(part.with);
                let in_rules = misfit.pointer.strip_prefix("/branches").and_then(|at| part.rules.pointer(at));
                Some((part.uses, part.connection, in_rules.or(part.with.pointer(&misfit.pointer)), context))
            });
            then == now
        };
        check.misfits.iter().filter(stands).cloned().collect()
    }

    /// Silence mends nothing, so after an incomplete check what was known stays.
    fn keep(&self, row: &ZapRow, document: Document, findings: &Findings) {
        let mut misfits = findings.misfits.clone();
        if findings.unanswered.is_some() {
            let is_found = |old: &Misfit| {
                findings.misfits.iter().any(|new| new.step == old.step && new.pointer == old.pointer)
            };
            misfits.extend(self.misfits(row.id, &document).into_iter().filter(|old| !is_found(old)));
        }
        self.0.lock().insert(row.id, Check { live_version: row.live_version, document, misfits });
    }
}

impl Engine {
    /// Checks now: the live version, or the draft if there is none or it is being moved.
    pub async fn check_zap(&self, slug: &str, request: CheckRequest) -> Result<CheckReport> {
        let (row, draft) = self.draft(slug).await?;
        let findings = match &request.moved {
            Some(moved) => {
                Inspection::on_request(self, Some(moved)).inspect(&self.moved(draft, moved)?, &[]).await
            }
            None => self.check_row(&row, &mut Inspection::on_request(self, None)).await?,
        };
        findings
            .unanswered
            .map_or(Ok(CheckReport { misfits: findings.misfits }), |failure| Err(Error::Upstream(failure)))
    }

    pub(crate) async fn keep_checking(self) {
        let mut last_round = Instant::now();
        loop {
            tokio::time::sleep(self.config.check_every.min(FIRST_CHECK_WITHIN)).await;
            let all_are_due = last_round.elapsed() >= self.config.check_every;
            if all_are_due {
                last_round = Instant::now();
            }
            if let Err(error) = self.check_round(all_are_due).await {
                tracing::warn!(%error, "the zaps could not be checked against their connections");
            }
        }
    }

    /// All in one go, so that zaps on one object share what the connection has just read.
    async fn check_round(&self, all_are_due: bool) -> Result<()> {
        let rows = self.store.zaps().await?;
        self.checks.0.lock().retain(|id, _| rows.iter().any(|row| row.id == *id));
        let mut inspection = Inspection::in_background(self);
        for row in &rows {
            let checked = self.checks.0.lock().get(&row.id).map(|check| check.live_version);
            if all_are_due || checked != Some(row.live_version) {
                // So that it waits, like the zap's other work, when the service's allowance runs low.
                Payers::of_watch([row.id]).scope(self.check_row(row, &mut inspection)).await?;
            }
        }
        Ok(())
    }

    async fn check_row(&self, row: &ZapRow, inspection: &mut Inspection<'_>) -> Result<Findings> {
        let document = match self.live_version(row).await {
            Ok(version) => version.document.clone(),
            Err(_) => serde_json::from_str(&row.draft)?,
        };
        let known = self.checks.misfits(row.id, &document);
        let findings = inspection.inspect(&document, &known).await;
        self.checks.keep(row, document, &findings);
        Ok(findings)
    }
}
