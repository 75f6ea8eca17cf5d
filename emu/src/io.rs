//! The I/O chip at $A10000: the version register and three ports.

use serde::{Deserialize, Serialize};

use crate::pad::Pad;
use crate::{Buttons, PadKind, Region};

const SELECT_LINE: u8 = 0x40;
/// Bit 7 of a data register has no pin: it reads back what was written.
const LATCH_ONLY: u8 = 0x80;

#[derive(Clone, Serialize, Deserialize)]
struct Port {
    pad: Pad,
    data: u8,
    /// A set bit makes that line an output.
    direction: u8,
    serial_transmit: u8,
    serial_control: u8,
}

impl Port {
    fn new(kind: PadKind) -> Self {
        Self {
            pad: Pad::new(kind),
            data: 0,
            direction: 0,
            serial_transmit: 0xFF,
            serial_control: 0,
        }
    }

    fn read_data(&self, now_mclk: u64) -> u8 {
        let outputs = self.direction | LATCH_ONLY;
        self.data & outputs | !self.pad.low_lines(now_mclk) & !outputs
    }

    /// A line that is not driven is pulled up.
    fn drive_pad(&mut self, now_mclk: u64) {
        self.pad.drive_select((self.data | !self.direction) & SELECT_LINE != 0, now_mclk);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Io {
    version: u8,
    ports: [Port; 3],
}

enum Register {
    Version,
    Data(usize),
    Direction(usize),
    SerialTransmit(usize),
    SerialReceive,
    SerialControl(usize),
}

impl Register {
    fn at(address: u32) -> Self {
        match address as usize >> 1 & 0xF {
            0 => Self::Version,
            number @ 1..=3 => Self::Data(number - 1),
            number @ 4..=6 => Self::Direction(number - 4),
            number => match ((number - 7) / 3, (number - 7) % 3) {
                (port, 0) => Self::SerialTransmit(port),
                (_, 1) => Self::SerialReceive,
                (port, _) => Self::SerialControl(port),
            },
        }
    }
}

impl Io {
    pub(crate) fn new(region: Region, [first, second]: [PadKind; 2]) -> Self {
        const NO_EXPANSION_UNIT: u8 = 0x20;
        let market = u8::from(region.is_overseas()) << 7 | u8::from(region.is_pal()) << 6;
        Self {
            version: market | NO_EXPANSION_UNIT,
            ports: [first, second, PadKind::Unplugged].map(Port::new),
        }
    }

    /// Consoles with TMSS have version 1.
    pub(crate) fn announce_tmss(&mut self) {
        self.version |= 1;
    }

    pub(crate) fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        for (port, held) in self.ports.iter_mut().zip(buttons) {
            port.pad.held = held;
        }
    }

    pub(crate) fn set_pads(&mut self, kinds: [PadKind; 2]) {
        for (port, kind) in self.ports.iter_mut().zip(kinds) {
            port.pad.kind = kind;
        }
    }

    pub(crate) fn read(&self, address: u32, now_mclk: u64) -> u8 {
        match Register::at(address) {
            Register::Version => self.version,
            Register::Data(port) => self.ports[port].read_data(now_mclk),
            Register::Direction(port) => self.ports[port].direction,
            Register::SerialTransmit(port) => self.ports[port].serial_transmit,
            Register::SerialReceive => 0,
            Register::SerialControl(port) => self.ports[port].serial_control,
        }
    }

    pub(crate) fn write(&mut self, address: u32, value: u8, now_mclk: u64) {
        const SERIAL_STATUS_BITS: u8 = 0x07;
        match Register::at(address) {
            Register::Version | Register::SerialReceive => {}
            Register::Data(port) => {
                self.ports[port].data = value;
                self.ports[port].drive_pad(now_mclk);
            }
            Register::Direction(port) => {
                self.ports[port].direction = value;
                self.ports[port].drive_pad(now_mclk);
            }
            Register::SerialTransmit(port) => self.ports[port].serial_transmit = value,
            Register::SerialControl(port) => {
                self.ports[port].serial_control = value & !SERIAL_STATUS_BITS
            }
        }
    }
}
