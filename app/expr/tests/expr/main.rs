mod conditions;
mod formats;
mod json;
mod numbers;
mod properties;
mod soql;
mod templates;
mod transforms;
mod urls;

use leadwire_expr::{Rendered, Scope, Template, TemplateError};
use serde_json::Value;

fn scope(trigger: &Value) -> Scope {
    let mut scope = Scope::new();
    scope.set("trigger", trigger);
    scope
}

fn try_render(source: &str, trigger: &Value) -> Result<Rendered, TemplateError> {
    Template::compile(source).unwrap_or_else(|error| panic!("{source}: {error}")).render(&scope(trigger))
}

fn render(source: &str, trigger: &Value) -> Value {
    try_render(source, trigger).unwrap_or_else(|error| panic!("{source}: {error}")).value
}

#[track_caller]
fn assert_mentions(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} does not mention {part:?}");
}
