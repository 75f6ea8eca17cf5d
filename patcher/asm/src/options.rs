//! What a caller can choose.

use std::path::PathBuf;

use crate::dialect::Dialect;
use crate::z80_block::{Convention, Z80Block};

/// How much a listing shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// The lines of the files.
    Brief,
    /// Also the lines that macros expand to.
    WithMacros,
}

/// How to assemble. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The syntax of every file.
    pub dialect: Dialect,
    /// Constants to define first, each a name and an expression.
    pub defines: Vec<(String, String)>,
    /// Switches as `opt` takes them, such as `ae-` or `c+`.
    pub switches: Vec<String>,
    /// Further folders in which to look for included files.
    pub include_folders: Vec<PathBuf>,
    /// Whether to make a listing.
    pub listing: Option<Listing>,
    /// The address at which the source starts.
    pub origin: u32,
    /// The byte for gaps that nothing is assembled into.
    pub fill: Option<u8>,
    /// Where blocks of Z80 code go.
    pub z80_blocks: Vec<Z80Block>,
    /// What to assume for known sources where `fill` and `z80_blocks` say nothing.
    pub conventions: Vec<Convention>,
}
