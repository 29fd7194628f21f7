//! What one run of an export reads. It is settled once, so that a restart goes on with the same query.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{Failure, LongContext, Outcome};
use reqwest::Method;
use serde::{Deserialize, Serialize};

use super::{
    Export,
    cursor::Period,
    follow::Follow,
    layout::{Layout, timestamp_field},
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

/// The settings, checked against the org.
pub struct Outline {
    pub object: Arc<Object>,
    stamp: Option<String>,
    /// Salesforce's time before anything was read.
    pub now: Timestamp,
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
