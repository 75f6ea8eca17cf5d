//! Following bits whose value a program cannot know: RAM that it never wrote, and the open bus.
//!
//! Copying such bits is harmless, and so is masking them away. They are a hazard once they decide a
//! branch or an address, or reach a device. While a register holds any, the 68000 is stepped.

mod rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use mdspiral_jit::m68k::{Address, Instruction, Operand, Operation, Register, Size};

use super::usage::{Executed, Place};
use crate::bus::Bus;
use crate::hazard::{Hazard, HazardKind};
use crate::memory::{RAM_BYTES, is_ram};
use crate::observer::{READ_AS_DATA, UNKNOWN, Watch};
use rules::{ALL_FLAGS, Value};

/// Every read of the VDP's status leaves open bits in a register, where they may lie unused for
/// long. They are forgotten after this many instructions, so that the game runs at full speed again.
const OPEN_BUS_PATIENCE: u32 = 32;

/// Some unknown bits, and the read that one of them came from.
#[derive(Clone, Copy, Default)]
struct Unknown {
    bits: u32,
    origin: Option<Origin>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Origin {
    kind: HazardKind,
    pc: u32,
    address: u32,
}

impl Unknown {
    /// Other bits, from the same origin.
    fn with(self, bits: u32) -> Self {
        Self { bits, origin: self.origin.filter(|_| bits != 0) }
    }

    fn masked(self, mask: u32) -> Self {
        self.with(self.bits & mask)
    }

    fn or(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, origin: self.origin.or(other.origin) }
    }

    fn sign_extended(self, size: Size) -> Self {
        self.with(rules::sign_extend(self.bits, size))
    }
}

#[derive(Clone)]
pub(super) struct Unknowns {
    registers: [Unknown; 16],
    flags: Unknown,
    ram: Arc<Vec<u8>>,
    /// Where the unknown bits in RAM were copied from. A byte that is not here was never written.
    origins: BTreeMap<u16, Origin>,
    patience: u32,
    /// When the last step that was followed ended.
    end_cycle: u64,
}

impl Unknowns {
    pub(super) fn new(ram_is_unknown: bool, bus: &Bus, watch: &mut Watch) -> Self {
        if ram_is_unknown {
            watch.trap_all_ram(UNKNOWN);
        }
        watch.trap_pages(READ_AS_DATA, |start| bus.may_be_open(start));
        Self {
            registers: Default::default(),
            flags: Unknown::default(),
            ram: Arc::new(vec![if ram_is_unknown { u8::MAX } else { 0 }; RAM_BYTES]),
            origins: BTreeMap::new(),
            patience: 0,
            end_cycle: 0,
        }
    }

    pub(super) fn are_in_registers(&self) -> bool {
        self.registers.iter().chain([&self.flags]).any(|unknown| unknown.bits != 0)
    }

    pub(super) fn review(
        &mut self,
        executed: &Executed,
        bus: &Bus,
        watch: &mut Arc<Watch>,
    ) -> Option<Hazard> {
        if std::mem::replace(&mut self.end_cycle, bus.clock.cycle) != executed.step.start_cycle {
            // A waiting loop was skipped, and the registers may have changed unseen.
            self.forget(|_| true);
        }
        let mut follower = Follower { unknowns: self, executed, bus, watch, deciding: None };
        match &executed.instruction {
            Some(instruction) => follower.instruction(instruction),
            None => follower.exception(),
        }
        let deciding = follower.deciding;
        self.patience = self.patience.saturating_sub(1);
        let is_out_of_patience = self.patience == 0;
        self.forget(|origin| {
            Some(origin) == deciding || is_out_of_patience && origin.kind == HazardKind::OpenBus
        });
        deciding.map(|Origin { kind, pc, address }| Hazard::new(kind, pc, address))
    }

    fn forget(&mut self, is_meant: impl Fn(Origin) -> bool) {
        for unknown in self.registers.iter_mut().chain([&mut self.flags]) {
            if unknown.origin.is_some_and(&is_meant) {
                *unknown = Unknown::default();
            }
        }
    }

    pub(super) fn make_known(&mut self, address: u32, bytes: u32, watch: &mut Arc<Watch>) {
        (address..address + bytes).for_each(|at| self.set_byte(at, Unknown::default(), watch));
    }

