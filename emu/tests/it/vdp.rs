//! The VDP. Expected values follow the public test programs and hardware notes.

mod dma;
mod model;
mod ports;
mod raster;
mod scenes;
mod timing;

use mdspiral_emu::{Machine, Options, Picture};

use crate::support;

/// `a0` is the data port, `a1` the control port and `a2` the counters. The VDP is in H40 with the
/// display off, DMA enabled and a step of 2.
const PRELUDE: &str = include_str!("vdp/prelude.asm");

const FIFO_EMPTY: u16 = 0x200;
const FIFO_FULL: u16 = 0x100;
const VERTICAL_INTERRUPT: u16 = 0x80;
const SPRITE_OVERFLOW: u16 = 0x40;
const SPRITE_COLLISION: u16 = 0x20;
const ODD_FIELD: u16 = 0x10;
const VBLANK: u16 = 0x08;
const DMA_BUSY: u16 = 0x02;

pub(crate) fn rom(program: &str) -> Vec<u8> {
    support::rom(&format!("{PRELUDE}{program}"))
}

fn run(program: &str, frames: u32) -> Machine {
    support::run_rom(&rom(program), &Options::default(), frames)
}

/// The words that `program` leaves at `(a6)+`.
fn results<const N: usize>(program: &str) -> [u16; N] {
    support::words(&run(program, 4))
}

fn next_picture(machine: &mut Machine) -> Picture {
    let mut picture = Picture::default();
    machine.run_frame_into(Some(&mut picture), None);
    picture
}
