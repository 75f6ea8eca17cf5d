//! Addresses, instructions, registers and memory as a person reads them.

use std::ops::Range;

use mdspiral_emu::{Access, Hit, Machine, Registers};
use mdspiral_formats::printable;
use mdspiral_game::Game;

use mdspiral_game::address::on_bus;
use mdspiral_run::{chip_address, chip_at, peek_chip};

const LONGEST_INSTRUCTION_BYTES: usize = 10;
/// A profile names only a few routines. Further than this from one, its name would mislead.
const MAX_LABEL_DISTANCE: u32 = 0x200;
const BYTES_PER_LINE: usize = 16;

/// `Sonic_Move+$1C`, if a label is near.
pub(crate) fn label(game: &Game, address: u32) -> Option<String> {
    let (_, distance) = game.symbols().nearest(address)?;
    // What follows a mod, such as a hook's stub, is no part of its last routine.
    let is_past_a_mod = game.source_line(address.wrapping_sub(distance)).is_some()
        && game.source_line(address).is_none();
    game.symbols().describe(address).filter(|_| distance <= MAX_LABEL_DISTANCE && !is_past_a_mod)
}

/// The label, and the line of a mod, as far as they are known: `Steer+$1C (spiral.asm:57)`.
pub(crate) fn origin(game: &Game, address: u32) -> String {
    let line = game.source_line(address).map(|line| printable(&format!("({line})")));
    label(game, address).into_iter().chain(line).collect::<Vec<_>>().join(" ")
}

/// `$0713F2 Steer+$1C (spiral.asm:57)`
pub fn place(game: &Game, address: u32) -> String {
    format!("${:06X} {}", on_bus(address), origin(game, address)).trim_end().into()
}

/// As [`place`], for an instruction that may be the Z80's.
pub(crate) fn place_of_either(game: &Game, pc: u32, on_z80: bool) -> String {
    if on_z80 { format!("${pc:04X} of the Z80") } else { place(game, pc) }
}

/// `$FFFE20 v_rings`, or `vram+$F800`.
pub(crate) fn data(game: &Game, address: u32) -> String {
    match chip_at(address).filter(|_| address != on_bus(address)) {
        Some((chip, offset)) => format!("{chip}+${offset:X}"),
        None => {
            let label = label(game, address).map(|label| format!(" {label}"));
            format!("${address:06X}{}", label.unwrap_or_default())
        }
    }
}

/// As [`place`], for the start of a routine, which no label before it says anything about.
pub(crate) fn routine(game: &Game, address: u32) -> String {
    match game.symbols().name_at(address) {
        Some(_) => place(game, address),
        None => format!("${address:06X}"),
    }
}

/// The label at the start of a routine, or else its address.
pub(crate) fn routine_name(game: &Game, address: u32) -> String {
    game.symbols().name_at(address).map_or_else(|| format!("${address:06X}"), printable)
}

/// The instruction at an address, with the names that are known.
pub fn instruction(game: &Game, machine: &Machine, address: u32) -> String {
    let bytes: [u8; LONGEST_INSTRUCTION_BYTES] =
        std::array::from_fn(|offset| machine.peek(address.wrapping_add(offset as u32)));
    match mdspiral_asm::decode(&bytes, on_bus(address)) {
        Some(decoded) => decoded.text_with(&|at| game.symbols().name_at(at).map(String::from)),
        None => format!("dc.w ${:02X}{:02X}", bytes[0], bytes[1]),
    }
}

/// `$FFD010=$05F4`
pub(crate) fn written(write: &Access) -> String {
    format!("${:06X}=${:02$X}", write.address, write.value, usize::from(write.bytes) * 2)
}

/// Whether an access touches any of these bytes.
pub fn overlaps(write: &Access, bytes: &Range<u32>) -> bool {
    write.address < bytes.end && bytes.start < write.address + u32::from(write.bytes)
}

/// Whether a hit is a write to any of these bytes, of a chip or of the 68000.
pub(crate) fn has_written(hit: &Hit, bytes: &Range<u32>) -> bool {
    match hit {
        Hit::Write { access, .. } => overlaps(access, bytes),
        Hit::ChipWrite { chip, address, .. } => bytes.contains(&(chip_address(*chip) + address)),
        _ => false,
    }
}

pub(crate) fn registers(registers: &Registers) -> String {
    let line = |values: &[u32; 8]| values.map(|value| format!("{value:08X}")).join(" ");
    let Registers { d, a, sr, .. } = registers;
    format!("  d0-d7  {}\n  a0-a7  {}\n  sr     {sr:04X}\n", line(d), line(a))
}

/// Memory in the console's byte order, sixteen bytes to a line.
pub fn hex_dump(machine: &Machine, range: Range<u32>) -> impl Iterator<Item = String> {
    let peek = |address| peek_chip(machine, address).unwrap_or_else(|| machine.peek(address));
    range.clone().step_by(BYTES_PER_LINE).map(move |start| {
        let bytes = (start..range.end).take(BYTES_PER_LINE).map(peek);
        let shown = chip_at(start).filter(|_| start != on_bus(start)).map_or(start, |(_, at)| at);
        format!("${shown:06X} {}", bytes.map(|byte| format!(" {byte:02X}")).collect::<String>())
    })
}
