//! What an assembly produces.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::diagnostics::{Diagnostics, Place};

/// The bytes from one `org` to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// Where in the output they go.
    pub address: u32,
    /// Never empty.
    pub bytes: Vec<u8>,
    /// The line that gave the first of them.
    pub place: Place,
}

/// How a symbol got its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// From the address of its line.
    Label,
    /// From the address of a line of Z80 code, which is no address of the 68000.
    Z80Label,
    /// From `equ`, `rs` or the like.
    Constant,
    /// From the last `set` or the like.
    Variable,
}

/// A name with a numeric value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// A local label follows its parent: `Parent.local` or `Parent@local`.
    pub name: String,
    /// All 32 bits.
    pub value: u32,
    /// How it was defined.
    pub kind: SymbolKind,
}

/// The addresses that one line filled.
#[derive(Clone, Debug)]
pub(crate) struct LineBytes {
    pub(crate) addresses: Range<u32>,
    /// A position in [`Assembly::files`].
    pub(crate) file: u32,
    pub(crate) line: u32,
}

/// A source that assembled without errors.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub(crate) image: OnceLock<Vec<u8>>,
    pub(crate) fill: u8,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) section_files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) lines: Vec<LineBytes>,
    pub(crate) files: Vec<Arc<Path>>,
    pub(crate) listing: Option<String>,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) warnings: Diagnostics,
}

impl Assembly {
    /// The output from address 0 to its last byte. Later chunks overwrite earlier ones.
    pub fn image(&self) -> &[u8] {
        self.image.get_or_init(|| {
            let length =
                self.chunks.iter().map(|chunk| chunk.address as usize + chunk.bytes.len()).max();
            let mut image = vec![self.fill; length.unwrap_or(0)];
            for chunk in &self.chunks {
                image[chunk.address as usize..][..chunk.bytes.len()].copy_from_slice(&chunk.bytes);
            }
            image
        })
    }

    /// The runs of bytes, in the order of the source.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// The paths and bytes of the groups with the attribute `file`. They are no part of the image.
    pub fn section_files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.section_files.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// Every symbol, except nameless labels and those private to a macro.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The value of a symbol, spelt as in its definition.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.value)
    }

    /// The addresses that each line filled. What a macro gives belongs to the line that calls it.
    pub fn lines(&self) -> impl Iterator<Item = (Range<u32>, Place)> {
        self.lines.iter().map(|it| (it.addresses.clone(), self.place(it)))
    }

    /// The line that gave the byte at an address.
    pub fn place_of(&self, address: u32) -> Option<Place> {
        self.lines.iter().rfind(|it| it.addresses.contains(&address)).map(|it| self.place(it))
    }

    fn place(&self, bytes: &LineBytes) -> Place {
        Place { file: self.files[bytes.file as usize].clone(), line: bytes.line }
    }

    /// The listing, if the options asked for one.
    pub fn listing(&self) -> Option<&str> {
        self.listing.as_deref()
    }

    /// The files that were read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Warnings, and the source's own messages.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}
