//! Which bits of a result and of the flags depend on unknown bits of the operands.

use mdspiral_jit::m68k::{Condition, Operation, Size};

const C: u32 = 0x01;
const V: u32 = 0x02;
const Z: u32 = 0x04;
const N: u32 = 0x08;
const X: u32 = 0x10;
pub(super) const ALL_FLAGS: u32 = X | N | Z | V | C;

#[derive(Clone, Copy)]
pub(super) struct Value {
    /// Meaningless in the bits that are unknown.
    pub(super) known: u32,
    pub(super) unknown: u32,
}

impl Value {
    fn ones(self) -> u32 {
        self.known & !self.unknown
    }

    fn zeros(self) -> u32 {
        !self.known & !self.unknown
    }
}

pub(super) fn mask(size: Size) -> u32 {
    u32::MAX >> (32 - 8 * size as u32)
}

pub(super) fn sign_extend(bits: u32, size: Size) -> u32 {
    if bits & sign(size) != 0 { bits | !mask(size) } else { bits & mask(size) }
}

fn sign(size: Size) -> u32 {
    mask(size) / 2 + 1
}

pub(super) fn flags_tested(Condition(number): Condition) -> u32 {
    [0, C | Z, C, Z, V, N, N | V, N | V | Z][usize::from(number / 2)]
}

fn when(unknown: u32, bits: u32) -> u32 {
    if unknown != 0 { bits } else { 0 }
}

/// The unknown bits of the result and of the flags, given those of the flags before.
pub(super) fn apply(
    operation: Operation,
    size: Size,
    source: Value,
    destination: Value,
    flags: u32,
) -> (u32, u32) {
    use Operation::*;
    let (mask, either) = (mask(size), source.unknown | destination.unknown);
    // One bit that is surely set is enough to clear Z.
    let logical = |unknown: u32, ones: u32| {
        let zero = if ones & mask == 0 { when(unknown & mask, Z) } else { 0 };
        (unknown, flags & X | zero | when(unknown & sign(size), N))
    };
    // A carry spreads upwards.
    let sum = |unknown: u32| unknown | unknown.wrapping_neg();
    match operation {
        Move => logical(source.unknown, source.ones()),
        Tst => logical(destination.unknown, destination.ones()),
        Not => logical(destination.unknown, destination.zeros()),
        Clr => logical(0, 0),
        And => logical(
            either & !source.zeros() & !destination.zeros(),
            source.ones() & destination.ones(),
        ),
        Or => {
            let ones = source.ones() | destination.ones();
            logical(either & !ones, ones)
        }
        Eor => logical(either, (source.known ^ destination.known) & !either),
        Swap => logical(destination.unknown.rotate_left(16), destination.ones()),
        Ext => {
            let half = if size == Size::Long { Size::Word } else { Size::Byte };
            logical(sign_extend(destination.unknown, half), sign_extend(destination.ones(), half))
        }
        Add | Sub | Neg => (sum(either), when(either, ALL_FLAGS)),
        Addx | Subx | Negx => {
            let unknown = either | when(flags & X, 1);
            (sum(unknown), when(unknown, ALL_FLAGS) | flags & Z)
        }
        Adda | Suba => (sum(either), flags),
        Cmp => {
            let (_, equal) = logical(either, (source.known ^ destination.known) & !either);
            (0, equal | when(either, N | V | C))
        }
        Cmpa => (0, flags & X | when(either, N | Z | V | C)),
        Mulu | Muls => logical(when(either & 0xFFFF, u32::MAX), 0),
        Divu | Divs => logical(when(either, u32::MAX), 0),
        Btst | Bchg | Bclr | Bset => {
            let bit = 1 << (source.known % (8 * size as u32));
            let fixed = if operation == Bchg { 0 } else { bit };
            let tested = destination.unknown & bit | source.unknown & 0x1F;
            (destination.unknown & !fixed, flags & !Z | when(tested, Z))
        }
        Asl | Lsl | Asr | Lsr | Rol | Ror | Roxl | Roxr if source.unknown & 0x3F != 0 => {
            (mask, ALL_FLAGS)
        }
        Asl | Lsl | Asr | Lsr | Rol | Ror | Roxl | Roxr => {
            let count = source.known % 64;
            let (unknown, carry, extend) =
                shift(operation, size, destination.unknown, count, flags & X);
            let (_, logical_flags) = logical(unknown, 0);
            (unknown, logical_flags & !X | when(carry, C) | when(extend, X))
        }
        Scc(condition) => (when(flags & flags_tested(condition), mask), flags),
        MoveFromSr => (flags, flags),
        MoveToCcr | MoveToSr => (0, source.unknown & ALL_FLAGS),
        AndToCcr | AndToSr => (0, flags & source.known),
        OrToCcr | OrToSr => (0, flags & !source.known),
        _ => (destination.unknown, flags),
    }
}

/// Moves the unknown bits as the instruction moves its operand. Gives those of C and X too.
fn shift(
    operation: Operation,
    size: Size,
    mut bits: u32,
    count: u32,
    mut extend: u32,
) -> (u32, u32, u32) {
    use Operation::*;
    let (goes_left, top, mut carry) = (matches!(operation, Asl | Lsl | Rol | Roxl), sign(size), 0);
    for _ in 0..count {
        carry = bits & if goes_left { top } else { 1 };
        let entering = match operation {
            Rol | Ror => carry,
            Roxl | Roxr => extend,
            Asr => bits & top,
            _ => 0,
        };
        bits = match goes_left {
            true => bits << 1 & mask(size) | when(entering, 1),
            false => bits >> 1 | when(entering, top),
        };
        if !matches!(operation, Rol | Ror) {
            extend = carry;
        }
    }
    (bits, carry, extend)
}
