//! Links 68000 mods into Sega Genesis ROMs.
//!
//! [`link`] puts [`Mod`]s into a [`Game`](mdspiral_game::Game).
//!
//! ```no_run
//! use mdspiral_formats::Rom;
//! use mdspiral_game::Game;
//! use mdspiral_patcher::{Mod, link};
//!
//! let game = Game::identify(&Rom::read("sonic1.bin".as_ref())?, None, None);
//! let mut spiral = Mod::bundled("spiral")?;
//! spiral.set("turn", "60")?;
//! std::fs::write("hack.bin", link(&game, &[spiral])?.rom().bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod instructions;
mod link;
mod mods;
mod registers;

pub use link::{Change, LinkError, Patched, RamUse, link, link_with_cheats, ram_used_by};
pub use mods::{Allowed, Export, Mod, ModError, ModInput, Setting, SourceFile};
