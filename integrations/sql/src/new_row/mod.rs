//! `sql.new_row`: a run for each row that a table gains.

mod look;
mod watched;

use std::{sync::Arc, time::Duration};

use leadwire_sdk::{
    Draft, Event, Failure, FloodLimit, Health, Mirror, Outcome, Pace, Resolved, Source, SourceContext, Span,
    Watcher, choices,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use self::watched::{Watched, can_order};
use crate::{
    catalog,
    connection::{BRIEFLY, Database},
};

const USUAL_INTERVAL: Duration = Duration::from_mins(1);
const SAMPLES: usize = 10;

/// Starts a run for each new row in a database table or view.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRow {
    /// The table or view to watch.
    #[schemars(title = "Table", extend("x-dynamic" = []))]
    table: String,
    /// A number or a time that is higher in each new row. Leave it empty for a numbered primary key. With the time of the last change, changed rows start runs too.
    #[serde(default)]
    #[schemars(title = "Column that grows", extend("x-dynamic" = ["table"]))]
    column: String,
    /// How often to look.
    #[schemars(title = "Check every", extend("default" = "1m"))]
    every: Option<Span>,
    /// The columns that tell one row from another, if the table has no primary key.
    #[serde(default)]
    #[schemars(title = "Key", extend("x-advanced" = true))]
    key: Vec<String>,
    #[serde(default)]
    flood_limit: FloodLimit,
    #[serde(default)]
    mirror: Mirror,
}

#[derive(Serialize, JsonSchema)]
#[schemars(extend("x-answers-in" = ["row"]))]
pub struct Found {
    /// The row, with all its columns.
    row: Map<String, Value>,
}

impl Source for NewRow {
    const KEY: &'static str = "sql.new_row";
    const TITLE: &'static str = "New row";

    type Client = Database;
    type Output = Found;

    async fn resolve(database: &Database, draft: &Draft) -> Outcome<Resolved> {
        let mut session = database.session(BRIEFLY).await?;
        let mut resolved = vec![("table", catalog::table_choices(&catalog::all(&mut session).await?))];
        if let Some(name) = draft.fixed("table") {
            let table = catalog::require(&mut session, name).await?;
            let columns = table.columns.iter().filter(|column| can_order(column));
            let pairs = columns.map(|column| (column.name.as_str(), column.name.as_str()));
            resolved.push(("column", json!({ "x-choices": choices(pairs), "x-open": true })));
        }
        database.release(session);
        Ok(resolved)
    }

    fn check(&self) -> Outcome<()> {
        if self.interval() < Duration::from_secs(1) {
            return Err(Failure::invalid("/every", "A table can be checked once a second at most."));
        }
        Ok(())
    }

    fn place(&self) -> String {
        json!([self.table.trim(), self.column.trim(), self.key]).to_string()
    }

    fn flood_limit(&self) -> Option<usize> {
        self.flood_limit.unless(self.mirror)
    }

    async fn watch(
        database: Arc<Database>,
        mut watchers: Vec<Watcher<Self>>,
        context: SourceContext,
    ) -> Outcome<()> {
        let mut pace = Pace::new(watchers.iter().map(|watcher| watcher.settings.interval()), context.checks);
        let polling = async {
            loop {
                let mut all = Ok(());
                for watcher in &mut watchers {
                    let look = look::look(watcher, &database).await;
                    let failing = |failure: &Failure| Health::Failing(failure.message.clone());
                    watcher.outlet.report(look.as_ref().map_or_else(failing, |()| Health::Working));
                    all = all.and(look);
                }
                pace.rest(all).await;
            }
        };
        context.stop.run_until_cancelled(polling).await.unwrap_or(Ok(()))
    }

    async fn samples(&self, database: Arc<Database>) -> Outcome<Vec<Event>> {
        let mut session = database.session(BRIEFLY).await?;
        let rows = Watched::find(&mut session, self).await?.newest(&mut session, SAMPLES).await?;
        database.release(session);
        Ok(rows.into_iter().map(|row| row.event).collect())
    }
}

impl NewRow {
    fn interval(&self) -> Duration {
        self.every.map_or(USUAL_INTERVAL, |span| span.duration)
    }
}
