//! Directives that assemble data.

use super::control;
use crate::dialect::Dialect;
use crate::encode::m68k::too_large;
use crate::environment::{Environment, Value};
use crate::isa::{Size, fits};
use crate::layout::Layout;
use crate::problem::{Outcome, bail};
use crate::syntax::{OperandKind, Statement};
use crate::token::Token;

const WIDEST_DATA_BYTES: usize = 256;

/// How each value of a list is stored.
#[derive(Clone, Copy)]
struct Element {
    size: Size,
    is_little_endian: bool,
}

impl Element {
    fn intel(size: Size) -> Element {
        Element { size, is_little_endian: true }
    }

    fn push(self, number: i64, bytes: &mut Vec<u8>) {
        let width = self.size.bytes();
        match self.is_little_endian {
            true => bytes.extend(&number.to_le_bytes()[..width]),
            false => bytes.extend(&number.to_be_bytes()[size_of::<i64>() - width..]),
        }
    }

    fn encode(self, env: &mut Environment, item: Token, bytes: &mut Vec<u8>) -> Outcome {
        let (width, value) = (self.size.bytes(), env.evaluate(item)?);
        if let Value::Text(text) = &value {
            let codes: Vec<u8> = env.target.charset.encode(text).collect();
            let is_number =
                codes.len() <= width && (env.dialect == Dialect::Asm68k || item.starts_with('\''));
            if width == 1 || !is_number {
                match env.dialect {
                    Dialect::As => codes.iter().for_each(|&code| self.push(code.into(), bytes)),
                    Dialect::Asm68k => bytes.extend(&codes),
                }
                bytes.resize(bytes.len().next_multiple_of(width), 0);
                return Ok(());
            }
        }
        let number = value.integer(&env.target.charset).map_err(|it| it.at(item))?.unwrap_or(0);
        if !fits(number, self.size) {
            env.reports.error(too_large(number, self.size).at(item));
        }
        self.push(number, bytes);
        Ok(())
    }
}

/// Aligns words and longwords if the dialect says so, and only then places the label.
fn begin(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
    only_reserves: bool,
) -> Outcome<Element> {
    let is_z80 = env.target.is_z80();
    let size = statement.size()?.unwrap_or(if is_z80 { Size::Byte } else { Size::Word });
    if size != Size::Byte && env.switches.auto_even && layout.output.is_odd() && !is_z80 {
        env.warn_of_padding();
        layout.carry_label_over_padding(env);
        match only_reserves {
            true => layout.output.skip(1),
            false => layout.pad_to_even(env)?,
        }
    }
    layout.place_label(env, statement);
    Ok(Element { size, is_little_endian: false })
}

pub(super) fn constants(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let element = begin(layout, env, statement, false)?;
    list(layout, env, statement, element)
}

pub(super) fn intel_bytes(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    list(layout, env, statement, Element::intel(Size::Byte))
}

pub(super) fn intel_words(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    list(layout, env, statement, Element::intel(Size::Word))
}

pub(super) fn intel_longs(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    list(layout, env, statement, Element::intel(Size::Long))
}

fn list(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
    element: Element,
) -> Outcome {
    let statement = env.drop_remark(statement, OperandKind::Values);
    let items = env.operands(&statement)?;
    if items.iter().next().is_none() {
        bail!("`{}` needs a value", statement.name);
    }
    let mut bytes = Vec::new();
    for item in items.iter() {
        // AS repeats a value that follows a count in square brackets.
        let (times, item) = match item.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((count, item)) => (env.count(count)?, item),
            None => (1, item),
        };
        bytes.clear();
        element.encode(env, item, &mut bytes)?;
        layout.emit_repeated(env, &bytes, times)?;
    }
    Ok(())
}

pub(super) fn block(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let element = begin(layout, env, statement, false)?;
    let ([count], [value]) = statement.take()?;
    let (count, mut bytes) = (env.count(count)?, Vec::new());
    element.encode(env, value.unwrap_or(Token::outside("0")), &mut bytes)?;
    layout.emit_repeated(env, &bytes, count)
}

/// ASM68K writes zeros. AS only moves on, which is how sources lay out RAM.
pub(super) fn space(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let only_reserves = env.dialect == Dialect::As;
    let width = begin(layout, env, statement, only_reserves)?.size.bytes();
    let ([count], []) = statement.take()?;
    if !only_reserves {
        let count = env.count(count)?;
        return layout.emit_repeated(env, &[0], count.saturating_mul(width));
    }
    let length = match env.integer(count)? {
        // A count of 0 aligns.
        Some(0) => layout.output.address().wrapping_neg().rem_euclid(width as i64),
        count => count.unwrap_or(0).wrapping_mul(width as i64),
    };
    layout.output.skip(length);
    Ok(())
}

pub(super) fn binary(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let ([operand], [start, length]) = statement.take()?;
    let path = control::path(env, operand)?;
    let (_, bytes) =
        env.sources.find(operand.without_quotes().standing_for(&path), env.here.file)?;
    let start = start.map_or(Ok(0), |start| env.count(start))?;
    let end = match length {
        Some(length) => start.saturating_add(env.count(length)?),
        None => bytes.len().max(start),
    };
    let Some(part) = bytes.get(start..end) else {
        bail!("`{path}` has {} bytes, and this asks for those from {start} to {end}", bytes.len());
    };
    layout.emit(env, part)
}

pub(super) fn hexadecimal(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let digits = statement.operands.chars().filter(|it| !it.is_ascii_whitespace() && *it != ',');
    let digits: Option<Vec<u32>> = digits.map(|digit| digit.to_digit(16)).collect();
    let Some(digits) = digits.filter(|digits| digits.len() % 2 == 0) else {
        bail!(at statement.operands, "`hex` takes pairs of hexadecimal digits");
    };
    let bytes: Vec<_> = digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect();
    layout.emit(env, &bytes)
}

pub(super) fn wide_size(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let width = env.count(statement.operands)?;
    if width > WIDEST_DATA_BYTES {
        bail!(at statement.operands, "`datasize` goes up to {WIDEST_DATA_BYTES}, and this is {width}");
    }
    layout.data_bytes = Some(width);
    Ok(())
}

pub(super) fn wide(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let Some(width) = layout.data_bytes else { bail!("`data` needs a `datasize` before it") };
    for item in statement.split() {
        let number = env.integer_or_zero(item)?;
        let bytes =
            (0..width as u32).rev().map(|place| number.unbounded_shr(place * u8::BITS) as u8);
        layout.emit(env, &bytes.collect::<Vec<_>>())?;
    }
    Ok(())
}
