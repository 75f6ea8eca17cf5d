//! Binary operators: their spelling and precedence in each dialect.

use crate::dialect::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Power,
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
}

use Operator::*;

impl Operator {
    /// The operator that `text` starts with, its length, and how tightly it binds.
    pub(super) fn read(text: &str, dialect: Dialect) -> Option<(Operator, usize, u8)> {
        let is_as = dialect == Dialect::As;
        let (operator, length) = match text.as_bytes() {
            [b'<', b'<', ..] => (ShiftLeft, 2),
            [b'>', b'>', ..] => (ShiftRight, 2),
            [b'<', b'=', ..] => (LessOrEqual, 2),
            [b'>', b'=', ..] => (GreaterOrEqual, 2),
            [b'<', b'>', ..] | [b'!', b'=', ..] => (NotEqual, 2),
            [b'=', b'=', ..] => (Equal, 2),
            [b'&', b'&', ..] => (LogicalAnd, 2),
            [b'|', b'|', ..] => (LogicalOr, 2),
            [b'!', b'!', ..] if is_as => (LogicalXor, 2),
            [b'<', ..] => (Less, 1),
            [b'>', ..] => (Greater, 1),
            [b'=', ..] => (Equal, 1),
            [b'&', ..] => (And, 1),
            [b'|', ..] => (Or, 1),
            [b'!', ..] => (if is_as { Xor } else { Or }, 1),
            [b'^', ..] => (if is_as { Power } else { Xor }, 1),
            [b'*', ..] => (Multiply, 1),
            [b'/', ..] => (Divide, 1),
            [b'%', ..] if !is_as => (Remainder, 1),
            [b'#', ..] if is_as => (Remainder, 1),
            [b'+', ..] => (Add, 1),
            [b'-', ..] => (Subtract, 1),
            _ => return None,
        };
        Some((
            operator,
            length,
            if is_as { operator.as_strength() } else { operator.asm68k_strength() },
        ))
    }

    fn asm68k_strength(self) -> u8 {
        match self {
            ShiftLeft | ShiftRight => 7,
            And | Or | Xor | Power => 6,
            Multiply | Divide | Remainder => 5,
            Add | Subtract => 4,
            Less | LessOrEqual | Greater | GreaterOrEqual => 3,
            Equal | NotEqual => 2,
            LogicalAnd | LogicalOr | LogicalXor => 1,
        }
    }

    pub(super) fn as_strength(self) -> u8 {
        match self {
            ShiftLeft | ShiftRight => 11,
            And => 10,
            Or => 9,
            Xor => 8,
            Power => 7,
            Multiply | Divide | Remainder => 6,
            Add | Subtract => 5,
            LogicalAnd => 4,
            LogicalOr => 3,
            LogicalXor => 2,
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual => 1,
        }
    }
}
