//! What instructions compute, apart from where their operands are.

use mdspiral_jit::m68k::Flags;

use super::operand::{Byte, Long, Width, Word};

/// An [`Operation`](mdspiral_jit::m68k::Operation) as a type, so that it gets handlers of its own.
pub(super) trait Calculation {
    /// Whether the result is stored, and does not only set flags.
    const STORES: bool = true;
    /// Whether the destination is a whole register, whatever the size of the source.
    const WIDENS: bool = false;

    fn apply<Z: Width>(flags: &mut Flags, source: u32, destination: u32) -> u32;

    /// The time that depends on data, when the destination is a register.
    #[inline(always)]
    fn extra_cycles(_source: u32) -> u32 {
        0
    }
}

macro_rules! operations {
    ($($name:ident $([$($constant:ident = $value:literal),+])?: |$flags:pat_param, $source:pat_param, $destination:pat_param|
        $result:expr $(, cycles: |$cycles_source:pat_param| $cycles:expr)?;)+) => {$(
        pub(super) struct $name;

        impl Calculation for $name {
            $($(const $constant: bool = $value;)+)?

            #[inline(always)]
            fn apply<Z: Width>($flags: &mut Flags, $source: u32, $destination: u32) -> u32 {
                $result
            }

            $(#[inline(always)]
            fn extra_cycles($cycles_source: u32) -> u32 {
                $cycles
            })?
        }
    )+};
}

operations! {
    Move:                   |f, s, _| logical::<Z>(f, s);
    And:                    |f, s, d| logical::<Z>(f, d & s);
    Or:                     |f, s, d| logical::<Z>(f, d | s);
    Eor:                    |f, s, d| logical::<Z>(f, d ^ s);
    Not:                    |f, _, d| logical::<Z>(f, !d);
    Clr:                    |f, _, _| logical::<Z>(f, 0);
    Tst [STORES = false]:   |f, _, d| logical::<Z>(f, d);
    Swap:                   |f, _, d| logical::<Z>(f, d.rotate_left(16));
    Ext:                    |f, _, d| logical::<Z>(f, if Z::BITS == 32 { Word::sign_extend(d) } else { Byte::sign_extend(d) });

    Add:                    |f, s, d| extending(f, |f| add::<Z>(f, d, s, false));
    Sub:                    |f, s, d| extending(f, |f| subtract::<Z>(f, d, s, false));
    Neg:                    |f, _, d| extending(f, |f| subtract::<Z>(f, 0, d, false));
    Addx:                   |f, s, d| chained(f, |f| add::<Z>(f, d, s, f.extend));
    Subx:                   |f, s, d| chained(f, |f| subtract::<Z>(f, d, s, f.extend));
    Negx:                   |f, _, d| chained(f, |f| subtract::<Z>(f, 0, d, f.extend));
    Cmp [STORES = false]:   |f, s, d| subtract::<Z>(f, d, s, false);

    Movea [WIDENS = true]:  |_, s, _| Z::sign_extend(s);
    Adda [WIDENS = true]:   |_, s, d| d.wrapping_add(Z::sign_extend(s));
    Suba [WIDENS = true]:   |_, s, d| d.wrapping_sub(Z::sign_extend(s));
    Cmpa [WIDENS = true, STORES = false]: |f, s, d| subtract::<Long>(f, d, Z::sign_extend(s), false);

    // The multiplier takes two cycles for each 1 in the source or, if signed, each change of bit.
    Mulu [WIDENS = true]:   |f, s, d| logical::<Long>(f, s * (d & 0xFFFF)),
                            cycles: |s| 2 * s.count_ones();
    Muls [WIDENS = true]:   |f, s, d| logical::<Long>(f, Z::sign_extend(s).wrapping_mul(Z::sign_extend(d))),
                            cycles: |s| 2 * ((s ^ s << 1) as u16).count_ones();

    Btst [STORES = false]:  |f, s, d| test_bit::<Z>(f, s, d);
    Bchg:                   |f, s, d| d ^ test_bit::<Z>(f, s, d),   cycles: |s| upper_word_cycles(s);
    Bclr:                   |f, s, d| d & !test_bit::<Z>(f, s, d),  cycles: |s| upper_word_cycles(s);
    Bset:                   |f, s, d| d | test_bit::<Z>(f, s, d),   cycles: |s| upper_word_cycles(s);

    Asl:                    |f, s, d| arithmetic_shift_left::<Z>(f, d, s % 64),             cycles: |s| s % 64 * 2;
    Lsl:                    |f, s, d| shift_left::<Z>(f, d, s % 64),                        cycles: |s| s % 64 * 2;
    Asr:                    |f, s, d| shift_right::<Z>(f, (Z::sign_extend(d) as i32).into(), s % 64), cycles: |s| s % 64 * 2;
    Lsr:                    |f, s, d| shift_right::<Z>(f, d.into(), s % 64),                cycles: |s| s % 64 * 2;
    Rol:                    |f, s, d| rotate::<Z>(f, d, s % 64, Turn::Left),                cycles: |s| s % 64 * 2;
    Ror:                    |f, s, d| rotate::<Z>(f, d, s % 64, Turn::Right),               cycles: |s| s % 64 * 2;
    Roxl:                   |f, s, d| rotate_with_extend::<Z>(f, d, s % 64, Turn::Left),    cycles: |s| s % 64 * 2;
    Roxr:                   |f, s, d| rotate_with_extend::<Z>(f, d, s % 64, Turn::Right),   cycles: |s| s % 64 * 2;

    // The source is the value for the condition codes, and the destination is not used.
    MoveToCcr [STORES = false]: |f, s, _| replace(f, s);
    AndToCcr [STORES = false]:  |f, s, _| replace(f, u32::from(f.ccr()) & s);
    OrToCcr [STORES = false]:   |f, s, _| replace(f, u32::from(f.ccr()) | s);
    EorToCcr [STORES = false]:  |f, s, _| replace(f, u32::from(f.ccr()) ^ s);
}

