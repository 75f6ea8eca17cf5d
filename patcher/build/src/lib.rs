//! Builds a hack from its main source file, with the options that its own build script gives.
//!
//! ```no_run
//! use mdspiral_build::{Settings, build};
//!
//! let built = build("s1disasm/sonic.asm".as_ref(), &Settings::default())?;
//! let game = built.game(None);
//! println!("{:?}", game.source_line(0x206));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asm68k;
mod build;
mod elf;
mod error;
mod script;
mod settings;

pub use asm68k::{Asm68kCommand, Asm68kFiles};
pub use build::{Assembled, Build, assemble, build, is_source};
pub use elf::{ElfError, elf};
pub use error::BuildError;
pub use settings::Settings;
