//! Z80 opcodes. They are written in octal, whose digits are their fields.

use std::ops::RangeInclusive;

use super::operand::Operand::{self, *};
use super::operand::{A, BC, DE, H, HL, Index, L, MEMORY, SP};
use crate::problem::Problem;

const BITS: u8 = 0xCB;
const EXTENDED: u8 = 0xED;
const BYTE: RangeInclusive<i64> = -0x80..=0xFF;
const SIGNED_BYTE: RangeInclusive<i64> = -0x80..=0x7F;
const WORD: RangeInclusive<i64> = -0x8000..=0xFFFF;
const ADD: u8 = 0;
const ADC: u8 = 1;
const SBC: u8 = 3;
/// These two may name the accumulator.
const COMPLEMENT: u8 = 0o057;
const NEGATE: u8 = 0o104;

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Plain(u8),
    Extended(u8),
    Load,
    Arithmetic(u8),
    /// `inc` is 0, `dec` is 1.
    Step(u8),
    Rotate(u8),
    Bit(u8),
    Stack(u8),
    Jump,
    Call,
    Return,
    RelativeJump,
    Loop,
    Restart,
    Exchange,
    Input,
    Output,
    InterruptMode,
}

use Operation::*;

#[rustfmt::skip]
pub(super) const OPERATIONS: &[(&str, Operation)] = &[
    ("ld", Load), ("inc", Step(0)), ("dec", Step(1)), ("push", Stack(0o305)), ("pop", Stack(0o301)),
    ("jp", Jump), ("call", Call), ("ret", Return), ("jr", RelativeJump), ("djnz", Loop), ("rst", Restart),
    ("ex", Exchange), ("in", Input), ("out", Output), ("im", InterruptMode),
    ("add", Arithmetic(ADD)), ("adc", Arithmetic(ADC)), ("sub", Arithmetic(2)), ("sbc", Arithmetic(SBC)),
    ("and", Arithmetic(4)), ("xor", Arithmetic(5)), ("or", Arithmetic(6)), ("cp", Arithmetic(7)),
    ("rlc", Rotate(0)), ("rrc", Rotate(1)), ("rl", Rotate(2)), ("rr", Rotate(3)),
    ("sla", Rotate(4)), ("sra", Rotate(5)), ("sll", Rotate(6)), ("slia", Rotate(6)), ("srl", Rotate(7)),
    ("bit", Bit(0o100)), ("res", Bit(0o200)), ("set", Bit(0o300)),
    ("rlca", Plain(0o007)), ("rrca", Plain(0o017)), ("rla", Plain(0o027)), ("rra", Plain(0o037)),
    ("daa", Plain(0o047)), ("cpl", Plain(COMPLEMENT)), ("scf", Plain(0o067)), ("ccf", Plain(0o077)),
    ("nop", Plain(0o000)), ("halt", Plain(0o166)), ("exx", Plain(0o331)), ("di", Plain(0o363)), ("ei", Plain(0o373)),
    ("neg", Extended(NEGATE)), ("retn", Extended(0o105)), ("reti", Extended(0o115)),
    ("rrd", Extended(0o147)), ("rld", Extended(0o157)),
    ("ldi", Extended(0o240)), ("cpi", Extended(0o241)), ("ini", Extended(0o242)), ("outi", Extended(0o243)),
    ("ldd", Extended(0o250)), ("cpd", Extended(0o251)), ("ind", Extended(0o252)), ("outd", Extended(0o253)),
    ("ldir", Extended(0o260)), ("cpir", Extended(0o261)), ("inir", Extended(0o262)), ("otir", Extended(0o263)),
    ("lddr", Extended(0o270)), ("cpdr", Extended(0o271)), ("indr", Extended(0o272)), ("otdr", Extended(0o273)),
];

impl Operation {
    /// Whether the first of this many operands is a condition.
    pub(super) fn is_conditional(self, operands: usize) -> bool {
        matches!((self, operands), (Jump | Call | RelativeJump, 2) | (Return, 1))
    }
}

/// An 8-bit operand: its number in an opcode, its prefix and its displacement.
#[derive(Clone, Copy)]
struct Location(u8, Index, Option<i64>);

fn location(operand: Operand) -> Option<Location> {
    match operand {
        Register(number, index) => Some(Location(number, index, None)),
        Memory(index, offset) => Some(Location(MEMORY, index, index.map(|_| offset))),
        _ => None,
    }
}

pub(super) struct Encoder {
    address: i64,
    pub(super) bytes: Vec<u8>,
    /// A value that its field cannot hold, and what is wrong with it.
    pub(super) misfit: Option<(i64, Problem)>,
}

