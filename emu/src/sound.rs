//! The sound board: a Z80 with its RAM and its window on the 68000's bus, the YM2612 and the PSG.
//!
//! What a program can observe always runs. The sound itself is computed only while someone listens.

mod address_space;
mod psg;
mod synthesizer;
#[cfg(test)]
mod tests;
mod ym2612;
mod z80;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::registers::Z80Registers;
use address_space::{Devices, INCIDENT_CYCLES, RAM_BYTES, Z80Bus};
use z80::{Compiler, Z80};

/// Stereo samples a second in the console's sound output.
pub const SAMPLE_RATE_HZ: u32 = 44_100;

const MCLK_PER_Z80_CYCLE: u64 = 15;
/// The VDP holds the interrupt line for three quarters of a line, whether or not the Z80 answers.
const INTERRUPT_PULSE_MCLK: u64 = 2573;
/// About a second. The board is run every frame, so only a damaged snapshot puts it further behind.
const MAX_BACKLOG_MCLK: u64 = 1 << 26;

/// The 68000's address space, as the Z80 reaches it.
pub(crate) trait MainBus {
    fn read(&mut self, address: u32, now_mclk: u64) -> u8;
    fn write(&mut self, address: u32, value: u8, now_mclk: u64);

    /// Whether a console would wait for this access for ever. None below $800000 does that.
    fn locks_up(&self, _address: u32, _is_write: bool) -> bool {
        false
    }
}

/// What an instruction of the Z80 did that must be reported.
#[derive(Clone, Copy)]
pub(crate) enum Incident {
    /// An access that freezes a console; here it runs on. The address is the Z80's own or, for its
    /// window, the 68000's.
    LockUp {
        address: u32,
    },
    RushedYm {
        register: u16,
    },
    /// It changed a byte that is being watched.
    ChangedRam {
        address: u32,
    },
}

/// The board. Call [`SoundBoard::run_until`] before anything that reads or changes it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SoundBoard {
    z80: Z80,
    devices: Devices,
    /// The Z80 cycle up to which the board has run. The last instruction may have ended later.
    synced_cycle: u64,
    interrupt_end_cycle: u64,
    bus_requested: bool,
    reset_held: bool,
    master_clock_hz: u32,
    /// Present if code may be compiled and waiting loops skipped. Snapshots are equal both ways.
    #[serde(skip)]
    shortcuts: Option<Arc<Compiler>>,
    #[serde(skip)]
    watched_ram: Vec<Range<u32>>,
    /// With the addresses of their instructions, until the bus takes them.
    #[serde(skip)]
    pub(crate) incidents: Vec<(u16, Incident)>,
}

impl SoundBoard {
    /// The board at power-on, with the Z80 held in reset.
    pub(crate) fn new(master_clock_hz: u32, shortcuts: bool) -> Self {
        let mut board = SoundBoard {
            z80: Z80::default(),
            devices: Devices::default(),
            synced_cycle: 0,
            interrupt_end_cycle: 0,
            bus_requested: false,
            reset_held: false,
            master_clock_hz,
            shortcuts: shortcuts.then(Arc::default),
            watched_ram: Vec::new(),
            incidents: Vec::new(),
        };
        board.reset(0);
        board
    }

    /// Takes over the state of a board that came from a snapshot.
    pub(crate) fn restore(&mut self, saved: Self) {
        *self = Self { shortcuts: self.shortcuts.take(), ..saved };
    }

    /// The reset button. RAM and the PSG keep their contents.
    pub(crate) fn reset(&mut self, now_mclk: u64) {
        self.bus_requested = false;
        self.set_reset(true, now_mclk);
    }

    pub(crate) fn run_until(&mut self, now_mclk: u64, main: &mut impl MainBus) {
        let limit = now_mclk.div_ceil(MCLK_PER_Z80_CYCLE);
        if limit <= self.synced_cycle {
            return;
        }
        if self.bus_requested || self.reset_held {
            self.z80.resume_at(self.z80.cycle().saturating_add(limit - self.synced_cycle));
        } else {
            self.z80.resume_at(
                self.z80.cycle().max(limit.saturating_sub(MAX_BACKLOG_MCLK / MCLK_PER_Z80_CYCLE)),
            );
            match self.watched_ram.is_empty() {
                true => self.run_z80(limit, main),
                false => self.step_z80(limit, main),
            }
        }
        self.synced_cycle = limit;
    }

    /// An incident ends a run at once, so that we know its instruction.
    fn run_z80(&mut self, limit: u64, main: &mut impl MainBus) {
        loop {
            let mut bus = Z80Bus::new(&mut self.devices, main);
            let compiled_from =
                if self.shortcuts.is_some() { self.interrupt_end_cycle } else { limit };
            self.z80.run(
                &mut bus,
                limit.min(compiled_from),
                self.interrupt_end_cycle,
                self.shortcuts.is_some(),
            );
            if let Some(compiler) = &self.shortcuts {
                compiler.run(&mut self.z80, &mut bus, limit);
            }
            let Some(incident) = bus.incident else { return };
            self.z80.resume_at(self.z80.cycle() - INCIDENT_CYCLES);
            self.incidents.push((self.z80.instruction_pc(), incident));
        }
    }