#[inline(always)]
fn upper_word_cycles(bit: u32) -> u32 {
    if bit % 32 < 16 { 0 } else { 2 }
}

/// The new register and the cycles of `divu` after its fetch, unless the quotient does not fit.
pub(super) fn divide_unsigned(
    flags: &mut Flags,
    divisor: u16,
    dividend: u32,
) -> Option<(u32, u32)> {
    let quotient = u16::try_from(dividend.checked_div(divisor.into())?).ok()?;
    // Long division, with a step for each of the quotient's upper 15 bits.
    let (mut rest, step, mut cycles) = (dividend, u32::from(divisor) << 16, 72);
    for _ in 0..15 {
        let carried = rest >> 31 != 0;
        rest <<= 1;
        let fits = rest >= step;
        cycles += u32::from(!carried) * (4 - 2 * u32::from(fits));
        rest = rest.wrapping_sub(if carried | fits { step } else { 0 });
    }
    logical::<Word>(flags, quotient.into());
    Some(((dividend % u32::from(divisor)) << 16 | u32::from(quotient), cycles))
}

/// As [`divide_unsigned`], for `divs`.
pub(super) fn divide_signed(flags: &mut Flags, divisor: u16, dividend: u32) -> Option<(u32, u32)> {
    let (divisor, dividend) = (i32::from(divisor as i16), dividend as i32);
    let quotient = i16::try_from(dividend.checked_div(divisor)?).ok()?;
    let sign_cycles = match (divisor < 0, dividend < 0) {
        (false, false) => 116,
        (true, false) => 118,
        (true, true) => 120,
        (false, true) => 122,
    };
    // Each 0 among the upper 15 bits of the quotient's magnitude takes two cycles.
    let cycles = sign_cycles + 2 * (quotient.unsigned_abs() | 1).count_zeros();
    logical::<Word>(flags, (quotient as u16).into());
    Some((((dividend % divisor) as u32) << 16 | u32::from(quotient as u16), cycles))
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Left,
    Right,
}

impl Turn {
    /// Rotates the low `bits` of `value`; the bits above them come out as rubbish.
    #[inline(always)]
    fn rotate(self, value: u64, bits: u32, count: u32) -> u64 {
        let left = if self == Self::Left { count % bits } else { bits - count % bits };
        value << left | value >> (bits - left)
    }
}

// Each of these sets the flags and returns the result. They work on the operand moved up to bit 31,
// where the host's own sign, carry and overflow are the 68000's.

#[inline(always)]
fn set<Z: Width>(flags: &mut Flags, raised_result: u32, overflow: bool, carry: bool) -> u32 {
    let result = i64::from(raised_result as i32) >> Z::UNUSED_BITS;
    (flags.result, flags.overflow, flags.carry) = (result, overflow, carry);
    raised_result >> Z::UNUSED_BITS
}

#[inline(always)]
fn replace(flags: &mut Flags, ccr: u32) -> u32 {
    *flags = Flags::from(ccr as u8);
    ccr
}

