//! Everything that the 68000 can address, and the time at which it does so.

mod device;
mod monitor;
mod sound_link;

use crate::access::Width;
use crate::cartridge::{Cartridge, PAGE_BYTES};
use crate::clock::{Clock, MCLK_PER_CPU_CYCLE};
use crate::event::Events;
use crate::hazard::HazardKind;
use crate::io::Io;
use crate::kdebug::{self, KDebug};
use crate::memory::Memory;
use crate::ram::Ram;
use crate::sound::SoundBoard;
use crate::vdp::{DmaSource, Extras, STATUS_OPEN_BITS, Vdp};
use crate::{Options, Region};
use device::Device;
pub use monitor::Dma;
pub(crate) use monitor::Monitor;
pub(crate) use sound_link::SoundLink;

pub(crate) const VDP_DATA: u32 = 0xC0_0000;
pub(crate) const VDP_CONTROL: u32 = 0xC0_0004;
const COUNTER_PORTS: std::ops::Range<u32> = 0x08..0x10;
const PSG_PORTS: std::ops::Range<u32> = 0x10..0x18;
/// A program that finds the FIFO full runs in step with the VDP's slots, where a few cycles change
/// what it sees. So refresh is exact for this long afterwards, which is more than a frame.
const FIFO_WATCH_MCLK: u64 = 320 * 3420;
const Z80_BUSY: u16 = 0x100;
/// Through the Z80's own addresses of the VDP, the 68000 would wait for the bus that it holds.
const Z80_VDP_PAGE: u32 = 0x7F00;
const TMSS_KEY: [u8; 4] = *b"SEGA";

/// An access that nothing acknowledges, so that a real 68000 waits for ever.
pub(crate) struct LockUp;

#[derive(Clone)]
pub(crate) struct Bus {
    pub(crate) clock: Clock,
    pub(crate) memory: Memory,
    pub(crate) vdp: Vdp,
    pub(crate) sound: SoundBoard,
    pub(crate) io: Io,
    pub(crate) sound_link: SoundLink,
    /// What was written to the lock, on a console that has one.
    pub(crate) tmss: Option<[u8; 4]>,
    pub(crate) kdebug: KDebug,
    pub(crate) frames_finished: u64,
    /// The 68000 may run up to this cycle. A stall brings it forward, and an access that moves an
    /// event brings it back to zero.
    pub(crate) deadline_cycle: u64,
    pub(crate) events: Events,
    /// The address of the instruction under way, for the monitor. Set it before `read` and `write`.
    pub(crate) instruction_pc: u32,
    pub(crate) monitor: Option<Box<Monitor>>,
}

impl Bus {
    pub(crate) fn new(cartridge: Cartridge, region: Region, options: &Options) -> Self {
        let mut bus = Self {
            clock: Clock::default(),
            memory: Memory { ram: Ram::default(), cartridge },
            vdp: Vdp::new(
                region.is_pal(),
                Extras { border: options.border, cram_dots: options.cram_dots },
            ),
            sound: SoundBoard::new(region.master_clock_hz(), options.shortcuts),
            io: Io::new(region, options.pads),
            sound_link: SoundLink::default(),
            tmss: None,
            kdebug: KDebug::default(),
            frames_finished: 0,
            deadline_cycle: 0,
            events: Events::default(),
            instruction_pc: 0,
            monitor: None,
        };
        let ram = bus.memory.ram.iter_mut().chain(bus.sound.ram_mut());
        ram.zip(options.ram_fill.bytes()).for_each(|(byte, fill)| *byte = fill);
        if options.exact_refresh {
            bus.clock.refresh_exactly_until(u64::MAX);
        }
        if options.tmss {
            bus.fit_tmss();
        }
        bus
    }

    pub(crate) fn fit_tmss(&mut self) {
        self.tmss = Some([0; 4]);
        self.io.announce_tmss();
    }

    pub(crate) fn is_at_power_on(&self) -> bool {
        self.clock.cycle == 0
    }

    /// The frame under way, counted from 1.
    pub(crate) fn frame(&self) -> u64 {
        self.frames_finished + 1
    }

    pub(crate) fn is_vdp_unlocked(&self) -> bool {
        self.tmss.is_none_or(|key| key == TMSS_KEY)
    }

    #[inline]
    fn device_at(&self, address: u32) -> Result<Device, LockUp> {
        Device::at(address, &self.memory.cartridge, self.is_vdp_unlocked())
    }

