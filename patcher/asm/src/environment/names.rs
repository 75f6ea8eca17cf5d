//! Which symbol a name means where it stands: global, local, nameless or private to a macro.

use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Definition, Id, Kind, SymbolTable};
use super::value::Value;
use crate::dialect::Dialect;
use crate::problem::{Location, Outcome, Problem};
use crate::switches::Switches;
use crate::syntax::{is_local, is_name};
use crate::token::Token;

/// The scope through which code after an ASM68K macro reaches the local labels inside it.
const AFTER_MACRO: u32 = u32::MAX;

pub(crate) struct Names {
    pub(crate) table: SymbolTable,
    dialect: Dialect,
    /// Whether a `.name` may reach across labels, as it does in ASM68K without `opt l+`. That ends
    /// once a source defines one twice, which shows that it means them to be local.
    dots_reach_across: bool,
    scopes: Scopes,
    /// Room in which to put a local name behind its parent's.
    full_name: String,
}

/// All that starts afresh with each pass.
#[derive(Default)]
struct Scopes {
    /// The label to which local ones belong.
    parent: String,
    is_in_module: bool,
    modules: u32,
    /// The macro expansions and loops that are open, outermost first.
    open: Vec<u32>,
    opened: u32,
    /// The names that `local` has declared in each open scope, in lower case.
    declared: FxHashMap<u32, FxHashSet<String>>,
    /// How many `+` and `-` labels have gone by.
    forward_labels: usize,
    backward_labels: usize,
    last_label: Option<Id>,
}

/// What a name is worth to a line that uses it.
pub(super) struct Reading {
    pub(super) id: Id,
    pub(super) value: Option<Value>,
    pub(super) is_defined_above: bool,
}

impl Names {
    pub(super) fn new(dialect: Dialect, dots_reach_across: bool) -> Names {
        let table = SymbolTable::new(dialect == Dialect::As);
        Names {
            table,
            dialect,
            dots_reach_across,
            scopes: Scopes::default(),
            full_name: String::new(),
        }
    }

    pub(super) fn for_next_pass(self) -> Names {
        Names { table: self.table.for_next_pass(), scopes: Scopes::default(), ..self }
    }

    /// Opens the scope of a macro's expansion or a loop's round, and returns its number.
    pub(crate) fn open_scope(&mut self) -> u32 {
        self.scopes.open.push(self.scopes.opened);
        self.scopes.opened += 1;
        self.scopes.opened - 1
    }

    pub(crate) fn close_scope(&mut self) {
        if let Some(scope) = self.scopes.open.pop() {
            self.scopes.declared.remove(&scope);
        }
    }

    pub(super) fn innermost_scope(&self) -> Option<u32> {
        self.scopes.open.last().copied()
    }

    pub(crate) fn declare_private(&mut self, scope: u32, name: &str) {
        self.scopes.declared.entry(scope).or_default().insert(name.to_ascii_lowercase());
    }

    pub(super) fn is_declared_private(&self, scope: u32, name: &str) -> bool {
        self.scopes.declared.get(&scope).is_some_and(|it| it.contains(&name.to_ascii_lowercase()))
    }

    /// Within a module, global labels do not end the scope of local ones.
    pub(crate) fn set_module(&mut self, is_inside: bool) {
        let scopes = &mut self.scopes;
        (scopes.is_in_module, scopes.modules) = (is_inside, scopes.modules + 1);
        scopes.parent = format!("module{}", scopes.modules);
    }

    /// Makes local labels belong to this one from here on, if it is global.
    pub(crate) fn set_parent(&mut self, label: &str) {
        if !is_local(label) && !self.scopes.is_in_module {
            label.clone_into(&mut self.scopes.parent);
        }
    }

