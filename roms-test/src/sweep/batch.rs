//! Running neighbouring combinations together, so that what they have in common runs once.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Mutex;

use mdspiral_debug::{findings_of, summarise_halt};
use mdspiral_run::{Controls, Pilot, Session};
use rayon::prelude::*;

use super::{Outcome, Sweep};
use crate::scenario::{Checks, ScenarioError};

/// Past this many, a ROM that a later batch needs again is booted again, to bound the memory.
const MAX_KEPT_BOOTS: usize = 64;

/// Takes a combination with its outcome and, if the run crashed, a line on that.
type Deliver<'a> = &'a (dyn Fn(u64, (Outcome, Option<String>)) + Sync);
/// Combinations with equal keys are in the same state when play begins.
type BootKey = (Vec<String>, [u8; 2]);
/// The consoles at the start of play that later batches will need.
pub(super) type Booted = Mutex<HashMap<BootKey, Session>>;

pub(super) struct Batch<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) combinations: Range<u64>,
    pub(super) booted: &'a Booted,
    /// For each axis, whether it bears on the boot.
    pub(super) boot_axes: &'a [bool],
}

struct Job {
    combination: u64,
    pilot: Pilot,
    checks: Checks,
}

impl Batch<'_> {
    pub(super) fn run(&self, deliver: Deliver) -> Result<(), ScenarioError> {
        let mut groups = BTreeMap::<BootKey, Vec<(u64, Controls)>>::new();
        for combination in self.combinations.clone() {
            let (texts, controls) =
                self.sweep.read(combination, |it| Ok((it.boot_texts(), it.controls()?)))?;
            let key = (texts, controls.pads().map(|kind| kind as u8));
            groups.entry(key).or_default().push((combination, controls));
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, members)| members[0].0);
        let results: Vec<_> = groups
            .into_par_iter()
            .map(|(key, members)| self.run_group(key, members, deliver))
            .collect();
        results.into_iter().collect()
    }

    fn run_group(
        &self,
        key: BootKey,
        members: Vec<(u64, Controls)>,
        deliver: Deliver,
    ) -> Result<(), ScenarioError> {
        let first = members[0].0;
        let mut session = self.boot(key, first, &members[0].1)?;
        let jobs = members.into_iter().map(|(combination, controls)| {
            let (checks, pilot) =
                self.sweep.read(combination, |it| Checks::read(it, &mut session, &controls))?;
            Ok(Job { combination, pilot, checks })
        });
        let jobs = jobs.collect::<Result<_, ScenarioError>>()?;
        play_together(session, jobs, deliver);
        Ok(())
    }

    fn boot(
        &self,
        key: BootKey,
        combination: u64,
        controls: &Controls,
    ) -> Result<Session, ScenarioError> {
        let booted = || self.booted.lock().expect("nothing panics while it holds the lock");
        let kept = booted().remove(&key);
        let session = match kept {
            Some(session) => session,
            None => self.sweep.read(combination, |reader| {
                let (mut session, _) = reader.start(controls)?;
                // A movie presses the boot's buttons itself.
                let (_, mut pilot) = Checks::read(reader, &mut session, controls)?;
                while session.next_time().is_none() && session.halt().is_none() {
                    session.play_frame(&pilot.next_input(&session));
                }
                Ok(session)
            })?,
        };
        if self.comes_again(combination) && booted().len() < MAX_KEPT_BOOTS {
            booted().insert(key, session.clone());
        }
        Ok(session)
    }

    /// Whether a combination after this batch boots as this one does.
    fn comes_again(&self, combination: u64) -> bool {
        let grid = &self.sweep.grid;
        let mut indices = grid.indices(combination);
        for ((index, axis), bears_on_boot) in
            indices.iter_mut().zip(grid.axes()).zip(self.boot_axes)
        {
            if !bears_on_boot {
                *index = axis.count() - 1;
            }
        }
        grid.combination(&indices) >= self.combinations.end
    }
}

/// Plays all jobs on one console for as long as their input is the same, then splits them.
fn play_together(mut session: Session, mut jobs: Vec<Job>, deliver: Deliver) {
    loop {
        for job in jobs.extract_if(.., |job| job.pilot.is_over(&session)) {
            deliver(job.combination, job.outcome(&session));
        }
        let Some(input) = jobs.first_mut().map(|job| job.pilot.next_input(&session)) else {
            return;
        };
        let parting = jobs.extract_if(1.., |job| job.pilot.next_input(&session) != input);
        let parting = Vec::from_iter(parting);
        if !parting.is_empty() {
            return split(session, [jobs, parting], deliver);
        }
        session.play_frame(&input);
        if let Some(row) = session.row() {
            jobs.iter_mut().for_each(|job| job.checks.observe(row));
        }
    }
}

/// The smaller part goes first, so that few sessions wait at any time.
fn split(session: Session, mut parts: [Vec<Job>; 2], deliver: Deliver) {
    parts.sort_by_key(Vec::len);
    let ([smaller, larger], copy) = (parts, session.clone());
    rayon::join(
        move || play_together(copy, smaller, deliver),
        move || play_together(session, larger, deliver),
    );
}

impl Job {
    /// Once its run is over. A crash comes with a line on it.
    fn outcome(&self, session: &Session) -> (Outcome, Option<String>) {
        let crash = self.pilot.halt(session).map(|halt| summarise_halt(session, halt));
        let has_ended_well = crash.is_none()
            && findings_of(session).is_empty()
            && self.pilot.step_failure(session).is_none();
        let time = self.checks.first_arrival().and_then(|time| time.try_into().ok());
        (Outcome { passed: has_ended_well && self.checks.all_held(), time }, crash)
    }
}
