//! The operands of 68000 instructions.

use super::scan::{Keyword, unquoted};
use super::statement::split_operands;
use crate::dialect::Dialect;
use crate::isa::{Mode, Operand, Size};
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;

const STACK_POINTER: u8 = 15;
const FIRST_ADDRESS_REGISTER: u8 = 8;

/// Where the number in an operand comes from.
#[derive(Clone, Copy)]
pub(crate) enum OperandValue<'a> {
    /// The operand is complete as it is.
    None,
    Expression(Token<'a>),
    /// `(pc)` and `(pc,d0)` reach their own extension word.
    ExtensionWord,
}

/// An address with no size comes back as [`Mode::Target`].
pub(crate) fn m68k_operand(token: Token, dialect: Dialect) -> Outcome<(Operand, OperandValue)> {
    let with_value = |mode, it| Ok((Operand::value(mode, None), OperandValue::Expression(it)));
    if let Some(expression) = token.strip_prefix('#') {
        return with_value(Mode::Immediate, expression);
    }
    if let Some(operand) = register_operand(&token) {
        return Ok((operand, OperandValue::None));
    }
    if let Some(parsed) = indirect(token, dialect)? {
        return Ok(parsed);
    }
    match split_size(token) {
        (address, Some(Size::Long)) => with_value(Mode::AbsoluteLong, address),
        (address, Some(_)) => with_value(Mode::AbsoluteShort, address),
        (address, None) => with_value(Mode::Target, address),
    }
}

/// `d(base,index)` or `(d,base,index)`, where only the base is required.
fn indirect(token: Token, dialect: Dialect) -> Outcome<Option<(Operand, OperandValue)>> {
    let Some((outside, inside)) = split_last_brackets(token, dialect) else { return Ok(None) };
    let mut parts = split_operands(inside, dialect);
    let (mut displacement, mut base) = (outside.trim(), parts.next().unwrap_or(inside));
    let is_base = |part: &Token| register(part).is_some() || part.eq_ignore_ascii_case("pc");
    if !is_base(&base) {
        match parts.next().filter(|second| is_base(second) && displacement.is_empty()) {
            Some(second) => (displacement, base) = (base, second),
            None => return Ok(None),
        }
    }
    let index = parts.next();
    if let Some(extra) = parts.next() {
        bail!(at extra, "an address has only a displacement, a base and an index");
    }
    let operand = based_operand(base, index)?;
    let in_mode = |mode| (Operand { mode, ..operand }, OperandValue::None);
    Ok(Some(match (displacement.text, operand.mode) {
        ("", Mode::Displacement) => in_mode(Mode::Indirect),
        ("-", Mode::Displacement) => in_mode(Mode::PreDecrement),
        ("", Mode::Indexed) => in_mode(Mode::Indexed),
        ("", _) => (operand, OperandValue::ExtensionWord),
        _ => (operand, OperandValue::Expression(displacement)),
    }))
}

/// The text before and inside the brackets that end `token`.
fn split_last_brackets(token: Token, dialect: Dialect) -> Option<(Token, Token)> {
    let body = token.strip_suffix(')')?;
    let (mut depth, mut last_open) = (0, None);
    for (position, byte) in unquoted(&body, dialect) {
        if byte == b'(' && depth == 0 {
            last_open = Some(position);
        }
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
    }
    last_open.map(|open| (body.first(open), body.after(open + 1)))
}

fn based_operand(base: Token, index: Option<Token>) -> Outcome<Operand> {
    let mut operand = match (register(&base), index.is_some()) {
        (None, false) => Operand::register(Mode::PcDisplacement, 0),
        (None, true) => Operand::register(Mode::PcIndexed, 0),
        (Some(..FIRST_ADDRESS_REGISTER), _) => {
            let problem = Problem::new(format!("`{base}` cannot point to memory")).at(base);
            return Err(problem.help("the first register in brackets is an address register or pc"));
        }
        (Some(number), indexed) => {
            let mode = if indexed { Mode::Indexed } else { Mode::Displacement };
            Operand::register(mode, number - FIRST_ADDRESS_REGISTER)
        }
    };
    if let Some(index) = index {
        let (name, size) = split_size(index);
        operand.long_index = size == Some(Size::Long);
        operand.index = register(&name).ok_or_else(|| {
            let problem = Problem::new(format!("`{index}` is not an index register")).at(index);
            problem.help("an index is a data or address register, with .w or .l")
        })?;
    }
    Ok(operand)
}

/// Takes off `.w` or `.l`.
fn split_size(token: Token) -> (Token, Option<Size>) {
    let size = match token.as_bytes() {
        [_, .., b'.', b'w' | b'W'] => Size::Word,
        [_, .., b'.', b'l' | b'L'] => Size::Long,
        _ => return (token, None),
    };
    (token.first(token.len() - ".w".len()), Some(size))
}

/// 0 to 7 for d0 to d7, 8 to 15 for a0 to a7.
fn register(text: &str) -> Option<u8> {
    match *text.trim_ascii().as_bytes() {
        [b'd' | b'D', digit @ b'0'..=b'7'] => Some(digit - b'0'),
        [b'a' | b'A', digit @ b'0'..=b'7'] => Some(digit - b'0' + FIRST_ADDRESS_REGISTER),
        [b's' | b'S', b'p' | b'P'] => Some(STACK_POINTER),
        _ => None,
    }
}

/// The operands that hold no expression, other than those that end with a bracket.
pub(crate) fn register_operand(text: &str) -> Option<Operand> {
    if let Some(number) = register(text) {
        let mode = if number < FIRST_ADDRESS_REGISTER { Mode::Data } else { Mode::Address };
        return Some(Operand::register(mode, number % FIRST_ADDRESS_REGISTER));
    }
    if let Some(inside) = text.strip_suffix(")+").and_then(|rest| rest.strip_prefix('(')) {
        let number = register(inside)?.checked_sub(FIRST_ADDRESS_REGISTER)?;
        return Some(Operand::register(Mode::PostIncrement, number));
    }
    if text.len() <= "ccr".len() {
        let keyword = Keyword::new(text);
        let special = [Mode::Sr, Mode::Ccr, Mode::Usp]
            .into_iter()
            .find(|it| it.spelling() == keyword.as_str());
        return special.map(|mode| Operand::register(mode, 0));
    }
    register(text.get(..2)?)?;
    let mask = text.split('/').try_fold(0, |mask, range| Some(mask | register_range(range)?))?;
    Some(Operand::value(Mode::RegisterList, Some(mask)))
}

/// The mask of `d0`, `d0-a6` or `d0-3`.
fn register_range(text: &str) -> Option<i64> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = register(first)?;
    let last = match *last.as_bytes() {
        [digit @ b'0'..=b'7'] => first & FIRST_ADDRESS_REGISTER | (digit - b'0'),
        _ => register(last)?,
    };
    Some((2 << first.max(last)) - (1 << first.min(last)))
}
