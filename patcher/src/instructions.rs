//! The few instructions that the linker writes itself, and reading those of a ROM.

use mdspiral_asm::{Instruction, decode};
pub(crate) use mdspiral_game::record::JMP_BYTES;

const NOP: [u8; 2] = [0x4E, 0x71];

const JMP_LONG: u16 = 0x4EF9;
const JSR_LONG: u16 = 0x4EB9;
const PUSH_SR: u16 = 0x40E7;
const POP_CCR: u16 = 0x44DF;
const PUSH_REGISTERS: u16 = 0x48E7;
const POP_REGISTERS: u16 = 0x4CDF;

pub(crate) fn jmp(target: u32) -> Vec<u8> {
    bytes(&[JMP_LONG, (target >> 16) as u16, target as u16])
}

/// A `jmp`, and `nop`s up to `length` bytes.
pub(crate) fn padded_jmp(target: u32, length: usize) -> Vec<u8> {
    jmp(target).into_iter().chain(NOP.into_iter().cycle()).take(length).collect()
}

/// A call that leaves the flags and the `saved` registers as they were.
pub(crate) fn guarded_call(target: u32, saved: u16) -> Vec<u8> {
    // A `movem` that pushes numbers the registers the other way round.
    let save = [PUSH_SR, PUSH_REGISTERS, saved.reverse_bits()];
    let call = [JSR_LONG, (target >> 16) as u16, target as u16];
    bytes([save, call, [POP_REGISTERS, saved, POP_CCR]].as_flattened())
}

fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The instruction at `address`. Zeros are taken as data, though they decode as `ori.b`.
pub(crate) fn at(rom: &[u8], address: u32) -> Option<Instruction> {
    decode(rom.get(address as usize..).filter(|code| !code.starts_with(&[0, 0, 0, 0]))?, address)
}

/// Bytes as words of hexadecimal digits.
pub(crate) fn hex(bytes: &[u8]) -> String {
    let word = |pair: &[u8]| pair.iter().map(|byte| format!("{byte:02X}")).collect::<String>();
    bytes.chunks(2).map(word).collect::<Vec<_>>().join(" ")
}
