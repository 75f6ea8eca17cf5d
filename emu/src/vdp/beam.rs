//! Where the beam is within a frame.
//!
//! A frame begins one line above the display, where blanking ends and the VDP fetches the first
//! line's sprites. Places in it are counted in master clocks from there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::registers::{Interlace, Registers, SHORT_DISPLAY_LINES, TALL_DISPLAY_LINES};
use super::scanline::{LINE_MCLK, Width};

const NTSC_LINES: u32 = 262;
const PAL_LINES: u32 = 313;
/// More than any transfer takes. No two clocks of a console are further apart than this.
const LONGEST_DMA_MCLK: u64 = (32 * PAL_LINES * LINE_MCLK) as u64;
const COUNTER_PERIOD: u32 = 0x200;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    Display,
    /// The start of vertical blanking, up to its interrupt.
    BeforeInterrupt,
    Blanking,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Beam {
    pal: bool,
    now_mclk: u64,
    frame_start_mclk: u64,
    phase: Phase,
    phase_end_mclk: u64,
    display_lines: u32,
    /// Taken from the registers as vertical blanking starts.
    interlace: Interlace,
    odd_field: bool,
    vblank_count: u64,
}

/// A moment within a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BeamPosition {
    /// From 0 at the top of the display, and on through vertical blanking.
    pub line: u32,
    /// Master clocks since the V counter stepped, of 3,420 in a line.
    pub mclk: u32,
}

/// When a line of the display begins, from the start of the frame.
pub(super) fn line_start_mclk(line: u32) -> u64 {
    u64::from((line + 1) * LINE_MCLK)
}

impl Beam {
    pub(super) fn new(pal: bool) -> Self {
        Self {
            pal,
            now_mclk: 0,
            frame_start_mclk: 0,
            phase: Phase::Display,
            phase_end_mclk: line_start_mclk(SHORT_DISPLAY_LINES),
            display_lines: SHORT_DISPLAY_LINES,
            interlace: Interlace::Off,
            odd_field: false,
            vblank_count: 0,
        }
    }

    pub(super) fn is_valid(&self, now_mclk: u64) -> bool {
        let latest_mclk = u64::MAX / 2;
        if self.frame_start_mclk > latest_mclk
            || self.vblank_count > latest_mclk
            || ![SHORT_DISPLAY_LINES, TALL_DISPLAY_LINES].contains(&self.display_lines)
        {
            return false;
        }
        let (vblank_mclk, end_mclk) = (self.vblank_mclk(), self.frame_end_mclk());
        let (start_mclk, ends) = match self.phase {
            Phase::Display => (self.frame_start_mclk, vblank_mclk..=vblank_mclk),
            Phase::BeforeInterrupt => (vblank_mclk, vblank_mclk..=vblank_mclk + LINE_MCLK as u64),
            Phase::Blanking => (vblank_mclk, end_mclk..=end_mclk),
        };
        ends.contains(&self.phase_end_mclk)
            && (start_mclk..self.phase_end_mclk).contains(&self.now_mclk)
            && self.now_mclk.abs_diff(now_mclk) <= LONGEST_DMA_MCLK
    }

    pub(super) fn is_past_or_near(&self, mclk: u64) -> bool {
        mclk.saturating_sub(self.now_mclk) <= LONGEST_DMA_MCLK
    }

    pub(super) fn is_pal(&self) -> bool {
        self.pal
    }

    pub(super) fn now_mclk(&self) -> u64 {
        self.now_mclk
    }

    pub(super) fn frame_start_mclk(&self) -> u64 {
        self.frame_start_mclk
    }

    pub(super) fn phase(&self) -> Phase {
        self.phase
    }

    pub(super) fn phase_end_mclk(&self) -> u64 {
        self.phase_end_mclk
    }

    pub(super) fn display_lines(&self) -> u32 {
        self.display_lines
    }

    pub(super) fn interlace(&self) -> Interlace {
        self.interlace
    }

    pub(super) fn odd_field(&self) -> bool {
        self.odd_field
    }

    pub(super) fn vblank_count(&self) -> u64 {
        self.vblank_count
    }

    /// Interlacing needs an odd number of lines in each pair of fields.
    pub(super) fn frame_lines(&self) -> u32 {
        let interlaced = self.interlace != Interlace::Off;
        if self.pal {
            PAL_LINES - u32::from(interlaced && !self.odd_field)
        } else {
            NTSC_LINES + u32::from(interlaced && self.odd_field)
        }
    }

    fn frame_end_mclk(&self) -> u64 {
        self.frame_start_mclk + u64::from(self.frame_lines() * LINE_MCLK)
    }

    /// When this frame's vertical blanking starts or started.
    pub(super) fn vblank_mclk(&self) -> u64 {
        self.frame_start_mclk + line_start_mclk(self.display_lines)
    }

    /// Unlike `frame_end_mclk`, this foresees the change of field.
    pub(super) fn next_frame_mclk(&self, registers: &Registers) -> u64 {
        let mut beam = self.clone();
        while beam.phase != Phase::Blanking {
            beam.begin_next_phase(registers);
        }
        beam.phase_end_mclk
    }

    pub(super) fn next_vblank_mclk(&self, registers: &Registers) -> u64 {
        if self.phase == Phase::Display {
            return self.phase_end_mclk;
        }
        self.next_frame_mclk(registers) + line_start_mclk(registers.display_lines())
    }

