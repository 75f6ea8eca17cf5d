//! Every opcode word, with seeded random operands and states, against the `m68k` crate.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::cartridge::Cartridge;
use crate::cpu::exact::Exact;
use crate::observer::AccessLog;
use crate::{Options, Region, Registers};

const SLOT_BYTES: usize = 16;
const OPCODES_IN_ROM: usize = 0x4000;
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
    if random.next_u32().is_multiple_of(4) {
        interesting(random)
    } else {
        random.next_u32() & !1 | 0xF0_0000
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

/// Runs one instruction both ways. Returns whether the fast path took it.
fn compare(
    start: &Cpu,
    code: &Code,
    fast_bus: &mut Bus,
    exact_bus: &mut Bus,
    exact: &mut Exact,
) -> bool {
    let (mut fast_cpu, mut exact_cpu, mut log) =
        (start.clone(), start.clone(), AccessLog::default());
    fast_bus.deadline_cycle = fast_bus.clock.cycle + 1;
    let ran = run(&mut fast_cpu, fast_bus, code, &mut Observer::default()) == Exit::ToScheduler;
    if ran {
        exact.execute(&mut exact_cpu, exact_bus, Some(&mut log));
    }
    let opcode = fast_bus.memory.word(start.pc).unwrap();
    let (instruction, _) = &code.block_at(start.pc, &fast_bus.memory).unwrap()[0];
    if ran && !matches!(instruction.operation, Operation::MovemToRegisters | Operation::Rte) {
        let Instruction { operation, source, destination, .. } = instruction;
        let read =
            [source.in_memory(), destination.in_memory().filter(|_| operation.reads_destination())];
        log.finish(Some(opcode), start.pc, exact_cpu.pc);
        assert_eq!(log.reads.len(), read.iter().flatten().count(), "{opcode:04X}: {log:X?}");
    }
    let state = |cpu: &Cpu, bus: &Bus| {
        (cpu.snapshot(), cpu.other_stack_pointer, cpu.stale_prefetch, bus.clock.cycle)
    };
    assert_eq!(
        state(&fast_cpu, fast_bus),
        state(&exact_cpu, exact_bus),
        "{opcode:04X} from {:X?}",
        start.snapshot()
    );
    for address in
        log.writes.iter().flat_map(|write| write.address..write.address + u32::from(write.bytes))
    {
        assert_eq!(
            fast_bus.memory.byte(address),
            exact_bus.memory.byte(address),
            "{opcode:04X} at {address:06X}"
        );
    }
    ran
}

#[test]
fn every_opcode_gives_the_crates_registers_memory_and_cycles() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut exact = Exact::default();
    let mut taken = vec![false; 0x1_0000];
    let all_opcodes: Vec<u16> = (0..=u16::MAX).collect();
    for opcodes in
        all_opcodes.chunks(OPCODES_IN_ROM).cycle().take(ROUNDS * 0x1_0000 / OPCODES_IN_ROM)
    {
        let mut fast_bus = bus_with(opcodes, &mut random);
        let (mut exact_bus, code) = (fast_bus.clone(), Code::new(&fast_bus.memory));
        for (slot, &opcode) in opcodes.iter().enumerate() {
            for _ in 0..STATES_IN_ROUND {
                let start = random_cpu((FIRST_SLOT + slot * SLOT_BYTES) as u32, &mut random);
                taken[usize::from(opcode)] |=
                    compare(&start, &code, &mut fast_bus, &mut exact_bus, &mut exact);
            }
            assert!(
                *fast_bus.memory.ram == *exact_bus.memory.ram,
                "{opcode:04X} wrote where the crate did not"
            );
        }
        assert_eq!(exact_bus.events.take(), []);
    }
    let count = taken.iter().filter(|&&taken| taken).count();
    assert!(count > 38_000, "the fast path took only {count} opcodes, so this shows too little");
}
