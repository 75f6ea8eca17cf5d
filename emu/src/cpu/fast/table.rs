//! Which opcodes the fast path takes, and the form of each.
//!
//! The first row that matches decides. Whatever is not here, or does not decode, goes to the `m68k`
//! crate: BCD, `movep`, `tas`, `stop`, exceptions and a few rare forms.

mod control;
mod data;

use mdspiral_jit::m68k::Operation::*;
use mdspiral_jit::m68k::Size::*;

use super::decoder::Decoder;
use control::*;
use data::*;

/// Fills in the instruction, or gives `None` for an opcode that it does not take.
type Form = fn(&mut Decoder) -> Option<()>;

#[rustfmt::skip]
const TABLE: &[(Pattern, Form)] = &[
    (bits("0000 0000 0011 1100"), |d| immediate_to_status(d, OrToCcr)),
    (bits("0000 0010 0011 1100"), |d| immediate_to_status(d, AndToCcr)),
    (bits("0000 1010 0011 1100"), |d| immediate_to_status(d, EorToCcr)),
    (bits("0000 0000 0111 1100"), |d| immediate_to_status(d, OrToSr)),
    (bits("0000 0010 0111 1100"), |d| immediate_to_status(d, AndToSr)),
    (bits("0000 0000 .... ...."), |d| immediate(d, Or)),
    (bits("0000 0010 .... ...."), |d| immediate(d, And)),
    (bits("0000 0100 .... ...."), |d| immediate(d, Sub)),
    (bits("0000 0110 .... ...."), |d| immediate(d, Add)),
    (bits("0000 1010 .... ...."), |d| immediate(d, Eor)),
    (bits("0000 1100 .... ...."), |d| immediate(d, Cmp)),
    (bits("0000 1110 .... ...."), hand_over),
    (bits("0000 .... 00.. ...."), |d| bit(d, Btst, 2)),
    (bits("0000 .... 01.. ...."), |d| bit(d, Bchg, 2)),
    (bits("0000 .... 10.. ...."), |d| bit(d, Bclr, 4)),
    (bits("0000 .... 11.. ...."), |d| bit(d, Bset, 2)),

    (bits("0001 .... .... ...."), |d| move_(d, Byte)),
    (bits("0010 ...0 01.. ...."), |d| address(d, Movea, Long, [0, 0])),
    (bits("0010 .... .... ...."), |d| move_(d, Long)),
    (bits("0011 ...0 01.. ...."), |d| address(d, Movea, Word, [0, 0])),
    (bits("0011 .... .... ...."), |d| move_(d, Word)),
    (bits("0111 ...0 .... ...."), moveq),

    (bits("0100 0000 11.. ...."), move_from_sr),
    (bits("0100 0100 11.. ...."), |d| move_to_status(d, MoveToCcr)),
    (bits("0100 0110 11.. ...."), |d| move_to_status(d, MoveToSr)),
    (bits("0100 0000 .... ...."), |d| unary(d, Negx)),
    (bits("0100 0010 .... ...."), |d| unary(d, Clr)),
    (bits("0100 0100 .... ...."), |d| unary(d, Neg)),
    (bits("0100 0110 .... ...."), |d| unary(d, Not)),
    (bits("0100 1010 .... ...."), |d| unary(d, Tst)),
    (bits("0100 1000 0100 0..."), |d| in_register(d, Swap, Long)),
    (bits("0100 1000 1000 0..."), |d| in_register(d, Ext, Word)),
    (bits("0100 1000 1100 0..."), |d| in_register(d, Ext, Long)),
    (bits("0100 1000 01.. ...."), pea),
    (bits("0100 1000 1... ...."), movem_to_memory),
    (bits("0100 1100 1... ...."), movem_to_registers),
    (bits("0100 1110 0101 0..."), link),
    (bits("0100 1110 0101 1..."), unlk),
    (bits("0100 1110 0111 0001"), nop),
    (bits("0100 1110 0111 0011"), rte),
    (bits("0100 1110 0111 0101"), rts),
    (bits("0100 1110 10.. ...."), |d| jump(d, Jsr)),
    (bits("0100 1110 11.. ...."), |d| jump(d, Jmp)),
    (bits("0100 ...1 11.. ...."), lea),

    (bits("0101 .... 1100 1..."), dbcc),
    (bits("0101 .... 11.. ...."), scc),
    (bits("0101 ...0 ..00 1..."), |d| quick_address(d, Adda)),
    (bits("0101 ...1 ..00 1..."), |d| quick_address(d, Suba)),
    (bits("0101 ...0 .... ...."), |d| quick(d, Add)),
    (bits("0101 ...1 .... ...."), |d| quick(d, Sub)),
    (bits("0110 0001 .... ...."), bsr),
    (bits("0110 .... .... ...."), bcc),

    (bits("1000 ...0 11.. ...."), |d| word_to_register(d, Divu, 0)),
    (bits("1000 ...1 11.. ...."), |d| word_to_register(d, Divs, 0)),
    (bits("1000 ...0 .... ...."), |d| logic_to_register(d, Or)),
    (bits("1000 ...1 .... ...."), |d| to_memory(d, Or)),
    (bits("1100 ...0 11.. ...."), |d| word_to_register(d, Mulu, 34)),
    (bits("1100 ...1 11.. ...."), |d| word_to_register(d, Muls, 34)),
    (bits("1100 ...1 0100 ...."), exg),
    (bits("1100 ...1 1000 1..."), exg),
    (bits("1100 ...0 .... ...."), |d| logic_to_register(d, And)),
    (bits("1100 ...1 .... ...."), |d| to_memory(d, And)),

    (bits("1001 ...0 11.. ...."), |d| address(d, Suba, Word, [4, 4])),
    (bits("1001 ...1 11.. ...."), |d| address(d, Suba, Long, [4, 2])),
    (bits("1001 ...1 ..00 0..."), |d| extended(d, Subx)),
    (bits("1001 ...0 .... ...."), |d| arithmetic_to_register(d, Sub)),
    (bits("1001 ...1 .... ...."), |d| to_memory(d, Sub)),
    (bits("1101 ...0 11.. ...."), |d| address(d, Adda, Word, [4, 4])),
    (bits("1101 ...1 11.. ...."), |d| address(d, Adda, Long, [4, 2])),
    (bits("1101 ...1 ..00 0..."), |d| extended(d, Addx)),
    (bits("1101 ...0 .... ...."), |d| arithmetic_to_register(d, Add)),
    (bits("1101 ...1 .... ...."), |d| to_memory(d, Add)),
    (bits("1011 ...0 11.. ...."), |d| address(d, Cmpa, Word, [2, 2])),
    (bits("1011 ...1 11.. ...."), |d| address(d, Cmpa, Long, [2, 2])),
    (bits("1011 ...0 .... ...."), |d| arithmetic_to_register(d, Cmp)),
    (bits("1011 ...1 .... ...."), eor),

    (bits("1110 .... 11.. ...."), hand_over),
    (bits("1110 ...0 ...0 0..."), |d| shift(d, Asr)),
    (bits("1110 ...1 ...0 0..."), |d| shift(d, Asl)),
    (bits("1110 ...0 ...0 1..."), |d| shift(d, Lsr)),
    (bits("1110 ...1 ...0 1..."), |d| shift(d, Lsl)),
    (bits("1110 ...0 ...1 0..."), |d| shift(d, Roxr)),
    (bits("1110 ...1 ...1 0..."), |d| shift(d, Roxl)),
    (bits("1110 ...0 ...1 1..."), |d| shift(d, Ror)),
    (bits("1110 ...1 ...1 1..."), |d| shift(d, Rol)),
];

pub(super) fn select(decoder: &mut Decoder) -> Option<()> {
    let (_, form) =
        TABLE.iter().find(|(pattern, _)| decoder.opcode & pattern.mask == pattern.value)?;
    form(decoder)
}

fn hand_over(_: &mut Decoder) -> Option<()> {
    None
}

struct Pattern {
    mask: u16,
    value: u16,
}

const fn bits(text: &str) -> Pattern {
    let mut pattern = Pattern { mask: 0, value: 0 };
    let mut rest = text.as_bytes();
    while let [symbol, tail @ ..] = rest {
        if *symbol != b' ' {
            pattern.mask = pattern.mask << 1 | (*symbol != b'.') as u16;
            pattern.value = pattern.value << 1 | (*symbol == b'1') as u16;
        }
        rest = tail;
    }
    pattern
}
