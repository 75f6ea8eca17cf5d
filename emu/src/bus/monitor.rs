//! Watching the devices for a debugger: hazards, writes to their memories, and DMA.
//!
//! A bus has a monitor only while one of these is asked for. It is no part of the console's state.

use std::ops::Range;

use super::Bus;
use crate::chip::Chip;
use crate::hazard::{Hazard, HazardKind};
use crate::memory::ADDRESS_MASK;
use crate::observer::{Breakpoints, Hit};
use crate::vdp::{BeamPosition, DmaKind, Store};

/// Further ones are dropped until the caller takes some, so that a crashed game stays small.
const MAX_WAITING: usize = 4096;
const DMA_BANK_BYTES: u32 = 0x2_0000;

/// One use of the VDP's DMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dma {
    /// The instruction that started it.
    pub pc: u32,
    /// The frame in which it started, counted from 1.
    pub frame: u64,
    /// What it did.
    pub kind: DmaKind,
    /// An address of the 68000 for a transfer, one in VRAM for a copy, and the word for a fill.
    pub source: u32,
    /// The memory that it wrote, unless the command named none.
    pub chip: Option<Chip>,
    /// The first address in that memory.
    pub destination: u32,
    /// How much it moved.
    pub bytes: u32,
    /// Where the beam was when it started.
    pub start: BeamPosition,
    /// How long a transfer held up the 68000, or a fill or copy takes if it is left alone.
    pub duration_mclk: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Monitor {
    pub(crate) checks: Vec<HazardKind>,
    pub(crate) hazards: Vec<Hazard>,
    pub(crate) breakpoints: Breakpoints,
    pub(crate) hits: Vec<Hit>,
    pub(crate) dma_log: Option<Vec<Dma>>,
    sprite_writer_pc: u32,
}

impl Monitor {
    pub(crate) fn is_needed(&self) -> bool {
        let Breakpoints { chip_written, kdebug, hazards, .. } = &self.breakpoints;
        !(self.checks.is_empty() && self.hazards.is_empty() && chip_written.is_empty())
            || self.dma_log.is_some()
            || *kdebug
            || *hazards
    }

    pub(crate) fn watched(&self, chip: Chip) -> impl Iterator<Item = &Range<u32>> {
        let ranges = self.breakpoints.chip_written.iter();
        ranges.filter(move |(watched, _)| *watched == chip).map(|(_, range)| range)
    }
}

impl Bus {
    /// Keeps a hazard, if its kind is being checked.
    #[cold]
    pub(crate) fn report(&mut self, hazard: Hazard) {
        let frame = self.frame();
        let Some(monitor) = self.monitor.as_mut().filter(|it| it.checks.contains(&hazard.kind))
        else {
            return;
        };
        let place = |hazard: &Hazard| (hazard.kind, hazard.pc, hazard.on_z80);
        match monitor.hazards.iter().position(|known| place(known) == place(&hazard)) {
            Some(index) => monitor.hazards[index].count += 1,
            None if monitor.hazards.len() < MAX_WAITING => {
                monitor.hazards.push(Hazard { frame, ..hazard });
            }
            None => {}
        }
        if monitor.breakpoints.hazards {
            self.stop_at(Hit::Hazard { pc: hazard.pc, kind: hazard.kind });
        }
    }

    /// Reports a hazard of the 68000's instruction under way.
    pub(crate) fn report_access(&mut self, kind: HazardKind, address: u32) {
        self.report(Hazard::new(kind, self.pc(), address));
    }

    pub(super) fn stop_at(&mut self, hit: Hit) {
        if let Some(monitor) = self.monitor.as_mut().filter(|it| it.hits.len() < MAX_WAITING) {
            monitor.hits.push(hit);
            self.deadline_cycle = 0;
        }
    }

    fn pc(&self) -> u32 {
        self.instruction_pc & ADDRESS_MASK
    }

    /// Comes as a display ends.
    pub(crate) fn check_sprite_list(&mut self) {
        if let Some(monitor) = &self.monitor
            && let Some(sprite) = self.vdp.sprite_with_bad_link()
        {
            let pc = monitor.sprite_writer_pc;
            self.report(Hazard::new(HazardKind::SpriteList, pc, sprite as u32));
        }
    }

    pub(super) fn note_kdebug_breakpoint(&mut self) {
        if self.monitor.as_ref().is_some_and(|monitor| monitor.breakpoints.kdebug) {
            self.stop_at(Hit::KDebug { pc: self.pc() });
        }
    }

    /// Follows a write by the 68000 to the sound board.
    pub(super) fn note_z80_space_write(&mut self, address: u32) {
        let (pc, chip) = (self.pc(), Chip::Z80Ram);
        if let Some(register) = self.sound.take_rushed_register() {
            self.report_access(HazardKind::YmBusy, register.into());
        }
        let (is_ram, address) = (super::is_z80_ram(address), chip.wrap(address));
        if let Some(monitor) = &self.monitor
            && is_ram
            && monitor.watched(chip).any(|range| range.contains(&address))
        {
            self.stop_at(Hit::ChipWrite { pc, on_z80: false, chip, address });
        }
    }

    /// As `Vdp::write`, with an eye on what that stores.
    #[inline(never)]
    pub(super) fn write_monitored_vdp(&mut self, port: u32, value: u16, now_mclk: u64) -> u64 {
        let store = self.vdp.foresee(port, value, now_mclk);
        let dma = store.and_then(|store| store.dma).map(|dma| (dma, self.vdp.beam_at(now_mclk)));
        let done_mclk = self.vdp.write(port, value, now_mclk, &self.memory);
        if let Some(store) = store {
            self.note_store(store);
            if let Some(((kind, source), start)) = dma {
                self.note_dma(Dma {
                    pc: self.pc(),
                    frame: self.frame(),
                    kind,
                    source,
                    chip: store.chip,
                    destination: store.chip.map_or(store.address, |chip| chip.wrap(store.address)),
                    bytes: store.steps * store.bytes_per_step(),
                    start,
                    duration_mclk: self.vdp.background_dma_end_mclk().unwrap_or(done_mclk)
                        - now_mclk,
                });
            }
        }
        done_mclk
    }

    fn note_store(&mut self, store: Store) {
        let pc = self.pc();
        let (Some(monitor), Some(chip)) = (&mut self.monitor, store.chip) else { return };
        if store.first_within(Chip::Vram, &self.vdp.sprite_table_range()).is_some() {
            monitor.sprite_writer_pc = pc;
        }
        if monitor.breakpoints.chip_written.is_empty() {
            return;
        }
        let watched = monitor.watched(chip).filter_map(|range| store.first_within(chip, range));
        for address in Vec::from_iter(watched) {
            self.stop_at(Hit::ChipWrite { pc, on_z80: false, chip, address });
        }
    }

    fn note_dma(&mut self, dma: Dma) {
        if dma.kind == DmaKind::Transfer {
            if dma.bytes == DMA_BANK_BYTES {
                self.report_access(HazardKind::DmaEmpty, dma.source);
            } else if dma.source % DMA_BANK_BYTES + dma.bytes > DMA_BANK_BYTES {
                self.report_access(HazardKind::DmaBoundary, dma.source);
            }
        }
        let log = self.monitor.as_mut().and_then(|monitor| monitor.dma_log.as_mut());
        if let Some(log) = log.filter(|log| log.len() < MAX_WAITING) {
            log.push(dma);
        }
    }
}
