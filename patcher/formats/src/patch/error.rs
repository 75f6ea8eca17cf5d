//! What can go wrong in applying and making patches.

use std::{fmt, io};

use super::PatchFormat;
use crate::{MAX_ROM_BYTES, MIB, OtherArchive};

/// What a patch knows of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// Its length.
    pub size_bytes: usize,
    /// Its CRC-32.
    pub crc32: u32,
}

impl Fingerprint {
    /// Measures a file's contents.
    pub fn of(bytes: &[u8]) -> Self {
        Self { size_bytes: bytes.len(), crc32: crc32fast::hash(bytes) }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "CRC-32 {:08X}, {} bytes", self.crc32, self.size_bytes)
    }
}

/// Why a patch was not applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is no patch.
    #[error("not an IPS, BPS, UPS or xdelta patch")]
    UnknownFormat,
    /// The file is an archive of a kind that is not read.
    #[error(transparent)]
    OtherArchive(#[from] OtherArchive),
    /// Two members of the archive are patches.
    #[error("the .zip holds more than one patch ({0:?}, {1:?}); unpack the one that you mean")]
    SeveralInArchive(String, String),
    /// The file breaks its format.
    #[error("the patch is damaged: {0}")]
    Damaged(&'static str),
    /// A checksum shows that the fault lies with the patch.
    #[error(
        "the patch is damaged: the checksum of {of} is {actual:08X}, and should be {expected:08X}"
    )]
    BadChecksum {
        /// What was summed.
        of: &'static str,
        /// The value in the patch.
        expected: u32,
        /// The computed value.
        actual: u32,
    },
    /// The ROM is neither the patch's source nor its target.
    #[error("wrong ROM: the patch is for {expected}; this ROM has {actual}")]
    WrongRom {
        /// The patch's source.
        expected: Fingerprint,
        /// The ROM.
        actual: Fingerprint,
    },
    /// An xdelta patch gave a wrong result. It has no checksum of its source or of itself.
    #[error(
        "wrong ROM, most likely: the result fails the patch's checksum (xdelta cannot tell this from a damaged patch)"
    )]
    WrongResult,
    /// The patch reads past the ROM's end.
    #[error("wrong ROM: the patch copies from a longer one")]
    RomTooShort,
    /// The ROM is the patch's target.
    #[error("the ROM already has this patch")]
    AlreadyApplied,
    /// The patch claims a result of so many bytes.
    #[error("the patch claims a result of {0} bytes, past the limit of {limit} MiB", limit = MAX_ROM_BYTES / MIB)]
    TooLarge(usize),
    /// An xdelta patch uses this feature.
    #[error(
        "the patch uses {0}, which mdspiral cannot read; apply it with `xdelta3 -d -s ROM PATCH OUT`"
    )]
    Unsupported(String),
    /// This format cannot be applied backwards.
    #[error("{0} patches cannot be reversed; only UPS patches can")]
    OneWay(PatchFormat),
}

impl PatchError {
    /// Whether only a checksum stands in the way, so that [`force`](super::Patch::force) may work.
    pub fn can_be_forced(&self) -> bool {
        matches!(
            self,
            Self::BadChecksum { .. }
                | Self::WrongRom { .. }
                | Self::WrongResult
                | Self::AlreadyApplied
        )
    }
}

/// Why a patch was not made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// A file is past [`MAX_ROM_BYTES`].
    #[error("larger than the limit of {} MiB for a ROM", MAX_ROM_BYTES / MIB)]
    TooLarge,
    /// The offsets of IPS have 24 bits.
    #[error("IPS cannot reach past 16 MiB; write a .bps")]
    TooLargeForIps,
    /// This format can only be applied.
    #[error("{0} patches can be applied but not made; write a .bps, .ips or .ups")]
    ReadOnly(PatchFormat),
}
