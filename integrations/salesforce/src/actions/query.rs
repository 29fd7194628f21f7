use leadwire_sdk::{
    Action, Done, Draft, EffectContext, Failure, FailureClass, Outcome, Prepared, Repeat, Resolved, Route,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Salesforce,
    read::{self, Records},
};

/// Run a SOQL query, and give up to 10,000 records to later steps.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Put single quotes around an inserted field that is text, and none around a number, a date or a list.
    #[schemars(title = "SOQL", extend("x-escape" = "soql", "format" = "multiline"))]
    soql: String,
}

impl Action for Query {
    const KEY: &'static str = "salesforce.query";
    const TITLE: &'static str = "Run a SOQL query";

    type Client = Salesforce;
    type Request = String;
    type Output = Records;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        crate::forms::statement::resolve(salesforce, draft).await
    }

    fn route(&self) -> Outcome<Route> {
        check_statement(&self.soql, "SELECT", "/soql").map(|()| Route::default())
    }

    async fn prepare(self, _: &Salesforce, _: &EffectContext) -> Outcome<Prepared<String>> {
        Ok(Prepared { request: self.soql, repeat: Repeat::Safe, call_key: String::new() })
    }

    async fn send(salesforce: &Salesforce, batch: &[&String]) -> Outcome<Vec<Outcome<Done<Records>>>> {
        let output = read::all(&salesforce.api, batch[0]).await.map_err(blame("/soql"))?;
        Ok(vec![Ok(Done { output, written: None })])
    }
}

pub(super) fn check_statement(text: &str, keyword: &str, at: &str) -> Outcome<()> {
    if !text.trim_start().get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword)) {
        return Err(Failure::invalid(at, format!("It must begin with {keyword}.")));
    }
    read::check_length(text, at)
}

/// Points a refusal at the setting that holds the statement.
pub fn blame(at: &str) -> impl Fn(Failure) -> Failure {
    move |failure| if failure.class == FailureClass::Permanent { failure.at(at) } else { failure.harmless() }
}
