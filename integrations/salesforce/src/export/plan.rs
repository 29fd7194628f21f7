//! What one run of an export reads. It is settled once, so that a restart goes on with the same query.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{Failure, LongContext, Outcome};
use reqwest::Method;
use serde::{Deserialize, Serialize};

use super::{
    Export,
    cursor::{Cursor, Period},
    layout::{Layout, timestamp_field},
    marks::{Marks, mark},
    rest::Query,
    statement::Statement,
};
use crate::{
    Salesforce,
    api::{read_json, versioned},
    describe::{Freshness, Object},
    read,
    settings::filled,
};

/// Once archived, these show only in a query that also looks in the recycle bin.
const ARCHIVED: [&str; 2] = ["Task", "Event"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub object: String,
    pub label: String,
    pub layout: Layout,
    pub follow: Option<Follow>,
    /// A limit of days has left some for the next run.
    pub more: bool,
}

/// What an export of changes leaves for the next run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Follow {
    pub key: String,
    pub label: String,
    pub cursor: Cursor,
    /// The rows that the last run gave.
    pub given: Marks,
    pub is_first: bool,
    /// Why it began again.
    pub restart: Option<String>,
}

/// The settings, checked against the org.
pub struct Outline {
    object: Arc<Object>,
    stamp: Option<String>,
    /// Salesforce's time before anything was read.
    now: Timestamp,
    pub layout: Layout,
    pub query: Query,
}

impl Outline {
    pub async fn new(salesforce: &Salesforce, export: &Export) -> Outcome<Self> {
        let mut statement = export.statement()?;
        let at = if filled(&export.soql).is_some() { "/soql" } else { "/object" };
        let version = export.version()?.unwrap_or(salesforce.api.version);
        let object = describe(salesforce, &statement.object, version, at).await?;
        let now = Timestamp::now() + salesforce.api.clock.skew();
        statement.object.clone_from(&object.name);
        for (index, condition) in export.conditions.iter().enumerate() {
            statement.conditions.push(read::condition(&object, condition, &format!("/where/{index}"))?);
        }
        let stamp = timestamp_field(export, &object)?;
        let mut layout = Layout::new(salesforce, export, &object, stamp, &mut statement).await?;
        if export.is_incremental() && (layout.is_aggregate || statement.limit.or(statement.offset).is_some())
        {
            let message =
                "An export of changes must read each of them, so it takes no totals, LIMIT or OFFSET.";
            return Err(Failure::invalid(at, message));
        }
        layout.shape.whole_as_of = (!statement.is_narrowed() && !layout.is_aggregate).then_some(now);
        layout.shape.origin = Some(salesforce.api.session().await?.org.clone());
        let is_archived = at == "/object" && ARCHIVED.contains(&object.name.as_str());
        if is_archived && !export.include_deleted {
            statement.conditions.push("IsDeleted = false".into());
        }
        let query = Query { statement, version, all: export.include_deleted || is_archived, at };
        let stamp = stamp.map(|field| field.name.clone());
        Ok(Self { object, stamp, now, layout, query })
    }

    pub fn into_plan(self, period: &Period, follow: Option<Follow>) -> (Plan, Query) {
        let Self { object, mut layout, mut query, stamp, .. } = self;
        layout.shape.whole_as_of.take_if(|_| period.from.or(period.until).is_some());
        query.statement.conditions.extend(stamp.iter().flat_map(|field| period.conditions(field)));
        let more = period.until.is_some();
        (Plan { object: object.name.clone(), label: object.label.clone(), layout, follow, more }, query)
    }

    pub async fn settle(
        self,
        salesforce: &Salesforce,
        export: &Export,
        context: &LongContext,
    ) -> Outcome<(Plan, Query)> {
        let Some(stamp) = self.stamp.as_deref().filter(|_| export.is_incremental()) else {
            return Ok(self.into_plan(&Period { from: export.start()?, until: None }, None));
        };
        let (follow, period) = self.follow(salesforce, export, context, stamp).await?;
        Ok(self.into_plan(&period, Some(follow)))
    }

    async fn follow(
        &self,
        salesforce: &Salesforce,
        export: &Export,
        context: &LongContext,
        stamp: &str,
    ) -> Outcome<(Follow, Period)> {
        let (api, statement, start) = (&salesforce.api, &self.query.statement, export.start()?);
        // Other conditions are other records, of which an earlier cursor says nothing.
        let records = hex::encode(mark([statement.with_columns("Id").text()]));
        let key = format!("{}/{}/{stamp}/{records}", api.session().await?.org, self.object.name);
        let columns = statement.columns.iter().zip(&self.layout.shape.columns);
        let columns = columns.map(|(read, column)| mark([read, &column.name, &format!("{:?}", column.kind)]));
        let columns = Marks(columns.chain(export.include_deleted.then(|| mark(["deleted"]))).collect());

        let kept: Option<Cursor> = context.kept(&key).await?;
        let restart = kept.as_ref().and_then(|last| last.shortfall(&columns, start));
        let last = kept.filter(|_| restart.is_none());
        let needs_oldest = export.max_days.is_some() && last.is_none() && start.is_none();
        let oldest = if needs_oldest { self.query.oldest(api, stamp).await? } else { None };
        let period = Period::new(last.as_ref(), start, oldest, export.max_days, self.now);
        let org = api.login.org().map(|org| format!(" in {}", org.name)).unwrap_or_default();
        let follow = Follow {
            key,
            label: format!("{}{org}", self.object.label),
            cursor: Cursor::after(last.as_ref(), &period, self.now, columns),
            is_first: last.is_none(),
            given: last.map(|last| last.recent).unwrap_or_default(),
            restart: restart.map(String::from),
        };
        Ok((follow, period))
    }
}

/// Never from the cache, so that a field which was added a moment ago is exported.
async fn describe(salesforce: &Salesforce, typed: &str, version: u16, at: &str) -> Outcome<Arc<Object>> {
    let known = salesforce.describe(typed, Freshness::Cached).await.map_err(super::blame(at))?;
    let path = versioned(version, &format!("sobjects/{}/describe", known.name));
    match salesforce.api.send(Method::GET, &path, |request| request).await {
        Err(failure) if &*failure.code == "NOT_FOUND" && version != salesforce.api.version => {
            let message = format!("The org has no API version {version}.0, or it has no {}.", known.label);
            Err(Failure::invalid("/api_version", message))
        }
        reply => reply.and_then(|reply| read_json(&reply)).map_err(super::blame(at)),
    }
}

impl Export {
    pub(super) fn statement(&self) -> Outcome<Statement> {
        match (filled(&self.soql), filled(&self.object)) {
            (Some(soql), _) => Statement::parse(soql).map_err(|why| Failure::invalid("/soql", why)),
            (None, Some(object)) => Ok(Statement {
                object: object.into(),
                columns: if self.fields.is_empty() {
                    vec!["FIELDS(ALL)".into()]
                } else {
                    self.fields.clone()
                },
                ..Statement::default()
            }),
            (None, None) => Err(Failure::invalid("/object", "There is no object to export.")),
        }
    }
}
