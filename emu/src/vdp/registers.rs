//! The 24 write-only registers, and what their bits mean.

use serde::{Deserialize, Serialize};

use super::scanline::Width;

pub(super) const MODE_1: usize = 0;
pub(super) const MODE_2: usize = 1;
pub(super) const PLANE_A_TABLE: usize = 2;
const WINDOW_TABLE: usize = 3;
pub(super) const PLANE_B_TABLE: usize = 4;
pub(super) const SPRITE_TABLE: usize = 5;
const BACKDROP: usize = 7;
pub(super) const LINE_COUNTER: usize = 10;
const MODE_3: usize = 11;
pub(super) const MODE_4: usize = 12;
const SCROLL_TABLE: usize = 13;
pub(super) const INCREMENT: usize = 15;
const PLANE_SIZE: usize = 16;
const WINDOW_X: usize = 17;
const WINDOW_Y: usize = 18;
pub(super) const DMA_LENGTH: usize = 19;
const DMA_SOURCE: usize = 21;
pub(super) const DMA_BANK: usize = 23;
pub(super) const COUNT: usize = 24;

/// The Master System's video mode has only the registers below this one.
pub(super) const MASTER_SYSTEM_COUNT: usize = 11;

pub(super) const SHORT_DISPLAY_LINES: u32 = 224;
pub(super) const TALL_DISPLAY_LINES: u32 = 240;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Interlace {
    #[default]
    Off,
    /// Both fields show the same rows.
    Normal,
    /// Cells are 16 rows high, and each field shows every other row.
    Double,
}

/// The three things that the VDP's DMA can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmaKind {
    /// From the 68000's bus, which stops the 68000.
    Transfer,
    /// One value, again and again.
    Fill,
    /// Within VRAM.
    Copy,
}

#[derive(Clone, Copy)]
pub(super) enum Plane {
    A,
    B,
}

/// Where the window begins or ends along one axis.
#[derive(Clone, Copy)]
pub(super) struct WindowEdge {
    /// In cells down, or in pairs of cells across.
    pub(super) position: usize,
    /// The window lies from the edge onwards, instead of before it.
    pub(super) beyond: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Registers(pub(super) [u8; COUNT]);

impl Registers {
    fn bit(&self, register: usize, bit: u8) -> bool {
        self.0[register] >> bit & 1 != 0
    }

    fn field(&self, register: usize, mask: u8) -> usize {
        usize::from(self.0[register] & mask)
    }

    fn pair(&self, low: usize) -> u16 {
        u16::from_le_bytes([self.0[low], self.0[low + 1]])
    }

    fn set_pair(&mut self, low: usize, value: u16) {
        [self.0[low], self.0[low + 1]] = value.to_le_bytes();
    }

    pub(super) fn counters_latched(&self) -> bool {
        self.bit(MODE_1, 1)
    }

    /// Without this, only the lowest bit of each colour component counts.
    pub(super) fn full_colour(&self) -> bool {
        self.bit(MODE_1, 2)
    }

    pub(super) fn line_interrupt_enabled(&self) -> bool {
        self.bit(MODE_1, 4)
    }

    pub(super) fn left_cell_blanked(&self) -> bool {
        self.bit(MODE_1, 5)
    }

    /// Mode 5, as opposed to the Master System's mode 4.
    pub(super) fn genesis_mode(&self) -> bool {
        self.bit(MODE_2, 2)
    }

    pub(super) fn display_lines(&self) -> u32 {
        if self.bit(MODE_2, 3) { TALL_DISPLAY_LINES } else { SHORT_DISPLAY_LINES }
    }

    pub(super) fn dma_enabled(&self) -> bool {
        self.bit(MODE_2, 4)
    }

    pub(super) fn vertical_interrupt_enabled(&self) -> bool {
        self.bit(MODE_2, 5)
    }

    pub(super) fn display_enabled(&self) -> bool {
        self.bit(MODE_2, 6)
    }

    /// Whether planes and sprites are shown. Those of mode 4 are not emulated.
    pub(super) fn shows_layers(&self) -> bool {
        self.display_enabled() && self.genesis_mode()
    }

    /// The VDP believes that it has a second 64 KiB of VRAM.
    pub(super) fn extended_vram(&self) -> bool {
        self.bit(MODE_2, 7)
    }

