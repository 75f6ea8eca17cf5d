//! A session with its past.

use std::ops::ControlFlow;

use mdspiral_emu::{Picture, Step};

use crate::input::Input;
use crate::row::Row;
use crate::session::{Observers, Session, Stop};

/// When there are this many states, every other one goes and the spacing doubles.
const MAX_STATES: usize = 32;
const FIRST_SPACING_FRAMES: u64 = 128;

/// A session, with the inputs and spaced states from which any earlier moment can be played again.
///
/// Its memory grows only with the number of times that the input changes.
#[derive(Clone)]
pub struct Timeline {
    now: Session,
    /// From between frames, the oldest first. There is always the one that it began with.
    states: Vec<Session>,
    spacing_frames: u64,
    /// Each frame at which the input changed, with what it was from then on.
    inputs: Vec<(u64, Input)>,
}

impl Timeline {
    /// Begins with a session that stands between two frames.
    pub fn new(session: Session) -> Self {
        Self {
            states: vec![session.clone()],
            now: session,
            spacing_frames: FIRST_SPACING_FRAMES,
            inputs: Vec::new(),
        }
    }

    /// The session as it is now.
    pub fn now(&self) -> &Session {
        &self.now
    }

    /// The session as it was when the timeline began.
    pub fn origin(&self) -> &Session {
        &self.states[0]
    }

    /// As [`Session::observe_frame`].
    pub fn observe_frame(&mut self, input: &Input, observers: Observers) -> Option<Stop> {
        if !self.now.is_inside_frame() {
            self.keep_state();
            if self.inputs.last().is_none_or(|(_, latest)| latest != input) {
                self.inputs.push((self.now.frame() + 1, input.clone()));
            }
        }
        self.now.observe_frame(input, observers)
    }

    /// What a frame was played with. Past the present, the latest input goes on.
    pub fn input_of(&self, frame: u64) -> Input {
        let known = self.inputs.partition_point(|&(first, _)| first <= frame);
        self.inputs[..known].last().map(|(_, input)| input.clone()).unwrap_or_default()
    }

    /// The session as it was when this frame had ended.
    pub fn visit(&self, frame: u64) -> Session {
        let mut session = self.latest_state(|state| state.frame() <= frame).clone();
        for frame in session.frame() + 1..=frame {
            session.play_frame(&self.input_of(frame));
        }
        session
    }

    /// Goes back to the end of this frame, and forgets what came after it.
    pub fn rewind(&mut self, frame: u64) {
        self.now = self.visit(frame);
        let frame = self.now.frame();
        self.states.retain(|state| state.frame() <= frame);
        self.inputs.retain(|&(first, _)| first <= frame);
    }

    /// The row of a tick or frame, if it has come.
    pub fn row_at(&self, time: u64) -> Option<Row> {
        let mut session = self.latest_state(|state| state.time() < time).clone();
        for frame in session.frame() + 1..=self.now.frame() {
            session.play_frame(&self.input_of(frame));
            if let Some(row) = session.row().filter(|row| row.time() >= time) {
                return (row.time() == time).then(|| row.clone());
            }
        }
        None
    }

    /// Plays everything again, for its rows.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut session = self.origin().clone();
        (session.frame() + 1..=self.now.frame()).filter_map(move |frame| {
            session.play_frame(&self.input_of(frame));
            session.row().cloned()
        })
    }

    /// Plays a frame again, to draw it.
    pub fn picture(&self, frame: u64) -> Picture {
        let (mut session, mut picture) = (self.visit(frame.saturating_sub(1)), Picture::default());
        let input = self.input_of(frame);
        loop {
            let observers = Observers { picture: Some(&mut picture), ..Observers::default() };
            if session.observe_frame(&input, observers).is_none() {
                return picture;
            }
        }
    }

    /// Plays a frame again, showing each instruction to `observe` until that breaks off.
    pub fn step_through(
        &self,
        frame: u64,
        mut observe: impl FnMut(&Step, &Session) -> ControlFlow<()>,
    ) -> Session {
        let mut session = self.visit(frame.saturating_sub(1));
        let observers = Observers { steps: Some(&mut observe), ..Observers::default() };
        session.observe_frame(&self.input_of(frame), observers);
        session
    }

    fn latest_state(&self, is_early_enough: impl Fn(&Session) -> bool) -> &Session {
        &self.states[self.states.partition_point(is_early_enough).saturating_sub(1)]
    }

    fn keep_state(&mut self) {
        let latest = self.states.last().unwrap_or(&self.now);
        if self.now.frame() < latest.frame() + self.spacing_frames {
            return;
        }
        if self.states.len() == MAX_STATES {
            self.states = self.states.drain(..).step_by(2).collect();
            self.spacing_frames *= 2;
        }
        self.states.push(self.now.clone());
    }
}
