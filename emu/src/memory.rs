//! The part of the 68000's address space that is only memory: work RAM and the cartridge.

pub(crate) use mdspiral_jit::m68k::RAM_BYTES;

use crate::cartridge::Cartridge;
use crate::ram::Ram;

pub(crate) const ADDRESS_MASK: u32 = 0xFF_FFFF;
/// Work RAM repeats from here to the end of the address space.
pub(crate) const RAM_START: u32 = 0xE0_0000;

#[derive(Clone)]
pub(crate) struct Memory {
    pub(crate) ram: Ram<RAM_BYTES>,
    pub(crate) cartridge: Cartridge,
}

#[inline(always)]
pub(crate) fn is_ram(address: u32) -> bool {
    address & RAM_START == RAM_START
}

/// Tests for RAM and for an even address at once.
#[inline(always)]
fn ram_offset<const N: usize>(address: u32) -> Option<usize> {
    let odd = u32::from(N > 1);
    (address & (RAM_START | odd) == RAM_START).then_some((address & !odd) as usize % RAM_BYTES)
}

impl Memory {
    /// `N` bytes, if the 68000 can access them at `address` and they lie together in RAM or in ROM.
    #[inline(always)]
    pub(crate) fn aligned<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        match ram_offset::<N>(address) {
            Some(offset) => self.ram[offset..].first_chunk().copied(),
            None if N > 1 && address & 1 != 0 => None,
            None => self.cartridge.plain_rom(address),
        }
    }

    /// As [`Memory::aligned`], in RAM alone.
    #[inline(always)]
    pub(crate) fn aligned_mut<const N: usize>(&mut self, address: u32) -> Option<&mut [u8; N]> {
        self.ram[ram_offset::<N>(address)?..].first_chunk_mut()
    }

    /// The bytes from `address` to the end of its 64 KiB of RAM or ROM; none for anything else.
    #[inline]
    pub(crate) fn rest_of_page(&self, address: u32) -> &[u8] {
        if is_ram(address) {
            &self.ram[usize::from(address as u16)..]
        } else {
            self.cartridge.rest_of_page(address)
        }
    }

    #[inline]
    pub(crate) fn byte(&self, address: u32) -> Option<u8> {
        self.aligned(address)
            .map(u8::from_be_bytes)
            .or_else(|| self.cartridge.read(address & ADDRESS_MASK))
    }

    #[inline]
    pub(crate) fn word(&self, address: u32) -> Option<u16> {
        self.aligned(address).map(u16::from_be_bytes).or_else(|| self.word_by_bytes(address))
    }

    #[cold]
    fn word_by_bytes(&self, address: u32) -> Option<u16> {
        Some(u16::from_be_bytes([self.byte(address)?, self.byte(address.wrapping_add(1))?]))
    }

    /// Returns whether anything but ROM is there.
    pub(crate) fn write_byte(&mut self, address: u32, value: u8) -> bool {
        let Some(byte) = self.aligned_mut(address) else {
            return self.cartridge.write(address, value);
        };
        *byte = [value];
        true
    }
}