    fn set_byte(&mut self, address: u32, unknown: Unknown, watch: &mut Arc<Watch>) {
        let offset = address as u16;
        if !is_ram(address) || unknown.bits == 0 && self.ram[usize::from(offset)] == 0 {
            return;
        }
        Arc::make_mut(&mut self.ram)[usize::from(offset)] = unknown.bits as u8;
        match unknown.origin {
            Some(origin) => self.origins.insert(offset, origin),
            None => self.origins.remove(&offset),
        };
        // A long that starts up to three bytes before this one reaches it.
        for start in (0..4).map(|back| offset.wrapping_sub(back)) {
            let reaches = (0..4).any(|ahead| self.ram[usize::from(start.wrapping_add(ahead))] != 0);
            Arc::make_mut(watch).set_traps(
                start.into(),
                UNKNOWN,
                if reaches { UNKNOWN } else { 0 },
            );
        }
    }
}

/// Carries the unknown bits through one step.
struct Follower<'a> {
    unknowns: &'a mut Unknowns,
    executed: &'a Executed<'a>,
    bus: &'a Bus,
    watch: &'a mut Arc<Watch>,
    deciding: Option<Origin>,
}

impl Follower<'_> {
    fn exception(&mut self) {
        let Some(frame) = self.executed.destination else { return };
        self.unknowns.make_known(frame.address, frame.bytes, self.watch);
        self.store(Place { bytes: 2, ..frame }, self.unknowns.flags);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        use Operation::*;
        let &Instruction { operation, size, source, destination, .. } = instruction;
        let Executed { source: from, destination: to, step, .. } = *self.executed;
        for address in [source, destination].iter().filter_map(Operand::in_memory) {
            self.decide(self.in_address(address));
        }
        match (operation, source, destination) {
            (Bcc(condition) | Wait { condition, .. }, ..) => {
                self.decide(self.unknowns.flags.masked(rules::flags_tested(condition)));
            }
            (Dbcc(condition), _, Operand::Register(counter)) => {
                self.decide(self.unknowns.flags.masked(rules::flags_tested(condition)));
                self.decide(self.register(counter).masked(0xFFFF));
            }
            (Delay, _, Operand::Register(counter)) => {
                self.decide(self.register(counter).masked(0xFFFF));
            }
            (Jmp | Jsr, ..) => {
                let target = self.read(source, from, size);
                self.decide(target.masked(0xFF_FFFF));
                self.write(destination, to, size, Default::default());
            }
            (Rte, ..) => {
                self.unknowns.flags = self.read(source, from, Size::Word).masked(ALL_FLAGS);
            }
            (Exg, Operand::Register(first), Operand::Register(second)) => {
                self.unknowns.registers.swap(first.number(), second.number());
            }
            (Pea | Link { .. } | Movea | Unlk, ..) => {
                let value = self.read(source, from, size).sign_extended(size);
                self.write(destination, to, Size::Long, value);
                if let (Link { .. }, Operand::Register(_)) = (operation, source) {
                    self.write(source, None, Size::Long, Default::default());
                }
            }
            (MovemToMemory, Operand::Immediate(list), _) => {
                for (register, place) in each_listed(list, to, size) {
                    self.store(place, self.register(register));
                }
            }
            (MovemToRegisters, _, Operand::Immediate(list)) => {
                for (register, place) in each_listed(list, from, size) {
                    self.unknowns.registers[register.number()] =
                        self.load(place).sign_extended(size);
                }
            }
            // What the decoder leaves out is rare, and is taken to give known results.
            (Unknown, ..) => {
                for write in &step.log.writes {
                    self.unknowns.make_known(write.address, write.bytes.into(), self.watch);
                }
                let changes = step.before.registers.iter().zip(&step.after.registers);
                for (unknown, _) in self
                    .unknowns
                    .registers
                    .iter_mut()
                    .zip(changes)
                    .filter(|(_, (old, new))| old != new)
                {
                    *unknown = Default::default();
                }
                self.unknowns.flags = Default::default();
            }
            _ => self.compute(instruction),
        }
    }

    fn compute(&mut self, instruction: &Instruction) {
        use Operation::*;
        let &Instruction { operation, size, source, destination, .. } = instruction;
        let Executed { source: from, destination: to, .. } = *self.executed;
        let is_wide = matches!(operation, Adda | Suba | Cmpa | Mulu | Muls | Divu | Divs);
        let result_size = if is_wide { Size::Long } else { size };
        let (mut first, mut second) =
            (self.read(source, from, size), self.read(destination, to, result_size));
        if source == destination && from.is_none() && matches!(operation, Sub | Suba | Subx | Eor) {
            (first, second) = Default::default();
        }
        let flags = self.unknowns.flags;
        let (bits, flag_bits) = rules::apply(
            operation,
            result_size,
            Value { known: self.value(source, from), unknown: first.bits },
            Value { known: self.value(destination, to), unknown: second.bits },
            flags.bits,
        );
        let blame = match operation {
            Move => first,
            Scc(_) | MoveFromSr => flags,
            _ => first.or(second),
        }
        .or(flags);
        self.unknowns.flags = blame.with(flag_bits);
        if operation.stores() {
            self.write(destination, to, result_size, blame.with(bits));
        }
    }

    fn decide(&mut self, unknown: Unknown) {
        self.deciding = self.deciding.or(unknown.origin);
    }

    fn register(&self, register: Register) -> Unknown {
        self.unknowns.registers[register.number()]
    }

    fn in_address(&self, address: &Address) -> Unknown {
        let base = address.base.map(|base| self.register(base)).unwrap_or_default();
        let index = address.index.map(|index| {
            self.register(index.register).masked(if index.is_long { u32::MAX } else { 0xFFFF })
        });
        base.or(index.unwrap_or_default()).masked(0xFF_FFFF)
    }

    /// What an operand held before the step.
    fn value(&self, operand: Operand, place: Option<Place>) -> u32 {
        match operand {
            Operand::Register(register) => self.executed.step.before.registers[register.number()],
            Operand::Immediate(value) => value,
            _ => place.map_or(0, |place| self.executed.value_read(place)),
        }
    }

    fn read(&mut self, operand: Operand, place: Option<Place>, size: Size) -> Unknown {
        match (operand, place) {
            (_, Some(place)) => self.load(Place { bytes: size as u32, ..place }),
            (Operand::Register(register), _) => self.register(register).masked(rules::mask(size)),
            (Operand::Address(address), _) => self.in_address(&address),
            _ => Unknown::default(),
        }
    }

    fn write(&mut self, operand: Operand, place: Option<Place>, size: Size, unknown: Unknown) {
        if let Some(place) = place {
            self.store(place, unknown);
        } else if let Operand::Register(register) = operand {
            let (mask, old) = (rules::mask(size), self.register(register));
            self.unknowns.registers[register.number()] = unknown.masked(mask).or(old.masked(!mask));
        }
    }

    fn load(&mut self, place: Place) -> Unknown {
        let mut loaded = Unknown::default();
        for address in place.address..place.address + place.bytes {
            let offset = address as u16;
            let (bits, kind) = match is_ram(address) {
                true => (self.unknowns.ram[usize::from(offset)], HazardKind::Uninitialised),
                false => (self.bus.open_bits(address), HazardKind::OpenBus),
            };
            loaded.bits = loaded.bits << 8 | u32::from(bits);
            if bits != 0 && loaded.origin.is_none() {
                let copied = self.unknowns.origins.get(&offset).filter(|_| is_ram(address));
                let fresh = Origin { kind, pc: self.executed.pc, address };
                loaded.origin = Some(copied.copied().unwrap_or(fresh));
                self.unknowns.patience = OPEN_BUS_PATIENCE;
            }
        }
        loaded
    }

    fn store(&mut self, place: Place, unknown: Unknown) {
        for (shift, address) in
            (0..).step_by(8).zip((place.address..place.address + place.bytes).rev())
        {
            let byte = unknown.with(unknown.bits >> shift & 0xFF);
            if is_ram(address) {
                self.unknowns.set_byte(address, byte, self.watch);
            } else {
                self.decide(byte.masked((!self.bus.ignored_bits(address)).into()));
            }
        }
    }
}

/// The registers of a `movem`, each with its part of `whole`.
fn each_listed(
    list: u32,
    whole: Option<Place>,
    size: Size,
) -> impl Iterator<Item = (Register, Place)> {
    let bytes = size as u32;
    let places = whole.into_iter().flat_map(move |whole| {
        (0..).map(move |index| Place { address: whole.address + index * bytes, bytes, ..whole })
    });
    Register::listed(list).zip(places)
}
