//! A game's objects, read from its memory as the profile describes them.

mod formula;
mod ids;
mod listing;
mod query;

use std::sync::Arc;

use mdspiral_game::expression::{Expression, number};
use mdspiral_game::syntax::{Cause, unknown};
use mdspiral_game::{Game, ObjectsSetup, Unit};

use self::formula::{Scope, Slot, SlotFormula};
use self::ids::Ids;
pub use self::listing::ListedObject;
pub(crate) use self::listing::Listing;
pub(crate) use self::query::{LatestSearch, Question, Search};
use crate::console::Console;

/// A table's count may come from RAM, which holds anything until a level has loaded.
const MAX_SLOTS: i64 = 1024;
/// The size of the fields `x` and `y`.
const POSITION_BITS: u32 = 32;

/// How to read the objects of one game. It comes from [`Session::objects`](crate::Session::objects).
pub struct Objects {
    game: Arc<Game>,
    setup: ObjectsSetup,
    ids: Ids,
    /// In the profile's order. One that needs a name which this ROM lacks is the cause of that.
    tables: Vec<Result<Table, Cause>>,
    position_unit: Unit,
}

struct Table {
    first: SlotFormula,
    count: SlotFormula,
    size: SlotFormula,
    live: SlotFormula,
    id: SlotFormula,
    position: [SlotFormula; 2],
}

/// A number that every object has: a field, or whether it is of some kind.
#[derive(Clone)]
pub struct Property {
    /// One for each table.
    formulas: Vec<SlotFormula>,
}

/// A live object.
pub struct Object<'a, C> {
    objects: &'a Objects,
    console: &'a C,
    table: &'a Table,
    table_index: usize,
    slot: Slot,
    number: u32,
}

impl Objects {
    pub(crate) fn new(game: &Arc<Game>) -> Result<Self, Cause> {
        let setup = game.profile().map(|it| it.objects()).filter(|it| !it.tables.is_empty());
        let setup = setup
            .ok_or_else(|| format!("no profile describes the objects of {}", game.description()))?;
        let mut objects = Self {
            game: game.clone(),
            setup: setup.clone(),
            ids: Ids::new(game, setup)?,
            tables: Vec::new(),
            position_unit: game.units().of_watch("x", POSITION_BITS),
        };
        let tables: Vec<_> = objects.scopes().map(|scope| Table::new(&scope)).collect();
        if tables.iter().all(Result::is_err) {
            return Err(tables.into_iter().find_map(Result::err).unwrap_or_default());
        }
        objects.tables = tables;
        Ok(objects)
    }

    /// The objects that exist now, by rising slot.
    pub fn live<'a, C: Console>(&'a self, console: &'a C) -> impl Iterator<Item = Object<'a, C>> {
        self.live_in(console, |_| true)
    }