    pub(super) fn next_vertical_interrupt_mclk(&self, registers: &Registers) -> u64 {
        if self.phase == Phase::BeforeInterrupt {
            return self.phase_end_mclk;
        }
        self.next_vblank_mclk(registers) + u64::from(registers.width().vertical_interrupt_mclk())
    }

    /// Moves on, no further than the end of the phase.
    pub(super) fn advance(&mut self, now_mclk: u64) {
        self.now_mclk = self.now_mclk.max(now_mclk);
    }

    pub(super) fn begin_next_phase(&mut self, registers: &Registers) {
        match self.phase {
            Phase::Display => {
                self.vblank_count += 1;
                self.interlace = registers.interlace();
                self.phase_end_mclk += u64::from(registers.width().vertical_interrupt_mclk());
                self.phase = Phase::BeforeInterrupt;
            }
            Phase::BeforeInterrupt => {
                self.odd_field = self.interlace != Interlace::Off && !self.odd_field;
                self.phase_end_mclk = self.frame_end_mclk();
                self.phase = Phase::Blanking;
            }
            Phase::Blanking => {
                self.frame_start_mclk = self.phase_end_mclk;
                self.phase = Phase::Display;
                self.follow_height(registers);
            }
        }
    }

    /// A new height holds for this frame if the beam is still above both bottom edges.
    pub(super) fn follow_height(&mut self, registers: &Registers) {
        if self.phase == Phase::Display && self.lines_begun() <= SHORT_DISPLAY_LINES {
            self.display_lines = registers.display_lines();
            self.phase_end_mclk = self.vblank_mclk();
        }
    }

    /// The beam at an earlier time in this frame or the last, for the Z80, which runs behind.
    #[inline(always)]
    pub(super) fn as_of(&self, mclk: u64) -> Self {
        let frame_start_mclk = match mclk < self.frame_start_mclk {
            true => self.frame_start_mclk.saturating_sub((self.frame_lines() * LINE_MCLK).into()),
            false => self.frame_start_mclk,
        };
        Self { frame_start_mclk, now_mclk: mclk.min(self.now_mclk).max(frame_start_mclk), ..*self }
    }

    /// For a time in this frame or soon after it.
    pub(super) fn position_at(&self, mclk: u64) -> BeamPosition {
        let elapsed_mclk = mclk.saturating_sub(self.frame_start_mclk) as u32;
        let line = (elapsed_mclk / LINE_MCLK + self.frame_lines() - 1) % self.frame_lines();
        BeamPosition { line, mclk: elapsed_mclk % LINE_MCLK }
    }

    fn elapsed_mclk(&self) -> u32 {
        (self.now_mclk - self.frame_start_mclk) as u32
    }

    /// How many lines have begun since the top of the display.
    pub(super) fn lines_begun(&self) -> u32 {
        self.elapsed_mclk() / LINE_MCLK
    }

    /// How far into its line the beam is.
    pub(super) fn line_mclk(&self) -> u32 {
        self.elapsed_mclk() % LINE_MCLK
    }

    pub(super) fn line_end_mclk(&self) -> u64 {
        self.now_mclk + u64::from(LINE_MCLK - self.line_mclk())
    }

    /// When the next line of a display begins: until then, nothing new is read from memory.
    pub(super) fn next_fetch_mclk(&self) -> u64 {
        match self.phase {
            Phase::Display => self.line_end_mclk(),
            Phase::BeforeInterrupt | Phase::Blanking => self.frame_end_mclk(),
        }
    }

    fn vblank_flag_clear_mclk(&self, width: Width) -> Range<u64> {
        let start_mclk = self.frame_start_mclk + u64::from(width.vblank_flag_mclk());
        start_mclk..start_mclk + line_start_mclk(self.display_lines)
    }

    pub(super) fn shows_vblank(&self, width: Width) -> bool {
        !self.vblank_flag_clear_mclk(width).contains(&self.now_mclk)
    }

    pub(super) fn vblank_flag_steady_until_mclk(&self, width: Width) -> u64 {
        let Range { start, end } = self.vblank_flag_clear_mclk(width);
        [start, end].into_iter().find(|&mclk| mclk > self.now_mclk).unwrap_or(self.phase_end_mclk)
    }

    pub(super) fn shows_hblank(&self, width: Width) -> bool {
        width.hblank_mclk().contains(&self.line_mclk())
    }

    /// The V and H counters as programs see them.
    pub(super) fn counters(&self, width: Width) -> u16 {
        let count = self.vertical_count() << u32::from(self.interlace == Interlace::Double);
        let vertical = match self.interlace {
            Interlace::Off => count,
            Interlace::Normal | Interlace::Double => count & !1 | count >> 8 & 1,
        };
        u16::from_be_bytes([vertical as u8, width.counter(self.line_mclk())])
    }

    /// The counter jumps in vertical sync, so as to reach its last value just above the display.
    fn vertical_count(&self) -> u32 {
        let lines_before_jump = match (self.pal, self.display_lines) {
            (false, SHORT_DISPLAY_LINES) => 0xEB,
            (false, _) => NTSC_LINES,
            (true, SHORT_DISPLAY_LINES) => 0x103,
            (true, _) => 0x10B,
        };
        match self.lines_begun().checked_sub(1) {
            None => COUNTER_PERIOD - 1,
            Some(line) if line < lines_before_jump => line,
            Some(line) => line + COUNTER_PERIOD - self.frame_lines(),
        }
    }
}
