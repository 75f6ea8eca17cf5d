//! The blocks of a ROM, decoded when first reached.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use mdspiral_jit::m68k::{Instruction, Operation};

use super::decoder::{Decoder, Source};
use super::handlers::{Handler, handler_for};
use super::wait_loop::{self, WaitLoop};
use crate::memory::Memory;

const MAX_INSTRUCTIONS_IN_BLOCK: usize = 32;
const WORDS_IN_SECTION: usize = 256;

/// Instructions that follow each other in memory, up to the first that never goes on to the next or
/// closes a waiting loop.
pub(super) struct Block {
    pub(super) instructions: Box<[(Instruction, Handler)]>,
    pub(super) wait_loop: Option<WaitLoop>,
    /// How often it has been interpreted, until that is often enough to compile it.
    pub(super) visits: AtomicU32,
}

type Section = OnceLock<Box<[OnceLock<Block>; WORDS_IN_SECTION]>>;

pub(super) struct Blocks(Box<[Section]>);

impl Blocks {
    pub(super) fn new(memory: &Memory) -> Self {
        let sections = (memory.cartridge.rom().length as usize).div_ceil(2 * WORDS_IN_SECTION);
        Self(std::iter::repeat_with(Section::new).take(sections).collect())
    }

    /// The block that starts at `pc`, unless the code there is not of the kind that is decoded.
    #[inline(always)]
    pub(super) fn at(&self, pc: u32, memory: &Memory) -> Option<&Block> {
        if pc & 1 != 0 || !memory.cartridge.is_unswitched(pc) {
            return None;
        }
        Some(self.slot(pc)?.get_or_init(|| Block::decode(pc, memory)))
    }

    /// The block that has been decoded at `pc`, whichever bank is there now.
    pub(super) fn decoded_at(&self, pc: u32) -> Option<&Block> {
        self.slot(pc)?.get()
    }

    #[inline(always)]
    fn slot(&self, pc: u32) -> Option<&OnceLock<Block>> {
        let word = pc as usize / 2;
        let section = self.0.get(word / WORDS_IN_SECTION)?;
        let slots = section.get_or_init(|| Box::new([const { OnceLock::new() }; WORDS_IN_SECTION]));
        Some(&slots[word % WORDS_IN_SECTION])
    }
}

impl Block {
    fn decode(start: u32, memory: &Memory) -> Self {
        let source = Source::around(start, memory);
        let decode = |pc| {
            let (mut instruction, _) = Decoder::decode(source, pc);
            instruction.operation =
                wait_loop::recognise(&instruction, source).unwrap_or(instruction.operation);
            instruction
        };
        let instructions = std::iter::successors(Some(decode(start)), |last| {
            let goes_on = last.falls_through() && !matches!(last.operation, Operation::Wait { .. });
            goes_on.then(|| decode(last.next_pc))
        });
        let instructions: Vec<_> = instructions.take(MAX_INSTRUCTIONS_IN_BLOCK).collect();
        Self {
            wait_loop: WaitLoop::of(&instructions),
            instructions: instructions
                .iter()
                .map(|instruction| (*instruction, handler_for(instruction)))
                .collect(),
            visits: AtomicU32::new(0),
        }
    }

    pub(super) fn first(&self) -> &Instruction {
        &self.instructions[0].0
    }
}