    /// Those of one kind.
    pub fn of_kind<'a, C: Console>(
        &'a self,
        kind: &'a Property,
        console: &'a C,
    ) -> impl Iterator<Item = Object<'a, C>> {
        self.live_in(console, |table| kind.may_hold_in(table)).filter(|object| object.is(kind))
    }

    /// Looks up a class such as `badnik`, an id, or an object's name in the profile or the symbols.
    pub fn kind(&self, text: &str) -> Result<Property, Cause> {
        let class = self.setup.classes.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let condition = match (class, number(text).or_else(|| self.ids.named(text, &self.game))) {
            (Some((_, condition)), _) => condition.clone(),
            (None, Some(id)) => format!("id == {id}"),
            (None, None) => return Err(self.why_no_kind(text)),
        };
        let kind = self.property(|scope| scope.compile(&condition))?;
        let mut tables = self.tables.iter().enumerate();
        let unreadable =
            tables.find_map(|(at, it)| it.as_ref().err().filter(|_| kind.may_hold_in(at)));
        unreadable.cloned().map_or(Ok(kind), Err)
    }

    /// Looks up a field such as `x_vel`. It is 0 for the objects of a table that lacks it.
    pub fn field(&self, name: &str) -> Result<Property, Cause> {
        if !self.setup.field_names().any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(unknown("field", name, self.setup.field_names()));
        }
        self.property(|scope| scope.compile(&name.to_ascii_lowercase()))
    }

    /// The names of the classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.setup.classes.keys().map(String::as_str)
    }

    /// What the profile or the symbols call the objects with this id.
    pub fn name(&self, id: u32) -> Option<&str> {
        self.ids.name(id)
    }

    /// Why some objects cannot be seen in this ROM.
    pub fn gaps(&self) -> impl Iterator<Item = &Cause> {
        self.tables.iter().filter_map(|table| table.as_ref().err())
    }

    fn live_in<'a, C: Console>(
        &'a self,
        console: &'a C,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Object<'a, C>> {
        let tables = self.tables.iter().enumerate();
        let tables = tables.filter_map(|(index, table)| Some((index, table.as_ref().ok()?)));
        let mut next_number = 0;
        tables.flat_map(move |(table_index, table)| {
            let value = move |formula, slot| formula::value(formula, slot, &self.ids, console);
            let [first, size] = [&table.first, &table.size].map(|it| value(it, Slot::NONE) as u32);
            let count = value(&table.count, Slot::NONE).clamp(0, MAX_SLOTS) as u32;
            let first_number = next_number;
            next_number += count;
            (0..if is_wanted(table_index) { count } else { 0 })
                .map(move |index| Slot {
                    address: first.wrapping_add(index.wrapping_mul(size)),
                    index,
                })
                .filter(move |&slot| value(&table.live, slot) != 0)
                .map(move |slot| {
                    let number = first_number + slot.index;
                    Object { objects: self, console, table, table_index, slot, number }
                })
        })
    }

    fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
        let Self { game, setup, ids, .. } = self;
        setup.tables.iter().map(|(name, table)| Scope { game, setup, ids, name, table })
    }

    fn property(
        &self,
        compile: impl Fn(&Scope) -> Result<SlotFormula, Cause>,
    ) -> Result<Property, Cause> {
        Ok(Property { formulas: self.scopes().map(|it| compile(&it)).collect::<Result<_, _>>()? })
    }

    fn why_no_kind(&self, text: &str) -> Cause {
        let names = self.setup.names.keys().map(String::as_str);
        let cause = unknown("kind of object", text, self.classes().chain(names));
        if cause.contains(';') {
            return cause;
        }
        let classes = Vec::from_iter(self.classes()).join(", ");
        format!(
            "{cause}; a kind is an id, a name from the profile or the symbols, or one of {classes}"
        )
    }
}

impl Table {
    fn new(scope: &Scope) -> Result<Self, Cause> {
        let Scope { name, table, .. } = scope;
        let part = |key: &str, text: Option<&str>| {
            let text =
                text.ok_or_else(|| format!("the profile's objects `{name}` have no `{key}`"))?;
            scope.compile(text)
        };
        let field = |key| part(key, table.fields.contains_key(key).then_some(key));
        Ok(Self {
            first: part("first", table.first.as_deref())?,
            count: part("count", table.count.as_deref())?,
            size: part("size", table.size.as_deref())?,
            live: scope.compile(table.live.as_deref().unwrap_or("1"))?,
            id: field("id")?,
            position: [field("x")?, field("y")?],
        })
    }
}

impl Property {
    fn may_hold_in(&self, table_index: usize) -> bool {
        self.formulas[table_index] != Expression::Number(0)
    }
}

impl<C: Console> Object<'_, C> {
    /// Its slot. Slots are numbered from 0, on through the profile's tables.
    pub fn slot(&self) -> u32 {
        self.number
    }

    /// Its id.
    pub fn id(&self) -> u32 {
        self.value(&self.table.id) as u32
    }

    /// Its place in the level, in pixels.
    pub fn position(&self) -> [i32; 2] {
        self.table.position.each_ref().map(|it| self.objects.position_unit.whole(self.value(it)))
    }

    /// The value of a field.
    pub fn get(&self, field: &Property) -> i64 {
        self.value(&field.formulas[self.table_index])
    }

    /// Whether it is of a kind.
    pub fn is(&self, kind: &Property) -> bool {
        self.get(kind) != 0
    }

    fn value(&self, formula: &SlotFormula) -> i64 {
        formula::value(formula, self.slot, &self.objects.ids, self.console)
    }
}
