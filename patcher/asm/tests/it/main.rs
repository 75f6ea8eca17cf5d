//! Tests of the assembler and disassembler through their public interface.

mod cases;
mod compression;
mod cycles;
mod disassembly;
mod gnu;
mod host;
mod limits;
mod mutations;
mod outputs;
mod saved_forms;
mod spans;

use std::path::Path;

use mdspiral_asm::{Assembly, Diagnostics, Dialect, MemoryFiles, Options};

fn options(dialect: Dialect) -> Options {
    let mut options = Options::default();
    options.dialect = dialect;
    options
}

fn assemble(source: impl AsRef<[u8]>, options: &Options) -> Result<Assembly, Diagnostics> {
    let entry = Path::new("main.asm");
    mdspiral_asm::assemble(entry, &MemoryFiles::new().with(entry, source), options)
}

fn bytes_of(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}
