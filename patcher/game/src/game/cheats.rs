//! Settles which byte an Action Replay code means.

use std::ops::Range;

use mdspiral_formats::Cheat;

use super::Game;
use crate::address::extent;

/// A cheat code as it applies to one game.
#[derive(Clone, Debug)]
pub struct SettledCheat {
    /// What to write, and where.
    pub cheat: Cheat,
    /// What to tell the user, if nothing that is known of the game says which byte is meant.
    pub doubt: Option<String>,
}

impl Game {
    /// Reads a code such as `FFFE20:00C8` by the size of the variable at its address.
    ///
    /// In a byte variable it sets that byte, and in a longer one the word's low byte.
    pub fn settle_cheat(&self, cheat: &Cheat) -> SettledCheat {
        let sure = |cheat: &Cheat| SettledCheat { cheat: cheat.clone(), doubt: None };
        let Some(low) = cheat.low_byte_reading() else { return sure(cheat) };
        let (high_address, low_address) = (cheat.address(), low.address());
        let variables = self.variables();
        let has_name = |address| self.symbols.name_at(address).is_some();
        if variables.contains(&(high_address..low_address)) {
            sure(cheat)
        } else if variables.iter().any(|it| it.contains(&high_address) && it.contains(&low_address))
        {
            sure(&low)
        } else if has_name(high_address) && has_name(low_address) {
            sure(cheat)
        } else {
            let value = cheat.bytes()[0];
            let doubt = format!(
                "{cheat} can mean either of two bytes, and neither the profile nor the symbols \
                 say which; it is taken as {high_address:06X}:{value:02X}. Write that, or \
                 {low_address:06X}:{value:02X} for the byte that other emulators set"
            );
            SettledCheat { cheat: cheat.clone(), doubt: Some(doubt) }
        }
    }

    /// The variables whose size is known: the profile's watches, and the numbers of the mods.
    fn variables(&self) -> Vec<Range<u32>> {
        let watches = self.profile.iter().flat_map(|profile| profile.watches().values());
        let watched = watches.filter_map(|watch| {
            let (place, kind) = watch.rsplit_once(':')?;
            let bits: usize = kind.trim().get(1..)?.parse().ok()?;
            Some(extent(self.address(place).ok()?, bits / 8))
        });
        let claims = self.mods().iter().flat_map(|installed| &installed.ram);
        let of_mods = claims.map(|claim| claim.range.clone()).filter(|range| range.len() <= 4);
        watched.chain(of_mods).collect()
    }
}
