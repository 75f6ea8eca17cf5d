//! Where the 68000's bus and the sound board meet.
//!
//! The Z80 runs behind the 68000 and catches up when the 68000 could notice: at an access to the
//! board, and at the end of a frame. A Z80 that uses the 68000's bus delays it, so for as long as
//! it does, it is within a few lines at every access to the VDP and every interrupt. One that watches
//! the VDP is kept closer still.

use serde::{Deserialize, Serialize};

use super::{Bus, COUNTER_PORTS, Device, LockUp, PSG_PORTS, Z80_VDP_PAGE, on_both_halves};
use crate::chip::Chip;
use crate::clock::MCLK_PER_CPU_CYCLE;
use crate::event::{Event, Fault, FaultKind};
use crate::hazard::{Hazard, HazardKind};
use crate::memory::{Memory, is_ram};
use crate::observer::Hit;
use crate::registers::Registers;
use crate::sound::{Incident, MainBus};
use crate::vdp::Vdp;

const MCLK_PER_LINE: u64 = 3420;
const SHARED_BUS_INTERVAL_MCLK: u64 = 4 * MCLK_PER_LINE;
/// How long after its last access the Z80 still counts as sharing the bus: more than a frame.
const SHARED_BUS_MEMORY_MCLK: u64 = 320 * MCLK_PER_LINE;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SoundLink {
    caught_up_mclk: u64,
    shares_bus_until_mclk: u64,
    watches_vdp_until_mclk: u64,
    /// While it shares the bus, it need not catch up before this unless the 68000 uses the VDP.
    #[serde(default)]
    left_alone_until_mclk: u64,
    /// This frame's vertical interrupt, until the Z80 has got that far.
    interrupt_mclk: Option<u64>,
}

impl SoundLink {
    fn shares_bus(&self) -> bool {
        self.caught_up_mclk < self.shares_bus_until_mclk
    }

    pub(crate) fn watches_vdp(&self) -> bool {
        self.caught_up_mclk < self.watches_vdp_until_mclk
    }

    /// When the Z80 must next catch up, if nothing makes it do so before.
    pub(crate) fn next_catch_up_mclk(&self) -> u64 {
        self.stale_mclk().max(self.left_alone_until_mclk)
    }

    /// Follows a change to the times of the VDP's events.
    pub(super) fn follow_closely(&mut self) {
        self.left_alone_until_mclk = 0;
    }

    /// From when the 68000's time lacks too many of the Z80's delays for the VDP to be shown it.
    #[inline]
    pub(crate) fn stale_mclk(&self) -> u64 {
        if self.shares_bus() {
            self.caught_up_mclk.saturating_add(SHARED_BUS_INTERVAL_MCLK)
        } else {
            u64::MAX
        }
    }

    pub(crate) fn is_valid(&self, now_mclk: u64) -> bool {
        self.caught_up_mclk <= now_mclk
    }
}

impl Bus {
    /// Brings the Z80 up to the 68000, and returns that time.
    pub(crate) fn run_z80(&mut self) -> u64 {
        let now_mclk = self.clock.now_mclk();
        let mut window = Z80Window {
            vdp_unlocked: self.is_vdp_unlocked(),
            memory: &mut self.memory,
            vdp: &mut self.vdp,
            latest_mclk: now_mclk,
            used_vdp: false,
            wrote_memory: false,
        };
        if let Some(interrupt_mclk) =
            self.sound_link.interrupt_mclk.take_if(|mclk| *mclk <= now_mclk)
        {
            self.sound.run_until(interrupt_mclk, &mut window);
            self.sound.raise_interrupt(interrupt_mclk);
        }
        self.sound.run_until(now_mclk, &mut window);
        self.sound_link.caught_up_mclk = now_mclk;
        if window.used_vdp {
            self.sound_link.watches_vdp_until_mclk = now_mclk + SHARED_BUS_MEMORY_MCLK;
        }
        let wrote_memory = window.wrote_memory;
        let stolen_mclk = self.sound.take_stolen_mclk();
        if stolen_mclk > 0 {
            self.sound_link.shares_bus_until_mclk = now_mclk + SHARED_BUS_MEMORY_MCLK;
            self.stall(stolen_mclk);
        }
        if self.sound_link.shares_bus() {
            self.plan_catch_up(now_mclk, wrote_memory);
        }
        if !self.sound.incidents.is_empty() {
            self.report_z80_incidents();
        }
        now_mclk
    }

    /// The Z80 cannot double the 68000's time, so that can go half of the way to the VDP's next event
    /// without passing it. That takes a few steps in place of one every few lines.
    fn plan_catch_up(&mut self, now_mclk: u64, wrote_memory: bool) {
        self.vdp.run_until(now_mclk);
        let is_noticed = wrote_memory
            || self.sound_link.watches_vdp()
            || self.vdp.vblank_count() > self.frames_finished;
        self.sound_link.left_alone_until_mclk =
            if is_noticed { 0 } else { now_mclk.midpoint(self.vdp.next_event_mclk()) };
        if self.clock.cycle_at(self.sound_link.next_catch_up_mclk()) < self.deadline_cycle {
            self.deadline_cycle = 0;
        }
    }

    #[cold]
    fn report_z80_incidents(&mut self) {
        let (mut has_locked_up, on_z80) = (false, true);
        for (pc, incident) in std::mem::take(&mut self.sound.incidents) {
            let pc = u32::from(pc);
            match incident {
                Incident::LockUp { .. } if std::mem::replace(&mut has_locked_up, true) => {}
                Incident::LockUp { address } => self.events.push(Event::Fault(Fault {
                    kind: FaultKind::LockUp,
                    pc,
                    address: Some(address),
                    frame: self.frame(),
                    registers: Registers::default(),
                    on_z80,
                })),
                Incident::RushedYm { register } => {
                    self.report(Hazard {
                        on_z80,
                        ..Hazard::new(HazardKind::YmBusy, pc, register.into())
                    });
                }
                Incident::ChangedRam { address } => {
                    self.stop_at(Hit::ChipWrite { pc, on_z80, chip: Chip::Z80Ram, address });
                }
            }
        }
    }