impl Encoder {
    pub(super) fn new(address: i64) -> Encoder {
        Encoder { address, bytes: Vec::new(), misfit: None }
    }

    /// `None` if there is no such instruction.
    pub(super) fn encode(
        &mut self,
        operation: Operation,
        operands: &[Operand],
    ) -> Option<&mut Self> {
        Some(match (operation, operands) {
            (Plain(opcode), []) => self.op(None, opcode),
            (Extended(opcode), []) => self.extended(opcode),
            (Plain(COMPLEMENT), [Register(A, _)]) => self.op(None, COMPLEMENT),
            (Extended(NEGATE), [Register(A, _)]) => self.extended(NEGATE),
            (Load, &[to, from]) => self.load(to, from)?,
            (Arithmetic(kind), &[from] | &[Register(A, _), from]) => self.arithmetic(kind, from)?,
            (Arithmetic(kind), &[Pair(HL, index), Pair(pair, other)])
                if pair != HL || other == index =>
            {
                match (kind, index) {
                    (ADD, _) => self.op(index, 0o011 | pair << 4),
                    (ADC, None) => self.extended(0o112 | pair << 4),
                    (SBC, None) => self.extended(0o102 | pair << 4),
                    _ => return None,
                }
            }
            (Step(down), &[Pair(pair, index)]) => self.op(index, 0o003 | pair << 4 | down << 3),
            (Step(down), &[operand]) => self.access(location(operand)?, 0o004 | down, 3),
            (Rotate(kind), &[operand]) => self.bits(kind << 3, operand)?,
            (Bit(opcode), &[Immediate(bit), operand]) => {
                let bit = self.checked(bit.unwrap_or(0), "a bit number", 0..=7) as u8 & 7;
                self.bits(opcode | bit << 3, operand)?
            }
            (Stack(opcode), &[Pair(pair @ ..SP, index)]) => self.op(index, opcode | pair << 4),
            (Stack(opcode), [Af]) => self.op(None, opcode | SP << 4),
            (Exchange, [Pair(DE, _), Pair(HL, None)] | [Pair(HL, None), Pair(DE, _)]) => {
                self.op(None, 0o353)
            }
            (Exchange, [Af, ShadowAf | Af]) => self.op(None, 0o010),
            (Exchange, &[Through(SP), Pair(HL, index)]) => self.op(index, 0o343),
            (Input, &[Register(A, _), Absolute(port)]) => self.op(None, 0o333).byte(port),
            (Input, &[Register(number, None), PortC]) => self.extended(0o100 | number << 3),
            (Output, &[Absolute(port), Register(A, _)]) => self.op(None, 0o323).byte(port),
            (Output, &[PortC, Register(number, None)]) => self.extended(0o101 | number << 3),
            (InterruptMode, &[Immediate(mode)]) => {
                self.extended(*[0o106, 0o126, 0o136].get(usize::try_from(mode.unwrap_or(0)).ok()?)?)
            }
            _ => self.transfer(operation, operands)?,
        })
    }

    fn transfer(&mut self, operation: Operation, operands: &[Operand]) -> Option<&mut Self> {
        let (condition, target) = match *operands {
            [Condition(code), ref target @ ..] => (Some(code << 3), target),
            _ => (None, operands),
        };
        let opcode = |always, conditional| condition.map_or(always, |field| conditional | field);
        Some(match (operation, target) {
            (Jump, &[Memory(index, 0)]) if condition.is_none() => self.op(index, 0o351),
            (Jump, &[Immediate(to)]) => self.op(None, opcode(0o303, 0o302)).word(to.unwrap_or(0)),
            (Call, &[Immediate(to)]) => self.op(None, opcode(0o315, 0o304)).word(to.unwrap_or(0)),
            (Return, []) => self.op(None, opcode(0o311, 0o300)),
            // Only the conditions on the zero and carry flags have a relative form.
            (RelativeJump, &[Immediate(to)]) if condition < Some(0o040) => {
                self.op(None, opcode(0o030, 0o040)).distance(to)
            }
            (Loop, &[Immediate(to)]) => self.op(None, 0o020).distance(to),
            (Restart, &[Immediate(to)]) => {
                let to = to.unwrap_or(0);
                if to & !0o070 != 0 {
                    let message =
                        format!("`rst` goes to a multiple of 8 up to 38h, not to {to:X}h");
                    self.misfit = Some((to, Problem::new(message)));
                }
                self.op(None, 0o307 | to as u8)
            }
            _ => return None,
        })
    }

