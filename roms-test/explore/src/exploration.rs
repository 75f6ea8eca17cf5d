//! One quest from its start to its outcome.

use std::ops::ControlFlow;

use mdspiral_roms_test::Workers;
use rayon::prelude::*;

use crate::error::Error;
use crate::evidence::Witness;
use crate::examiner::Sources;
use crate::outcome::{Finding, Outcome};
use crate::player::Player;
use crate::quest::Quest;
use crate::routines;
use crate::scenery::Scenery;
use crate::search::Search;
use crate::shrink::shrink;
use crate::symptom::Case;

/// What cutting down one finding may take, besides the budget and no more than it.
const SHRINKING_FRAMES: u64 = 200_000;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The frames emulated so far.
    pub frames: u64,
    /// The length of the way to the furthest place.
    pub distance_pixels: u32,
    /// Whether the goal has been reached.
    pub has_won: bool,
    /// The faults met. Some may turn out to be one.
    pub suspects: usize,
}

impl Quest {
    /// Searches until the budget is spent or `on_progress` breaks off, which also spares the
    /// findings their cutting down.
    pub fn explore(
        &self,
        sources: &Sources,
        workers: &Workers,
        mut on_progress: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<Outcome, Error> {
        let start = Player::start(self)?;
        let mut search = Search::new(&start, self);
        let mut shrinking_frames = SHRINKING_FRAMES.min(self.budget_frames);
        let play = || {
            while !self.is_over(&start, &search) {
                search.run_round(self.budget_frames - search.frames());
                if on_progress(progress(&search)).is_break() {
                    shrinking_frames = 0;
                    break;
                }
            }
        };
        let ((), scenery) = workers.install(|| rayon::join(play, || Scenery::of(&self.setup)));
        let mut outcome = Outcome { scenery, ..self.survey(&start, &search) };
        let (win, furthest_run) = (search.win().cloned(), search.furthest_run());
        let at_boot = start.symptoms().iter().map(|symptom| Case::at_boot(symptom.clone()));
        let mut cases: Vec<Case> = at_boot
            .chain(search.cases().filter(|it| !start.symptoms().contains(&it.symptom)).cloned())
            .collect();
        cases.sort_by_key(|case| case.found_after_frames);
        // Its footholds take most of the memory.
        drop(search);

        let witness = Witness { quest: self, start: &start };
        let confirm = |case: &Case| {
            witness
                .finding(&Case { presses: shrink(&start, case, shrinking_frames)?, ..case.clone() })
        };
        let findings: Vec<_> = workers.install(|| cases.par_iter().map(confirm).collect());
        for (case, finding) in cases.iter().zip(findings) {
            match finding.map(|it| examine(it, sources, workers)).transpose()?.flatten() {
                Some(finding) => outcome.add_finding(finding),
                None => {
                    let kind = case.symptom.kind();
                    outcome.notes.insert(format!("a suspected {kind} did not hold up in a replay"));
                }
            }
        }
        let Some(goal) = &self.goal else { return Ok(outcome) };
        if start.session().halt().is_some() && !outcome.findings.is_empty() {
            // Play never began, so there is no way to show.
            return Ok(outcome);
        }
        if let Some(run) = win.map(|win| witness.win(&win, goal)) {
            match sources.examine(&run, workers)?.failures.first() {
                Some(failure) => {
                    _ = outcome
                        .notes
                        .insert(format!("a win failed its replay: {}", failure.summary))
                }
                None => outcome.win = Some(run),
            }
        }
        if outcome.win.is_none() {
            let run = witness.attempt(&furthest_run, goal, outcome.frames);
            match sources.examine(&run, workers)?.failures.is_empty() {
                true => {
                    return Err(Error::Replay("it reaches a goal that the search missed".into()));
                }
                false => outcome.attempt = Some(run),
            }
        }
        Ok(outcome)
    }

    fn is_over(&self, start: &Player, search: &Search) -> bool {
        start.session().halt().is_some()
            || search.frames() >= self.budget_frames
            || (self.stops_at_goal && search.win().is_some())
    }

    /// All of the outcome but its runs and its scenery.
    fn survey(&self, start: &Player, search: &Search) -> Outcome {
        let missing = start.rules().senses.missing.iter();
        Outcome {
            level: self.level().map(String::from),
            frames: search.frames(),
            notes: missing
                .map(|it| format!("the search did without `{it}`, which this ROM lacks"))
                .collect(),
            distance_pixels: search.distance_pixels(),
            places: search.places().clone(),
            deaths: search.deaths().clone(),
            idle_routines: routines::never_run(&self.setup.game, search.coverage()),
            ..Outcome::default()
        }
    }
}

fn progress(search: &Search) -> Progress {
    Progress {
        frames: search.frames(),
        distance_pixels: search.distance_pixels(),
        has_won: search.win().is_some(),
        suspects: search.cases().len(),
    }
}

/// The finding with the explanation that `mdspiral test` gives, if its scenario fails there.
fn examine(
    mut finding: Finding,
    sources: &Sources,
    workers: &Workers,
) -> Result<Option<Finding>, Error> {
    let failures = sources.examine(&finding.run, workers)?.failures;
    if finding.run.details.is_empty() {
        finding.run.details = failures.iter().map(ToString::to_string).collect();
    }
    Ok((!failures.is_empty()).then_some(finding))
}
