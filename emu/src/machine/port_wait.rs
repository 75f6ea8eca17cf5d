//! Skipping a loop that polls the VDP: for a line, as Airstriker does, or for blanking, as SGDK does.
//!
//! Each read goes to the `m68k` crate, but what the loop looks at stands still for a known time. So
//! once a round has changed nothing, the others within that time will go round too.

use super::Machine;
use super::scheduler::Pace;
use crate::bus::{Bus, Poll};
use crate::cpu::{Activity, fast};
use crate::memory::Memory;

impl Machine {
    /// Follows the instruction at `reader_pc`, which has just made `poll`.
    #[inline(never)]
    pub(super) fn skip_port_wait(&mut self, reader_pc: u32, poll: Poll) {
        let Self { cpu, bus, observer, .. } = self;
        let may_skip = (poll == Poll::Line || branches_on_vblank_flag(cpu.pc, &bus.memory))
            && cpu.activity == Activity::Running
            && !cpu.accepts_interrupt(bus.vdp.interrupt_level())
            && !bus.sound_link.watches_vdp()
            && observer.watch.as_ref().is_none_or(|watch| !watch.stops_before(reader_pc));
        while may_skip
            && self.bus.clock.cycle < self.bus.deadline_cycle
            && self.observer.hits.is_empty()
        {
            let Self { cpu, bus, code, observer, .. } = self;
            let (registers, start_cycle, idle_cycles) =
                (cpu.snapshot(), bus.clock.cycle, cpu.idle_cycles);
            if fast::run(cpu, bus, code, observer) == fast::Exit::ToScheduler || cpu.pc != reader_pc
            {
                return;
            }
            self.run_exactly(None, Pace::Free);
            let Self { cpu, bus, observer, .. } = self;
            let round_cycles = bus.clock.cycle - start_cycle;
            // Only a loop of the waiting shape counts as idle, and such a loop writes nothing.
            let only_waited = cpu.idle_cycles - idle_cycles == round_cycles;
            if bus.poll.take() != Some(poll) || !only_waited || !observer.hits.is_empty() {
                return;
            }
            if cpu.snapshot() == registers {
                let skipped_cycles = rounds_to_skip(bus, poll, round_cycles) * round_cycles;
                bus.clock.cycle += skipped_cycles;
                cpu.idle_cycles += skipped_cycles;
            }
        }
    }
}

fn rounds_to_skip(bus: &Bus, poll: Poll, round_cycles: u64) -> u64 {
    // Reading the status clears the sprite flags, so a real read must precede the last one.
    let (steady_until_mclk, real_rounds) = match poll {
        Poll::Line => (bus.vdp.line_end_mclk(), 0),
        Poll::Status => (bus.vdp.vblank_flag_steady_until_mclk(), 1),
    };
    // The last read before the deadline is real, since it sets the VDP's time.
    let last_read_cycle = bus.deadline_cycle.saturating_sub(round_cycles);
    let end_cycle = bus.clock.cycle_at(steady_until_mclk).min(last_read_cycle);
    (end_cycle.saturating_sub(bus.clock.cycle) / round_cycles).saturating_sub(real_rounds)
}

/// Whether `btst #3,Dn` and `bne` or `beq` stand at `pc`. Other bits of the status change too often.
fn branches_on_vblank_flag(pc: u32, memory: &Memory) -> bool {
    matches!(memory.aligned(pc), Some([0x08, 0..8, 0, 3, 0x66 | 0x67]))
}
