//! A console whose memory and routines are reached by the names in their source.

use std::sync::Arc;

use mdspiral_asm::Assembly;
use mdspiral_emu::{Machine, Options, Registers};
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};

use crate::Cartridge;
use crate::model::arena::Level;
use crate::model::homing::Attack;

/// Far more than any routine needs, so that only an endless loop meets it.
const CALL_LIMIT_CYCLES: u64 = 1_000_000;
const BOOT_LIMIT_FRAMES: u64 = 300;
/// RAM that neither cartridge uses.
pub(crate) const SCRATCH: u32 = 0xFF_0000;

#[derive(Clone)]
pub(crate) struct Workbench {
    pub(crate) machine: Box<Machine>,
    assembly: Arc<Assembly>,
}

impl Workbench {
    pub(crate) fn new(rom: &[u8], assembly: Arc<Assembly>) -> Self {
        Self { machine: power_on(rom), assembly }
    }

    /// A cartridge with these mods, just before its first tick.
    pub(crate) fn playing(cartridge: Cartridge, mods: &[Mod]) -> Self {
        let mut bench = Self::new(patched(cartridge, mods).bytes(), cartridge.assembly());
        while bench.bytes(bench.symbol("Mode")) != [bench.symbol("MODE_PLAYING") as u8] {
            assert!(bench.machine.frame() < BOOT_LIMIT_FRAMES, "{} never starts", cartridge.name());
            bench.machine.run_frame();
        }
        bench
    }

    pub(crate) fn symbol(&self, name: &str) -> u32 {
        self.assembly.symbol(name).unwrap_or_else(|| panic!("the source has no symbol {name}"))
    }

    pub(crate) fn bytes<const N: usize>(&self, address: u32) -> [u8; N] {
        std::array::from_fn(|offset| self.machine.peek(address + offset as u32))
    }

    pub(crate) fn word(&self, address: u32) -> i16 {
        i16::from_be_bytes(self.bytes(address))
    }

    pub(crate) fn write(&mut self, address: u32, bytes: &[u8]) {
        (address..).zip(bytes).for_each(|(address, &byte)| self.machine.poke(address, byte));
    }

    /// Runs a routine with the registers that `prepare` sets. Returns those that it leaves, and
    /// the cycles that it took.
    pub(crate) fn call(
        &mut self,
        routine: &str,
        prepare: impl FnOnce(&mut Registers),
    ) -> (Registers, u64) {
        let mut registers = self.machine.registers();
        prepare(&mut registers);
        self.machine.set_registers(&registers);
        let cycles = self.machine.call(self.symbol(routine), CALL_LIMIT_CYCLES);
        (self.machine.registers(), cycles.unwrap_or_else(|error| panic!("{routine}: {error}")))
    }

    pub(crate) fn level(&self) -> Level {
        Level::read(|address| self.machine.peek(address))
    }

    /// The address of each of arena's object slots.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + use<> {
        let [first, count, size] =
            ["Objects", "OBJECT_SLOTS", "OBJECT_BYTES"].map(|name| self.symbol(name));
        (0..count).map(move |slot| first + slot * size)
    }
}

impl Attack {
    /// The bundled mod, with every setting as it is here.
    pub(crate) fn to_mod(self) -> Mod {
        let mut attack = Mod::bundled(self.mod_name()).unwrap();
        for (key, value) in self.settings() {
            attack.set(key, &value.to_string()).unwrap();
        }
        attack
    }
}

/// Boxed, since a few copies of a console would fill the stack of an unoptimised build.
fn power_on(rom: &[u8]) -> Box<Machine> {
    Box::new(Machine::new(rom, &Options::default()).expect("our ROMs load"))
}

/// A cartridge with mods that are known to fit it.
fn patched(cartridge: Cartridge, mods: &[Mod]) -> Rom {
    if mods.is_empty() {
        return cartridge.rom();
    }
    let game = Game::identify(&cartridge.rom(), None, None);
    link(&game, mods)
        .unwrap_or_else(|error| panic!("a bundled mod does not fit: {error}"))
        .into_rom()
}
