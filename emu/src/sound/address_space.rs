//! The Z80's memory map.

use std::mem;

use mdspiral_jit::z80::Host;
pub(super) use mdspiral_jit::z80::RAM_BYTES;
use serde::{Deserialize, Serialize};

use super::psg::Psg;
use super::synthesizer::{FmEvent, Synthesizer};
use super::ym2612::Ym2612;
use super::ym2612::pacing::Pacing;
use super::z80::{Bus, FLOATING_BUS};
use super::{Incident, MAX_BACKLOG_MCLK, MCLK_PER_Z80_CYCLE, MainBus};

// Where each device starts. RAM appears twice below the first.
const YM2612: u16 = 0x4000;
const BANK_REGISTER: u16 = 0x6000;
const UNUSED: u16 = 0x6100;
const VDP: u16 = 0x7F00;
const WINDOW: u16 = 0x8000;

const VDP_ON_MAIN_BUS: u32 = 0xC0_0000;
const PSG_PORTS: [u32; 4] = [0xC0_0011, 0xC0_0013, 0xC0_0015, 0xC0_0017];
/// Below this, the console itself ends every access.
const ALWAYS_ANSWERED_END: u32 = 0x80_0000;
const BANK_BITS: u32 = 9;

/// What an access to the 68000's bus costs the Z80 on average, from notaz's timing of consoles.
/// The VDP answers sooner than memory, which is sometimes being refreshed.
const WINDOW_WAIT_MCLK: u64 = 47;
const VDP_WAIT_MCLK: u64 = 37;
/// What it costs the 68000.
const STOLEN_MCLK: u32 = 11 * 7;
/// A wait that is longer than any run of the Z80.
pub(super) const INCIDENT_CYCLES: u64 = 1 << 32;

/// What both processors can reach.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Devices {
    #[serde(with = "serde_bytes")]
    pub(super) ram: [u8; RAM_BYTES],
    /// Bits 15 to 23 of the addresses in the window.
    bank: u16,
    ym2612: Ym2612,
    psg: Psg,
    /// Present while someone listens.
    pub(super) synthesizer: Option<Box<Synthesizer>>,
    pub(super) stolen_mclk: u32,
    pub(super) main_bus_free_mclk: u64,
    /// The part of a cycle that the Z80 has yet to wait for the 68000's bus.
    #[serde(default)]
    owed_wait_mclk: u8,
    /// Present while someone checks it.
    #[serde(skip)]
    pub(super) ym_pacing: Option<Pacing>,
}

impl Default for Devices {
    fn default() -> Self {
        let (ym2612, psg) = Default::default();
        Devices {
            ram: [0; RAM_BYTES],
            bank: 0,
            ym2612,
            psg,
            synthesizer: None,
            stolen_mclk: 0,
            main_bus_free_mclk: 0,
            owed_wait_mclk: 0,
            ym_pacing: None,
        }
    }
}

