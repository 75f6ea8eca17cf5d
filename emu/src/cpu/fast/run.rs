//! The console from one deadline to the next, as the interpreter and compiled code see it.

use std::ops::ControlFlow::{self, Break, Continue};

use mdspiral_jit::m68k::{Host, Instruction, Operand, Operation, State};

use super::Exit;
use super::blocks::Block;
use super::handlers::{Flow, Handler, handler_for};
use super::ports::{self, PortReads};
use super::wait_loop::WaitLoop;
use crate::bus::Bus;
use crate::cpu::{Cpu, TRACE};
use crate::observer::{Observer, Watch};

/// Time is a budget of cycles, which is negative from the deadline on. The bus's clock is set from it
/// only for a port, and at the end.
pub(super) struct Run<'a> {
    pub(super) cpu: &'a mut Cpu,
    pub(super) bus: &'a mut Bus,
    observer: &'a mut Observer,
    /// The cycle at which the budget is zero.
    last_cycle: u64,
    port_reads: PortReads,
    /// The head of the waiting loop that has just gone round.
    repeating_pc: Option<u32>,
    /// What came of the last instruction that compiled code had interpreted.
    pub(super) outcome: ControlFlow<Exit>,
}

impl<'a> Run<'a> {
    /// Also returns the budget.
    #[inline(always)]
    pub(super) fn begin(
        cpu: &'a mut Cpu,
        bus: &'a mut Bus,
        observer: &'a mut Observer,
    ) -> (Self, i32) {
        // Far more than a frame, and far from overflowing.
        const MAX_BUDGET: u64 = 1 << 30;
        let budget = (bus.deadline_cycle - bus.clock.cycle - 1).min(MAX_BUDGET);
        let last_cycle = bus.clock.cycle + budget;
        (
            Self {
                cpu,
                bus,
                observer,
                last_cycle,
                port_reads: PortReads::None,
                repeating_pc: None,
                outcome: Continue(()),
            },
            budget as i32,
        )
    }

    #[inline(always)]
    pub(super) fn end(self, budget: i32) {
        self.bus.clock.cycle = self.cycle_at(budget);
    }

    /// Whether an access to a port has ended the run before its deadline.
    pub(super) fn was_cut_short(&self) -> bool {
        self.bus.deadline_cycle == 0
    }

    #[inline(always)]
    fn cycle_at(&self, budget: i32) -> u64 {
        self.last_cycle.wrapping_add_signed(-i64::from(budget))
    }

    #[inline(always)]
    pub(super) fn arrive(&mut self, pc: u32, budget: i32) -> ControlFlow<Exit> {
        self.cpu.pc = pc;
        if budget < 0 { Break(Exit::ToScheduler) } else { Continue(()) }
    }

    /// Runs a block, or a part of one, until it is left.
    #[inline(always)]
    pub(super) fn interpret_block(
        &mut self,
        instructions: &[(Instruction, Handler)],
        budget: &mut i32,
    ) -> ControlFlow<Exit> {
        for (instruction, handler) in instructions {
            if !self.step(instruction, *handler, true, budget)? {
                break;
            }
        }
        Continue(())
    }

    /// Runs the instruction at the program counter, unless it needs more than memory.
    #[inline(always)]
    pub(super) fn interpret_one(
        &mut self,
        instruction: &Instruction,
        handler: Handler,
        budget: &mut i32,
    ) -> ControlFlow<Exit> {
        self.step(instruction, handler, false, budget).map_continue(drop)
    }

    /// Runs one round of a waiting loop, and skips those that would be the same.
    #[inline(always)]
    pub(super) fn wait(
        &mut self,
        block: &Block,
        wait_loop: WaitLoop,
        budget: &mut i32,
    ) -> ControlFlow<Exit> {
        let (constants, rest) = block.instructions.split_at(wait_loop.constants);
        self.interpret_block(constants, budget)?;
        // Observers must see a whole round first.
        let is_observed = self.observer.watch.is_some() || self.observer.coverage.is_some();
        if !is_observed || self.repeating_pc == Some(block.first().pc) {
            let (load, now_cycle) = (&rest[0].0, self.cycle_at(*budget));
            let cycles = wait_loop.skip_status_reads(load, self.cpu, self.bus, now_cycle, *budget);
            self.idle(cycles.unwrap_or(0), budget);
        }
        self.port_reads = PortReads::None;
        self.interpret_block(rest, budget)?;
        self.repeating_pc = Some(self.cpu.pc).filter(|&pc| pc == block.first().pc);
        if self.repeating_pc.is_some() {
            let now_cycle = self.cycle_at(*budget);
            let cycles = wait_loop.skip(self.port_reads, self.bus, now_cycle, *budget);
            self.idle(cycles, budget);
        }
        Continue(())
    }

