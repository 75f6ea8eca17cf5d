//! Saying where Z80 code goes in the ROM.

use std::fmt;
use std::str::FromStr;

use crate::compression::Compression;

/// What the build script of a known source does after assembling it.
#[derive(Clone, Debug)]
pub struct Convention {
    /// A name that only that source defines.
    pub marker: String,
    /// The byte for gaps.
    pub fill: u8,
    /// Where its Z80 code goes.
    pub block: Z80Block,
    /// The label of a `move.w #size,dn` that gets the packed size of the Z80 code.
    pub size_instruction: Option<String>,
}

/// Where a block of Z80 code goes in the ROM, and how it is compressed.
///
/// It is parsed from `ADDRESS,COMPRESSION,CONSTANT,after` or `...,before`, the form that
/// build scripts give to `p2bin -z`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Z80Block {
    pub(crate) address: u16,
    pub(crate) compression: Compression,
    /// The symbol that says how much room the source leaves.
    pub(crate) room: String,
    /// Over the bytes that precede it in the source, instead of after them.
    pub(crate) overwrites: bool,
}

/// The text is no [`Z80Block`].
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "expected ADDRESS,COMPRESSION,CONSTANT,after (or before), with the address in hexadecimal and \
     the compression one of {}", Compression::ALL.map(Compression::name).join(", ")
)]
#[non_exhaustive]
pub struct Z80BlockError;

impl FromStr for Z80Block {
    type Err = Z80BlockError;

    fn from_str(text: &str) -> Result<Z80Block, Z80BlockError> {
        let fields: Vec<_> = text.split(',').map(str::trim).collect();
        let [address, compression, room, side @ ("before" | "after")] = fields[..] else {
            return Err(Z80BlockError);
        };
        Ok(Z80Block {
            address: u16::from_str_radix(address, 16).map_err(|_| Z80BlockError)?,
            compression: Compression::ALL
                .into_iter()
                .find(|it| it.name() == compression)
                .ok_or(Z80BlockError)?,
            room: room.to_owned(),
            overwrites: side == "before",
        })
    }
}

impl TryFrom<String> for Z80Block {
    type Error = Z80BlockError;

    fn try_from(text: String) -> Result<Z80Block, Z80BlockError> {
        text.parse()
    }
}

impl fmt::Display for Z80Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.overwrites { "before" } else { "after" };
        write!(f, "{:X},{},{},{side}", self.address, self.compression.name(), self.room)
    }
}
