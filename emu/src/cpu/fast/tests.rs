//! Every opcode word, with seeded random operands and states, interpreted and compiled, against the
//! `m68k` crate.

mod conformance;

use mdspiral_jit::m68k::{Assumptions, Compiled, Host, State};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::cartridge::Cartridge;
use crate::cpu::exact::Exact;
use crate::observer::AccessLog;
use crate::{Options, Region, Registers};

const SLOT_BYTES: usize = 16;
const OPCODES_IN_ROM: usize = 0x1000;
const FIRST_SLOT: usize = 0x200;
const ROUNDS: usize = 3;
const STATES_IN_ROUND: usize = 4;

/// Mostly values at which flags turn, and addresses at which the fast path can do its work.
fn interesting(random: &mut TestRng) -> u32 {
    const EDGES: [u32; 10] =
        [0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];
    let value = random.next_u32();
    match random.next_u32() % 8 {
        0 | 1 => EDGES[value as usize % EDGES.len()],
        2 => value % 72,
        3 => value & 0x3_FFFE,
        4 | 5 => value & !1 | 0xFF_0000,
        _ => value,
    }
}

fn address(random: &mut TestRng) -> u32 {
    const PORTS: [u32; 8] =
        [0xC0_0000, 0xC0_0004, 0xC0_0008, 0xC0_0011, 0xA0_0100, 0xA0_4000, 0xA1_0002, 0xA1_1100];
    let value = random.next_u32();
    match random.next_u32() % 16 {
        0..4 => interesting(random),
        4 => 0xFFFF_FFFF - value % 8,
        5 | 6 => PORTS[value as usize % PORTS.len()],
        _ => value & !1 | 0xF0_0000,
    }
}

fn bus_with(opcodes: &[u16], random: &mut TestRng) -> Bus {
    let mut words =
        |count| (0..count).flat_map(|_| interesting(random).to_be_bytes()).collect::<Vec<_>>();
    let mut rom = words((FIRST_SLOT + SLOT_BYTES * opcodes.len()) / 4);
    for (slot, opcode) in rom[FIRST_SLOT..].chunks_mut(SLOT_BYTES).zip(opcodes) {
        slot.rotate_right(usize::from(opcode.count_ones() as u8 & 2));
        slot[..2].copy_from_slice(&opcode.to_be_bytes());
    }
    let options = Options::default();
    let mut bus = Bus::new(Cartridge::new(&rom, None, 0xFF).unwrap(), Region::Americas, &options);
    bus.memory.ram.copy_from_slice(&words(0x4000));
    bus
}

fn random_cpu(pc: u32, random: &mut TestRng) -> Cpu {
    let mut cpu = Cpu::default();
    let d = std::array::from_fn(|_| interesting(random));
    let a = std::array::from_fn(|_| address(random));
    cpu.restore(&Registers { d, a, pc, sr: random.next_u32() as u16 & !TRACE });
    cpu
}

/// The `m68k` crate, the interpreter and compiled code, each on its own bus.
struct Rivals {
    buses: [Bus; 3],
    exact: Exact,
    code: Code,
    compiled: Option<Compiled>,
}

/// Which of them took an instruction.
#[derive(Clone, Copy, Default)]
struct Taken {
    by_interpreter: bool,
    by_compiled_code: bool,
}

impl Rivals {
    fn new(bus: Bus, starts: &[u32]) -> Self {
        let (code, cartridge) = (Code::new(&bus.memory), &bus.memory.cartridge);
        let assumptions =
            Assumptions { rom_end: cartridge.unswitched_end(), ..Assumptions::default() };
        let compiled = Compiled::new(cartridge.rom().bytes.clone(), assumptions);
        let instructions =
            starts.iter().map(|&pc| *code.shared.0.at(pc, &bus.memory).unwrap().first());
        assert!(
            compiled.as_ref().is_none_or(|compiled| compiled.add(instructions.collect(), starts))
        );
        Self { buses: [bus.clone(), bus.clone(), bus], exact: Exact::default(), code, compiled }
    }

