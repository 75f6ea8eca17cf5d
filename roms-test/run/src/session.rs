//! A game under way.

mod booting;
mod flight;
mod frame;
mod journey;
mod look_up;
mod observers;

use std::sync::Arc;

pub use flight::Flight;
use mdspiral_emu::{Buttons, Event, Fault, Machine};
use mdspiral_formats::{Cheat, CheatError, printable};
use mdspiral_game::Game;
pub use observers::{Observers, Stop};

use crate::cheats::Cheats;
use crate::clock::Clock;
use crate::condition::Condition;
use crate::console::Console;
use crate::halt::Halt;
use crate::input::Input;
use crate::plan::Plan;
use crate::power_on;
use crate::row::{Layout, Row};
use crate::setup::{Blame, Setting, Setup, SetupError};
use crate::tracer::{MAX_LAG_FRAMES, Tracer};
use crate::variable::Variable;
use crate::watch::Watch;

/// A game under way. It is a plain value: a clone goes on exactly as the original does.
#[derive(Clone)]
pub struct Session<C = Machine> {
    /// Boxed, as a front end's thread may have little stack.
    console: Box<C>,
    plan: Arc<Plan>,
    cheats: Arc<Cheats>,
    progress: Progress,
}

/// All that changes besides the console.
#[derive(Clone)]
struct Progress {
    tracer: Tracer,
    /// The console's frame when the session began.
    first_frame: u64,
    /// The places in the code for which boot rules wait in this frame, and those that have come.
    awaited_code: Vec<u32>,
    passed_code: Vec<u32>,
    /// What the pokes of the coming tick write, and which tick that is.
    held_pokes: Vec<(Variable, i64)>,
    poked_time: Option<u64>,
    /// Whether an observer has stopped it part of the way through a frame.
    is_inside_frame: bool,
    /// Those of the latest frame, up to a crash.
    events: Vec<Event>,
    halt: Option<Halt>,
}

impl Session {
    /// Switches on our own console.
    pub fn start(setup: &Setup) -> Result<Self, SetupError> {
        let session = Self::start_on(power_on::machine(setup)?, setup)?;
        // Only the game knows a level's bounds, so a copy is booted to try the position.
        if session.plan.boot.placement.is_some() && setup.movie.is_none() {
            let mut trial = session.clone();
            trial.boot();
            if let Some(halt @ Halt::Position(_)) = trial.halt() {
                return Err(position_error(setup, halt));
            }
        }
        Ok(session)
    }
}

impl<C: Console> Session<C> {
    /// Begins on a console as it is. What the setup says about the hardware is left to the caller.
    pub fn start_on(console: Box<C>, setup: &Setup) -> Result<Self, SetupError> {
        let plan = Plan::new(setup, &*console)?;
        let layout = Layout::of_columns(plan.columns.iter().map(|it| it.source.clone()).collect());
        let progress = Progress {
            tracer: Tracer::new(plan.clock, layout, plan.counter.clone().ok(), &*console),
            first_frame: console.frame(),
            awaited_code: Vec::new(),
            passed_code: Vec::new(),
            held_pokes: Vec::new(),
            poked_time: None,
            is_inside_frame: false,
            events: Vec::new(),
            halt: None,
        };
        let mut session = Self { console, plan: Arc::new(plan), cheats: Arc::default(), progress };
        let codes = setup.parse_all(Setting::Cheat, |text| {
            let code = text.parse::<Cheat>()?;
            Cheats::new(std::slice::from_ref(&code), &setup.game).map(|_| code)
        })?;
        session.set_cheats(&codes).map_err(Blame::Rom.of())?;
        if session.holds(session.plan.boot.start.as_ref()) == Ok(true) {
            session.begin_play().map_err(|halt| position_error(setup, &halt))?;
        }
        Ok(session)
    }

    /// Plays one frame. Until play has begun, the boot script works the pads.
    pub fn play_frame(&mut self, input: &Input) {
        if self.begin_frame(input) {
            if self.progress.awaited_code.is_empty() || self.console.machine().is_none() {
                self.console.run_frame();
            } else {
                while self.run_through_code_rules(None, None).is_some() {}
            }
            self.end_frame();
        }
    }

    /// Holds these buttons until the next tick has come, or the session halts.
    pub fn play_tick(&mut self, buttons: [Buttons; 2]) {
        let (input, time) = (Input::from(buttons), self.time());
        while self.time() == time && self.halt().is_none() {
            self.play_frame(&input);
        }
    }

    /// Follows the boot script until play has begun, or the session halts.
    pub fn boot(&mut self) {
        while self.next_time().is_none() && self.halt().is_none() {
            self.play_frame(&Input::default());
        }
    }

    /// Replaces the cheat codes. After an error the earlier ones stay.
    pub fn set_cheats(&mut self, codes: &[Cheat]) -> Result<(), CheatError> {
        let game = &self.plan.vocabulary.game;
        let cheats = Cheats::new(codes, game)?;
        self.cheats.switch_off(&mut *self.console, game.rom());
        cheats.switch_on(&mut *self.console);
        self.cheats = Arc::new(cheats);
        Ok(())
    }

    /// A condition's value on the console as it is now.
    pub fn evaluate(&self, condition: &Condition) -> Option<i64> {
        condition.expression.evaluate(&|watch| Some(self.read(watch)))
    }

    /// A watch's value on the console as it is now.
    pub fn read(&self, watch: &Watch) -> i64 {
        self.progress.tracer.read(&watch.source, &*self.console)
    }

