//! The symbol table, which lasts from pass to pass.
//!
//! A name that is read before its definition has the value that the previous pass left. The
//! assembly has settled once every such early read has turned out right.

use rustc_hash::FxHashMap;

use super::spellings::Spellings;
use super::value::Value;
use crate::problem::Location;

/// The position of a symbol in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Label,
    Constant,
    Variable,
}

#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) value: Value,
    pub(crate) kind: Kind,
    pub(crate) location: Location,
    pub(crate) is_z80: bool,
}

struct Entry {
    spelling: u32,
    definition: Option<Definition>,
    /// Whether it belongs to one expansion of a macro.
    is_private: bool,
    has_private_namesakes: bool,
    defined_in_pass: u8,
    read_early_in_pass: u8,
}

#[derive(Default)]
pub(crate) struct SymbolTable {
    spellings: Spellings,
    entries: Vec<Entry>,
    /// By the number of the spelling.
    public: Vec<Id>,
    /// By the scope, and the public symbol of the same name.
    private: FxHashMap<(u32, Id), Id>,
    early_reads: Vec<(Id, Option<Value>)>,
    /// A symbol that lines above may have needed before anything could know of it.
    late_arrival: Option<Id>,
    /// AS keeps a symbol through passes that skip its definition, and sources rely on that.
    keeps_skipped: bool,
    pass: u8,
}

impl SymbolTable {
    pub(super) fn new(keeps_skipped: bool) -> SymbolTable {
        SymbolTable { keeps_skipped, pass: 1, ..SymbolTable::default() }
    }

    /// Counted from 1.
    pub(crate) fn pass(&self) -> u8 {
        self.pass
    }

    pub(super) fn for_next_pass(mut self) -> SymbolTable {
        for index in 0..self.entries.len() {
            if !self.outlasts_pass(&self.entries[index]) {
                self.entries[index].definition = None;
            }
        }
        self.early_reads.clear();
        SymbolTable { pass: self.pass + 1, late_arrival: None, ..self }
    }

    fn outlasts_pass(&self, entry: &Entry) -> bool {
        entry.defined_in_pass == self.pass || self.keeps_skipped && !entry.is_private
    }

    /// A symbol that was read with a wrong value, if the pass has to be repeated, and its line.
    pub(crate) fn unsettled(&self) -> Option<(&str, Location)> {
        let wrong = self.early_reads.iter().find(|(id, value)| {
            self.value(*id).filter(|_| self.outlasts_pass(self.entry(*id))) != value.as_ref()
        });
        wrong.map(|read| read.0).or(self.late_arrival).map(|id| self.describe(id))
    }

    /// A symbol that was needed for its own definition, and its line.
    pub(crate) fn circular(&self) -> Option<(&str, Location)> {
        let read = self.early_reads.iter().find(|(_, value)| *value == Some(Value::Unknown))?;
        Some(self.describe(read.0))
    }

    fn describe(&self, id: Id) -> (&str, Location) {
        (self.name(id), self.definition(id).map(|it| it.location).unwrap_or_default())
    }

    /// Calls for another pass.
    pub(super) fn arrives_late(&mut self, id: Id) {
        self.late_arrival = Some(id);
    }

    pub(super) fn find(&self, name: &str, is_case_sensitive: bool) -> Option<Id> {
        self.spellings.find(name, is_case_sensitive).map(|number| self.public[number as usize])
    }

    pub(super) fn find_or_add(&mut self, name: &str, is_case_sensitive: bool) -> Id {
        let number = self.spellings.find_or_add(name, is_case_sensitive);
        if number as usize == self.public.len() {
            let id = self.add(number, false);
            self.public.push(id);
        }
        self.public[number as usize]
    }

    fn add(&mut self, spelling: u32, is_private: bool) -> Id {
        self.entries.push(Entry {
            spelling,
            definition: None,
            is_private,
            has_private_namesakes: false,
            defined_in_pass: 0,
            read_early_in_pass: 0,
        });
        Id(self.entries.len() as u32 - 1)
    }

    pub(super) fn name(&self, id: Id) -> &str {
        self.spellings.shown(self.entry(id).spelling)
    }

    /// A symbol is shown as its definition spells it, not as its first use did.
    pub(super) fn respell(&mut self, id: Id, name: &str) {
        self.spellings.show_as(self.entry(id).spelling, name);
    }

    pub(super) fn has_private_namesakes(&self, public: Id) -> bool {
        self.entry(public).has_private_namesakes
    }

    /// The symbol of this name that a scope has given a value.
    pub(super) fn find_private(&self, scope: u32, public: Id) -> Option<Id> {
        self.private.get(&(scope, public)).copied().filter(|&id| self.value(id).is_some())
    }

    /// The symbol that a definition of a name makes in a scope.
    pub(super) fn find_or_add_private(&mut self, scope: u32, public: Id) -> Id {
        self.entry_mut(public).has_private_namesakes = true;
        let known = self.private.get(&(scope, public)).copied();
        let id = known.unwrap_or_else(|| self.add(self.entry(public).spelling, true));
        self.private.insert((scope, public), id);
        if self.value(id).is_none() {
            self.arrives_late(id);
        }
        id
    }

    /// Whether this pass has come by its definition.
    pub(super) fn is_defined(&self, id: Id) -> bool {
        self.entry(id).defined_in_pass == self.pass
    }

    pub(super) fn was_read_early(&self, id: Id) -> bool {
        self.entry(id).read_early_in_pass == self.pass
    }

    /// From this pass or an earlier one.
    pub(super) fn definition(&self, id: Id) -> Option<&Definition> {
        self.entry(id).definition.as_ref()
    }

    fn value(&self, id: Id) -> Option<&Value> {
        self.definition(id).map(|definition| &definition.value)
    }

    pub(super) fn value_mut(&mut self, id: Id) -> Option<&mut Value> {
        self.entry_mut(id).definition.as_mut().map(|definition| &mut definition.value)
    }

    /// The value for a line that depends on it.
    pub(super) fn read(&mut self, id: Id) -> Option<Value> {
        let value = self.value(id).cloned();
        if !self.is_defined(id) && !self.was_read_early(id) {
            self.entry_mut(id).read_early_in_pass = self.pass;
            self.early_reads.push((id, value.clone()));
        }
        value
    }

    /// Fails with the line of a definition that this one contradicts.
    pub(super) fn define(&mut self, id: Id, new: Definition) -> Result<(), Location> {
        if let Some(old) = self.definition(id).filter(|_| self.is_defined(id)) {
            match (old.kind, new.kind) {
                (Kind::Variable, Kind::Variable) => {}
                (Kind::Constant, Kind::Constant) if old.value == new.value => {}
                _ => return Err(old.location),
            }
        }
        let pass = self.pass;
        let entry = self.entry_mut(id);
        (entry.definition, entry.defined_in_pass) = (Some(new), pass);
        Ok(())
    }

    pub(super) fn undefine(&mut self, id: Id) {
        let entry = self.entry_mut(id);
        (entry.definition, entry.defined_in_pass) = (None, 0);
    }

    /// What this pass has defined, outside the private scopes of macros.
    pub(crate) fn public_definitions(&self) -> impl Iterator<Item = (&str, &Definition)> {
        let defined = self.public.iter().filter(|&&id| self.is_defined(id));
        defined.filter_map(|&id| Some((self.name(id), self.definition(id)?)))
    }

    fn entry(&self, id: Id) -> &Entry {
        &self.entries[id.0 as usize]
    }

    fn entry_mut(&mut self, id: Id) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }
}
