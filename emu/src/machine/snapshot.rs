//! A machine as bytes.
//!
//! | Offset | Bytes | Field, big-endian |
//! |---|---|---|
//! | 0 | 8 | `MDSPIRAL` |
//! | 8 | 4 | format version |
//! | 12 | 4 | CRC-32 of everything after it |
//! | 16 | 4, 4 | the ROM's length and CRC-32 |
//! | 24 | | a MessagePack map of [`Sections`], in which every field has its name |
//!
//! Users keep snapshots, so the names are a promise. A chip's struct may change like this, with no
//! new format version:
//!
//! | To | Do this |
//! |---|---|
//! | add a field | Give it `#[serde(default)]`, with the value under which the chip acts as before. |
//! | remove a field | Delete it, and list it in `RETIRED` in this module's tests. Never reuse its name. |
//! | rename a field or a variant | Keep the stored name, with `#[serde(rename = "old")]`. |
//! | change a type, unit or meaning | Add a field with a new name, and convert the old one in a `#[serde(from)]` struct. |
//!
//! The tests fail if a field of a released snapshot is needed and missing, or is silently dropped.
//! Only a change to the table at the top needs a new version.

#[cfg(test)]
mod tests;
mod version_1;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Machine;
use crate::bus::SoundLink;
use crate::cartridge::Cartridge;
use crate::clock::Clock;
use crate::cpu::Cpu;
use crate::io::Io;
use crate::kdebug::KDebug;
use crate::memory::RAM_BYTES;
use crate::ram::Ram;
use crate::region::Region;
use crate::sound::SoundBoard;
use crate::vdp::Vdp;

const MAGIC: [u8; 8] = *b"MDSPIRAL";
const FORMAT_VERSION: u32 = 2;
const CHECKSUM: std::ops::Range<usize> = 12..16;
/// Far more than the chips need. It keeps a damaged file from overflowing the stack.
const MAX_NESTING: usize = 32;
/// Work RAM, VRAM and the rest, without what the cartridge holds.
const USUAL_BYTES: usize = 160 * 1024;

/// Why a snapshot was refused. The machine is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not begin as a snapshot does.
    #[error("this is not an mdspiral snapshot")]
    NotASnapshot,
    /// It has this format version, which a later release writes.
    #[error("the snapshot has format version {0}, and this mdspiral reads up to {FORMAT_VERSION}")]
    UnknownVersion(u32),
    /// It is cut short or was changed.
    #[error("the snapshot is damaged")]
    Damaged,
    /// It was taken with another ROM.
    #[error(
        "the snapshot is of a ROM with CRC-32 {expected_crc32:08X}, and this ROM has {actual_crc32:08X}"
    )]
    OtherRom {
        /// The hash of the snapshot's ROM.
        expected_crc32: u32,
        /// The hash of this machine's.
        actual_crc32: u32,
    },
}

/// All of a machine's state: borrowed for saving, and owned after loading.
#[derive(Serialize, Deserialize)]
struct Sections<'a> {
    region: Region,
    m68k: Cow<'a, Cpu>,
    clock: Cow<'a, Clock>,
    work_ram: Cow<'a, Ram<RAM_BYTES>>,
    cartridge: Cow<'a, Cartridge>,
    vdp: Cow<'a, Vdp>,
    sound: Cow<'a, SoundBoard>,
    io: Cow<'a, Io>,
    sound_link: Cow<'a, SoundLink>,
    tmss: Option<[u8; 4]>,
    kdebug: Cow<'a, KDebug>,
    frames_finished: u64,
}

impl<'a> Sections<'a> {
    fn of(Machine { region, cpu, bus, .. }: &'a Machine) -> Self {
        Self {
            region: *region,
            m68k: Cow::Borrowed(cpu),
            clock: Cow::Borrowed(&bus.clock),
            work_ram: Cow::Borrowed(&bus.memory.ram),
            cartridge: Cow::Borrowed(&bus.memory.cartridge),
            vdp: Cow::Borrowed(&bus.vdp),
            sound: Cow::Borrowed(&bus.sound),
            io: Cow::Borrowed(&bus.io),
            sound_link: Cow::Borrowed(&bus.sound_link),
            tmss: bus.tmss,
            kdebug: Cow::Borrowed(&bus.kdebug),
            frames_finished: bus.frames_finished,
        }
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        rmp_serde::encode::write_named(bytes, self).expect("writing to memory cannot fail");
    }

