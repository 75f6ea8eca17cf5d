//! Cutting an expression into words and signs.

use crate::syntax::Cause;

/// Bounds the depth of everything that walks an expression.
const MAX_TOKENS: usize = 500;

/// Longer signs stand before their prefixes.
const SIGNS: [&str; 25] = [
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "!", "(", ")", "[", "]", ",",
];

pub(super) fn split(text: &str) -> Result<Vec<&str>, Cause> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        if tokens.len() == MAX_TOKENS {
            return Err(format!("it is longer than the limit of {MAX_TOKENS} words and signs"));
        }
        let length = match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(sign) => sign.len(),
            None if is_in_word(first) => rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()),
            None if first == '=' => return Err("write `==` to compare".into()),
            None => return Err(format!("`{first}` has no meaning here")),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

/// The value of a word that starts like a number.
pub(super) fn number(word: &str) -> Option<Result<i64, Cause>> {
    let hexadecimal = ["$", "0x", "0X"].iter().find_map(|prefix| word.strip_prefix(prefix));
    let value = match hexadecimal {
        // Listings from 64-bit hosts give RAM addresses 16 digits.
        Some(digits) => u64::from_str_radix(digits, 16).map(u64::cast_signed),
        None if word.starts_with(|first: char| first.is_ascii_digit()) => word.parse(),
        None => return None,
    };
    let rule = "numbers are whole, and hexadecimal after $ or 0x";
    Some(value.map_err(|_| format!("`{word}` is not a number ({rule})")))
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.@$".contains(character)
}