    /// Looks at the watched RAM after each instruction, which leaves the Z80's own writes fast.
    #[cold]
    fn step_z80(&mut self, limit: u64, main: &mut impl MainBus) {
        let mut old = self.devices.ram;
        while self.z80.cycle() < limit {
            self.run_z80(self.z80.cycle() + 1, main);
            let new = &self.devices.ram;
            let mut watched = self.watched_ram.iter().cloned().flatten();
            if let Some(address) = watched.find(|&at| old[at as usize] != new[at as usize]) {
                self.incidents.push((self.z80.instruction_pc(), Incident::ChangedRam { address }));
                old = *new;
            }
        }
    }

    /// Says which incidents to look for besides lock-ups. Snapshots leave this out.
    pub(crate) fn observe(&mut self, ym_pace: bool, mut ram: Vec<Range<u32>>) {
        let pacing = &mut self.devices.ym_pacing;
        *pacing = ym_pace.then(|| pacing.take().unwrap_or_default());
        ram.iter_mut().for_each(|range| range.end = range.end.min(RAM_BYTES as u32));
        self.watched_ram = ram;
    }

    /// Follows a write by the 68000.
    pub(crate) fn take_rushed_register(&mut self) -> Option<u16> {
        self.devices.take_rushed_register()
    }

    pub(crate) fn z80_registers(&self) -> Z80Registers {
        Z80Registers {
            bank_address: self.devices.bank_address(),
            bus_requested: self.bus_requested,
            reset_held: self.reset_held,
            ..self.z80.shown_registers()
        }
    }

    /// How long the Z80 has kept the 68000 off its bus since this was last asked.
    pub(crate) fn take_stolen_mclk(&mut self) -> u64 {
        std::mem::take(&mut self.devices.stolen_mclk).into()
    }

    /// DMA has the 68000's bus until then, and a Z80 that needs it must wait.
    pub(crate) fn occupy_main_bus(&mut self, until_mclk: u64) {
        self.devices.main_bus_free_mclk = until_mclk;
    }

    pub(crate) fn raise_interrupt(&mut self, now_mclk: u64) {
        self.interrupt_end_cycle =
            now_mclk.saturating_add(INTERRUPT_PULSE_MCLK).div_ceil(MCLK_PER_Z80_CYCLE);
    }

    /// The Z80 loses exactly the time for which the request stands.
    pub(crate) fn set_bus_request(&mut self, requested: bool) {
        self.bus_requested = requested;
    }

    /// The Z80 answers within a machine cycle, sooner than the 68000 can look, but never while it is in reset.
    pub(crate) fn bus_granted(&self) -> bool {
        self.bus_requested && !self.reset_held
    }

    /// Holds the Z80 and the YM2612 in reset (a 0 written to $A11200), or lets them go.
    pub(crate) fn set_reset(&mut self, held: bool, now_mclk: u64) {
        if held && !self.reset_held {
            self.z80.reset();
            self.devices.reset_fm(now_mclk);
        }
        self.reset_held = held;
    }

    /// A read by the 68000, which sees the lower half of the Z80's address space twice.
    pub(crate) fn read(&self, address: u16, now_mclk: u64) -> u8 {
        self.devices.read(address, now_mclk)
    }

    /// A write by the 68000.
    pub(crate) fn write(&mut self, address: u16, value: u8, now_mclk: u64) {
        self.devices.write(address, value, now_mclk);
    }

    pub(crate) fn write_psg(&mut self, value: u8, now_mclk: u64) {
        self.devices.write_psg(value, now_mclk);
    }

    pub(crate) fn ram(&self) -> &[u8; RAM_BYTES] {
        &self.devices.ram
    }

    pub(crate) fn ram_mut(&mut self) -> &mut [u8; RAM_BYTES] {
        &mut self.devices.ram
    }

    /// Says whether the coming frame is to be heard. A frame that is not ends the notes that were dying away.
    pub(crate) fn begin_frame(&mut self, listening: bool) {
        self.devices.set_listening(listening, self.synced_cycle.saturating_mul(MCLK_PER_Z80_CYCLE));
    }

    /// Appends the sound up to now.
    pub(crate) fn end_frame(&mut self, now_mclk: u64, samples: Option<&mut Vec<[i16; 2]>>) {
        if let Some(synthesizer) = &mut self.devices.synthesizer {
            synthesizer.render(now_mclk, self.master_clock_hz, samples.unwrap_or(&mut Vec::new()));
        }
    }
}
