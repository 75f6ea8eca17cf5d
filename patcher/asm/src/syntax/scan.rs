//! Finding where names, strings and comments end.

use crate::dialect::Dialect;

/// AS's other way to make a name local.
const TEMPORARY_PREFIX: &str = "$$";

pub(crate) fn is_local(name: &str) -> bool {
    name.starts_with(['.', '@']) || name.starts_with(TEMPORARY_PREFIX)
}

pub(crate) fn starts_name(text: &str) -> bool {
    let text = text.strip_prefix(TEMPORARY_PREFIX).unwrap_or(text);
    text.bytes()
        .next()
        .is_some_and(|byte| continues_name(byte) && !matches!(byte, b'0'..=b'9' | b'?'))
}

pub(crate) fn continues_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'@' | b'?')
}

pub(crate) fn name_length(text: &str) -> usize {
    let rest = text.strip_prefix(TEMPORARY_PREFIX).unwrap_or(text);
    text.len() - rest.len() + rest.bytes().take_while(|&byte| continues_name(byte)).count()
}

pub(crate) fn is_name(text: &str) -> bool {
    starts_name(text) && name_length(text) == text.len()
}

/// The end of the quoted string that starts at `start`, if one does and is closed.
pub(crate) fn string_end(text: &[u8], start: usize, dialect: Dialect) -> Option<usize> {
    let quote = text[start];
    // An apostrophe after a letter is the Z80's `af'`, or plain English.
    let after_letter = || start > 0 && text[start - 1].is_ascii_alphanumeric();
    if quote != b'"' && (quote != b'\'' || after_letter()) {
        return None;
    }
    let mut position = start + 1;
    loop {
        match *text.get(position)? {
            b'\\' if dialect == Dialect::As => position += 2,
            byte if byte != quote => position += 1,
            _ if dialect == Dialect::Asm68k && text.get(position + 1) == Some(&quote) => {
                position += 2
            }
            _ => return Some(position + 1),
        }
    }
}

/// The bytes outside quoted strings, with their positions.
pub(crate) fn unquoted(text: &str, dialect: Dialect) -> impl Iterator<Item = (usize, u8)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let byte = *text.as_bytes().get(position)?;
            match string_end(text.as_bytes(), position, dialect) {
                Some(end) => position = end,
                None => {
                    position += 1;
                    return Some((position - 1, byte));
                }
            }
        }
    })
}

/// The code of a line.
pub(crate) fn strip_comment(line: &str, dialect: Dialect) -> &str {
    if line.trim_ascii_start().starts_with('*') {
        return "";
    }
    let comment = unquoted(line, dialect).find(|&(_, byte)| byte == b';');
    line[..comment.map_or(line.len(), |(position, _)| position)].trim_ascii_end()
}

/// The length of a run of letters, digits and `_`.
pub(crate) fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count()
}

/// The length of a name that may be local, without any size after it.
pub(crate) fn symbol_length(text: &str) -> usize {
    let prefix = usize::from(text.starts_with(['.', '@']));
    prefix + word_length(&text.as_bytes()[prefix..])
}

/// A short word in lower case, made without allocating. Longer words are no keywords, and give "".
pub(crate) struct Keyword {
    letters: [u8; 12],
    length: usize,
}

impl Keyword {
    pub(crate) fn new(word: &str) -> Keyword {
        let mut keyword = Keyword { letters: [0; _], length: 0 };
        if let Some(letters) = keyword.letters.get_mut(..word.len()) {
            letters.copy_from_slice(word.as_bytes());
            letters.make_ascii_lowercase();
            keyword.length = word.len();
        }
        keyword
    }

    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(&self.letters[..self.length]).unwrap_or_default()
    }
}
