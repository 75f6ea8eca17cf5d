//! What passes between the linker and a mod's source: addresses in, declarations out.

use std::collections::BTreeSet;
use std::ops::Range;

use mdspiral_game::address::WORK_RAM;
use mdspiral_game::record::{Hook, SourceLine};

use super::{ModInput, Setting};

/// Where a mod is assembled to be measured. No ROM is seen here, and it is out of every branch's
/// reach, so that a mod cannot come to depend on where it happens to land.
const PROVISIONAL_CODE: Range<u32> = 0xC0_0000..WORK_RAM.start;
const PROVISIONAL_RAM: u32 = 0xFF_8000;
/// How far the second provisional placement is from the first.
const PROVISIONAL_SHIFT: u32 = 0x4000;

/// Where a mod's code and variables go.
pub(crate) struct Placement {
    pub(crate) code_start: u32,
    /// An address for each `ram` line.
    pub(crate) ram: Vec<u32>,
    /// The address of a variable that has none in `ram` yet.
    provisional_ram: u32,
}

impl Placement {
    pub(crate) fn provisional() -> Self {
        Self {
            code_start: PROVISIONAL_CODE.start,
            ram: Vec::new(),
            provisional_ram: PROVISIONAL_RAM,
        }
    }

    /// A provisional placement with the code moved, to show which bytes depend on its address.
    pub(crate) fn with_code_moved() -> Self {
        Self { code_start: PROVISIONAL_CODE.start + PROVISIONAL_SHIFT, ..Self::provisional() }
    }

    /// The same with the variables moved.
    pub(crate) fn with_variables_moved() -> Self {
        Self { provisional_ram: PROVISIONAL_RAM + PROVISIONAL_SHIFT, ..Self::provisional() }
    }

    /// The address of the variable with this index.
    pub(super) fn variable(&self, index: usize) -> u32 {
        self.ram.get(index).copied().unwrap_or(self.provisional_ram)
    }

    pub(crate) fn is_provisional(address: u32) -> bool {
        PROVISIONAL_CODE.contains(&address)
    }
}

/// What a mod's directives said.
#[derive(Default)]
pub(crate) struct Declarations {
    pub(crate) summary: String,
    pub(crate) settings: Vec<Setting>,
    pub(crate) bad_setting: Option<(SourceLine, String)>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) hooks: Vec<Hook>,
    pub(crate) warnings: Vec<String>,
    /// Names that neither the mod nor the game has a value for.
    pub(crate) missing: BTreeSet<String>,
    /// The values of the names that the mod took from the game.
    pub(crate) values_from_game: BTreeSet<u32>,
    pub(crate) inputs: Vec<ModInput>,
}

/// A `ram` line.
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) length: u32,
    pub(crate) fixed_address: Option<u32>,
    pub(crate) line: SourceLine,
}
