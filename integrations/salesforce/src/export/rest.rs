//! Reading through the REST API, 2,000 rows to a call.

use std::collections::HashMap;

use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome, Reply, table::blocking};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    blame,
    layout::Layout,
    page::{Cells, Page, Place},
    statement::Statement,
};
use crate::api::{self, Api, read_json, versioned};

#[derive(Clone)]
pub struct Query {
    pub statement: Statement,
    pub version: u16,
    /// It also looks in the recycle bin.
    pub all: bool,
    /// The setting at fault if Salesforce refuses it.
    pub at: &'static str,
}

/// Values stay as they were written, since a float would round an amount of 18 digits.
type Record<'a> = HashMap<&'a str, &'a RawValue>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    total_size: u64,
    next_records_url: Option<String>,
    #[serde(borrow)]
    records: Vec<Record<'a>>,
}

impl Query {
    pub fn operation(&self) -> &'static str {
        if self.all { "queryAll" } else { "query" }
    }

    pub async fn first_page(&self, api: &Api, layout: &Layout) -> Outcome<Page> {
        flatten(self.ask(api, &self.statement).await?, self.version, layout).await
    }

    /// Stops counting at `most`, so that it is quick on a huge object.
    pub async fn count(&self, api: &Api, most: u64) -> Outcome<u64> {
        let counting = Statement { limit: Some(most), ..self.statement.with_columns("COUNT()") };
        Ok(read_json::<api::Page>(&self.ask(api, &counting).await?)?.total_size as u64)
    }

    pub async fn oldest(&self, api: &Api, stamp: &str) -> Outcome<Option<Timestamp>> {
        let mut first = Statement { limit: Some(1), ..self.statement.with_columns(stamp) };
        first.conditions.push(format!("{stamp} != null"));
        first.arrangement = format!("ORDER BY {stamp}");
        let page: api::Page = read_json(&self.ask(api, &first).await?)?;
        Ok(page.records.first().and_then(|record| record.get(stamp)?.as_str()?.parse().ok()))
    }

    async fn ask(&self, api: &Api, statement: &Statement) -> Outcome<Reply> {
        let path = versioned(self.version, self.operation());
        api.query_of_any_length(&path, &statement.text()).await.map_err(blame(self.at))
    }
}

pub async fn later_page(api: &Api, version: u16, locator: &str, layout: &Layout) -> Outcome<Page> {
    let reply = api.page_reply(&versioned(version, &format!("query/{locator}")), None).await?;
    flatten(reply, version, layout).await
}

async fn flatten(reply: Reply, version: u16, layout: &Layout) -> Outcome<Page> {
    let paths: Vec<String> = layout.sources.iter().map(|(path, _)| path.clone()).collect();
    blocking(move || {
        let answer: Answer = read_json(&reply)?;
        let row = |record| paths.iter().map(|path| cell(record, path)).collect::<serde_json::Result<_>>();
        let rows = answer.records.iter().map(row).collect::<Result<_, _>>().map_err(|error| {
            Failure::permanent("UNREADABLE_REPLY", format!("Salesforce's records cannot be read: {error}."))
        })?;
        let locator = answer.next_records_url.as_deref().and_then(|url| url.rsplit('/').next());
        let next = locator.map(|locator| Place::Rest { version, locator: locator.into() });
        Ok(Page { cells: Cells::Split(rows), total: answer.total_size, next })
    })
    .await
}

fn cell(record: &Record<'_>, path: &str) -> serde_json::Result<String> {
    let (name, rest) = path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
    let in_any_case =
        || record.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    let Some(value) = record.get(name).or_else(in_any_case) else {
        return Err(serde::de::Error::custom(format!("they have no {name}")));
    };
    match (value.get(), rest) {
        ("null", _) => Ok(String::new()),
        (parent, Some(rest)) => cell(&serde_json::from_str(parent)?, rest),
        (text, None) if text.starts_with('"') => serde_json::from_str(text),
        (other, None) => Ok(other.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_it_was_written() {
        let json = r#"{"Amount": 9999999999999999.99, "Owner": null, "Account": {"Name": "A \"B\""}}"#;
        let record = serde_json::from_str(json).unwrap();
        let cells = ["Amount", "Owner.Name", "account.name"].map(|path| cell(&record, path).unwrap());
        assert_eq!(cells, ["9999999999999999.99", "", "A \"B\""]);
        assert!(cell(&record, "Stage").is_err());
    }
}
