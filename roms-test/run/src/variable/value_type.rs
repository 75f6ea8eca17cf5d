//! How bytes in memory spell a number.

use mdspiral_game::syntax::{Cause, choose};

/// A size, a byte order and a kind of digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    bytes: u8,
    digits: Digits,
    order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Digits {
    Unsigned,
    Signed,
    /// Two decimal digits in each byte.
    PackedDecimal,
    /// One decimal digit in each byte.
    Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Order {
    Big,
    Little,
    /// The high word first, each word with its low byte first.
    BigOfLittle,
    /// The low word first, each word with its high byte first.
    LittleOfBig,
}

const NAMED: [(&str, ValueType); 6] = [
    ("u8", ValueType::big_endian(Digits::Unsigned, 1)),
    ("i8", ValueType::big_endian(Digits::Signed, 1)),
    ("u16", ValueType::big_endian(Digits::Unsigned, 2)),
    ("i16", ValueType::big_endian(Digits::Signed, 2)),
    ("u32", ValueType::big_endian(Digits::Unsigned, 4)),
    ("i32", ValueType::big_endian(Digits::Signed, 4)),
];

/// `=` is the byte order of the host, which is little-endian wherever stable-retro runs.
const ORDERS: [(&str, Order); 8] = [
    ("><", Order::BigOfLittle),
    (">=", Order::BigOfLittle),
    ("<>", Order::LittleOfBig),
    ("<=", Order::Little),
    (">", Order::Big),
    ("<", Order::Little),
    ("=", Order::Little),
    ("|", Order::Big),
];
/// Each kind's letter, and the most bytes of it that 64 bits hold.
const KINDS: [(char, Digits, u8); 4] = [
    ('u', Digits::Unsigned, 8),
    ('i', Digits::Signed, 8),
    ('d', Digits::PackedDecimal, 9),
    ('n', Digits::Decimal, 18),
];
const MIXED_ORDER_BYTES: u8 = 4;

impl ValueType {
    const fn big_endian(digits: Digits, bytes: u8) -> Self {
        Self { bytes, digits, order: Order::Big }
    }

    /// One of `u8` to `i32`, or a type as stable-retro spells it.
    pub fn named(name: &str) -> Result<Self, Cause> {
        Self::of_stable_retro(name.trim()).map_or_else(|| choose("type", name, &NAMED), Ok)
    }

    /// stable-retro's spelling, such as `>u2`: an order, a kind and a count of bytes.
    pub fn of_stable_retro(text: &str) -> Option<Self> {
        let &(sign, order) = ORDERS.iter().find(|(sign, _)| text.starts_with(sign))?;
        let rest = &text[sign.len()..];
        let &(_, digits, max_bytes) = KINDS.iter().find(|kind| rest.starts_with(kind.0))?;
        let bytes = rest[1..].parse().ok().filter(|bytes| (1..=max_bytes).contains(bytes))?;
        (sign.len() == 1 || bytes == MIXED_ORDER_BYTES).then_some(Self { bytes, digits, order })
    }

    /// Its size.
    pub fn bytes(self) -> u32 {
        self.bytes.into()
    }

    /// Its size in bits.
    pub fn bits(self) -> u32 {
        self.bytes() * u8::BITS
    }

    /// The number whose bytes `byte_at` gives by their offsets.
    #[inline]
    pub fn decode(self, byte_at: impl Fn(u32) -> u8) -> i64 {
        // A search through the objects reads hundreds of these on each tick.
        match (self.order, self.digits, self.bytes) {
            (Order::Big, Digits::Unsigned, 1) => byte_at(0).into(),
            (Order::Big, Digits::Unsigned, 4) => {
                u32::from_be_bytes([0, 1, 2, 3].map(byte_at)).into()
            }
            _ => self.decode_any(byte_at),
        }
    }

    fn decode_any(self, byte_at: impl Fn(u32) -> u8) -> i64 {
        let value = (0..self.bytes()).fold(0_i64, |value, rank| {
            let byte = i64::from(byte_at(self.offset_of(rank)));
            let (radix, digit) = self.digits.of_byte(byte);
            value.wrapping_mul(radix).wrapping_add(digit)
        });
        if self.digits != Digits::Signed {
            return value;
        }
        let spare_bits = i64::BITS - self.bits();
        value << spare_bits >> spare_bits
    }

    /// The offsets and bytes that spell `value`, less whatever does not fit.
    pub(crate) fn encode(self, mut value: i64) -> impl Iterator<Item = (u32, u8)> {
        let (radix, _) = self.digits.of_byte(0);
        (0..self.bytes()).rev().map(move |rank| {
            let digit = value.rem_euclid(radix) as u8;
            value = value.div_euclid(radix);
            let packed = self.digits == Digits::PackedDecimal;
            (self.offset_of(rank), if packed { (digit / 10) << 4 | (digit % 10) } else { digit })
        })
    }

    /// Whether `after` is one more than `before`, as a counter of this type counts.
    pub(crate) fn is_step(self, before: i64, after: i64) -> bool {
        let (radix, _) = self.digits.of_byte(0);
        let modulus = i128::from(radix).pow(self.bytes());
        (i128::from(after) - i128::from(before)).rem_euclid(modulus) == 1
    }

    /// Where a byte lies, counting from the most significant one.
    fn offset_of(self, rank: u32) -> u32 {
        match self.order {
            Order::Big => rank,
            Order::Little => self.bytes() - 1 - rank,
            Order::BigOfLittle => rank ^ 1,
            Order::LittleOfBig => rank ^ 2,
        }
    }
}

impl Digits {
    /// How many values a byte has, and which of them this one is.
    fn of_byte(self, byte: i64) -> (i64, i64) {
        match self {
            Self::Unsigned | Self::Signed => (256, byte),
            Self::PackedDecimal => (100, (byte >> 4) * 10 + (byte & 0xF)),
            Self::Decimal => (10, byte & 0xF),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_reads_and_writes_its_own_spelling() {
        let named = |name| ValueType::named(name).unwrap();
        let retro = |name| ValueType::of_stable_retro(name).unwrap();
        let cases: [(ValueType, &[u8], i64); 10] = [
            (named("u8"), &[0xFE], 254),
            (named("I16"), &[0xFE, 0x00], -512),
            (named("u32"), &[0xFF, 0, 0, 1], 0xFF00_0001),
            (retro("<u2"), &[2, 1], 0x0102),
            (retro(">i3"), &[0xFF, 0xFF, 0xFE], -2),
            (retro("><u4"), &[2, 1, 4, 3], 0x0102_0304),
            (retro("<>u4"), &[3, 4, 1, 2], 0x0102_0304),
            (retro(">d2"), &[0x12, 0x34], 1234),
            (retro("<n3"), &[3, 2, 1], 123),
            (retro("|i1"), &[0x80], -128),
        ];
        for (value_type, bytes, value) in cases {
            assert_eq!(value_type.decode(|offset| bytes[offset as usize]), value);
            let mut written = vec![0; bytes.len()];
            value_type.encode(value).for_each(|(offset, byte)| written[offset as usize] = byte);
            assert_eq!(written, bytes);
        }
    }

    #[test]
    fn a_counter_that_wraps_has_stepped_and_one_that_restarts_has_not() {
        let [byte, signed] = ["u8", "i8"].map(|name| ValueType::named(name).unwrap());
        assert!(byte.is_step(255, 0) && signed.is_step(127, -128));
        assert!(!byte.is_step(200, 0) && !byte.is_step(3, 5));
    }
}
