//! A serial EEPROM, which a game talks to by moving the two lines of an I²C bus bit by bit.

mod boards;

use serde::{Deserialize, Serialize};

use super::header::SaveDeclaration;
use boards::{Addressing, Board};

const BITS_IN_BYTE: u8 = 8;

/// What the byte under way is for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Idle,
    Command,
    AddressHigh,
    AddressLow,
    Write,
    Read,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Eeprom {
    #[serde(skip)]
    board: Board,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// The two lines, as the game drives them.
    clock: bool,
    data: bool,
    /// The level that the chip puts on the data line.
    output: Option<bool>,
    phase: Phase,
    /// Clock pulses in this byte. The ninth is the acknowledgement.
    pulses: u8,
    received: u8,
    address: u16,
}

impl Eeprom {
    /// The chip that this ROM's cartridge has, if any.
    pub(super) fn find(rom: &[u8], declared: Option<SaveDeclaration>, fill: u8) -> Option<Self> {
        let board = Board::of(rom, declared)?;
        Some(Self {
            board,
            bytes: vec![fill; board.chip.bytes],
            clock: true,
            data: true,
            output: None,
            phase: Phase::Idle,
            pulses: 0,
            received: 0,
            address: 0,
        })
    }

    /// Takes over the state of a chip that came from a snapshot.
    pub(super) fn restore(&mut self, saved: Self) {
        self.load(&saved.bytes);
        *self = Self { board: self.board, bytes: std::mem::take(&mut self.bytes), ..saved };
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn load(&mut self, saved: &[u8]) {
        self.bytes.iter_mut().zip(saved).for_each(|(byte, &saved)| *byte = saved);
    }

    pub(super) fn output_address(&self) -> u32 {
        self.board.data_out.address
    }

    pub(super) fn read(&self, address: u32) -> Option<u8> {
        let level = self.output.unwrap_or(self.data);
        (address == self.output_address()).then_some(u8::from(level) << self.board.data_out.bit)
    }

    /// Returns whether either of its lines is at `address`.
    pub(super) fn write(&mut self, address: u32, value: u8) -> bool {
        let levels =
            (self.board.clock.level(address, value), self.board.data_in.level(address, value));
        let (clock, data) = (levels.0.unwrap_or(self.clock), levels.1.unwrap_or(self.data));
        match (self.clock, clock) {
            // Data that falls while the clock is high starts a command, and data that rises ends it.
            (true, true) if data != self.data => {
                self.phase = if data { Phase::Idle } else { Phase::Command };
                (self.pulses, self.output) = (0, None);
            }
            _ if self.phase == Phase::Idle => {}
            (false, true) => self.take_bit(data),
            (true, false) => self.output = self.next_output(),
            _ => {}
        }
        (self.clock, self.data) = (clock, data);
        levels != (None, None)
    }

    fn take_bit(&mut self, data: bool) {
        if self.pulses < BITS_IN_BYTE {
            self.received = self.received << 1 | u8::from(data);
        } else if self.output.unwrap_or(data) {
            // A game ends a read by not acknowledging a byte.
            self.phase = Phase::Idle;
        }
        self.pulses = self.pulses.wrapping_add(1) % (BITS_IN_BYTE + 1);
    }

    fn next_output(&mut self) -> Option<bool> {
        const ACKNOWLEDGE: Option<bool> = Some(false);
        match (self.phase, self.pulses) {
            (Phase::Read, ..BITS_IN_BYTE) => {
                Some(self.bytes[self.index()] << self.pulses & 0x80 != 0)
            }
            (Phase::Read, _) => {
                self.address = self.address.wrapping_add(1);
                None
            }
            (_, BITS_IN_BYTE) => {
                self.phase = self.take_byte(self.received);
                ACKNOWLEDGE
            }
            _ => None,
        }
    }

    /// Returns what the next byte is for.
    fn take_byte(&mut self, byte: u8) -> Phase {
        let (value, reads) = (u16::from(byte), byte & 1 != 0);
        let (address, next) = match (self.phase, self.board.chip.addressing) {
            (Phase::Command, Addressing::InCommand) => {
                (value >> 1, if reads { Phase::Read } else { Phase::Write })
            }
            (Phase::Command, _) if reads => (self.address, Phase::Read),
            (Phase::Command, Addressing::OneByte) => ((value >> 1 & 7) << 8, Phase::AddressLow),
            (Phase::Command, Addressing::TwoBytes) => (self.address, Phase::AddressHigh),
            (Phase::AddressHigh, _) => (value << 8, Phase::AddressLow),
            (Phase::AddressLow, _) => (self.address & 0xFF00 | value, Phase::Write),
            _ => {
                let (index, in_page) = (self.index(), self.board.chip.page_bytes - 1);
                self.bytes[index] = byte;
                // A write wraps within its page.
                (self.address & !in_page | self.address.wrapping_add(1) & in_page, Phase::Write)
            }
        };
        self.address = address;
        next
    }

    fn index(&self) -> usize {
        usize::from(self.address) % self.bytes.len()
    }
}
