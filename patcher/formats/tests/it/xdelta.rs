//! xdelta patches, spelt out by hand and made by xdelta3 itself.

use std::fs;

use mdspiral_formats::{Patch, PatchError};

use crate::patches::apply;
use crate::support::{noise, tool};

pub(crate) const SOURCE: &[u8] = b"abcdefghijklmnop";
/// Copies "efgh" from the source, adds "XY", runs three "z" and copies "efgh" from itself.
pub(crate) const BY_HAND: &[u8] =
    b"\xD6\xC3\xC4\0\0\x01\x10\0\x0F\x0D\0\x03\x05\x02XYz\x14\x03\0\x03\x24\x04\x09";

fn made_by_xdelta3(options: &str, old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), old).unwrap();
    fs::write(folder.path().join("new"), new).unwrap();
    tool(folder.path(), &format!("xdelta3 -e -c {options} -s old new"))
}

/// A ROM with bytes changed, a part moved, and 40 KB added that only LZMA shrinks.
fn versions() -> (Vec<u8>, Vec<u8>) {
    let old = noise(6, 60_000);
    let letters: Vec<_> = noise(7, 40_000).iter().map(|byte| b'a' + byte % 4).collect();
    let mut new = [&old[9000..], &letters, &old[..9000], &[0; 999][..]].concat();
    new.iter_mut().step_by(211).for_each(|byte| *byte ^= 0x55);
    (old, new)
}

#[test]
fn a_window_adds_runs_and_copies() {
    assert_eq!(apply(BY_HAND, SOURCE).unwrap(), b"efghXYzzzefgh");
    assert!(matches!(apply(BY_HAND, b"short"), Err(PatchError::RomTooShort)));
}

#[test]
fn a_huge_window_is_refused() {
    let patch = b"\xD6\xC3\xC4\0\0\0\x0A\x81\x80\x80\x80\x80\0\0\0\0\0";
    assert!(matches!(apply(patch, b""), Err(PatchError::TooLarge(0x8_0000_0000))));
}

#[test]
fn a_flood_of_empty_windows_is_refused() {
    let patch = [b"\xD6\xC3\xC4\0\0", &b"\0\x05\0\0\0\0\0".repeat(70_000)[..]].concat();
    assert!(apply(&patch, b"").unwrap_err().to_string().contains("more windows"));
}

#[test]
fn what_xdelta3_writes_is_read() {
    let (old, new) = versions();
    for options in ["", "-W 16384", "-9 -W 16384", "-S none", "-n -A", "-0", "-A=v1/2"] {
        let Some(patch) = made_by_xdelta3(options, &old, &new) else { return };
        assert!(
            !options.is_empty() || patch.starts_with(b"\xD6\xC3\xC4\0\x05\x02"),
            "LZMA is the default"
        );
        assert!(apply(&patch, &old).unwrap() == new, "{options}");
    }
    assert_eq!(apply(&made_by_xdelta3("", &old, b"").unwrap(), &old).unwrap(), b"");
}

#[test]
fn a_patch_without_checksums_says_so() {
    let (old, new) = versions();
    for (options, checks) in [("", true), ("-n", false)] {
        let Some(patch) = made_by_xdelta3(options, &old, &new) else { return };
        assert_eq!(mdspiral_formats::Patch::new(patch).unwrap().checks_its_rom(), checks);
    }
}

#[test]
fn another_compressor_is_named_with_the_way_out() {
    let (old, new) = versions();
    let Some(patch) = made_by_xdelta3("-S djw", &old, &new) else { return };
    let message = apply(&patch, &old).unwrap_err().to_string();
    assert!(message.contains("DJW") && message.contains("`xdelta3 -d"), "{message}");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ROM"), old).unwrap();
    fs::write(folder.path().join("PATCH"), patch).unwrap();
    tool(folder.path(), message.split('`').nth(1).unwrap());
    assert!(fs::read(folder.path().join("OUT")).unwrap() == new);
}

#[test]
fn the_checksums_tell_a_wrong_rom_from_a_patched_one() {
    let (mut old, new) = versions();
    let Some(patch) = made_by_xdelta3("-W 16384", &old, &new) else { return };
    assert!(matches!(apply(&patch, &new), Err(PatchError::AlreadyApplied)));
    assert!(matches!(apply(&patch[..patch.len() - 1], &old), Err(PatchError::Damaged(_))));
    old[9001] ^= 1;
    assert!(matches!(apply(&patch, &old), Err(PatchError::WrongResult)));
    assert_eq!(Patch::new(patch).unwrap().force(&old).unwrap()[1], new[1] ^ 1);
}

#[test]
fn a_changed_byte_never_gives_a_wrong_result() {
    let (old, new) = versions();
    let Some(patch) = made_by_xdelta3("-W 16384", &old[..2000], &new[48_000..54_000]) else {
        return;
    };
    for place in (0..patch.len()).step_by(37).chain(0..80) {
        let mut damaged = patch.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(
            apply(&damaged, &old[..2000]).ok().is_none_or(|made| made == new[48_000..54_000]),
            "byte {place}"
        );
    }
}
