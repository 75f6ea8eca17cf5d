//! Why a hack could not be built.

use std::path::{Path, PathBuf};

use mdspiral_asm::Diagnostics;
use mdspiral_formats::{RomError, printable};

/// There is no ROM.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The assembler found errors.
    #[error("{}\n\n{diagnostics}", self.summary())]
    Source {
        /// The main source file.
        file: PathBuf,
        /// The errors, with any warnings among them.
        diagnostics: Diagnostics,
    },
    /// The build script does not say how to assemble the source, or says it unclearly.
    #[error("{}: {}", shown(file), printable(cause))]
    Script {
        /// The script.
        file: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The source assembles to something else than a ROM.
    #[error("{} gives no ROM: {cause}", shown(file))]
    NoRom {
        /// The main source file.
        file: PathBuf,
        /// What is wrong with the bytes.
        cause: RomError,
    },
}

impl BuildError {
    /// The assembler's messages, if it is the source that is at fault.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        if let Self::Source { diagnostics, .. } = self { Some(diagnostics) } else { None }
    }

    /// The error without the assembler's messages.
    pub fn summary(&self) -> String {
        let Self::Source { file, diagnostics } = self else { return self.to_string() };
        let file = shown(file);
        match diagnostics.error_count() {
            _ if diagnostics.iter().all(|it| it.place().is_none()) => {
                format!("{file} is not assembled")
            }
            1 => format!("{file} has 1 error"),
            count => format!("{file} has {count} errors"),
        }
    }
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
