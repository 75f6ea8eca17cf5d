//! Every address error in the SingleStepTests vectors, which come from the 68000's microcode.

use std::collections::HashMap;

use crate::cpu::{Cpu, STACK_POINTER, SUPERVISOR, TRACE};
use crate::memory::ADDRESS_MASK;

use super::Aborted;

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

#[test]
fn single_step_vectors() {
    let Some(folder) = mdspiral_needs::outside_folder("MDSPIRAL_68000_VECTORS") else { return };
    let mut count = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let mut reader = Reader(&bytes[8..]);
        while !reader.0.is_empty() {
            let name_bytes = reader.part().part().number(4) as usize;
            let name = reader.0.split_off(..name_bytes).unwrap().escape_ascii();
            let ((before, old_words), (after, new_words)) =
                (reader.part().state(), reader.part().state());
            let (cycles, true) = reader.part().bus_cycles() else { continue };

            let top = after.registers[STACK_POINTER];
            let frame =
                [0, 2, 4, 6, 8, 10, 12].map(|at| new_words[&(top.wrapping_add(at) & ADDRESS_MASK)]);
            let word = |at| old_words.get(&(at & ADDRESS_MASK)).copied().unwrap_or(0);
            let aborted = Aborted::new(&before, 0, word);
            assert_eq!((aborted.frame(), aborted.cycles), (frame, cycles), "{name}");
            let mut cpu = aborted.cpu;
            cpu.set_sr(cpu.sr() & !TRACE | SUPERVISOR);
            cpu.registers[STACK_POINTER] -= 14;
            let registers = |cpu: &Cpu| (cpu.registers, cpu.other_stack_pointer);
            assert_eq!(registers(&cpu), registers(&after), "{name}");
            count += 1;
        }
    }
    assert!(count > 50_000, "{count}");
}
