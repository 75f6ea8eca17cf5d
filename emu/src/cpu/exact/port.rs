//! The console's bus as the `m68k` crate sees it, with every access at its own cycle.

use m68k::AddressBus;

use crate::access::{Access, Width};
use crate::bus::Bus;
use crate::hazard::HazardKind;
use crate::memory::ADDRESS_MASK;
use crate::observer::AccessLog;

const CYCLES_PER_ACCESS: u64 = 4;
/// A return address and an address error's frame.
const MOST_WORDS_TO_UNDO: usize = 9;

pub(super) struct Port<'a> {
    pub(super) bus: &'a mut Bus,
    /// The last word read, which lines that nothing drives still show.
    pub(super) open_bus: u16,
    /// The console's bus ignores the write cycle of `tas`; Gargoyles depends on that.
    pub(super) drops_writes: bool,
    /// The last words written, the latest lowest, whether or not there was memory to take them.
    pub(super) recent_words: u128,
    /// The addresses of the first words written, each with what it held, and how many there are.
    pub(super) overwritten: ([(u32, u16); MOST_WORDS_TO_UNDO], usize),
    pub(super) lock_up_address: Option<u32>,
    pub(super) log: Option<&'a mut AccessLog>,
}

impl Port<'_> {
    /// The address in the frame of the address error that the crate has just pushed, last word first.
    pub(super) fn refused_address(&self) -> u32 {
        (self.recent_words >> (4 * 16)) as u32
    }

    /// Takes back the step's writes to RAM, and their time.
    pub(super) fn undo_writes(&mut self) {
        let (words, count) = std::mem::take(&mut self.overwritten);
        for &(address, word) in words[..count].iter().rev() {
            if let Some(bytes) = self.bus.memory.aligned_mut(address) {
                *bytes = word.to_be_bytes();
                self.bus.clock.cycle -= CYCLES_PER_ACCESS;
            }
        }
        if let Some(log) = &mut self.log {
            log.writes.clear();
        }
    }

    #[inline]
    fn read(&mut self, address: u32, width: Width) -> u16 {
        self.wait_for_refresh(address);
        self.open_bus = match self.bus.memory.aligned(address & !1) {
            Some(word) => u16::from_be_bytes(word),
            None => self.read_device(address & ADDRESS_MASK),
        };
        if let Some(log) = &mut self.log {
            log.reads.push(Access::new(address, self.open_bus, width));
        }
        self.bus.clock.cycle += CYCLES_PER_ACCESS;
        self.open_bus
    }

    #[inline]
    fn wait_for_refresh(&mut self, address: u32) {
        if self.bus.clock.has_exact_refresh() && self.bus.clock.refresh_before(address) {
            self.bus.deadline_cycle = 0;
        }
    }

    #[inline(never)]
    fn read_device(&mut self, address: u32) -> u16 {
        self.bus.read(address, self.open_bus).unwrap_or_else(|_| {
            self.lock_up_address.get_or_insert(address);
            self.open_bus
        })
    }

    #[inline(never)]
    fn write(&mut self, address: u32, value: u16, width: Width) {
        let address = address & ADDRESS_MASK;
        self.wait_for_refresh(address);
        self.recent_words = self.recent_words << 16 | u128::from(value);
        if let (words, count @ ..MOST_WORDS_TO_UNDO) = &mut self.overwritten {
            words[*count] =
                (address, self.bus.memory.aligned(address).map_or(0, u16::from_be_bytes));
            *count += 1;
        }
        if self.drops_writes {
            self.bus.report_access(HazardKind::Tas, address);
        } else {
            if self.bus.write(address, value, width).is_err() {
                self.lock_up_address.get_or_insert(address);
            }
            if let Some(log) = &mut self.log {
                log.writes.push(Access::new(address, value, width));
            }
        }
        self.bus.clock.cycle += CYCLES_PER_ACCESS;
    }
}

impl AddressBus for Port<'_> {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.read(address, Width::Byte).to_be_bytes()[address as usize & 1]
    }

    fn read_word(&mut self, address: u32) -> u16 {
        self.read(address, Width::Word)
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from(self.read(address, Width::Word)) << 16
            | u32::from(self.read(address.wrapping_add(2), Width::Word))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.write(address, u16::from_be_bytes([value, value]), Width::Byte);
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.write(address, value, Width::Word);
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write(address, (value >> 16) as u16, Width::Word);
        self.write(address.wrapping_add(2), value as u16, Width::Word);
    }

    fn sync(&mut self, internal_cycles: u32) {
        self.bus.clock.cycle += u64::from(internal_cycles);
    }

    fn interrupt_acknowledge(&mut self, _level: u8) -> u32 {
        const AUTOVECTOR: u32 = u32::MAX;
        self.bus.acknowledge_interrupt();
        AUTOVECTOR
    }
}
