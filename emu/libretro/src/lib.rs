//! mdspiral's Sega Genesis as a libretro core, for RetroArch and other front ends.
//!
//! Its interface is libretro's C functions, and it has none for Rust.

#[doc(hidden)]
pub mod abi;

mod exports;
mod frontend;
mod loaded_game;
mod mirror;
mod options;
mod recording;
mod state;
