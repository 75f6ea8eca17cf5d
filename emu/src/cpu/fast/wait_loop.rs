//! Loops that only wait for an interrupt, known by their shape.
//!
//! Such a loop loads from memory, tests, and branches back. Nothing else writes memory before the
//! deadline, so once it has gone round, every further round leaves the same registers and flags.

use mdspiral_jit::m68k::{Instruction, Operand, Operation};

use super::decoder::{Decoder, Role, Source};

pub(super) const MAX_BODY_BYTES: u32 = 24;

/// The [`Operation::Wait`] that `branch` is, if it closes such a loop in a block from `block_start`.
pub(super) fn recognise(
    branch: &Instruction,
    block_start: u32,
    source: Source,
) -> Option<Operation> {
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
    // A block that was entered in mid-loop has not seen the tests that the branch depends on.
    let skips = block_start == head;
    (pc == branch.pc).then_some(Operation::Wait { condition, round_cycles, skips })
}
