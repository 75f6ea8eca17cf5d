//! A 68000 assembler and disassembler for Sega Genesis sources, in the ASM68K and AS dialects.
//!
//! ```
//! let assembly = mdspiral_asm::assemble_text("Wait:\tdbf\td0,Wait").unwrap();
//! assert_eq!(assembly.image(), [0x51, 0xC8, 0xFF, 0xFE]);
//!
//! let instruction = mdspiral_asm::decode(assembly.image(), 0).unwrap();
//! assert_eq!(instruction.text(), "dbf d0,$0");
//! ```
//!
//! # The stages
//!
//! A line goes through these modules in order. Each uses only those above it.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `source` | files | lines, with their blocks paired |
//! | `environment` | expressions, which `syntax` parses | values, by the symbols so far |
//! | `expand` | includes, macros, conditionals and loops | a flat run of lines |
//! | `layout` | labels and bytes | addresses |
//! | `encode`, `directives` | a statement | bytes and symbols |
//! | `pass` | the lines of `expand` | calls of the stages above |
//! | `pack` | Z80 code at its own addresses | its place in the ROM |
//! | `assemble` | passes, until no value changes | an [`Assembly`], or [`Diagnostics`] from `report` |
//!
//! `isa` is the 68000's instruction table, which the disassembler reads the other way.

mod assemble;
mod assembly;
mod compression;
mod diagnostics;
mod dialect;
mod directives;
mod disassembly;
mod encode;
mod environment;
mod expand;
mod host;
mod isa;
mod layout;
mod limits;
mod listing;
mod operations;
mod options;
mod pack;
mod pass;
mod problem;
mod report;
mod source;
mod suggestions;
mod switches;
mod symbol_files;
mod syntax;
mod text;
mod token;
mod z80_block;

pub use assemble::{assemble, assemble_text, assemble_with};
pub use assembly::{Assembly, Chunk, Symbol, SymbolKind};
pub use diagnostics::{Diagnostic, Diagnostics, Place, Severity};
pub use dialect::Dialect;
pub use disassembly::Disassembly;
pub use host::{Directive, Host};
pub use isa::{Cycles, Flow, Instruction, decode};
pub use options::{Listing, Options};
pub use source::{DiskFiles, Files, MemoryFiles};
pub use z80_block::{Convention, Z80Block, Z80BlockError};
