//! Finding log files in the org.

use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Salesforce,
    api::Record,
    describe::{Freshness, Object},
    values::soql::quote,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    #[default]
    Daily,
    Hourly,
}

/// One version of a log file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LogFile {
    /// The id of its record.
    pub id: String,
    /// Such as Login.
    pub event_type: String,
    /// Daily or hourly.
    pub interval: Interval,
    /// The start of the day or hour that it covers.
    #[schemars(with = "String")]
    pub log_date: Timestamp,
    /// Counts the files of one hour from 1.
    pub sequence: u64,
    /// When Salesforce made or replaced it.
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    /// In bytes.
    pub size: u64,
}

/// A file with the names and types of its columns, as far as Salesforce lists them.
pub struct Listed {
    pub file: LogFile,
    pub columns: Vec<(String, String)>,
}

impl LogFile {
    /// Such as `2027-01-03`, or `2027-01-03T05-2` for an hour's second file.
    pub fn period(&self) -> String {
        match self.interval {
            Interval::Daily => self.log_date.strftime("%Y-%m-%d").to_string(),
            Interval::Hourly => format!("{}-{}", self.log_date.strftime("%Y-%m-%dT%H"), self.sequence),
        }
    }

    /// A file that replaces another has its name, though perhaps not its id.
    pub fn name(&self) -> String {
        format!("{}/{}", self.event_type, self.period())
    }
}

pub async fn describe(salesforce: &Salesforce, freshness: Freshness) -> Outcome<std::sync::Arc<Object>> {
    salesforce.describe("EventLogFile", freshness).await.map_err(|failure| {
        if failure.class != leadwire_sdk::FailureClass::Permanent {
            return failure;
        }
        let message =
            "The connection's user cannot see event logs. Give them the permission View Event Log Files.";
        Failure::permanent("NO_EVENT_LOGS", message).titled("Event logs are out of reach")
    })
}

/// Which files to list. No types means all of them.
pub struct Search<'a> {
    pub event_types: &'a [String],
    pub interval: Interval,
    pub conditions: Vec<String>,
    pub with_columns: bool,
}

impl Search<'_> {
    /// Oldest period first.
    pub async fn all(&self, salesforce: &Salesforce) -> Outcome<Vec<Listed>> {
        let soql = self.soql(salesforce).await? + " ORDER BY LogDate, CreatedDate";
        let (mut found, mut next) = (Vec::new(), Some(salesforce.api.query(&soql).await?));
        while let Some(page) = next {
            for record in &page.records {
                found.push(self.read(record)?);
            }
            next = salesforce.api.next_page(&page).await?;
        }
        Ok(found)
    }

    pub async fn newest(&self, salesforce: &Salesforce, count: usize) -> Outcome<Vec<Listed>> {
        let soql = format!("{} ORDER BY LogDate DESC LIMIT {count}", self.soql(salesforce).await?);
        salesforce.api.rows(&soql).await?.iter().map(|record| self.read(record)).collect()
    }

    async fn soql(&self, salesforce: &Salesforce) -> Outcome<String> {
        let mut fields = String::from("Id, EventType, LogDate, CreatedDate, LogFileLength");
        let mut conditions = self.conditions.clone();
        if describe(salesforce, Freshness::Cached).await?.get("Interval").is_some() {
            fields += ", Sequence";
            conditions.push(format!("Interval = '{:?}'", self.interval));
        } else if self.interval == Interval::Hourly {
            let message =
                "This org has no hourly event logs, which need Event Monitoring. Choose daily ones.";
            return Err(Failure::invalid("/interval", message));
        }
        if self.with_columns {
            fields += ", LogFileFieldNames, LogFileFieldTypes";
        }
        if !self.event_types.is_empty() {
            let types: Vec<_> = self.event_types.iter().map(|name| quote(name.trim())).collect();
            conditions.push(format!("EventType IN ({})", types.join(", ")));
        }
        let clause = if conditions.is_empty() { "" } else { " WHERE " };
        Ok(format!("SELECT {fields} FROM EventLogFile{clause}{}", conditions.join(" AND ")))
    }

    fn read(&self, record: &Record) -> Outcome<Listed> {
        let text = |field| record.get(field).and_then(Value::as_str);
        let number = |field| record.get(field).and_then(Value::as_f64).unwrap_or_default() as u64;
        let file = || {
            Some(LogFile {
                id: text("Id")?.into(),
                event_type: text("EventType")?.into(),
                interval: self.interval,
                log_date: text("LogDate")?.parse().ok()?,
                sequence: number("Sequence"),
                created_at: text("CreatedDate")?.parse().ok()?,
                size: number("LogFileLength"),
            })
        };
        let list = |field| {
            text(field).into_iter().flat_map(|list| list.split(',')).map(|item| item.trim().to_owned())
        };
        let types = list("LogFileFieldTypes").chain(std::iter::repeat(String::new()));
        let unreadable =
            || Failure::retry("UNREADABLE_REPLY", "Salesforce listed a log file without its type or dates.");
        Ok(Listed {
            file: file().ok_or_else(unreadable)?,
            columns: list("LogFileFieldNames").zip(types).collect(),
        })
    }
}

pub fn instant_literal(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}
