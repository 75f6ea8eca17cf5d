//! The state that `opt` changes.

use crate::dialect::Dialect;
use crate::problem::{Outcome, Problem};
use crate::token::Token;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switches {
    pub(crate) auto_even: bool,
    /// Whether `auto_even` is what the author wants, and not merely the default.
    pub(crate) auto_even_is_chosen: bool,
    pub(crate) case_sensitive: bool,
    /// Whether the source has said with `l+` that `.name` is local.
    pub(crate) local_dots_are_chosen: bool,
    /// Constants and variables end the scope of local labels, as labels do.
    pub(crate) descope: bool,
    pub(crate) warnings: bool,
    /// A comment always needs its `;`.
    pub(crate) free_spaces: bool,
    pub(crate) pc_relative: bool,
    pub(crate) short_branches: bool,
    pub(crate) short_addresses: bool,
    pub(crate) zero_displacements: bool,
    pub(crate) add_quick: bool,
    pub(crate) sub_quick: bool,
    pub(crate) move_quick: bool,
}

impl Switches {
    pub(crate) fn new(dialect: Dialect) -> Switches {
        let is_as = dialect == Dialect::As;
        Switches {
            auto_even: true,
            auto_even_is_chosen: is_as,
            warnings: true,
            case_sensitive: is_as,
            descope: is_as,
            short_branches: is_as,
            short_addresses: is_as,
            zero_displacements: is_as,
            ..Switches::default()
        }
    }

    pub(crate) fn same_name(&self, name: &str, word: &[u8]) -> bool {
        match self.case_sensitive {
            true => name.as_bytes() == word,
            false => name.as_bytes().eq_ignore_ascii_case(word),
        }
    }

    pub(crate) fn apply(&mut self, switch: Token) -> Outcome {
        let unknown = || {
            Problem::new(format!("unknown option `{switch}`")).at(switch).help(
                "the options are ae, an, c, d, l, m, op, os, ow, oz, oaq, osq, omq, s, t, v, w, ws \
                 and x, each followed by + or -",
            )
        };
        let lower = switch.trim().to_ascii_lowercase();
        if matches!(lower.as_str(), "l." | "l+" | "l@" | "l-") {
            self.local_dots_are_chosen = matches!(lower.as_str(), "l." | "l+");
            return Ok(());
        }
        let name = lower.strip_suffix(['+', '-']).ok_or_else(unknown)?;
        let flag = match name {
            "ae" => {
                self.auto_even_is_chosen = true;
                &mut self.auto_even
            }
            "c" => &mut self.case_sensitive,
            "d" => &mut self.descope,
            "w" => &mut self.warnings,
            "ws" => &mut self.free_spaces,
            "op" => &mut self.pc_relative,
            "os" => &mut self.short_branches,
            "ow" => &mut self.short_addresses,
            "oz" => &mut self.zero_displacements,
            "oaq" => &mut self.add_quick,
            "osq" => &mut self.sub_quick,
            "omq" => &mut self.move_quick,
            // These turn on what is always allowed here, or concern only the linker.
            "an" | "m" | "s" | "t" | "v" | "x" => return Ok(()),
            _ => return Err(unknown()),
        };
        *flag = lower.ends_with('+');
        Ok(())
    }
}
