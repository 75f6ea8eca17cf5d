//! A game running on our own console, which can be replayed to see why it did what it did.

mod divergence;
mod launch;
mod record;
mod wav;

use std::sync::Arc;

pub use divergence::first_divergence;
pub(crate) use launch::trap_name;
pub use launch::{Launch, LaunchError};
use mdspiral_emu::{Event, Fault, FaultKind, Machine, Picture};
use mdspiral_formats::printable;
use mdspiral_game::Game;
pub use record::{Ending, Output, Probes};
pub use wav::WavRecorder;

use crate::controls::Controls;
use crate::plan::{Clock, Plan};
use crate::tracer::{Row, Timeout, Tracer};
use crate::watch::Source;

/// A console with a game in it and a tracer on it. A clone is a snapshot of all three.
#[derive(Clone)]
pub struct Run {
    game: Arc<Game>,
    machine: Box<Machine>,
    tracer: Tracer,
    /// The traps that the game handles on purpose.
    allowed: Vec<FaultKind>,
    /// The bytes that cheat codes write before each frame.
    frozen: Vec<(u32, u8)>,
    /// The KDebug output of the latest frame.
    messages: Vec<String>,
    halt: Option<Halt>,
}

/// Why a run cannot go on.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Fault(Fault),
    Timeout(Timeout),
}

impl Run {
    /// The console as it is now.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The names of the trace's columns, the clock's first.
    pub fn columns(&self) -> Vec<&str> {
        self.plan().columns()
    }

    pub(crate) fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub(crate) fn tracer(&self) -> &Tracer {
        &self.tracer
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.tracer.plan()
    }

    pub(crate) fn row(&self) -> Option<&Row> {
        self.tracer.row()
    }

    pub(crate) fn messages(&self) -> &[String] {
        &self.messages
    }

    /// What has cut short a run that is to end with the row for `last`.
    pub(crate) fn halt(&self, last: u64) -> Option<&Halt> {
        // A tick's row is known only once the next has begun, and that one is not ours to judge.
        self.halt.as_ref().filter(|_| self.tracer.time() <= last)
    }

    pub(crate) fn read(&self, source: Source) -> i64 {
        self.tracer.read(source, &*self.machine)
    }

    pub(crate) fn replan(&mut self, plan: Plan) {
        self.tracer.replan(plan, &*self.machine);
    }

    /// The tick or frame of the last row, if there are to be `rows`.
    pub(crate) fn last_time(&self, rows: u32) -> u64 {
        self.tracer.first_time() + u64::from(rows) - 1
    }

    pub(crate) fn advance(&mut self, controls: &Controls) {
        self.advance_with(controls, Machine::run_frame);
    }

    /// Plays one frame, which `run_frame` must take the machine to the end of.
    pub(crate) fn advance_with(
        &mut self,
        controls: &Controls,
        run_frame: impl FnOnce(&mut Machine),
    ) {
        self.messages.clear();
        self.halt = self.play_frame(controls, run_frame).err();
    }

    /// Whether the row for `last` has come, or never will.
    pub(crate) fn is_over(&self, last: u64) -> bool {
        self.halt.is_some() || self.row().is_some_and(|row| row.time() >= last)
    }

    /// Plays on until `frame` is the next one.
    pub(crate) fn skip_to(&mut self, frame: u64, controls: &Controls) {
        for _ in self.machine.frame() + 1..frame {
            self.advance(controls);
        }
    }

    /// Draws the next frame.
    pub(crate) fn draw(&mut self, controls: &Controls) -> Picture {
        let mut picture = Picture::default();
        self.advance_with(controls, |machine| machine.run_frame_into(Some(&mut picture), None));
        picture
    }

    /// The frame whose picture shows a row. What a tick works out reaches the screen a frame later.
    pub(crate) fn frame_showing(&self, row: &Row) -> u64 {
        row.frames().end() + u64::from(self.plan().clock == Clock::Ticks)
    }

    /// `tick 12`, `frame 600`, or for what comes before the first tick `frame 3 of the boot`.
    pub(crate) fn moment(&self) -> String {
        match self.tracer.time() {
            0 => format!("frame {} of the boot", self.machine.frame()),
            time => format!("{} {time}", self.plan().clock.name()),
        }
    }

    fn play_frame(
        &mut self,
        controls: &Controls,
        run_frame: impl FnOnce(&mut Machine),
    ) -> Result<(), Halt> {
        let machine = &mut *self.machine;
        self.tracer.prepare(controls, machine).map_err(Halt::Timeout)?;
        self.frozen.iter().for_each(|&(address, value)| machine.poke(address, value));
        run_frame(machine);
        let mut events = machine.take_events();
        let fatal = events.iter().position(|event| self.is_fatal(event));
        let fault = fatal.and_then(|index| events.drain(index..).next());
        let result = if let Some(Event::Fault(fault)) = fault {
            self.tracer.give_up(&*self.machine);
            Err(Halt::Fault(fault))
        } else {
            self.tracer.sample(&*self.machine).map_err(Halt::Timeout)
        };
        self.messages = events.iter().filter_map(|event| self.describe(event)).collect();
        result
    }

    pub(crate) fn is_fatal(&self, event: &Event) -> bool {
        matches!(event, Event::Fault(fault) if !self.allowed.contains(&fault.kind))
    }

    fn describe(&self, event: &Event) -> Option<String> {
        let text = match event {
            Event::Message { text, .. } => printable(text),
            Event::Timer { cycles, .. } => format!("timer: {cycles} cycles"),
            _ => return None,
        };
        Some(format!("{}: {text}", self.moment()))
    }
}
