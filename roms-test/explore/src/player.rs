//! A game that is played tick by tick, and watched for the goal, deaths and faults.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use mdspiral_debug::Lint;
use mdspiral_emu::{Buttons, Coverage, Machine};
use mdspiral_run::{Clock, Condition, Halt, Input, Observers, Row, Session};

use crate::error::Error;
use crate::place::Point;
use crate::quest::Quest;
use crate::senses::{Body, Senses, Sight, holds};
use crate::symptom::Symptom;

/// After so many frames without a tick the last row has come, and the game may have left the level.
const PAUSE_FRAMES: u64 = 12;
/// Longer than any level takes to load. A scenario waits longer still, and has the last word.
const HANG_FRAMES: u64 = 600;

/// How a tick ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Turn {
    Alive,
    Dead,
    /// The goal has been reached, on this tick or before.
    Won,
    /// The game has crashed, hangs, or has left the level.
    Over,
}

/// What all players of one search have in common.
pub(crate) struct Rules {
    pub(crate) senses: Senses,
    pub(crate) goal: Option<Condition>,
    pub(crate) never: Vec<Condition>,
    pub(crate) lint: Lint,
    /// The value of the profile's `level` when play began.
    level: Option<i64>,
}

/// `C` is the console, or its packed state.
#[derive(Clone)]
pub(crate) struct Player<C = Machine> {
    rules: Arc<Rules>,
    session: Session<C>,
    /// The old build, for as long as it plays the same.
    twin: Option<Session<C>>,
    /// The row on which the goal was first true.
    won_at: Option<u64>,
    /// Added to the game's positions, so that they go on smoothly from one layout to the next.
    origin: Point,
    /// Those of the latest tick.
    symptoms: Vec<Symptom>,
    /// How many of the console's hazards have been looked at.
    hazards_seen: usize,
    /// How many frames both consoles have played.
    frames: u64,
}

impl Player {
    /// Boots the game. If that goes wrong, the player has the symptom.
    pub(crate) fn start(quest: &Quest) -> Result<Self, Error> {
        let mut session = Session::start(&quest.setup)?;
        let senses = Senses::new(&mut session);
        let goal = quest.goal.as_deref().map(|text| session.condition(text)).transpose()?;
        let never = quest.never.iter().map(|text| session.condition(text));
        let never = never.collect::<Result<_, _>>()?;
        session.boot();
        let twin = quest.old_setup().map(|setup| Session::start(&setup)).transpose()?;
        let twin = twin.map(|twin| boot_twin(twin, &session)).transpose()?;
        let level = senses.level.as_ref().and_then(|level| session.evaluate(level));
        let symptoms = session.halt().map(|halt| match halt {
            Halt::Crash(fault) => Symptom::Crash { pc: fault.pc },
            _ => Symptom::NoStart,
        });
        let lint = Lint::new(quest.setup.game.clone());
        let rules = Arc::new(Rules { senses, goal, never, lint, level });
        let symptoms = Vec::from_iter(symptoms);
        let mut player = Self {
            rules,
            session,
            twin,
            won_at: None,
            origin: Point::default(),
            symptoms,
            hazards_seen: 0,
            frames: 0,
        };
        player.judge_hazards();
        Ok(player)
    }

    /// Holds these buttons for a tick.
    pub(crate) fn play(&mut self, buttons: Buttons) -> Turn {
        self.play_showing(buttons, |session, input| session.play_frame(input))
    }

    /// As [`Self::play`], with each frame played by `play_frame`.
    pub(crate) fn play_showing(
        &mut self,
        buttons: Buttons,
        mut play_frame: impl FnMut(&mut Session, &Input),
    ) -> Turn {
        self.symptoms.clear();
        let (input, time) = (Input::from([buttons, Buttons::NONE]), self.session.time());
        let before = self.rules.senses.place_in_layout(&self.session);
        while self.session.time() == time {
            play_frame(&mut self.session, &input);
            self.frames += 1;
            if self.judge_frame().is_break() {
                return Turn::Over;
            }
        }
        if let Some(((old, from), (new, to))) =
            before.zip(self.rules.senses.place_in_layout(&self.session))
            && old != new
        {
            self.origin = self.origin + from - to;
        }
        self.follow_with_twin(buttons);
        match self.won_at {
            Some(_) => Turn::Won,
            None if holds(&self.rules.senses.dead, &self.session) => Turn::Dead,
            None => Turn::Alive,
        }
    }

    pub(crate) fn body(&self) -> Body {
        let body = self.rules.senses.body(&self.session);
        Body { at: body.at + self.origin, ..body }
    }

    pub(crate) fn look(&self) -> Sight {
        let mut sight = self.rules.senses.look(&self.session, self.body().at - self.origin);
        sight.things.iter_mut().for_each(|thing| thing.at = thing.at + self.origin);
        sight
    }

    pub(crate) fn console_mut(&mut self) -> &mut Machine {
        self.session.console_mut()
    }

    pub(crate) fn coverage(&self) -> Option<&Coverage> {
        self.session.console().coverage()
    }

    /// Lets the old build go, which halves the work.
    pub(crate) fn alone(self) -> Self {
        Self { twin: None, ..self }
    }

