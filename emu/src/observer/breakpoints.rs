//! Where a run stops.

use std::ops::Range;

use mdspiral_jit::m68k::WatchMasks;

use super::AccessLog;
use crate::access::{Access, without_mirrors};
use crate::chip::Chip;
use crate::hazard::HazardKind;
use crate::memory::{ADDRESS_MASK, RAM_BYTES, RAM_START, is_ram};

const PORTS_START: u32 = 0xA0_0000;
const READ: u8 = 1;
const WRITTEN: u8 = 2;
const EXECUTED: u8 = 4;
// The auditor's traps. They hand an instruction to the exact 68000, and stop nothing.
/// For an operand that is based on the stack pointer.
pub(crate) const USED_AS_STACK: u8 = 8;
/// For any other operand.
pub(crate) const READ_AS_DATA: u8 = 16;
pub(crate) const WRITTEN_AS_DATA: u8 = 32;
/// For every access.
pub(crate) const UNKNOWN: u8 = 64;
const TRAPS: u8 = USED_AS_STACK | READ_AS_DATA | WRITTEN_AS_DATA | UNKNOWN;
/// An access that starts this far before a range can reach into it.
const REACH_BYTES: u32 = 3;

/// The places at which [`Machine::run_until_hit`](crate::Machine::run_until_hit) stops.
///
/// The top byte of an address is ignored, and any mirror of work RAM stands for all of them. Only
/// the 68000's accesses to data count for `read` and `written`: not its fetches, DMA or the Z80.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Breakpoints {
    /// Stops before the instruction at any of these.
    pub executed: Vec<u32>,
    /// Stops after an instruction that reads a byte in any of these.
    pub read: Vec<Range<u32>>,
    /// Stops after an instruction that writes a byte in any of these, even with its old value.
    pub written: Vec<Range<u32>>,
    /// Stops after an instruction that writes a byte in any of these, or starts a DMA that will.
    /// The Z80's own writes count if they change the byte, and show when it next catches up.
    pub chip_written: Vec<(Chip, Range<u32>)>,
    /// Stops after KDebug's breakpoint, a write to the VDP's register $1D.
    pub kdebug: bool,
    /// Stops as soon as a hazard shows, of the kinds that are being checked.
    pub hazards: bool,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Hit {
    /// The instruction at `pc` is about to run.
    Execute { pc: u32 },
    /// The instruction at `pc`, or an interrupt before it, has just made this read.
    Read { pc: u32, access: Access },
    /// The instruction at `pc`, or an interrupt before it, has just made this write.
    Write { pc: u32, access: Access },
    /// The instruction at `pc`, of the 68000 or the Z80, has written to this address of a chip.
    ChipWrite { pc: u32, on_z80: bool, chip: Chip, address: u32 },
    /// The instruction at `pc` has asked for a stop through KDebug.
    KDebug { pc: u32 },
    /// The instruction at `pc` has turned out to be a hazard.
    Hazard { pc: u32, kind: HazardKind },
}

impl Hit {
    /// The 24-bit address of the instruction.
    pub fn pc(&self) -> u32 {
        let (Self::Execute { pc }
        | Self::Read { pc, .. }
        | Self::Write { pc, .. }
        | Self::ChipWrite { pc, .. }
        | Self::KDebug { pc }
        | Self::Hazard { pc, .. }) = self;
        *pc
    }
}

/// Breakpoints in a form that is quick to ask.
#[derive(Clone)]
pub(crate) struct Watch {
    pub(crate) breakpoints: Breakpoints,
    /// Sorted, and without mirrors.
    pub(crate) executed: Vec<u32>,
    read: Vec<Range<u32>>,
    written: Vec<Range<u32>>,
    /// For each byte of RAM, `READ` and `WRITTEN` if an access that starts there may be a hit.
    /// Also `EXECUTED`, for the lower half of each such address.
    pub(crate) ram: Box<[u8; RAM_BYTES]>,
    /// The same for each 64 KiB of what is not RAM.
    pub(crate) pages: [u8; 256],
    pub(super) has_traps: bool,
}

