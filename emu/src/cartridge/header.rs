//! What a ROM's header says about the cartridge around it.

const SYSTEM_NAME: usize = 0x100;
const PRODUCT_CODE: std::ops::Range<usize> = 0x180..0x18E;
const SAVE_DECLARATION: usize = 0x1B0;
/// Where Sonic & Knuckles shows the cartridge that is locked on to it.
const LOCKED_ON_ROM: usize = 0x20_0000;

#[derive(Clone, Copy)]
pub(super) struct SaveDeclaration {
    pub(super) is_eeprom: bool,
    /// Whether even and odd addresses reach the chip.
    pub(super) wired: [bool; 2],
    pub(super) first: u32,
    pub(super) last: u32,
}

/// The ROM's own declaration or, as in Sonic 3 & Knuckles, that of a second cartridge.
pub(super) fn save_declaration(rom: &[u8]) -> Option<SaveDeclaration> {
    const EEPROM: u8 = 0x40;
    [0, LOCKED_ON_ROM].into_iter().find_map(|base| {
        let field = rom.get(base + SAVE_DECLARATION..)?.as_chunks::<4>().0;
        let &[[b'R', b'A', flags, chip], first, last, ..] = field else { return None };
        let wired = match flags >> 3 & 0b11 {
            0b10 => [true, false],
            0b11 => [false, true],
            _ => [true, true],
        };
        let [first, last] = [first, last].map(u32::from_be_bytes);
        Some(SaveDeclaration { is_eeprom: chip == EEPROM, wired, first, last })
    })
}

pub(super) fn has_product_code(rom: &[u8], code: &str) -> bool {
    rom[PRODUCT_CODE].windows(code.len()).any(|part| part == code.as_bytes())
}

/// This name switches a Mega EverDrive to its own mapper.
pub(super) fn asks_for_flash_mapper(rom: &[u8]) -> bool {
    rom[SYSTEM_NAME..].starts_with(b"SEGA SSF")
}

/// What the boot ROM of a console with TMSS looks for.
pub(super) fn passes_tmss(rom: &[u8]) -> bool {
    [&b"SEGA"[..], b" SEGA"].iter().any(|name| rom[SYSTEM_NAME..].starts_with(name))
}
