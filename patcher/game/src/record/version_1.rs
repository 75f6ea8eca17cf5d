//! The record as mdspiral 0.1.0 wrote it, in postcard's encoding. Fields go by position there, so
//! these types never change.

use std::ops::Range;

use serde::Deserialize;

pub(super) const VERSION: u8 = 1;

#[derive(Deserialize)]
struct Record {
    original_crc32: u32,
    mods: Vec<InstalledMod>,
    displaced: Vec<Original>,
    stubs: Vec<Range<u32>>,
    free_space: Vec<Range<u32>>,
}

#[derive(Deserialize)]
struct InstalledMod {
    name: String,
    settings: Vec<(String, String)>,
    rom: Vec<Claim>,
    ram: Vec<Claim>,
    hooks: Vec<Hook>,
    overwritten: Vec<Original>,
    labels: Vec<(String, u32)>,
    lines: Vec<FileLines>,
}

#[derive(Deserialize)]
struct Claim(Range<u32>, SourceLine);

#[derive(Deserialize)]
struct Hook {
    address: u32,
    routine: u32,
    kind: HookKind,
    line: SourceLine,
}

#[derive(Deserialize)]
enum HookKind {
    Call(u16),
    Replace(Option<u32>),
}

#[derive(Deserialize)]
struct Original(u32, Vec<u8>);

#[derive(Deserialize)]
struct FileLines(String, Vec<(i32, u32, u32)>);

#[derive(Deserialize)]
struct SourceLine(String, u32);

/// The record at the start of `bytes`, and the bytes that follow it.
pub(super) fn decode(bytes: &[u8]) -> Option<(super::Record, &[u8])> {
    let (old, rest): (Record, _) = postcard::take_from_bytes(bytes).ok()?;
    let record = super::Record {
        original_crc32: old.original_crc32,
        mods: each(old.mods, installed_mod),
        displaced: each(old.displaced, original),
        stubs: old.stubs,
        free_space: old.free_space,
        findings: None,
    };
    Some((record, rest))
}

fn installed_mod(old: InstalledMod) -> super::InstalledMod {
    super::InstalledMod {
        name: old.name,
        settings: old.settings,
        rom: each(old.rom, claim),
        ram: each(old.ram, claim),
        hooks: each(old.hooks, hook),
        overwritten: each(old.overwritten, original),
        labels: old.labels,
        lines: each(old.lines, |FileLines(file, spans)| super::FileLines { file, spans }),
    }
}

fn hook(old: Hook) -> super::Hook {
    let kind = match old.kind {
        HookKind::Call(changed_registers) => super::HookKind::Call { changed_registers },
        HookKind::Replace(way_back) => super::HookKind::Replace { way_back },
    };
    super::Hook { address: old.address, routine: old.routine, kind, line: source_line(old.line) }
}

fn claim(Claim(range, line): Claim) -> super::Claim {
    super::Claim { range, line: source_line(line) }
}

fn original(Original(address, bytes): Original) -> super::Original {
    super::Original { address, bytes }
}

fn source_line(SourceLine(file, line): SourceLine) -> super::SourceLine {
    super::SourceLine { file, line }
}

fn each<Old, New>(old: Vec<Old>, migrate: impl Fn(Old) -> New) -> Vec<New> {
    old.into_iter().map(migrate).collect()
}
