//! ASM68K's listing, which has no symbol table: labels are picked out of the source column.

use super::{Symbols, Z80_ADDRESS_SPACE, hexadecimal, is_name, local_name};

const ADDRESS_DIGITS: usize = 8;
const MACRO_MARK_COLUMN: usize = 34;
const SOURCE_COLUMN: usize = 36;

/// Directives whose label is no address.
const DEFINITIONS: [&str; 9] = ["equ", "equs", "equr", "reg", "set", "=", "rs", "macros", "substr"];

struct Line<'text> {
    address: u32,
    /// What an equate came to.
    value: Option<u32>,
    has_code: bool,
    label: Option<&'text str>,
    /// In lower case, without a size.
    operation: String,
}

pub(super) fn parse(text: &str) -> Option<Symbols> {
    let mut lines = text.lines().filter_map(Line::parse).peekable();
    lines.peek()?;
    let mut symbols = Symbols::default();
    let mut parent = "";
    let mut macro_depth = 0_usize;
    let mut is_relocated = false;
    for line in lines {
        match line.operation.as_str() {
            "macro" => macro_depth += 1,
            // A definition makes no code, so its `endm` was left out of the listing.
            _ if line.has_code => macro_depth = 0,
            "endm" => macro_depth = macro_depth.saturating_sub(1),
            _ => {}
        }
        if macro_depth > 0 {
            continue;
        }
        let is_z80_code = is_relocated && line.address < Z80_ADDRESS_SPACE;
        match (line.label, line.value) {
            (Some(label), Some(value)) => symbols.insert_constant(label, value),
            _ if is_z80_code || DEFINITIONS.contains(&line.operation.as_str()) => {}
            (Some(label), None) if label.starts_with(['@', '.']) => {
                symbols.insert(&local_name(parent, label), line.address);
            }
            (Some(label), None) => {
                symbols.insert(label, line.address);
                parent = label;
            }
            (None, _) => {}
        }
        match line.operation.as_str() {
            "obj" | "phase" => is_relocated = true,
            "objend" | "dephase" => is_relocated = false,
            _ => {}
        }
    }
    Some(symbols)
}

impl<'text> Line<'text> {
    fn parse(line: &'text str) -> Option<Self> {
        let address = hexadecimal(line.get(..ADDRESS_DIGITS)?)?;
        let code = line.get(ADDRESS_DIGITS..MACRO_MARK_COLUMN)?.strip_prefix(' ')?;
        let value = code.strip_prefix('=').and_then(|value| hexadecimal(value.trim_end()));
        let is_code = |word: &str| word.len() > 1 && hexadecimal(word).is_some();
        if value.is_none() && !code.trim_end_matches(['+', ' ']).split_whitespace().all(is_code) {
            return None;
        }
        let (label, operation) = split_statement(line.get(SOURCE_COLUMN..)?);
        let operation = operation.split('.').next()?.to_ascii_lowercase();
        let has_code = value.is_none() && !code.trim().is_empty();
        Some(Self {
            address,
            value,
            has_code,
            label: label.filter(|label| is_name(label)),
            operation,
        })
    }
}

/// A label starts in the first column or ends in a colon.
fn split_statement(source: &str) -> (Option<&str>, &str) {
    let source = source.split(';').next().unwrap_or_default();
    let is_end = |character: char| character.is_whitespace() || ":=".contains(character);
    let trimmed = source.trim_start();
    let (first, rest) = trimmed.split_at(trimmed.find(is_end).unwrap_or(trimmed.len()));
    if source.starts_with(char::is_whitespace) && !rest.starts_with(':') {
        return (None, first);
    }
    let rest = rest.trim_start_matches(':').trim_start();
    let operation = if rest.starts_with('=') { Some("=") } else { rest.split_whitespace().next() };
    (Some(first), operation.unwrap_or_default())
}
