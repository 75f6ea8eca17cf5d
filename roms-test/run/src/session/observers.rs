//! Watching a frame as it runs, and stopping inside it.

use std::ops::ControlFlow;

use mdspiral_emu::{Hit, Picture, Step};

use super::Session;
use crate::input::Input;

/// Sees each instruction and the session after it, and may stop there.
type StepObserver<'a> = &'a mut dyn FnMut(&Step, &Session) -> ControlFlow<()>;

/// What looks on while a frame is played. None of it changes what the game does.
#[derive(Default)]
pub struct Observers<'a> {
    /// Gets the frame's picture.
    pub picture: Option<&'a mut Picture>,
    /// Gets the frame's stereo samples, after those that it has.
    pub sound: Option<&'a mut Vec<[i16; 2]>>,
    /// Is shown each instruction. That is slow, and takes the place of the breakpoints.
    pub steps: Option<StepObserver<'a>>,
}

/// Why a session has stopped inside a frame, or just at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The console came to one of its [breakpoints](mdspiral_emu::Machine::set_breakpoints).
    Breakpoint(Hit),
    /// The observer of steps asked for it.
    Step,
}

impl Session {
    /// Plays a frame, or after a stop the rest of it, for which the input does not count.
    pub fn observe_frame(&mut self, input: &Input, observers: Observers) -> Option<Stop> {
        if !self.begin_frame(input) {
            return None;
        }
        let Observers { mut picture, mut sound, steps } = observers;
        let Some(observe) = steps else {
            let hit = match self.progress.awaited_code.is_empty() {
                true => self.console.run_until_hit(picture, sound),
                false => self.run_through_code_rules(picture, sound),
            };
            match hit {
                Some(_) => self.take_events(),
                None => self.end_frame(),
            }
            return hit.map(Stop::Breakpoint);
        };
        loop {
            let step = self.console.step_into(picture.as_deref_mut(), sound.as_deref_mut());
            self.take_events();
            if !self.progress.awaited_code.is_empty() {
                self.follow_rules_at(self.console.registers().pc);
            }
            let stop = observe(&step, self).is_break().then_some(Stop::Step);
            if step.frame_ended {
                self.end_frame();
            }
            if step.frame_ended || stop.is_some() {
                return stop;
            }
        }
    }
}
