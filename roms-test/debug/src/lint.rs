//! Sorting a run's hazards into the game's own quirks and findings.

mod advice;
mod finding;

use std::sync::Arc;

pub use finding::Finding;
use mdspiral_emu::{Chip, Hazard};
use mdspiral_game::signature::Known;
use mdspiral_game::{Game, Quirk};
use mdspiral_run::{Session, Timeline};

use crate::failure::Failure;

/// How far before its instruction a quirk's signature may begin.
const MAX_LEAD_BYTES: u32 = 256;

/// Judges the hazards of sessions that have [`Setting::Lint`](mdspiral_run::Setting::Lint).
pub struct Lint {
    game: Arc<Game>,
    /// The ROM without its mods, so that a hook hides no quirk, and a mod's code has none.
    own_code: Vec<u8>,
    names: Known,
}

/// As [`Lint::findings`], for whoever asks only once.
pub fn findings_of(session: &Session) -> Vec<Finding> {
    match session.console().hazards() {
        [] => Vec::new(),
        _ => Lint::new(session.game().clone()).findings(session),
    }
}

/// A failure for each finding of a run, with its tick or frame.
pub fn explain_hazards(timeline: &Timeline) -> Vec<Failure> {
    let time = |frame| Some(timeline.visit(frame).time()).filter(|&time| time > 0);
    findings_of(timeline.now()).iter().map(|it| it.failure(time(it.hazard.frame))).collect()
}

impl Lint {
    /// For sessions of this game.
    pub fn new(game: Arc<Game>) -> Self {
        let names = game.names().filter_map(|(name, value)| Some((name.into(), value.ok()?)));
        Self { own_code: game.unpatched_bytes(), names: names.collect(), game }
    }

    /// The hazards so far that are no known quirk, the oldest first.
    pub fn findings(&self, session: &Session) -> Vec<Finding> {
        let hazards = session.console().hazards().iter();
        let new = hazards.filter(|hazard| self.quirk(hazard, session).is_none());
        new.map(|hazard| Finding::new(*hazard, session)).collect()
    }

    /// The hazards so far that the profile knows, each with what it says about them.
    pub fn quirks(&self, session: &Session) -> Vec<(Finding, &str)> {
        let known = |hazard: &Hazard| {
            let why = self.quirk(hazard, session)?.why.as_str();
            Some((Finding::new(*hazard, session), why))
        };
        session.console().hazards().iter().filter_map(known).collect()
    }

    fn quirk(&self, hazard: &Hazard, session: &Session) -> Option<&Quirk> {
        let code = match hazard.on_z80 {
            true => session.console().chip_memory(Chip::Z80Ram),
            false => &self.own_code,
        };
        let is_at_place = |quirk: &Quirk| {
            let mut starts = hazard.pc.saturating_sub(MAX_LEAD_BYTES)..=hazard.pc;
            let matches_from = |start| {
                quirk.find.iter().any(|it| it.match_at(code, start, &self.names) == Some(hazard.pc))
            };
            quirk.at.as_ref().is_some_and(|at| self.game.address(at) == Ok(hazard.pc))
                || starts.any(matches_from)
        };
        self.game.profile()?.quirks().values().find(|quirk| {
            quirk.hazard.parse() == Ok(hazard.kind)
                && quirk.z80 == hazard.on_z80
                && is_at_place(quirk)
        })
    }
}
