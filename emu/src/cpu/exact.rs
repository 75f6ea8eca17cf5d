//! One instruction or interrupt on the `m68k` crate.
//!
//! The crate's core cannot be cloned and is mostly state of later processors, so it is only a
//! workbench: the registers are put on it before each step and taken off afterwards.

mod address_error;
mod port;

use m68k::core::cpu::{CFLAG_SET, NFLAG_SET, SFLAG_SET, VFLAG_SET, XFLAG_SET};
use m68k::{AddressBus, CpuCore, NoOpHleHandler, StepResult};

use super::{
    Activity, Cpu, Flags, INTERRUPT_CYCLES, INTERRUPT_MASK, STACK_POINTER, SUPERVISOR, TRACE,
    wait_for_vector,
};
use crate::bus::Bus;
use crate::memory::{ADDRESS_MASK, Memory};
use crate::observer::AccessLog;
use crate::{Event, Fault, FaultKind};
use address_error::Aborted;
use port::Port;

const ADDRESS_ERROR_VECTOR: u32 = 3;
/// Where the crate keeps the stack pointer that is not in use.
const USER_STACK_SLOT: usize = 0;
const SUPERVISOR_STACK_SLOT: usize = 4;

#[derive(Default)]
pub(crate) struct Exact {
    core: Box<CpuCore>,
}

impl Clone for Exact {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Exact {
    /// Runs the instruction at the program counter, and takes the exception that it may raise.
    pub(crate) fn execute(&mut self, cpu: &mut Cpu, bus: &mut Bus, log: Option<&mut AccessLog>) {
        self.step(cpu, bus, log, |core, port| {
            let opcode = core.prefetch_queue[0];
            // This switch gives a division that overflows its real flags, and leaves tracing to us,
            // but spoils the flags of BCD.
            core.set_sst_m68000_compat(!is_bcd(opcode));
            port.drops_writes = is_tas_of_memory(opcode);
            let result = core.step_with_hle_handler(port, &mut NoOpHleHandler);
            port.drops_writes = false;
            let StepResult::Ok { mut cycles } = result else { return 0 };
            if core.pc & 1 != 0 && core.last_exception_vector.is_none() {
                // The fetch at an odd target is part of the jump, but the crate leaves it to the next step.
                core.step_with_hle_handler(port, &mut NoOpHleHandler);
            }
            if core.sr_save & TRACE != 0 && !is_bcd(opcode) && instruction_ran(core) {
                cycles += core.exception_trace(port);
                core.stopped = 0;
            }
            cycles as u64
        });
    }

    pub(crate) fn interrupt(
        &mut self,
        cpu: &mut Cpu,
        bus: &mut Bus,
        level: u8,
        log: Option<&mut AccessLog>,
    ) {
        wait_for_vector(&mut bus.clock);
        self.step(cpu, bus, log, |core, port| {
            // What the crate goes back to if the stack is odd. It notes these only for an instruction.
            (core.dar_save, core.sr_save, core.ppc) = (core.dar, core.get_sr(), core.pc);
            core.set_irq(level);
            core.execute(port, 0);
            INTERRUPT_CYCLES
        });
    }

    /// Whether the last step ended in the handler of an interrupt or another exception.
    pub(crate) fn took_exception(&self) -> bool {
        self.core.last_exception_vector.is_some()
    }

    #[inline]
    fn step(
        &mut self,
        cpu: &mut Cpu,
        bus: &mut Bus,
        log: Option<&mut AccessLog>,
        run: impl FnOnce(&mut CpuCore, &mut Port) -> u64,
    ) {
        let start_cycle = bus.clock.cycle;
        bus.instruction_pc = cpu.pc;
        self.load(cpu, &bus.memory);
        let open_bus = self.core.prefetch_queue[1];
        let mut port = Port {
            bus,
            open_bus,
            drops_writes: false,
            recent_words: 0,
            overwritten: Default::default(),
            lock_up_address: None,
            log,
        };
        let cycles = run(&mut self.core, &mut port);
        if self.core.last_exception_vector != Some(ADDRESS_ERROR_VECTOR) {
            port.bus.clock.cycle = port.bus.clock.cycle.max(start_cycle + cycles);
        }
        let is_eventful =
            self.core.last_exception_vector.is_some() || port.lock_up_address.is_some();
        if is_eventful && self.handle_faults(cpu, &mut port, start_cycle) {
            cpu.activity = Activity::Halted;
        } else {
            self.store(cpu, &bus.memory);
        }
    }

    #[inline(always)]
    fn load(&mut self, cpu: &Cpu, memory: &Memory) {
        let core = &mut *self.core;
        core.dar = cpu.registers;
        core.pc = cpu.pc;
        load_status(core, cpu);
        core.sp[other_stack_slot(cpu)] = cpu.other_stack_pointer;
        let prefetch = cpu.stale_prefetch.or(words_at(cpu.pc, memory));
        core.prefetch_queue = prefetch.unwrap_or_default();
        core.prefetch_count = if prefetch.is_some() { 2 } else { 0 };
        core.pending_sync_clocks = 0;
        core.stopped = 0;
        // The frame of an address error holds this even if no opcode was fetched.
        core.ir = 0;
        core.last_exception_vector = None;
    }

    #[inline(always)]
    fn store(&mut self, cpu: &mut Cpu, memory: &Memory) {
        let core = &*self.core;
        store_status(core, cpu);
        cpu.registers = core.dar;
        cpu.pc = core.pc;
        cpu.other_stack_pointer = core.sp[other_stack_slot(cpu)];
        let is_stale =
            core.prefetch_count == 2 && words_at(core.pc, memory) != Some(core.prefetch_queue);
        cpu.stale_prefetch = is_stale.then_some(core.prefetch_queue);
        cpu.activity = if core.is_stopped() { Activity::Stopped } else { Activity::Running };
    }

