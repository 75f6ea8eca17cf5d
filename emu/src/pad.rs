//! The control pads: their buttons, and how they answer the select line.

use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

/// A 6-button pad forgets its place in the read sequence after about 1.5 ms without a pulse.
const SEQUENCE_TIMEOUT_MCLK: u64 = 80_000;

/// The buttons that are held on one pad.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Buttons(u16);

#[expect(missing_docs, reason = "each constant is the button of that name")]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const UP: Self = Self(1);
    pub const DOWN: Self = Self(1 << 1);
    pub const LEFT: Self = Self(1 << 2);
    pub const RIGHT: Self = Self(1 << 3);
    pub const B: Self = Self(1 << 4);
    pub const C: Self = Self(1 << 5);
    pub const A: Self = Self(1 << 6);
    pub const START: Self = Self(1 << 7);
    pub const Z: Self = Self(1 << 8);
    pub const Y: Self = Self(1 << 9);
    pub const X: Self = Self(1 << 10);
    pub const MODE: Self = Self(1 << 11);
}

impl Buttons {
    /// Every button with its name.
    pub const NAMED: [(&str, Self); 12] = [
        ("Up", Self::UP),
        ("Down", Self::DOWN),
        ("Left", Self::LEFT),
        ("Right", Self::RIGHT),
        ("A", Self::A),
        ("B", Self::B),
        ("C", Self::C),
        ("Start", Self::START),
        ("X", Self::X),
        ("Y", Self::Y),
        ("Z", Self::Z),
        ("Mode", Self::MODE),
    ];

    /// Whether all of `buttons` are held.
    pub const fn contains(self, buttons: Self) -> bool {
        self.0 & buttons.0 == buttons.0
    }

    /// These, less any of `buttons`.
    #[must_use]
    pub const fn without(self, buttons: Self) -> Self {
        Self(self.0 & !buttons.0)
    }

    /// From bit 0: Up, Down, Left, Right, B, C, A, Start, Z, Y, X, Mode.
    pub const fn bits(self) -> u16 {
        self.0
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What is plugged into a port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadKind {
    /// The original pad.
    #[default]
    ThreeButton,
    /// The pad with X, Y, Z and Mode.
    SixButton,
    /// Nothing.
    Unplugged,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pad {
    pub(crate) kind: PadKind,
    pub(crate) held: Buttons,
    select_high: bool,
    /// How often the select line has risen in this read sequence, modulo 4.
    pulses: u8,
    last_pulse_mclk: u64,
}

impl Pad {
    pub(crate) fn new(kind: PadKind) -> Self {
        Self { kind, held: Buttons::NONE, select_high: true, pulses: 0, last_pulse_mclk: 0 }
    }

    pub(crate) fn drive_select(&mut self, high: bool, now_mclk: u64) {
        if high && !self.select_high {
            self.pulses = (self.pulses_at(now_mclk) + 1) % 4;
            self.last_pulse_mclk = now_mclk;
        }
        self.select_high = high;
    }

    fn pulses_at(&self, now_mclk: u64) -> u8 {
        let timed_out = now_mclk.saturating_sub(self.last_pulse_mclk) > SEQUENCE_TIMEOUT_MCLK;
        if self.kind != PadKind::SixButton || timed_out { 0 } else { self.pulses % 4 }
    }

    /// The six data lines that the pad pulls low.
    pub(crate) fn low_lines(&self, now_mclk: u64) -> u8 {
        if self.kind == PadKind::Unplugged {
            return 0;
        }
        let [extra, basic] = self.held.bits().to_be_bytes();
        let (c_b, start_a) = (basic & 0x30, basic >> 2 & 0x30);
        match (self.select_high, self.pulses_at(now_mclk)) {
            (true, 3) => c_b | extra & 0x0F,
            (true, _) => c_b | basic & 0x0F,
            // All four directions at once is how a 6-button pad makes itself known.
            (false, 2) => start_a | 0x0F,
            (false, 3) => start_a,
            (false, _) => start_a | 0x0C | basic & 0x03,
        }
    }
}
