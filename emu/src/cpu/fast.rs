//! The fast path: 68000 code, decoded once.
//!
//! The [table](table) turns words into [`Instruction`]s. The [handlers](handlers) run those that touch
//! only ROM and RAM, and [`ports`] the usual accesses to chips. Code that runs often is
//! [compiled](compiler). Whatever would raise an exception, hit a breakpoint or is just rare is given
//! up before its first side effect, and the `m68k` crate runs that instruction instead.

mod blocks;
mod compiler;
mod decoder;
mod handlers;
mod interrupt;
mod movable;
mod operand;
mod operations;
mod ports;
mod run;
mod table;
mod wait_loop;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use mdspiral_jit::m68k::{self, Instruction, Operand, Operation};

use super::{Cpu, TRACE};
use crate::bus::Bus;
use crate::memory::Memory;
use crate::observer::Observer;
use blocks::Blocks;
use compiler::{Compiler, Version};
pub(crate) use interrupt::interrupt;
use movable::Movable;
use run::Run;

/// Why the fast path stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The deadline has come, or an interrupt may be due.
    ToScheduler,
    /// The next instruction is one for the `m68k` crate.
    HandOver,
}

/// The instruction at `pc`, wherever that is.
pub(crate) fn decode(pc: u32, memory: &Memory) -> Instruction {
    decoder::Decoder::decode(decoder::Source::around(pc, memory), pc).0
}

/// The decoded and compiled code of a ROM. Clones share it, and it is no part of a machine's state.
#[derive(Clone)]
pub(crate) struct Code {
    shared: Arc<(Blocks, Compiler)>,
    /// The one that was last used.
    version: Arc<Version>,
    /// Where the last deadline fell. That is as good as random, so it is no place to compile from.
    interrupted_pc: u32,
    movable: Movable,
}

impl Code {
    pub(crate) fn new(memory: &Memory) -> Self {
        let shared = Arc::new((Blocks::new(memory), Compiler::default()));
        Self { shared, version: Arc::default(), interrupted_pc: 0, movable: Movable::default() }
    }

    /// Runs up to the bus's deadline at most, which must lie ahead.
    #[inline]
    pub(crate) fn run(&mut self, cpu: &mut Cpu, bus: &mut Bus, observer: &mut Observer) -> Exit {
        if cpu.system & TRACE != 0 || cpu.stale_prefetch.is_some() {
            return Exit::HandOver;
        }
        if !self.version.suits(&bus.memory, observer) {
            self.version = self.shared.1.version_for(&bus.memory, observer);
        }
        let (mut run, mut budget) = Run::begin(cpu, bus, observer);
        let exit = loop {
            if let Break(exit) = self.run_some(&mut run, &mut budget) {
                break exit;
            }
        };
        if exit == Exit::ToScheduler && !run.was_cut_short() {
            self.interrupted_pc = run.cpu.pc;
        }
        run.end(budget);
        exit
    }

    /// Runs one block, or compiled code for as long as that goes on.
    #[inline(always)]
    fn run_some(&mut self, run: &mut Run, budget: &mut i32) -> ControlFlow<Exit> {
        let ((blocks, compiler), pc) = (&*self.shared, run.cpu.pc);
        let Some(mut block) = blocks.at(pc, &run.bus.memory) else {
            return match self.movable.next(run.cpu, &run.bus.memory) {
                Some((instruction, handler)) => run.interpret_one(instruction, handler, budget),
                None => Break(Exit::HandOver),
            };
        };
        if let Some(wait_loop) = block.wait_loop {
            return run.wait(block, wait_loop, budget);
        }
        let level = run.bus.vdp.interrupt_level();
        match self.version.compiled().and_then(|compiled| compiled.run(run, pc, level, budget)) {
            None if pc == self.interrupted_pc => {}
            None => compiler.note_visit(block, blocks, &self.version, &run.bus.memory),
            Some(m68k::Exit::Interpreted) => return run.outcome,
            Some(m68k::Exit::Uncompiled(pc)) => return run.arrive(pc, *budget),
            Some(m68k::Exit::Declined(pc)) => {
                run.arrive(pc, *budget)?;
                block = blocks.at(pc, &run.bus.memory).map_or(Break(Exit::HandOver), Continue)?;
            }
        }
        run.interpret_block(&block.instructions, budget)
    }

    /// The cycles of one round, if the step from `branch` to `target` closed a waiting loop.
    #[inline]
    pub(crate) fn wait_loop_cycles(&self, branch: u32, target: u32, memory: &Memory) -> u64 {
        if branch.wrapping_sub(target) > wait_loop::MAX_BODY_BYTES {
            return 0;
        }
        match self.shared.0.at(branch, memory).map(|block| block.first()) {
            Some(&Instruction {
                operation: Operation::Wait { round_cycles, .. }, source, ..
            }) if source == Operand::Immediate(target) => round_cycles.into(),
            _ => 0,
        }
    }
}
