//! What a profile says about a game's objects. The run layer gives these texts their meaning.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{merge, unless_empty};

/// Where a game keeps its objects, and what they are called.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectsSetup {
    /// The arrays of slots. Slots are numbered on through them, in the order of their names.
    pub tables: BTreeMap<String, ObjectTable>,
    /// Groups such as `badnik`, each a condition on an object's fields.
    pub classes: BTreeMap<String, String>,
    /// Ids by name.
    pub names: BTreeMap<String, u32>,
    /// The game's table of each id's code.
    pub code: ObjectCode,
    /// How symbols for ids begin, such as `id_`.
    pub symbol_prefixes: Vec<String>,
    /// The fields that a list of objects shows after `x` and `y`.
    pub columns: Vec<String>,
}

/// An array of slots. Every text is an expression.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectTable {
    /// The address of the first slot.
    pub first: Option<String>,
    /// The number of slots.
    pub count: Option<String>,
    /// The bytes from one slot to the next.
    pub size: Option<String>,
    /// The condition under which a slot holds an object.
    pub live: Option<String>,
    /// Each field as `OFFSET:TYPE`, or as an expression over `object`, `index` and other fields.
    pub fields: BTreeMap<String, String>,
}

/// The table of pointers through which a game runs its objects.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectCode {
    /// The address of the pointer for id 0.
    pub table: Option<String>,
    /// The lowest id that has a pointer, if that is not 0.
    pub first_id: Option<u32>,
    /// The highest id that may have one, if that is not $FF.
    pub last_id: Option<u16>,
    /// The code of objects that are not in the table, by their names. They get the ids after that.
    pub others: BTreeMap<String, String>,
}

impl ObjectsSetup {
    /// The fields that any table has.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        let names = self.tables.values().flat_map(|table| table.fields.keys());
        BTreeSet::from_iter(names.map(String::as_str)).into_iter()
    }

    /// Fills in from `base` whatever is not given here.
    pub(super) fn or(mut self, base: &Self) -> Self {
        for (name, table) in &base.tables {
            let own = self.tables.remove(name).unwrap_or_default();
            self.tables.insert(name.clone(), own.or(table));
        }
        Self {
            tables: self.tables,
            classes: merge(self.classes, &base.classes),
            names: merge(self.names, &base.names),
            code: ObjectCode {
                table: self.code.table.or_else(|| base.code.table.clone()),
                first_id: self.code.first_id.or(base.code.first_id),
                last_id: self.code.last_id.or(base.code.last_id),
                others: merge(self.code.others, &base.code.others),
            },
            symbol_prefixes: unless_empty(self.symbol_prefixes, &base.symbol_prefixes),
            columns: unless_empty(self.columns, &base.columns),
        }
    }
}

impl ObjectTable {
    fn or(self, base: &Self) -> Self {
        Self {
            first: self.first.or_else(|| base.first.clone()),
            count: self.count.or_else(|| base.count.clone()),
            size: self.size.or_else(|| base.size.clone()),
            live: self.live.or_else(|| base.live.clone()),
            fields: merge(self.fields, &base.fields),
        }
    }
}
