//! What a session does before and after each frame of its console.

use mdspiral_emu::Event;

use super::Session;
use crate::clock::Clock;
use crate::condition::{Assignment, Condition};
use crate::console::Console;
use crate::halt::{Halt, MAX_BOOT_FRAMES, MAX_STILL_FRAMES};
use crate::input::Input;
use crate::variable::Variable;

impl<C: Console> Session<C> {
    /// Applies the input, unless a frame is under way. Returns whether the frame can be run.
    pub(super) fn begin_frame(&mut self, input: &Input) -> bool {
        if !self.progress.is_inside_frame {
            self.progress.events.clear();
            self.progress.tracer.has_new_row = false;
            self.progress.halt = self.apply(input).err();
            self.progress.is_inside_frame = self.progress.halt.is_none();
        }
        self.progress.is_inside_frame
    }

    pub(super) fn end_frame(&mut self) {
        self.progress.is_inside_frame = false;
        self.take_events();
        if self.crash().is_some() {
            self.progress.tracer.give_up(&*self.console);
        } else {
            self.progress.tracer.sample(&*self.console);
            self.progress.halt = self.progress.halt.take().or_else(|| self.check_progress().err());
        }
    }

    /// What a crashed game does after its first fault is of no interest.
    pub(super) fn take_events(&mut self) {
        for event in self.console.take_events() {
            match event {
                _ if self.progress.halt.is_some() => break,
                Event::Fault(fault) if !self.plan.allowed.contains(&fault.kind) => {
                    self.progress.halt = Some(Halt::Crash(Box::new(fault)));
                }
                event => self.progress.events.push(event),
            }
        }
    }

    pub(super) fn holds(&self, condition: Option<&Condition>) -> Result<bool, Halt> {
        condition.map_or(Ok(true), |condition| Ok(self.value_of(condition)? != 0))
    }

    fn apply(&mut self, input: &Input) -> Result<(), Halt> {
        let time = self.next_time();
        let taps = if time.is_none() { Some(self.follow_boot_rules()?) } else { None };
        let taps = taps.filter(|_| !self.plan.boot.is_by_movie);
        self.console.set_buttons(taps.unwrap_or(input.buttons));
        if std::mem::replace(&mut self.progress.poked_time, time) != time {
            let writes = input.pokes.iter().map(|poke| self.write_of(poke));
            self.progress.held_pokes = writes.collect::<Result<_, _>>()?;
        }
        // Like the pads, pokes are held until their tick comes, which may be after a level loads.
        for &(variable, value) in &self.progress.held_pokes {
            variable.write(&mut *self.console, value);
        }
        if input.reset {
            self.console.reset();
        }
        self.cheats.before_frame(&mut *self.console);
        Ok(())
    }

    /// Begins play when its condition holds, and gives up on a game that gets nowhere.
    fn check_progress(&mut self) -> Result<(), Halt> {
        let start = self.plan.boot.start.as_ref();
        if self.progress.tracer.has_started() {
            let is_stalled =
                self.clock() == Clock::Ticks && self.still_frames() >= MAX_STILL_FRAMES;
            if is_stalled {
                return Err(Halt::Stalled(self.time()));
            }
        } else if self.holds(start)? {
            self.begin_play()?;
        } else if self.frame() - self.progress.first_frame >= MAX_BOOT_FRAMES {
            return Err(Halt::NoStart(start.iter().map(|start| start.text.as_str()).collect()));
        }
        Ok(())
    }

    pub(super) fn write_of(&self, assignment: &Assignment) -> Result<(Variable, i64), Halt> {
        Ok((assignment.variable, self.value_of(&assignment.value)?))
    }

    pub(super) fn value_of(&self, condition: &Condition) -> Result<i64, Halt> {
        self.evaluate(condition).ok_or_else(|| Halt::Undefined(condition.text.clone()))
    }
}
