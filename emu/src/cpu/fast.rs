//! The fast path: 68000 code in ROM, decoded once.
//!
//! The [table](table) turns words into [`Instruction`]s, and the [handlers](handlers) run them. A
//! handler that meets anything but plain ROM and RAM gives up before its first side effect, and
//! the `m68k` crate runs that instruction instead. So does code in RAM or in a switched bank, and
//! an instruction that may hit a breakpoint.

mod code;
mod decoder;
mod handlers;
mod operand;
mod operations;
mod table;
mod wait_loop;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use mdspiral_jit::m68k::{Instruction, Operand, Operation};

use super::{Cpu, TRACE};
use crate::bus::Bus;
use crate::observer::{Observer, Watch};
use code::Block;
pub(crate) use code::Code;
use handlers::Flow;

/// Why the fast path stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The deadline has come, or an interrupt may be due.
    ToScheduler,
    /// The next instruction is one for the `m68k` crate.
    HandOver,
}

/// Runs up to the bus's deadline at most, which must lie ahead.
#[inline]
pub(crate) fn run(cpu: &mut Cpu, bus: &mut Bus, code: &Code, observer: &mut Observer) -> Exit {
    if cpu.system & TRACE != 0 || cpu.stale_prefetch.is_some() {
        return Exit::HandOver;
    }
    let allowance = i32::try_from(bus.deadline_cycle - bus.clock.cycle - 1).unwrap_or(i32::MAX);
    let mut budget = allowance;
    let exit = loop {
        let Some(block) = code.block_at(cpu.pc, &bus.memory) else { break Exit::HandOver };
        if let ControlFlow::Break(exit) = interpret(block, cpu, bus, observer, &mut budget) {
            break exit;
        }
    };
    bus.clock.cycle += u64::from(allowance.abs_diff(budget));
    exit
}

/// The instruction at `pc`, wherever that is.
pub(crate) fn decode(pc: u32, memory: &crate::memory::Memory) -> Instruction {
    decoder::Decoder::decode(decoder::Source::around(pc, memory), pc).0
}

/// Runs a block until it is left or `budget` is overdrawn.
#[inline(always)]
fn interpret(
    block: &Block,
    cpu: &mut Cpu,
    bus: &mut Bus,
    observer: &mut Observer,
    budget: &mut i32,
) -> ControlFlow<Exit> {
    for (instruction, handler) in block {
        if observer.watch.as_ref().is_some_and(|watch| may_hit(watch, cpu, instruction)) {
            return ControlFlow::Break(Exit::HandOver);
        }
        let Some(flow) = handler(cpu, &mut bus.memory, instruction, budget) else {
            return ControlFlow::Break(Exit::HandOver);
        };
        observer.cover(instruction.pc);
        *budget -= i32::from(instruction.cycles);
        cpu.pc = match flow {
            Flow::Next => instruction.next_pc,
            Flow::Jump(target) | Flow::NewStatus(target) => target,
        };
        match flow {
            _ if *budget < 0 => return ControlFlow::Break(Exit::ToScheduler),
            Flow::Next => {}
            Flow::NewStatus(_)
                if cpu.system & TRACE != 0 || cpu.accepts_interrupt(bus.vdp.interrupt_level()) =>
            {
                return ControlFlow::Break(Exit::ToScheduler);
            }
            Flow::Jump(_) | Flow::NewStatus(_) => break,
        }
    }
    ControlFlow::Continue(())
}

/// Errs on the side of yes: the exact 68000 then finds out.
fn may_hit(watch: &Watch, cpu: &Cpu, instruction: &Instruction) -> bool {
    let Instruction { pc, operation, source, destination, .. } = instruction;
    if watch.stops_before(*pc) {
        return true;
    }
    if !watch.has_ranges() || source.in_memory().or(destination.in_memory()).is_none() {
        return false;
    }
    let longs = match (operation, source, destination) {
        (Operation::MovemToMemory, Operand::Immediate(list), _) => list.count_ones(),
        (Operation::MovemToRegisters, _, Operand::Immediate(list)) => list.count_ones() + 1,
        (Operation::Rte, ..) => 2,
        _ => 1,
    };
    // The source may step a register that the destination uses.
    let mut stepped = cpu.clone();
    stepped.step_past(source);
    let touches = |cpu: &Cpu, operand: &Operand, reads, writes| {
        operand.in_memory().is_some_and(|address| {
            let (start, kinds) = (cpu.locate(address), Watch::mask(address, reads, writes));
            (0..longs).any(|long| watch.near(start.wrapping_add(4 * long)) & kinds != 0)
        })
    };
    touches(cpu, source, true, false)
        || touches(&stepped, destination, operation.reads_destination(), operation.stores())
}