    fn load(&mut self, to: Operand, from: Operand) -> Option<&mut Self> {
        Some(match (to, from) {
            (Register(A, _), Through(pair @ (BC | DE))) => self.op(None, 0o012 | pair << 4),
            (Through(pair @ (BC | DE)), Register(A, _)) => self.op(None, 0o002 | pair << 4),
            (Register(A, _), Absolute(address)) => self.op(None, 0o072).word(address),
            (Absolute(address), Register(A, _)) => self.op(None, 0o062).word(address),
            (Register(A, _), Special(number)) => self.extended(0o127 | number << 3),
            (Special(number), Register(A, _)) => self.extended(0o107 | number << 3),
            (Pair(SP, _), Pair(HL, index)) => self.op(index, 0o371),
            (Pair(pair, index), Immediate(value)) => {
                self.op(index, 0o001 | pair << 4).word(value.unwrap_or(0))
            }
            (Pair(HL, index), Absolute(address)) => self.op(index, 0o052).word(address),
            (Absolute(address), Pair(HL, index)) => self.op(index, 0o042).word(address),
            (Pair(pair, _), Absolute(address)) => self.extended(0o113 | pair << 4).word(address),
            (Absolute(address), Pair(pair, _)) => self.extended(0o103 | pair << 4).word(address),
            (_, Immediate(value)) => self.access(location(to)?, 0o006, 3).byte(value.unwrap_or(0)),
            _ => self.copy(location(to)?, location(from)?)?,
        })
    }

    /// One prefix governs the whole instruction, so `h`, `l` and `(hl)` must agree on it.
    fn copy(&mut self, to: Location, from: Location) -> Option<&mut Self> {
        let agree = match (to, from) {
            (Location(MEMORY, ..), Location(MEMORY, ..)) => false,
            (Location(MEMORY, ..), other) | (other, Location(MEMORY, ..)) => other.1.is_none(),
            (Location(H | L, first, _), Location(H | L, second, _)) => first == second,
            _ => true,
        };
        agree.then(|| {
            self.access(Location(from.0, to.1.or(from.1), to.2.or(from.2)), 0o100 | to.0 << 3, 0)
        })
    }

    fn arithmetic(&mut self, kind: u8, from: Operand) -> Option<&mut Self> {
        Some(match from {
            Immediate(value) => self.op(None, 0o306 | kind << 3).byte(value.unwrap_or(0)),
            _ => self.access(location(from)?, 0o200 | kind << 3, 0),
        })
    }

    /// After this prefix the displacement comes before the opcode.
    fn bits(&mut self, opcode: u8, operand: Operand) -> Option<&mut Self> {
        let Location(number, index, offset) =
            location(operand).filter(|it| it.1.is_some() == it.2.is_some())?;
        Some(self.op(index, BITS).offset(offset).op(None, opcode | number))
    }

    fn access(
        &mut self,
        Location(number, index, offset): Location,
        opcode: u8,
        shift: u8,
    ) -> &mut Self {
        self.op(index, opcode | number << shift).offset(offset)
    }

    fn op(&mut self, prefix: Option<u8>, opcode: u8) -> &mut Self {
        self.bytes.extend(prefix.into_iter().chain([opcode]));
        self
    }

    fn extended(&mut self, opcode: u8) -> &mut Self {
        self.op(Some(EXTENDED), opcode)
    }

    fn offset(&mut self, offset: Option<i64>) -> &mut Self {
        let offset = offset.map(|offset| self.checked(offset, "a displacement", SIGNED_BYTE) as u8);
        self.bytes.extend(offset);
        self
    }

    fn byte(&mut self, value: i64) -> &mut Self {
        let value = self.checked(value, "a byte", BYTE);
        self.op(None, value as u8)
    }

    fn word(&mut self, value: i64) -> &mut Self {
        let value = self.checked(value, "a word", WORD) as u16;
        self.bytes.extend(value.to_le_bytes());
        self
    }

    fn distance(&mut self, target: Option<i64>) -> &mut Self {
        let distance = target.map_or(0, |target| target.wrapping_sub(self.address).wrapping_sub(2));
        if !SIGNED_BYTE.contains(&distance) {
            let message =
                format!("the target is {distance} bytes away, out of the range -128 to 127");
            self.misfit = Some((target.unwrap_or(0), Problem::new(message).help("use `jp`")));
        }
        self.op(None, distance as u8)
    }

    fn checked(&mut self, value: i64, what: &str, allowed: RangeInclusive<i64>) -> i64 {
        if !allowed.contains(&value) {
            let (least, most) = allowed.into_inner();
            let message = format!("{what} goes from {least} to {most}, and this is {value}");
            self.misfit = Some((value, Problem::new(message)));
        }
        value
    }
}
