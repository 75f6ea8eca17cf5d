//! The cartridge: which of its ROM, save RAM or EEPROM an address leads to.

mod eeprom;
mod flash;
mod header;
mod rom;
mod sram;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use eeprom::Eeprom;
use flash::{BATTERY_BANK, Flash, Page};
use rom::Rom;
use sram::Sram;

const MIN_ROM_BYTES: usize = 0x200;
const MAX_ROM_BYTES: usize = 32 << 20;
pub(crate) const PAGE_BYTES: u32 = 0x1_0000;
/// The size of a bank. Save RAM never covers the first, and only a flash cartridge can change it.
pub(crate) const BANK_BYTES: u32 = 0x8_0000;
const BANKED_END: u32 = 0x40_0000;
const FLAT_END: u32 = 0xA0_0000;
/// A page offset that lies beyond any ROM, even with an address added.
const NOT_ROM: u32 = 1 << 31;
const SRAM_MAPPED: u8 = 0b01;
const SRAM_READ_ONLY: u8 = 0b10;

/// How a ROM appears to the 68000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mapping {
    /// Up to 10 MiB in one piece from address 0.
    Flat,
    /// Sega's mapper: eight banks of 512 KiB below 4 MiB, switched at $A130F3 to $A130FF. With
    /// `SEGA SSF` in the header, it is the Mega EverDrive's extension of that.
    Banked,
    /// Both at once, for a ROM above 4 MiB whose header does not say which it expects.
    FlatAndBanked,
}

impl Mapping {
    fn suggested_by(rom: &[u8]) -> Self {
        if header::asks_for_flash_mapper(rom) {
            Self::Banked
        } else if rom.len() > BANKED_END as usize {
            Self::FlatAndBanked
        } else {
            Self::Flat
        }
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Flat => "flat",
            Self::Banked => "banked",
            Self::FlatAndBanked => "flat and banked",
        })
    }
}

/// Why a ROM or a save file cannot go into a console.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The ROM has this many bytes, too few for vectors and a header.
    #[error("{0} bytes are too few for a ROM, whose vectors and header alone take {MIN_ROM_BYTES}")]
    RomTooSmall(usize),
    /// The ROM has this many bytes, more than 32 MiB.
    #[error("the ROM has {0} bytes, and the limit is 32 MiB")]
    RomTooLarge(usize),
    /// The save file is larger than any that this cartridge can hold.
    #[error("the save file has {bytes} bytes, and save RAM holds at most {limit}")]
    SramTooLarge {
        /// The size of the file.
        bytes: usize,
        /// The most that fits.
        limit: usize,
    },
    /// The console has TMSS, whose boot ROM refuses this header.
    #[error("a console with TMSS does not start this ROM: its header lacks SEGA at $100 or $101")]
    RefusedByTmss,
}

/// For each 64 KiB of the address space, its offset in the ROM or `NOT_ROM`.
#[derive(Clone)]
struct Pages([u32; 256]);

