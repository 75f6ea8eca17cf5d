//! Sizes as types, and reading and stepping operands.

use mdspiral_jit::m68k::{Address, Operand, Register};

use crate::cpu::Cpu;
use crate::memory::Memory;

/// A [`Size`](mdspiral_jit::m68k::Size) as a type, so that it gets handlers of its own.
pub(super) trait Width {
    const BITS: u32;
    const BYTES: u32 = Self::BITS / 8;
    const UNUSED_BITS: u32 = 32 - Self::BITS;
    const MASK: u32 = u32::MAX >> Self::UNUSED_BITS;

    /// `None` unless the address is aligned, and in plain ROM or RAM.
    fn load(memory: &Memory, address: u32) -> Option<u32>;

    /// `None`, without calling `change`, unless the address is aligned and in RAM.
    fn update(memory: &mut Memory, address: u32, change: impl FnOnce(u32) -> u32) -> Option<()>;

    #[inline(always)]
    fn sign_extend(value: u32) -> u32 {
        ((value << Self::UNUSED_BITS) as i32 >> Self::UNUSED_BITS) as u32
    }
}

macro_rules! widths {
    ($($name:ident: $integer:ty),+) => {$(
        pub(super) struct $name;

        impl Width for $name {
            const BITS: u32 = <$integer>::BITS;

            #[inline(always)]
            fn load(memory: &Memory, address: u32) -> Option<u32> {
                Some(<$integer>::from_be_bytes(memory.aligned(address)?).into())
            }

            #[inline(always)]
            fn update(memory: &mut Memory, address: u32, change: impl FnOnce(u32) -> u32) -> Option<()> {
                let bytes = memory.aligned_mut(address)?;
                *bytes = (change(<$integer>::from_be_bytes(*bytes).into()) as $integer).to_be_bytes();
                Some(())
            }
        }
    )+};
}

widths!(Byte: u8, Word: u16, Long: u32);

impl Cpu {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> u32 {
        self.registers[register.number()]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, value: u32) {
        self.registers[register.number()] = value;
    }

    /// Replaces the low part of a register.
    #[inline(always)]
    pub(super) fn merge<Z: Width>(&mut self, register: Register, low: u32) {
        self.set(register, self.get(register) & !Z::MASK | low & Z::MASK);
    }

    #[inline(always)]
    pub(super) fn locate(&self, address: &Address) -> u32 {
        let base = address.base.map_or(0, |base| self.get(base));
        let index = address.index.map_or(0, |index| {
            let value = self.get(index.register);
            if index.is_long { value } else { Word::sign_extend(value) }
        });
        address.offset.wrapping_add(base).wrapping_add(index)
    }

    /// Moves the register of `(An)+` or `-(An)` on (1) or back again (-1).
    #[inline(always)]
    pub(super) fn step(&mut self, address: &Address, steps: i32) {
        if let Some(base) = address.base {
            self.set(base, self.get(base).wrapping_add_signed(steps * i32::from(address.step)));
        }
    }

    /// The value of an operand, unless it is in memory.
    #[inline(always)]
    pub(super) fn value(&self, operand: &Operand) -> Option<u32> {
        match operand {
            Operand::Register(register) => Some(self.get(*register)),
            Operand::Immediate(value) => Some(*value),
            Operand::Address(address) => Some(self.locate(address)),
            Operand::Memory(_) => None,
        }
    }

    /// The value of any operand. Its register is not stepped.
    #[inline(always)]
    pub(super) fn read<Z: Width>(&self, memory: &Memory, operand: &Operand) -> Option<u32> {
        match operand.in_memory() {
            Some(address) => Z::load(memory, self.locate(address)),
            None => Some(self.value(operand)? & Z::MASK),
        }
    }

    /// Steps the register of an operand that has been read.
    #[inline(always)]
    pub(super) fn step_past(&mut self, operand: &Operand) {
        if let Some(address) = operand.in_memory() {
            self.step(address, 1);
        }
    }
}
