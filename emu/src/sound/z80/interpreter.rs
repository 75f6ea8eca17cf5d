//! The fetch loop, and the machine cycles that instructions are made of. An instruction's length in time is the sum
//! of its machine cycles, so there is no table of timings.

use super::alu::PARITY;
use super::loops::LoopWatch;
use super::registers::{F, Kind, Pair, Previous, Registers};
use super::{Bus, FLOATING_BUS, Next, Z80};

pub(super) const OPCODE_CYCLES: u64 = 4;
/// The time taken to add a displacement to an address.
pub(super) const DISPLACEMENT_CYCLES: u64 = 5;
const MEMORY_CYCLES: u64 = 3;
const PORT_CYCLES: u64 = 4;
const ACKNOWLEDGE_CYCLES: u64 = 7;
/// Where mode 1 goes, and mode 0 too, as the floating bus reads as RST 38h.
const INTERRUPT_ADDRESS: u16 = 0x38;

/// A running processor. What every instruction changes is held by value, so that it stays in host registers.
pub(super) struct Interpreter<'a, W> {
    pub(super) registers: &'a mut Registers,
    pub(super) bus: &'a mut W,
    /// Present if loops may be skipped.
    pub(super) watch: Option<&'a mut LoopWatch>,
    pub(super) pc: u16,
    pub(super) refresh: u8,
    pub(super) cycle: u64,
    /// No opcode is fetched at or after this cycle.
    pub(super) limit: u64,
    /// Nor after this one, which is no later, unless a loop is being skipped.
    pause: u64,
}

/// Runs until `pause`, deaf to interrupts. A loop that is skipped may take it up to `limit`.
#[inline(never)]
pub(super) fn run(cpu: &mut Z80, bus: &mut impl Bus, pause: u64, limit: u64, skip_loops: bool) {
    // On the stack, the registers are at fixed addresses. Behind a pointer, the compiler works out an address for
    // each of them before the loop, and runs out of places to keep them.
    let (mut local, mut watch) = (cpu.clone(), LoopWatch::default());
    let mut interpreter =
        Interpreter::new(&mut local, bus, limit, skip_loops.then_some(&mut watch));
    interpreter.pause = pause.min(limit);
    cpu.next = interpreter.run(cpu.next, &mut cpu.instruction_pc);
    (cpu.pc, cpu.refresh, cpu.cycle) = (interpreter.pc, interpreter.refresh, interpreter.cycle);
    cpu.registers = local.registers;
}

#[inline(never)]
pub(super) fn interrupt(cpu: &mut Z80, bus: &mut impl Bus) {
    let mut interpreter = Interpreter::new(cpu, bus, 0, None);
    interpreter.enter_interrupt();
    (cpu.pc, cpu.refresh, cpu.cycle, cpu.next) =
        (interpreter.pc, interpreter.refresh, interpreter.cycle, Next::Instruction);
}

impl<'a, W: Bus> Interpreter<'a, W> {
    #[inline(always)]
    fn new(cpu: &'a mut Z80, bus: &'a mut W, limit: u64, watch: Option<&'a mut LoopWatch>) -> Self {
        let Z80 { pc, refresh, cycle, .. } = *cpu;
        Interpreter {
            registers: &mut cpu.registers,
            bus,
            watch,
            pc,
            refresh,
            cycle,
            limit,
            pause: limit,
        }
    }