    /// What a condition reads now: `mode = 4`.
    pub fn describe_values(&self, condition: &Condition) -> String {
        condition.describe_with(|source| Some(self.progress.tracer.read(source, &*self.console)))
    }
}

impl<C> Session<C> {
    /// The console as it is now.
    pub fn console(&self) -> &C {
        &self.console
    }

    /// The console, for changes that are no [`Input`] and that a timeline would not replay.
    pub fn console_mut(&mut self) -> &mut C {
        &mut self.console
    }

    /// This session with something else in the console's place, such as its packed state.
    pub fn with_console<Other>(&self, console: Box<Other>) -> Session<Other> {
        let (plan, cheats) = (self.plan.clone(), self.cheats.clone());
        Session { console, plan, cheats, progress: self.progress.clone() }
    }

    /// The game that it plays.
    pub fn game(&self) -> &Arc<Game> {
        &self.plan.vocabulary.game
    }

    /// What it counts.
    pub fn clock(&self) -> Clock {
        self.plan.clock
    }

    /// The trace's columns, the clock's first.
    pub fn columns(&self) -> &[Watch] {
        &self.plan.columns
    }

    /// The names of those columns.
    pub fn column_names(&self) -> Vec<&str> {
        self.columns().iter().map(|column| column.name.as_str()).collect()
    }

    /// What to tell the user about cheat codes that could mean another byte.
    pub fn cheat_doubts(&self) -> &[String] {
        &self.cheats.doubts
    }

    /// The condition under which play begins, if it does not at once.
    pub fn start_condition(&self) -> Option<&Condition> {
        self.plan.boot.start.as_ref()
    }

    /// The game's tick counter, if one is known.
    pub fn counter(&self) -> Option<Variable> {
        self.plan.counter.as_ref().ok().copied()
    }

    /// How many frames have ended since power-on.
    pub fn frame(&self) -> u64 {
        self.progress.tracer.frame
    }

    /// The tick or frame that the latest frame belongs to. Before tick 1 it is 0.
    pub fn time(&self) -> u64 {
        self.progress.tracer.time()
    }

    /// The tick or frame whose buttons the coming frame has, once play has begun.
    pub fn next_time(&self) -> Option<u64> {
        self.progress.tracer.has_started().then(|| self.time() + 1)
    }

    /// The tick or frame of the first row. From a snapshot, frames keep their numbers.
    pub fn first_time(&self) -> u64 {
        if self.clock() == Clock::Frames { self.progress.first_frame + 1 } else { 1 }
    }

    /// For how many frames the tick counter has stood still.
    pub fn still_frames(&self) -> u64 {
        self.progress.tracer.still_frames
    }

    /// Whether the counter has stood still for longer than lag explains: a fade, a load or a pause.
    pub fn is_waiting(&self) -> bool {
        self.still_frames() > MAX_LAG_FRAMES
    }

    /// Whether an observer has stopped it part of the way through a frame.
    pub fn is_inside_frame(&self) -> bool {
        self.progress.is_inside_frame
    }

    /// The row that the latest frame completed, if any. A tick's comes when the next one begins.
    pub fn row(&self) -> Option<&Row> {
        self.latest_row().filter(|_| self.progress.tracer.has_new_row)
    }

    /// The last row so far.
    pub fn latest_row(&self) -> Option<&Row> {
        self.progress.tracer.latest_row.as_ref()
    }

    /// The tick under way as its first frame left it. That will be its row, unless it lags.
    pub fn first_sample(&self) -> Option<&Row> {
        self.progress.tracer.first_sample()
    }

    /// The frame whose picture shows a row. What a tick works out reaches the screen a frame later.
    pub fn frame_showing(&self, row: &Row) -> u64 {
        row.frames().end() + u64::from(self.clock() == Clock::Ticks)
    }

    /// Why the latest frame should be the last. Playing on is allowed, as a console does.
    pub fn halt(&self) -> Option<&Halt> {
        self.progress.halt.as_ref()
    }

    /// The fault that has crashed the game in the latest frame.
    pub fn crash(&self) -> Option<&Fault> {
        if let Some(Halt::Crash(fault)) = self.halt() { Some(fault) } else { None }
    }

    /// The allowed faults and the debug output of the latest frame, up to a crash.
    pub fn events(&self) -> &[Event] {
        &self.progress.events
    }

    /// The KDebug output of the latest frame.
    pub fn debug_output(&self) -> impl Iterator<Item = String> {
        self.events().iter().filter_map(|event| match event {
            Event::Message { text, .. } => Some(printable(text)),
            Event::Timer { cycles, .. } => Some(format!("timer: {cycles} cycles")),
            _ => None,
        })
    }

    /// That output, each line with its tick or frame.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.debug_output().map(|text| format!("{}: {text}", self.moment()))
    }

    /// `tick 12`, `frame 600`, or for what comes before the first tick `frame 3 of the boot`.
    pub fn moment(&self) -> String {
        match self.time() {
            0 => format!("frame {} of the boot", self.frame()),
            time => format!("{} {time}", self.clock().name()),
        }
    }
}

fn position_error(setup: &Setup, halt: &Halt) -> SetupError {
    let index = setup.settings.iter().rposition(|(setting, _)| *setting == Setting::Position);
    index.map_or(Blame::Profile, Blame::Setting).of()(halt)
}

#[cfg(test)]
mod tests;
