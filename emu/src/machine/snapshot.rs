//! A machine as bytes.
//!
//! | Offset | Bytes | Field, big-endian |
//! |---|---|---|
//! | 0 | 8 | `MDSPIRAL` |
//! | 8 | 4 | format version |
//! | 12 | 4 | CRC-32 of everything after it |
//! | 16 | 4, 4 | the ROM's length and CRC-32 |
//! | 24 | | region, 68000 and bus, in `postcard` form |
//!
//! The body follows the fields of the chips' structs, so any change to those needs a new version
//! and a migration. A stored snapshot in the tests notices one.

use super::Machine;
use crate::Region;
use crate::bus::Bus;
use crate::cpu::Cpu;

const MAGIC: [u8; 8] = *b"MDSPIRAL";
const FORMAT_VERSION: u32 = 1;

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

impl Machine {
    /// The whole state but for the ROM. In memory, a clone is the cheaper snapshot.
    pub fn save_snapshot(&self) -> Vec<u8> {
        let rom = self.bus.memory.cartridge.rom();
        let checked = [rom.length, rom.crc32].map(u32::to_be_bytes).concat();
        let checked = postcard::to_extend(&(self.region, &self.cpu, &self.bus), checked)
            .expect("the state holds only types that postcard can write");
        [
            &MAGIC[..],
            &FORMAT_VERSION.to_be_bytes(),
            &crc32fast::hash(&checked).to_be_bytes(),
            &checked,
        ]
        .concat()
    }

    /// Continues from a snapshot of the same ROM, with that snapshot's region, mapping and pads.
    pub fn load_snapshot(&mut self, snapshot: &[u8]) -> Result<(), SnapshotError> {
        let mut rest = snapshot.strip_prefix(&MAGIC).ok_or(SnapshotError::NotASnapshot)?;
        let version = take_long(&mut rest)?;
        if version != FORMAT_VERSION {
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
        let (region, cpu, mut bus): (Region, Cpu, Bus) =
            postcard::from_bytes(rest).or(Err(SnapshotError::Damaged))?;
        if !clocks_agree(&cpu, &bus)
            || !bus.kdebug.is_valid()
            || !bus.memory.cartridge.is_state_of(&self.bus.memory.cartridge)
        {
            return Err(SnapshotError::Damaged);
        }
        bus.memory.cartridge.insert(rom.clone());
        bus.sound.set_shortcuts(self.shortcuts);
        (self.region, self.cpu, self.bus) = (region, cpu, bus);
        self.output = None;
        self.observer.hits.clear();
        Ok(())
    }
}

/// If they did not, one of the chips would take for ever to catch up.
fn clocks_agree(cpu: &Cpu, bus: &Bus) -> bool {
    const LONGEST_DMA_FRAMES: u64 = 64;
    bus.clock.is_valid()
        && cpu.idle_cycles <= bus.clock.now_mclk()
        && bus.vdp.is_valid(bus.clock.now_mclk())
        && bus.sound_link.is_valid(bus.clock.now_mclk())
        && bus
            .vdp
            .vblank_count()
            .checked_sub(bus.frames_finished)
            .is_some_and(|due| due <= LONGEST_DMA_FRAMES)
}

fn take_long(bytes: &mut &[u8]) -> Result<u32, SnapshotError> {
    let (long, rest) = bytes.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    *bytes = rest;
    Ok(u32::from_be_bytes(*long))
}
