//! The blocks of a ROM, decoded when first reached and shared by all clones of a machine.

use std::sync::{Arc, OnceLock};

use mdspiral_jit::m68k::{Instruction, Operand, Operation};

use super::decoder::{Decoder, Source};
use super::handlers::{Handler, handler_for};
use super::wait_loop;
use crate::memory::Memory;

const MAX_INSTRUCTIONS_IN_BLOCK: usize = 32;
const WORDS_IN_SECTION: usize = 256;

/// Instructions that follow each other in memory, up to the first that never goes on to the next.
pub(super) type Block = [(Instruction, Handler)];

type Section = OnceLock<Box<[OnceLock<Box<Block>>; WORDS_IN_SECTION]>>;

#[derive(Clone)]
pub(crate) struct Code(Arc<[Section]>);

impl Code {
    pub(crate) fn new(memory: &Memory) -> Self {
        let sections = (memory.cartridge.rom().length as usize).div_ceil(2 * WORDS_IN_SECTION);
        Self(std::iter::repeat_with(Section::new).take(sections).collect())
    }

    /// The block that starts at `pc`, unless the code there is not of the kind that is decoded.
    #[inline(always)]
    pub(super) fn block_at(&self, pc: u32, memory: &Memory) -> Option<&Block> {
        if pc & 1 != 0 || !memory.cartridge.is_unswitched(pc) {
            return None;
        }
        let word = pc as usize / 2;
        let section = self.0.get(word / WORDS_IN_SECTION)?;
        let blocks =
            section.get_or_init(|| Box::new([const { OnceLock::new() }; WORDS_IN_SECTION]));
        Some(blocks[word % WORDS_IN_SECTION].get_or_init(|| decode_block(pc, memory)))
    }

    /// The cycles of one round, if the step from `branch` to `target` closed a waiting loop.
    #[inline]
    pub(crate) fn wait_loop_cycles(&self, branch: u32, target: u32, memory: &Memory) -> u64 {
        if branch.wrapping_sub(target) > wait_loop::MAX_BODY_BYTES {
            return 0;
        }
        match self.block_at(branch, memory) {
            Some(
                [
                    (
                        Instruction {
                            operation: Operation::Wait { round_cycles, .. }, source, ..
                        },
                        _,
                    ),
                    ..,
                ],
            ) if *source == Operand::Immediate(target) => (*round_cycles).into(),
            _ => 0,
        }
    }
}

fn decode_block(start: u32, memory: &Memory) -> Box<Block> {
    let source = Source::around(start, memory);
    let decode = |pc| {
        let (mut instruction, _) = Decoder::decode(source, pc);
        instruction.operation =
            wait_loop::recognise(&instruction, start, source).unwrap_or(instruction.operation);
        instruction
    };
    std::iter::successors(Some(decode(start)), |last| {
        last.falls_through().then(|| decode(last.next_pc))
    })
    .take(MAX_INSTRUCTIONS_IN_BLOCK)
    .map(|instruction| (instruction, handler_for(&instruction)))
    .collect()
}
