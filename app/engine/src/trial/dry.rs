//! A test that writes nothing. It goes through the steps as a run would, with one round of each loop.

use futures_util::{FutureExt, future::BoxFuture};
use leadwire_sdk::Failure;
use leadwire_store::ZapRow;
use leadwire_zap::{Document, Placed, Problem, Rehearsal, Rehearsed, RehearsedPath, Slot};
use serde_json::{Map, Value, json};

use super::{Case, Tried};
use crate::{Engine, Result, TestStatus, TestedStep, history::step_error, zaps::Revealed};

const ENDED: &str = "A run would have ended before this step.";

/// How a step, or a list of them, comes out.
enum Ending {
    Through,
    /// A filter has ended the list.
    Stopped,
    /// At the step with this position among the tested ones.
    Failed(usize),
    /// The draft has a mistake, which no error path makes good.
    Broken,
}

struct DryTest<'a> {
    engine: &'a Engine,
    zap_id: i64,
    case: Case,
    revealed: &'a Revealed,
    steps: &'a [Placed<'a>],
    rehearsal: Rehearsal,
    tested: Vec<TestedStep>,
}

impl Engine {
    /// With `only`, that step is tested with those inside it.
    pub(super) async fn dry_test(
        &self,
        zap: &ZapRow,
        draft: &Document,
        mut case: Case,
        only: Option<usize>,
        outputs: &Map<String, Value>,
    ) -> Result<Vec<TestedStep>> {
        let (revealed, steps) = (&self.reveal_secrets(zap.id, draft).await?, &draft.all_steps());
        let rehearsal = self.rehearse(&revealed.document, &mut case, outputs)?;
        let mut test =
            DryTest { engine: self, zap_id: zap.id, case, revealed, steps, rehearsal, tested: Vec::new() };
        test.list(only.map_or_else(|| test.within(None), |index| vec![index])).await;
        Ok(test.tested)
    }
}

impl DryTest<'_> {
    fn within(&self, list: Option<(usize, Slot)>) -> Vec<usize> {
        (0..self.steps.len()).filter(|index| self.steps[*index].parent == list).collect()
    }

    fn list(&mut self, indexes: Vec<usize>) -> BoxFuture<'_, Ending> {
        async move {
            let mut ending = Ending::Through;
            for index in indexes {
                match ending {
                    Ending::Through => ending = self.step(index).await,
                    Ending::Stopped if self.steps[index].parent.is_some() => {
                        self.skip(index, "The path or round would have ended before this step.");
                    }
                    _ => self.skip(index, ENDED),
                }
            }
            ending
        }
        .boxed()
    }

    /// Tries one of a step's lists, unless there is a reason to skip it.
    async fn inner(&mut self, owner: usize, slot: Slot, reason: Option<&str>) -> Ending {
        let indexes = self.within(Some((owner, slot)));
        if let Some(reason) = reason {
            indexes.into_iter().for_each(|index| self.skip(index, reason));
            return Ending::Through;
        }
        match self.list(indexes).await {
            Ending::Stopped => Ending::Through,
            ending => ending,
        }
    }

    fn skip(&mut self, index: usize, why: &str) {
        let rehearsed = self.rehearsal.fill(index);
        self.rehearsal.skip(&rehearsed.step.id);
        let tried = Ok(Tried::NotReached { why: why.into() });
        self.tested.push(self.engine.report(rehearsed, tried, &self.revealed.secrets));
        let steps = self.steps;
        let is_child = |inner: &usize| steps[*inner].parent.is_some_and(|(owner, _)| owner == index);
        (index..steps.len()).filter(is_child).for_each(|inner| self.skip(inner, why));
    }

    async fn step(&mut self, index: usize) -> Ending {
        let (rehearsed, position) = (self.rehearsal.fill(index), self.tested.len());
        let mistake = mistake(&rehearsed, &self.revealed.problems);
        let failed = if mistake.is_some() { Ending::Broken } else { Ending::Failed(position) };
        let tried = match mistake {
            Some(mistake) => Err(mistake),
            None => self.engine.try_step(self.zap_id, &rehearsed, &self.case).await,
        };
        let step = self.engine.report(rehearsed.clone(), tried, &self.revealed.secrets);
        let mut ending = Ending::Through;
        match step.status {
            TestStatus::Failed => ending = failed,
            TestStatus::Filtered => ending = Ending::Stopped,
            _ if self.rehearsal.computes(index) => self.rehearsal.keep(&rehearsed),
            TestStatus::Succeeded => self.rehearsal.know(&step.id, &step.output),
            TestStatus::WouldWrite | TestStatus::Skipped => {}
        }
        self.tested.push(step);

        let is_empty = self.rehearsal.computes(index) && rehearsed.input["over"] == json!([]);
        let untaken =
            |path: &RehearsedPath| (path.taken == Some(false)).then_some("A run would not take this path.");
        let paths =
            rehearsed.paths.iter().enumerate().map(|(number, path)| (Slot::Branch(number), untaken(path)));
        let body = (Slot::Body, is_empty.then_some("The list is empty, so the loop has no round."));
        for (slot, reason) in paths.chain([body]).collect::<Vec<_>>() {
            if matches!(ending, Ending::Through) {
                ending = self.inner(index, slot, reason).await;
            } else {
                self.inner(index, slot, Some(ENDED)).await;
            }
        }
        if matches!(ending, Ending::Through)
            && let Err(Problem { pointer, message, .. }) = self.rehearsal.end_loop(index, None)
        {
            self.tested[position].status = TestStatus::Failed;
            self.tested[position].error = Some(step_error(Failure::invalid(pointer, message)));
            ending = Ending::Failed(position);
        }
        self.recover(index, &rehearsed, ending).await
    }

    async fn recover(&mut self, index: usize, Rehearsed { step, .. }: &Rehearsed, ending: Ending) -> Ending {
        let Ending::Failed(position) = ending else {
            self.inner(index, Slot::OnError, Some(&format!("This runs only if “{}” fails.", step.label())))
                .await;
            return ending;
        };
        let error = self.tested[position]
            .error
            .as_ref()
            .map(|error| json!({ "code": error.code, "message": error.message }));
        self.rehearsal.know(&step.id, &json!({ "failed": true, "error": error }));
        match self.inner(index, Slot::OnError, None).await {
            Ending::Through if self.steps[index].step.on_error.goes_on() => {
                self.tested[position].handled = true;
                Ending::Through
            }
            Ending::Through => ending,
            worse => worse,
        }
    }
}

/// What keeps a step from being tried with any event. `of_secrets` are the problems of the whole draft's secrets.
fn mistake(rehearsed: &Rehearsed, of_secrets: &[Problem]) -> Option<Failure> {
    let with = format!("{}/with", rehearsed.pointer);
    let of_secrets = of_secrets.iter().filter(|problem| problem.pointer.starts_with(&with));
    let Problem { pointer, message, .. } = rehearsed.problems.iter().chain(of_secrets).next()?;
    Some(Failure { pointer: pointer.strip_prefix(&with).map(Into::into), ..Failure::invalid("", message) })
}
