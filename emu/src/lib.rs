//! A cycle-aware Sega Genesis that is a plain value.
//!
//! It has no files, clock, threads or globals, and knows no game.
//!
//! ```
//! use mdspiral_emu::{Machine, Options};
//!
//! // Vectors, then a program: move.b #7,($FFFF8000).w and bra.s to itself.
//! let mut rom = vec![0; 0x200];
//! rom[4..8].copy_from_slice(&0x200_u32.to_be_bytes());
//! rom.extend([0x11, 0xFC, 0x00, 0x07, 0x80, 0x00, 0x60, 0xFE]);
//!
//! let mut machine = Machine::new(&rom, &Options::default())?;
//! let snapshot = machine.clone();
//! machine.run_frame();
//! assert_eq!((snapshot.peek(0xFF8000), machine.peek(0xFF8000)), (0, 7));
//! # Ok::<(), mdspiral_emu::LoadError>(())
//! ```

mod access;
mod auditor;
mod bus;
mod cartridge;
mod chip;
mod clock;
mod cpu;
mod event;
mod hazard;
mod io;
mod kdebug;
mod machine;
mod memory;
mod observer;
mod options;
mod pad;
mod picture;
mod ram;
mod region;
mod registers;
mod sound;
mod vdp;

pub use access::Access;
pub use bus::Dma;
pub use cartridge::{LoadError, Mapping};
pub use chip::Chip;
pub use event::{Event, Fault, FaultKind};
pub use hazard::{Hazard, HazardKind};
pub use machine::{CallError, Machine, SnapshotError, Step, StepKind};
pub use observer::{Breakpoints, Coverage, Hit};
pub use options::{Options, RamFill};
pub use pad::{Buttons, PadKind};
pub use picture::Picture;
pub use region::Region;
pub use registers::{Registers, Z80Registers};
pub use sound::SAMPLE_RATE_HZ;
pub use vdp::{BeamPosition, DmaKind, VdpLayout};