    /// Reports what went wrong in the last step, which `before` has not seen yet. Returns whether
    /// that halts the 68000.
    #[cold]
    fn handle_faults(&mut self, before: &Cpu, port: &mut Port, start_cycle: u64) -> bool {
        let report = |port: &mut Port, kind, address| {
            let (pc, frame) = (before.pc & ADDRESS_MASK, port.bus.frame());
            port.bus.events.push(Event::Fault(Fault {
                kind,
                pc,
                address,
                frame,
                registers: before.snapshot(),
                on_z80: false,
            }));
        };
        if let Some(address) = port.lock_up_address {
            report(port, FaultKind::LockUp, Some(address));
        }
        let Some(vector) = self.core.last_exception_vector else { return false };
        // No exception can be stacked at an odd address, and so neither can the error that says so.
        let mut halts = self.core.sp() & 1 != 0;
        match FaultKind::of_vector(vector) {
            Some(FaultKind::AddressError) => {
                let address = port.refused_address();
                report(port, FaultKind::AddressError, Some(address & ADDRESS_MASK));
                halts |= self.core.pc & 1 != 0;
                if !halts {
                    self.redo_address_error(before, address, port, start_cycle);
                }
            }
            Some(kind) => report(port, kind, None),
            None => {}
        }
        if halts {
            report(port, FaultKind::Halt, None);
            // The crate may be left in mid-exception.
            *self = Self::default();
        }
        halts
    }

    /// Replaces the crate's address error with a 68000's.
    fn redo_address_error(
        &mut self,
        before: &Cpu,
        address: u32,
        port: &mut Port,
        start_cycle: u64,
    ) {
        port.undo_writes();
        let aborted = Aborted::new(before, address, |at| port.bus.memory.word(at).unwrap_or(0));
        let (frame, mut cpu) = (aborted.frame(), aborted.cpu);
        if let Some(return_address) = aborted.pushed {
            port.write_long(cpu.registers[STACK_POINTER], return_address);
        }
        cpu.set_sr(cpu.sr() & !TRACE | SUPERVISOR);
        for word in frame.into_iter().rev() {
            cpu.registers[STACK_POINTER] = cpu.registers[STACK_POINTER].wrapping_sub(2);
            port.write_word(cpu.registers[STACK_POINTER], word);
        }
        cpu.jump(port.bus.memory.aligned(4 * ADDRESS_ERROR_VECTOR).map_or(0, u32::from_be_bytes));
        port.bus.clock.cycle = port.bus.clock.cycle.max(start_cycle + aborted.cycles);
        let vector = self.core.last_exception_vector;
        self.load(&cpu, &port.bus.memory);
        self.core.last_exception_vector = vector;
    }
}

/// Flag by flag, as packing them into a word and back would cost as much as a short instruction.
#[inline(always)]
fn load_status(core: &mut CpuCore, Cpu { flags, system, .. }: &Cpu) {
    core.t1_flag = (system & TRACE).into();
    core.s_flag = u32::from(system & SUPERVISOR != 0) * SFLAG_SET;
    core.int_mask = (system & INTERRUPT_MASK).into();
    core.x_flag = u32::from(flags.extend) * XFLAG_SET;
    core.n_flag = u32::from(flags.result < 0) * NFLAG_SET;
    core.not_z_flag = flags.result as u32;
    core.v_flag = u32::from(flags.overflow) * VFLAG_SET;
    core.c_flag = u32::from(flags.carry) * CFLAG_SET;
}

#[inline(always)]
fn store_status(core: &CpuCore, cpu: &mut Cpu) {
    let supervisor = u16::from(core.s_flag & SFLAG_SET != 0) * SUPERVISOR;
    cpu.system = core.t1_flag as u16 & TRACE | supervisor | core.int_mask as u16 & INTERRUPT_MASK;
    cpu.flags = Flags {
        result: Flags::result_with(core.n_flag & NFLAG_SET != 0, core.not_z_flag),
        overflow: core.v_flag & VFLAG_SET != 0,
        carry: core.c_flag & CFLAG_SET != 0,
        extend: core.x_flag & XFLAG_SET != 0,
    };
}

fn other_stack_slot(cpu: &Cpu) -> usize {
    if cpu.system & SUPERVISOR != 0 { USER_STACK_SLOT } else { SUPERVISOR_STACK_SLOT }
}

#[inline(always)]
fn words_at(pc: u32, memory: &Memory) -> Option<[u16; 2]> {
    match memory.aligned(pc).map(u32::from_be_bytes) {
        Some(long) => Some([(long >> 16) as u16, long as u16]),
        None if pc & 1 != 0 => None,
        None => Some([memory.word(pc)?, memory.word(pc.wrapping_add(2))?]),
    }
}

fn is_tas_of_memory(opcode: u16) -> bool {
    (0x4AD0..=0x4AF9).contains(&opcode)
}

fn is_bcd(opcode: u16) -> bool {
    let is_nbcd = matches!(opcode, 0x4800..=0x4807 | 0x4810..=0x4839);
    is_nbcd || opcode & 0xB1F0 == 0x8100
}

/// An instruction that is refused or aborted is not traced; one that ends in a trap is.
fn instruction_ran(core: &CpuCore) -> bool {
    use FaultKind::{Chk, Trap, Trapv, ZeroDivide};
    matches!(
        core.last_exception_vector.and_then(FaultKind::of_vector),
        None | Some(Trap(_) | Trapv | Chk | ZeroDivide)
    )
}