#[inline(always)]
fn logical<Z: Width>(flags: &mut Flags, result: u32) -> u32 {
    set::<Z>(flags, result << Z::UNUSED_BITS, false, false);
    result
}

#[inline(always)]
fn add<Z: Width>(flags: &mut Flags, left: u32, right: u32, carry_in: bool) -> u32 {
    let [left, right, carry_in] =
        [left, right, carry_in.into()].map(|value| value << Z::UNUSED_BITS);
    let (partial, first_carry) = left.overflowing_add(right);
    let (sum, second_carry) = partial.overflowing_add(carry_in);
    let overflow = (left as i32).overflowing_add(right as i32).1
        != (partial as i32).overflowing_add(carry_in as i32).1;
    set::<Z>(flags, sum, overflow, first_carry | second_carry)
}

#[inline(always)]
fn subtract<Z: Width>(flags: &mut Flags, left: u32, right: u32, borrow_in: bool) -> u32 {
    let [left, right, borrow_in] =
        [left, right, borrow_in.into()].map(|value| value << Z::UNUSED_BITS);
    let (partial, first_borrow) = left.overflowing_sub(right);
    let (difference, second_borrow) = partial.overflowing_sub(borrow_in);
    let overflow = (left as i32).overflowing_sub(right as i32).1
        != (partial as i32).overflowing_sub(borrow_in as i32).1;
    set::<Z>(flags, difference, overflow, first_borrow | second_borrow)
}

/// X takes the carry.
#[inline(always)]
fn extending(flags: &mut Flags, compute: impl FnOnce(&mut Flags) -> u32) -> u32 {
    let result = compute(flags);
    flags.extend = flags.carry;
    result
}

/// One part of a longer sum, so Z can only be cleared.
#[inline(always)]
fn chained(flags: &mut Flags, compute: impl FnOnce(&mut Flags) -> u32) -> u32 {
    let earlier_parts = flags.result as u32;
    let result = extending(flags, compute);
    flags.result |= i64::from(earlier_parts);
    result
}

/// Returns the bit as a mask.
#[inline(always)]
fn test_bit<Z: Width>(flags: &mut Flags, bit: u32, value: u32) -> u32 {
    let mask = 1 << (bit % Z::BITS);
    flags.result = Flags::result_with(flags.result < 0, value & mask);
    mask
}

#[inline(always)]
fn shifted<Z: Width>(flags: &mut Flags, result: u32, count: u32, last_out: bool) -> u32 {
    flags.extend = if count == 0 { flags.extend } else { last_out };
    set::<Z>(flags, result << Z::UNUSED_BITS, false, last_out)
}

#[inline(always)]
fn shift_left<Z: Width>(flags: &mut Flags, value: u32, count: u32) -> u32 {
    let wide = u64::from(value) << count;
    shifted::<Z>(flags, wide as u32, count, wide >> Z::BITS & 1 != 0)
}

/// V is set if the sign changed at any step, which is when shifting back does not restore the value.
#[inline(always)]
fn arithmetic_shift_left<Z: Width>(flags: &mut Flags, value: u32, count: u32) -> u32 {
    let result = shift_left::<Z>(flags, value, count);
    flags.overflow = flags.result >> count != i64::from(Z::sign_extend(value) as i32);
    result
}

#[inline(always)]
fn shift_right<Z: Width>(flags: &mut Flags, value: i64, count: u32) -> u32 {
    shifted::<Z>(flags, (value >> count) as u32, count, value << 1 >> count & 1 != 0)
}

#[inline(always)]
fn rotate<Z: Width>(flags: &mut Flags, value: u32, count: u32, turn: Turn) -> u32 {
    let result = turn.rotate(value.into(), Z::BITS, count) as u32;
    let last_out = if turn == Turn::Left { result } else { result >> (Z::BITS - 1) } & 1 != 0;
    set::<Z>(flags, result << Z::UNUSED_BITS, false, last_out & (count != 0))
}

#[inline(always)]
fn rotate_with_extend<Z: Width>(flags: &mut Flags, value: u32, count: u32, turn: Turn) -> u32 {
    let ring =
        turn.rotate(u64::from(flags.extend) << Z::BITS | u64::from(value), Z::BITS + 1, count);
    extending(flags, |flags| {
        set::<Z>(flags, (ring as u32) << Z::UNUSED_BITS, false, ring >> Z::BITS & 1 != 0)
    })
}
