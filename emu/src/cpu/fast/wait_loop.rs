//! Loops that only wait, known by their shape.
//!
//! Such a loop may set address registers to constants, then loads, tests, and branches back. Nothing
//! else writes memory before the deadline, so once it has gone round, every further round leaves the
//! same registers and flags. So does a loop that polls the VDP, for as long as what it looks at stands
//! still: Airstriker waits for a line in that way, and SGDK for blanking.

use mdspiral_jit::m68k::{Condition, Instruction, Operand, Operation, Size};

use super::decoder::{Decoder, Role, Source};
use super::ports::{PortReads, cycles_to_read, status_source};
use crate::bus::Bus;
use crate::cpu::Cpu;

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
    let (mut pc, mut last_role) = (head, Role::Constant);
    let mut round_cycles = Instruction::TAKEN_BRANCH_CYCLES;
    while pc < branch.pc {
        let (part, role) = Decoder::decode(source, pc);
        last_role = role.filter(|&role| role >= last_role)?;
        (pc, round_cycles) = (part.next_pc, round_cycles.checked_add(part.cycles)?);
    }
    (pc == branch.pc).then_some(Operation::Wait { condition, round_cycles })
}

/// What makes a whole loop one that waits.
#[derive(Clone, Copy)]
pub(super) struct WaitLoop {
    round_cycles: u8,
    /// How many instructions come before the loads.
    pub(super) constants: usize,
    /// If the rest is `move.w` to a register, `btst #3` of that and the branch, the bit that keeps it going.
    waits_while_bit_3: Option<bool>,
}

impl WaitLoop {
    /// Only a run that starts at the head has seen all the tests that the branch depends on.
    pub(super) fn of(instructions: &[Instruction]) -> Option<Self> {
        let (head, branch) = (instructions.first()?, instructions.last()?);
        let Operation::Wait { condition, round_cycles } = branch.operation else { return None };
        let constants =
            instructions.iter().take_while(|it| it.operation == Operation::Movea).count();
        let tests_bit_3 = matches!(&instructions[constants..], [load, test, _]
            if (load.operation, load.size, test.operation) == (Operation::Move, Size::Word, Operation::Btst)
                && (test.source, test.destination) == (Operand::Immediate(VBLANK_BIT), load.destination)
                && matches!(load.destination, Operand::Register(_)));
        let waits_while_bit_3 = match condition {
            Condition::NOT_EQUAL if tests_bit_3 => Some(true),
            Condition::EQUAL if tests_bit_3 => Some(false),
            _ => None,
        };
        (branch.source == Operand::Immediate(head.pc)).then_some(Self {
            round_cycles,
            constants,
            waits_while_bit_3,
        })
    }

    /// Leaves out the whole rounds that would repeat one which has made `reads` and ended at `now_cycle`,
    /// and returns their time. Another round always begins within `budget`, so the last read is real.
    #[inline(always)]
    pub(super) fn skip(self, reads: PortReads, bus: &Bus, now_cycle: u64, budget: i32) -> i32 {
        match reads {
            PortReads::None => self.whole_rounds(budget as u64),
            PortReads::One(V_COUNTER, Size::Byte) => {
                self.rounds_before(bus.vdp.line_end_mclk(), bus, now_cycle, budget)
            }
            _ => 0,
        }
    }

    /// As [`Self::skip`] for a loop that is about to `load` the VDP's status. It needs no first round,
    /// which matters when a line interrupt leaves time for only a few.
    #[inline(always)]
    pub(super) fn skip_status_reads(
        self,
        load: &Instruction,
        cpu: &Cpu,
        bus: &mut Bus,
        now_cycle: u64,
        budget: i32,
    ) -> Option<i32> {
        (budget >= self.round_cycles.into()).then_some(())?;
        let (waits_while, from) = (self.waits_while_bit_3?, status_source(cpu, bus, load)?);
        bus.clock.cycle = now_cycle;
        let now_mclk = bus.clock.now_mclk();
        (now_mclk < bus.sound_link.stale_mclk() && !bus.sound_link.watches_vdp()).then_some(())?;
        let steady_until_mclk = bus.vdp.vblank_flag_stays_until_mclk(waits_while, now_mclk)?;
        let cycles = Some(self.rounds_before(steady_until_mclk, bus, now_cycle, budget))
            .filter(|&it| it > 0)?;
        bus.clock.cycle +=
            cycles as u64 - u64::from(self.round_cycles) + cycles_to_read(load, from);
        bus.vdp.read_status_unseen(bus.clock.now_mclk());
        Some(cycles)
    }

    #[inline(always)]
    fn rounds_before(self, mclk: u64, bus: &Bus, now_cycle: u64, budget: i32) -> i32 {
        if bus.sound_link.watches_vdp() {
            return 0;
        }
        // A read may also make the Z80 catch up.
        let end_cycle = bus.clock.cycle_at(mclk.min(bus.sound_link.stale_mclk()));
        self.whole_rounds(end_cycle.saturating_sub(now_cycle).min(budget as u64))
    }

    #[inline(always)]
    fn whole_rounds(self, cycles: u64) -> i32 {
        (cycles as u32 - cycles as u32 % u32::from(self.round_cycles)) as i32
    }
}
