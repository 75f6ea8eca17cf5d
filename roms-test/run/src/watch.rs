//! Watches: the named values that columns and conditions are made of.

use std::sync::Arc;

use mdspiral_game::Unit;

use crate::objects::{Question, Search};
use crate::register::Register;
use crate::variable::Variable;

/// What the run itself counts.
pub(crate) const COUNTS: [(&str, Source); 4] = [
    ("frame", Source::Frame),
    ("tick", Source::Tick),
    ("cycles", Source::Cycles),
    ("lag", Source::Lag),
];
/// A trace may note its input in a column of this name, which is never compared.
const INPUT_COLUMN: &str = "buttons";

/// A named value: a column of a trace, or an operand of a condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watch {
    /// Its name, or for an operand such as `u8[player]` its text.
    pub name: String,
    /// What its values mean.
    pub unit: Unit,
    pub(crate) source: Source,
}

/// Where a watch's value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Memory(Variable),
    Register(Register),
    /// The frames since power-on.
    Frame,
    /// The ticks so far.
    Tick,
    /// The 68000's cycles since the previous row, without those spent waiting for an interrupt.
    Cycles,
    /// The frames since the previous row in which the tick counter stood still.
    Lag,
    /// `count(KIND)` or `nearest(KIND).FIELD`.
    Objects(Arc<Search>, Question),
    /// What this had on the previous row.
    Previous(Box<Source>),
}

impl Watch {
    pub(crate) fn plain(name: &str, source: Source) -> Self {
        Self { name: name.into(), unit: Unit::default(), source }
    }

    pub(crate) fn on_previous_row(&self) -> Self {
        Self {
            name: format!("prev({})", self.name),
            unit: self.unit.clone(),
            source: Source::Previous(Box::new(self.source.clone())),
        }
    }

    /// Where it is, if it is in memory.
    pub fn variable(&self) -> Option<Variable> {
        if let Source::Memory(variable) = self.source { Some(variable) } else { None }
    }
}

/// Whether a trace's column of this name has a meaning of its own, so that no watch may take it.
pub fn is_built_in_column(name: &str) -> bool {
    let mut names = COUNTS.iter().map(|(name, _)| *name).chain([INPUT_COLUMN]);
    names.any(|other| other.eq_ignore_ascii_case(name))
}
