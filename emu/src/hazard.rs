//! Mistakes that a program gets away with here, and not on every console, cartridge or emulator.

use std::fmt;
use std::str::FromStr;

/// The kinds of [`Hazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HazardKind {
    /// A DMA's source crosses a multiple of 128 KiB, and so wraps. The address is the source.
    DmaBoundary,
    /// The 68000 writes to ROM, and no mapper or save RAM takes it.
    RomWrite,
    /// The 68000 uses Z80 RAM or the YM2612 without holding the Z80's bus.
    Z80Bus,
    /// Work RAM that was never written since power-on decides something.
    Uninitialised,
    /// The stack and other data share memory, or the stack pointer passes its top.
    Stack,
    /// The sprite links loop, or leave the table. The address is the number of the sprite with that
    /// link, and the instruction is the last that wrote to the table.
    SpriteList,
    /// The YM2612 is written before it has taken the last write. The address is the register.
    YmBusy,
    /// Bits that nothing drives, or a read beyond the ROM, decide something.
    OpenBus,
    /// A console with TMSS would refuse the header, or lock up at this use of the VDP.
    Tmss,
    /// A DMA from the 68000's bus has length 0, which moves 128 KiB. The address is the source.
    DmaEmpty,
    /// The 68000 writes a word to Z80 RAM, of which only the upper byte arrives.
    Z80Word,
    /// `tas` on memory, which sets its bit on a Genesis 3 and on no other console.
    Tas,
}

impl HazardKind {
    /// Every kind.
    pub const ALL: [Self; 12] = [
        Self::DmaBoundary,
        Self::RomWrite,
        Self::Z80Bus,
        Self::Uninitialised,
        Self::Stack,
        Self::SpriteList,
        Self::YmBusy,
        Self::OpenBus,
        Self::Tmss,
        Self::DmaEmpty,
        Self::Z80Word,
        Self::Tas,
    ];

    /// Its name in reports and profiles.
    pub fn name(self) -> &'static str {
        match self {
            Self::DmaBoundary => "dma-boundary",
            Self::RomWrite => "rom-write",
            Self::Z80Bus => "z80-bus",
            Self::Uninitialised => "uninitialised",
            Self::Stack => "stack",
            Self::SpriteList => "sprite-list",
            Self::YmBusy => "ym-busy",
            Self::OpenBus => "open-bus",
            Self::Tmss => "tmss",
            Self::DmaEmpty => "dma-empty",
            Self::Z80Word => "z80-word",
            Self::Tas => "tas",
        }
    }
}

impl fmt::Display for HazardKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for HazardKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no hazard `{name}`; the hazards are {names}")
        })
    }
}

/// One kind of mistake by one instruction. Apart from `count`, the fields describe the first time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hazard {
    /// What happened.
    pub kind: HazardKind,
    /// The address of the instruction.
    pub pc: u32,
    /// Whether it was the Z80's instruction, so that `pc` is an address of the Z80.
    pub on_z80: bool,
    /// The frame, counted from 1.
    pub frame: u64,
    /// How often it happened.
    pub count: u64,
    /// The address that was accessed, unless the kind says otherwise.
    pub address: Option<u32>,
    /// A later instruction, if the harm showed only there: the one that decided by the value which
    /// `pc` read, or that used memory which `pc` spoilt.
    pub noticed_pc: Option<u32>,
}

impl Hazard {
    /// The frame is filled in when it is reported.
    pub(crate) fn new(kind: HazardKind, pc: u32, address: u32) -> Self {
        let address = Some(address);
        Self { kind, pc, on_z80: false, frame: 0, count: 1, address, noticed_pc: None }
    }

    pub(crate) fn noticed_at(self, pc: u32) -> Self {
        Self { noticed_pc: (pc != self.pc).then_some(pc), ..self }
    }
}
