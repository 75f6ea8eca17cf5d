//! The interpreter and compiled code on the public vectors.
//!
//! Those are spread over all 16 MiB. The ones that count here have their data in ROM or RAM, and their
//! code in ROM or able to move there.

use std::collections::HashMap;

use super::*;
use crate::cpu::test_vectors::{self, Vector};
use crate::memory::{ADDRESS_MASK, is_ram};

const ROM_BYTES: u32 = 0x40_0000;
/// The longest instruction, and the two words that are fetched after it.
const FETCHED_BYTES: u32 = 14;

fn uses_its_own_address(opcode: u16) -> bool {
    let is_relative_to_pc = opcode & 0x003E == 0x003A;
    let is_branch = opcode & 0xF000 == 0x6000 || opcode & 0xF0F8 == 0x50C8;
    is_relative_to_pc || is_branch || (0x4E40..=0x4EFF).contains(&opcode)
}

/// The vector as a console can run it, if it can.
fn on_console(mut vector: Vector) -> Option<Vector> {
    let pc = vector.before.pc;
    if !uses_its_own_address(*vector.old_words.get(&pc)?) {
        let distance = pc - pc % ROM_BYTES;
        let moved = |(at, word): (u32, u16)| {
            (if at.wrapping_sub(pc) < FETCHED_BYTES { at - distance } else { at }, word)
        };
        for words in [&mut vector.old_words, &mut vector.new_words] {
            *words = words.drain().map(moved).collect();
        }
        vector.before.pc -= distance;
        vector.after.pc = vector.after.pc.wrapping_sub(distance);
    }
    let fits = vector
        .new_words
        .iter()
        .all(|(at, word)| is_ram(*at) || *at < ROM_BYTES && vector.old_words.get(at) == Some(word));
    let is_plain = !vector.is_address_error && vector.before.system & TRACE == 0;
    (fits && is_plain && vector.before.pc < ROM_BYTES - FETCHED_BYTES).then_some(vector)
}

/// One ROM for a whole file, without the vectors that would need another's words.
fn share_rom(vectors: &mut Vec<Vector>) -> Vec<u8> {
    let mut taken = HashMap::new();
    vectors.retain(|vector| {
        let in_rom = || vector.old_words.iter().filter(|(at, _)| **at < ROM_BYTES);
        let is_free = in_rom().all(|(at, _)| !taken.contains_key(at));
        taken.extend(in_rom().filter(|_| is_free).map(|(&at, &word)| (at, word)));
        is_free
    });
    let word_at = |at| taken.get(&at).copied().unwrap_or(0);
    (0..ROM_BYTES).step_by(2).flat_map(|at| word_at(at).to_be_bytes()).collect()
}

/// Returns whether compiled code took it.
fn check(vector: &Vector, rivals: &mut Rivals) -> bool {
    for (&at, word) in vector.old_words.iter().filter(|(at, _)| is_ram(**at)) {
        for bus in &mut rivals.buses {
            *bus.memory.aligned_mut(at).unwrap() = word.to_be_bytes();
        }
    }
    let start_cycle = rivals.buses[0].clock.cycle;
    let (taken, cpu) = rivals.compare(&vector.before);
    if taken.by_interpreter || taken.by_compiled_code {
        let (bus, name) = (&rivals.buses[0], &vector.name);
        let state =
            |cpu: &Cpu| (cpu.registers, cpu.other_stack_pointer, cpu.pc & ADDRESS_MASK, cpu.sr());
        assert_eq!(state(&cpu), state(&vector.after), "{name}");
        assert_eq!(bus.clock.cycle - start_cycle, vector.cycles, "{name}");
        for (&at, &word) in &vector.new_words {
            assert_eq!(bus.memory.word(at), Some(word), "{name}");
        }
    }
    taken.by_compiled_code
}

#[test]
fn single_step_vectors() {
    let Some(files) = test_vectors::files() else { return };
    let mut compiled = 0;
    for file in files {
        let mut vectors: Vec<_> = file.into_iter().filter_map(on_console).collect();
        let cartridge = Cartridge::new(&share_rom(&mut vectors), None, 0xFF).unwrap();
        let starts: Vec<_> = vectors.iter().map(|vector| vector.before.pc).collect();
        let mut rivals =
            Rivals::new(Bus::new(cartridge, Region::Americas, &Options::default()), &starts);
        compiled += vectors.iter().filter(|vector| check(vector, &mut rivals)).count();
    }
    println!("{compiled} vectors ran as compiled code");
    assert!(compiled > 45_000, "{compiled}");
}
