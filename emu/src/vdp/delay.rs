//! How long the VDP and the 68000 take to notice each other, as measured on Nuked-MD, a model of the dies.
//!
//! An access happens at the instant at which a read would sample the H counter.

use super::scanline::Width;

/// The part of a delay that the pixel clock does not set.
const STROBE_MCLK: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Delay {
    half_pixels: u32,
}

impl Delay {
    /// From a write to the data port until its word can use a slot.
    pub(super) const WRITE_TO_SLOT: Self = Self { half_pixels: 5 };
    /// From the slot that makes room in a full FIFO until the writer goes on.
    pub(super) const SLOT_TO_WRITER: Self = Self { half_pixels: 1 };
    /// From a command or a read until a copy or the next fetch can use a slot.
    pub(super) const COMMAND_TO_SLOT: Self = Self { half_pixels: 3 };
    /// From the slot that fetches a word until its reader goes on.
    pub(super) const SLOT_TO_READER: Self = Self { half_pixels: 7 };
    /// From a transfer's command until it can read the 68000's bus, and from its last read until the
    /// 68000 has the bus again.
    pub(super) const BUS_HANDOVER: Self = Self { half_pixels: 7 };
    /// From a transfer's command until its first word can use a slot.
    pub(super) const TRANSFER_TO_SLOT: Self = Self { half_pixels: 19 };

    #[inline(always)]
    pub(super) fn mclk(self, width: Width) -> u64 {
        (STROBE_MCLK + self.half_pixels * width.pixel_mclk() / 2).into()
    }
}
