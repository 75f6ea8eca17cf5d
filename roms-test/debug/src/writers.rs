//! Who wrote a value in a tick.

use std::ops::ControlFlow;

use mdspiral_emu::{Breakpoints, Hit, Step, StepKind};
use mdspiral_run::{Observers, Row, Session, Timeline, Variable, Watch, stop_on_write};

use crate::code;
use crate::table::aligned;

/// A loop that writes without end must not bury the rest of the report.
const MAX_LISTED_WRITES: usize = 200;

struct Writes<'a> {
    watch: &'a Watch,
    variable: Variable,
    /// The value before the tick.
    before: i64,
    /// The writer's address, label and instruction, with the value that it left.
    listed: Vec<([String; 3], i64)>,
    unlisted: u64,
}

/// Replays the tick or frame of `row`, and lists each instruction that wrote to the watches.
pub fn explain_writes<'a>(
    timeline: &Timeline,
    row: &Row,
    watches: impl IntoIterator<Item = &'a Watch>,
) -> String {
    let mut session = timeline.visit(row.frames().start() - 1);
    let in_memory = watches.into_iter().filter_map(|watch| {
        let (variable, before) = (watch.variable()?, session.read(watch));
        Some(Writes { watch, variable, before, listed: Vec::new(), unlisted: 0 })
    });
    let mut all: Vec<Writes> = in_memory.collect();
    let mut breakpoints = Breakpoints::default();
    all.iter().for_each(|writes| stop_on_write(&mut breakpoints, writes.variable.addresses()));
    session.console_mut().set_breakpoints(&breakpoints);
    let mut observe = |step: &Step, session: &Session| {
        if !step.hits.is_empty() {
            all.iter_mut().for_each(|writes| writes.follow(step, session));
        }
        ControlFlow::Continue(())
    };
    for frame in row.frames() {
        let observers = Observers { steps: Some(&mut observe), ..Observers::default() };
        session.observe_frame(&timeline.input_of(frame), observers);
    }
    let moment = format!("{} {}", session.clock().name(), row.time());
    let pokes = timeline.input_of(*row.frames().start()).pokes;
    let describe = |writes: Writes| {
        let is_poked = pokes.iter().any(|poke| poke.variable == writes.variable);
        writes.describe(&moment, is_poked)
    };
    all.into_iter().map(describe).collect()
}

impl Writes<'_> {
    fn follow(&mut self, step: &Step, session: &Session) {
        let addresses = self.variable.addresses();
        let Some(hit) = step.hits.iter().find(|hit| code::has_written(hit, &addresses)) else {
            return;
        };
        if self.listed.len() == MAX_LISTED_WRITES {
            self.unlisted += 1;
            return;
        }
        let action = match step.kind {
            StepKind::Interrupt(level) => format!("interrupt {level}"),
            _ => code::instruction(session.game(), session.console(), step.pc),
        };
        let writer = match hit {
            Hit::ChipWrite { pc, on_z80: true, .. } => {
                [format!("${pc:04X}"), "of the Z80".into(), String::new()]
            }
            _ => [format!("${:06X}", step.pc), code::origin(session.game(), step.pc), action],
        };
        self.listed.push((writer, session.read(self.watch)));
    }

    fn describe(self, moment: &str, is_poked: bool) -> String {
        let Watch { name, unit, .. } = self.watch;
        let poked = if is_poked { ", was poked" } else { "" };
        let opening = format!("\n{name} was {}{poked}", unit.describe(self.before));
        if self.listed.is_empty() {
            return format!("{opening}, and no instruction wrote it in {moment}\n");
        }
        let line = |(writer, value): ([String; 3], i64)| {
            writer.into_iter().chain([format!("-> {}", unit.describe(value))]).collect()
        };
        let lines: Vec<Vec<String>> = self.listed.into_iter().map(line).collect();
        let rest = match self.unlisted {
            0 => String::new(),
            count => format!("  and {count} more\n"),
        };
        format!(
            "{opening}, then was written in {moment} by:\n{}{rest}",
            aligned(&lines, &[0, 1, 2, 3])
        )
    }
}
