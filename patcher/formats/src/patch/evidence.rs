//! Whether a patch that has no checksum went onto the right ROM, as far as the result shows.

use std::fmt;

use crate::Rom;

/// What the result's header checksum suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It is right, which it would hardly be on another ROM.
    RightRom,
    /// The patch has set it to a value that the result does not have.
    WrongRom {
        /// The value in the header.
        stored: u16,
        /// The sum of the result.
        computed: u16,
    },
    /// The patch does not keep it up, or changes nothing that it covers.
    None,
}

impl Evidence {
    /// Compares a ROM with what a patch has made of it.
    pub fn of(before: &Rom, after: &Rom) -> Self {
        let (old, new) = (before.checksum(), after.checksum());
        match new.stored() {
            // Hacks that have no checksum test often store 0.
            stored if stored == old.stored() && !new.is_correct() || stored == 0 => Self::None,
            _ if new == old => Self::None,
            _ if new.is_correct() => Self::RightRom,
            stored => Self::WrongRom { stored, computed: new.by(new.rule()) },
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RightRom => {
                formatter.write_str("the result's header checksum is right, which suggests so")
            }
            Self::WrongRom { stored, computed } => write!(
                formatter,
                "it probably is not: the patch sets the header checksum to ${stored:04X}, and the \
                 result has ${computed:04X}"
            ),
            Self::None => formatter
                .write_str("it does not set the header checksum, so that tells nothing either"),
        }
    }
}
