//! What a debugger asks of the VDP. Nothing here changes what it does.

use std::ops::Range;

use super::Vdp;
use super::dma::Dma;
use super::ports::Target;
use super::registers::{self, DmaKind};
use crate::chip::Chip;

/// What one write to a port is about to put into a memory.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    /// `None` if the command names no memory to write.
    pub(crate) chip: Option<Chip>,
    pub(crate) address: u32,
    /// The kind of DMA and its source, unless this is a single word.
    pub(crate) dma: Option<(DmaKind, u32)>,
    /// Words or, for a fill of VRAM and a copy, bytes.
    pub(crate) steps: u32,
    increment: u32,
}

impl Store {
    pub(crate) fn bytes_per_step(&self) -> u32 {
        match self.dma {
            Some((DmaKind::Fill | DmaKind::Copy, _)) if self.chip == Some(Chip::Vram) => 1,
            _ => 2,
        }
    }

    /// The first address that it writes within `range` of `chip`.
    pub(crate) fn first_within(&self, chip: Chip, range: &Range<u32>) -> Option<u32> {
        if self.chip != Some(chip) {
            return None;
        }
        // A fill begins with an ordinary word.
        let lead = u32::from(matches!(self.dma, Some((DmaKind::Fill, _))));
        let (start, length) =
            (chip.wrap(self.address) & !1, (lead + self.steps) * self.increment + 3);
        if start + length <= chip.bytes() && (start >= range.end || start + length <= range.start) {
            return None;
        }
        (0..lead + self.steps).find_map(|step| {
            let address = chip.wrap(self.address + step * self.increment);
            let is_word = step < lead || self.bytes_per_step() == 2;
            let written = if is_word { [address & !1, address | 1] } else { [address ^ 1; 2] };
            written.into_iter().find(|address| range.contains(address))
        })
    }
}

impl Vdp {
    /// What [`Vdp::write`] will store if it is called next, with the same arguments.
    pub(crate) fn foresee(&mut self, port: u32, value: u16, now_mclk: u64) -> Option<Store> {
        self.run_until(now_mclk);
        let (registers, mut command) = (&self.registers, self.command.clone());
        let kind = match port {
            0x00..=0x03 => (self.dma == Dma::AwaitingFillData).then_some(DmaKind::Fill),
            0x04..=0x07 if command.awaits_second_word => {
                command.set_second_word(value);
                let kind = registers.dma_kind();
                if !command.asks_for_dma(registers) || kind == DmaKind::Fill {
                    return None;
                }
                Some(kind)
            }
            _ => return None,
        };
        let chip = match command.write_target() {
            _ if kind == Some(DmaKind::Copy) => Some(Chip::Vram),
            Some(Target::Vram) => Some(Chip::Vram),
            Some(Target::Colours) => Some(Chip::Cram),
            Some(Target::Scroll) => Some(Chip::Vsram),
            None => None,
        };
        let source = |kind| match kind {
            DmaKind::Transfer => registers.dma_bus_address(),
            DmaKind::Fill => value.into(),
            DmaKind::Copy => registers.dma_source().into(),
        };
        Some(Store {
            chip,
            address: command.address() as u32,
            dma: kind.map(|kind| (kind, source(kind))),
            steps: kind.map_or(1, |_| registers.dma_length()),
            increment: registers.increment(),
        })
    }

    /// When the fill or copy under way will end, if the program leaves the VDP alone till then.
    pub(crate) fn background_dma_end_mclk(&self) -> Option<u64> {
        let slots_per_step = if self.dma == Dma::Filling { 1 } else { 2 };
        self.dma.is_running().then(|| {
            let schedule = self.schedule();
            let first = schedule.slot_from(self.background_dma_start_mclk());
            schedule.mclk_of(first + slots_per_step * self.registers.dma_length() - 1)
        })
    }

    pub(crate) fn vram(&self) -> &[u8] {
        self.memory.vram_bytes()
    }

    pub(crate) fn cram(&self) -> &[u8] {
        self.memory.colour_bytes()
    }

    pub(crate) fn vsram(&self) -> &[u8] {
        self.memory.scroll_bytes()
    }

    pub(crate) fn register_values(&self) -> [u8; registers::COUNT] {
        self.registers.0
    }

    /// Where in VRAM the sprite table is.
    pub(crate) fn sprite_table_range(&self) -> Range<u32> {
        let Range { start, end } = self.memory.sprite_table();
        start as u32..end as u32
    }

    pub(crate) fn sprite_entries(&self) -> impl Iterator<Item = [u8; 8]> {
        (0..self.memory.sprite_count()).map(|index| {
            let ([a, b, c, d], [e, f, g, h]) = self.memory.sprite_entry(index);
            [a, b, c, d, e, f, g, h]
        })
    }

    /// The number of the sprite on display whose link leads back into the list, or out of the table.
    pub(crate) fn sprite_with_bad_link(&self) -> Option<usize> {
        let (mut index, mut listed) = (0, 0_u128);
        while self.registers.shows_layers() {
            listed |= 1 << index;
            match self.memory.sprite_link(index) {
                0 => break,
                // The VDP stops after a whole table, whatever the last link. Sonic 2 relies on it.
                _ if listed.count_ones() as usize == self.memory.sprite_count() => break,
                link if link >= self.memory.sprite_count() || listed >> link & 1 != 0 => {
                    return Some(index);
                }
                link => index = link,
            }
        }
        None
    }

    pub(crate) fn beam_at(&self, mclk: u64) -> super::BeamPosition {
        self.beam.position_at(mclk)
    }
}
