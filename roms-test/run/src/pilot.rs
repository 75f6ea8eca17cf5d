//! Following a user's controls, frame by frame.

mod steps;

use std::ops::RangeInclusive;
use std::sync::Arc;

use mdspiral_game::syntax::{Cause, SyntaxError};
pub use steps::StepFailure;
use steps::Steps;

use crate::clock::Clock;
use crate::condition::Assignment;
use crate::console::Console;
use crate::controls::Controls;
use crate::halt::Halt;
use crate::input::Input;
use crate::pad_script::{PadScript, split_span};
use crate::session::Session;
use crate::setup::{Blame, SetupError};

/// Works the pads of a session as some [`Controls`] say, for a given number of rows.
#[derive(Clone, Debug)]
pub struct Pilot {
    script: PadScript,
    is_movie: bool,
    steps: Steps,
    ends_with_steps: bool,
    pokes: Vec<Poke>,
    /// The tick or frame of the last row.
    last: u64,
    /// The time in the script of the latest input, and the frame after which that time began.
    script_time: Option<(u64, u64)>,
}

#[derive(Clone, Debug)]
struct Poke {
    times: RangeInclusive<u64>,
    assignment: Arc<Assignment>,
}

impl Pilot {
    /// Looks up the controls' names in a session that has no rows yet.
    pub fn new(
        controls: &Controls,
        session: &mut Session<impl Console>,
        rows: u32,
    ) -> Result<Self, SetupError> {
        let times = session.first_time()..=session.first_time() + u64::from(rows) - 1;
        let pokes = controls.pokes.iter().enumerate().map(|(index, text)| {
            let poke = Poke::parse(text, session, &times);
            poke.map_err(|cause| Blame::Poke(index).of()(SyntaxError::new("poke", text, cause)))
        });
        Ok(Self {
            script: controls.script.clone(),
            is_movie: controls.movie.is_some(),
            pokes: pokes.collect::<Result<_, _>>()?,
            steps: Steps::new(&controls.steps, session)?,
            ends_with_steps: controls.ends_with_steps,
            last: *times.end(),
            script_time: None,
        })
    }

    /// Checks what can be of a poke without a game: its form, and that it comes in a run of `times`.
    pub fn proofread_poke(text: &str, times: &RangeInclusive<u64>) -> Result<(), SyntaxError> {
        Poke::split(text, times).map(drop).map_err(|cause| SyntaxError::new("poke", text, cause))
    }

    /// The tick or frame of the last row.
    pub fn last_time(&self) -> u64 {
        self.last
    }

    /// The input for the session's coming frame. Asking twice gives the same.
    pub fn next_input<C>(&mut self, session: &Session<C>) -> Input {
        let time = session.next_time();
        let script_time = if self.is_movie { Some(session.frame() + 1) } else { time };
        let mut input = Input::default();
        if let Some(script_time) = script_time {
            self.script_time.take_if(|(earlier, _)| *earlier != script_time);
            let (_, first_frame) = *self.script_time.get_or_insert((script_time, session.frame()));
            input.buttons = self.script.buttons_at(script_time);
            input.reset = session.frame() == first_frame && self.script.resets_at(script_time);
        }
        if let Some(time) = time {
            let held = self.steps.buttons_at(time, session);
            if self.ends_with_steps && self.steps.have_ended() {
                self.last = self.last.min(time);
            }
            input.buttons = [input.buttons[0] | held[0], input.buttons[1] | held[1]];
            let due = self.pokes.iter().filter(|poke| poke.times.contains(&time));
            input.pokes = due.map(|poke| poke.assignment.clone()).collect();
        }
        input
    }

    /// Whether the last row has come, or never will.
    pub fn is_over<C>(&self, session: &Session<C>) -> bool {
        session.halt().is_some() || session.latest_row().is_some_and(|row| row.time() >= self.last)
    }

    /// What has cut the run short.
    pub fn halt<'a, C>(&self, session: &'a Session<C>) -> Option<&'a Halt> {
        // The last row is known only once the next tick has begun, and that is no part of the run.
        session.halt().filter(|_| session.time() <= self.last)
    }

    /// Once the run has come to its end, the first step whose `until` did not come true.
    pub fn step_failure<C>(&self, session: &Session<C>) -> Option<StepFailure> {
        self.steps.failure(session, self.last).filter(|_| self.halt(session).is_none())
    }

    /// Once the run has come to its end, says which step was the first that it had no time for.
    pub fn unplayed_step(&self) -> Option<String> {
        let number = self.steps.first_unplayed(self.last)? + 1;
        Some(format!("step {number} is never played, as the run ends at {}", self.last))
    }

    /// Says where the script has input that starts after the run's end. A movie may well be longer.
    pub fn unplayed_input(&self, clock: Clock) -> Option<String> {
        let time = self.script.first_press_after(self.last).filter(|_| !self.is_movie)?;
        let (clock, last) = (clock.name(), self.last);
        Some(format!("the input from {clock} {time} on is never played, as the run ends at {last}"))
    }
}

impl Poke {
    fn parse(
        text: &str,
        session: &mut Session<impl Console>,
        run_times: &RangeInclusive<u64>,
    ) -> Result<Self, Cause> {
        let (times, assignment) = Self::split(text, run_times)?;
        let assignment = session.assignment(assignment)?;
        let bits = assignment.variable.value_type.bits().min(i64::BITS);
        let fitting = -(1_i128 << (bits - 1))..1 << bits;
        match assignment.value.expression.evaluate(&|_| None) {
            Some(value) if !fitting.contains(&value.into()) => {
                Err(format!("{value} does not fit in {bits} bits"))
            }
            _ => Ok(Self { times, assignment: Arc::new(assignment) }),
        }
    }

    /// Its times, and the text of its assignment.
    fn split<'a>(
        text: &'a str,
        run_times: &RangeInclusive<u64>,
    ) -> Result<(RangeInclusive<u64>, &'a str), Cause> {
        let (times, assignment) = split_span(text, "100:rings=50 or 1-300:u8[$FFFE2D]=1")?;
        let (first, last) = (run_times.start(), run_times.end());
        if times.start() > last || times.end() < first {
            return Err(format!("it never happens, as the run covers {first}-{last}"));
        }
        Ok((times, assignment))
    }
}
