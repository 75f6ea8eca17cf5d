//! The search, after Go-Explore: keep the moments that showed something new, go back to one, and
//! play on from there at random.
//!
//! It goes in rounds. All trips of a round see what was known at its start, and their hauls are
//! taken in in order, so the number of threads changes nothing.

mod archive;
mod atlas;
mod frontier;
mod moves;
mod novelty;
mod packing;
mod trip;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fastrand::Rng;
use mdspiral_emu::Coverage;
use rayon::prelude::*;

use crate::place::{PLACE_PIXELS, Point};
use crate::player::Player;
use crate::presses::Presses;
use crate::quest::Quest;
use crate::symptom::{Case, Symptom};
use archive::{Archive, Foothold, FootholdId};
use frontier::{Frontier, Purpose};
use packing::Packer;
use trip::{Haul, Trip};

/// Small rounds follow up a discovery sooner, and large ones keep more cores busy.
const TRIPS_PER_ROUND: std::ops::RangeInclusive<u64> = 6..=32;
const FRAMES_PER_FURTHER_TRIP: u64 = 12_000;
const TRIPS_PER_HAZARD_CHECK: u64 = 20;
/// A game that runs wild has a new symptom each time.
const MAX_CASES_OF_A_KIND: usize = 12;

/// What trips may read.
struct Knowledge {
    packer: Packer,
    archive: Archive,
    frontier: Frontier,
    coverage: Coverage,
    /// The ids of the objects that the player has stood on or pushed.
    solid_ids: HashSet<i64>,
    /// The shortest run for each symptom.
    cases: BTreeMap<Symptom, Case>,
    win: Option<Win>,
}

/// A run that reaches the goal.
#[derive(Clone)]
pub(crate) struct Win {
    pub(crate) presses: Presses,
    /// The row on which the goal is true.
    pub(crate) time: u64,
    /// The frames that the search had played when it first won.
    pub(crate) found_after_frames: u64,
}

pub(crate) struct Search {
    known: Knowledge,
    random: Rng,
    frames: u64,
    looks_for_hazards: bool,
    /// Most trips of the latest round have run new code, so playing each twice would not pay.
    expects_new_code: bool,
    places: BTreeSet<Point>,
    /// By place.
    deaths: BTreeMap<Point, u32>,
}

impl Knowledge {
    fn has_won(&self) -> bool {
        self.win.is_some()
    }
}

impl Search {
    pub(crate) fn new(start: &Player, quest: &Quest) -> Self {
        let packer = Packer::new(start);
        let first = Foothold::first(start, &packer);
        let mut frontier = Frontier::new(first.body.at, start.rules().senses.is_top_down);
        let mut archive = Archive::default();
        frontier.add(0, &first);
        archive.offer(first, &[]);
        let known = Knowledge {
            packer,
            archive,
            frontier,
            coverage: Coverage::default(),
            solid_ids: HashSet::new(),
            cases: BTreeMap::new(),
            win: None,
        };
        let (places, deaths) = Default::default();
        Self {
            known,
            random: Rng::with_seed(quest.seed),
            frames: 0,
            looks_for_hazards: quest.looks_for_hazards(),
            expects_new_code: true,
            places,
            deaths,
        }
    }

    /// Sends out trips, which together play `frames_left` frames at most, give or take a tick.
    pub(crate) fn run_round(&mut self, frames_left: u64) {
        let (fewest, most) = TRIPS_PER_ROUND.into_inner();
        let trips = (fewest + self.frames / FRAMES_PER_FURTHER_TRIP).min(most).min(frames_left);
        self.known.frontier.survey(self.known.has_won());
        let plans: Vec<_> = (0..trips).map(|_| (self.choose(), self.random.u64(..))).collect();
        let run = |&(from, seed): &(FootholdId, u64)| self.travel(from, seed, frames_left / trips);
        let hauls: Vec<Haul> = plans.par_iter().with_max_len(1).map(run).collect();
        let with_new_code = hauls.iter().filter(|haul| haul.coverage.is_some()).count();
        self.expects_new_code = 2 * with_new_code > hauls.len();
        plans.iter().zip(hauls).for_each(|(&(from, _), haul)| self.take_in(from, haul));
        let Knowledge { archive, frontier, .. } = &mut self.known;
        if archive.is_full() {
            archive.make_room(frontier.least_useful_first(archive));
        }
    }

