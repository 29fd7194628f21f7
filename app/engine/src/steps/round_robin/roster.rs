//! Who can take a lead now.

use leadwire_sdk::{Failure, Outcome, decode};
use serde::Deserialize;
use serde_json::json;

use super::{Listed, Weighted};
use crate::Engine;

/// Given `{values}`, a connection answers with `{items}`: an [`Owner`] for each, or why it has none.
pub(super) const QUERY: &str = "owners";

#[derive(Clone, Deserialize)]
pub(super) struct Owner {
    pub id: String,
    pub name: String,
    pub email: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Standing {
    Active(Owner),
    /// This and the next have a sentence that names the owner.
    Inactive(String),
    Unknown(String),
}

#[derive(Default)]
pub(super) struct Roster {
    /// With their weights.
    pub active: Vec<(Owner, i64)>,
    pub fallback: Option<Owner>,
    /// A sentence for each owner whom the connection rules out.
    pub skipped: Vec<String>,
    /// Those of them that are a mistake in the list.
    unknown: Vec<String>,
}

impl Roster {
    pub async fn of(
        engine: &Engine,
        connection: Option<&str>,
        owners: Vec<Listed>,
        fallback: Option<String>,
    ) -> Outcome<Self> {
        let weighted = owners.into_iter().map(|listed| match listed {
            Listed::Plain(owner) => (owner, 1),
            Listed::Weighted(Weighted { active: Some(false), owner, .. }) => (owner, 0),
            Listed::Weighted(Weighted { owner, weight, .. }) => (owner, weight.unwrap_or(1)),
        });
        let weighted =
            weighted.filter(|(_, weight)| *weight > 0).map(|(owner, weight)| (owner, Some(weight)));
        let all = weighted
            .chain(fallback.map(|owner| (owner, None)))
            .map(|(owner, weight)| (owner.trim().to_owned(), weight));
        let (names, weights): (Vec<String>, Vec<_>) = all.filter(|(owner, _)| !owner.is_empty()).unzip();
        let standings: Vec<Standing> = if connection.is_some() && !names.is_empty() {
            let client = engine.connections.client(connection)?;
            decode(&client.query(QUERY, json!({ "values": names })).await?["items"])?
        } else {
            names
                .into_iter()
                .map(|name| Standing::Active(Owner { id: name.clone(), name, email: None }))
                .collect()
        };
        let mut roster = Self::default();
        for (standing, weight) in standings.into_iter().zip(weights) {
            match (standing, weight) {
                (Standing::Active(owner), Some(weight)) => roster.active.push((owner, weight.into())),
                (Standing::Active(owner), None) => roster.fallback = Some(owner),
                (Standing::Inactive(why), _) => roster.skipped.push(why),
                (Standing::Unknown(why), _) => {
                    roster.skipped.push(why.clone());
                    roster.unknown.push(why);
                }
            }
        }
        Ok(roster)
    }

    /// Someone whose name is mistyped would otherwise get no leads, and nobody would hear of it.
    pub fn warning(&self) -> Option<Failure> {
        (!self.unknown.is_empty()).then(|| {
            let message = format!("The round robin gives no turns to an owner. {}", self.unknown.join(" "));
            Failure::permanent("UNKNOWN_OWNER", message)
                .titled("A round robin lists an unknown owner")
                .at("/owners")
        })
    }

    pub fn find(&self, id: &str) -> Option<&Owner> {
        self.active.iter().map(|(owner, _)| owner).find(|owner| owner.id == id)
    }
}
