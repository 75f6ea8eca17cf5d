//! Numbers, and the escapes in strings.

use crate::dialect::Dialect;
use crate::problem::{Outcome, bail};
use crate::token::Token;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Whole(u64),
    /// Only AS has these.
    Real(f64),
}

/// The length of the number that `text` starts with.
pub(super) fn number_length(text: &str, dialect: Dialect) -> usize {
    let separator = if dialect == Dialect::As { b'.' } else { b'_' };
    1 + text.bytes().skip(1).take_while(|&it| it.is_ascii_alphanumeric() || it == separator).count()
}

pub(super) fn number(token: Token, dialect: Dialect) -> Outcome<Number> {
    let (digits, radix) = split_radix(token.text);
    match u64::from_str_radix(digits, radix) {
        Ok(number) => Ok(Number::Whole(number)),
        Err(_) => match token.parse() {
            Ok(number) if dialect == Dialect::As => Ok(Number::Real(number)),
            _ => bail!(at token, "`{token}` is not a number"),
        },
    }
}

fn split_radix(text: &str) -> (&str, u32) {
    match text.as_bytes() {
        [b'$', ..] => (&text[1..], 16),
        [b'%', ..] => (&text[1..], 2),
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [radix @ b'2'..=b'9', b'_', ..] => (&text[2..], (radix - b'0').into()),
        [.., b'h' | b'H'] => (&text[..text.len() - 1], 16),
        [b'0', b'b' | b'B', _, ..] => (&text[2..], 2),
        [.., b'b' | b'B'] => (&text[..text.len() - 1], 2),
        [.., b'o' | b'O' | b'q' | b'Q'] => (&text[..text.len() - 1], 8),
        _ => (text, 10),
    }
}

/// The byte that AS means by the text after a backslash, and how much of the text that took.
pub(crate) fn escaped_byte(escape: &str) -> Outcome<(u8, usize)> {
    let numeric = |start: usize, most: usize, radix| {
        let count = escape[start..].chars().take(most).take_while(|it| it.is_digit(radix)).count();
        Some((u8::from_str_radix(&escape[start..start + count], radix).ok()?, start + count))
    };
    let meaning = match escape.bytes().next().map(|byte| byte.to_ascii_lowercase()) {
        Some(b'x') => numeric(1, 2, 16),
        Some(b'0') => numeric(0, 4, 8),
        Some(b'1'..=b'9') => numeric(0, 3, 10),
        Some(b'a') => Some((0x07, 1)),
        Some(b'b') => Some((0x08, 1)),
        Some(b'e') => Some((0x1B, 1)),
        Some(b't') => Some((b'\t', 1)),
        Some(b'n') => Some((b'\n', 1)),
        Some(b'r') => Some((b'\r', 1)),
        Some(b'h' | b'\'') => Some((b'\'', 1)),
        Some(b'i' | b'"') => Some((b'"', 1)),
        Some(b'\\') => Some((b'\\', 1)),
        _ => None,
    };
    match meaning {
        Some(meaning) => Ok(meaning),
        None => bail!("unknown escape `\\{}`", escape.chars().take(1).collect::<String>()),
    }
}
