//! `sql.query`: one statement with bound values.

use std::time::Duration;

use futures_util::TryStreamExt;
use leadwire_sdk::{
    Action, Done, Draft, EffectContext, Failure, FailureClass, Folder, Nature, Outcome, Prepared, Preview,
    Repeat, Resolved, Route, Span,
    table::{Rows, Shape, Table, TableWriter},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    answer,
    connection::Database,
    dialect::Dialect,
    fault,
    session::{Piece, Session},
    statement::{self, Effect, Statement},
};

const USUAL_LIMIT: Duration = Duration::from_mins(1);
const LIMITS: std::ops::RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_mins(10);
/// A longer result is given only as a table, to keep it out of the run's history.
const LISTED_ROWS: usize = 1000;
const LISTED_BYTES: usize = 1 << 20;

/// Runs one SQL statement, to look rows up or to change them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Where a value belongs, write a colon and a name, as in: SELECT * FROM customers WHERE email = :email
    #[schemars(title = "SQL", extend("format" = "multiline", "x-literal" = true))]
    sql: String,
    /// One for each name in the SQL. They are sent apart from it, so they need no quotes. A list fills an IN.
    #[serde(default)]
    #[schemars(title = "Values", extend("x-dynamic" = ["sql"]))]
    values: Map<String, Value>,
    /// Turn this on for a SELECT that calls a function which writes.
    #[serde(default)]
    #[schemars(title = "It changes data", extend("x-advanced" = true))]
    changes_data: bool,
    /// Turn this on if a change does no harm when it is made twice. Otherwise a run whose answer was lost waits for a person.
    #[serde(default)]
    #[schemars(title = "It is safe to repeat", extend("x-advanced" = true))]
    safe_to_repeat: bool,
    /// How long it may take, up to 10 minutes.
    #[schemars(title = "Time limit", extend("default" = "1m", "x-advanced" = true))]
    timeout: Option<Span>,
}

pub struct Request {
    statement: Statement,
    shown: Value,
    limit: Duration,
    files: Folder,
}

#[derive(Serialize, JsonSchema)]
pub struct Answer {
    /// Whether it gave any row.
    found: bool,
    /// The first row.
    row: Option<Map<String, Value>>,
    /// All the rows as a list, if there are no more than 1,000.
    rows: Option<Vec<Map<String, Value>>>,
    /// How many rows it gave.
    row_count: u64,
    /// All the rows, however many.
    table: Table,
    /// How many rows it inserted, changed or deleted.
    changed_count: u64,
}

impl Action for Query {
    const KEY: &'static str = "sql.query";
    const TITLE: &'static str = "Run SQL";

    type Client = Database;
    type Request = Request;
    type Output = Answer;

    async fn resolve(database: &Database, draft: &Draft) -> Outcome<Resolved> {
        let names = statement::marks(draft.fixed("sql").unwrap_or_default(), database.dialect());
        let properties: Map<_, _> =
            names.iter().map(|name| ((*name).into(), json!({ "title": name }))).collect();
        Ok(vec![("values", json!({ "properties": properties, "x-usual": names }))])
    }

    fn check(with: &Value) -> Outcome<()> {
        let Some(sql) = with["sql"].as_str() else { return Ok(()) };
        if ["{{ ", "{{trigger", "{{steps", "{% "].iter().any(|opening| sql.contains(opening)) {
            let message = "Data cannot go into the SQL itself. Write a name such as :email there, and give it under Values.";
            return Err(Failure::invalid("/sql", message));
        }
        statement::effect(sql).map(drop)
    }

    fn route(&self) -> Outcome<Route> {
        let nature = match self.changes_data || statement::effect(&self.sql)? != Effect::Reads {
            false => Nature::Read,
            true if self.safe_to_repeat => Nature::Record,
            true => Nature::Message,
        };
        Ok(Route { nature, ..Route::default() })
    }

