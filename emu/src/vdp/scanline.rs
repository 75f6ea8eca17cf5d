//! What happens when within one line, after Nemesis's logic-analyser measurements.
//!
//! A line begins where the V counter steps, just after the last pixel of the line before. Places
//! are given by the 9-bit H counter, of which programs see the top eight bits.

use std::ops::Range;

pub(super) const LINE_MCLK: u32 = 3420;

/// The visible pixels take up the rest of the line, in both widths.
pub(super) const FIRST_PIXEL_MCLK: u32 = 860;

const COUNTER_PERIOD: u32 = 0x200;

/// H40 has too few pixels to fill a line, so the clock slows down from here, in horizontal sync.
const SLOW_CLOCK_START: u32 = 0x1CD;
/// It does so in four bursts of 15 half pixels, each one master clock longer, 17 apart.
const SLOW_BURSTS: u32 = 4;
const SLOW_BURST_LENGTH: u32 = 15;
const SLOW_BURST_PERIOD: u32 = 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    H32,
    H40,
}

static H32_COUNTER: [u8; LINE_MCLK as usize] = Width::H32.counter_table();
static H40_COUNTER: [u8; LINE_MCLK as usize] = Width::H40.counter_table();

impl Width {
    /// Picks the value that holds for this width.
    pub(super) const fn choose<T: Copy>(self, h32: T, h40: T) -> T {
        match self {
            Self::H32 => h32,
            Self::H40 => h40,
        }
    }

    pub(super) const fn pixels(self) -> usize {
        self.choose(256, 320)
    }

    pub(super) const fn pixel_mclk(self) -> u32 {
        self.choose(10, 8)
    }

    /// Pixel clocks in a whole line, blanking included.
    pub(super) const fn clocks(self) -> u32 {
        self.choose(342, 420)
    }

    const fn first_count(self) -> u32 {
        self.choose(0x10A, 0x14A)
    }

    /// The values that the counter jumps over.
    const fn skipped_counts(self) -> Range<u32> {
        self.choose(0x128, 0x16D)..self.choose(0x1D2, 0x1C9)
    }

    /// Which of the line's pixel clocks has the H counter at `count`.
    pub(super) const fn clock_of(self, count: u32) -> u32 {
        let skipped = self.skipped_counts();
        let distance = (count + COUNTER_PERIOD - self.first_count()) % COUNTER_PERIOD;
        let before_jump = self.first_count() + distance < skipped.start;
        if before_jump { distance } else { distance - (skipped.end - skipped.start) }
    }

    const fn count_of(self, clock: u32) -> u32 {
        let skipped = self.skipped_counts();
        let count = self.first_count() + clock;
        let jump = if count < skipped.start { 0 } else { skipped.end - skipped.start };
        (count + jump) % COUNTER_PERIOD
    }

    /// When one of the line's pixel clocks begins.
    pub(super) const fn clock_mclk(self, clock: u32) -> u32 {
        let halves = 2 * clock.saturating_sub(Self::H40.clock_of(SLOW_CLOCK_START));
        let (bursts, rest) = (halves / SLOW_BURST_PERIOD, halves % SLOW_BURST_PERIOD);
        let delay = if bursts >= SLOW_BURSTS {
            SLOW_BURSTS * SLOW_BURST_LENGTH
        } else {
            bursts * SLOW_BURST_LENGTH + if rest < SLOW_BURST_LENGTH { rest } else { rest - 1 }
        };
        clock * self.pixel_mclk() + self.choose(0, delay)
    }

    const fn count_mclk(self, count: u32) -> u32 {
        self.clock_mclk(self.clock_of(count))
    }

    const fn counter_table(self) -> [u8; LINE_MCLK as usize] {
        let mut table = [0; LINE_MCLK as usize];
        let (mut clock, mut mclk) = (0, 0);
        while mclk < LINE_MCLK {
            if mclk == self.clock_mclk(clock + 1) {
                clock += 1;
            }
            table[mclk as usize] = (self.count_of(clock) >> 1) as u8;
            mclk += 1;
        }
        table
    }

    /// The H counter as programs see it.
    pub(super) fn counter(self, line_mclk: u32) -> u8 {
        self.choose(&H32_COUNTER, &H40_COUNTER)[line_mclk as usize]
    }

    /// When the status register shows horizontal blanking.
    pub(super) fn hblank_mclk(self) -> Range<u32> {
        const H32: (u32, u32) = (Width::H32.count_mclk(0x126), Width::H32.count_mclk(0x00A));
        const H40: (u32, u32) = (Width::H40.count_mclk(0x166), Width::H40.count_mclk(0x00B));
        let (start, end) = self.choose(H32, H40);
        start..end
    }

    /// When the status register's vertical blanking flag follows the V counter.
    pub(super) fn vblank_flag_mclk(self) -> u32 {
        self.choose(const { Self::H32.count_mclk(0x10C) }, const { Self::H40.count_mclk(0x14C) })
    }

    /// When the first line of vertical blanking raises its interrupt.
    pub(super) fn vertical_interrupt_mclk(self) -> u32 {
        self.choose(const { Self::H32.count_mclk(0x001) }, const { Self::H40.count_mclk(0x001) })
    }

    /// How many of a line's pixels have been shown.
    pub(super) fn pixels_shown(self, line_mclk: u32) -> usize {
        (line_mclk.saturating_sub(FIRST_PIXEL_MCLK) / self.pixel_mclk()) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_widths_fill_a_line() {
        for width in [Width::H32, Width::H40] {
            assert_eq!(width.clock_mclk(width.clocks()), LINE_MCLK);
            assert_eq!(width.pixels_shown(LINE_MCLK), width.pixels());
        }
    }

    #[test]
    fn the_counter_jumps_where_it_was_measured_to() {
        let counts = |width: Width| {
            let mut counts: Vec<u8> = (0..LINE_MCLK).map(|mclk| width.counter(mclk)).collect();
            counts.dedup();
            counts
        };
        let h32: Vec<u8> = (0x85..=0x93).chain(0xE9..=0xFF).chain(0..=0x84).collect();
        let h40: Vec<u8> = (0xA5..=0xB6).chain(0xE4..=0xFF).chain(0..=0xA4).collect();
        assert_eq!(counts(Width::H32), h32);
        assert_eq!(counts(Width::H40), h40);
    }
}
