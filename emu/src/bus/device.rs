//! The 68000's memory map.

use super::LockUp;
use crate::cartridge::Cartridge;
use crate::memory::RAM_START;

pub(super) enum Device {
    Memory,
    Z80Space,
    Io,
    Z80BusRequest,
    Z80Reset,
    CartridgeRegister,
    Tmss,
    Vdp,
    /// Acknowledged, but with nothing behind it.
    Vacant,
}

impl Device {
    #[inline]
    pub(super) fn at(
        address: u32,
        cartridge: &Cartridge,
        vdp_unlocked: bool,
    ) -> Result<Self, LockUp> {
        const VDP_DECODED_LINES: u32 = 0xE7_00E0;
        Ok(match address {
            RAM_START.. => Self::Memory,
            0xC0_0000.. if address & VDP_DECODED_LINES == 0xC0_0000 && vdp_unlocked => Self::Vdp,
            0xA0_0000..0xA1_0000 => Self::Z80Space,
            0xA1_0000..0xA1_0020 => Self::Io,
            0xA1_1100..0xA1_1200 => Self::Z80BusRequest,
            0xA1_1200..0xA1_1300 => Self::Z80Reset,
            0xA1_3000..0xA1_3100 => Self::CartridgeRegister,
            0xA1_4000..0xA1_4004 => Self::Tmss,
            // Memory mode, the Mega CD, the boot ROM's switch and the 32X.
            0xA1_1000..0xA1_1400
            | 0xA1_2000..0xA1_2100
            | 0xA1_4000..0xA1_4200
            | 0xA1_4400..0xA1_4500 => Self::Vacant,
            0xA1_5000..0xA1_5100 => Self::Vacant,
            _ if cartridge.answers(address) => Self::Memory,
            ..0x80_0000 => Self::Vacant,
            _ => return Err(LockUp),
        })
    }
}