    #[inline(always)]
    fn idle(&mut self, cycles: i32, budget: &mut i32) {
        self.cpu.idle_cycles += cycles as u64;
        *budget -= cycles;
    }

    /// Runs the instruction at the program counter. Returns whether the next one follows.
    #[inline(always)]
    fn step(
        &mut self,
        instruction: &Instruction,
        handler: Handler,
        may_use_ports: bool,
        budget: &mut i32,
    ) -> ControlFlow<Exit, bool> {
        if self.observer.watch.as_ref().is_some_and(|watch| may_hit(watch, self.cpu, instruction)) {
            return Break(Exit::HandOver);
        }
        let flow = handler(self.cpu, &mut self.bus.memory, instruction, budget)
            .or_else(|| may_use_ports.then(|| self.at_port(instruction, budget))?);
        let Some(flow) = flow else { return Break(Exit::HandOver) };
        self.observer.cover(instruction.pc);
        *budget -= i32::from(instruction.cycles);
        match flow {
            Flow::Next => self.arrive(instruction.next_pc, *budget).map_continue(|()| true),
            Flow::Jump(target) => self.arrive(target, *budget).map_continue(|()| false),
            Flow::NewStatus(target) => {
                self.arrive(target, *budget)?;
                let level = self.bus.vdp.interrupt_level();
                if self.cpu.system & TRACE != 0 || self.cpu.accepts_interrupt(level) {
                    return Break(Exit::ToScheduler);
                }
                Continue(instruction.falls_through())
            }
        }
    }

    #[inline(never)]
    fn at_port(&mut self, instruction: &Instruction, budget: &mut i32) -> Option<Flow> {
        self.use_bus(instruction, budget, |run, start_cycle| {
            ports::access(run.cpu, run.bus, instruction, start_cycle, &mut run.port_reads)
        })?;
        Some(Flow::Next)
    }

    /// Cuts the budget if `access` moves the deadline, but not so as to leave out this instruction.
    #[inline(always)]
    fn use_bus(
        &mut self,
        instruction: &Instruction,
        budget: &mut i32,
        access: impl FnOnce(&mut Self, u64) -> Option<()>,
    ) -> Option<()> {
        let start_cycle = self.cycle_at(*budget);
        self.bus.instruction_pc = instruction.pc;
        access(self, start_cycle)?;
        if self.bus.deadline_cycle <= self.last_cycle {
            self.last_cycle = self.bus.deadline_cycle.saturating_sub(1).max(start_cycle);
            *budget = (self.last_cycle - start_cycle) as i32;
        }
        Some(())
    }
}

impl Host for Run<'_> {
    #[inline(always)]
    fn state(&mut self) -> State<'_> {
        State {
            registers: &mut self.cpu.registers,
            flags: &mut self.cpu.flags,
            system: &mut self.cpu.system,
            ram: &mut self.bus.memory.ram,
            coverage: self.observer.coverage.as_ref().map_or(&[], |coverage| &coverage.chunks),
            watched: self.observer.watch.as_ref().map(|watch| &*watch.ram),
        }
    }

    #[inline(always)]
    fn interpret(&mut self, instruction: &Instruction, budget: &mut i32) -> bool {
        self.cpu.pc = instruction.pc;
        let outcome = self.step(instruction, handler_for(instruction), true, budget);
        self.outcome = outcome.map_continue(drop);
        outcome == Continue(true)
    }

    #[inline(always)]
    fn write_port(
        &mut self,
        instruction: &Instruction,
        address: u32,
        value: u32,
        budget: &mut i32,
    ) -> Option<bool> {
        let to = instruction.destination.in_memory()?;
        if self
            .observer
            .watch
            .as_ref()
            .is_some_and(|watch| watch.near(address) & watch.masks().of(to, false, true) != 0)
        {
            return None;
        }
        self.use_bus(instruction, budget, |run, start_cycle| {
            ports::write(run.bus, instruction, address, value, start_cycle)
        })?;
        *budget -= i32::from(instruction.cycles);
        Some(true)
    }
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
    let touches = |cpu: &Cpu, operand: &Operand, is_read, is_written| {
        operand.in_memory().is_some_and(|address| {
            let (start, mask) =
                (cpu.locate(address), watch.masks().of(address, is_read, is_written));
            (0..longs).any(|long| watch.near(start.wrapping_add(4 * long)) & mask != 0)
        })
    };
    touches(cpu, source, true, false)
        || touches(&stepped, destination, operation.reads_destination(), operation.stores())
}