    pub(super) fn plane_table(&self, plane: Plane) -> usize {
        match plane {
            Plane::A => self.field(PLANE_A_TABLE, 0x38) << 10,
            Plane::B => self.field(PLANE_B_TABLE, 0x07) << 13,
        }
    }

    pub(super) fn window_table(&self) -> usize {
        self.field(WINDOW_TABLE, if self.width() == Width::H40 { 0x3C } else { 0x3E }) << 10
    }

    pub(super) fn sprite_table(&self) -> usize {
        self.field(SPRITE_TABLE, if self.width() == Width::H40 { 0x7E } else { 0x7F }) << 9
    }

    pub(super) fn backdrop(&self) -> u8 {
        self.0[BACKDROP] & 0x3F
    }

    /// How many lines pass between two line interrupts.
    pub(super) fn line_counter(&self) -> u32 {
        self.0[LINE_COUNTER].into()
    }

    /// Where in VRAM the horizontal scroll of `line` is: one for the screen, for each of the first
    /// eight lines, for each cell, or for each line.
    pub(super) fn horizontal_scroll_address(&self, plane: Plane, line: usize) -> usize {
        let entry = line & self.scroll_line_mask();
        (self.field(SCROLL_TABLE, 0x3F) << 10) + entry * 4 + plane as usize * 2
    }

    pub(super) fn scroll_line_mask(&self) -> usize {
        [0x00, 0x07, 0xF8, 0xFF][self.field(MODE_3, 0x03)]
    }

    pub(super) fn scrolls_by_column(&self) -> bool {
        self.bit(MODE_3, 2)
    }

    pub(super) fn width(&self) -> Width {
        if self.bit(MODE_4, 0) { Width::H40 } else { Width::H32 }
    }

    pub(super) fn interlace(&self) -> Interlace {
        match (self.bit(MODE_4, 1), self.bit(MODE_4, 2)) {
            (false, _) => Interlace::Off,
            (true, false) => Interlace::Normal,
            (true, true) => Interlace::Double,
        }
    }

    pub(super) fn shadow_and_highlight(&self) -> bool {
        self.bit(MODE_4, 3)
    }

    pub(super) fn increment(&self) -> u32 {
        self.0[INCREMENT].into()
    }

    /// A plane's width in cells, and the bytes from one row of its table to the next. The
    /// forbidden third setting repeats the first row.
    pub(super) fn plane_columns_and_pitch(&self) -> (usize, usize) {
        [(32, 64), (64, 128), (32, 0), (128, 256)][self.field(PLANE_SIZE, 0x03)]
    }

    /// The bits of a cell's row number that count.
    pub(super) fn plane_row_mask(&self) -> usize {
        self.field(PLANE_SIZE, 0x30) << 1 | 0x1F
    }

    pub(super) fn window_x(&self) -> WindowEdge {
        self.window_edge(WINDOW_X)
    }

    pub(super) fn window_y(&self) -> WindowEdge {
        self.window_edge(WINDOW_Y)
    }

    fn window_edge(&self, register: usize) -> WindowEdge {
        WindowEdge { position: self.field(register, 0x1F), beyond: self.bit(register, 7) }
    }

    pub(super) fn dma_kind(&self) -> DmaKind {
        match (self.bit(DMA_BANK, 7), self.bit(DMA_BANK, 6)) {
            (false, _) => DmaKind::Transfer,
            (true, false) => DmaKind::Fill,
            (true, true) => DmaKind::Copy,
        }
    }

    /// The steps that a DMA has left. It counts down before it tests, so 0 means 65,536.
    pub(super) fn dma_length(&self) -> u32 {
        u32::from(self.pair(DMA_LENGTH).wrapping_sub(1)) + 1
    }

    /// The part of the source that counts: bytes of VRAM, or words within 128 KiB of the bus.
    pub(super) fn dma_source(&self) -> u16 {
        self.pair(DMA_SOURCE)
    }

    pub(super) fn dma_bus_address(&self) -> u32 {
        u32::from(self.0[DMA_BANK] & 0x7F) << 17 | u32::from(self.dma_source()) << 1
    }

    /// Every kind of DMA counts both registers, even a fill, which has no source.
    pub(super) fn count_dma_steps(&mut self, steps: u32) {
        self.set_pair(DMA_LENGTH, self.pair(DMA_LENGTH).wrapping_sub(steps as u16));
        self.set_pair(DMA_SOURCE, self.pair(DMA_SOURCE).wrapping_add(steps as u16));
    }
}