    /// Whether an access is to a chip, and neither locks up nor can switch the cartridge's banks.
    #[inline(always)]
    pub(crate) fn is_plain_port(&self, address: u32, is_write: bool) -> bool {
        let port = address & 0x1F;
        if address & !3 == VDP_CONTROL || address & !3 == VDP_DATA && is_write {
            return self.is_vdp_unlocked();
        }
        match self.device_at(address) {
            Ok(Device::Vdp) if is_write => !COUNTER_PORTS.contains(&port),
            Ok(Device::Vdp) => self.vdp.answers_read(port),
            Ok(Device::Z80Space) => address & Z80_VDP_PAGE != Z80_VDP_PAGE,
            Ok(Device::Io | Device::Z80BusRequest | Device::Z80Reset) => true,
            _ => false,
        }
    }

    /// The word on the data bus. Lines that nothing drives still hold the upper byte of `last_word`,
    /// which is a prefetch, and zeros in the lower, as Charles MacDonald measured.
    pub(crate) fn read(&mut self, address: u32, last_word: u16) -> Result<u16, LockUp> {
        let open_bus = last_word & 0xFF00;
        Ok(match self.device_at(address)? {
            Device::Memory => self.memory.word(address & !1).unwrap_or(open_bus),
            Device::Z80Space => self.read_z80_space(address)?.map_or(open_bus, on_both_halves),
            Device::Io => on_both_halves(self.io.read(address, self.clock.now_mclk())),
            Device::Z80BusRequest => {
                open_bus & !Z80_BUSY | if self.sound.bus_granted() { 0 } else { Z80_BUSY }
            }
            Device::Vdp => self.read_vdp(address & 0x1F, last_word)?,
            Device::CartridgeRegister => {
                self.memory.cartridge.read_register(address as u8).unwrap_or(open_bus)
            }
            Device::Z80Reset | Device::Tmss | Device::Vacant => open_bus,
        })
    }

    /// The bits of the byte at `address` that differ between consoles or cartridges.
    pub(crate) fn open_bits(&self, address: u32) -> u8 {
        let cartridge = &self.memory.cartridge;
        let bits = match self.device_at(address) {
            Ok(Device::Memory) if !self.may_be_open(address) => 0,
            Ok(Device::CartridgeRegister) if cartridge.read_register(address as u8).is_some() => 0,
            Ok(Device::Vdp) if address & 0x1C == 0x04 => STATUS_OPEN_BITS,
            Ok(Device::Vdp) if address & 0x1F < PSG_PORTS.end => 0,
            Ok(Device::Z80BusRequest) => !Z80_BUSY,
            Ok(Device::Z80Space | Device::Io) | Err(LockUp) => 0,
            Ok(_) => u16::MAX,
        };
        bits.to_be_bytes()[address as usize & 1]
    }

    /// The bits of a byte written to `address` that reach nothing. Mega PCM takes the Z80's bus with `bset`.
    pub(crate) fn ignored_bits(&self, address: u32) -> u8 {
        let has_one_bit =
            matches!(self.device_at(address), Ok(Device::Z80BusRequest | Device::Z80Reset));
        if has_one_bit { (!Z80_BUSY).to_be_bytes()[address as usize & 1] } else { 0 }
    }

    /// Whether there can be open bits in the 64 KiB that hold `address`.
    pub(crate) fn may_be_open(&self, address: u32) -> bool {
        let page = address - address % PAGE_BYTES;
        !self.memory.cartridge.is_memory(page) && !is_z80_ram(page)
    }

    /// The 68000 puts a byte on both halves of `value`.
    pub(crate) fn write(&mut self, address: u32, value: u16, width: Width) -> Result<(), LockUp> {
        let [high, low] = value.to_be_bytes();
        let bytes = (address..).zip([high, low]).take(if width == Width::Word { 2 } else { 1 });
        let (drives_high, drives_low) =
            (address & 1 == 0, address & 1 == 1 || width == Width::Word);
        match self.device_at(address)? {
            Device::Memory => {
                let taken = bytes.filter(|&(address, byte)| self.memory.write_byte(address, byte));
                if taken.count() == 0 {
                    self.report_access(HazardKind::RomWrite, address);
                }
            }
            Device::Z80Space => {
                if width == Width::Word && high != low && is_z80_ram(address) {
                    self.report_access(HazardKind::Z80Word, address);
                }
                self.write_z80_space(address, high)?
            }
            Device::Io if drives_low => self.io.write(address, low, self.clock.now_mclk()),
            Device::Z80BusRequest if drives_high => self.request_z80_bus(high & 1 != 0),
            Device::Z80Reset if drives_high => self.hold_z80_in_reset(high & 1 == 0),
            Device::CartridgeRegister if drives_low => {
                self.write_cartridge_register(address as u8, value)
            }
            Device::Tmss => {
                if let Some(key) = &mut self.tmss {
                    bytes.for_each(|(address, byte)| key[address as usize % 4] = byte);
                }
            }
            Device::Vdp if !PSG_PORTS.contains(&(address & 0x1F)) => {
                self.write_vdp(address & 0x1F, value)?
            }
            Device::Vdp if drives_low => self.write_psg(low),
            _ => {}
        }
        Ok(())
    }

