//! A run of a given length under given controls: what `trace` and a scenario play.

use crate::condition::Condition;
use crate::controls::Controls;
use crate::halt::Halt;
use crate::pad_script::PadScript;
use crate::pilot::{Pilot, StepFailure};
use crate::row::Row;
use crate::session::{Observers, Session, Stop};
use crate::setup::{Setup, SetupError};
use crate::timeline::Timeline;

/// A [`Pilot`] playing on a [`Timeline`].
#[derive(Clone)]
pub struct Playback {
    timeline: Timeline,
    pilot: Pilot,
    /// What the pads have held in each tick or frame.
    played: PadScript,
}

impl Playback {
    /// Switches on a console that suits the controls, for a run of `rows` ticks or frames.
    pub fn start(setup: &Setup, controls: &Controls, rows: u32) -> Result<Self, SetupError> {
        let mut session = Session::start(&setup.clone().suited_to(controls))?;
        let pilot = Pilot::new(controls, &mut session, rows)?;
        Ok(Self::new(session, pilot))
    }

    /// Begins with a session that has been given every [`Condition`] that is to be tried on it.
    pub fn new(session: Session, pilot: Pilot) -> Self {
        let timeline = Timeline::new(session);
        Self { timeline, pilot, played: PadScript::default() }
    }

    /// The session as it is now.
    pub fn session(&self) -> &Session {
        self.timeline.now()
    }

    /// All that has been played.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What works the pads.
    pub fn pilot(&self) -> &Pilot {
        &self.pilot
    }

    /// Whether the last row has come, or never will.
    pub fn is_over(&self) -> bool {
        !self.session().is_inside_frame() && self.pilot.is_over(self.session())
    }

    /// What has cut it short.
    pub fn halt(&self) -> Option<&Halt> {
        self.pilot.halt(self.session())
    }

    /// Once it is over, the first step whose `until` did not come true.
    pub fn step_failure(&self) -> Option<StepFailure> {
        self.pilot.step_failure(self.session())
    }

    /// Plays one frame, past any breakpoint.
    pub fn play_frame(&mut self) {
        while self.observe_frame(Observers::default()).is_some() {}
    }

    /// Plays until the next row has come, unless the run is over first.
    pub fn next_row(&mut self) -> Option<&Row> {
        while !self.is_over() {
            self.play_frame();
            if self.session().row().is_some() {
                return self.session().row();
            }
        }
        None
    }

    /// Plays until a row on which the condition is true, unless the run is over first.
    pub fn play_until(&mut self, condition: &Condition) -> Option<&Row> {
        while !condition.holds(self.next_row()?) {}
        self.session().row()
    }

    /// As [`Session::observe_frame`].
    pub fn observe_frame(&mut self, observers: Observers) -> Option<Stop> {
        let input = self.pilot.next_input(self.timeline.now());
        let time = self.session().next_time().filter(|&time| time <= self.pilot.last_time());
        time.inspect(|&time| self.played.record(time, &input));
        self.timeline.observe_frame(&input, observers)
    }

    /// The script that holds what the pads have held in each tick or frame so far.
    pub fn played_script(&self) -> PadScript {
        self.played.clone()
    }
}