    fn judge_hazards(&mut self) {
        let count = self.session.console().hazards().len();
        if std::mem::replace(&mut self.hazards_seen, count) != count {
            let findings = self.rules.lint.findings(&self.session);
            self.symptoms.extend(findings.iter().map(|it| Symptom::of_hazard(&it.hazard)));
        }
    }

    fn judge_frame(&mut self) -> ControlFlow<()> {
        self.judge_hazards();
        let Self { rules, session, symptoms, .. } = self;
        let mut has_left = false;
        if let Some(row) = session.row() {
            let broken = rules.never.iter().enumerate().filter(|(_, never)| never.holds(row));
            symptoms.extend(broken.map(|(index, _)| Symptom::Never(index)));
            if self.won_at.is_none() && rules.goal.as_ref().is_some_and(|goal| goal.holds(row)) {
                self.won_at = Some(row.time());
            }
            has_left = rules.is_another_level(row);
        }
        let pause_frames = if session.clock() == Clock::Ticks { session.still_frames() } else { 0 };
        if let Some(fault) = session.crash() {
            symptoms.push(Symptom::Crash { pc: fault.pc });
        } else if pause_frames >= HANG_FRAMES {
            symptoms.push(Symptom::Hang { pc: busiest_loop(session.clone()) });
        } else if pause_frames < PAUSE_FRAMES || rules.is_in_level(session) {
            let goes_on = !has_left && session.halt().is_none();
            return if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        }
        ControlFlow::Break(())
    }

    fn follow_with_twin(&mut self, buttons: Buttons) {
        let Some(twin) = &mut self.twin else { return };
        let first_frame = twin.frame();
        twin.play_tick([buttons, Buttons::NONE]);
        self.frames += twin.frame() - first_frame;
        if twin.halt().is_some() {
            // A fault of the old build is none of the new one.
            self.twin = None;
            return;
        }
        let columns = differing_columns(&self.session, twin);
        if !columns.is_empty() {
            self.twin = None;
            let (sight, at) = (self.look(), self.body().at);
            let beside = sight.things.iter().map(|it| (it.at.distance(at), it.id)).min();
            let beside = beside.filter(|&(pixels, _)| pixels < 64).map(|(_, id)| id);
            self.symptoms.push(Symptom::Difference { columns, pose: sight.pose, beside });
        }
    }
}

impl<C> Player<C> {
    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn session(&self) -> &Session<C> {
        &self.session
    }

    pub(crate) fn has_twin(&self) -> bool {
        self.twin.is_some()
    }

    pub(crate) fn won_at(&self) -> Option<u64> {
        self.won_at
    }

    pub(crate) fn symptoms(&self) -> &[Symptom] {
        &self.symptoms
    }

    pub(crate) fn frames(&self) -> u64 {
        self.frames
    }

    /// The new build's console, then the old one's.
    pub(crate) fn consoles(&self) -> impl Iterator<Item = &C> {
        [&self.session].into_iter().chain(&self.twin).map(Session::console)
    }

    /// This player with each console, and its index in [`Self::consoles`], turned into something else.
    pub(crate) fn convert<Other>(
        &self,
        convert: impl Fn(usize, &C) -> Box<Other>,
    ) -> Player<Other> {
        let convert = |index, it: &Session<C>| it.with_console(convert(index, it.console()));
        Player {
            rules: self.rules.clone(),
            session: convert(0, &self.session),
            twin: self.twin.as_ref().map(|twin| convert(1, twin)),
            won_at: self.won_at,
            origin: self.origin,
            symptoms: Vec::new(),
            hazards_seen: 0,
            frames: self.frames,
        }
    }
}

impl Rules {
    fn is_another_level(&self, row: &Row) -> bool {
        self.senses.level.as_ref().is_some_and(|level| level.value(row) != self.level)
    }

    fn is_in_level(&self, session: &Session) -> bool {
        let Senses { in_level, loading, .. } = &self.senses;
        in_level.is_none() || holds(in_level, session) || holds(loading, session)
    }
}

fn boot_twin(mut twin: Session, session: &Session) -> Result<Session, Error> {
    twin.boot();
    if let Some(halt) = twin.halt() {
        return Err(Error::OldBuild(halt.to_string()));
    }
    let names = twin.column_names();
    if names != session.column_names() || names.len() < 2 {
        return Err(Error::OldBuild("the builds need the same columns; give --watch".into()));
    }
    Ok(twin)
}

/// Where the latest rows differ. A row may come a few frames sooner in one build than in the other.
fn differing_columns(new: &Session, old: &Session) -> Vec<usize> {
    let rows = new.latest_row().zip(old.latest_row()).filter(|(new, old)| new.time() == old.time());
    let Some((new, old)) = rows else { return Vec::new() };
    (0..new.values().len()).filter(|&index| new.values()[index] != old.values()[index]).collect()
}

/// The first instruction of the loop that takes most of the coming frame.
fn busiest_loop(mut session: Session) -> u32 {
    let mut visits = BTreeMap::<u32, u32>::new();
    let mut count = |step: &mdspiral_emu::Step, _: &Session| {
        *visits.entry(step.pc).or_default() += 1;
        ControlFlow::Continue(())
    };
    let observers = Observers { steps: Some(&mut count), ..Observers::default() };
    session.observe_frame(&Input::default(), observers);
    let most = visits.values().copied().max().unwrap_or(0);
    visits.into_iter().find(|&(_, count)| count > most / 2).map_or(0, |(pc, _)| pc)
}
