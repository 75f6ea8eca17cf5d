//! A decoded Z80 instruction.

// The flags.
pub(super) const CARRY: u8 = 0x01;
pub(super) const SUBTRACT: u8 = 0x02;
pub(super) const PARITY: u8 = 0x04;
pub(super) const HALF: u8 = 0x10;
/// The two undocumented ones.
pub(super) const XY: u8 = 0x28;
pub(super) const ZERO: u8 = 0x40;
pub(super) const SIGN: u8 = 0x80;
pub(super) const ALL_FLAGS: u8 = 0xFF;
/// Those that rotating A and adding words leave alone.
pub(super) const SIGN_ZERO_PARITY: u8 = SIGN | ZERO | PARITY;

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) pc: u16,
    pub(super) next_pc: u16,
    pub(super) operation: Operation,
    /// Without those of taking a branch, of repeating and of waiting for a device.
    pub(super) cycles: u8,
    pub(super) fetches: u8,
    /// A bit for each of its bytes that is read when it runs, the first lowest.
    pub(super) changing_bytes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Nop,
    Load {
        to: Byte,
        from: Byte,
    },
    /// ADD, ADC, SUB, SBC, AND, XOR, OR or CP, by its number.
    Accumulate(u8, Byte),
    /// INC or DEC.
    Count {
        byte: Byte,
        down: bool,
    },
    /// RLC, RRC, RL, RR, SLA, SRA, SLL or SRL, by its number.
    Shift(u8, Byte),
    /// RLCA, RRCA, RLA or RRA, by its number.
    RotateA(u8),
    TestBit(u8, Byte),
    ChangeBit {
        bit: u8,
        byte: Byte,
        set: bool,
    },
    Complement,
    Negate,
    SetCarry,
    FlipCarry,

    LoadWord(Pair, Number),
    ReadWord(Pair, Number),
    WriteWord(Number, Pair),
    LoadStackPointer(Pair),
    CountWord {
        pair: Pair,
        down: bool,
    },
    AddWord(Pair, Pair),
    /// ADC HL or SBC HL.
    SumWithCarry {
        pair: Pair,
        subtract: bool,
    },
    Push(Pair),
    Pop(Pair),
    SwapAf,
    SwapPairs,
    SwapDeAndHl,
    /// LDI or LDIR.
    Copy {
        repeats: bool,
    },
    EnableInterrupts(bool),

    Jump {
        condition: Option<Condition>,
        target: u16,
        is_relative: bool,
    },
    JumpTo(Pair),
    Djnz {
        target: u16,
    },
    /// Also RST.
    Call {
        condition: Option<Condition>,
        target: u16,
    },
    Return(Option<Condition>),
    /// Left to the interpreter.
    Unknown {
        falls_through: bool,
    },
}

/// NZ, Z, NC, C, PO, PE, P or M, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Condition(pub(super) u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Byte {
    /// By its place in [`State::bytes`](super::State::bytes).
    Register(u8),
    /// The low (0) or high (1) half of IX (0) or IY (1).
    IndexHalf {
        index: u8,
        half: u8,
    },
    Immediate(Number),
    Memory(Address),
}

pub(super) const A: Byte = Byte::Register(7);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Address {
    Pair(Pair),
    Indexed(Pair, Number),
    Absolute(Number),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pair {
    /// The places of the high and the low byte in [`State::bytes`](super::State::bytes).
    Bytes(u8, u8),
    Index(u8),
    Sp,
}

pub(super) const BC: Pair = Pair::Bytes(0, 1);
pub(super) const DE: Pair = Pair::Bytes(2, 3);
pub(super) const HL: Pair = Pair::Bytes(4, 5);
pub(super) const AF: Pair = Pair::Bytes(7, 6);

/// A byte or word in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Fixed(u16),
    /// The program rewrites it, so it is read from this address.
    At(u16),
}

impl Instruction {
    pub(super) fn falls_through(&self) -> bool {
        use Operation::*;
        !matches!(
            self.operation,
            Jump { condition: None, .. }
                | JumpTo(_)
                | Call { condition: None, .. }
                | Return(None)
                | Unknown { .. }
        )
    }

    /// Where it may go, if that is known and is not the next instruction.
    pub(super) fn target(&self) -> Option<u16> {
        use Operation::*;
        match self.operation {
            Jump { target, .. } | Call { target, .. } => Some(target),
            Djnz { target } if target != self.pc => Some(target),
            Copy { repeats: true } => Some(self.pc),
            _ => None,
        }
    }

    /// The flags that it reads, and those that it computes.
    pub(super) fn flags(&self) -> (u8, u8) {
        use Operation::*;
        match self.operation {
            Accumulate(1 | 3, _) | Shift(2 | 3, _) | SumWithCarry { .. } => (CARRY, ALL_FLAGS),
            Accumulate(..) | Shift(..) | Negate => (0, ALL_FLAGS),
            Count { .. } | TestBit(..) => (0, !CARRY),
            RotateA(2 | 3) => (CARRY, !SIGN_ZERO_PARITY),
            RotateA(_) | AddWord(..) => (0, !SIGN_ZERO_PARITY),
            SetCarry | FlipCarry => (CARRY | XY, !SIGN_ZERO_PARITY),
            Complement => (0, XY | HALF | SUBTRACT),
            Copy { .. } => (0, !(SIGN | ZERO | CARRY)),
            SwapAf | Push(AF) => (ALL_FLAGS, 0),
            _ => (0, 0),
        }
    }

    /// Its byte in memory, and whether that is written.
    pub(super) fn byte_in_memory(&self) -> Option<(Address, bool)> {
        use Operation::*;
        let (byte, is_written) = match self.operation {
            Load { to: byte @ Byte::Memory(_), .. } => (byte, true),
            Load { from: byte, .. } | Accumulate(_, byte) | TestBit(_, byte) => (byte, false),
            Count { byte, .. } | Shift(_, byte) | ChangeBit { byte, .. } => (byte, true),
            _ => return None,
        };
        if let Byte::Memory(address) = byte { Some((address, is_written)) } else { None }
    }

    /// The addresses that it may write.
    pub(super) fn written(&self) -> std::ops::Range<u32> {
        use Operation::*;
        let (start, bytes) = match (self.operation, self.byte_in_memory()) {
            (_, Some((Address::Absolute(Number::Fixed(address)), true))) => (address, 1),
            (WriteWord(Number::Fixed(address), _), _) => (address, 2),
            (_, Some((_, true))) | (WriteWord(..) | Push(_) | Call { .. } | Copy { .. }, _) => {
                (0, 1 << 16)
            }
            _ => (0, 0),
        };
        start.into()..u32::from(start) + bytes
    }
}
