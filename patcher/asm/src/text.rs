//! How source text is held: one character for each byte of the file.
//!
//! That way strings assemble to the bytes that were saved, whatever their code page.

use encoding_rs::{Encoding, mem};

/// DOS editors end a file with this.
const END_OF_FILE: char = '\x1A';

/// A file's contents as held text, with `\n` for every kind of line ending.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => held(&encoding.decode(bytes).0),
        None => mem::decode_latin1(bytes).into_owned(),
    };
    text.trim_end_matches(END_OF_FILE).replace("\r\n", "\n").replace('\r', "\n")
}

/// Ordinary text as held text.
pub(crate) fn held(text: &str) -> String {
    mem::decode_latin1(text.as_bytes()).into_owned()
}

/// Held text as ordinary text.
pub(crate) fn readable(held: &str) -> String {
    String::from_utf8_lossy(&bytes_of(held).collect::<Vec<_>>()).into_owned()
}

pub(crate) fn bytes_of(held: &str) -> impl Iterator<Item = u8> {
    held.chars().map(|character| character as u8)
}
