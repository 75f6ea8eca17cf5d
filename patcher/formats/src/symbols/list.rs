//! One symbol to a line: the output of nm, or equates that someone typed.

use std::collections::HashMap;

use super::{Symbols, SymbolsError, hexadecimal, is_name};
use crate::ADDRESS_MASK;

/// nm prints at least this many digits, and no word of a title is made of so many.
const NM_ADDRESS_DIGITS: usize = 6;
const SHOWN_CHARACTERS: usize = 60;

enum Line<'text> {
    Symbol(Symbol<'text>),
    /// A comment, or what nm prints besides symbols.
    Nothing,
    /// Plain words, which may stand above the first symbol.
    Title,
    Unreadable,
}

struct Symbol<'text> {
    name: &'text str,
    value: u32,
    is_constant: bool,
    /// Private to one source file, so another file may use the name again.
    is_private: bool,
}

pub(super) fn parse(text: &str) -> Result<Symbols, SymbolsError> {
    let mut symbols = Symbols::default();
    let mut public = HashMap::new();
    for (text, line) in text.lines().zip(1..) {
        let Symbol { name, value, is_constant, is_private } = match Line::parse(text) {
            Line::Symbol(symbol) => symbol,
            Line::Nothing => continue,
            Line::Title if symbols.is_empty() => continue,
            Line::Title | Line::Unreadable => {
                let text = text.trim().chars().take(SHOWN_CHARACTERS).collect();
                return Err(SymbolsError::BadLine { line, text });
            }
        };
        if let Some(&(first_line, first)) = public.get(name) {
            if is_private || (first ^ value) & ADDRESS_MASK == 0 {
                continue;
            }
            let name = name.to_owned();
            return Err(SymbolsError::TwoValues { name, line, value, first_line, first });
        } else if !is_private {
            public.insert(name, (line, value));
        }
        if is_constant { symbols.insert_constant(name, value) } else { symbols.insert(name, value) }
    }
    Ok(symbols)
}

impl<'text> Line<'text> {
    fn parse(text: &'text str) -> Self {
        let statement = text.split([';', '#']).next().unwrap_or_default();
        let statement = statement.split("//").next().unwrap_or_default().trim();
        let words: Vec<_> = statement.split_whitespace().collect();
        let symbol = match words[..] {
            [] => return Self::Nothing,
            _ if statement.starts_with('*') => return Self::Nothing,
            // An undefined name, and the heading that nm gives each file.
            ["U" | "w" | "v", name] if is_name(name) => return Self::Nothing,
            [file] if file.ends_with(':') && file.contains('.') => return Self::Nothing,
            _ if let Some((name, value)) = statement.split_once('=') => equate(name, value),
            [name, operator, value] if operator.eq_ignore_ascii_case("equ") => equate(name, value),
            [address, ref rest @ ..] if is_nm_address(address) => nm_symbol(address, rest),
            _ => None,
        };
        match symbol {
            Some(symbol) => Self::Symbol(symbol),
            None if is_meant_as_symbol(statement) => Self::Unreadable,
            None => Self::Title,
        }
    }
}

fn equate<'text>(name: &'text str, value: &str) -> Option<Symbol<'text>> {
    let name = Some(name.trim().trim_end_matches(':')).filter(|name| is_name(name))?;
    Some(Symbol { name, value: typed_number(value.trim())?, is_constant: false, is_private: false })
}

fn nm_symbol<'text>(address: &str, rest: &[&'text str]) -> Option<Symbol<'text>> {
    // `nm -S` puts a size before the type, and `nm -l` a place after the name.
    let has_size = rest.first().is_some_and(|word| is_nm_address(word));
    let [kind, name, ..] = rest[usize::from(has_size)..] else { return None };
    let &[kind] = kind.as_bytes() else { return None };
    Some(Symbol {
        name,
        value: hexadecimal(address)?,
        is_constant: kind.eq_ignore_ascii_case(&b'A'),
        is_private: kind.is_ascii_lowercase(),
    })
}

/// Whether a line that cannot be read has a value in it, and so is no title.
fn is_meant_as_symbol(statement: &str) -> bool {
    let words: Vec<_> = statement.split([' ', '\t', ',', ':', '"']).collect();
    let is_value =
        |word: &&str| word.starts_with('$') || typed_number(word).is_some() || is_nm_address(word);
    let is_name_and_number = matches!(
        statement.split_whitespace().collect::<Vec<_>>()[..],
        [_, number] if number.len() > 2 && hexadecimal(number).is_some()
    );
    // A title may be framed by rows of equals signs.
    (statement.contains('=') && !statement.starts_with('='))
        || is_name_and_number
        || words.iter().any(|word| is_value(word) || word.eq_ignore_ascii_case("equ"))
}

fn is_nm_address(word: &str) -> bool {
    word.len() >= NM_ADDRESS_DIGITS && hexadecimal(word).is_some()
}

/// The prefix is required: bare digits could be decimal as well.
fn typed_number(word: &str) -> Option<u32> {
    let digits = ["$", "0x", "0X"].iter().find_map(|prefix| word.strip_prefix(prefix))?;
    u32::from_str_radix(digits, 16).ok()
}
