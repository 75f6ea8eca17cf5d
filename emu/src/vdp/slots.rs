//! The access slots: the moments at which the FIFO and DMA may use the VDP's memories.
//!
//! The VDP makes one access every two pixels. While it draws, it leaves 16 or 18 a line to others.
//! Slots are numbered through the frame, so that any stretch of work is timed by one addition.

use super::Vdp;
use super::scanline::{LINE_MCLK, Width};

/// The H counter at a line's first access, the one for horizontal scroll.
const FIRST_ACCESS_COUNT: u32 = 0x1E9;
const MOST_ACCESSES: usize = 210;

/// Accesses that are left free on a line being drawn.
const H32_FREE: &[u32] = &[14, 22, 30, 46, 54, 62, 78, 86, 94, 110, 118, 126, 141, 142, 157, 170];
const H40_FREE: &[u32] =
    &[14, 22, 30, 46, 54, 62, 78, 86, 94, 110, 118, 126, 142, 150, 158, 173, 174, 198];

/// Accesses that refresh VRAM on a blank line. H32 lacks the last.
const REFRESHES: &[u32] = &[6, 38, 70, 102, 134, 166];

#[derive(Clone, Copy)]
enum Load {
    Drawing,
    Blank,
    /// A refresh also holds up the 68000's bus, which costs a transfer a second slot unless it is
    /// ahead, as it is when each word takes two.
    BlankFromBus,
}

impl Load {
    const fn leaves_free(self, width: Width, access: u32) -> bool {
        let refreshes = REFRESHES.split_at(width.choose(5, 6)).0;
        match self {
            Self::Drawing => contains(width.choose(H32_FREE, H40_FREE), access),
            Self::Blank => !contains(refreshes, access),
            Self::BlankFromBus => {
                !contains(refreshes, access) && !contains(refreshes, access.wrapping_sub(1))
            }
        }
    }
}

const fn contains(list: &[u32], value: u32) -> bool {
    matches!(list, [first, rest @ ..] if *first == value || contains(rest, value))
}

/// The slots of one kind of line.
struct LineSlots {
    count: u32,
    mclk: [u16; MOST_ACCESSES],
    count_before: [u8; LINE_MCLK as usize],
}

impl LineSlots {
    const fn new(width: Width, load: Load) -> Self {
        let mut slots = Self { count: 0, mclk: [0; _], count_before: [0; _] };
        let (mut clock, mut mclk) = (0, 0);
        while mclk < LINE_MCLK {
            slots.count_before[mclk as usize] = slots.count as u8;
            if mclk == width.clock_mclk(clock) {
                let since_first =
                    (clock + width.clocks() - width.clock_of(FIRST_ACCESS_COUNT)) % width.clocks();
                if since_first.is_multiple_of(2) && load.leaves_free(width, since_first / 2) {
                    slots.mclk[slots.count as usize] = mclk as u16;
                    slots.count += 1;
                }
                clock += 1;
            }
            mclk += 1;
        }
        slots
    }

    const fn for_each_load(width: Width) -> [Self; 3] {
        [
            Self::new(width, Load::Drawing),
            Self::new(width, Load::Blank),
            Self::new(width, Load::BlankFromBus),
        ]
    }

    /// The slots in the first `mclk` of a run of such lines.
    fn count_within(&self, mclk: u32) -> u32 {
        mclk / LINE_MCLK * self.count + u32::from(self.count_before[(mclk % LINE_MCLK) as usize])
    }

    /// When a slot comes, in a run of such lines.
    fn mclk_of(&self, slot: u32) -> u32 {
        slot / self.count * LINE_MCLK + u32::from(self.mclk[(slot % self.count) as usize])
    }
}

static H32_SLOTS: [LineSlots; 3] = LineSlots::for_each_load(Width::H32);
static H40_SLOTS: [LineSlots; 3] = LineSlots::for_each_load(Width::H40);

/// Every slot from the start of this frame on, for as long as the registers stay as they are.
pub(super) struct Schedule {
    start_mclk: u64,
    drawing: &'static LineSlots,
    drawing_lines: u32,
    blank: &'static LineSlots,
    frame_lines: u32,
}

