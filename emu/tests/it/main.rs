//! The console, tested from outside with small programs of our own.

mod cartridge;
mod compiled;
mod faults;
mod hazards;
mod inspecting;
mod observing;
mod pads;
mod public_programs;
mod random_programs;
mod released;
mod shortcuts;
mod snapshots;
mod sound;
mod support;
mod vdp;
