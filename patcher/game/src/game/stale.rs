//! Tells when symbols are from another build than the ROM.

use mdspiral_formats::Symbols;

use crate::address::{FIRST_CODE_ADDRESS, WORK_RAM, on_bus};
use crate::calls::call_counts;

/// Data can pass for one call of an address, but hardly for this many.
const CONVINCING_CALLS: usize = 2;
/// So many routines in a row do not miss their labels by the same distance by chance.
const CONVINCING_ROUTINES: usize = 8;
const LARGEST_SHIFT_BYTES: u32 = 0x1000;

/// A symbol's address is not where the ROM has that routine or variable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the symbols are from another build: they have `{name}` at ${given:06X}, but the ROM has it \
     at ${found:06X}; make them again, or overrule a wrong signature in a profile's [names]"
)]
pub struct StaleSymbols {
    name: String,
    given: u32,
    found: u32,
}

impl StaleSymbols {
    /// Notes that a signature has `found` another address for `name` than the symbols give.
    pub(super) fn of_name(symbols: &Symbols, name: &str, found: u32) -> Option<Self> {
        let (given, found) = (symbols.address(name)?, on_bus(found));
        let is_address = given.min(found) >= FIRST_CODE_ADDRESS;
        (is_address && given != found).then(|| Self { name: name.to_owned(), given, found })
    }

    /// One of these disagreements, if they show that the symbols are at fault.
    ///
    /// Where the symbols have a label for what a signature found, or the ROM calls their own address
    /// too, the signature may have taken another routine, such as another entry of the sound driver.
    /// RAM is so full of labels that a moved variable lands on one too, but it does not move alone.
    pub(super) fn by_signatures(
        symbols: &Symbols,
        disagreements: &[Self],
        rom: &[u8],
    ) -> Option<Self> {
        let is_called = |address| called_routines(rom).binary_search(&address).is_ok();
        let unlabelled = disagreements
            .iter()
            .find(|it| symbols.name_at(it.found).is_none() && !is_called(it.given));
        let mut in_ram = disagreements.iter().filter(|it| WORK_RAM.contains(&it.found));
        unlabelled.or_else(|| in_ram.nth(1)).cloned()
    }

    /// Looks for a row of routines that the ROM calls, all at one distance from their labels.
    pub(super) fn by_calls(symbols: &Symbols, rom: &[u8]) -> Option<Self> {
        if symbols.len() < CONVINCING_ROUTINES {
            return None;
        }
        let has_label = |address: u32| symbols.name_at(address).is_some();
        called_routines(rom).array_windows::<CONVINCING_ROUTINES>().find_map(|routines| {
            let found = Some(routines[0]).filter(|_| !routines.iter().any(|it| has_label(*it)))?;
            let near = found.saturating_sub(LARGEST_SHIFT_BYTES)..found + LARGEST_SHIFT_BYTES;
            let mut fitting = symbols.labels_in(near).filter(|(given, _)| {
                routines.iter().all(|routine| has_label(routine - found + given))
            });
            // Labels at regular steps, as in a table, fit at many distances and prove nothing.
            let (given, name) = fitting.next().filter(|_| fitting.next().is_none())?;
            Some(Self { name: name.to_owned(), given, found })
        })
    }
}

/// The addresses that several instructions call, in rising order.
fn called_routines(rom: &[u8]) -> Vec<u32> {
    let counts = call_counts(rom).into_iter();
    counts.filter(|(_, count)| *count >= CONVINCING_CALLS).map(|(address, _)| address).collect()
}
