//! Turning frames into ticks, and ticks into rows. docs/traces.md states the rules.

use std::sync::Arc;

use crate::clock::Clock;
use crate::console::Console;
use crate::objects::LatestSearch;
use crate::row::{Layout, Row};
use crate::variable::Variable;
use crate::watch::Source;

/// A counter that stands still for longer than this is waiting for a fade or a load, not lagging.
pub(crate) const MAX_LAG_FRAMES: u64 = 8;

/// Looks at a console after each frame.
#[derive(Clone, Debug)]
pub(crate) struct Tracer {
    clock: Clock,
    pub(crate) layout: Arc<Layout>,
    /// The game's tick counter, and its value after the latest frame.
    counter: Option<(Variable, i64)>,
    /// Whether play has begun. Ticks count only from then on.
    has_started: bool,
    pub(crate) frame: u64,
    ticks: u64,
    /// Frames since the counter last stepped.
    pub(crate) still_frames: u64,
    /// The console's busy cycles after the latest frame, and before the current row's first.
    busy_cycles: u64,
    busy_cycles_before_row: u64,
    open_tick: Option<OpenTick>,
    pub(crate) latest_row: Option<Row>,
    /// Whether the latest frame completed that row.
    pub(crate) has_new_row: bool,
}

/// A tick whose row is not known yet, since the counter has not changed again.
#[derive(Clone, Debug)]
struct OpenTick {
    first_sample: Row,
    /// The latest one, if the tick has taken more than a frame.
    later_sample: Option<Row>,
}

impl Tracer {
    pub(crate) fn new(
        clock: Clock,
        layout: Layout,
        counter: Option<Variable>,
        console: &impl Console,
    ) -> Self {
        Self {
            clock,
            layout: Arc::new(layout),
            counter: counter.map(|counter| (counter, counter.read(console))),
            has_started: false,
            frame: console.frame(),
            ticks: 0,
            still_frames: 0,
            busy_cycles: console.busy_cycles(),
            busy_cycles_before_row: console.busy_cycles(),
            open_tick: None,
            latest_row: None,
            has_new_row: false,
        }
    }

    pub(crate) fn start(&mut self) {
        (self.has_started, self.still_frames) = (true, 0);
    }

    pub(crate) fn has_started(&self) -> bool {
        self.has_started
    }

    /// The tick or frame that the latest frame belongs to. Before tick 1 it is 0.
    pub(crate) fn time(&self) -> u64 {
        match self.clock {
            Clock::Frames => self.frame,
            Clock::Ticks => self.ticks,
        }
    }

    /// The first sample of the tick under way.
    pub(crate) fn first_sample(&self) -> Option<&Row> {
        self.open_tick.as_ref().map(|tick| &tick.first_sample)
    }

    /// Looks at the frame that has just ended.
    pub(crate) fn sample(&mut self, console: &impl Console) {
        let counter_changed = self.follow_clocks(console);
        if self.clock == Clock::Frames {
            self.complete(self.take_sample(console));
        } else if self.has_started {
            self.follow_tick(counter_changed, console);
        }
    }

    /// Takes the place of [`Self::sample`] after a crash, whose frame is no row.
    pub(crate) fn give_up(&mut self, console: &impl Console) {
        self.follow_clocks(console);
        if let Some(tick) = self.open_tick.take() {
            self.complete(tick.latest_sample());
        }
    }

    /// The value that a source has now.
    pub(crate) fn read(&self, source: &Source, console: &impl Console) -> i64 {
        self.read_sharing(source, console, &LatestSearch::default())
    }

    fn read_sharing(&self, source: &Source, console: &impl Console, latest: &LatestSearch) -> i64 {
        let count = match source {
            Source::Memory(variable) => return variable.read(console),
            Source::Objects(search, question) => return latest.answer(search, question, console),
            Source::Previous(inner) => {
                let before = self.latest_row.as_ref().and_then(|row| row.get(inner));
                return before.unwrap_or_else(|| self.read(inner, console));
            }
            Source::Register(register) => {
                console.registers().map_or(0, |registers| register.read(&registers)).into()
            }
            Source::Frame => self.frame,
            Source::Tick => self.ticks,
            Source::Cycles => self.busy_cycles.saturating_sub(self.busy_cycles_before_row),
            Source::Lag if self.clock == Clock::Frames => self.still_frames.min(1),
            Source::Lag => self.still_frames,
        };
        count.cast_signed()
    }

    /// Returns whether the counter has changed. Any change but a step of one is a restart.
    fn follow_clocks(&mut self, console: &impl Console) -> bool {
        let (mut changed, mut stepped) = (false, false);
        if let Some((counter, value)) = &mut self.counter {
            let before = std::mem::replace(value, counter.read(console));
            changed = *value != before;
            stepped = self.has_started && counter.value_type.is_step(before, *value);
        }
        self.has_new_row = false;
        self.frame = console.frame();
        self.ticks += u64::from(stepped);
        self.still_frames = if stepped { 0 } else { self.still_frames + 1 };
        if stepped || self.clock == Clock::Frames {
            self.busy_cycles_before_row = self.busy_cycles;
        }
        self.busy_cycles = console.busy_cycles();
        changed
    }

    fn follow_tick(&mut self, counter_changed: bool, console: &impl Console) {
        match self.open_tick.take() {
            Some(tick) if counter_changed => self.complete(tick.latest_sample()),
            Some(tick) if self.still_frames > MAX_LAG_FRAMES => self.complete(tick.first_sample),
            Some(tick) => {
                let later_sample = Some(self.take_sample(console));
                self.open_tick = Some(OpenTick { later_sample, ..tick });
            }
            None => {}
        }
        if self.still_frames == 0 {
            let first_sample = self.take_sample(console);
            self.open_tick = Some(OpenTick { first_sample, later_sample: None });
        }
    }

    fn take_sample(&self, console: &impl Console) -> Row {
        let lag_frames = if self.clock == Clock::Ticks { self.still_frames } else { 0 };
        let frames = self.frame - lag_frames..=self.frame;
        let latest = LatestSearch::default();
        Row::sample(&self.layout, frames, console, |it| self.read_sharing(it, console, &latest))
    }

    fn complete(&mut self, row: Row) {
        (self.latest_row, self.has_new_row) = (Some(row), true);
    }
}

impl OpenTick {
    fn latest_sample(self) -> Row {
        self.later_sample.unwrap_or(self.first_sample)
    }
}
