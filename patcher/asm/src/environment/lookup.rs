//! The value of a name: the source's own, a built-in one, or the host's.

use std::rc::Rc;

use super::Environment;
use super::symbols::{Id, Kind};
use super::value::Value;
use crate::diagnostics::Severity;
use crate::dialect::Dialect;
use crate::problem::{Outcome, Problem, ProblemKind, Vocabulary};
use crate::syntax::{Keyword, is_local};
use crate::token::Token;

/// ASM68K's names for the time of the build, at midnight on Saturday, 1 January 2000.
const CLOCK: [(&str, i64); 7] = [
    ("_year", 100),
    ("_month", 1),
    ("_day", 1),
    ("_weekday", 6),
    ("_hours", 0),
    ("_minutes", 0),
    ("_seconds", 0),
];

/// What the names that have been read had in common.
#[derive(Default)]
pub(crate) struct Dependencies {
    /// One is defined further down, or not at all.
    pub(crate) looks_ahead: bool,
    /// One is `MOMPASS`.
    pub(crate) asks_for_pass: bool,
    /// Whether this is a constant's value, in which ASM68K minds no undefined name until it is used.
    is_in_constant: bool,
    uses_valueless_constant: bool,
}

impl Environment<'_> {
    /// Reports a name that has no value, and goes on with an unknown one.
    pub(super) fn symbol(&mut self, name: Token) -> Value {
        let reading = self.names.read(&name, &self.switches);
        if let Some(value) = reading.value {
            let uses = &mut self.dependencies;
            uses.looks_ahead |= !reading.is_defined_above;
            uses.uses_valueless_constant |= value == Value::Unknown && !uses.is_in_constant;
            return value;
        }
        let other = self.built_in_symbol(&name).or_else(|| self.supplied(&name, reading.id));
        other.or_else(|| self.clock_symbol(name)).unwrap_or_else(|| self.undefined(name))
    }

    fn undefined(&mut self, name: Token) -> Value {
        self.dependencies.looks_ahead = true;
        let problem = || {
            let problem = Problem::new(format!("`{name}` is not defined")).at(name);
            problem.misspelt(name, Vocabulary::Symbols).of_kind(ProblemKind::MissingName)
        };
        match self.dependencies.is_in_constant {
            true => self.reports.defer(problem),
            false => self.reports.error_with(problem),
        }
        Value::Unknown
    }

    pub(super) fn nameless_label(&mut self, signs: Token) -> Value {
        self.names.read_nameless(&signs).unwrap_or_else(|| {
            self.reports.error_with(|| {
                let problem = Problem::new(format!("there is no nameless label for `{signs}`"));
                problem.at(signs).of_kind(ProblemKind::MissingName)
            });
            Value::Unknown
        })
    }

    fn supplied(&mut self, name: &str, id: Id) -> Option<Value> {
        let value = self.outside.as_mut().filter(|_| !is_local(name))?.value(name, id)?;
        Some(self.address_value(value.into()))
    }

    fn built_in_symbol(&mut self, name: &str) -> Option<Value> {
        Some(Value::Integer(match (self.dialect, Keyword::new(name).as_str()) {
            (Dialect::Asm68k, "narg") => self.here.argument_count as i64,
            (Dialect::Asm68k, "__rs") => self.rs_counter,
            (Dialect::As, "true") => 1,
            (Dialect::As, "false") => 0,
            (Dialect::As, "momcpu") => self.target.cpu.number(),
            (Dialect::As, "momcpuname") => return Some(Value::Text(self.target.cpu.name().into())),
            (Dialect::As, "momline") => self.reports.outermost().line.into(),
            (Dialect::As, "constpi") => return Some(Value::Float(std::f64::consts::PI)),
            (Dialect::As, "mompass") => {
                self.dependencies.asks_for_pass = true;
                self.names.table.pass().into()
            }
            _ => return None,
        }))
    }

    fn clock_symbol(&mut self, name: Token) -> Option<Value> {
        let value = self.clock_value(&name)?;
        let problem =
            Problem::new(format!("`{name}` is {value}, as a build never depends on the clock"));
        self.warn(problem.at(name).help(format!("give another value with `-D {name}=VALUE`")));
        Some(Value::Integer(value))
    }

    fn clock_value(&self, name: &str) -> Option<i64> {
        let known = CLOCK.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        known.filter(|_| self.dialect == Dialect::Asm68k).map(|&(_, value)| value)
    }

    /// The value of an ASM68K `equ`. A host wants every symbol, so with one none may lack its value.
    pub(crate) fn constant_integer(&mut self, expression: Token) -> Outcome<Option<i64>> {
        self.dependencies.is_in_constant = self.outside.is_none();
        let value = self.integer(expression);
        self.dependencies.is_in_constant = false;
        value
    }

    /// Reports the undefined names in constants, at the end of a pass: as errors if any was needed.
    pub(crate) fn report_valueless_constants(&mut self) {
        if self.dependencies.uses_valueless_constant {
            self.reports.release_deferred(Severity::Error);
        } else if self.switches.warnings {
            self.reports.release_deferred(Severity::Warning);
        }
    }

    /// Whether the constants without a value are explained by an undefined name, and unused.
    pub(crate) fn valueless_constants_are_harmless(&self) -> bool {
        self.reports.has_deferred() && !self.dependencies.uses_valueless_constant
    }

    pub(crate) fn kind_above(&mut self, name: &str) -> Option<Kind> {
        self.names.above(name, &self.switches).map(|definition| definition.kind)
    }

    /// The text of a string symbol that a line above has defined.
    pub(crate) fn text_symbol(&mut self, name: &str) -> Option<Rc<str>> {
        match &self.names.above(name, &self.switches)?.value {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// Whether a line above or the host has defined the name.
    pub(crate) fn is_defined(&mut self, name: &str) -> bool {
        self.kind_above(name).is_some() || {
            let id = self.names.public(name, &self.switches);
            self.supplied(name, id).is_some()
        }
    }

    /// What `ifdef` and `def` say. To ASM68K, a macro is a symbol too.
    pub(crate) fn is_known(&mut self, name: &str) -> bool {
        self.is_defined(name) || self.dialect == Dialect::Asm68k && self.find_macro(name).is_some()
    }

    /// Whether the name is defined above or built in.
    pub(crate) fn has_value_above(&mut self, name: &str) -> bool {
        self.is_defined(name)
            || self.built_in_symbol(name).is_some()
            || self.clock_value(name).is_some()
    }

    /// Whether a line above has used the name, which is not yet defined.
    pub(super) fn is_awaited(&mut self, name: &str) -> bool {
        let id = self.names.public(name, &self.switches);
        self.names.table.was_read_early(id) && !self.names.table.is_defined(id)
    }
}
