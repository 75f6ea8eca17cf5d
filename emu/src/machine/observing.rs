//! Breakpoints and coverage.

use std::sync::Arc;

use super::Machine;
use super::scheduler::Pace;
use crate::observer::Watch;
use crate::{Breakpoints, Coverage, Hit, Picture};

impl Machine {
    /// Replaces the breakpoints. Clones keep them, and saved snapshots do not.
    pub fn set_breakpoints(&mut self, breakpoints: &Breakpoints) {
        let watch = &mut self.observer.watch;
        if watch.as_ref().is_none_or(|watch| watch.breakpoints != *breakpoints) {
            *watch =
                (*breakpoints != Breakpoints::default()).then(|| Arc::new(Watch::new(breakpoints)));
        }
    }

    /// As [`Machine::run_frame_into`], but stops at a breakpoint. `None` says that the frame has ended.
    ///
    /// After a hit the machine can be cloned, stepped and run on, to the same results as if it had
    /// never stopped. It keeps the picture and the sound until the call that ends the frame. An
    /// instruction that makes several hits gives one for each call.
    pub fn run_until_hit(
        &mut self,
        mut picture: Option<&mut Picture>,
        samples: Option<&mut Vec<[i16; 2]>>,
    ) -> Option<Hit> {
        self.begin_output(picture.as_deref_mut(), samples.is_some());
        while self.observer.hits.is_empty() {
            if self.is_frame_due() {
                self.finish_frame(picture, samples);
                break;
            }
            self.advance(Pace::Free);
        }
        self.observer.hits.pop_front()
    }

    /// From now on adds the instructions that run to `coverage`, or stops doing so.
    ///
    /// A clone starts without coverage, so move one from machine to machine.
    pub fn set_coverage(&mut self, mut coverage: Option<Coverage>) {
        if let Some(coverage) = &mut coverage {
            coverage.make_room(self.bus.memory.cartridge.rom().length);
        }
        self.observer.coverage = coverage;
    }

    /// What was given to [`Machine::set_coverage`], with all that has run since.
    pub fn coverage(&self) -> Option<&Coverage> {
        self.observer.coverage.as_ref()
    }

    /// Hands the coverage back, and stops adding to it.
    pub fn take_coverage(&mut self) -> Option<Coverage> {
        self.observer.coverage.take()
    }
}
