//! A number in the console's memory.

mod value_type;

use std::ops::Range;

use mdspiral_game::syntax::Cause;
pub use value_type::ValueType;

use crate::chips::{chip_at, peek_chip};
use crate::console::Console;

/// A number in the console's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Its first byte; in work RAM, from $FF0000 up; in a chip, from its [`chip_address`](crate::chip_address).
    pub address: u32,
    /// How its bytes spell it.
    pub value_type: ValueType,
}

impl Variable {
    /// Splits `WHERE:TYPE` into the text of WHERE, and the type.
    pub fn split(text: &str) -> Result<(&str, ValueType), Cause> {
        let (place, type_name) =
            text.rsplit_once(':').ok_or("expected WHERE:TYPE, as in 0xFFD010:i16")?;
        Ok((place, ValueType::named(type_name)?))
    }

    /// The addresses of its bytes.
    pub fn addresses(self) -> Range<u32> {
        self.address..self.address + self.value_type.bytes()
    }

    /// Its value now.
    #[inline(always)]
    pub fn read(self, console: &impl Console) -> i64 {
        if chip_at(self.address).is_none() {
            return self.value_type.decode(|offset| console.peek(self.address + offset));
        }
        self.read_chip(console)
    }

    #[cold]
    fn read_chip(self, console: &impl Console) -> i64 {
        let peek = |address| peek_chip(console, address).unwrap_or_else(|| console.peek(address));
        self.value_type.decode(|offset| peek(self.address + offset))
    }

    /// Gives it a value, less whatever does not fit.
    pub fn write(self, console: &mut impl Console, value: i64) {
        for (offset, byte) in self.value_type.encode(value) {
            console.poke(self.address + offset, byte);
        }
    }
}
