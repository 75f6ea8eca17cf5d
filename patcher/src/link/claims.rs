//! Who has taken which addresses.

use std::collections::BTreeMap;
use std::ops::Range;

use mdspiral_formats::printable;
use mdspiral_game::address::{Shown, overlap};
use mdspiral_game::record::{Claim, InstalledMod, SourceLine};

use super::LinkError;

pub(super) struct Claims {
    /// What two owners would both do, for the message.
    verb: &'static str,
    /// The end and the owner of each range, by its start.
    taken: BTreeMap<u32, (u32, String)>,
}

impl Claims {
    pub(super) fn of_installed(
        verb: &'static str,
        mods: &[InstalledMod],
        claims_of: impl Fn(&InstalledMod) -> &Vec<Claim>,
    ) -> Self {
        let taken = mods.iter().flat_map(|installed| {
            claims_of(installed).iter().map(|Claim { range, line }| {
                (
                    range.start,
                    (range.end, format!("{}, already in the ROM,", owner(&installed.name, line))),
                )
            })
        });
        Self { verb, taken: taken.collect() }
    }

    pub(super) fn add(&mut self, range: Range<u32>, owner: String) -> Result<(), LinkError> {
        let before = self.taken.range(..range.end).next_back();
        let clash = before
            .and_then(|(start, (end, first))| Some((overlap(&(*start..*end), &range)?, first)));
        if let Some((common, first)) = clash {
            let action = format!("{} {}", self.verb, Shown(&common));
            return Err(LinkError::Conflict { first: first.clone(), second: owner, action });
        }
        self.taken.insert(range.start, (range.end, owner));
        Ok(())
    }

    pub(super) fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.taken.iter().map(|(start, (end, _))| *start..*end)
    }
}

/// Names a line of a mod, as in `spiral (lock_on.asm:30)`.
pub(super) fn owner(mod_name: &str, line: &SourceLine) -> String {
    format!("{} ({line})", printable(mod_name))
}
