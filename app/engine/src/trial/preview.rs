//! What the editor shows on each keystroke. No lifted secret is in the document that is filled in.

use leadwire_expr::{Explanation, Verdict};
use leadwire_zap::{Document, Pending, Problem, Rehearsal, Rehearsed, RehearsedPath, assign_ids};

use crate::{
    Engine, Error, FilterPreview, PathPreview, Preview, PreviewRequest, Result, RulePreview, StepPreview,
    error::problem_at,
};

impl Engine {
    pub async fn preview(&self, slug: &str, request: PreviewRequest) -> Result<Preview> {
        let PreviewRequest { zap: mut document, step: only, run, outputs } = request;
        let count = document.all_steps().len();
        if let Some(index) = only.filter(|index| *index >= count) {
            return Err(Error::invalid("/step", format!("The zap has no step at the index {index}.")));
        }
        let (zap, saved): (_, Document) = self.draft(slug).await?;
        assign_ids(&mut document, Some(&saved), &mut serde_json::from_str(&zap.step_ids)?);
        let problems = self.problems(zap.id, &document).await?;
        let mut case = self.case(&zap, &document, run.as_deref()).await?;
        let engine = self.clone();
        let fill_in = move || {
            let Ok(rehearsal) = engine.rehearse(&document, &mut case, &outputs) else {
                return Preview { problems, steps: Vec::new() };
            };
            let wanted = only.map_or(0..count, |index| index..index + 1);
            let steps = wanted.map(|index| engine.preview_step(index, &rehearsal, &problems));
            Preview { steps: steps.collect(), problems }
        };
        Ok(tokio::task::spawn_blocking(fill_in).await?)
    }

    fn preview_step(&self, index: usize, rehearsal: &Rehearsal, problems: &[Problem]) -> StepPreview {
        let Rehearsed { step, pointer, mut input, missing, mut errors, pending, filter, paths, .. } =
            rehearsal.fill(index);
        let with = format!("{pointer}/with");
        if errors.is_empty()
            && !problems.iter().any(|problem| problem.pointer.starts_with(&with))
            && let Some(failure) = self.offered().refusal(&step.uses, &input)
        {
            let error = problem_at("", failure);
            errors.extend(
                Some(error).filter(|error| !pending.iter().any(|field| field.touches(&error.pointer))),
            );
        }
        let mut pending = pointers(pending);
        if let Some(action) = self.registry.actions.get(step.uses.as_str()) {
            pending.extend(super::first_row::fill(&action.schema, &mut input, &mut errors));
        }
        StepPreview {
            index,
            id: step.id.clone(),
            input: self.masked(&step, input),
            missing,
            errors,
            pending,
            filter: filter.map(filter_preview),
            branches: (!paths.is_empty()).then(|| paths.into_iter().map(path_preview).collect()),
            output: rehearsal.output(&step.id).filter(|_| rehearsal.computes(index)).cloned(),
        }
    }
}

fn pointers(pending: Vec<Pending>) -> Vec<String> {
    let mut pointers: Vec<String> = pending.into_iter().map(|field| field.pointer).collect();
    pointers.dedup();
    pointers
}

fn path_preview(RehearsedPath { name, taken, input, errors, pending, rules }: RehearsedPath) -> PathPreview {
    PathPreview { name, taken, input, errors, pending: pointers(pending), filter: rules.map(filter_preview) }
}

fn filter_preview(Explanation { verdict, rules }: Explanation) -> FilterPreview {
    let answer = |verdict| match verdict {
        Verdict::Yes(why) => (Some(true), why),
        Verdict::No(why) => (Some(false), why),
        Verdict::Unclear { why, .. } => (None, why),
    };
    let rule = |(pointer, verdict)| {
        let (passes, why) = answer(verdict);
        RulePreview { pointer, passes, why }
    };
    let (passes, why) = answer(verdict);
    FilterPreview { passes, why, rules: rules.into_iter().map(rule).collect() }
}
