//! A decoded 68000 instruction: the one form that both the interpreter and the compiler read.

/// One instruction, with all that can be known before it runs.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// Its address.
    pub pc: u32,
    /// The address after its last word.
    pub next_pc: u32,
    /// What it does.
    pub operation: Operation,
    /// The size of its operands in memory.
    pub size: Size,
    /// What it reads.
    pub source: Operand,
    /// What it changes or tests.
    pub destination: Operand,
    /// The part of its time that does not depend on data.
    pub cycles: u8,
    /// How many of its words a `move` has for its destination, which decides when it uses the bus.
    pub destination_words: u8,
}

impl Instruction {
    /// The time of any conditional branch that is taken.
    pub const TAKEN_BRANCH_CYCLES: u8 = 10;
    /// A jump fetches two words at its target. Up to here, both are in the cartridge.
    pub const LAST_PLAIN_TARGET: u32 = 0x3F_FFFC;

    /// Whether the next instruction in memory can follow it.
    pub fn falls_through(&self) -> bool {
        use Operation::*;
        !matches!(
            self.operation,
            Jmp | Jsr
                | Rte
                | Unknown
                | Bcc(Condition::ALWAYS)
                | Wait { condition: Condition::ALWAYS, .. }
        )
    }
}

/// What an instruction does. Those without a comment do what their mnemonic says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the manual's mnemonics")]
#[rustfmt::skip]
pub enum Operation {
    Move, And, Or, Eor, Not, Clr, Tst, Swap, Ext,
    Add, Sub, Neg, Addx, Subx, Negx, Cmp,
    /// Also `lea`, whose source is an [`Operand::Address`].
    Movea,
    Adda, Suba, Cmpa,
    Mulu, Muls, Divu, Divs,
    Btst, Bchg, Bclr, Bset,
    Asl, Lsl, Asr, Lsr, Rol, Ror, Roxl, Roxr,
    Scc(Condition),
    MoveToCcr, AndToCcr, OrToCcr, EorToCcr,
    MoveToSr, AndToSr, OrToSr, MoveFromSr, Rte,
    Nop, Exg, Pea, Unlk,
    Link { frame_offset: i16 },
    /// The source is the list of registers, with d0 in bit 0.
    MovemToMemory,
    /// The destination is the list of registers.
    MovemToRegisters,
    /// Goes to the value of the source. Also `rts`, whose source is `(sp)+`.
    Jmp,
    /// Also `bsr`.
    Jsr,
    /// The source is the target, and the cycles are those of not going there.
    Bcc(Condition),
    /// The source is the target, and the cycles are those of going there.
    Dbcc(Condition),
    /// A `dbf` to itself, which only lets time pass.
    Delay,
    /// A `Bcc` that closes a loop which only reads and tests.
    Wait { condition: Condition, round_cycles: u8 },
    /// Left to the exact 68000.
    Unknown,
}

impl Operation {
    /// Whether the old value of a destination in memory is read.
    pub fn reads_destination(self) -> bool {
        use Operation::*;
        !matches!(self, Move | Pea | Jsr | Link { .. } | MovemToMemory)
    }

    /// Whether the result is stored, and does not only set flags.
    pub fn stores(self) -> bool {
        use Operation::*;
        !matches!(self, Tst | Cmp | Cmpa | Btst | MoveToCcr | AndToCcr | OrToCcr | EorToCcr)
    }
}

/// The size of an operand, which is its number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the manual's names")]
pub enum Size {
    Byte = 1,
    Word = 2,
    Long = 4,
}

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// In a register.
    Register(Register),
    /// In the instruction.
    Immediate(u32),
    /// In memory, or at a port.
    Memory(Address),
    /// The value is the address itself, as for `lea` and `jmp`.
    Address(Address),
}

impl Operand {
    /// Stands for an operand that an instruction does not have.
    pub const UNUSED: Self = Self::Immediate(0);

    /// The address that is accessed, if any.
    #[inline(always)]
    pub fn in_memory(&self) -> Option<&Address> {
        if let Self::Memory(address) = self { Some(address) } else { None }
    }
}

/// Any addressing mode in memory: the sum of its first three fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    /// An address register.
    pub base: Option<Register>,
    /// The `Xn` of `d8(An,Xn)`.
    pub index: Option<Index>,
    /// A displacement or an absolute address. For `-(An)` it equals the step.
    pub offset: u32,
    /// What is added to the base after the access.
    pub step: i8,
}

impl Address {
    /// The address, if no register is part of it.
    pub fn constant(&self) -> Option<u32> {
        (self.base.is_none() && self.index.is_none()).then_some(self.offset)
    }
}

/// An index register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    /// Which one.
    pub register: Register,
    /// Whether all of it counts, and not its low word with that word's sign.
    pub is_long: bool,
}

/// d0 to d7, then a0 to a7.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(u8);

impl Register {
    /// a7.
    pub const STACK_POINTER: Self = Self(15);

    /// By the low four bits of `number`.
    pub const fn new(number: u8) -> Self {
        Self(number % 16)
    }

    /// The address register with this number.
    pub const fn address(number: u8) -> Self {
        Self::new(8 | number)
    }

    /// The registers in a `movem` list, from d0 up.
    pub fn listed(list: u32) -> impl Iterator<Item = Self> {
        (0..16).filter(move |number| list >> number & 1 != 0).map(Self)
    }

    /// From 0 to 15.
    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0 % 16)
    }
}

/// A condition, by its number in `Bcc`, `DBcc` and `Scc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub u8);

impl Condition {
    /// That of `bra` and `st`.
    pub const ALWAYS: Self = Self(0);
    /// That of `dbf` and `sf`.
    pub const NEVER: Self = Self(1);
    /// That of `bne`.
    pub const NOT_EQUAL: Self = Self(6);
    /// That of `beq`.
    pub const EQUAL: Self = Self(7);
}
