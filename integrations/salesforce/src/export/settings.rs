//! What an export is asked for.

use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome, choices, table::Kind};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    read::Condition,
    settings::{filled, read_api_version},
};

const MAX_DAYS: u32 = 36_500;

/// Read any number of records into a table: all of them, or those that have changed since the last run.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// The kind of record to export. Leave it empty to write a SOQL query under More options.
    #[schemars(title = "Object", extend("x-dynamic" = [], "x-in-yaml" = "Its API name, such as `Account`."))]
    pub(super) object: Option<String>,
    /// An export of changes begins with everything, and moves on only when the steps after it have succeeded.
    #[serde(default)]
    #[schemars(title = "Records", extend("default" = "full", "x-choices" = choices(MODES)))]
    pub(super) mode: Mode,
    /// The fields to export. Without a choice, all of them, and any that are added later.
    #[serde(default)]
    #[schemars(title = "Fields", extend("x-dynamic" = ["object"]))]
    #[schemars(extend("x-in-yaml" = "Also `Account.Name`, or a function such as `toLabel(Status)`."))]
    pub(super) fields: Vec<String>,
    /// The fields not to export.
    #[serde(default)]
    #[schemars(title = "Leave out", extend("x-dynamic" = ["object"]))]
    pub(super) except: Vec<String>,
    /// Export only the records that meet all of these.
    #[serde(default, rename = "where")]
    #[schemars(title = "Conditions", extend("x-dynamic" = ["object"]))]
    pub(super) conditions: Vec<Condition>,
    /// Add the records in the recycle bin, marked as deleted, so that a load can remove them.
    #[serde(default)]
    #[schemars(title = "Include deleted records")]
    pub(super) include_deleted: bool,
    /// A query, in place of the object, its fields and the conditions.
    #[schemars(title = "SOQL", extend("x-escape" = "soql", "format" = "multiline", "x-advanced" = true))]
    pub(super) soql: Option<String>,
    /// The field that says when a record changed. Without one, System Modstamp or the nearest that the object has.
    #[schemars(title = "Timestamp field", extend("x-dynamic" = ["object"], "x-advanced" = true))]
    pub(super) timestamp_field: Option<String>,
    /// Leave out the records whose timestamp is before this day, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Start date", with = "String", extend("format" = "date", "x-keep-blank" = true))]
    #[schemars(extend("x-advanced" = true))]
    pub(super) start_date: Option<String>,
    /// An export of changes takes at most this many days of them in one run, and goes on in the next.
    #[schemars(title = "Days for each run", range(min = 1, max = MAX_DAYS), extend("x-advanced" = true))]
    pub(super) max_days: Option<u32>,
    /// Give a column another type than its field has. A row that does not fit is reported.
    #[serde(default)]
    #[schemars(title = "Change types", extend("x-dynamic" = ["object"], "x-advanced" = true))]
    pub(super) types: Vec<Retype>,
    /// Name the columns in lower case.
    #[serde(default)]
    #[schemars(title = "Lower-case names", extend("x-advanced" = true))]
    pub(super) lower_case_names: bool,
    /// Give checkboxes as the words true and false.
    #[serde(default)]
    #[schemars(title = "Checkboxes as text", extend("x-advanced" = true))]
    pub(super) booleans_as_text: bool,
    /// In an org with several currencies, give all amounts in that of the connection's user.
    #[serde(default)]
    #[schemars(title = "Convert currencies", extend("x-advanced" = true))]
    pub(super) convert_currency: bool,
    /// The Bulk API takes longer to begin, and then needs far fewer calls.
    #[serde(default)]
    #[schemars(title = "Read through", extend("default" = "auto", "x-choices" = choices(METHODS)))]
    #[schemars(extend("x-advanced" = true))]
    pub(super) method: Method,
    /// The version of Salesforce's API, which decides what fields there are. Without one, the connection's.
    #[schemars(title = "API version", extend("x-advanced" = true))]
    pub(super) api_version: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Full,
    Incremental,
}

const MODES: [(&str, &str); 2] =
    [("full", "All of them, each time"), ("incremental", "Those that are new or changed since the last run")];

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    #[default]
    Auto,
    Rest,
    Bulk,
}

const METHODS: [(&str, &str); 3] =
    [("auto", "Whichever suits the number of records"), ("rest", "The REST API"), ("bulk", "The Bulk API")];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retype {
    /// The field whose column is changed.
    #[schemars(title = "Field")]
    pub field: String,
    /// The type to give it.
    #[serde(rename = "type")]
    #[schemars(title = "Type", extend("x-choices" = choices(TYPES)))]
    pub kind: Kind,
}

const TYPES: [(&str, &str); 7] = [
    ("text", "Text"),
    ("choice", "Choice"),
    ("integer", "Whole number"),
    ("decimal", "Decimal number"),
    ("boolean", "Yes or no"),
    ("date", "Date"),
    ("date_time", "Date and time"),
];

impl Export {
    pub(super) fn is_incremental(&self) -> bool {
        self.mode == Mode::Incremental
    }

    pub(super) fn version(&self) -> Outcome<Option<u16>> {
        filled(&self.api_version).map(read_api_version).transpose()
    }

    pub(super) fn start(&self) -> Outcome<Option<Timestamp>> {
        let Some(typed) = self.start_date.as_deref() else { return Ok(None) };
        let cell = Kind::DateTime.cell(&typed.into()).map_err(|why| {
            Failure::invalid("/start_date", format!("The start date cannot be read: {why}."))
                .with_value(typed)
        })?;
        let start = cell.and_then(|cell| cell.parse().ok());
        start.map(Some).ok_or_else(|| Failure::invalid("/start_date", "The start date is empty."))
    }

    /// What can be told without the org.
    pub(super) fn check_settings(&self) -> Outcome<()> {
        match self.max_days {
            Some(_) if !self.is_incremental() => Err(Failure::invalid(
                "/max_days",
                "A limit of days needs an export of new and changed records, which goes on in the next run.",
            )),
            Some(days) if !(1..=MAX_DAYS).contains(&days) => {
                Err(Failure::invalid("/max_days", format!("The days must be from 1 to {MAX_DAYS}.")))
            }
            _ => self.start().and(self.version()).map(drop),
        }
    }
}

/// Exactly one of an object and a query says what to export.
pub fn check_source(is_given: impl Fn(&str) -> bool) -> Outcome<()> {
    match (is_given("soql"), ["object", "fields", "where"].into_iter().find(|setting| is_given(setting))) {
        (true, Some(setting)) => Err(Failure::invalid(
            format!("/{setting}"),
            "The SOQL query names the object, the fields and the conditions. Remove either this or the query.",
        )),
        (false, _) if !is_given("object") => {
            Err(Failure::invalid("/object", "Choose an object to export, or write a SOQL query."))
        }
        _ => Ok(()),
    }
}
