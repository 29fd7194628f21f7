//! A small catalog whose schemas are derived the way that integrations derive theirs.
#![allow(dead_code, reason = "the structs exist for their schemas")]

use std::collections::BTreeMap;

use leadwire_zap::{Catalog, ConnectionLookup, Document, Problem, Spec, Traits, Zap};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::Value;

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
struct Received {
    folder: Option<String>,
    subject_contains: Option<String>,
    #[schemars(extend("x-template" = true))]
    dedup_key: Option<String>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum Method {
    /// Reads.
    Get,
    /// Writes.
    Post,
}

#[derive(JsonSchema)]
#[serde(tag = "scheme", rename_all = "snake_case", deny_unknown_fields)]
enum Auth {
    Basic {
        user: String,
        #[schemars(extend("x-secret" = true))]
        password: String,
    },
    Bearer {
        #[schemars(extend("x-secret" = true))]
        token: String,
    },
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    method: Option<Method>,
    #[schemars(extend("x-escape" = "url"))]
    url: String,
    #[serde(default)]
    #[schemars(extend("x-secret-keys" = ["auth", "token"]))]
    headers: BTreeMap<String, String>,
    auth: Option<Auth>,
    json: Option<Value>,
    port: Option<u16>,
    follow: Option<bool>,
    #[serde(default)]
    tags: Vec<String>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
struct CreateLead {
    fields: BTreeMap<String, Value>,
}

pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

struct TestCatalog([Value; 3]);

fn spec<'a>(schema: &'a Value, connection_type: Option<&'a str>) -> Spec<'a> {
    Spec { schema, connection_type, connection_optional: false, traits: Traits::default() }
}

impl Catalog for TestCatalog {
    fn trigger(&self, key: &str) -> Option<Spec<'_>> {
        (key == "email.received").then(|| spec(&self.0[0], Some("imap")))
    }

    fn action(&self, key: &str) -> Option<Spec<'_>> {
        match key {
            "http.request" => Some(spec(&self.0[1], None)),
            "salesforce.create_lead" => Some(spec(&self.0[2], Some("salesforce"))),
            _ => None,
        }
    }

    fn trigger_keys(&self) -> Vec<&str> {
        vec!["email.received"]
    }

    fn action_keys(&self) -> Vec<&str> {
        vec!["http.request", "salesforce.create_lead"]
    }

    fn connection(&self, name: &str) -> ConnectionLookup<'_> {
        match name {
            "sales-inbox" => ConnectionLookup::Found("imap"),
            "crm" => ConnectionLookup::Found("salesforce"),
            "offline" => ConnectionLookup::Unchecked,
            _ => ConnectionLookup::Missing,
        }
    }
}

pub fn catalog() -> impl Catalog {
    TestCatalog([schema::<Received>(), schema::<Request>(), schema::<CreateLead>()])
}

pub fn compile(text: &str) -> Result<Zap, Vec<Problem>> {
    Zap::compile(&Document::parse(text).unwrap(), &catalog())
}

pub fn with_steps(steps: &str) -> String {
    format!("name: Test\ntrigger: {{ use: email.received, connection: sales-inbox }}\nsteps:\n{steps}")
}