    pub(crate) fn frames(&self) -> u64 {
        self.frames
    }

    pub(crate) fn win(&self) -> Option<&Win> {
        self.known.win.as_ref()
    }

    pub(crate) fn cases(&self) -> impl ExactSizeIterator<Item = &Case> {
        self.known.cases.values()
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.known.coverage
    }

    pub(crate) fn places(&self) -> &BTreeSet<Point> {
        &self.places
    }

    pub(crate) fn deaths(&self) -> &BTreeMap<Point, u32> {
        &self.deaths
    }

    /// The length of the way to the furthest place, in pixels.
    pub(crate) fn distance_pixels(&self) -> u32 {
        self.known.frontier.distance_pixels()
    }

    /// The run that gets furthest.
    pub(crate) fn furthest_run(&mut self) -> Presses {
        let Knowledge { archive, frontier, .. } = &mut self.known;
        frontier.survey(false);
        frontier.furthest(archive).map(|it| it.past.presses.clone()).unwrap_or_default()
    }

    /// Looking for hazards is slow. So only some trips do, and all that run new code.
    fn travel(&self, from: FootholdId, seed: u64, max_frames: u64) -> Haul {
        let trip = || Trip::new(&self.known, from, seed, max_frames);
        if !self.looks_for_hazards
            || self.expects_new_code
            || seed.is_multiple_of(TRIPS_PER_HAZARD_CHECK)
        {
            return trip().run();
        }
        let haul = trip().without_hazards().run();
        if haul.coverage.is_none() || 2 * haul.frames > max_frames {
            return haul;
        }
        Haul { frames: 2 * haul.frames, ..trip().run() }
    }

    fn choose(&mut self) -> FootholdId {
        let purpose = match (self.known.has_won(), self.random.u32(..100)) {
            (false, ..8) | (true, ..55) => Purpose::Hunt,
            (true, 75..) => Purpose::Save,
            _ => Purpose::Advance,
        };
        self.known.frontier.choose(purpose, &mut self.known.archive, &mut self.random)
    }

    fn take_in(&mut self, from: FootholdId, haul: Haul) {
        let Knowledge { archive, frontier, coverage, solid_ids, win, .. } = &mut self.known;
        self.frames += haul.frames;
        frontier.connect(&haul.footings);
        solid_ids.extend(haul.solid_ids);
        haul.coverage.inspect(|new| _ = coverage.merge(new));
        for (foothold, facts) in haul.discoveries {
            self.places.insert(foothold.body.at.square(PLACE_PIXELS));
            if let Some(id) = archive.offer(foothold, &facts) {
                frontier.add(id, &archive[id]);
            }
        }
        archive.note(&haul.endings);
        if let Some(at) = haul.death {
            archive.add_try(from);
            *self.deaths.entry(at.square(PLACE_PIXELS)).or_default() += 1;
        }
        if let Some((presses, time)) = haul.win
            && win.as_ref().is_none_or(|best| time < best.time)
        {
            let found_after_frames = win.as_ref().map_or(self.frames, |it| it.found_after_frames);
            *win = Some(Win { presses, time, found_after_frames });
        }
        haul.cases.into_iter().for_each(|(symptom, presses)| self.note_case(symptom, presses));
    }

    fn note_case(&mut self, symptom: Symptom, presses: Presses) {
        let cases = &mut self.known.cases;
        let of_its_kind = cases.keys().filter(|other| other.kind() == symptom.kind()).count();
        match cases.get_mut(&symptom) {
            Some(case) if presses.ticks() < case.presses.ticks() => case.presses = presses,
            None if of_its_kind < MAX_CASES_OF_A_KIND || matches!(symptom, Symptom::Never(_)) => {
                let found_after_frames = self.frames;
                cases.insert(symptom.clone(), Case { symptom, presses, found_after_frames });
            }
            _ => {}
        }
    }
}