impl Schedule {
    /// The number of the first slot at or after `mclk`.
    pub(super) fn slot_from(&self, mclk: u64) -> u32 {
        let elapsed_mclk = (mclk - self.start_mclk) as u32;
        let frame_mclk = self.frame_lines * LINE_MCLK;
        let (frames, rest_mclk) = (elapsed_mclk / frame_mclk, elapsed_mclk % frame_mclk);
        let drawing_mclk = rest_mclk.min(self.drawing_lines * LINE_MCLK);
        frames * self.slots_per_frame()
            + self.drawing.count_within(drawing_mclk)
            + self.blank.count_within(rest_mclk - drawing_mclk)
    }

    pub(super) fn mclk_of(&self, slot: u32) -> u64 {
        let (frames, rest) = (slot / self.slots_per_frame(), slot % self.slots_per_frame());
        let rest_mclk = match rest.checked_sub(self.drawing_lines * self.drawing.count) {
            None => self.drawing.mclk_of(rest),
            Some(blank_slot) => self.drawing_lines * LINE_MCLK + self.blank.mclk_of(blank_slot),
        };
        self.start_mclk + u64::from(frames * self.frame_lines * LINE_MCLK + rest_mclk)
    }

    /// When the last of a few slots comes, of which the first is at or after `mclk`. This gives
    /// what the two functions above would, without their divisions.
    #[inline(always)]
    pub(super) fn after(&self, mclk: u64, count: u32) -> u64 {
        let elapsed_mclk = (mclk - self.start_mclk) as u32;
        let mut line = elapsed_mclk / LINE_MCLK;
        let mut slots = self.on_line(line);
        let mut last =
            u32::from(slots.count_before[(elapsed_mclk % LINE_MCLK) as usize]) + count - 1;
        while last >= slots.count {
            (last, line) = (last - slots.count, line + 1);
            slots = self.on_line(line);
        }
        self.start_mclk + u64::from(line * LINE_MCLK + u32::from(slots.mclk[last as usize]))
    }

    #[inline(always)]
    fn on_line(&self, line: u32) -> &LineSlots {
        let line = if line < self.frame_lines { line } else { line % self.frame_lines };
        if line < self.drawing_lines { self.drawing } else { self.blank }
    }

    fn slots_per_frame(&self) -> u32 {
        self.drawing_lines * self.drawing.count
            + (self.frame_lines - self.drawing_lines) * self.blank.count
    }
}

impl Vdp {
    #[inline]
    pub(super) fn schedule(&self) -> Schedule {
        self.schedule_with(Load::Blank)
    }

    pub(super) fn transfer_schedule(&self, slots_per_word: u32) -> Schedule {
        self.schedule_with(if slots_per_word == 1 { Load::BlankFromBus } else { Load::Blank })
    }

    /// When a transfer can read the 68000's bus, which drawing does not use.
    pub(super) fn bus_read_schedule(&self) -> Schedule {
        Schedule { drawing_lines: 0, ..self.schedule_with(Load::BlankFromBus) }
    }

    #[inline]
    fn schedule_with(&self, blank: Load) -> Schedule {
        let slots = self.registers.width().choose(&H32_SLOTS, &H40_SLOTS);
        // The line above the display is as busy as the others.
        let busy_lines = self.beam.display_lines() + 1;
        Schedule {
            start_mclk: self.beam.frame_start_mclk(),
            drawing: &slots[Load::Drawing as usize],
            drawing_lines: if self.registers.display_enabled() { busy_lines } else { 0 },
            blank: &slots[blank as usize],
            frame_lines: self.beam.frame_lines(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_the_measured_numbers_of_slots() {
        assert_eq!(H32_SLOTS.each_ref().map(|slots| slots.count), [16, 166, 161]);
        assert_eq!(H40_SLOTS.each_ref().map(|slots| slots.count), [18, 204, 198]);
    }

    #[test]
    fn counting_slots_agrees_with_stepping_through_them() {
        let [drawing, blank, _] = &H40_SLOTS;
        let schedule =
            Schedule { start_mclk: 1000, drawing, drawing_lines: 225, blank, frame_lines: 262 };
        let mut mclk = schedule.start_mclk;
        for slot in 0..3 * schedule.slots_per_frame() {
            assert_eq!(schedule.slot_from(mclk), slot);
            assert_eq!(schedule.after(mclk, 2), schedule.mclk_of(slot + 1));
            assert_eq!(schedule.after(mclk, 1), schedule.mclk_of(slot));
            mclk = schedule.mclk_of(slot) + 1;
        }
    }
}
