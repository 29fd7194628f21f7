//! Filling in one step, which runs, tests and previews all do alike.

use leadwire_expr::Scope;
use serde_json::Value;

use crate::{
    Problem,
    compiled::{CompiledStep, Kind},
    core_steps::Loop,
    input::Notes,
    schema::{self, Stage},
};

pub(crate) struct Filled {
    pub input: Value,
    pub missing: Vec<String>,
    /// Templates that failed, and then values that do not fit. Pointers are within `with`.
    pub errors: Vec<Problem>,
}

impl CompiledStep {
    pub fn fill(&self, scope: &Scope) -> Filled {
        let mut notes = Notes::default();
        let mut input = self.input.render(scope, &mut notes);
        let Notes { missing, failures: mut errors, outside } = notes;
        schema::coerce(&self.schema, &mut input);
        let mut misfits = schema::check_at(Stage::Final, &self.schema, &input, "");
        if matches!(self.kind, Kind::Loop(_)) {
            misfits.extend(Loop::refusal(&input["over"]));
            if input["parallel"].is_null() {
                input["parallel"] = 1.into();
            }
        }
        for mut misfit in misfits {
            if !missing.is_empty() && input.pointer(&misfit.pointer).is_none_or(Value::is_null) {
                misfit.message += &format!(" Missing in this run: {}.", missing.join(", "));
            }
            if errors.iter().all(|error| error.pointer != misfit.pointer) {
                errors.push(misfit);
            }
        }
        if !outside.is_empty() {
            input[Scope::OUTSIDE] = outside.into();
        }
        Filled { input, missing, errors }
    }
}