impl Default for Pages {
    fn default() -> Self {
        Self([NOT_ROM; 256])
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cartridge {
    #[serde(skip)]
    rom: Rom,
    /// The pages that hold nothing but ROM, worked out from the fields below.
    #[serde(skip)]
    pages: Pages,
    /// A flash cartridge has switched or written its first bank, which decoded code takes as fixed.
    #[serde(skip)]
    first_bank_changed: bool,
    /// Below this, every address shows the ROM's own byte of that address.
    #[serde(skip)]
    unswitched_end: u32,
    mapping: Mapping,
    banks: [u8; 8],
    /// Present unless there is an EEPROM.
    sram: Option<Sram>,
    sram_control: u8,
    #[serde(default)]
    eeprom: Option<Eeprom>,
    #[serde(default)]
    flash: Option<Flash>,
}

/// What an address of the cartridge leads to.
#[derive(Clone, Copy)]
enum Place {
    /// An offset in the ROM, before it repeats, or in a flash cartridge's memory.
    Rom(u32),
    /// An offset in save RAM.
    Sram(usize),
}

impl Cartridge {
    pub(crate) fn new(
        image: &[u8],
        mapping: Option<Mapping>,
        sram_fill: u8,
    ) -> Result<Self, LoadError> {
        let rom = Rom::new(image)?;
        let mapping = mapping.unwrap_or_else(|| Mapping::suggested_by(image));
        let declared = header::save_declaration(image);
        let eeprom = Eeprom::find(image, declared, sram_fill);
        let is_flash = mapping != Mapping::Flat && header::asks_for_flash_mapper(image);
        let mut cartridge = Self {
            sram: eeprom.is_none().then(|| Sram::new(declared, rom.length, sram_fill)),
            rom,
            pages: Pages::default(),
            first_bank_changed: false,
            unswitched_end: 0,
            mapping,
            banks: [0; 8],
            sram_control: 0,
            eeprom,
            flash: is_flash.then(Flash::default),
        };
        cartridge.reset();
        Ok(cartridge)
    }

    pub(crate) fn reset(&mut self) {
        self.banks = [0, 1, 2, 3, 4, 5, 6, 7];
        self.sram_control = 0;
        if let Some(flash) = &mut self.flash {
            flash.control = 0;
        }
        self.map_pages();
    }

    pub(crate) fn rom(&self) -> &Rom {
        &self.rom
    }

    pub(crate) fn passes_tmss(&self) -> bool {
        header::passes_tmss(&self.rom.bytes)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.sram.as_ref().is_none_or(Sram::is_valid)
    }

    /// Takes over the state of a cartridge that came from a snapshot. A chip that an older snapshot
    /// lacks stays as it is.
    pub(crate) fn restore(&mut self, saved: Self) {
        (self.mapping, self.banks) = (saved.mapping, saved.banks);
        self.sram_control = saved.sram_control;
        self.sram = saved.sram.or(self.sram.take());
        if let Some((eeprom, saved)) = self.eeprom.as_mut().zip(saved.eeprom) {
            eeprom.restore(saved);
        }
        let is_flash =
            self.mapping != Mapping::Flat && header::asks_for_flash_mapper(&self.rom.bytes);
        self.flash = is_flash.then(|| saved.flash.unwrap_or_default());
        self.map_pages();
    }

    /// How much the cartridge's memories may add to a snapshot.
    pub(crate) fn snapshot_room_bytes(&self) -> usize {
        const WRITTEN_BANKS_BYTES: usize = 1 << 20;
        self.save_capacity() + self.flash.as_ref().map_or(0, |_| WRITTEN_BANKS_BYTES)
    }

    pub(crate) fn mapping(&self) -> Mapping {
        self.mapping
    }

    /// What the EEPROM or the save RAM holds.
    pub(crate) fn save(&self) -> &[u8] {
        let eeprom = self.eeprom.as_ref().map(Eeprom::bytes);
        eeprom.or(self.sram.as_ref().map(Sram::bytes)).unwrap_or_default()
    }

    pub(crate) fn save_capacity(&self) -> usize {
        if self.flash.is_some() { BANK_BYTES as usize } else { sram::WINDOW_BYTES }
    }

    pub(crate) fn load_save(&mut self, saved: &[u8]) -> Result<(), LoadError> {
        let limit = self.save_capacity();
        if saved.len() > limit {
            return Err(LoadError::SramTooLarge { bytes: saved.len(), limit });
        }
        self.eeprom.iter_mut().for_each(|eeprom| eeprom.load(saved));
        self.sram.iter_mut().for_each(|sram| sram.load(saved));
        Ok(())
    }

    /// Save RAM above the ROM needs no switch, and such cartridges have none.
    fn needs_switch(&self, sram: &Sram) -> bool {
        sram.window().start < self.rom.length || self.flash.is_some() && sram.is_undeclared
    }

    fn mapped_sram(&self) -> Option<&Sram> {
        let switched_in = self.sram_control & SRAM_MAPPED != 0;
        self.sram.as_ref().filter(|sram| switched_in || !self.needs_switch(sram))
    }

    fn place(&self, address: u32) -> Option<Place> {
        let in_sram = self.mapped_sram().and_then(|sram| sram.offset_of(address));
        in_sram.map(Place::Sram).or_else(|| self.place_in_banks(address))
    }

    fn place_in_banks(&self, address: u32) -> Option<Place> {
        let is_moved_up = self.flash.as_ref().is_some_and(Flash::is_moved_up);
        let address = if is_moved_up { address.checked_sub(BANKED_END)? } else { address };
        let Some(&bank) = self.banks.get((address / BANK_BYTES) as usize) else {
            let flat_end = self.rom.length.next_multiple_of(PAGE_BYTES).min(FLAT_END);
            let is_flat = self.mapping != Mapping::Banked && address < flat_end;
            return is_flat.then_some(Place::Rom(address));
        };
        let bank_count = (self.rom.bytes.len() as u32 / BANK_BYTES).max(BATTERY_BANK + 1);
        let (bank, in_bank) = (u32::from(bank) % bank_count, address % BANK_BYTES);
        let has_battery =
            self.flash.is_some() && bank == BATTERY_BANK && self.rom.length <= bank * BANK_BYTES;
        Some(match has_battery {
            true => Place::Sram(in_bank as usize),
            false => Place::Rom(bank * BANK_BYTES + in_bank),
        })
    }

    fn rom_index(&self, offset: u32) -> usize {
        offset as usize & (self.rom.bytes.len() - 1)
    }

    fn written_page(&self, offset: u32) -> Option<&Page> {
        self.flash.as_ref()?.written.get(&((offset / PAGE_BYTES) as u16))
    }

    fn map_pages(&mut self) {
        let eeprom_page = self.eeprom.as_ref().map(|eeprom| eeprom.output_address() / PAGE_BYTES);
        self.pages = Pages(std::array::from_fn(|page| {
            let start = page as u32 * PAGE_BYTES;
            // Save RAM's window is as long as a page, so it covers one end of each page that it touches.
            match (self.place(start), self.place(start + PAGE_BYTES - 1)) {
                (Some(Place::Rom(offset)), Some(Place::Rom(_)))
                    if self.written_page(offset).is_none() && eeprom_page != Some(page as u32) =>
                {
                    self.rom_index(offset) as u32
                }
                _ => NOT_ROM,
            }
        }));
        self.first_bank_changed = (0..BANK_BYTES)
            .step_by(PAGE_BYTES as usize)
            .any(|start| self.page_offset(start) != self.rom_index(start));
        let unswitched =
            (0..).zip(self.pages.0).take_while(|(page, offset)| page * PAGE_BYTES == *offset);
        self.unswitched_end =
            (unswitched.count() as u32).min(self.rom.length.div_ceil(PAGE_BYTES)) * PAGE_BYTES;
    }

    /// `N` bytes, if they lie in one page that holds nothing but ROM.
    #[inline(always)]
    pub(crate) fn plain_rom<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        let within_page = (address % PAGE_BYTES) as usize;
        if N > 2 && within_page + N > PAGE_BYTES as usize {
            return None;
        }
        let offset = self.page_offset(address) + within_page;
        self.rom.bytes.get(offset..offset + N)?.try_into().ok()
    }

    /// The bytes from `address` to the end of its page, or none unless it holds nothing but ROM.
    pub(crate) fn rest_of_page(&self, address: u32) -> &[u8] {
        let page = self.page_offset(address);
        self.rom
            .bytes
            .get(page + (address % PAGE_BYTES) as usize..page + PAGE_BYTES as usize)
            .unwrap_or_default()
    }

    #[inline(always)]
    fn page_offset(&self, address: u32) -> usize {
        self.pages.0[usize::from((address / PAGE_BYTES) as u8)] as usize
    }

    /// Whether the first bank, and the page of `address`, show the ROM's own bytes of their addresses.
    #[inline(always)]
    pub(crate) fn is_unswitched(&self, address: u32) -> bool {
        let page_start = address - address % PAGE_BYTES;
        self.pages.0.get((address / PAGE_BYTES) as usize) == Some(&page_start)
            && !self.first_bank_changed
    }

    pub(crate) fn unswitched_end(&self) -> u32 {
        self.unswitched_end
    }

    /// Whether the cartridge completes an access here, even one that changes nothing.
    pub(crate) fn answers(&self, address: u32) -> bool {
        self.place(address).is_some()
    }

    /// Whether this address holds ROM or RAM, now or after a switch. A mere repeat of the ROM is neither.
    pub(crate) fn is_memory(&self, address: u32) -> bool {
        let is_sram = self.sram.as_ref().is_some_and(|sram| sram.window().contains(&address));
        let rom_end = match self.mapping {
            _ if self.flash.is_some() => BANKED_END,
            Mapping::Banked => self.rom.length.min(BANKED_END),
            _ => self.rom.length.min(FLAT_END),
        };
        is_sram || address < rom_end
    }

    pub(crate) fn read(&self, address: u32) -> Option<u8> {
        let from_eeprom = self.eeprom.as_ref().and_then(|eeprom| eeprom.read(address));
        from_eeprom.or_else(|| match self.place(address)? {
            Place::Rom(offset) => Some(self.read_rom(offset)),
            Place::Sram(offset) => {
                let sram = self.sram.as_ref()?;
                // Where save RAM has no byte so far, ROM shows through. Knuckles in Sonic 2 sets the
                // switch for another purpose, and goes on reading ROM there.
                Some(sram.get(offset).unwrap_or_else(|| match self.place_in_banks(address) {
                    Some(Place::Rom(offset)) if offset < self.rom.length => self.read_rom(offset),
                    _ => sram.fill(),
                }))
            }
        })
    }

    fn read_rom(&self, offset: u32) -> u8 {
        match self.written_page(offset) {
            Some(page) => page[(offset % PAGE_BYTES) as usize],
            None => self.rom.bytes[self.rom_index(offset)],
        }
    }

    /// Returns whether a chip took it.
    pub(crate) fn write(&mut self, address: u32, value: u8) -> bool {
        if let Some(eeprom) = &mut self.eeprom {
            return eeprom.write(address, value);
        }
        let is_writable = match self.mapped_sram().and_then(|sram| sram.offset_of(address)) {
            Some(_) => self.sram_control & SRAM_READ_ONLY == 0,
            None => self.flash.as_ref().is_some_and(Flash::is_writable),
        };
        match self.place(address).filter(|_| is_writable) {
            Some(Place::Sram(offset)) => self.write_sram(offset, value),
            Some(Place::Rom(offset)) => self.write_flash(offset, value),
            None => return false,
        }
        true
    }

    fn write_sram(&mut self, offset: usize, value: u8) {
        self.sram.iter_mut().for_each(|sram| sram.set(offset, value));
    }

    fn write_flash(&mut self, offset: u32, value: u8) {
        let (rom_start, in_page) =
            (self.rom_index(offset - offset % PAGE_BYTES), (offset % PAGE_BYTES) as usize);
        let Some(Flash { written, .. }) = &mut self.flash else { return };
        let pages_before = written.len();
        let page = written.entry((offset / PAGE_BYTES) as u16).or_insert_with(|| {
            let mut page = Page::default();
            page.copy_from_slice(&self.rom.bytes[rom_start..][..PAGE_BYTES as usize]);
            page
        });
        page[in_page] = value;
        if written.len() > pages_before {
            self.map_pages();
        }
    }

    /// Changes a byte whatever protects it. Returns whether that changed this machine's own copy of the ROM.
    pub(crate) fn poke(&mut self, address: u32, value: u8) -> bool {
        match self.place(address) {
            Some(Place::Sram(offset)) => self.write_sram(offset, value),
            Some(Place::Rom(offset)) if self.written_page(offset).is_some() => {
                self.write_flash(offset, value)
            }
            Some(Place::Rom(offset)) if self.read_rom(offset) != value => {
                let index = self.rom_index(offset);
                Arc::make_mut(&mut self.rom.bytes)[index] = value;
                return true;
            }
            _ => {}
        }
        false
    }

    /// A read of $A13000 to $A130FF, of which `register` is the low byte.
    pub(crate) fn read_register(&self, register: u8) -> Option<u16> {
        self.flash.as_ref()?.read_register(register & !1)
    }

    /// A write there that includes an odd address. Only a word has an even `register`.
    pub(crate) fn write_register(&mut self, register: u8, value: u16) {
        let settings = |this: &Self| {
            (this.banks, this.sram_control, this.flash.as_ref().map(|flash| flash.control))
        };
        let before = settings(self);
        match (&mut self.flash, register) {
            (Some(flash), flash::CONTROL) if value & flash::CONTROL_KEY != 0 => {
                (flash.control, self.banks[0]) = (value, value as u8);
            }
            (Some(flash), ..0xF0) => flash.write_arithmetic_register(register & !1, value),
            (_, 0xF0 | 0xF1) => self.sram_control = value as u8,
            (_, 0xF2..) if self.mapping != Mapping::Flat => {
                self.banks[usize::from(register >> 1 & 7)] = value as u8;
            }
            _ => {}
        }
        if settings(self) != before {
            self.map_pages();
        }
    }
}
