//! Compiling one step.

use std::sync::Arc;

use leadwire_expr::{Condition, Reference};
use serde_json::Value;

use super::{Compiler, reach::Reader};
use crate::{
    Placed, Slot, Step, StepInfo,
    compiled::{CompiledStep, Kind, Recovery},
    core_steps::{self, FILTER, LOOP, PATHS},
    ids::{self, MAX_ID_LENGTH},
    input::{Input, InputCompiler},
    schema::{self, Marks, Stage},
    tree::enclosing,
};

impl Compiler<'_> {
    pub(super) fn step(&mut self, index: usize) -> CompiledStep {
        let Placed { step, pointer: at, parent } = self.steps[index].clone();
        let id = step.id.clone().unwrap_or_default();
        self.id(&at, &id, index);
        self.nesting(index);
        let (mut with, base) = (step.with.clone(), format!("{at}/with"));
        let mut schema = self.schema(&at, step);
        schema::coerce(&schema, &mut with);
        self.problems.extend(schema::check_at(Stage::Written, &schema, &with, &base));
        let kind = match step.uses.as_str() {
            FILTER => Kind::Filter(self.condition(&base, &with)),
            PATHS => Kind::Paths(self.paths(index, &with)),
            LOOP => Kind::Loop(self.repeat(index, &mut with)),
            uses => self.traits(uses).compute.map_or(Kind::Action, Kind::Compute),
        };
        let input = self.input(Reader { before: index, list: parent }, &base, "", &with, &schema);
        schema::waive(&mut schema, input.fixed_settings());

        let owner = parent.map(|(owner, slot)| (self.steps[owner].step, slot));
        let info = StepInfo {
            id,
            name: step.name.clone(),
            uses: step.uses.clone(),
            connection: step.connection.clone(),
            parent: owner.and_then(|(owner, _)| owner.id.clone()),
            branch: owner.and_then(|(owner, slot)| match slot {
                Slot::Branch(number) => Some(owner.branches[number].name.trim().to_owned()),
                Slot::Body => None,
                Slot::OnError => Some("on_error".into()),
            }),
        };
        let on_error =
            Recovery { steps: self.block(Some((index, Slot::OnError))), goes_on: step.on_error.goes_on() };
        let is_inside =
            |inner: &&Placed| enclosing(&self.steps, inner.parent).any(|(owner, _)| owner == index);
        let end = index + 1 + self.steps[index + 1..].iter().take_while(is_inside).count();
        CompiledStep {
            info: Arc::new(info),
            input,
            schema,
            kind,
            holds_steps: self.traits(&step.uses).holds_steps,
            on_error,
            end,
        }
    }

    /// The schema of the step's `with`: null for a filter, whose rules check themselves, and for an unknown step.
    fn schema(&mut self, at: &str, step: &Step) -> Value {
        if let Some(spec) = self.catalog.action(&step.uses) {
            self.connection(at, &step.uses, step.connection.as_deref(), Some(spec));
            return spec.schema.clone();
        }
        let core = core_steps::core_steps();
        let Some(own) = core.iter().find(|core| core.key == step.uses) else {
            let known = self.catalog.action_keys().into_iter().chain(core.iter().map(|core| core.key));
            self.unknown_use(at, "step", &step.uses, known.collect());
            return Value::Null;
        };
        self.connection(at, own.key, step.connection.as_deref(), None);
        if own.key == FILTER { Value::Null } else { own.schema.clone() }
    }

    /// Compiles the templates in `written`, which is at `at` within `base`.
    pub(super) fn input(
        &mut self,
        reader: Reader,
        base: &str,
        at: &str,
        written: &Value,
        schema: &Value,
    ) -> Input {
        let refusal = |reference: &Reference| reader.refusal(&self.steps, reference);
        let mut compiler = InputCompiler { base, refusal: &refusal, problems: &mut self.problems };
        compiler.compile(written, &Marks::new(schema), at.to_owned())
    }

    pub(super) fn condition(&mut self, at: &str, written: &Value) -> Condition {
        let (condition, errors) = Condition::draft(written);
        errors.into_iter().for_each(|error| self.report(format!("{at}{}", error.pointer), error.message));
        condition
    }

    fn id(&mut self, at: &str, id: &str, index: usize) {
        let twin = self.steps[..index].iter().position(|earlier| earlier.step.id.as_deref() == Some(id));
        let message = match twin {
            Some(earlier) => format!("Step {} already has the id `{id}`.", earlier + 1),
            None if ids::is_valid(id) => return,
            None => format!(
                "`{id}` cannot be an id. Start with a letter, and use at most {MAX_ID_LENGTH} letters, digits and underscores."
            ),
        };
        self.report(format!("{at}/id"), message);
    }
}
