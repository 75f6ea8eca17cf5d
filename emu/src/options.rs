//! The choices that are made before a console is switched on.

use crate::{Mapping, PadKind, Region};

/// Which console to build, and what is plugged into it. The default follows the ROM's header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Overrides the region that the header asks for.
    pub region: Option<Region>,
    /// Overrides the mapping that the ROM's size and header suggest.
    pub mapping: Option<Mapping>,
    /// What save RAM holds before it is first written: $FF by default.
    pub sram_fill: u8,
    /// What work RAM and Z80 RAM hold at power-on: zeros by default.
    pub ram_fill: RamFill,
    /// What is plugged into the two ports: 3-button pads by default.
    pub pads: [PadKind; 2],
    /// Builds a later console, which needs `SEGA` in the header, and locks up if the VDP is used
    /// before `SEGA` is written to $A14000.
    pub tmss: bool,
    /// Charges the refresh of work RAM and of the cartridge slot to the accesses that meet it, in
    /// place of an average that leaves work RAM out. The 68000 then takes no shortcuts.
    /// Without this, that is done only while a program watches the VDP's FIFO fill up.
    pub exact_refresh: bool,
    /// Pictures include the border. Its bottom is that of the frame before, since a frame ends above it.
    pub border: bool,
    /// Pictures show the dot that each write to colour RAM leaves on the screen.
    pub cram_dots: bool,
    /// Runs decoded 68000 code and skips waiting loops. On by default; results are the same either way.
    pub shortcuts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            region: None,
            mapping: None,
            sram_fill: 0xFF,
            ram_fill: RamFill::Byte(0),
            pads: [PadKind::ThreeButton; 2],
            tmss: false,
            exact_refresh: false,
            border: false,
            cram_dots: false,
            shortcuts: true,
        }
    }
}

/// What RAM holds at power-on. On a console that is anything, and a game must not depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RamFill {
    /// This value in every byte.
    Byte(u8),
    /// Random bytes, which are the same in every run and release.
    Noise {
        /// Picks the bytes.
        seed: u64,
    },
}

impl RamFill {
    pub(crate) fn bytes(self) -> impl Iterator<Item = u8> {
        (0_u64..).map(move |index| match self {
            Self::Byte(value) => value,
            Self::Noise { seed } => {
                // A CRC is linear, and the multiplication hides that.
                let hash = crc32fast::hash([seed, index].map(u64::to_be_bytes).as_flattened());
                (hash.wrapping_mul(0x9E37_79B1) >> 24) as u8
            }
        })
    }
}
