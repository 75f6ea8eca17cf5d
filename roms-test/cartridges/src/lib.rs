//! Two small open games, built from their 68000 source, and models of what their code computes.

pub mod model;

mod cartridge;
#[cfg(test)]
mod checks;

pub use cartridge::{Cartridge, UnknownCartridge};
