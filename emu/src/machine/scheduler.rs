//! The order in which things happen.
//!
//! The 68000 leads. It runs up to a deadline, the next time at which another chip could affect it,
//! and the other chips catch up only then or when it touches them.

use super::Machine;
use crate::cpu::{Activity, fast};
use crate::observer::AccessLog;
use crate::{Picture, StepKind};

/// How far one call of [`Machine::advance`] may go.
pub(super) enum Pace<'a> {
    /// As far as the shortcuts and the breakpoints allow.
    Free,
    /// One instruction, whose accesses are logged. Breakpoints are ignored.
    Single(&'a mut AccessLog),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Output {
    has_picture: bool,
}

impl Machine {
    /// Lets the other chips catch up if the deadline has come, and says whether blanking has started.
    #[inline]
    pub(super) fn is_frame_due(&mut self) -> bool {
        self.bus.clock.cycle >= self.bus.deadline_cycle && self.reach_deadline()
    }

    fn reach_deadline(&mut self) -> bool {
        let bus = &mut self.bus;
        if bus.clock.now_mclk() >= bus.sound_link.next_catch_up_mclk() {
            bus.run_z80();
        }
        bus.vdp.run_until(bus.clock.now_mclk());
        if bus.vdp.vblank_count() > bus.frames_finished {
            return true;
        }
        let deadline_cycle =
            bus.clock.cycle_at(bus.vdp.next_event_mclk().min(bus.sound_link.next_catch_up_mclk()));
        bus.deadline_cycle = deadline_cycle.max(bus.clock.cycle + 1);
        false
    }

    /// Starts the picture and the sound, unless an earlier call in this frame has.
    pub(super) fn begin_output(&mut self, picture: Option<&mut Picture>, listening: bool) {
        if self.output.is_none() || listening {
            self.bus.sound.begin_frame(listening);
        }
        let output = self.output.get_or_insert_default();
        if let Some(picture) = picture
            && !std::mem::replace(&mut output.has_picture, true)
        {
            self.bus.vdp.begin_picture(std::mem::take(picture));
        }
    }

    pub(super) fn finish_frame(
        &mut self,
        picture: Option<&mut Picture>,
        samples: Option<&mut Vec<[i16; 2]>>,
    ) {
        let now_mclk = self.bus.run_z80();
        self.bus.sound.end_frame(now_mclk, samples);
        self.bus.schedule_z80_interrupt();
        self.bus.check_sprite_list();
        self.bus.frames_finished += 1;
        if self.output.take().is_some_and(|output| output.has_picture) {
            let finished = self.bus.vdp.end_picture();
            if let Some(picture) = picture {
                *picture = finished;
            }
        }
    }

    /// Lets the 68000 do something. The deadline must lie ahead.
    #[inline]
    pub(super) fn advance(&mut self, pace: Pace) -> StepKind {
        let Self { cpu, bus, code, observer, .. } = self;
        let is_free = matches!(pace, Pace::Free);
        let may_hurry =
            is_free && self.shortcuts && !observer.is_stepping && !bus.clock.has_exact_refresh();
        let level = bus.vdp.interrupt_level();
        if cpu.accepts_interrupt(level) {
            let is_watched = observer.watch.as_ref().is_some_and(|watch| watch.has_ranges());
            if !may_hurry
                || is_watched
                || self.auditor.is_some()
                || fast::interrupt(cpu, bus, level).is_none()
            {
                self.run_exactly(Some(level), pace);
                return StepKind::Interrupt(level);
            }
            // Nearly always, the handler can begin without another look at the other chips.
            if bus.clock.cycle >= bus.deadline_cycle
                || cpu.accepts_interrupt(bus.vdp.interrupt_level())
            {
                return StepKind::Interrupt(level);
            }
        }
        if cpu.activity != Activity::Running {
            cpu.idle_cycles += bus.deadline_cycle - bus.clock.cycle;
            bus.clock.cycle = bus.deadline_cycle;
            return StepKind::Wait;
        }
        if may_hurry && code.run(cpu, bus, observer) == fast::Exit::ToScheduler {
            return StepKind::Instruction;
        }
        let pc = cpu.pc;
        if is_free && observer.stops_before(pc, bus.clock.cycle) {
            return StepKind::Wait;
        }
        observer.cover(pc);
        self.run_exactly(None, pace);
        self.cpu.idle_cycles += self.code.wait_loop_cycles(pc, self.cpu.pc, &self.bus.memory);
        StepKind::Instruction
    }

    /// Has the `m68k` crate take the interrupt of this level, or else run one instruction.
    fn run_exactly(&mut self, interrupt_level: Option<u8>, pace: Pace) {
        let Self { cpu, bus, exact, observer, .. } = self;
        let (pc, mut own_log) = (cpu.pc, None);
        let before = self.auditor.is_some().then(|| (cpu.clone(), bus.clock.cycle));
        let mut log = match pace {
            Pace::Single(log) => Some(log),
            Pace::Free => observer.access_log().map(|log| own_log.insert(log)),
        };
        let opcode = (log.is_some() && interrupt_level.is_none()).then(|| bus.memory.word(pc));
        match interrupt_level {
            Some(level) => exact.interrupt(cpu, bus, level, log.as_deref_mut()),
            None => exact.execute(cpu, bus, log.as_deref_mut()),
        }
        if let Some(log) = log {
            log.finish(opcode.flatten(), pc, cpu.pc);
            if let Some(before) = &before {
                self.audit(before, log);
            }
        }
        if let Some(log) = &own_log {
            self.observer.review(pc, log);
        }
    }
}