    /// As [`Bus::read`], for an address that [`Bus::is_plain_port`] has passed.
    #[inline(always)]
    pub(crate) fn read_port(&mut self, address: u32, open_bus: u16) -> u16 {
        let value = match address {
            VDP_DATA.. => self.read_vdp(address & 0x1F, open_bus),
            _ => self.read(address, open_bus),
        };
        value.unwrap_or(open_bus)
    }

    /// The same for [`Bus::write`].
    #[inline(always)]
    pub(crate) fn write_port(&mut self, address: u32, value: u16, width: Width) {
        let _answered = match address {
            _ if address & !7 == VDP_DATA => self.write_vdp(address & 0x1F, value),
            _ => self.write(address, value, width),
        };
    }

    #[inline]
    pub(crate) fn acknowledge_interrupt(&mut self) {
        self.vdp.acknowledge_interrupt(self.clock.now_mclk());
    }

    #[inline(always)]
    fn read_vdp(&mut self, port: u32, open_bus: u16) -> Result<u16, LockUp> {
        let now_mclk = self.run_z80_before_vdp();
        let read = self.vdp.read(port, now_mclk, open_bus);
        self.wait_for_vdp(read.done_mclk.saturating_sub(now_mclk));
        if read.shows_full_fifo {
            self.clock.refresh_exactly_until(now_mclk + FIFO_WATCH_MCLK);
            self.deadline_cycle = 0;
        }
        if read.locks_up { Err(LockUp) } else { Ok(read.value) }
    }

    #[inline(always)]
    fn write_vdp(&mut self, port: u32, value: u16) -> Result<(), LockUp> {
        if COUNTER_PORTS.contains(&port) {
            return Err(LockUp);
        }
        let now_mclk = self.run_z80_before_vdp();
        let done_mclk = match self.monitor {
            None => self.vdp.write(port, value, now_mclk, &self.memory),
            Some(_) => self.write_monitored_vdp(port, value, now_mclk),
        };
        if done_mclk > now_mclk {
            self.keep_z80_off_the_bus(done_mclk);
            self.wait_for_vdp(done_mclk - now_mclk);
        }
        if self.vdp.take_events_moved() {
            self.sound_link.follow_closely();
            self.deadline_cycle = 0;
        }
        if let Some((register, value)) = self.vdp.take_debug_write() {
            self.write_kdebug(register, value, now_mclk);
        }
        Ok(())
    }

    #[cold]
    fn write_kdebug(&mut self, register: u8, value: u8, now_mclk: u64) {
        if register == kdebug::BREAKPOINT_REGISTER {
            self.note_kdebug_breakpoint();
        } else if let Some(event) = self.kdebug.write(register, value, now_mclk, self.frame()) {
            self.events.push(event);
        }
    }

    fn write_cartridge_register(&mut self, register: u8, value: u16) {
        // The Z80 may be playing a sample from the bank that is about to go.
        self.run_z80();
        self.memory.cartridge.write_register(register, value);
    }

    /// The 68000 looks for the acknowledgement once a cycle.
    fn wait_for_vdp(&mut self, mclk: u64) {
        self.stall(mclk.next_multiple_of(MCLK_PER_CPU_CYCLE));
    }

    #[inline]
    fn stall(&mut self, mclk: u64) {
        if mclk > 0 {
            self.clock.stall(mclk);
            // Rounding errs on the early side, where the scheduler just sets another deadline.
            self.deadline_cycle =
                self.deadline_cycle.saturating_sub(mclk.div_ceil(MCLK_PER_CPU_CYCLE));
        }
    }
}

impl DmaSource for Memory {
    #[inline]
    fn read_word(&self, address: u32) -> u16 {
        self.word(address).unwrap_or(0xFFFF)
    }

    fn plain_bytes(&self, address: u32) -> &[u8] {
        self.rest_of_page(address)
    }
}

/// The Z80's 8 KiB appear twice.
pub(crate) fn is_z80_ram(address: u32) -> bool {
    (0xA0_0000..0xA0_4000).contains(&address)
}

fn on_both_halves(byte: u8) -> u16 {
    u16::from_be_bytes([byte, byte])
}