    fn read(body: &[u8]) -> Option<Self> {
        let mut reader = rmp_serde::Deserializer::from_read_ref(body);
        reader.set_max_depth(MAX_NESTING);
        Self::deserialize(&mut reader).ok()
    }

    /// Whether a console can be in this state. If the chips' clocks disagreed, one of them would
    /// take for ever to catch up.
    fn is_valid(&self) -> bool {
        const LONGEST_DMA_FRAMES: u64 = 64;
        let frames_due = self.vdp.vblank_count().checked_sub(self.frames_finished);
        self.clock.is_valid()
            && self.m68k.idle_cycles <= self.clock.now_mclk()
            && self.vdp.is_valid(self.clock.now_mclk())
            && self.sound_link.is_valid(self.clock.now_mclk())
            && frames_due.is_some_and(|frames| frames <= LONGEST_DMA_FRAMES)
            && self.kdebug.is_valid()
            && self.cartridge.is_valid()
    }

    fn put_into(self, Machine { region, cpu, bus, .. }: &mut Machine) {
        *region = self.region;
        *cpu = self.m68k.into_owned();
        bus.clock = self.clock.into_owned();
        bus.memory.ram = self.work_ram.into_owned();
        bus.memory.cartridge.restore(self.cartridge.into_owned());
        let extras = bus.vdp.extras;
        bus.vdp = self.vdp.into_owned();
        bus.vdp.extras = extras;
        bus.sound.restore(self.sound.into_owned());
        bus.io = self.io.into_owned();
        bus.sound_link = self.sound_link.into_owned();
        bus.tmss = self.tmss;
        bus.kdebug = self.kdebug.into_owned();
        bus.frames_finished = self.frames_finished;
        bus.deadline_cycle = 0;
        bus.events.take();
    }
}

impl Machine {
    /// The whole state but for the ROM. In memory, a clone is the cheaper snapshot.
    pub fn save_snapshot(&self) -> Vec<u8> {
        let rom = self.bus.memory.cartridge.rom();
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        bytes.extend(MAGIC);
        bytes.extend([FORMAT_VERSION, 0, rom.length, rom.crc32].map(u32::to_be_bytes).concat());
        Sections::of(self).write(&mut bytes);
        let checksum = crc32fast::hash(&bytes[CHECKSUM.end..]);
        bytes[CHECKSUM].copy_from_slice(&checksum.to_be_bytes());
        bytes
    }

    /// A size that this game's snapshots fit in, unless it rewrites over 1 MiB of a flash cartridge.
    pub fn snapshot_room_bytes(&self) -> usize {
        // Numbers take more bytes as they grow, and sound that is being played adds a few KiB.
        const SPARE_BYTES: usize = 16 * 1024;
        USUAL_BYTES + SPARE_BYTES + self.bus.memory.cartridge.snapshot_room_bytes()
    }

    /// Continues from a snapshot of the same ROM, with that snapshot's region, mapping and pads.
    pub fn load_snapshot(&mut self, snapshot: &[u8]) -> Result<(), SnapshotError> {
        let mut rest = snapshot.strip_prefix(&MAGIC).ok_or(SnapshotError::NotASnapshot)?;
        let version = take_long(&mut rest)?;
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(SnapshotError::UnknownVersion(version));
        }
        if take_long(&mut rest)? != crc32fast::hash(rest) {
            return Err(SnapshotError::Damaged);
        }
        let rom = self.bus.memory.cartridge.rom();
        let (rom_length, rom_crc32) = (take_long(&mut rest)?, take_long(&mut rest)?);
        if (rom_length, rom_crc32) != (rom.length, rom.crc32) {
            return Err(SnapshotError::OtherRom {
                expected_crc32: rom_crc32,
                actual_crc32: rom.crc32,
            });
        }
        let sections = match version {
            1 => version_1::migrate(rest).and_then(|body| Sections::read(&body)),
            _ => Sections::read(rest),
        };
        sections.filter(Sections::is_valid).ok_or(SnapshotError::Damaged)?.put_into(self);
        self.output = None;
        self.take_hits();
        // The new sound board has yet to learn what is being observed.
        self.change_monitor(|_| {});
        self.restart_auditor();
        Ok(())
    }
}

fn take_long(bytes: &mut &[u8]) -> Result<u32, SnapshotError> {
    let (long, rest) = bytes.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    *bytes = rest;
    Ok(u32::from_be_bytes(*long))
}