    /// Comes before a VDP access, and returns its time.
    #[inline(always)]
    pub(super) fn run_z80_before_vdp(&mut self) -> u64 {
        let now_mclk = self.clock.now_mclk();
        if !self.sound_link.watches_vdp() && now_mclk < self.sound_link.stale_mclk() {
            return now_mclk;
        }
        self.run_z80();
        self.clock.now_mclk()
    }

    /// Comes before the 68000 waits for the VDP, with the bus taken.
    pub(super) fn keep_z80_off_the_bus(&mut self, until_mclk: u64) {
        if self.sound_link.shares_bus() {
            self.run_z80();
            self.sound.occupy_main_bus(until_mclk);
        }
    }

    /// Called as blanking starts. The interrupt follows within the line, unless a DMA has run past it.
    pub(crate) fn schedule_z80_interrupt(&mut self) {
        let (now_mclk, next_mclk) = (self.clock.now_mclk(), self.vdp.next_z80_interrupt_mclk());
        self.sound_link.interrupt_mclk =
            Some(if next_mclk < now_mclk + MCLK_PER_LINE { next_mclk } else { now_mclk });
    }

    pub(super) fn request_z80_bus(&mut self, requested: bool) {
        self.run_z80();
        self.sound.set_bus_request(requested);
    }

    pub(super) fn hold_z80_in_reset(&mut self, held: bool) {
        let now_mclk = self.run_z80();
        self.sound.set_reset(held, now_mclk);
    }

    pub(super) fn write_psg(&mut self, value: u8) {
        let now_mclk = self.run_z80();
        self.sound.write_psg(value, now_mclk);
    }

    pub(super) fn read_z80_space(&mut self, address: u32) -> Result<Option<u8>, LockUp> {
        Ok(self.enter_z80_space(address)?.map(|now_mclk| self.sound.read(address as u16, now_mclk)))
    }

    pub(super) fn write_z80_space(&mut self, address: u32, value: u8) -> Result<(), LockUp> {
        if let Some(now_mclk) = self.enter_z80_space(address)? {
            self.sound.write(address as u16, value, now_mclk);
            if self.monitor.is_some() {
                self.note_z80_space_write(address);
            }
        }
        Ok(())
    }

    /// The time of the access, which takes one wait cycle, or `None` if the Z80 has not let go of its bus.
    fn enter_z80_space(&mut self, address: u32) -> Result<Option<u64>, LockUp> {
        let now_mclk = self.run_z80();
        if !self.sound.bus_granted() {
            self.report_access(HazardKind::Z80Bus, address);
            return Ok(None);
        }
        self.stall(MCLK_PER_CPU_CYCLE);
        if address & Z80_VDP_PAGE == Z80_VDP_PAGE { Err(LockUp) } else { Ok(Some(now_mclk)) }
    }
}

/// What the Z80 reaches through its bank window and its VDP addresses.
struct Z80Window<'a> {
    memory: &'a mut Memory,
    vdp: &'a mut Vdp,
    /// The Z80's last instruction may end after the 68000's time, which the VDP must not pass.
    latest_mclk: u64,
    used_vdp: bool,
    wrote_memory: bool,
    vdp_unlocked: bool,
}

impl Z80Window<'_> {
    #[inline(never)]
    fn read_beyond_rom(&mut self, address: u32, now_mclk: u64) -> u8 {
        const UNDRIVEN: u8 = 0xFF;
        match vdp_port(address) {
            Some(port) => {
                let now_mclk = self.enter_vdp(now_mclk);
                let read = self.vdp.read(port, now_mclk, on_both_halves(UNDRIVEN));
                read.value.to_be_bytes()[port as usize & 1]
            }
            // The Z80 can write work RAM, but its reads come back empty.
            None if is_ram(address) => UNDRIVEN,
            None => self.memory.byte(address).unwrap_or(UNDRIVEN),
        }
    }

    /// The time at which the VDP sees an access.
    fn enter_vdp(&mut self, now_mclk: u64) -> u64 {
        self.used_vdp = true;
        now_mclk.min(self.latest_mclk)
    }
}

fn vdp_port(address: u32) -> Option<u32> {
    (address & !0x1F == 0xC0_0000).then_some(address & 0x1F)
}

impl MainBus for Z80Window<'_> {
    fn locks_up(&self, address: u32, is_write: bool) -> bool {
        let port = address & 0x1F;
        match Device::at(address, &self.memory.cartridge, self.vdp_unlocked) {
            Ok(Device::Vdp) if is_write => COUNTER_PORTS.contains(&port),
            Ok(Device::Vdp) => !self.vdp.answers_read(port),
            // The Z80 would wait for its own bus.
            Ok(Device::Z80Space) | Err(LockUp) => true,
            Ok(_) => false,
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u32, now_mclk: u64) -> u8 {
        match self.memory.cartridge.plain_rom(address) {
            Some([byte]) => byte,
            None => self.read_beyond_rom(address, now_mclk),
        }
    }

    fn write(&mut self, address: u32, value: u8, now_mclk: u64) {
        match vdp_port(address) {
            Some(port) if port < PSG_PORTS.start => {
                let now_mclk = self.enter_vdp(now_mclk);
                self.vdp.write(port, on_both_halves(value), now_mclk, self.memory);
            }
            _ => self.wrote_memory |= self.memory.write_byte(address, value),
        }
    }
}
