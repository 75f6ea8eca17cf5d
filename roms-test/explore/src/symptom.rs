//! The signs of a fault. Runs with equal symptoms are taken to have one cause.

use mdspiral_emu::Hazard;

use crate::place::Point;
use crate::presses::Presses;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symptom {
    /// The game crashed at this instruction.
    Crash { pc: u32 },
    /// The main loop stopped, and the 68000 spins here.
    Hang { pc: u32 },
    /// Play never began.
    NoStart,
    /// This instruction did what a console would not forgive.
    Hazard { name: &'static str, pc: u32, on_z80: bool },
    /// The forbidden condition of this index was true.
    Never(usize),
    /// The player cannot get away.
    Stuck(Trap),
    /// The old build has other values in these columns, with the player in this pose beside an
    /// object of this id.
    Difference { columns: Vec<usize>, pose: u64, beside: Option<i64> },
}

/// What holds a stuck player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Trap {
    /// He is outside the level.
    Outside,
    /// The walls in this part of the level. He can still jump.
    Walls(Point),
    /// He does not move at all, in this pose.
    Frozen(u64),
}

/// A run that ends with a symptom.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) symptom: Symptom,
    pub(crate) presses: Presses,
    /// The frames that the search had played when it first met the symptom.
    pub(crate) found_after_frames: u64,
}

impl Case {
    /// One that shows before play begins.
    pub(crate) fn at_boot(symptom: Symptom) -> Self {
        Self { symptom, presses: Presses::default(), found_after_frames: 0 }
    }
}

impl Symptom {
    pub(crate) fn of_hazard(hazard: &Hazard) -> Self {
        Self::Hazard { name: hazard.kind.name(), pc: hazard.pc, on_z80: hazard.on_z80 }
    }

    /// What to call a finding of this kind.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Crash { .. } => "crash",
            Self::Hang { .. } | Self::NoStart => "hang",
            Self::Hazard { .. } => "hazard",
            Self::Never(_) => "never",
            Self::Stuck(_) => "stuck",
            Self::Difference { .. } => "difference",
        }
    }
}
