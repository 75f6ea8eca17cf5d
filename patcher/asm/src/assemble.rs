//! The whole job: passes until no value changes, then packing, then the result.

use std::cell::RefCell;
use std::path::Path;
use std::sync::OnceLock;

use crate::assembly::{Assembly, Chunk, Symbol, SymbolKind};
use crate::diagnostics::{Diagnostics, Place};
use crate::encode::m68k::UnsizedBranches;
use crate::environment::{Definition, Environment, Kind, Outside, Value};
use crate::host::{Host, SharedHost};
use crate::layout::Run;
use crate::operations::Operations;
use crate::options::Options;
use crate::pass::{self, Product};
use crate::problem::{Location, Problem, Vocabulary};
use crate::source::{Files, MemoryFiles, Sources};
use crate::syntax::is_name;
use crate::{limits, pack, suggestions};

/// Assembles the file `entry` and all that it includes.
pub fn assemble(
    entry: &Path,
    files: &dyn Files,
    options: &Options,
) -> Result<Assembly, Diagnostics> {
    run(Sources::new(entry, files, options), options, None)
}

/// As [`assemble`], with a host that adds symbols and directives of its own.
pub fn assemble_with(
    entry: &Path,
    files: &dyn Files,
    options: &Options,
    host: &mut dyn Host,
) -> Result<Assembly, Diagnostics> {
    let host = SharedHost(RefCell::new(host));
    run(Sources::new(entry, files, options), options, Some(&host))
}

/// Assembles ASM68K source that includes no files.
pub fn assemble_text(source: &str) -> Result<Assembly, Diagnostics> {
    let entry = Path::new("source.asm");
    assemble(entry, &MemoryFiles::new().with(entry, source), &Options::default())
}

fn run<'a>(
    sources: Sources<'a>,
    options: &Options,
    host: Option<&'a SharedHost>,
) -> Result<Assembly, Diagnostics> {
    let operations = Operations::new(options.dialect);
    let mut env = Environment::new(options.dialect, sources, host.map(|it| it as &dyn Outside));
    let mut branches = UnsizedBranches::default();
    let mut product = loop {
        let product = pass::run(&mut env, &mut branches, options, &operations, host);
        if is_last_pass(&mut env) {
            break product;
        }
        env = env.for_next_pass();
    };

    if !env.reports.has_errors() {
        let runs = &mut product.layout.output.runs;
        match pack::pack(&mut env, options, std::mem::take(runs)) {
            Ok(packed) => *runs = packed,
            Err(problem) => env.reports.error(problem),
        }
    }

    let suggest = |word: &str, vocabulary| {
        let of_host = || match vocabulary {
            Vocabulary::Symbols => host?.0.borrow().similar_symbol(word),
            _ => None,
        };
        suggestions::closest(word, vocabulary, &env, &operations).or_else(of_host)
    };
    let diagnostics = env.reports.render(&env.sources, options.dialect, &suggest);
    match diagnostics.error_count() {
        0 => Ok(gather(env, options, product, diagnostics)),
        _ => Err(diagnostics),
    }
}

/// Whether every value has settled, or never will. The latter is reported.
fn is_last_pass(env: &mut Environment) -> bool {
    let table = &env.names.table;
    let ((name, location), complaint) = match (table.unsettled(), table.circular()) {
        _ if env.reports.is_aborted() => return true,
        (Some(_), _) if table.pass() < limits::PASSES => return false,
        (Some(symbol), _) => {
            (symbol, format!("has not settled after the limit of {} passes", limits::PASSES))
        }
        (None, Some(symbol))
            if !env.reports.has_errors() && !env.valueless_constants_are_harmless() =>
        {
            (symbol, "is defined in terms of itself".to_owned())
        }
        (None, _) => return true,
    };
    let problem = Problem::new(format!("the value of `{name}` {complaint}"))
        .help("a size, count or condition must not depend on a value that it changes");
    env.reports.move_to(Location { call: None, ..location });
    env.reports.error(problem.fatal());
    true
}

fn gather(
    mut env: Environment,
    options: &Options,
    product: Product,
    warnings: Diagnostics,
) -> Assembly {
    let usual_fill = pack::convention(&mut env, options).map(|convention| convention.fill);
    let Product { layout, listing } = product;
    let chunk = |Run { position, bytes, origin }| {
        let place = Place { file: env.sources.path(origin.location)?, line: origin.location.line };
        Some(Chunk { address: position as u32, bytes, place })
    };
    let chunks = layout.output.runs.into_iter().filter_map(chunk).collect();
    let (files, inputs) = (env.sources.paths(), env.sources.paths_read());
    // The text of a large source is let go before its symbols are copied.
    let table = env.into_symbols();
    Assembly {
        image: OnceLock::new(),
        fill: options.fill.or(usual_fill).unwrap_or(0),
        chunks,
        section_files: layout.files,
        symbols: table.public_definitions().filter_map(symbol).collect(),
        lines: layout.output.lines,
        files,
        listing,
        inputs,
        warnings,
    }
}

fn symbol((name, definition): (&str, &Definition)) -> Option<Symbol> {
    let Value::Integer(value) = definition.value else { return None };
    let kind = match definition.kind {
        Kind::Label if definition.is_z80 => SymbolKind::Z80Label,
        Kind::Label => SymbolKind::Label,
        Kind::Constant => SymbolKind::Constant,
        Kind::Variable => SymbolKind::Variable,
    };
    is_name(name).then(|| Symbol { name: name.to_owned(), value: value as u32, kind })
}
