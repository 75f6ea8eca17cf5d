//! Runs the `mdspiral` binary as a user would, one module for each command.

mod sandbox;
mod toy;

mod apply;
mod asm;
mod cartridge;
mod checksum;
mod compare;
mod debug;
mod demo;
mod destinations;
mod elf;
mod explore;
mod info;
mod lint;
mod map;
mod mods;
mod output;
mod patch;
mod plot;
mod released;
mod source;
mod steps;
mod survey;
mod sweep;
mod test;
mod trace;
mod tutorial;
