//! The directives of both dialects, other than those that form blocks.

mod control;
mod data;
mod definitions;
mod messages;
mod placement;
mod processor;
mod stacks;

pub(crate) use stacks::Stacks;

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::expand::Expander;
use crate::layout::Layout;
use crate::problem::Outcome;
use crate::syntax::Statement;
use Handler::{Defines, Emits, Remembers, Steers};
use LabelUse::{Own, Placed};

/// What a directive does. Each kind is given only the part of the assembler that it works on.
#[derive(Clone, Copy)]
pub(crate) enum Handler {
    Defines(fn(&mut Environment, &Statement) -> Outcome),
    Remembers(fn(&mut Stacks, &mut Environment, &Statement) -> Outcome),
    Emits(fn(&mut Layout, &mut Environment, &Statement) -> Outcome),
    Steers(fn(&mut Expander, &mut Environment, &Statement) -> Outcome),
}

/// What becomes of the label on a directive's line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelUse {
    /// It gets the current address first.
    Placed,
    /// The directive sees to it.
    Own,
}

type Entry = (&'static str, LabelUse, Handler);

/// For directives that only lay out a printed listing, or feed a linker.
const IGNORED: Handler = Defines(|_, _| Ok(()));

const COMMON: &[Entry] = &[
    ("dc", Own, Emits(data::constants)),
    ("dcb", Own, Emits(data::block)),
    ("ds", Own, Emits(data::space)),
    ("equ", Own, Defines(definitions::constant)),
    ("set", Own, Defines(definitions::variable)),
    ("reg", Own, Defines(definitions::register_alias)),
    ("org", Own, Emits(placement::origin)),
    ("even", Own, Emits(placement::even)),
    ("align", Placed, Emits(placement::align)),
    ("cnop", Placed, Emits(placement::cnop)),
    ("include", Placed, Steers(control::include)),
    ("shift", Placed, Steers(|expander, _, _| expander.shift_arguments())),
    ("end", Placed, Steers(control::end)),
];

const ASM68K: &[Entry] = &[
    ("=", Own, Defines(definitions::variable)),
    (":=", Own, Defines(definitions::variable)),
    ("==", Own, Defines(definitions::constant)),
    ("equs", Own, Defines(definitions::string)),
    ("equr", Own, Defines(definitions::register_alias)),
    ("substr", Own, Defines(definitions::substring)),
    ("pushp", Placed, Remembers(stacks::push_string)),
    ("popp", Placed, Remembers(stacks::pop_string)),
    ("rs", Own, Defines(definitions::reserve)),
    ("rsset", Placed, Defines(definitions::set_counter)),
    ("rsreset", Placed, Defines(definitions::set_counter)),
    ("incbin", Placed, Emits(data::binary)),
    ("hex", Placed, Emits(data::hexadecimal)),
    ("data", Placed, Emits(data::wide)),
    ("datasize", Placed, Emits(data::wide_size)),
    ("obj", Placed, Emits(placement::begin_phase)),
    ("objend", Placed, Emits(placement::end_phase)),
    ("group", Own, Emits(placement::group)),
    ("section", Own, Emits(placement::section)),
    ("pushs", Placed, Emits(placement::push_section)),
    ("pops", Placed, Emits(placement::pop_section)),
    ("mexit", Placed, Steers(|expander, env, _| expander.exit_macro(env))),
    ("local", Placed, Defines(control::local)),
    ("purge", Placed, Defines(control::purge)),
    ("disable", Placed, Defines(control::disable)),
    ("module", Placed, Defines(control::module)),
    ("modend", Placed, Defines(control::module_end)),
    ("opt", Placed, Defines(control::options)),
    ("pusho", Placed, Remembers(stacks::push_options)),
    ("popo", Placed, Remembers(stacks::pop_options)),
    ("inform", Placed, Defines(messages::inform)),
    ("fail", Placed, Defines(messages::error)),
    ("list", Placed, IGNORED),
    ("nolist", Placed, IGNORED),
    ("xdef", Placed, IGNORED),
    ("global", Placed, IGNORED),
    ("public", Placed, IGNORED),
];

const AS: &[Entry] = &[
    ("=", Own, Defines(definitions::constant)),
    (":=", Own, Defines(definitions::variable)),
    ("eval", Own, Defines(definitions::variable)),
    ("label", Own, Defines(definitions::label)),
    ("function", Own, Defines(definitions::function)),
    ("enum", Placed, Remembers(stacks::enumerate)),
    ("nextenum", Placed, Remembers(stacks::enumerate_on)),
    ("enumconf", Placed, Remembers(stacks::configure_enumeration)),
    ("pushv", Placed, Remembers(stacks::push_values)),
    ("popv", Placed, Remembers(stacks::pop_values)),
    ("struct", Own, Emits(placement::begin_structure)),
    ("endstruct", Own, Emits(placement::end_structure)),
    ("binclude", Placed, Emits(data::binary)),
    ("db", Placed, Emits(data::intel_bytes)),
    ("dw", Placed, Emits(data::intel_words)),
    ("dd", Placed, Emits(data::intel_longs)),
    ("phase", Placed, Emits(placement::begin_phase)),
    ("dephase", Placed, Emits(placement::end_phase)),
    ("exitm", Placed, Steers(|expander, env, _| expander.exit_macro(env))),
    ("cpu", Placed, Emits(processor::cpu)),
    ("padding", Placed, Defines(processor::padding)),
    ("save", Placed, Defines(processor::save)),
    ("restore", Placed, Emits(processor::restore)),
    ("charset", Placed, Defines(processor::charset)),
    ("codepage", Placed, Defines(processor::code_page)),
    ("message", Placed, Defines(messages::message)),
    ("warning", Placed, Defines(messages::warning)),
    ("error", Placed, Defines(messages::error)),
    ("fatal", Placed, Defines(messages::error)),
    ("listing", Placed, IGNORED),
    ("macexp", Placed, IGNORED),
    ("page", Placed, IGNORED),
    ("newpage", Placed, IGNORED),
    ("title", Placed, IGNORED),
    ("supmode", Placed, IGNORED),
    ("relaxed", Placed, IGNORED),
    ("shared", Placed, IGNORED),
];

pub(crate) fn of(dialect: Dialect) -> impl Iterator<Item = &'static Entry> {
    COMMON.iter().chain(if dialect == Dialect::As { AS } else { ASM68K })
}

/// The dialect that has this directive, if the other does not.
pub(crate) fn only_dialect_of(name: &str) -> Option<Dialect> {
    let is_in = |entries: &[Entry]| entries.iter().any(|entry| entry.0.eq_ignore_ascii_case(name));
    match (is_in(ASM68K), is_in(AS)) {
        (true, false) => Some(Dialect::Asm68k),
        (false, true) => Some(Dialect::As),
        _ => None,
    }
}
