//! Zip archives, which hold dumps and movies.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::file::read_limited;

/// What else hacks and patches are shared in.
const OTHER_KINDS: [(&[u8], &str); 4] = [
    (b"7z\xBC\xAF\x27\x1C", ".7z"),
    (b"Rar!\x1A\x07", ".rar"),
    (b"\x1F\x8B\x08", ".gz"),
    (b"\xFD7zXZ\0", ".xz"),
];

/// A file is an archive of a kind that is not read.
#[derive(Debug, thiserror::Error)]
#[error("this is a {0} archive, and only .zip is read; unpack it first")]
pub struct OtherArchive(&'static str);

/// A .zip in memory, whose members are read only up to a limit.
pub struct Archive<'bytes>(ZipArchive<Cursor<&'bytes [u8]>>);

impl<'bytes> Archive<'bytes> {
    /// Whether the bytes start as a .zip does, an empty one included.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
    }

    /// Fails if the bytes are an archive of another kind, such as a .7z.
    pub fn refuse_other_kinds(bytes: &[u8]) -> Result<(), OtherArchive> {
        let found = OTHER_KINDS.iter().find(|(magic, _)| bytes.starts_with(magic));
        found.map_or(Ok(()), |(_, kind)| Err(OtherArchive(kind)))
    }

    /// Reads the list of members.
    pub fn open(bytes: &'bytes [u8]) -> io::Result<Self> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    /// The members' names, in the archive's order.
    pub fn names(&self) -> Vec<String> {
        self.0.file_names().map(str::to_owned).collect()
    }

    /// Unpacks a member, unless it is longer than `limit_bytes`.
    pub fn read(&mut self, name: &str, limit_bytes: usize) -> io::Result<Vec<u8>> {
        let member = self.0.by_name(name)?;
        let claimed_bytes = member.size();
        read_limited(member, claimed_bytes, limit_bytes)
    }

    /// The names of the members that pass a test of their first `start_bytes` and their size.
    pub(crate) fn find(
        &mut self,
        start_bytes: usize,
        is_wanted: impl Fn(Vec<u8>, usize) -> bool,
    ) -> io::Result<Vec<String>> {
        let mut found = Vec::new();
        for name in self.names() {
            let member = self.0.by_name(&name)?;
            let size_bytes = member.size() as usize;
            let start = read_limited(member.take(start_bytes as u64), 0, start_bytes)?;
            if is_wanted(start, size_bytes) {
                found.push(name);
            }
        }
        Ok(found)
    }
}
