//! Decoded guest instructions.

pub mod m68k;
