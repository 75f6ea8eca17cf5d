//! A console whose memory and routines are reached by the names in their source.

use std::sync::Arc;

use mdspiral_asm::Assembly;
use mdspiral_emu::{Machine, Options, Registers};
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};

use super::height::Shape;
use super::tile_collision::TileMap;
use crate::Cartridge;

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

    /// Arena's tiles.
    pub(crate) fn tile_map(&self) -> TileMap {
        let [tiles, columns, rows, solid_bit] =
            ["Tiles", "MAP_COLUMNS", "MAP_ROWS", "TILE_SOLID"].map(|name| self.symbol(name));
        let is_solid = |index| u32::from(self.machine.peek(tiles + index)) & solid_bit != 0;
        TileMap { columns: columns as usize, solid: (0..columns * rows).map(is_solid).collect() }
    }

    /// The address of each of arena's object slots.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + use<> {
        let [first, count, size] =
            ["Objects", "OBJECT_SLOTS", "OBJECT_BYTES"].map(|name| self.symbol(name));
        (0..count).map(move |slot| first + slot * size)
    }

    /// Where arena's wasps hover, in the order of their slots.
    pub(crate) fn wasps(&self) -> Vec<[i32; 2]> {
        let is_wasp = |&slot: &u32| u32::from(self.machine.peek(slot)) == self.symbol("ID_WASP");
        let position = |slot| {
            ["OBJECT_X", "OBJECT_Y"].map(|field| self.word(slot + self.symbol(field)).into())
        };
        self.slots().filter(is_wasp).map(position).collect()
    }

    /// What the terrain routine gives for one pixel of a cell, in 16.16 pixels.
    pub(crate) fn cell_height(&mut self, shape: Shape, x: i32, y: i32) -> i32 {
        let [s0, s1, s2] = shape.samples.map(i8::cast_unsigned);
        self.write(SCRATCH, &[shape.kind, s0, s1, s2]);
        let (registers, _) = self.call("TerrainCellHeight", |registers| {
            registers.a[0] = SCRATCH;
            registers.d[..2].copy_from_slice(&[x, y].map(i32::cast_unsigned));
        });
        registers.d[0].cast_signed()
    }
}

/// Boxed, since a few copies of a console would fill the stack of an unoptimised build.
pub(crate) fn power_on(rom: &[u8]) -> Box<Machine> {
    Box::new(Machine::new(rom, &Options::default()).expect("our ROMs load"))
}

/// A cartridge with mods that are known to fit it.
pub(crate) fn patched(cartridge: Cartridge, mods: &[Mod]) -> Rom {
    if mods.is_empty() {
        return cartridge.rom();
    }
    let game = Game::identify(&cartridge.rom(), None, None);
    link(&game, mods)
        .unwrap_or_else(|error| panic!("a bundled mod does not fit: {error}"))
        .into_rom()
}
