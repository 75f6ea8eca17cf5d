//! The operands of Z80 instructions.

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::problem::Outcome;
use crate::syntax::{Keyword, name_length, unquoted};
use crate::token::Token;

/// The prefix that turns `hl` into `ix` or `iy`.
pub(super) type Index = Option<u8>;
const IX: Index = Some(0xDD);
const IY: Index = Some(0xFD);

/// Register numbers, as opcodes hold them.
pub(super) const C: u8 = 1;
pub(super) const H: u8 = 4;
pub(super) const L: u8 = 5;
pub(super) const MEMORY: u8 = 6;
pub(super) const A: u8 = 7;
pub(super) const BC: u8 = 0;
pub(super) const DE: u8 = 1;
pub(super) const HL: u8 = 2;
pub(super) const SP: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Register(u8, Index),
    Pair(u8, Index),
    /// `(hl)`, `(ix+d)` or `(iy+d)`.
    Memory(Index, i64),
    /// `(bc)`, `(de)` or `(sp)`.
    Through(u8),
    PortC,
    Absolute(i64),
    /// `None` until a later pass knows it.
    Immediate(Option<i64>),
    Condition(u8),
    /// `i` is 0, `r` is 1.
    Special(u8),
    Af,
    ShadowAf,
}

pub(super) fn condition(text: &str) -> Option<Operand> {
    let names = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];
    names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text))
        .map(|it| Operand::Condition(it as u8))
}

fn register(text: &str) -> Option<Operand> {
    let keyword = Keyword::new(text);
    let number =
        |names: &[&str]| names.iter().position(|&name| name == keyword.as_str()).map(|it| it as u8);
    Some(match keyword.as_str() {
        "ix" => Operand::Pair(HL, IX),
        "iy" => Operand::Pair(HL, IY),
        "ixh" | "ixu" => Operand::Register(H, IX),
        "ixl" => Operand::Register(L, IX),
        "iyh" | "iyu" => Operand::Register(H, IY),
        "iyl" => Operand::Register(L, IY),
        "a" => Operand::Register(A, None),
        "af" => Operand::Af,
        "af'" => Operand::ShadowAf,
        "i" | "r" => Operand::Special(number(&["i", "r"])?),
        "bc" | "de" | "hl" | "sp" => Operand::Pair(number(&["bc", "de", "hl", "sp"])?, None),
        _ => Operand::Register(number(&["b", "c", "d", "e", "h", "l"])?, None),
    })
}

pub(super) fn read(env: &mut Environment, token: Token) -> Outcome<Operand> {
    if let Some(register) = register(&token) {
        return Ok(register);
    }
    let Some(inside) = inside_brackets(token) else {
        return Ok(Operand::Immediate(env.integer(token)?));
    };
    let (base, offset) = inside.split_at(name_length(&inside));
    Ok(match (register(&base), offset.text) {
        (Some(Operand::Pair(HL, index)), "") => Operand::Memory(index, 0),
        (Some(Operand::Pair(HL, index @ Some(_))), _) => {
            Operand::Memory(index, env.integer_or_zero(offset)?)
        }
        (Some(Operand::Pair(pair, _)), "") => Operand::Through(pair),
        (Some(Operand::Register(C, _)), "") => Operand::PortC,
        _ => Operand::Absolute(env.integer_or_zero(inside)?),
    })
}

/// `(1+2)` is an address, but `(1+2)*(3)` is a number.
fn inside_brackets(token: Token) -> Option<Token> {
    let inside = token.between('(', ')')?;
    let mut depth = 0;
    let stays_open = unquoted(&inside, Dialect::As).all(|(_, byte)| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth >= 0
    });
    stays_open.then(|| inside.trim())
}
