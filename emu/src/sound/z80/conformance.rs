//! Runs the public Z80 test suites, which stay outside the repository.

use std::fs;
use std::path::Path;

use mdspiral_jit::z80::{Compiled, Host, RAM_BYTES};
use serde::Deserialize;

use super::registers::{C, Kind, Pair, Previous};
use super::{Bus, Next, Z80};

const HALT: u8 = 0x76;

/// 64 KiB of RAM, and ports that follow a script.
struct FlatBus {
    ram: Box<[u8; 0x10000]>,
    /// The transfers still expected, last first: port, value and "r" or "w".
    ports: Vec<(u16, u8, char)>,
}

impl FlatBus {
    fn new() -> Self {
        FlatBus { ram: Box::new([0; 0x10000]), ports: Vec::new() }
    }
}

impl Bus for FlatBus {
    fn read(&mut self, address: u16, _cycle: &mut u64) -> u8 {
        self.ram[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8, _cycle: &mut u64) {
        self.ram[usize::from(address)] = value;
    }

    fn input(&mut self, port: u16) -> u8 {
        let (expected_port, value, direction) = self.ports.pop().expect("a port read is due");
        assert_eq!((port, 'r'), (expected_port, direction));
        value
    }

    fn output(&mut self, port: u16, value: u8) {
        assert_eq!(Some((port, value, 'w')), self.ports.pop());
    }

    fn peek(&self, address: u16) -> Option<u8> {
        Some(self.ram[usize::from(address)])
    }

    fn take_steady_until(&mut self) -> u64 {
        0
    }
}

impl Host for FlatBus {
    fn ram(&mut self) -> &mut [u8; RAM_BYTES] {
        self.ram.first_chunk_mut().unwrap()
    }

    fn read(&mut self, address: u16, _cycle: u64, _spare_cycles: u64) -> Option<(u8, u64)> {
        Some((self.ram[usize::from(address)], 0))
    }

    fn write(&mut self, address: u16, value: u8, _cycle: u64, _spare_cycles: u64) -> Option<u64> {
        self.ram[usize::from(address)] = value;
        Some(0)
    }
}

#[derive(Deserialize)]
struct Vector {
    name: String,
    initial: State,
    #[serde(rename = "final")]
    expected: State,
    cycles: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    ports: Vec<(u16, u8, char)>,
}

#[derive(Deserialize)]
struct State {
    pc: u16,
    sp: u16,
    a: u8,
    f: u8,
    b: u8,
    c: u8,
    d: u8,
    e: u8,
    h: u8,
    l: u8,
    i: u8,
    r: u8,
    ix: u16,
    iy: u16,
    wz: u16,
    af_: u16,
    bc_: u16,
    de_: u16,
    hl_: u16,
    im: u8,
    iff1: u8,
    iff2: u8,
    ei: u8,
    p: u8,
    q: u8,
    ram: Vec<(u16, u8)>,
}

impl State {
    fn processor(&self, cycle: u64) -> Z80 {
        let mut cpu = Z80 { pc: self.pc, refresh: self.r & 0x7F, cycle, ..Z80::default() };
        let registers = &mut cpu.registers;
        for (pair, bytes, shadow) in [
            (Pair::AF, [self.a, self.f], self.af_),
            (Pair::BC, [self.b, self.c], self.bc_),
            (Pair::DE, [self.d, self.e], self.de_),
            (Pair::HL, [self.h, self.l], self.hl_),
        ] {
            registers.set_pair(pair, shadow);
            registers.swap_with_shadow(pair);
            registers.set_pair(pair, u16::from_be_bytes(bytes));
        }
        registers.set_pair(Pair::IX, self.ix);
        registers.set_pair(Pair::IY, self.iy);
        (registers.sp, registers.wz, registers.i, registers.refresh_top) =
            (self.sp, self.wz, self.i, self.r & 0x80);
        (registers.interrupt_mode, registers.iff1, registers.iff2) =
            (self.im, self.iff1 != 0, self.iff2 != 0);
        let kind = match (self.ei, self.p) {
            (0, 0) => Kind::Ordinary,
            (0, _) => Kind::ReadIff2,
            _ => Kind::EnabledInterrupts,
        };
        registers.previous = Previous { flags: self.q, kind };
        cpu
    }
}

impl Vector {
    fn begin(&self, bus: &mut FlatBus) -> Z80 {
        for &(address, value) in &self.initial.ram {
            bus.ram[usize::from(address)] = value;
        }
        bus.ports = self.ports.iter().rev().copied().collect();
        self.initial.processor(0)
    }

