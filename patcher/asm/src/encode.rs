//! Encoding: from an instruction's statement to its bytes.

pub(crate) mod m68k;
pub(crate) mod z80;
