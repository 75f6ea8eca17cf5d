//! Which EEPROM a cartridge has, and how it is wired, after Eke's survey of the boards.
//!
//! A header can declare only Sega's board. The others are known by their games' product codes.

use crate::cartridge::header::{SaveDeclaration, has_product_code};

/// Where a command carries the address.
#[derive(Clone, Copy)]
pub(super) enum Addressing {
    InCommand,
    /// The low byte follows the command, which holds three higher bits.
    OneByte,
    TwoBytes,
}

#[derive(Clone, Copy)]
pub(super) struct Chip {
    pub(super) bytes: usize,
    pub(super) page_bytes: u16,
    pub(super) addressing: Addressing,
}

const X24C01: Chip = Chip { bytes: 0x80, page_bytes: 4, addressing: Addressing::InCommand };
const X24C02: Chip = Chip { bytes: 0x100, page_bytes: 4, addressing: Addressing::OneByte };
const C02: Chip = Chip { bytes: 0x100, page_bytes: 8, addressing: Addressing::OneByte };
const C04: Chip = Chip { bytes: 0x200, page_bytes: 16, addressing: Addressing::OneByte };
const C08: Chip = Chip { bytes: 0x400, ..C04 };
const C16: Chip = Chip { bytes: 0x800, ..C04 };
const C65: Chip = Chip { bytes: 0x2000, page_bytes: 64, addressing: Addressing::TwoBytes };

/// One bit of one address.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) address: u32,
    pub(super) bit: u8,
}

impl Line {
    /// The level that a write gives it, if the write reaches it.
    pub(super) fn level(self, address: u32, value: u8) -> Option<bool> {
        (address == self.address).then_some(value >> self.bit & 1 != 0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Board {
    pub(super) chip: Chip,
    pub(super) clock: Line,
    pub(super) data_in: Line,
    pub(super) data_out: Line,
}

const fn board(chip: Chip, [clock, data_in, data_out]: [(u32, u8); 3]) -> Board {
    const fn line((address, bit): (u32, u8)) -> Line {
        Line { address, bit }
    }
    Board { chip, clock: line(clock), data_in: line(data_in), data_out: line(data_out) }
}

const SEGA: Board = board(X24C01, [(0x20_0001, 1), (0x20_0001, 0), (0x20_0001, 0)]);
const EA: [(u32, u8); 3] = [(0x20_0001, 6), (0x20_0001, 7), (0x20_0001, 7)];
const NBA_JAM: [(u32, u8); 3] = [(0x20_0001, 1), (0x20_0001, 0), (0x20_0001, 1)];
const ACCLAIM: [(u32, u8); 3] = [(0x20_0000, 0), (0x20_0001, 0), (0x20_0001, 0)];
const CODEMASTERS: [(u32, u8); 3] = [(0x30_0000, 1), (0x30_0000, 0), (0x38_0001, 7)];

const GAMES: [(&str, Board); 10] = [
    ("T-12046 T-12053 MK-1215 MK-1228 G-5538 G-4060 G-4524 00001211 00004076 00054503", SEGA),
    ("T-50176 T-50396 T-50446 T-50516 T-50606", board(X24C01, EA)),
    ("T-81033 T-081326", board(X24C02, NBA_JAM)),
    ("T-081276", board(C02, ACCLAIM)),
    ("T-81406", board(C04, ACCLAIM)),
    ("T-081586", board(C16, ACCLAIM)),
    ("T-81476 T-81576", board(C65, ACCLAIM)),
    ("T-120106", board(C08, CODEMASTERS)),
    ("T-120096", board(C16, CODEMASTERS)),
    ("T-120146", board(C65, CODEMASTERS)),
];

impl Default for Board {
    fn default() -> Self {
        SEGA
    }
}

impl Board {
    pub(super) fn of(rom: &[u8], declared: Option<SaveDeclaration>) -> Option<Self> {
        // Hacks that turn an EEPROM game into one with save RAM keep its product code.
        if declared.is_some_and(|it| !it.is_eeprom && it.last.saturating_sub(it.first) > 1) {
            return None;
        }
        let is_this_game = |codes: &str| codes.split(' ').any(|code| has_product_code(rom, code));
        let known = GAMES.into_iter().find(|(codes, _)| is_this_game(codes));
        known.map(|(_, board)| board).or(declared.filter(|it| it.is_eeprom).map(|_| SEGA))
    }
}