    /// `None` unless the instruction is where the console has RAM, and is of a kind that is compiled.
    fn check_compiled(&self, bus: &mut FlatBus) -> Option<Result<(), String>> {
        let (pc, next_pc) = (self.initial.pc, self.expected.pc);
        let stops = self.expected.ram.iter().all(|&(address, _)| address != next_pc);
        (usize::from(pc) < RAM_BYTES && stops).then_some(())?;
        bus.ram().fill(HALT);
        let mut cpu = self.begin(bus);
        // A state that no instruction leaves would not be compiled from, and matters only to SCF and CCF.
        cpu.registers.previous = Previous::default();
        let (compiled, mut state) = (Compiled::new()?, cpu.state()?);
        compiled.add(bus.ram(), &[pc]);
        compiled.run(bus, &mut state, 1000);
        cpu.set_state(&state);
        (cpu.cycle > 0).then(|| self.compare(cpu, bus))
    }

    fn check(&self, bus: &mut FlatBus) -> Result<(), String> {
        let mut cpu = self.begin(bus);
        cpu.run(bus, 1, 0, false);
        if matches!(cpu.next, Next::Indexed(_)) {
            cpu.run(bus, cpu.cycle + 1, 0, false);
        }
        self.compare(cpu, bus)
    }

    fn compare(&self, mut cpu: Z80, bus: &FlatBus) -> Result<(), String> {
        (cpu.refresh, cpu.next) = (cpu.refresh & 0x7F, Next::Instruction);
        let expected = Z80 {
            instruction_pc: cpu.instruction_pc,
            ..self.expected.processor(self.cycles.len() as u64)
        };
        let ram_agrees =
            self.expected.ram.iter().all(|&(address, value)| bus.peek(address) == Some(value));
        if cpu == expected && ram_agrees && bus.ports.is_empty() {
            return Ok(());
        }
        Err(format!(
            "{} (RAM agrees: {ram_agrees})\n     got {cpu:x?}\nexpected {expected:x?}",
            self.name
        ))
    }
}

/// `MDSPIRAL_Z80_VECTORS` is the `v1` folder of SingleStepTests/z80.
#[test]
fn single_step_vectors() {
    let Some(folder) = mdspiral_needs::outside_folder("MDSPIRAL_Z80_VECTORS") else { return };
    let (mut bus, mut total, mut compiled, mut failed) = (FlatBus::new(), 0, 0, 0);
    for entry in fs::read_dir(folder).unwrap() {
        let vectors: Vec<Vector> =
            serde_json::from_slice(&fs::read(entry.unwrap().path()).unwrap()).unwrap();
        let mut results: Vec<_> =
            vectors.iter().filter_map(|vector| vector.check_compiled(&mut bus)).collect();
        compiled += results.len();
        results.extend(vectors.iter().map(|vector| vector.check(&mut bus)));
        let failures: Vec<String> = results.into_iter().filter_map(Result::err).collect();
        if let Some(first) = failures.first() {
            eprintln!("{} like {first}", failures.len());
        }
        total += vectors.len();
        failed += failures.len();
    }
    eprintln!("{failed} failures in {total} vectors, of which {compiled} also ran compiled");
    assert!(total > 0 && failed == 0);
}

/// Runs a CP/M program that needs only the console, and returns what it prints.
fn run_cpm_program(path: &Path) -> String {
    const EXIT: u16 = 0;
    const SYSTEM_CALL: u16 = 5;
    const LOAD_ADDRESS: u16 = 0x100;
    const RET: u8 = 0xC9;
    const PRINT_CHARACTER: u8 = 2;

    let (mut bus, program, mut text) = (FlatBus::new(), fs::read(path).unwrap(), Vec::new());
    bus.ram[LOAD_ADDRESS.into()..][..program.len()].copy_from_slice(&program);
    bus.ram[usize::from(EXIT)] = HALT;
    // The word after the call's first byte is also the top of memory.
    bus.ram[SYSTEM_CALL.into()..][..3].copy_from_slice(&[HALT, RET, 0xF0]);
    let mut cpu = Z80 { pc: LOAD_ADDRESS, ..Z80::default() };
    loop {
        while cpu.next != Next::Halted {
            cpu.run(&mut bus, cpu.cycle + 1_000_000, 0, true);
        }
        cpu.next = Next::Instruction;
        let argument = cpu.registers.pair(Pair::DE);
        match (cpu.pc - 1, cpu.registers.get(C)) {
            (EXIT, _) => return String::from_utf8(text).unwrap(),
            (_, PRINT_CHARACTER) => text.push(argument as u8),
            _ => text.extend(bus.ram[argument.into()..].iter().take_while(|&&byte| byte != b'$')),
        }
    }
}

/// `MDSPIRAL_ZEX` holds the two programs. They take a minute.
#[test]
fn zexdoc_and_zexall() {
    const GROUPS: usize = 67;
    let Some(folder) = mdspiral_needs::outside_folder("MDSPIRAL_ZEX") else { return };
    for name in ["zexdoc.com", "zexall.com"] {
        let report = run_cpm_program(&folder.join(name));
        let passed = report.matches("OK").count();
        eprintln!("{name}: {passed} of {GROUPS} groups pass");
        assert_eq!(passed, GROUPS, "{report}");
    }
}