impl Watch {
    pub(crate) fn new(breakpoints: &Breakpoints) -> Self {
        let mut executed: Vec<_> =
            breakpoints.executed.iter().copied().map(without_mirrors).collect();
        executed.sort_unstable();
        let [read, written] = [&breakpoints.read, &breakpoints.written]
            .map(|ranges| ranges.iter().flat_map(split).collect::<Vec<_>>());
        let (mut ram, mut pages) = (Box::new([0; RAM_BYTES]), [0; 256]);
        for &address in &executed {
            ram[usize::from(address as u16)] |= EXECUTED;
        }
        for (ranges, kind) in [(&read, READ), (&written, WRITTEN)] {
            for range in ranges {
                let start = range.start.saturating_sub(REACH_BYTES);
                if is_ram(range.start) {
                    (start..range.end).for_each(|address| ram[usize::from(address as u16)] |= kind);
                } else {
                    (start >> 16..=(range.end - 1) >> 16)
                        .for_each(|page| pages[page as usize] |= kind);
                }
            }
        }
        Self {
            breakpoints: breakpoints.clone(),
            executed,
            read,
            written,
            ram,
            pages,
            has_traps: false,
        }
    }

    pub(super) fn copy_traps(&mut self, from: &Self) {
        let own = self.ram.iter_mut().chain(&mut self.pages);
        own.zip(from.ram.iter().chain(&from.pages)).for_each(|(own, old)| *own |= old & TRAPS);
        self.has_traps = from.has_traps;
    }

    pub(crate) fn trap_all_ram(&mut self, traps: u8) {
        self.ram.iter_mut().for_each(|kinds| *kinds |= traps);
    }

    /// Sets `traps` in each 64 KiB below RAM whose first address `is_meant`.
    pub(crate) fn trap_pages(&mut self, traps: u8, is_meant: impl Fn(u32) -> bool) {
        for page in (0..RAM_START >> 16).filter(|page| is_meant(page << 16)) {
            self.pages[page as usize] |= traps;
        }
    }

    /// Replaces the traps within `mask` at an address of RAM.
    pub(crate) fn set_traps(&mut self, address: u32, mask: u8, traps: u8) {
        let kinds = &mut self.ram[usize::from(address as u16)];
        *kinds = *kinds & !mask | traps;
    }

    #[inline]
    pub(crate) fn has_ranges(&self) -> bool {
        !self.read.is_empty() || !self.written.is_empty() || self.has_traps
    }

    /// The bits of the tables that matter to each kind of access.
    #[inline]
    pub(crate) fn masks(&self) -> WatchMasks {
        let mask = |ranges: &[Range<u32>], kind| if ranges.is_empty() { 0 } else { kind };
        let (read, written) = (mask(&self.read, READ), mask(&self.written, WRITTEN));
        let trap = |kind| if self.has_traps { kind | UNKNOWN } else { 0 };
        WatchMasks([
            [read | trap(READ_AS_DATA), written | trap(WRITTEN_AS_DATA)],
            [read | trap(USED_AS_STACK), written | trap(USED_AS_STACK)],
        ])
    }

    /// Whether a read of the cartridge may be a hit.
    #[inline]
    pub(crate) fn watches_rom(&self) -> bool {
        self.read.iter().any(|range| range.start < PORTS_START)
    }

    #[inline]
    pub(crate) fn stops_before(&self, pc: u32) -> bool {
        self.ram[usize::from(pc as u16)] & EXECUTED != 0
            && self.executed.binary_search(&without_mirrors(pc)).is_ok()
    }

    /// The kinds of access that may be a hit if they start at `address`.
    #[inline]
    pub(crate) fn near(&self, address: u32) -> u8 {
        if is_ram(address) {
            self.ram[usize::from(address as u16)]
        } else {
            self.pages[usize::from((address >> 16) as u8)]
        }
    }

    pub(super) fn hits(&self, pc: u32, log: &AccessLog) -> impl Iterator<Item = Hit> {
        let reads = within(&log.reads, &self.read).map(move |access| Hit::Read { pc, access });
        reads.chain(within(&log.writes, &self.written).map(move |access| Hit::Write { pc, access }))
    }
}

fn within(accesses: &[Access], ranges: &[Range<u32>]) -> impl Iterator<Item = Access> {
    accesses.iter().copied().filter(|access| {
        let end = access.address + u32::from(access.bytes);
        ranges.iter().any(|range| range.start < end && access.address < range.end)
    })
}

/// The part of a range below RAM, and its part in each mirror as addresses from $FF0000 up.
fn split(range: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let start = range.start & ADDRESS_MASK;
    let end = start.saturating_add(range.end.saturating_sub(range.start));
    let mirrors = (RAM_START..=ADDRESS_MASK).step_by(RAM_BYTES).map(move |mirror| {
        let within =
            |address: u32| 0xFF_0000 + address.saturating_sub(mirror).min(RAM_BYTES as u32);
        within(start)..within(end)
    });
    std::iter::once(start..end.min(RAM_START)).chain(mirrors).filter(|part| !part.is_empty())
}