impl Devices {
    pub(super) fn read(&self, address: u16, now_mclk: u64) -> u8 {
        match address % WINDOW {
            ..YM2612 => self.ram[usize::from(address) % RAM_BYTES],
            YM2612..BANK_REGISTER => self.ym2612.read(address, now_mclk),
            _ => FLOATING_BUS,
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u16, value: u8, now_mclk: u64) {
        match address % WINDOW {
            ..YM2612 => self.ram[usize::from(address) % RAM_BYTES] = value,
            YM2612..BANK_REGISTER => {
                if let Some(pacing) = &mut self.ym_pacing {
                    pacing.write(address, self.ym2612.selected, now_mclk);
                }
                if let Some(register) = self.ym2612.write(address, value, now_mclk) {
                    self.log_fm(FmEvent::Write { register, value }, now_mclk);
                }
            }
            BANK_REGISTER..UNUSED => {
                self.bank = self.bank >> 1 | u16::from(value & 1) << (BANK_BITS - 1)
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn take_rushed_register(&mut self) -> Option<u16> {
        self.ym_pacing.as_mut()?.rushed_register.take()
    }

    pub(super) fn bank_address(&self) -> u32 {
        u32::from(self.bank) % (1 << BANK_BITS) * u32::from(WINDOW)
    }

    pub(super) fn write_psg(&mut self, value: u8, now_mclk: u64) {
        self.psg.write(value);
        if let Some(synthesizer) = &mut self.synthesizer {
            synthesizer.psg_log.push(now_mclk, value);
        }
    }

    pub(super) fn reset_fm(&mut self, now_mclk: u64) {
        self.ym2612 = Ym2612::default();
        self.log_fm(FmEvent::Reset, now_mclk);
    }

    pub(super) fn set_listening(&mut self, listening: bool, now_mclk: u64) {
        if listening != self.synthesizer.is_some() {
            self.synthesizer =
                listening.then(|| Box::new(Synthesizer::new(&self.ym2612, &self.psg, now_mclk)));
        }
    }

    #[inline(always)]
    fn log_fm(&mut self, event: FmEvent, now_mclk: u64) {
        if let Some(synthesizer) = &mut self.synthesizer {
            synthesizer.fm_log.push(now_mclk, event);
        }
    }
}

/// The Z80's view, for the length of one run.
pub(super) struct Z80Bus<'a, M> {
    devices: &'a mut Devices,
    main: &'a mut M,
    steady_until: u64,
    /// Once this is set, the Z80's time is `INCIDENT_CYCLES` ahead.
    pub(super) incident: Option<Incident>,
}

impl<'a, M: MainBus> Z80Bus<'a, M> {
    pub(super) fn new(devices: &'a mut Devices, main: &'a mut M) -> Self {
        Z80Bus { devices, main, steady_until: u64::MAX, incident: None }
    }

    /// How far an incident has put the Z80's time ahead. The devices must not see that.
    #[inline(always)]
    fn lead_cycles(&self) -> u64 {
        if self.incident.is_some() { INCIDENT_CYCLES } else { 0 }
    }

    /// Returns the value, and the cycle after any wait.
    #[cold]
    #[inline(never)]
    fn read_device(&mut self, address: u16, cycle: u64) -> (u8, u64) {
        let mut cycle = cycle - self.lead_cycles();
        let value = if address >= VDP {
            cycle = self.borrow_main_bus(address, cycle);
            match self.locks_up(address, false) {
                true => FLOATING_BUS,
                false => self.main.read(self.main_address(address), cycle * MCLK_PER_Z80_CYCLE),
            }
        } else {
            let now_mclk = cycle * MCLK_PER_Z80_CYCLE;
            let change_mclk = self.devices.ym2612.next_status_change_mclk(now_mclk);
            self.steady_until = self.steady_until.min(change_mclk / MCLK_PER_Z80_CYCLE);
            self.devices.read(address, now_mclk)
        };
        (value, cycle + self.lead_cycles())
    }

    /// Returns the cycle after any wait.
    #[cold]
    #[inline(never)]
    fn write_device(&mut self, address: u16, value: u8, cycle: u64) -> u64 {
        let mut cycle = cycle - self.lead_cycles();
        if address >= VDP {
            cycle = self.write_main_bus(address, value, cycle);
        } else {
            self.steady_until = 0;
            self.devices.write(address, value, cycle * MCLK_PER_Z80_CYCLE);
            if let Some(register) = self.devices.take_rushed_register() {
                self.incident.get_or_insert(Incident::RushedYm { register });
            }
        }
        cycle + self.lead_cycles()
    }

    #[inline(never)]
    fn write_main_bus(&mut self, address: u16, value: u8, cycle: u64) -> u64 {
        let cycle = self.borrow_main_bus(address, cycle);
        if !self.locks_up(address, true) {
            self.write_borrowed_bus(address, value, cycle);
        }
        cycle
    }

    #[inline(never)]
    fn write_borrowed_bus(&mut self, address: u16, value: u8, cycle: u64) {
        match self.main_address(address) {
            port if PSG_PORTS.contains(&port) => {
                self.devices.write_psg(value, cycle * MCLK_PER_Z80_CYCLE);
            }
            address => self.main.write(address, value, cycle * MCLK_PER_Z80_CYCLE),
        }
    }

    /// As `borrow_main_bus`, unless the wait may be too long or the access locks up.
    #[inline(always)]
    fn borrow_main_bus_briefly(
        &mut self,
        address: u16,
        is_write: bool,
        cycle: u64,
        spare_cycles: u64,
    ) -> Option<u64> {
        let is_brief = self.devices.main_bus_free_mclk <= cycle * MCLK_PER_Z80_CYCLE
            && spare_cycles >= WINDOW_WAIT_MCLK.div_ceil(MCLK_PER_Z80_CYCLE)
            && !self.would_lock_up(address, is_write);
        is_brief.then(|| self.borrow_main_bus(address, cycle))
    }

    #[inline(always)]
    fn would_lock_up(&self, address: u16, is_write: bool) -> bool {
        let address = self.main_address(address);
        address >= ALWAYS_ANSWERED_END && self.main.locks_up(address, is_write)
    }

    /// Notes the incident, if so.
    #[inline]
    fn locks_up(&mut self, address: u16, is_write: bool) -> bool {
        let locks_up = self.would_lock_up(address, is_write);
        if locks_up {
            let address =
                if address < WINDOW { address.into() } else { self.main_address(address) };
            self.incident.get_or_insert(Incident::LockUp { address });
        }
        locks_up
    }

    /// Returns the cycle at which the Z80 has the bus.
    #[inline(always)]
    fn borrow_main_bus(&mut self, address: u16, cycle: u64) -> u64 {
        self.steady_until = 0;
        self.devices.stolen_mclk = self.devices.stolen_mclk.saturating_add(STOLEN_MCLK);
        let dma_mclk = self.devices.main_bus_free_mclk.saturating_sub(cycle * MCLK_PER_Z80_CYCLE);
        let wait_mclk = u64::from(self.devices.owed_wait_mclk)
            + if address < WINDOW { VDP_WAIT_MCLK } else { WINDOW_WAIT_MCLK };
        self.devices.owed_wait_mclk = (wait_mclk % MCLK_PER_Z80_CYCLE) as u8;
        cycle
            + dma_mclk.min(MAX_BACKLOG_MCLK).div_ceil(MCLK_PER_Z80_CYCLE)
            + wait_mclk / MCLK_PER_Z80_CYCLE
    }

    fn main_address(&self, address: u16) -> u32 {
        match address.checked_sub(WINDOW) {
            Some(offset) => self.devices.bank_address() + u32::from(offset),
            None => VDP_ON_MAIN_BUS + u32::from(address - VDP),
        }
    }
}

/// Compiled code gets the usual accesses, which make no incident and do not wait for DMA.
impl<M: MainBus> Host for Z80Bus<'_, M> {
    #[inline(always)]
    fn ram(&mut self) -> &mut [u8; RAM_BYTES] {
        &mut self.devices.ram
    }

    #[inline(always)]
    fn read(&mut self, address: u16, cycle: u64, spare_cycles: u64) -> Option<(u8, u64)> {
        if address < VDP {
            return Some((self.devices.read(address, cycle * MCLK_PER_Z80_CYCLE), 0));
        }
        let later = self.borrow_main_bus_briefly(address, false, cycle, spare_cycles)?;
        Some((
            self.main.read(self.main_address(address), later * MCLK_PER_Z80_CYCLE),
            later - cycle,
        ))
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: u64, spare_cycles: u64) -> Option<u64> {
        let Devices { ym2612, ym_pacing, synthesizer, .. } = self.devices;
        let is_unheard = ym_pacing.is_none() && synthesizer.is_none();
        if is_unheard && (YM2612..BANK_REGISTER).contains(&address) && ym2612.is_for_sample(address)
        {
            ym2612.write(address, value, cycle * MCLK_PER_Z80_CYCLE);
            return Some(0);
        }
        self.write_briefly(address, value, cycle, spare_cycles)
    }
}

impl<M: MainBus> Z80Bus<'_, M> {
    /// Kept apart, so that playing a sample saves no host registers.
    #[inline(never)]
    fn write_briefly(
        &mut self,
        address: u16,
        value: u8,
        cycle: u64,
        spare_cycles: u64,
    ) -> Option<u64> {
        if address < VDP {
            // A write that may be rushed is left to the interpreter, which knows its instruction.
            let now_mclk = cycle * MCLK_PER_Z80_CYCLE;
            let is_calm = self.devices.ym_pacing.as_ref().is_none_or(|it| it.is_ready(now_mclk));
            is_calm.then(|| self.devices.write(address, value, now_mclk))?;
            return Some(0);
        }
        let later = self.borrow_main_bus_briefly(address, true, cycle, spare_cycles)?;
        self.write_borrowed_bus(address, value, later);
        Some(later - cycle)
    }
}

impl<M: MainBus> Bus for Z80Bus<'_, M> {
    #[inline(always)]
    fn read(&mut self, address: u16, cycle: &mut u64) -> u8 {
        if let Some(value) = self.peek(address) {
            return value;
        }
        let value;
        (value, *cycle) = self.read_device(address, *cycle);
        value
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: &mut u64) {
        if address < YM2612 {
            // A loop that calls a subroutine pushes the same bytes on every pass, and is idle all the same.
            let old = mem::replace(&mut self.devices.ram[usize::from(address) % RAM_BYTES], value);
            self.steady_until = std::hint::select_unpredictable(old == value, self.steady_until, 0);
        } else {
            *cycle = self.write_device(address, value, *cycle);
        }
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> Option<u8> {
        (address < YM2612).then(|| self.devices.ram[usize::from(address) % RAM_BYTES])
    }

    #[inline(always)]
    fn take_steady_until(&mut self) -> u64 {
        mem::replace(&mut self.steady_until, u64::MAX)
    }
}
