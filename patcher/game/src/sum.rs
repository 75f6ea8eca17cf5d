//! Sums of names and numbers, such as `player+$10`.

use std::str::FromStr;

/// Terms that are added or subtracted.
#[derive(Clone, Debug)]
pub struct Sum(Vec<(Sign, Term)>);

#[derive(Clone, Copy, Debug)]
enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Debug)]
enum Term {
    Number(u32),
    Name(String),
}

impl Sum {
    /// A sum of one number.
    pub fn number(value: u32) -> Self {
        Self(vec![(Sign::Plus, Term::Number(value))])
    }

    /// Adds the terms up.
    pub fn evaluate<E>(&self, mut value_of: impl FnMut(&str) -> Result<u32, E>) -> Result<u32, E> {
        self.0.iter().try_fold(0u32, |total, (sign, term)| {
            let value = match term {
                Term::Number(number) => *number,
                Term::Name(name) => value_of(name)?,
            };
            Ok(match sign {
                Sign::Plus => total.wrapping_add(value),
                Sign::Minus => total.wrapping_sub(value),
            })
        })
    }
}

impl FromStr for Sum {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let signs =
            text.matches(['+', '-']).map(|s| if s == "+" { Sign::Plus } else { Sign::Minus });
        std::iter::once(Sign::Plus)
            .chain(signs)
            .zip(text.split(['+', '-']))
            .map(|(sign, term)| Some((sign, parse_term(term.trim())?)))
            .collect::<Option<_>>()
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a number, a name or a sum of them"))
    }
}

fn parse_term(text: &str) -> Option<Term> {
    let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.@".contains(c));
    if is_name { Some(Term::Name(text.to_owned())) } else { parse_number(text).map(Term::Number) }
}

/// Whether any assembler would take `text` as a global name.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Reads a decimal number, or a hexadecimal one after `$` or `0x`.
pub fn parse_number(text: &str) -> Option<u32> {
    match ["$", "0x", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}
