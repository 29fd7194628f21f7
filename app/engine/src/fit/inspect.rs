//! Asking a document's connections whether it fits them.

use std::{collections::HashMap, time::Duration};

use leadwire_expr::to_text;
use leadwire_sdk::{Failure, FailureClass};
use leadwire_zap::Document;
use serde_json::Value;

use super::{
    Part,
    compare::{Flaw, Lookup, compare},
    parts, reads,
};
use crate::{Engine, Error, FormRequest, Misfit, MisfitKind, Move, Result};

/// A check is never worth a long wait.
const PATIENCE: Duration = Duration::from_secs(30);

/// One round of questions, about any number of zaps.
pub struct Inspection<'a> {
    engine: &'a Engine,
    /// Set if the documents are copies, of which only the moved parts matter.
    moved: Option<&'a Move>,
    /// Someone is waiting for what the service holds now.
    refresh: bool,
    /// Connections that gave no answer, and are not asked again.
    silent: HashMap<String, Failure>,
}

pub struct Findings {
    pub misfits: Vec<Misfit>,
    /// Why the list may be incomplete.
    pub unanswered: Option<Failure>,
}

impl<'a> Inspection<'a> {
    pub fn in_background(engine: &'a Engine) -> Self {
        Self { engine, moved: None, refresh: false, silent: HashMap::new() }
    }

    pub fn on_request(engine: &'a Engine, moved: Option<&'a Move>) -> Self {
        Self { moved, refresh: true, ..Self::in_background(engine) }
    }

    /// Each fixed id costs a call, so outside a copy only those among `known` are looked up.
    pub async fn inspect(&mut self, document: &Document, known: &[Misfit]) -> Findings {
        let (mut findings, mut given) = (Findings { misfits: Vec::new(), unanswered: None }, Vec::new());
        for part in parts(document) {
            let mut flaws = Vec::new();
            reads::find(&given, "", part.with, &mut flaws);
            reads::find(&given, "/branches", &part.rules, &mut flaws);
            let is_asked = |name: &&str| self.moved.is_none_or(|moved| moved.to == *name);
            if let Some(connection) = part.connection.filter(is_asked) {
                match self.inspect_part(&part, connection, known, &mut flaws).await {
                    Ok(form) => given.extend(reads::given_by(&part.output(), &form)),
                    Err(Error::Upstream(failure)) => findings.unanswered = Some(failure),
                    // An unknown step or connection is among the draft's own problems.
                    Err(_) => {}
                }
            }
            let misfit =
                |Flaw { pointer, kind, message }| Misfit { step: part.id.into(), pointer, kind, message };
            findings.misfits.extend(flaws.into_iter().map(misfit));
        }
        findings
    }

    /// Gives the part's form.
    async fn inspect_part(
        &mut self,
        part: &Part<'_>,
        connection: &str,
        known: &[Misfit],
        flaws: &mut Vec<Flaw>,
    ) -> Result<Value> {
        let form = match self.form(part, connection, self.refresh).await {
            Err(Error::Upstream(Failure {
                class: FailureClass::Permanent,
                pointer: Some(pointer),
                message,
                ..
            })) => {
                flaws.push(Flaw { pointer, kind: MisfitKind::Choice, message });
                return Ok(Value::Null);
            }
            form => form?,
        };
        let source = self.moved.map(|moved| moved.from.as_str());
        // The original only lends its labels, so it may be down.
        let before = match source {
            Some(source) => self.form(part, source, false).await.unwrap_or_default(),
            None => Value::Null,
        };
        let comparison = compare(&form, &before, part.with);
        flaws.extend(comparison.flaws);
        for lookup in comparison.lookups {
            let doubted = known.iter().find(|misfit| {
                misfit.kind == MisfitKind::Record
                    && misfit.step == part.id
                    && misfit.pointer == lookup.pointer
            });
            if source.is_none() && doubted.is_none() || self.name(connection, &lookup).await?.is_some() {
                continue;
            }
            let message = match (source, doubted) {
                (Some(source), _) => match self.name(source, &lookup).await {
                    // Not an id, then, but something that the step looks up when it runs.
                    Ok(None) => continue,
                    name => no_record(&lookup, name.ok().flatten()),
                },
                (None, doubted) => doubted.map(|misfit| misfit.message.clone()).unwrap_or_default(),
            };
            flaws.push(Flaw { pointer: lookup.pointer, kind: MisfitKind::Record, message });
        }
        Ok(form)
    }

    async fn form(&mut self, part: &Part<'_>, connection: &str, refresh: bool) -> Result<Value> {
        let (uses, with, engine) = (part.uses.into(), part.with.clone(), self.engine);
        let request = FormRequest { uses, connection: Some(connection.into()), with, refresh };
        Ok(self.ask(connection, engine.form(request)).await?.schema)
    }

    async fn name(&mut self, connection: &str, lookup: &Lookup<'_>) -> Result<Option<String>> {
        let (query, mut params, engine) =
            (to_text(&lookup.search["query"]), lookup.search["params"].clone(), self.engine);
        params["value"] = lookup.value.into();
        match self.ask(connection, engine.query_connection(connection, &query, params)).await {
            Err(Error::Upstream(failure)) if failure.class == FailureClass::Permanent => Ok(None),
            found => Ok(found?["items"][0]["label"].as_str().map(Into::into)),
        }
    }

    async fn ask<T>(&mut self, connection: &str, question: impl Future<Output = Result<T>>) -> Result<T> {
        if let Some(failure) = self.silent.get(connection) {
            return Err(Error::Upstream(failure.clone()));
        }
        let late = |_| {
            Err(Error::Upstream(Failure::retry("TIMEOUT", format!("“{connection}” gave no answer in time."))))
        };
        let answer = tokio::time::timeout(PATIENCE, question).await.unwrap_or_else(late);
        if let Err(Error::Upstream(failure)) = &answer
            && failure.class != FailureClass::Permanent
        {
            self.silent.insert(connection.into(), failure.clone());
        }
        answer
    }
}

fn no_record(lookup: &Lookup, name: Option<String>) -> String {
    let name = name.map(|name| format!(" (“{name}” in the original)")).unwrap_or_default();
    format!("{}: no record has the id `{}`{name}. Choose it again.", lookup.title, lookup.value)
}
