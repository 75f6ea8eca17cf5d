//! Evaluating: all that an expression can see, and what it is worth there.
//!
//! The later stages define things here and ask for values. This one knows nothing of them: it
//! cannot emit a byte or choose a line.

mod aliases;
mod definitions;
mod evaluate;
mod functions;
mod lookup;
mod names;
mod operators;
mod outside;
mod spellings;
mod symbols;
mod target;
mod value;

use std::rc::Rc;

pub(crate) use definitions::{Definitions, Function, Key, Macro, Parameter};
pub(crate) use names::is_nameless;
pub(crate) use outside::Outside;
pub(crate) use symbols::{Definition, Kind};
pub(crate) use target::Cpu;
pub(crate) use value::{Charset, Value};

use crate::diagnostics::Severity;
use crate::dialect::Dialect;
use crate::limits;
use crate::problem::{Outcome, Problem};
use crate::report::Reports;
use crate::source::Sources;
use crate::switches::Switches;
use crate::syntax::{OperandKind, Statement, is_local};
use crate::token::Token;
use evaluate::Evaluator;
use names::Names;
use outside::OutsideSymbols;

/// What an expression can ask about the line that it is on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Here {
    /// The value of `*`.
    pub(crate) address: i64,
    /// The file that is being read. Inside a macro it is the caller's, beside which paths start.
    pub(crate) file: u32,
    /// The scope of the macro whose body holds the line, and how many arguments it was given.
    pub(crate) macro_scope: Option<u32>,
    pub(crate) argument_count: usize,
}

pub(crate) struct Environment<'a> {
    // These carry what one pass has learnt into the next.
    pub(crate) dialect: Dialect,
    pub(crate) sources: Sources<'a>,
    pub(crate) names: Names,
    pub(crate) outside: Option<OutsideSymbols<'a>>,
    pub(crate) reports: Reports,

    // These start afresh with each pass.
    pub(crate) here: Here,
    pub(crate) switches: Switches,
    pub(crate) target: target::Target,
    pub(crate) macros: Definitions<Macro>,
    pub(crate) functions: Definitions<Function>,
    aliases: Definitions<str>,
    pub(crate) rs_counter: i64,
    pub(crate) section_start: i64,
    pub(crate) dependencies: lookup::Dependencies,
    /// What a constant or variable was last given, for the listing.
    pub(crate) last_assigned: Option<i64>,
    has_warned_of_padding: bool,
    lines_spent: usize,
    bytes_spent: usize,
}

impl<'a> Environment<'a> {
    pub(crate) fn new(
        dialect: Dialect,
        sources: Sources<'a>,
        host: Option<&'a dyn Outside>,
    ) -> Self {
        // Mods are written for mdspiral, where `.name` is local.
        let names = Names::new(dialect, dialect == Dialect::Asm68k && host.is_none());
        Self::begin_pass(dialect, sources, names, host.map(OutsideSymbols::new), Reports::default())
    }

    pub(crate) fn for_next_pass(self) -> Self {
        let (names, reports) = (self.names.for_next_pass(), self.reports.for_next_pass());
        Self::begin_pass(self.dialect, self.sources, names, self.outside, reports)
    }

    fn begin_pass(
        dialect: Dialect,
        sources: Sources<'a>,
        names: Names,
        outside: Option<OutsideSymbols<'a>>,
        reports: Reports,
    ) -> Self {
        Environment {
            dialect,
            sources,
            names,
            outside,
            reports,
            here: Here::default(),
            switches: Switches::new(dialect),
            target: Default::default(),
            macros: Definitions::default(),
            functions: Definitions::default(),
            aliases: Definitions::default(),
            rs_counter: 0,
            section_start: 0,
            dependencies: Default::default(),
            last_assigned: None,
            has_warned_of_padding: false,
            lines_spent: 0,
            bytes_spent: 0,
        }
    }

    pub(crate) fn into_symbols(self) -> symbols::SymbolTable {
        self.names.table
    }

    pub(crate) fn evaluate(&mut self, expression: Token) -> Outcome<Value> {
        Evaluator::new(self).evaluate(expression, false)
    }

    /// `None` while a symbol in it is unknown.
    pub(crate) fn integer(&mut self, expression: Token) -> Outcome<Option<i64>> {
        self.evaluate(expression)?.integer(&self.target.charset).map_err(|it| it.at(expression))
    }

    /// 0 while a symbol in it is unknown. Either another pass follows, or that symbol is reported.
    pub(crate) fn integer_or_zero(&mut self, expression: Token) -> Outcome<i64> {
        Ok(self.integer(expression)?.unwrap_or(0))
    }

