//! A saved state. Front ends want every state of a game to have one size, and snapshots vary.
//!
//! | Offset | Bytes | Field, big-endian |
//! |---|---|---|
//! | 0 | 4 | `MDS` and the format version |
//! | 4 | 4 | the fingerprint of the play that led here |
//! | 8 | 4 | the snapshot's length |
//! | 12 | | the machine's snapshot, then zeros |

use mdspiral_emu::{Machine, SnapshotError};

use crate::recording::Fingerprint;

const SIGNATURE: [u8; 4] = *b"MDS\x01";
const HEADER_BYTES: usize = 12;

pub(crate) struct State<'a> {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) snapshot: &'a [u8],
}

impl<'a> State<'a> {
    /// The size that any state of this machine fits in.
    pub(crate) fn room_bytes(machine: &Machine) -> usize {
        HEADER_BYTES + machine.snapshot_room_bytes()
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let length = self.snapshot.len() as u32;
        [&SIGNATURE, &self.fingerprint.to_be_bytes(), &length.to_be_bytes(), self.snapshot].concat()
    }

    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let rest = bytes.strip_prefix(&SIGNATURE).ok_or(SnapshotError::NotASnapshot)?;
        let (&fingerprint, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
        let (&length, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
        let snapshot =
            rest.get(..u32::from_be_bytes(length) as usize).ok_or(SnapshotError::Damaged)?;
        Ok(Self { fingerprint: u32::from_be_bytes(fingerprint), snapshot })
    }
}
