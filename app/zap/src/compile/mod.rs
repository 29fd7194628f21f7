//! Compiling a document, which is also its validation.

mod nested;
mod reach;
mod step;
mod uses;

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::{
    Catalog, Document, Placed, Problem, Slot, Traits, Zap, assign_ids,
    compiled::{Block, CompiledStep},
};

pub const MAX_STEPS: usize = 200;

impl Zap {
    /// Reports every problem at once. Steps without an id get those that a first save would give them.
    pub fn compile(document: &Document, catalog: &dyn Catalog) -> Result<Self, Vec<Problem>> {
        let document = with_ids(document)?;
        let (mut compiler, mut trigger) = (Compiler::new(&document, catalog), document.trigger.clone());
        if document.name.trim().is_empty() {
            compiler.report("/name", "Give the zap a name.");
        }
        compiler.trigger(&mut trigger);
        if document.steps.is_empty() {
            compiler.report("/steps", "Add at least one step.");
        }
        let steps = (0..compiler.steps.len()).map(|index| compiler.step(index)).collect();
        if compiler.problems.is_empty() {
            Ok(Self { trigger, steps, top: compiler.block(None), given: Map::new() })
        } else {
            Err(compiler.problems)
        }
    }

    /// Compiles a draft for a test, which needs no name and no working trigger. With `only`, the zap walks that
    /// step alone, with the steps inside it. They read the others' outputs from `given`.
    pub fn for_test(
        document: &Document,
        catalog: &dyn Catalog,
        only: Option<&str>,
        given: Map<String, Value>,
    ) -> Result<Self, Vec<Problem>> {
        let (steps, problems): (Vec<_>, Vec<_>) = compile_each(document, catalog)?.into_iter().unzip();
        let is_top = |step: &CompiledStep| only.map_or(step.info.parent.is_none(), |id| step.info.id == id);
        let top: Block = (0..steps.len()).filter(|index| is_top(&steps[*index])).collect();
        let problems: Vec<_> =
            top.iter().flat_map(|&index| problems[index..steps[index].end].concat()).collect();
        if problems.is_empty() {
            Ok(Self { trigger: document.trigger.clone(), steps, top, given })
        } else {
            Err(problems)
        }
    }
}

/// Each step, as far as it can be compiled, with its own problems.
pub(crate) fn compile_each(
    document: &Document,
    catalog: &dyn Catalog,
) -> Result<Vec<(CompiledStep, Vec<Problem>)>, Vec<Problem>> {
    let document = with_ids(document)?;
    let mut compiler = Compiler::new(&document, catalog);
    let indexes = 0..compiler.steps.len();
    Ok(indexes.map(|index| (compiler.step(index), std::mem::take(&mut compiler.problems))).collect())
}

/// Refuses too many steps first, since checking them takes quadratic time.
fn with_ids(document: &Document) -> Result<Document, Vec<Problem>> {
    let count = document.all_steps().len();
    if count > MAX_STEPS {
        let message = format!("A zap may have {MAX_STEPS} steps, and this one has {count}.");
        return Err(vec![Problem::new("/steps", message)]);
    }
    let mut document = document.clone();
    assign_ids(&mut document, None, &mut BTreeSet::new());
    Ok(document)
}

struct Compiler<'a> {
    catalog: &'a dyn Catalog,
    steps: Vec<Placed<'a>>,
    problems: Vec<Problem>,
}

impl<'a> Compiler<'a> {
    fn new(document: &'a Document, catalog: &'a dyn Catalog) -> Self {
        Self { catalog, steps: document.all_steps(), problems: Vec::new() }
    }

    fn report(&mut self, pointer: impl Into<String>, message: impl Into<String>) {
        self.problems.push(Problem::new(pointer, message));
    }

    fn traits(&self, uses: &str) -> Traits {
        self.catalog.action(uses).map(|spec| spec.traits).unwrap_or_default()
    }

    /// The steps that are directly in a list, or in the zap itself.
    fn block(&self, list: Option<(usize, Slot)>) -> Block {
        (0..self.steps.len()).filter(|index| self.steps[*index].parent == list).collect()
    }
}
