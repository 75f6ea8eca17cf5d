//! What the Mega EverDrive's "extended SSF" mapper adds to Sega's, after Krikzz's description.
//!
//! Its 32 banks are RAM, and the last has a battery. There is no SD card and no USB host.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PAGE_BYTES;
use crate::ram::Ram;

pub(super) const BATTERY_BANK: u32 = 31;

// Registers, by the low byte of their address.
const OPERAND_HIGH: u8 = 0xD0;
const OPERAND_LOW: u8 = 0xD2;
const FACTOR_HIGH: u8 = 0xD4;
const FACTOR_LOW: u8 = 0xD6;
const DIVISOR_HIGH: u8 = 0xD8;
const DIVISOR_LOW: u8 = 0xDA;
const PORT_STATUS: u8 = 0xE4;
pub(super) const CONTROL: u8 = 0xF0;

/// A write to the control register counts only with this bit.
pub(super) const CONTROL_KEY: u16 = 0x8000;
const WRITABLE: u16 = 0x2000;
/// Releases the slot's /CART line, so that the console looks for the cartridge 4 MiB higher.
const MOVED_UP: u16 = 0x0800;
/// Both serial ports can take a byte, and none has arrived.
const PORTS_IDLE: u16 = 0b011;

pub(super) type Page = Ram<{ PAGE_BYTES as usize }>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Flash {
    pub(super) control: u16,
    /// The pages that the game has written, by their number in the cartridge's memory.
    pub(super) written: BTreeMap<u16, Page>,
    /// The first operand of the multiplier and divider, and then their result.
    operand: u32,
    second_operand_high: u16,
}

impl Flash {
    pub(super) fn is_writable(&self) -> bool {
        self.control & WRITABLE != 0
    }

    pub(super) fn is_moved_up(&self) -> bool {
        self.control & MOVED_UP != 0
    }

    pub(super) fn read_register(&self, register: u8) -> Option<u16> {
        match register {
            OPERAND_HIGH => Some((self.operand >> 16) as u16),
            OPERAND_LOW => Some(self.operand as u16),
            PORT_STATUS => Some(PORTS_IDLE),
            _ => None,
        }
    }

    /// The low word of a second operand starts the calculation.
    pub(super) fn write_arithmetic_register(&mut self, register: u8, value: u16) {
        let second = u32::from(self.second_operand_high) << 16 | u32::from(value);
        match register {
            OPERAND_HIGH => self.operand = self.operand & 0xFFFF | u32::from(value) << 16,
            OPERAND_LOW => self.operand = self.operand & !0xFFFF | u32::from(value),
            FACTOR_HIGH | DIVISOR_HIGH => self.second_operand_high = value,
            FACTOR_LOW => self.operand = self.operand.wrapping_mul(second),
            DIVISOR_LOW => self.operand = self.operand.checked_div(second).unwrap_or(u32::MAX),
            _ => {}
        }
    }
}
