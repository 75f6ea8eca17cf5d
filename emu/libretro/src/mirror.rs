//! Copies of the console's memory at fixed addresses, which the front end reads and writes
//! between frames: for saves, cheat searches and achievements.

use std::cell::Cell;

use mdspiral_emu::{Machine, Options};

use crate::abi::host_offset;

const WORK_RAM: u32 = 0xFF_0000;

/// Bytes that the front end may change through a pointer.
pub(crate) struct Mirror(Vec<Cell<u8>>);

impl Mirror {
    fn of_size(bytes: usize) -> Self {
        Self(vec![Cell::new(0); bytes])
    }

    pub(crate) fn pointer(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

pub(crate) struct Mirrors {
    pub(crate) work_ram: Mirror,
    /// Every cartridge has one, as a game may save without declaring that it does.
    pub(crate) save_ram: Mirror,
}

impl Mirrors {
    pub(crate) fn new(machine: &Machine) -> Self {
        let mirrors = Self {
            work_ram: Mirror::of_size(machine.work_ram().len()),
            save_ram: Mirror::of_size(machine.sram_capacity()),
        };
        mirrors.copy_from(machine);
        mirrors
    }

    pub(crate) fn copy_from(&self, machine: &Machine) {
        for (offset, &byte) in machine.work_ram().iter().enumerate() {
            self.work_ram.0[host_offset(offset)].set(byte);
        }
        self.save_ram.0.iter().zip(padded_save(machine)).for_each(|(cell, byte)| cell.set(byte));
    }

    /// Passes on what the front end has written, and returns whether there was anything.
    pub(crate) fn copy_edits_to(&self, machine: &mut Machine) -> bool {
        let mirrored = |offset| self.work_ram.0[host_offset(offset)].get();
        let bytes = machine.work_ram().iter().enumerate();
        let edits: Vec<_> = bytes
            .filter(|&(offset, &byte)| mirrored(offset) != byte)
            .map(|(offset, _)| offset)
            .collect();
        edits.iter().for_each(|&offset| machine.poke(WORK_RAM + offset as u32, mirrored(offset)));

        let saved: Vec<u8> = self.save_ram.0.iter().map(Cell::get).collect();
        let loaded_save = saved != padded_save(machine) && machine.load_sram(&saved).is_ok();
        loaded_save || !edits.is_empty()
    }
}

fn padded_save(machine: &Machine) -> Vec<u8> {
    let mut bytes = machine.sram().unwrap_or_default().to_vec();
    bytes.resize(machine.sram_capacity(), Options::default().sram_fill);
    bytes
}
