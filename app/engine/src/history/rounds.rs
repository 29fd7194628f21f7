//! Which rounds of a long loop history shows, and paging through the rest.

use std::collections::{BTreeMap, HashMap, HashSet};

use leadwire_zap::place;

use crate::{
    Engine, Error, Result, RoundPage, RoundSearch, RunStatus, StepStatus, StepView,
    journal::{Journal, StepHistory},
};

/// A loop shows this many of its first rounds, and as many again that failed or wait.
const SHOWN: usize = 20;
const PAGE: usize = 50;
const LARGEST_PAGE: usize = 200;

/// A loop's rounds by number, with the worst that each has come to.
type Rounds = BTreeMap<usize, Trouble>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    #[default]
    None,
    Handled,
    Open,
}

impl Engine {
    pub async fn rounds(&self, id: &str, search: &RoundSearch) -> Result<RoundPage> {
        let run = self.stored_run(id).await?;
        let journal = Journal::read(&run.pages)?;
        if journal.step(&search.a_loop).is_none_or(|step| step.start.uses != "loop") {
            return Err(Error::NotFound(format!("This run has not come to a loop at “{}”.", search.a_loop)));
        }
        let loops = loops_of(&journal.steps);
        let rounds =
            loops.get(&search.a_loop).into_iter().flat_map(|rounds| rounds.range(search.from.unwrap_or(1)..));
        let mut numbers = rounds
            .filter(|(_, trouble)| search.troubled != Some(true) || **trouble != Trouble::None)
            .map(|(number, _)| *number);
        let page = numbers.by_ref().take(search.limit.unwrap_or(PAGE).clamp(1, LARGEST_PAGE)).collect();
        let mut shown = first_rounds(&loops);
        shown.insert(search.a_loop.clone(), page);
        let steps = journal.steps.into_iter().filter(|step| {
            let mut within =
                place::rounds(&step.last.id).skip_while(|(a_loop, _)| *a_loop != search.a_loop).peekable();
            within.peek().is_some() && within.all(|(a_loop, number)| shown[a_loop].contains(&number))
        });
        let (steps, next) = (self.step_views(steps, run.row.status), numbers.next());
        Ok(RoundPage { steps: self.with_progress(&run.row, steps).await?, next })
    }

    pub(super) fn first_steps(&self, steps: Vec<StepHistory>, run: RunStatus) -> Vec<StepView> {
        let shown = first_rounds(&loops_of(&steps));
        let is_shown = |step: &StepHistory| {
            place::rounds(&step.last.id).all(|(a_loop, number)| shown[a_loop].contains(&number))
        };
        self.step_views(steps.into_iter().filter(is_shown), run)
    }
}

/// By the loop's place.
fn loops_of(steps: &[StepHistory]) -> HashMap<String, Rounds> {
    let mut loops = HashMap::<String, Rounds>::new();
    for StepHistory { last, .. } in steps {
        let trouble = match last.status {
            StepStatus::Succeeded | StepStatus::Filtered => Trouble::None,
            _ if last.is_handled => Trouble::Handled,
            _ => Trouble::Open,
        };
        for (a_loop, number) in place::rounds(&last.id) {
            let worst = loops.entry(a_loop.into()).or_default().entry(number).or_default();
            *worst = trouble.max(*worst);
        }
    }
    loops
}

fn first_rounds(loops: &HashMap<String, Rounds>) -> HashMap<String, HashSet<usize>> {
    let shown = |rounds: &Rounds| {
        let later = |worst| rounds.range(SHOWN + 1..).filter(move |(_, trouble)| **trouble == worst);
        let troubled = later(Trouble::Open).chain(later(Trouble::Handled)).take(SHOWN);
        (1..=SHOWN).chain(troubled.map(|(number, _)| *number)).collect()
    };
    loops.iter().map(|(a_loop, rounds)| (a_loop.clone(), shown(rounds))).collect()
}
