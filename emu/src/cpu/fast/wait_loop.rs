//! Loops that only wait, known by their shape.
//!
//! Such a loop loads, tests, and branches back. Nothing else writes memory before the deadline, so
//! once it has gone round, every further round leaves the same registers and flags. So does a loop
//! that polls the VDP, for as long as what it looks at stands still: Airstriker waits for a line in
//! that way, and SGDK for blanking.

use mdspiral_jit::m68k::{Instruction, Operand, Operation, Size};

use super::decoder::{Decoder, Role, Source};
use super::ports::PortReads;
use crate::bus::Bus;

const STATUS: u32 = 0xC0_0004;
const V_COUNTER: u32 = 0xC0_0008;
const VBLANK_BIT: u32 = 3;

pub(super) const MAX_BODY_BYTES: u32 = 24;

/// The [`Operation::Wait`] that `branch` is, if it closes such a loop.
pub(super) fn recognise(branch: &Instruction, source: Source) -> Option<Operation> {
    let (Operation::Bcc(condition), Operand::Immediate(head)) = (branch.operation, branch.source)
    else {
        return None;
    };
    if branch.pc.wrapping_sub(head) > MAX_BODY_BYTES {
        return None;
    }
    let (mut pc, mut testing, mut round_cycles) = (head, false, Instruction::TAKEN_BRANCH_CYCLES);
    while pc < branch.pc {
        let (part, role) = Decoder::decode(source, pc);
        match role {
            Role::Load if !testing => {}
            Role::Test => testing = true,
            _ => return None,
        }
        (pc, round_cycles) = (part.next_pc, round_cycles.checked_add(part.cycles)?);
    }
    (pc == branch.pc).then_some(Operation::Wait { condition, round_cycles })
}

/// What makes a whole loop one that waits.
#[derive(Clone, Copy)]
pub(super) struct WaitLoop {
    round_cycles: u8,
    /// It is `move.w` to a register, `btst #3` of that, and the branch.
    tests_vblank_bit: bool,
}

impl WaitLoop {
    /// Only a run that starts at the head has seen all the tests that the branch depends on.
    pub(super) fn of(instructions: &[Instruction]) -> Option<Self> {
        let (head, branch) = (instructions.first()?, instructions.last()?);
        let Operation::Wait { round_cycles, .. } = branch.operation else { return None };
        let tests_vblank_bit = matches!(instructions, [load, test, _]
            if (load.operation, test.operation) == (Operation::Move, Operation::Btst)
                && (test.source, test.destination) == (Operand::Immediate(VBLANK_BIT), load.destination));
        (branch.source == Operand::Immediate(head.pc))
            .then_some(Self { round_cycles, tests_vblank_bit })
    }

    /// Leaves out the whole rounds that would repeat one which has made `reads` and ended at `now_cycle`,
    /// and returns their time. Another round always begins within `budget`, so the last read is real.
    #[inline(always)]
    pub(super) fn skip(self, reads: PortReads, bus: &mut Bus, now_cycle: u64, budget: i32) -> i32 {
        let whole_rounds = |cycles: u32| cycles - cycles % u32::from(self.round_cycles);
        let (port, steady_until_mclk) = match reads {
            PortReads::None => return whole_rounds(budget as u32) as i32,
            _ if bus.sound_link.watches_vdp() => return 0,
            PortReads::One(V_COUNTER, Size::Byte) => (V_COUNTER, bus.vdp.line_end_mclk()),
            PortReads::One(STATUS, Size::Word) if self.tests_vblank_bit => {
                (STATUS, bus.vdp.vblank_flag_steady_until_mclk())
            }
            _ => return 0,
        };
        // A read may also make the Z80 catch up.
        let steady_until_cycle =
            bus.clock.cycle_at(steady_until_mclk.min(bus.sound_link.stale_mclk()));
        let cycles =
            whole_rounds(steady_until_cycle.saturating_sub(now_cycle).min(budget as u64) as u32);
        if port == STATUS && cycles > 0 {
            // The last of these reads clears the sprite flags, which change only as a line begins.
            // The clock still shows the time of the first.
            bus.clock.cycle += u64::from(cycles);
            if bus.clock.now_mclk() >= bus.vdp.line_end_mclk() {
                bus.read_port(STATUS, 0);
            }
        }
        cycles as i32
    }
}
