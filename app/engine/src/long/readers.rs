//! The later steps that work on what a step gives. A position holds only for those that had the rows before it.

use std::collections::BTreeMap;

use leadwire_zap::{Document, Step};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Engine, digest};

/// Marks the schema of a load whose destination needs the old rows as well as the new.
const KEEPS_A_COPY: &str = "x-keeps-a-copy";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Downstream {
    /// Of the steps that read its output, directly or through others.
    pub ids: Vec<String>,
    /// For each load among them that keeps a copy, a digest of where it writes and of the steps on the way there.
    pub copies: Vec<String>,
}

impl Downstream {
    pub fn of(engine: &Engine, document: &Document, source: &str) -> Self {
        let (mut found, mut ways) = (Self::default(), BTreeMap::from([(source, String::new())]));
        for step in document.all_steps().into_iter().map(|placed| placed.step) {
            let read: Vec<_> = ways.iter().filter(|(id, _)| reads(step, id)).map(|(_, way)| way).collect();
            let Some(id) = step.id.as_deref().filter(|_| !read.is_empty()) else { continue };
            let client = engine.connections.client(step.connection.as_deref()).ok();
            let account = client.and_then(|client| client.standing().account);
            let way = digest(&json!([read, step.uses, step.connection, account, step.with]).to_string());
            let action = engine.registry.actions.get(step.uses.as_str());
            if action.is_some_and(|action| action.schema[KEEPS_A_COPY] == true) {
                found.copies.push(way.clone());
            }
            found.ids.push(id.into());
            ways.insert(id, way);
        }
        found
    }
}

fn reads(step: &Step, id: &str) -> bool {
    // In JSON, a line break would join the next word.
    let text = step.with.to_string().replace("\\n", " ");
    let is_between = |c: char| !c.is_alphanumeric() && c != '_';
    let words: Vec<_> = text.split(is_between).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| pair == ["steps", id])
}