    /// A number of things. It is 0 while unknown.
    pub(crate) fn count(&mut self, expression: Token) -> Outcome<usize> {
        let count = self.integer_or_zero(expression)?;
        let negative = |_| Problem::new(format!("this count is negative: {count}")).at(expression);
        usize::try_from(count).map_err(negative)
    }

    pub(crate) fn string(&mut self, expression: Token) -> Outcome<Rc<str>> {
        Evaluator::new(self).evaluate(expression, true)?.text().map_err(|it| it.at(expression))
    }

    /// An address as the dialect counts.
    pub(crate) fn address_value(&self, address: i64) -> Value {
        Value::Integer(self.dialect.wrap(address))
    }

    /// Defines a symbol by a directive. It is private only if `local` has declared it.
    pub(crate) fn define(&mut self, name: Token, value: Value, kind: Kind) -> Outcome {
        self.define_in(self.declaring_scope(&name), name, value, kind)
    }

    /// Defines a line's label. In a macro, AS makes every label private, and ASM68K the local ones.
    pub(crate) fn define_label(&mut self, label: Token, address: i64) -> Outcome {
        let is_private = self.dialect == Dialect::As || is_local(&label);
        let innermost = self.names.innermost_scope().filter(|_| is_private);
        let scope = self.declaring_scope(&label).or(innermost);
        self.define_in(scope, label, self.address_value(address), Kind::Label)
    }

    /// Makes a symbol's name free again.
    pub(crate) fn undefine(&mut self, name: Token) -> Outcome {
        self.remove_alias(&name);
        self.names.undefine(name, &self.switches)
    }

    fn declaring_scope(&self, name: &str) -> Option<u32> {
        self.here.macro_scope.filter(|&scope| self.names.is_declared_private(scope, name))
    }

    fn define_in(&mut self, scope: Option<u32>, name: Token, value: Value, kind: Kind) -> Outcome {
        if let (Value::Integer(number), Kind::Constant | Kind::Variable) = (&value, kind) {
            self.last_assigned = Some(*number);
        }
        let (location, is_z80) = (self.reports.location(), self.target.is_z80());
        let definition = Definition { value, kind, location, is_z80 };
        match self.dialect == Dialect::As && kind == Kind::Label && is_nameless(&name) {
            true => self.names.define_nameless(&name, definition),
            false => self.names.define(name, definition, scope, &self.switches),
        }
    }

    /// How the name of a macro, function or structure is looked up.
    pub(crate) fn key<'n>(&self, name: &'n str) -> Key<'n> {
        Key::new(name, self.definitions_ignore_case())
    }

    fn definitions_ignore_case(&self) -> bool {
        self.dialect == Dialect::Asm68k || !self.switches.case_sensitive
    }

    pub(crate) fn find_macro(&self, name: &str) -> Option<Rc<Macro>> {
        self.macros.get(self.key(name))
    }

    /// Passes on a warning, or what the source itself has to say.
    pub(crate) fn announce(&mut self, severity: Severity, problem: Problem) {
        if severity != Severity::Warning || self.switches.warnings {
            self.reports.add(severity, problem);
        }
    }

    pub(crate) fn warn(&mut self, problem: Problem) {
        self.announce(Severity::Warning, problem);
    }

    /// Many sources leave `ae-` to their build script, and without it give a ROM that does not run.
    pub(crate) fn warn_of_padding(&mut self) {
        if !self.switches.auto_even_is_chosen && !self.has_warned_of_padding {
            self.has_warned_of_padding = true;
            self.warn(Problem::new("a byte of padding is added here, and maybe further on").help(
                "choose with `opt` or `--opt`: `ae-` for no padding, as most disassemblies need, \
                 or `ae+` to keep it",
            ));
        }
    }

    /// ASM68K takes words after the operands for a comment. A missing comma looks just the same, so
    /// they earn a warning.
    pub(crate) fn drop_remark<'s>(
        &mut self,
        statement: &Statement<'s>,
        kind: OperandKind,
    ) -> Statement<'s> {
        let is_possible = self.dialect == Dialect::Asm68k && !self.switches.free_spaces;
        let Some((shorter, remark)) = is_possible.then(|| statement.split_remark(kind)).flatten()
        else {
            return *statement;
        };
        self.warn(
            Problem::new("this is taken for a comment").at(remark).help("put `;` before a comment"),
        );
        shorter
    }

    /// Counts one line's work against the limit on expansion.
    pub(crate) fn spend(&mut self, bytes: usize) -> Outcome {
        self.lines_spent += 1;
        self.bytes_spent += bytes;
        if self.lines_spent > self.sources.total_lines + limits::EXPANDED_LINES
            || self.bytes_spent > self.sources.total_bytes + limits::EXPANDED_BYTES
        {
            return Err(limits::too_much_expansion());
        }
        Ok(())
    }
}
