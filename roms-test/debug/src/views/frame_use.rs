//! What the 68000 and DMA did in one frame, against the lines of the screen.

use std::ops::{ControlFlow, Range};

use mdspiral_emu::{BeamPosition, Dma, DmaKind, Machine, Step};
use mdspiral_game::Game;
use mdspiral_run::Observers;

use super::Scene;
use crate::calls::{Call, CallStack};
use crate::code;
use crate::table::aligned;

pub(super) const LINE_MCLK: u64 = 3420;
pub(super) const MAX_DEPTH: usize = 6;
/// The text lists calls this deep that take a line or more.
const LISTED_DEPTH: usize = 2;

/// Times are master clocks since the line on which the frame began.
pub(super) struct FrameUse {
    pub(super) frame: u64,
    pub(super) first_line: u64,
    pub(super) lines: u64,
    pub(super) display_lines: u64,
    /// In the order in which they began.
    pub(super) spans: Vec<Span>,
    pub(super) waits: Vec<Range<u64>>,
    pub(super) transfers: Vec<Transfer>,
}

/// A stretch in one routine and its callees. An interrupt cuts it in two.
pub(super) struct Span {
    pub(super) name: String,
    pub(super) routine: u32,
    pub(super) depth: usize,
    pub(super) mclk: Range<u64>,
    work_cycles: i64,
}

pub(super) struct Transfer {
    pub(super) mclk: Range<u64>,
    pub(super) dma: Dma,
    description: String,
}

/// Follows the steps of the frame.
struct Meter<'a> {
    game: &'a Game,
    measured: FrameUse,
    stack: CallStack,
    /// The calls that have a span under way, each with that span's index.
    open: Vec<(Call, usize)>,
    now_mclk: u64,
    idle_cycles: u64,
}

impl FrameUse {
    pub(super) fn measure(scene: &Scene) -> Self {
        let (timeline, frame, mut stack) = (scene.timeline, scene.frame(), CallStack::default());
        // The frame before shows which calls are under way as this one begins.
        let mut session = match frame - 1 > timeline.origin().frame() {
            true => timeline.step_through(frame - 1, |step, session| {
                stack.follow(step, session.console());
                ControlFlow::Continue(())
            }),
            false => timeline.origin().clone(),
        };
        session.console_mut().log_dma(true);
        let mut meter = Meter::new(scene.now.game(), frame, stack, session.console());
        let mut observe = |step: &Step, session: &mdspiral_run::Session| {
            meter.add(step, session.console());
            ControlFlow::Continue(())
        };
        let observers = Observers { steps: Some(&mut observe), ..Observers::default() };
        session.observe_frame(&timeline.input_of(frame), observers);
        session.console_mut().take_dma_log().into_iter().for_each(|dma| meter.add_dma(dma));
        meter.measured
    }

    pub(super) fn line_at(&self, mclk: u64) -> u64 {
        (self.first_line + mclk / LINE_MCLK) % self.lines
    }

    /// The share of the frame that the 68000 did not spend waiting.
    pub(super) fn heading(&self) -> String {
        let waited: u64 = self.waits.iter().map(|wait| wait.end - wait.start).sum();
        let busy = 100 - (100 * waited / (self.lines * LINE_MCLK)).min(100);
        let bytes: u32 = self.transfers.iter().map(|transfer| transfer.dma.bytes).sum();
        format!("frame {}: the 68000 works {busy}% of it, and DMA moves {bytes} bytes", self.frame)
    }

    pub(super) fn text(&self) -> String {
        let row = |mclk: &Range<u64>, cycles: String, what: String| {
            let lines = (mclk.end - mclk.start) as f64 / LINE_MCLK as f64;
            (
                mclk.start,
                vec![self.line_at(mclk.start).to_string(), format!("{lines:.1}"), cycles, what],
            )
        };
        let is_listed =
            |it: &&Span| it.depth < LISTED_DEPTH && it.mclk.end - it.mclk.start >= LINE_MCLK;
        let spans = self.spans.iter().filter(is_listed).map(|span| {
            let name = format!("{}{}", "  ".repeat(span.depth), span.name);
            row(&span.mclk, span.work_cycles.max(0).to_string(), name)
        });
        let transfers =
            self.transfers.iter().map(|it| row(&it.mclk, "DMA".into(), it.description.clone()));
        let header = (0, ["line", "lines", "work cycles", ""].map(String::from).to_vec());
        let mut rows: Vec<_> = [header].into_iter().chain(spans).chain(transfers).collect();
        rows.sort_by_key(|(start, _)| *start);
        let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
        format!("{}\n{}", self.heading(), aligned(&rows, &[3]))
    }