    /// A local name behind its parent's, and the table to look it up in.
    fn qualify<'n>(&'n mut self, name: &'n str) -> (&'n str, &'n mut SymbolTable) {
        if !is_local(name) {
            return (name, &mut self.table);
        }
        self.full_name.clone_from(&self.scopes.parent);
        self.full_name.push_str(name);
        (&self.full_name, &mut self.table)
    }

    pub(super) fn full_name<'n>(&'n mut self, name: &'n str) -> &'n str {
        self.qualify(name).0
    }

    pub(super) fn public(&mut self, name: &str, switches: &Switches) -> Id {
        let (name, table) = self.qualify(name);
        table.find_or_add(name, switches.case_sensitive)
    }

    /// The symbol of the innermost scope that has one of this name, or else the public one.
    fn resolve(&mut self, public: Id) -> Id {
        if !self.table.has_private_namesakes(public) {
            return public;
        }
        let mut scopes = self.scopes.open.iter().rev();
        match scopes.find_map(|&scope| self.table.find_private(scope, public)) {
            Some(private) => private,
            None if self.table.read(public).is_some() => public,
            None => self.table.find_private(AFTER_MACRO, public).unwrap_or(public),
        }
    }

    pub(super) fn read(&mut self, name: &str, switches: &Switches) -> Reading {
        let public = self.public(name, switches);
        let mut id = self.resolve(public);
        let mut value = self.table.read(id);
        if self.reaches_across(name, switches)
            && !self.table.is_defined(id)
            && self.table.definition(id).is_none_or(|it| it.kind == Kind::Variable)
        {
            // Only after a whole pass is it known that this label has no such name of its own.
            if self.table.pass() == 1 {
                self.table.arrives_late(id);
            } else {
                id = self.under_any_label(name, switches);
                value = self.table.read(id);
            }
        }
        Reading { id, value, is_defined_above: self.table.is_defined(id) }
    }

    fn reaches_across(&self, name: &str, switches: &Switches) -> bool {
        self.dots_reach_across && !switches.local_dots_are_chosen && name.starts_with('.')
    }

    /// The symbol that follows every definition of a dotted name. No source can spell it.
    fn under_any_label(&mut self, name: &str, switches: &Switches) -> Id {
        self.table.find_or_add(&["*", name].concat(), switches.case_sensitive)
    }

    /// The definition that a line above has given the name.
    pub(super) fn above(&mut self, name: &str, switches: &Switches) -> Option<&Definition> {
        let (name, table) = self.qualify(name);
        let public = table.find(name, switches.case_sensitive)?;
        let id = self.resolve(public);
        self.table.definition(id).filter(|_| self.table.is_defined(id))
    }

    /// With a scope, the symbol is private to it.
    pub(super) fn define(
        &mut self,
        name: Token,
        definition: Definition,
        scope: Option<u32>,
        switches: &Switches,
    ) -> Outcome {
        if !is_name(&name) {
            let problem = Problem::new(format!("`{name}` is not a valid name")).at(name);
            return Err(problem.help(match is_nameless(&name) {
                true => Dialect::As.ownership_hint(),
                false => "a name has letters, digits and `_`, and starts with no digit",
            }));
        }
        let is_label = definition.kind == Kind::Label;
        let public = self.public(&name, switches);
        let id = scope.map_or(public, |scope| self.table.find_or_add_private(scope, public));
        if is_label || switches.descope {
            self.set_parent(&name);
        }
        if scope.is_none() && !is_local(&name) {
            self.table.respell(id, &name);
        }
        self.scopes.last_label = is_label.then_some(id);
        if scope.is_some() && is_label && is_local(&name) && self.dialect == Dialect::Asm68k {
            let outside = self.table.find_or_add_private(AFTER_MACRO, public);
            self.store(outside, Definition { kind: Kind::Variable, ..definition.clone() })?;
        }
        if self.reaches_across(&name, switches) {
            let shared = self.under_any_label(&name, switches);
            if self.table.define(shared, definition.clone()).is_err() {
                self.dots_reach_across = false;
                self.table.arrives_late(id);
            }
        }
        self.store(id, definition).map_err(|problem| problem.at(name))
    }

    pub(super) fn undefine(&mut self, name: Token, switches: &Switches) -> Outcome {
        let public = self.public(&name, switches);
        let id = self.resolve(public);
        if !self.table.is_defined(id) {
            return Err(Problem::new(format!("`{name}` is not defined above")).at(name));
        }
        self.table.undefine(id);
        Ok(())
    }

    fn store(&mut self, id: Id, definition: Definition) -> Outcome {
        self.table.define(id, definition).map_err(|first| {
            Problem::new(format!("`{}` is defined twice", self.table.name(id)))
                .first_defined_at(first)
        })
    }

    /// `/` counts both as a `+` and as a `-`.
    pub(super) fn define_nameless(&mut self, label: &str, definition: Definition) -> Outcome {
        if label != "-" {
            self.scopes.forward_labels += 1;
            let id = self.nameless('+', self.scopes.forward_labels);
            self.store(id, definition.clone())?;
        }
        if label != "+" {
            self.scopes.backward_labels += 1;
            let id = self.nameless('-', self.scopes.backward_labels);
            self.store(id, definition)?;
        }
        Ok(())
    }

    /// `+` is the next nameless label, `++` the one after it; `-` is the last one.
    pub(super) fn read_nameless(&mut self, signs: &str) -> Option<Value> {
        let id = match signs.starts_with('+') {
            true => self.nameless('+', self.scopes.forward_labels + signs.len()),
            false => {
                self.nameless('-', (self.scopes.backward_labels + 1).saturating_sub(signs.len()))
            }
        };
        self.table.read(id)
    }

    fn nameless(&mut self, sign: char, number: usize) -> Id {
        self.table.find_or_add(&format!("{sign}{number}"), true)
    }

    /// Moves the last label, if it is at the odd `address`, past the byte of padding there.
    pub(crate) fn carry_label_over_padding(&mut self, address: i64) {
        if let Some(Value::Integer(value)) =
            self.scopes.last_label.and_then(|id| self.table.value_mut(id))
            && *value == address
        {
            *value = address.wrapping_add(1);
        }
    }

    /// Where the previous pass put a section. It is a forward reference like any other.
    pub(crate) fn section_start(&mut self, section: &str) -> i64 {
        let id = self.section(section);
        if let Some(Value::Integer(start)) = self.table.read(id) { start } else { 0 }
    }

    pub(crate) fn set_section_start(
        &mut self,
        section: &str,
        start: i64,
        location: Location,
    ) -> Outcome {
        let (id, value) = (self.section(section), Value::Integer(start));
        self.store(id, Definition { value, kind: Kind::Variable, location, is_z80: false })
    }

    fn section(&mut self, name: &str) -> Id {
        self.table.find_or_add(&format!("section {name}"), false)
    }
}

pub(crate) fn is_nameless(label: &str) -> bool {
    matches!(label, "+" | "-" | "/")
}