    /// Also returns the registers that all three have come to.
    fn compare(&mut self, start: &Cpu) -> (Taken, Cpu) {
        let [exact_bus, interpreter_bus, compiled_bus] = &mut self.buses;
        let [mut exact_cpu, mut interpreter_cpu, mut compiled_cpu] =
            [(); 3].map(|()| start.clone());
        let instruction = *self.code.shared.0.at(start.pc, &exact_bus.memory).unwrap().first();
        let (opcode, mut log) = (exact_bus.memory.word(start.pc).unwrap(), AccessLog::default());
        let context = || format!("{opcode:04X}, {instruction:X?} from {:X?}", start.snapshot());

        interpreter_bus.deadline_cycle = interpreter_bus.clock.cycle + 1;
        self.code.interrupted_pc = start.pc;
        let exit = self.code.run(&mut interpreter_cpu, interpreter_bus, &mut Observer::default());
        let mut taken = Taken { by_interpreter: exit == Exit::ToScheduler, ..Taken::default() };
        // Compiled code would run on into another slot, or go round a loop.
        let is_single =
            exit == Exit::HandOver || !(interpreter_cpu.pc as usize).is_multiple_of(SLOT_BYTES);
        if let Some(compiled) = self.compiled.as_ref().filter(|_| is_single) {
            taken.by_compiled_code = run_compiled(compiled, &mut compiled_cpu, compiled_bus);
        }
        if !taken.by_interpreter && !taken.by_compiled_code {
            assert_eq!(compiled_cpu.snapshot(), start.snapshot(), "refused: {}", context());
        } else {
            // The crate also runs it for the one that has not.
            let start_cycle = exact_bus.clock.cycle;
            self.exact.execute(&mut exact_cpu, exact_bus, Some(&mut log));
            for (cpu, bus) in [
                (&mut interpreter_cpu, &mut *interpreter_bus),
                (&mut compiled_cpu, &mut *compiled_bus),
            ] {
                if bus.clock.cycle == start_cycle {
                    self.exact.execute(cpu, bus, None);
                }
            }
            log.finish(Some(opcode), start.pc, exact_cpu.pc);
            check_logged_reads(&instruction, &log);
        }

        let state = |cpu: &Cpu, bus: &Bus| {
            let written =
                log.writes.iter().flat_map(|write| (write.address..).take(write.bytes.into()));
            let written: Vec<_> = written.map(|address| bus.memory.byte(address)).collect();
            let time = (bus.clock.cycle, bus.clock.now_mclk());
            (cpu.snapshot(), cpu.other_stack_pointer, cpu.stale_prefetch, time, written)
        };
        let expected = state(&exact_cpu, exact_bus);
        assert_eq!(
            state(&interpreter_cpu, interpreter_bus),
            expected,
            "interpreted: {}",
            context()
        );
        assert_eq!(state(&compiled_cpu, compiled_bus), expected, "compiled: {}", context());
        (taken, exact_cpu)
    }

    /// The chips keep the times of the last accesses to their ports.
    fn check_buses(&mut self) {
        let [exact, interpreted, compiled] = self.buses.each_mut().map(|bus| {
            let chips =
                rmp_serde::to_vec(&(&bus.memory.ram, &bus.vdp, &bus.sound, &bus.io)).unwrap();
            (chips, bus.events.take())
        });
        assert!(exact == interpreted && exact == compiled);
    }
}

/// Returns whether it did without the interpreter.
fn run_compiled(compiled: &Compiled, cpu: &mut Cpu, bus: &mut Bus) -> bool {
    struct Counting<'a>(Run<'a>, u32);

    impl Host for Counting<'_> {
        fn state(&mut self) -> State<'_> {
            self.0.state()
        }

        fn interpret(&mut self, instruction: &Instruction, budget: &mut i32) -> bool {
            self.1 += 1;
            self.0.interpret(instruction, budget)
        }

        fn write_port(
            &mut self,
            instruction: &Instruction,
            address: u32,
            value: u32,
            budget: &mut i32,
        ) -> Option<bool> {
            self.0.write_port(instruction, address, value, budget)
        }
    }

    let (pc, mut observer) = (cpu.pc, Observer::default());
    bus.deadline_cycle = bus.clock.cycle + 1000;
    let (run, mut budget) = Run::begin(cpu, bus, &mut observer);
    let mut host = Counting(run, 0);
    if let m68k::Exit::Uncompiled(pc) = compiled.run(&mut host, pc, 0, &mut budget).unwrap() {
        host.0.cpu.pc = pc;
    }
    host.0.end(budget);
    host.1 == 0
}

fn check_logged_reads(instruction: &Instruction, log: &AccessLog) {
    let Instruction { operation, source, destination, .. } = instruction;
    if !matches!(operation, Operation::MovemToRegisters | Operation::Rte) {
        let read =
            [source.in_memory(), destination.in_memory().filter(|_| operation.reads_destination())];
        assert_eq!(log.reads.len(), read.iter().flatten().count(), "{instruction:X?}: {log:X?}");
    }
}

#[test]
fn every_opcode_gives_the_crates_registers_memory_and_cycles() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut taken = vec![Taken::default(); 0x1_0000];
    let all_opcodes: Vec<u16> = (0..=u16::MAX).collect();
    let starts: Vec<_> =
        (0..OPCODES_IN_ROM).map(|slot| (FIRST_SLOT + slot * SLOT_BYTES) as u32).collect();
    let mut can_compile = false;
    for opcodes in
        all_opcodes.chunks(OPCODES_IN_ROM).cycle().take(ROUNDS * 0x1_0000 / OPCODES_IN_ROM)
    {
        let mut rivals = Rivals::new(bus_with(opcodes, &mut random), &starts);
        can_compile = rivals.compiled.is_some();
        for (&pc, &opcode) in starts.iter().zip(opcodes) {
            for _ in 0..STATES_IN_ROUND {
                let (now, _) = rivals.compare(&random_cpu(pc, &mut random));
                let ever = &mut taken[usize::from(opcode)];
                ever.by_interpreter |= now.by_interpreter;
                ever.by_compiled_code |= now.by_compiled_code;
            }
            if opcode % 16 == 15 {
                rivals.check_buses();
            }
        }
    }
    let count = |by: fn(&Taken) -> bool| taken.iter().filter(|taken| by(taken)).count();
    let counts = (count(|taken| taken.by_interpreter), count(|taken| taken.by_compiled_code));
    assert!(counts.0 > 38_000 && (counts.1 > 36_000 || !can_compile), "{counts:?} show too little");
}
