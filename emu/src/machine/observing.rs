//! Breakpoints and coverage.

use super::Machine;
use super::scheduler::Pace;
use crate::{Breakpoints, Coverage, Hit, Picture};

impl Machine {
    /// Replaces the breakpoints. Clones keep them, and saved snapshots do not.
    pub fn set_breakpoints(&mut self, breakpoints: &Breakpoints) {
        if self.observer.watch.as_ref().is_none_or(|watch| watch.breakpoints != *breakpoints) {
            self.observer.set_breakpoints(breakpoints);
        }
        self.change_monitor(|monitor| monitor.breakpoints.clone_from(breakpoints));
    }

    /// The breakpoints that are set.
    pub fn breakpoints(&self) -> Breakpoints {
        self.observer.watch.as_ref().map(|watch| watch.breakpoints.clone()).unwrap_or_default()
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
        while !self.has_hits() {
            if self.is_frame_due() {
                self.finish_frame(picture, samples);
                break;
            }
            self.advance(Pace::Free);
        }
        self.observer.hits.pop_front()
    }

    #[inline(always)]
    fn has_hits(&mut self) -> bool {
        if let Some(monitor) = self.bus.monitor.as_mut().filter(|it| !it.hits.is_empty()) {
            self.observer.hits.extend(monitor.hits.drain(..));
        }
        !self.observer.hits.is_empty()
    }

    pub(super) fn take_hits(&mut self) -> Vec<Hit> {
        if self.has_hits() { self.observer.hits.drain(..).collect() } else { Vec::new() }
    }

    /// From now on adds the instructions that run to `coverage`, or stops doing so.
    ///
    /// A clone starts without coverage, so move one from machine to machine.
    pub fn set_coverage(&mut self, mut coverage: Option<Coverage>) {
        if let Some(coverage) = &mut coverage {
            coverage.make_room(self.bus.memory.cartridge.rom().bytes.len() as u32);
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
