//! Finding keys that are unknown, or that stand in the wrong table.

use mdspiral_build::Settings;
use mdspiral_game::syntax::unknown;
use serde::de::DeserializeOwned;
use serde_aux::serde_introspection::serde_introspect;
use toml::de::{DeTable, DeValue};

use super::keys::{Expect, Keys, Shot, StepKeys};

/// Where in the file a mistake is, and what it is.
type Mistake = (usize, String);

/// The first such mistake in the file.
pub(super) fn first_mistake(file: &DeTable) -> Option<Mistake> {
    let mut mistakes = unknown_keys::<Keys>(file);
    mistakes.extend(in_list_of_tables::<Expect>(file, "expect"));
    mistakes.extend(in_list_of_tables::<StepKeys>(file, "step"));
    mistakes.extend(in_list_of_tables::<Shot>(file, "screenshot"));
    let build = file.get("build").and_then(|it| it.get_ref().as_table());
    mistakes.extend(build.into_iter().flat_map(unknown_keys::<Settings>));
    mistakes.extend(strays_among_watches(file));
    mistakes.into_iter().min()
}

fn unknown_keys<Table: DeserializeOwned>(table: &DeTable) -> Vec<Mistake> {
    let known = serde_introspect::<Table>();
    let keys = table.keys().map(|key| (key.span().start, key.get_ref().as_ref()));
    let explain =
        |key| misplaced(key).unwrap_or_else(|| unknown("key", key, known.iter().copied()));
    keys.filter(|(_, key)| !known.contains(key)).map(|(at, key)| (at, explain(key))).collect()
}

fn in_list_of_tables<Table: DeserializeOwned>(file: &DeTable, name: &str) -> Vec<Mistake> {
    match file.get_key_value(name).map(|(key, value)| (key.span().start, value.get_ref())) {
        Some((_, DeValue::Array(list))) => {
            let tables = list.iter().filter_map(|item| item.get_ref().as_table());
            tables.flat_map(unknown_keys::<Table>).collect()
        }
        Some((offset, DeValue::Table(_))) => {
            vec![(offset, format!("write [[{name}]], with two brackets on each side"))]
        }
        _ => Vec::new(),
    }
}

/// Finds top-level keys that were written below `[watch]`. Their values are not `WHERE:TYPE`.
fn strays_among_watches(file: &DeTable) -> Vec<Mistake> {
    let watches = file.get("watch").and_then(|it| it.get_ref().as_table()).into_iter().flatten();
    let strays =
        watches.filter(|(_, it)| !it.get_ref().as_str().is_some_and(|it| it.contains(':')));
    strays.filter_map(|(key, _)| Some((key.span().start, misplaced(key.get_ref())?))).collect()
}

fn misplaced(key: &str) -> Option<String> {
    serde_introspect::<Keys>().contains(&key).then(|| {
        format!("`{key}` belongs above the first [table]; in TOML, what follows one is part of it")
    })
}
