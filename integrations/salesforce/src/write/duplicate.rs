//! A duplicate rule's hit: which records it matched, and what the step makes of that.

use leadwire_sdk::{Candidate, Failure, FailureClass, Outcome, Reply, Written, choices, expr::as_text};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Write, send::Saved};
use crate::{
    Salesforce,
    api::{Record, Session, fault},
    describe::Freshness,
    lookup::{Found, OnSeveral, choose},
};

pub const DUPLICATES_DETECTED: &str = "DUPLICATES_DETECTED";

/// What to do when one of your duplicate rules finds a record like this one. Using the match gives later
/// steps that record instead. Saving anyway passes a rule that alerts, but not one that blocks.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(title = "If a duplicate rule matches", extend("x-advanced" = true, "default" = "fail"))]
#[schemars(extend("x-choices" = choices([
    ("fail", "Fail, and show the match"),
    ("use_match", "Use the match"),
    ("save_anyway", "Save anyway"),
])))]
pub enum OnDuplicate {
    #[default]
    Fail,
    UseMatch,
    SaveAnyway,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Refusal {
    // Some API versions misspell it.
    #[serde(alias = "duplicateResut")]
    duplicate_result: Hit,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    #[serde(default)]
    allow_save: bool,
    match_results: Vec<RuleMatches>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RuleMatches {
    entity_type: String,
    match_records: Vec<Match>,
}

#[derive(Deserialize)]
struct Match {
    record: Record,
}

impl Write {
    /// Collections do not say what a rule matched, so the row is sent again by itself. That is a real
    /// write, which goes through if the match has gone meanwhile.
    pub(super) async fn meet_duplicate(
        &self,
        salesforce: &Salesforce,
        session: &Session,
        refusal: Failure,
    ) -> Outcome<Written> {
        let reply = self.send_alone(salesforce).await?;
        if reply.status.is_success() {
            let id = serde_json::from_slice::<Saved>(&reply.body).ok().and_then(|saved| saved.id);
            let created = Some(reply.status == StatusCode::CREATED);
            return self.verdict(session, Saved { success: true, id, created, errors: Vec::new() });
        }
        let refusals = serde_json::from_slice::<Vec<Value>>(&reply.body).unwrap_or_default();
        let Some(Refusal { duplicate_result: hit }) =
            refusals.into_iter().find_map(|refusal| serde_json::from_value(refusal).ok())
        else {
            let failure = fault::of_call(&reply);
            return Err(if failure.class == FailureClass::Permanent { refusal } else { failure });
        };
        let rules = hit.match_results.into_iter().map(|rule| {
            (rule.entity_type, rule.match_records.into_iter().map(|found| found.record).collect())
        });
        let matches = read_matches(salesforce, rules.collect()).await?;
        let records: Vec<_> = matches.iter().map(|found| found.candidate(session)).collect();
        let way = (OnSeveral::Hold, self.chosen.as_deref());
        if self.on_duplicate == OnDuplicate::UseMatch
            && let Some(found) = choose(session, matches, way, "match by a duplicate rule")?
        {
            return Ok(found.untouched(session));
        }
        let message = format!(
            "A duplicate rule {} this {}, because it is like {}.",
            if hit.allow_save { "warns of" } else { "blocks" },
            self.row.object.label,
            name_matches(&records),
        );
        Err(Failure { message, ..refusal }.at("/on_duplicate").with_matches(records))
    }

    async fn send_alone(&self, salesforce: &Salesforce) -> Outcome<Reply> {
        let (api, mut values) = (&salesforce.api, self.row.values());
        let root = format!("sobjects/{}", self.row.object.name);
        let (method, resource) = match (self.operation.key(), self.operation.target()) {
            (Some(key), _) => {
                let value = values.shift_remove(&key.name).unwrap_or_default();
                let value = utf8_percent_encode(&as_text(&value), NON_ALPHANUMERIC).to_string();
                (Method::PATCH, format!("{root}/{}/{value}", key.name))
            }
            (None, Some(id)) => (Method::PATCH, format!("{root}/{id}")),
            (None, None) => (Method::POST, root),
        };
        let path = api.path(&resource);
        api.exchange(|session| self.with_rules(api.request(session, method.clone(), &path)).json(&values))
            .await
    }
}

pub fn name_matches(records: &[Candidate]) -> String {
    if records.is_empty() {
        return "a record that the connection's user may not see".into();
    }
    let named: Vec<_> = records.iter().map(|found| format!("{} ({})", found.label, found.record)).collect();
    named.join(" and ")
}

/// Each of `rules` is an object's name, and its records that the rule matched.
pub async fn read_matches(salesforce: &Salesforce, rules: Vec<(String, Vec<Record>)>) -> Outcome<Vec<Found>> {
    let mut matches: Vec<Found> = Vec::new();
    for (name, records) in rules.into_iter().filter(|(_, records)| !records.is_empty()) {
        let object = match salesforce.describe(&name, Freshness::Cached).await {
            Err(failure) if failure.class == FailureClass::Permanent => continue,
            object => object?,
        };
        for record in records {
            let found = Found::read(&object, record)?;
            if matches.iter().all(|other| other.id != found.id) {
                matches.push(found);
            }
        }
    }
    Ok(matches)
}