    async fn prepare(self, database: &Database, effect: &EffectContext) -> Outcome<Prepared<Request>> {
        let limit = self.timeout.map_or(USUAL_LIMIT, |span| span.duration);
        if !LIMITS.contains(&limit) {
            return Err(Failure::invalid("/timeout", "The time limit must be from 1 second to 10 minutes."));
        }
        let mut statement = Statement::parse(&self.sql, &self.values, database.dialect())?;
        let nature = self.route()?.nature;
        statement.effect = match (nature, statement.effect) {
            // A test runs a read for real, so what was routed as one stays one.
            (Nature::Read, Effect::Reads) => Effect::Reads,
            (Nature::Read, _) => {
                return Err(Failure::invalid("/changes_data", "Turn on “It changes data” to run this."));
            }
            (_, Effect::Reads) => Effect::ChangesRows,
            (_, effect) => effect,
        };
        let once = Repeat::Once { scope: format!("sql/{}", effect.key), intent: Value::Null };
        let shown = json!({ "sql": self.sql, "values": self.values });
        Ok(Prepared {
            request: Request { statement, shown, limit, files: effect.files.clone() },
            repeat: if nature == Nature::Message { once } else { Repeat::Safe },
            call_key: String::new(),
        })
    }

    fn preview(request: &Request) -> Option<Preview> {
        Some(Preview { summary: "Run this SQL".into(), values: request.shown.clone() })
    }

    async fn send(database: &Database, batch: &[&Request]) -> Outcome<Vec<Outcome<Done<Answer>>>> {
        let mut session = database.session(batch[0].limit).await?;
        let verdict = match batch[0].run(&mut session).await {
            Ok(output) => {
                database.release(session);
                Ok(Done { output, written: None })
            }
            Err(failure) if fault::concerns_the_connection(&failure) => return Err(failure),
            Err(mut failure) => {
                if &*failure.code == fault::READ_ONLY && batch[0].statement.effect == Effect::Reads {
                    failure.message +=
                        " If it is meant to write, turn on “It changes data” under More options.";
                }
                Err(failure.at("/sql"))
            }
        };
        Ok(vec![verdict])
    }

    fn remark(done: &Done) -> Option<String> {
        let remark = "The result is too long for a list, so it is given only as a table.";
        done.output["rows"].is_null().then(|| remark.into())
    }
}

impl Request {
    /// Until the commit is sent, a lost session has changed nothing.
    async fn run(&self, session: &mut Session) -> Outcome<Answer> {
        let in_doubt = |failure: Failure| match failure.class {
            FailureClass::Retry if fault::concerns_the_connection(&failure) => {
                Failure { class: FailureClass::Unknown, ..failure }
            }
            _ => failure,
        };
        if self.statement.effect == Effect::Reads {
            session.begin_reading().await?;
            let answer = self.read(session).await?;
            session.execute("ROLLBACK").await?;
            return Ok(Answer { changed_count: 0, ..answer });
        }
        session.begin().await?;
        let commits_itself =
            self.statement.effect == Effect::ChangesMore && session.dialect == Dialect::MySql;
        let answer = self
            .read(session)
            .await
            .map_err(|failure| if commits_itself { in_doubt(failure) } else { failure })?;
        session.execute("COMMIT").await.map_err(in_doubt)?;
        Ok(answer)
    }

    async fn read(&self, session: &mut Session) -> Outcome<Answer> {
        let mut writer = TableWriter::new(&self.files, Shape::default());
        let (mut rows, mut listed, mut bytes, mut changed_count) = (Rows::default(), Vec::new(), 0, 0);
        let mut pieces = session.stream(&self.statement.sql, &self.statement.values);
        while let Some(piece) = pieces.try_next().await? {
            match piece {
                Piece::Columns(columns) => *writer.shape_mut() = answer::shape_of(columns),
                Piece::Changed(count) => changed_count += count,
                Piece::Row(cells) if cells.len() != writer.shape().columns.len() => {
                    return Err(Failure::invalid("/sql", "It gives several results with different columns."));
                }
                Piece::Row(mut cells) => {
                    answer::tidy(writer.shape(), &mut cells);
                    if listed.len() < LISTED_ROWS && bytes < LISTED_BYTES {
                        bytes += answer::size(&cells);
                        listed.push(answer::record(writer.shape(), &cells));
                    }
                    rows.push(cells);
                    if rows.is_full() {
                        writer.append(std::mem::take(&mut rows)).await?;
                    }
                }
            }
        }
        writer.append(rows).await?;
        let table = writer.finish().await?;
        let (row_count, row) = (table.row_count, listed.first().cloned());
        let rows = (listed.len() as u64 == row_count).then_some(listed);
        Ok(Answer { found: row_count > 0, row, rows, row_count, table, changed_count })
    }
}
