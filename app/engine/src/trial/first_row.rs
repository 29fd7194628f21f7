//! In a preview, the templates of a setting marked `x-per-row` show what they give for the table's first row.

use leadwire_expr::Scope;
use leadwire_sdk::table::{RowScope, Table, templates_within};
use leadwire_zap::Problem;
use serde_json::Value;

use crate::error::problem_at;

/// Gives the pointers of the templates that cannot be filled in yet.
pub(super) fn fill(schema: &Value, input: &mut Value, errors: &mut Vec<Problem>) -> Vec<String> {
    let mut pending = Vec::new();
    for (setting, marks) in schema["properties"].as_object().into_iter().flatten() {
        let Some(table) = marks["x-per-row"].as_str() else { continue };
        let table = Table::from_value(&input[table]).ok();
        let mut rows = table.as_ref().map(|table| table.first_part().rows());
        let first = rows.as_mut().and_then(|rows| rows.read().ok()?);
        let mut scope = RowScope::new(&input[Scope::OUTSIDE].as_object().cloned().unwrap_or_default());
        for (at, source) in templates_within(format!("/{setting}"), &input[setting].clone()) {
            let compiled = table.as_ref().map(|table| scope.compile(&table.shape, &at, &source.into()));
            let mut value = Value::Null;
            match (compiled, &first) {
                (Some(Err(failure)), _) => errors.push(problem_at("", failure)),
                (Some(Ok(mut template)), Some(row)) => {
                    scope.set(row);
                    match template.render(&scope) {
                        Ok(filled) => value = filled.clone(),
                        Err(cause) => errors.push(Problem::new(&at, format!("In the first row: {cause}"))),
                    }
                }
                _ => pending.push(at.clone()),
            }
            *input.pointer_mut(&at).expect("the template was found there") = value;
        }
    }
    pending
}
