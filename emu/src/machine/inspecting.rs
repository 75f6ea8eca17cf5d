//! Looking inside the VDP and the Z80. Both are shown as of the last time that they caught up with
//! the 68000, which is no earlier than its last access to them or the end of the last frame.

use super::Machine;
use crate::{BeamPosition, Chip, Dma, VdpLayout, Z80Registers};

impl Machine {
    /// A memory, in the console's byte order.
    pub fn chip_memory(&self, chip: Chip) -> &[u8] {
        match chip {
            Chip::Vram => self.bus.vdp.vram(),
            Chip::Cram => self.bus.vdp.cram(),
            Chip::Vsram => self.bus.vdp.vsram(),
            Chip::Z80Ram => self.bus.sound.ram(),
        }
    }

    /// The VDP's registers.
    pub fn vdp_registers(&self) -> [u8; 24] {
        self.bus.vdp.register_values()
    }

    /// What those registers say about the picture and its tables.
    pub fn vdp_layout(&self) -> VdpLayout {
        self.bus.vdp.layout()
    }

    /// The colours in CRAM, as a [`Picture`](crate::Picture) has them.
    pub fn colours(&self) -> [u32; 64] {
        self.bus.vdp.colours()
    }

    /// The 64 or 80 entries of the sprite table. Their first halves come from the VDP's cache,
    /// which differs from VRAM after a game has moved the table.
    pub fn sprite_table(&self) -> Vec<[u8; 8]> {
        self.bus.vdp.sprite_entries().collect()
    }

    /// Where the beam is now.
    pub fn beam(&self) -> BeamPosition {
        self.bus.vdp.beam_at(self.bus.clock.now_mclk())
    }

    /// The Z80's registers, and how it is wired at the moment.
    pub fn z80_registers(&self) -> Z80Registers {
        self.bus.sound.z80_registers()
    }

    /// Starts or stops keeping a log of DMA.
    pub fn log_dma(&mut self, is_on: bool) {
        self.change_monitor(|monitor| {
            monitor.dma_log = is_on.then(|| monitor.dma_log.take().unwrap_or_default());
        });
    }

    /// The DMA that started since the last call, oldest first; at most 4,096 are kept.
    pub fn take_dma_log(&mut self) -> Vec<Dma> {
        let log = self.bus.monitor.as_mut().and_then(|monitor| monitor.dma_log.as_mut());
        log.map(std::mem::take).unwrap_or_default()
    }
}
