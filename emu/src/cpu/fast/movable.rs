//! Code that may change or move: in RAM, or in a switched bank.
//!
//! It is interpreted one instruction at a time, and each is decoded again if its words are not what
//! they were. Most games have a jump to an interrupt's handler in RAM.

use mdspiral_jit::m68k::Instruction;

use super::handlers::{Handler, handler_for};
use crate::cpu::Cpu;
use crate::memory::{Memory, is_ram};

const SLOTS: usize = 256;
/// The most that an instruction writes.
const MOVEM_BYTES: u16 = 64;
/// The longest instruction, and the two words that are fetched after it.
const FETCHED_BYTES: u16 = 14;

struct Decoded {
    /// Its own bytes, the first highest, among those that `mask` selects.
    bytes: u128,
    mask: u128,
    instruction: Instruction,
    handler: Handler,
}

/// The instructions that were last decoded. Each machine has its own.
#[derive(Default)]
pub(super) struct Movable(Vec<Option<Decoded>>);

impl Clone for Movable {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Movable {
    /// The next instruction, unless it could overwrite words that the 68000 has already fetched.
    #[inline]
    pub(super) fn next(&mut self, cpu: &Cpu, memory: &Memory) -> Option<(&Instruction, Handler)> {
        let pc = Some(cpu.pc).filter(|pc| pc & 1 == 0)?;
        let bytes = u128::from_be_bytes(*memory.rest_of_page(pc).first_chunk()?);
        if self.0.is_empty() {
            self.0.resize_with(SLOTS, || None);
        }
        let slot = &mut self.0[pc as usize / 2 % SLOTS];
        slot.take_if(|old| old.instruction.pc != pc || old.bytes != bytes & old.mask);
        let Decoded { instruction, handler, .. } = slot.get_or_insert_with(|| {
            let instruction = super::decode(pc, memory);
            // What is left to the `m68k` crate has no length.
            let mask = !(u128::MAX >> (8 * (instruction.next_pc - pc).max(2)));
            Decoded { bytes: bytes & mask, mask, instruction, handler: handler_for(&instruction) }
        });
        let writes_nearby = instruction.destination.in_memory().is_some_and(|address| {
            // The source may step the destination's register, but not as far as the margin.
            let distance = cpu.locate(address).wrapping_sub(pc) as u16;
            address.index.is_some()
                && instruction.source.in_memory().is_some_and(|from| from.step != 0)
                || distance.wrapping_add(MOVEM_BYTES) < 2 * MOVEM_BYTES + FETCHED_BYTES
        });
        (!is_ram(pc) || !writes_nearby).then_some((instruction, *handler))
    }
}