    fn time_of(&self, beam: BeamPosition) -> u64 {
        let line = (u64::from(beam.line) + self.lines - self.first_line) % self.lines;
        line * LINE_MCLK + u64::from(beam.mclk)
    }
}

impl<'a> Meter<'a> {
    fn new(game: &'a Game, frame: u64, stack: CallStack, machine: &Machine) -> Self {
        let measured = FrameUse {
            frame,
            first_line: machine.beam().line.into(),
            lines: if machine.region().is_pal() { 313 } else { 262 },
            display_lines: machine.vdp_layout().lines as u64,
            spans: Vec::new(),
            waits: Vec::new(),
            transfers: Vec::new(),
        };
        let (now_mclk, idle_cycles) = (measured.time_of(machine.beam()), machine.idle_cycles());
        Self { game, measured, stack, open: Vec::new(), now_mclk, idle_cycles }
    }

    fn add(&mut self, step: &Step, machine: &Machine) {
        const CYCLE_MCLK: u64 = 7;
        self.open_spans();
        let time = self.measured.time_of(machine.beam());
        // The last step reaches round into the line on which the frame began.
        let has_wrapped = time < self.now_mclk;
        self.now_mclk = if has_wrapped { self.measured.lines * LINE_MCLK } else { time };
        let idle_before = std::mem::replace(&mut self.idle_cycles, machine.idle_cycles());
        let waited = self.idle_cycles - idle_before;
        for &(_, index) in &self.open {
            let span = &mut self.measured.spans[index];
            span.mclk.end = self.now_mclk;
            // A waiting loop's closing branch is idle for the whole round, whose rest is paid back.
            span.work_cycles += step.cycles.cast_signed() - waited.cast_signed();
        }
        if waited > 0 {
            let start = self.now_mclk.saturating_sub(waited * CYCLE_MCLK);
            // Memory refresh leaves small gaps between the rounds.
            match self.measured.waits.last_mut().filter(|last| last.end + 8 * CYCLE_MCLK >= start) {
                Some(last) => last.end = self.now_mclk,
                None => self.measured.waits.push(start..self.now_mclk),
            }
        }
        self.stack.follow(step, machine);
    }

    /// An interrupt has nothing to do with what it breaks into, so it starts from the top.
    fn open_spans(&mut self) {
        let calls = self.stack.open();
        let root = calls.iter().rposition(|call| call.interrupt.is_some()).unwrap_or(0);
        let calls = &calls[root..calls.len().min(root + MAX_DEPTH)];
        let kept = self.open.iter().zip(calls).take_while(|((old, _), new)| old == *new).count();
        self.open.truncate(kept);
        for (depth, &call) in calls.iter().enumerate().skip(kept) {
            self.open.push((call, self.measured.spans.len()));
            let (name, mclk) =
                (code::routine_name(self.game, call.to), self.now_mclk..self.now_mclk);
            self.measured.spans.push(Span { name, routine: call.to, depth, mclk, work_cycles: 0 });
        }
    }

    fn add_dma(&mut self, dma: Dma) {
        let source = match dma.kind {
            DmaKind::Transfer => code::data(self.game, dma.source),
            DmaKind::Fill => format!("the word ${:04X}", dma.source),
            DmaKind::Copy => format!("vram+${:X}", dma.source),
        };
        let chip = dma.chip.map_or("nowhere", |chip| chip.name());
        let (Dma { bytes, destination, .. }, by) = (dma, code::place(self.game, dma.pc));
        let description =
            format!("{bytes} bytes from {source} to {chip}+${destination:X}, by {by}");
        let start = self.measured.time_of(dma.start);
        self.measured.transfers.push(Transfer {
            mclk: start..start + dma.duration_mclk,
            dma,
            description,
        });
    }
}
