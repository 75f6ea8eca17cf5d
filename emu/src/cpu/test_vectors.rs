//! The SingleStepTests vectors, which come from the 68000's microcode.

use std::collections::HashMap;

use super::{Cpu, STACK_POINTER};

/// One instruction, with the words of memory that it uses.
pub(super) struct Vector {
    pub(super) name: String,
    pub(super) before: Cpu,
    pub(super) old_words: HashMap<u32, u16>,
    pub(super) after: Cpu,
    pub(super) new_words: HashMap<u32, u16>,
    pub(super) cycles: u64,
    pub(super) is_address_error: bool,
}

/// The vectors of each file in the folder that `MDSPIRAL_68000_VECTORS` names.
pub(super) fn files() -> Option<impl Iterator<Item = Vec<Vector>>> {
    let folder = mdspiral_needs::outside_folder("MDSPIRAL_68000_VECTORS")?;
    Some(std::fs::read_dir(folder).unwrap().map(|file| {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let mut reader = Reader(&bytes[8..]);
        std::iter::from_fn(|| (!reader.0.is_empty()).then(|| reader.vector())).collect()
    }))
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self, bytes: usize) -> u32 {
        let field = self.0.split_off(..bytes).unwrap();
        field.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
    }

    /// Each part begins with its length and a mark.
    fn part(&mut self) -> &mut Self {
        self.0 = &self.0[8..];
        self
    }

    fn vector(&mut self) -> Vector {
        let name_bytes = self.part().part().number(4) as usize;
        let name = self.0.split_off(..name_bytes).unwrap().escape_ascii().to_string();
        let ((before, old_words), (after, new_words)) = (self.part().state(), self.part().state());
        let (cycles, is_address_error) = self.part().bus_cycles();
        Vector { name, before, old_words, after, new_words, cycles, is_address_error }
    }

    fn state(&mut self) -> (Cpu, HashMap<u32, u16>) {
        let [registers @ .., user, supervisor, sr, fetch_pc, _, _]: [u32; 21] =
            std::array::from_fn(|_| self.number(4));
        let mut cpu =
            Cpu { pc: fetch_pc.wrapping_sub(4), other_stack_pointer: supervisor, ..Cpu::default() };
        cpu.registers[..STACK_POINTER].copy_from_slice(&registers);
        cpu.registers[STACK_POINTER] = user;
        cpu.set_sr(sr as u16);
        (cpu, (0..self.number(4)).map(|_| (self.number(4), self.number(2) as u16)).collect())
    }

    /// The cycles, and whether an access was refused.
    fn bus_cycles(&mut self) -> (u64, bool) {
        let (cycles, mut is_refused) = (self.number(4), false);
        for _ in 0..self.number(4) {
            let kind = self.number(1);
            is_refused |= kind >= 4;
            self.0 = &self.0[if kind == 0 { 4 } else { 24 }..];
        }
        (cycles.into(), is_refused)
    }
}
