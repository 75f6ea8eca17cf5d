//! Objects' ids, with their names and their code.

use std::collections::BTreeMap;

use mdspiral_game::address::{FIRST_CODE_ADDRESS, long_at, on_bus};
use mdspiral_game::syntax::Cause;
use mdspiral_game::{Game, ObjectsSetup};

/// In a game's own data an id is a byte.
const LAST_ID: u16 = 0xFF;
const POINTER_BYTES: u32 = 4;

pub(super) struct Ids {
    names: BTreeMap<u32, String>,
    of_profile: BTreeMap<String, u32>,
    /// The lowest id of each address of code, by rising address.
    code: Vec<(u32, u32)>,
    symbol_prefixes: Vec<String>,
}

impl Ids {
    pub(super) fn new(game: &Game, setup: &ObjectsSetup) -> Result<Self, Cause> {
        let mut of_profile = setup.names.clone();
        let mut code = code_of_ids(game, setup)?;
        for ((name, label), id) in setup.code.others.iter().zip(first_extra_id(setup)..) {
            of_profile.insert(name.clone(), id);
            code.extend(game.address(label).map(|address| (address, id)));
        }
        code.sort_unstable();
        code.dedup_by_key(|(address, _)| *address);

        let labels = code.iter().filter(|_| game.has_given_symbols());
        let labels = labels.filter_map(|&(at, id)| Some((id, game.symbols().name_at(at)?.into())));
        let mut ids = Self {
            names: labels.collect(),
            of_profile,
            code,
            symbol_prefixes: setup.symbol_prefixes.clone(),
        };
        // A hack may have renumbered its objects, and then its symbols know better.
        for name in ids.of_profile.keys() {
            if let Some(id) = ids.named(name, game) {
                ids.names.insert(id, name.clone());
            }
        }
        Ok(ids)
    }

    pub(super) fn name(&self, id: u32) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    /// The id for a name in the profile, a symbol such as `id_Motobug`, or the label of the code.
    pub(super) fn named(&self, name: &str, game: &Game) -> Option<u32> {
        let of_profile = self.of_profile.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        let of_profile = of_profile.map(|(_, &id)| id);
        let of_label = game.symbols().address(name).and_then(|address| {
            let found = self.code.binary_search_by_key(&address, |&(address, _)| address);
            found.ok().map(|index| self.code[index].1)
        });
        let of_equate = self.symbol_prefixes.iter().find_map(|prefix| {
            let has_prefix =
                name.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
            let symbol = if has_prefix { name.into() } else { format!("{prefix}{name}") };
            game.symbols().value(&symbol).filter(|&id| id <= LAST_ID.into())
        });
        of_label.or(of_profile).or(of_equate)
    }

    /// An object's routines follow its entry, so the code belongs to the last entry before it.
    pub(super) fn of_code(&self, address: u32) -> u32 {
        let entries = self.code.partition_point(|&(entry, _)| entry <= on_bus(address));
        self.code.get(entries.saturating_sub(1)).map_or(0, |&(_, id)| id)
    }
}

/// The objects that a game's table of code leaves out get the ids from here on.
fn first_extra_id(setup: &ObjectsSetup) -> u32 {
    u32::from(setup.code.last_id.unwrap_or(LAST_ID)) + 1
}

/// The game's table as far as it holds addresses of code, since hacks make it longer.
fn code_of_ids(game: &Game, setup: &ObjectsSetup) -> Result<Vec<(u32, u32)>, Cause> {
    let table = match setup.code.table.as_deref().map(|text| game.address(text)) {
        Some(Ok(table)) => table,
        Some(Err(error)) if setup.field_names().any(|name| name == "code") => {
            return Err(error.to_string());
        }
        _ => return Ok(Vec::new()),
    };
    let rom = game.rom().bytes();
    let entry = |id| {
        let address = on_bus(long_at(rom, table + id * POINTER_BYTES)?);
        let is_code =
            address.is_multiple_of(2) && (FIRST_CODE_ADDRESS..rom.len() as u32).contains(&address);
        is_code.then_some((address, id))
    };
    Ok((setup.code.first_id.unwrap_or(0)..first_extra_id(setup)).map_while(entry).collect())
}