    /// Lends a copy to a function that is not inlined. Lending `self` would force it into memory for good.
    #[inline(always)]
    pub(super) fn out_of_line(&mut self, work: impl FnOnce(&mut Interpreter<'_, W>)) {
        let Self { pc, refresh, cycle, limit, pause, .. } = *self;
        let (registers, bus, watch) =
            (&mut *self.registers, &mut *self.bus, self.watch.as_deref_mut());
        let mut copy = Interpreter { registers, bus, watch, pc, refresh, cycle, limit, pause };
        work(&mut copy);
        (self.pc, self.refresh, self.cycle) = (copy.pc, copy.refresh, copy.cycle);
    }

    #[inline(always)]
    fn run(&mut self, mut next: Next, instruction_pc: &mut u16) -> Next {
        while self.cycle < self.pause {
            next = match next {
                Next::Instruction => self.run_unprefixed(instruction_pc),
                Next::Indexed(index) => self.dispatch(index.pair()),
                Next::Halted => self.stay_halted(),
            };
        }
        next
    }

    /// The inner loop.
    #[inline(always)]
    fn run_unprefixed(&mut self, instruction_pc: &mut u16) -> Next {
        loop {
            *instruction_pc = self.pc;
            let next = self.dispatch(Pair::HL);
            if next != Next::Instruction || self.cycle >= self.pause {
                return next;
            }
        }
    }

    fn enter_interrupt(&mut self) {
        if self.registers.previous.kind == Kind::ReadIff2 {
            self.registers.set(F, self.registers.get(F) & !PARITY);
        }
        self.registers.previous = Previous::default();
        (self.registers.iff1, self.registers.iff2) = (false, false);
        self.pass(ACKNOWLEDGE_CYCLES, 1);
        self.push(self.pc);
        let target = match self.registers.interrupt_mode {
            2 => self.read_word(u16::from_be_bytes([self.registers.i, FLOATING_BUS])),
            _ => INTERRUPT_ADDRESS,
        };
        self.jump(target);
    }

    /// Accounts for time, and for the opcode fetches in it.
    #[inline(always)]
    pub(super) fn pass(&mut self, cycles: u64, fetches: u64) {
        self.idle(cycles);
        self.refresh = self.refresh.wrapping_add(fetches as u8);
    }

    #[inline(always)]
    pub(super) fn idle(&mut self, cycles: u64) {
        self.cycle = self.cycle.wrapping_add(cycles);
    }

    #[inline(always)]
    pub(super) fn fetch_opcode(&mut self) -> u8 {
        let opcode = self.fetch();
        self.pass(OPCODE_CYCLES - MEMORY_CYCLES, 1);
        opcode
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self) -> u8 {
        let value = self.read(self.pc);
        self.pc = self.pc.wrapping_add(1);
        value
    }

    #[inline(always)]
    pub(super) fn fetch_word(&mut self) -> u16 {
        u16::from_le_bytes([self.fetch(), self.fetch()])
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u16) -> u8 {
        let value = self.bus.read(address, &mut self.cycle);
        self.idle(MEMORY_CYCLES);
        value
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u16, value: u8) {
        self.bus.write(address, value, &mut self.cycle);
        self.idle(MEMORY_CYCLES);
    }

    #[inline(always)]
    pub(super) fn read_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    /// The load of LD rr,(nn).
    #[inline(always)]
    pub(super) fn load_absolute_word(&mut self) -> u16 {
        let address = self.fetch_word();
        self.registers.wz = address.wrapping_add(1);
        self.read_word(address)
    }

    /// The store of LD (nn),rr.
    #[inline(always)]
    pub(super) fn store_absolute_word(&mut self, value: u16) {
        let address = self.fetch_word();
        self.registers.wz = address.wrapping_add(1);
        self.write(address, value as u8);
        self.write(address.wrapping_add(1), (value >> 8) as u8);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u16) {
        let sp = self.registers.sp.wrapping_sub(2);
        self.registers.sp = sp;
        self.write(sp.wrapping_add(1), (value >> 8) as u8);
        self.write(sp, value as u8);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> u16 {
        let sp = self.registers.sp;
        self.registers.sp = sp.wrapping_add(2);
        self.read_word(sp)
    }

    #[inline(always)]
    pub(super) fn input(&mut self, port: u16) -> u8 {
        self.idle(PORT_CYCLES);
        self.registers.wz = port.wrapping_add(1);
        self.bus.input(port)
    }

    #[inline(always)]
    pub(super) fn output(&mut self, port: u16, value: u8) {
        self.idle(PORT_CYCLES);
        self.registers.wz = port.wrapping_add(1);
        self.bus.output(port, value);
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, target: u16) {
        (self.pc, self.registers.wz) = (target, target);
    }

    /// The word that a two-bit field of an opcode names: BC, DE, `hl` or SP.
    #[inline(always)]
    pub(super) fn word(&self, field: u8, hl: Pair) -> u16 {
        match Pair::from_field(field, hl) {
            Pair::AF => self.registers.sp,
            pair => self.registers.pair(pair),
        }
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, field: u8, hl: Pair, value: u16) {
        match Pair::from_field(field, hl) {
            Pair::AF => self.registers.sp = value,
            pair => self.registers.set_pair(pair, value),
        }
    }
}
