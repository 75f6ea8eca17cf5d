//! A 68000 assembler and disassembler for Sega Genesis sources, in the ASM68K and AS dialects.
//!
//! ```
//! let assembly = mdspiral_asm::assemble_text("Wait:\tdbf\td0,Wait").unwrap();
//! assert_eq!(assembly.image(), [0x51, 0xC8, 0xFF, 0xFE]);
//!
//! let instruction = mdspiral_asm::decode(assembly.image(), 0).unwrap();
//! assert_eq!(instruction.text(), "dbf d0,$0");
//! ```

mod assembler;
mod assembly;
mod compression;
mod diagnostics;
mod directives;
mod disassembly;
mod expression;
mod files;
mod host;
mod isa;
mod limits;
mod options;
mod problem;
mod source;
mod symbol_files;
mod symbols;
mod syntax;
mod z80;

use std::path::Path;

pub use assembly::{Assembly, Chunk, Place, Symbol, SymbolKind};
pub use diagnostics::{Diagnostic, Diagnostics, Severity};
pub use disassembly::Disassembly;
pub use files::{DiskFiles, Files, MemoryFiles};
pub use host::{Directive, Host};
pub use isa::{Cycles, Flow, Instruction, decode};
pub use options::{Dialect, Listing, Options};
pub use z80::{Convention, Z80Block, Z80BlockError};

/// Assembles the file `entry` and all that it includes.
pub fn assemble(
    entry: &Path,
    files: &dyn Files,
    options: &Options,
) -> Result<Assembly, Diagnostics> {
    assembler::Assembler::new(entry, files, options, None).run()
}

/// As [`assemble`], with a host that adds symbols and directives of its own.
pub fn assemble_with(
    entry: &Path,
    files: &dyn Files,
    options: &Options,
    host: &mut dyn Host,
) -> Result<Assembly, Diagnostics> {
    assembler::Assembler::new(entry, files, options, Some(host)).run()
}

/// Assembles ASM68K source that includes no files.
pub fn assemble_text(source: &str) -> Result<Assembly, Diagnostics> {
    let entry = Path::new("source.asm");
    assemble(entry, &MemoryFiles::new().with(entry, source), &Options::default())
}
