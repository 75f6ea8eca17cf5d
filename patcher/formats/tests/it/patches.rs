//! IPS, BPS and UPS against files spelt out by hand from their specifications.

use mdspiral_formats::{DiffError, Patch, PatchError, PatchFormat, diff};

use crate::support::{noise, zipped};

const MIB: usize = 1 << 20;

pub(crate) fn apply(patch: &[u8], source: &[u8]) -> Result<Vec<u8>, PatchError> {
    Patch::new(patch.to_vec())?.apply(source)
}

/// Adds the three checksums of BPS and UPS.
pub(crate) fn sealed(body: &[u8], source: &[u8], target: &[u8]) -> Vec<u8> {
    let crc = |bytes| crc32fast::hash(bytes).to_le_bytes();
    let covered = [body, &crc(source), &crc(target)].concat();
    [&covered[..], &crc32fast::hash(&covered).to_le_bytes()].concat()
}

#[test]
fn ips_records_overlap_run_and_grow_the_file() {
    let patch = b"PATCH\0\0\x06\0\0\0\x03z\0\0\x01\0\x02XY\0\0\0\0\x02ABEOF";
    assert_eq!(apply(patch, b"abcd").unwrap(), b"ABYd\0\0zzz");
}

#[test]
fn an_ips_change_at_the_offset_that_spells_eof_starts_a_byte_early() {
    let old = vec![0; 5 * MIB];
    let mut new = old.clone();
    new[0x45_4F46..0x45_4F48].copy_from_slice(&[0xDE, 0xAD]);
    let patch = diff(&old, &new, PatchFormat::Ips).unwrap();
    assert_eq!(patch, b"PATCH\x45\x4F\x45\0\x03\0\xDE\xADEOF");
    assert!(apply(&patch, &old).unwrap() == new);
}

#[test]
fn no_ips_record_starts_there_when_a_long_change_is_split() {
    let old = vec![0; 0x45_5000];
    for change in [vec![7; 0x1_0020], noise(3, 0x1_0020).iter().map(|byte| byte | 1).collect()] {
        let mut new = old.clone();
        new[0x45_4F46 - 0xFFFF..][..change.len()].copy_from_slice(&change);
        let patch = diff(&old, &new, PatchFormat::Ips).unwrap();
        assert_eq!(patch.windows(3).filter(|bytes| bytes == b"EOF").count(), 1);
        assert!(apply(&patch, &old).unwrap() == new);
    }
}

#[test]
fn what_follows_an_ips_end_mark_is_never_dropped() {
    let record = apply(b"PATCHEOF\0\x01\xAAEOF", b"").unwrap();
    assert_eq!((record.len(), record.last()), (0x45_4F47, Some(&0xAA)));
    assert_eq!(apply(b"PATCHEOF\0\0\x04", b"abcdef").unwrap(), b"abcd");
    assert_eq!(apply(b"PATCHEOF\0\0\x09", b"abcdef").unwrap(), b"abcdef");
    assert!(apply(b"PATCHEOF\r\n", b"").unwrap_err().to_string().contains("stray bytes"));
}

#[test]
fn ips_refuses_what_its_offsets_cannot_reach() {
    let too_large = |old, new| {
        matches!(
            diff(&vec![0; old], &vec![0; new], PatchFormat::Ips),
            Err(DiffError::TooLargeForIps)
        )
    };
    assert!(too_large(0, 16 * MIB + 1));
    assert!(too_large(16 * MIB + 1, 16 * MIB));
}

#[test]
fn an_ips_patch_of_endless_runs_is_refused() {
    let patch = [b"PATCH", &b"\0\0\0\0\0\xFF\xFF\x01".repeat(5000)[..], b"EOF"].concat();
    assert!(apply(&patch, b"").unwrap_err().to_string().contains("over and over"));
}

#[test]
fn bps_has_four_actions_and_a_cursor_for_each_kind_of_copy() {
    let (source, target) = (b"abcdefgh", b"abXYghcdcdcdc");
    let body = b"BPS1\x88\x8D\x82hi\x84\x85XY\x86\x8C\x86\x8D\x93\x8C";
    assert_eq!(apply(&sealed(body, source, target), source).unwrap(), target);
}

#[test]
fn a_bps_copy_from_outside_is_damage() {
    for actions in [&b"\x86\x90"[..], b"\x86\x83", b"\x87\x80", b"\x88", b""] {
        let patch = sealed(&[b"BPS1\x88\x82\x80", actions].concat(), b"abcdefgh", b"ab");
        assert!(matches!(apply(&patch, b"abcdefgh"), Err(PatchError::Damaged(_))), "{actions:?}");
    }
}

#[test]
fn bps_keeps_moved_and_repeated_data_small() {
    let old = noise(4, MIB / 4);
    let art = noise(5, 3001);
    let new = [&old[100_001..], &art, &old[..100_001], &art, &[0xFF; 50_000][..]].concat();
    let patch = diff(&old, &new, PatchFormat::Bps).unwrap();
    assert!(patch.len() < art.len() + 64, "{} bytes", patch.len());
    assert!(apply(&patch, &old).unwrap() == new);
}

#[test]
fn a_ups_hunk_takes_one_position_for_its_end() {
    let (source, target) = (b"abcdef", b"aBCdeF\0!");
    let patch = sealed(b"UPS1\x86\x88\x81  \0\x81 \0\x80!\0", source, target);
    assert_eq!(apply(&patch, source).unwrap(), target);
    assert_eq!(diff(source, target, PatchFormat::Ups).unwrap(), patch);
}

#[test]
fn a_huge_result_is_refused_even_when_forced() {
    for magic in [b"BPS1", b"UPS1"] {
        let patch = Patch::new(sealed(&[magic, &b"\x80\0\0\0\0\0\x81\x80"[..]].concat(), b"", b""))
            .unwrap();
        assert!(matches!(patch.apply(b""), Err(PatchError::TooLarge(_))));
        assert!(matches!(patch.force(b""), Err(PatchError::TooLarge(_))));
    }
}

#[test]
fn a_patch_is_found_in_an_archive() {
    let patch = diff(b"old", b"new", PatchFormat::Bps).unwrap();
    assert_eq!(apply(&zipped(&[("readme", b"Hi"), ("hack.bps", &patch)]), b"old").unwrap(), b"new");
    let two = zipped(&[("rev00.bps", &patch), ("rev01.bps", &patch)]);
    assert!(matches!(apply(&two, b"old"), Err(PatchError::SeveralInArchive(..))));
}

#[test]
fn a_patch_in_an_archive_that_is_not_read_names_the_archive() {
    let message = Patch::new(b"7z\xBC\xAF\x27\x1C\0\x04".to_vec()).unwrap_err().to_string();
    assert_eq!(message, "this is a .7z archive, and only .zip is read; unpack it first");
}
