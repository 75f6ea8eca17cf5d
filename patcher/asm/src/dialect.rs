//! The two assemblers whose sources are read.

/// Whose syntax a source is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// SN Systems' ASM68K.
    #[default]
    Asm68k,
    /// Macro Assembler AS, where letter case counts, as with `asl -U`, unless the switch `c-` is given.
    As,
}

impl Dialect {
    /// ASM68K counts in 32 bits, AS in 64.
    pub(crate) fn wrap(self, number: i64) -> i64 {
        if self == Dialect::As { number } else { (number as i32).into() }
    }

    /// The hint for something that only this dialect has, in a source of the other.
    pub(crate) fn ownership_hint(self) -> &'static str {
        match self {
            Dialect::As => {
                "it belongs to the AS dialect: use `--dialect as`, or start a mod with `cpu 68000`"
            }
            Dialect::Asm68k => "it belongs to the ASM68K dialect, and this source is read as AS",
        }
    }
}
