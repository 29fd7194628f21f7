//! Checking the trigger, and what a step or a trigger uses.

use leadwire_expr::{Options, Template, did_you_mean, json::pointer};

use super::Compiler;
use crate::{
    ConnectionLookup, Spec, Trigger,
    schema::{self, Marks, Stage},
};

impl Compiler<'_> {
    pub(super) fn trigger(&mut self, trigger: &mut Trigger) {
        let Some(spec) = self.catalog.trigger(&trigger.uses) else {
            return self.unknown_use("/trigger", "trigger", &trigger.uses, self.catalog.trigger_keys());
        };
        self.connection("/trigger", &trigger.uses, trigger.connection.as_deref(), Some(spec));
        schema::coerce(spec.schema, &mut trigger.with);
        self.problems.extend(schema::check_at(Stage::Final, spec.schema, &trigger.with, "/trigger/with"));
        let marks = Marks::new(spec.schema);
        for (key, setting) in trigger.with.as_object().into_iter().flatten() {
            if let Some(source) = setting.as_str().filter(|_| marks.field(key).is_template())
                && let Err(error) =
                    Template::compile_with(source, Options { roots: &["trigger"], escape: None })
            {
                self.report(pointer("/trigger/with", key), error.message);
            }
        }
    }

    pub(super) fn unknown_use(&mut self, at: &str, what: &str, uses: &str, known: Vec<&str>) {
        let hint = match did_you_mean(uses, known.iter().copied()) {
            none if none.is_empty() => format!(" Choose from `{}`.", known.join("`, `")),
            hint => hint,
        };
        let fault = if uses.is_empty() {
            format!("The {what} needs a `use`.")
        } else {
            format!("There is no {what} called `{uses}`.")
        };
        self.report(format!("{at}/use"), fault + &hint);
    }

    pub(super) fn connection(&mut self, at: &str, uses: &str, name: Option<&str>, spec: Option<Spec>) {
        let message = match (name, spec.and_then(|spec| spec.connection_type)) {
            (None, _) if spec.is_some_and(|spec| spec.connection_optional) => return,
            (None, None) => return,
            (Some(_), None) => format!("`{uses}` takes no connection."),
            (None, Some(wanted)) => format!("`{uses}` needs a connection of the type `{wanted}`."),
            (Some(name), Some(wanted)) => match self.catalog.connection(name) {
                ConnectionLookup::Missing => {
                    format!("There is no connection called `{name}`. Add it, with the type `{wanted}`.")
                }
                ConnectionLookup::Found(found) if found != wanted => {
                    format!(
                        "`{uses}` needs a connection of the type `{wanted}`, but `{name}` has the type `{found}`."
                    )
                }
                ConnectionLookup::Found(_) | ConnectionLookup::Unchecked => return,
            },
        };
        self.report(format!("{at}/connection"), message);
    }
}
