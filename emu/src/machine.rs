//! The console as its users see it.

mod hazards;
mod inspecting;
mod observing;
mod scheduler;
mod snapshot;
mod step;

use crate::auditor::Auditor;
use crate::bus::{Bus, is_z80_ram};
use crate::cartridge::Cartridge;
use crate::cpu::Cpu;
use crate::cpu::exact::Exact;
use crate::cpu::fast::Code;
use crate::memory::{ADDRESS_MASK, is_ram};
use crate::observer::Observer;
use crate::{Buttons, Event, LoadError, Mapping, Options, PadKind, Picture, Region, Registers};
pub use snapshot::SnapshotError;
pub use step::{CallError, Step, StepKind};

/// A Sega Genesis with a cartridge in it.
///
/// It is a plain value: a clone is a snapshot, and continues exactly as the original does. Clones
/// share the ROM and its decoded code.
#[derive(Clone)]
pub struct Machine {
    region: Region,
    cpu: Cpu,
    bus: Bus,
    exact: Exact,
    code: Code,
    shortcuts: bool,
    observer: Observer,
    auditor: Option<Box<Auditor>>,
    /// Which of the picture and the sound are being made, while a frame is under way.
    output: Option<scheduler::Output>,
}

impl Machine {
    /// Switches on a console with `rom`, a raw image, in its slot.
    pub fn new(rom: &[u8], options: &Options) -> Result<Self, LoadError> {
        let region = options.region.unwrap_or_else(|| Region::from_header(rom));
        let cartridge = Cartridge::new(rom, options.mapping, options.sram_fill)?;
        if options.tmss && !cartridge.passes_tmss() {
            return Err(LoadError::RefusedByTmss);
        }
        let bus = Bus::new(cartridge, region, options);
        let mut machine = Self {
            region,
            cpu: Cpu::default(),
            code: Code::new(&bus.memory),
            bus,
            exact: Exact::default(),
            shortcuts: options.shortcuts,
            observer: Observer::default(),
            auditor: None,
            output: None,
        };
        machine.reset_cpu();
        Ok(machine)
    }

    /// Presses the reset button, which restarts both processors. Memory, the VDP and the ports carry on.
    pub fn reset(&mut self) {
        let now_mclk = self.bus.run_z80();
        self.bus.sound.reset(now_mclk);
        self.bus.memory.cartridge.reset();
        self.reset_cpu();
    }

    fn reset_cpu(&mut self) {
        let vector = |address| self.bus.memory.aligned(address).map_or(0, u32::from_be_bytes);
        self.cpu.reset(vector(0), vector(4));
    }

    /// Holds these buttons on pads 1 and 2 from now on.
    pub fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        self.bus.io.set_buttons(buttons);
    }

    /// Plugs other pads into the two ports.
    pub fn set_pads(&mut self, pads: [PadKind; 2]) {
        self.bus.io.set_pads(pads);
    }

    /// Runs until vertical blanking next starts, and stops before its interrupt.
    pub fn run_frame(&mut self) {
        self.run_frame_into(None, None);
    }

    /// Runs a frame, drawing it into `picture` and appending its stereo sound to `samples`.
    ///
    /// Neither changes anything that the game computes. Breakpoints are ignored.
    pub fn run_frame_into(
        &mut self,
        mut picture: Option<&mut Picture>,
        mut samples: Option<&mut Vec<[i16; 2]>>,
    ) {
        while self.run_until_hit(picture.as_deref_mut(), samples.as_deref_mut()).is_some() {}
    }

    /// The faults and debug output since the last call, oldest first; at most 1,024 are kept.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.bus.events.take()
    }

    /// The number of frames finished since power-on.
    pub fn frame(&self) -> u64 {
        self.bus.frames_finished
    }

    /// 68000 cycles since power-on, with those lost to the VDP and the Z80 but without memory refresh.
    pub fn cpu_cycles(&self) -> u64 {
        self.bus.clock.cycles_with_stalls()
    }

    /// The part of [`Machine::cpu_cycles`] spent stopped, or in a loop in ROM that only tests memory.
    pub fn idle_cycles(&self) -> u64 {
        self.cpu.idle_cycles
    }

    /// The console's region.
    pub fn region(&self) -> Region {
        self.region
    }

    /// How the ROM is mapped.
    pub fn mapping(&self) -> Mapping {
        self.bus.memory.cartridge.mapping()
    }

    /// The 68000's registers.
    pub fn registers(&self) -> Registers {
        self.cpu.snapshot()
    }

    /// Sets the 68000's registers.
    pub fn set_registers(&mut self, registers: &Registers) {
        self.cpu.restore(registers);
    }

    /// Whether a 68000 address is memory: ROM within its size, save RAM where it is declared or
    /// would appear, Z80 RAM or work RAM.
    pub fn is_memory(&self, address: u32) -> bool {
        let address = address & ADDRESS_MASK;
        is_ram(address) || is_z80_ram(address) || self.bus.memory.cartridge.is_memory(address)
    }

    /// The byte of ROM, save RAM, Z80 RAM or work RAM at a 68000 address. Anywhere else gives 0.
    #[inline]
    pub fn peek(&self, address: u32) -> u8 {
        self.bus.memory.byte(address).unwrap_or_else(|| {
            let z80_ram = self.bus.sound.ram();
            if is_z80_ram(address & ADDRESS_MASK) {
                z80_ram[address as usize % z80_ram.len()]
            } else {
                0
            }
        })
    }

    /// Changes the byte that [`Machine::peek`] gives. A change to ROM is this machine's own, and is
    /// not part of a saved snapshot.
    pub fn poke(&mut self, address: u32, value: u8) {
        let address = address & ADDRESS_MASK;
        let memory = &mut self.bus.memory;
        if is_ram(address) {
            self.poke_ram(address, value);
        } else if is_z80_ram(address) {
            self.bus.run_z80();
            let z80_ram = self.bus.sound.ram_mut();
            z80_ram[address as usize % z80_ram.len()] = value;
        } else if memory.cartridge.poke(address, value) {
            self.code = Code::new(memory);
        }
    }

    fn poke_ram(&mut self, address: u32, value: u8) {
        self.bus.memory.write_byte(address, value);
        if let Some(auditor) = &mut self.auditor {
            auditor.note_poke(address, self.observer.watch_with_traps());
        }
    }

    /// The 64 KiB at $FF0000, in the console's byte order.
    pub fn work_ram(&self) -> &[u8] {
        &self.bus.memory.ram[..]
    }

    /// The saved game: an EEPROM's bytes, or one byte for each address of save RAM from the even
    /// address at its start. Save RAM that the header does not declare appears when it is first written.
    pub fn sram(&self) -> Option<&[u8]> {
        Some(self.bus.memory.cartridge.save()).filter(|bytes| !bytes.is_empty())
    }

    /// The length that [`Machine::sram`] may grow to: 64 KiB, or 512 KiB on a flash cartridge.
    pub fn sram_capacity(&self) -> usize {
        self.bus.memory.cartridge.save_capacity()
    }

    /// Loads what [`Machine::sram`] gave. Other emulators trim or pad their files, so any length up
    /// to the capacity is taken.
    pub fn load_sram(&mut self, saved: &[u8]) -> Result<(), LoadError> {
        self.bus.memory.cartridge.load_save(saved)
    }
}
