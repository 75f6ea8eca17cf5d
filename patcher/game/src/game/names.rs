//! Gives a profile's names their values in one ROM.

use std::collections::BTreeMap;

use mdspiral_formats::Symbols;

use super::StaleSymbols;
use crate::address::{on_bus, sign_extend_ram};
use crate::expression::Formula;
use crate::profile::Definition;
use crate::signature::{Known, Signature};

/// How long a chain of names that are defined by each other may be.
const MAX_DEPTH: usize = 200;
const CANDIDATES_SHOWN: usize = 6;

pub(super) type Values = BTreeMap<String, Result<u32, NameError>>;

/// A name has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// The text is no expression of names and numbers.
    #[error("{0}")]
    Malformed(String),
    /// Neither the profile nor the symbols have the name.
    #[error("unknown name `{name}`{}", suggest(.similar))]
    Unknown {
        /// The name.
        name: String,
        /// A known name that is spelt much like it.
        similar: Option<String>,
    },
    /// The profile has the name, but a signature matches nowhere or gives several values.
    #[error("{}; {}", failure(name, signature_of, candidates), how_to_supply(name))]
    NotFound {
        /// The name.
        name: String,
        /// Whose signature failed: the name's own, or that of one by which it is found.
        signature_of: String,
        /// The values that it gave.
        candidates: Vec<u32>,
    },
    /// The profile defines the name by way of itself.
    #[error("the profile defines `{0}` by itself, or through more than {MAX_DEPTH} other names")]
    Circular(String),
}

fn suggest(similar: &Option<String>) -> String {
    similar.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// Advice on a name that was not found.
pub fn how_to_supply(name: &str) -> String {
    format!("supply it with --symbols FILE, in which a line `{name} = $VALUE` is enough")
}

fn failure(name: &str, signature_of: &str, candidates: &[u32]) -> String {
    let signature = match name == signature_of {
        true => "its signature".to_owned(),
        false => format!("the signature of `{signature_of}`, on which it depends,"),
    };
    let shown = candidates.iter().take(CANDIDATES_SHOWN).map(|v| format!("${:X}", on_bus(*v)));
    let others = (candidates.len() > CANDIDATES_SHOWN).then(|| "others".to_owned());
    match &shown.chain(others).collect::<Vec<_>>()[..] {
        [] => format!("`{name}` is not found: {signature} matches nothing"),
        values => format!("`{name}` is not found: {signature} could mean {}", values.join(" or ")),
    }
}

impl NameError {
    /// The message without advice, if it is a signature that failed.
    pub fn failed_signature(&self) -> Option<String> {
        let Self::NotFound { name, signature_of, candidates } = self else { return None };
        Some(failure(name, signature_of, candidates))
    }

    /// This failure as that of a name that depends on it.
    fn passed_on_to(mut self, dependant: &str) -> Self {
        if let Self::NotFound { name, .. } = &mut self {
            dependant.clone_into(name);
        }
        self
    }

    pub(super) fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::Unknown { name: name.to_owned(), similar: crate::spelling::most_similar(name, known) }
    }
}

impl From<String> for NameError {
    fn from(cause: String) -> Self {
        Self::Malformed(cause)
    }
}

/// The value of each name, and a symbol that the signatures show to be stale.
pub(super) fn resolve(
    definitions: &BTreeMap<String, Definition>,
    symbols: &Symbols,
    embedded: &Symbols,
    rom: &[u8],
) -> (Values, Option<StaleSymbols>) {
    let mut resolver = Resolver {
        definitions,
        symbols,
        embedded,
        rom,
        values: Values::new(),
        depth: 0,
        disagreements: Vec::new(),
    };
    for name in definitions.keys() {
        // A failure is kept, and matters only to whoever asks for that name.
        let _ = resolver.value(name);
    }
    (resolver.values, StaleSymbols::by_signatures(symbols, &resolver.disagreements, rom))
}

struct Resolver<'a> {
    definitions: &'a BTreeMap<String, Definition>,
    symbols: &'a Symbols,
    /// The table inside the ROM.
    embedded: &'a Symbols,
    rom: &'a [u8],
    values: Values,
    depth: usize,
    disagreements: Vec<StaleSymbols>,
}

impl Resolver<'_> {
    fn value(&mut self, name: &str) -> Result<u32, NameError> {
        if let Some(value) = self.values.get(name) {
            return value.clone();
        }
        let Some(definition) = self.definitions.get(name) else {
            let known = self.definitions.keys().map(String::as_str);
            return self.symbols.value(name).ok_or_else(|| NameError::unknown(name, known));
        };
        // A definition that leads back to this name finds this error in place of a value.
        let circular = Err(NameError::Circular(name.to_owned()));
        self.values.insert(name.to_owned(), circular.clone());
        if self.depth == MAX_DEPTH {
            return circular;
        }
        self.depth += 1;
        let value =
            self.work_out(name, definition).map(sign_extend_ram).map_err(|e| e.passed_on_to(name));
        self.depth -= 1;
        self.values.insert(name.to_owned(), value.clone());
        value
    }

    fn work_out(&mut self, name: &str, definition: &Definition) -> Result<u32, NameError> {
        let aliases = || std::iter::once(name).chain(definition.symbols.iter().map(|s| &**s));
        let Some((alias, given)) = aliases().find_map(|it| Some((it, self.symbols.value(it)?)))
        else {
            // Only routines, whose names start with a capital: a variable may have another size.
            let embedded = self.embedded;
            let routines = aliases().filter(|_| name.starts_with(char::is_uppercase));
            let mut labels = routines.filter_map(|alias| embedded.value(alias));
            let found = self.look_in_rom(name, definition).or_else(|it| labels.next().ok_or(it));
            return match (found, &definition.otherwise) {
                (Err(_), Some(otherwise)) => self.evaluate(otherwise),
                (found, _) => found,
            };
        };
        // Names that depend on this one may be needed to check it.
        self.values.insert(name.to_owned(), Ok(sign_extend_ram(given)));
        if !definition.signatures.is_empty()
            && let Ok(found) = self.look_in_rom(name, definition)
        {
            self.disagreements.extend(StaleSymbols::of_name(self.symbols, alias, found));
        }
        Ok(given)
    }

    /// Values wrap at 32 bits, as on the 68000.
    fn evaluate(&mut self, formula: &Formula) -> Result<u32, NameError> {
        Ok(formula.constant(|name| self.value(name).map(i64::from))? as u32)
    }

    fn look_in_rom(&mut self, name: &str, definition: &Definition) -> Result<u32, NameError> {
        let at = definition.at.as_ref().map(|at| self.evaluate(at)).transpose()?;
        if let Some(value) = at.filter(|_| definition.signatures.is_empty()) {
            return Ok(value);
        }
        let mut candidates = Vec::new();
        for signature in &definition.signatures {
            match self.results(signature, at)?[..] {
                [] => {}
                [value] => return Ok(value),
                ref several => candidates = several.to_vec(),
            }
        }
        Err(NameError::NotFound {
            name: name.to_owned(),
            signature_of: name.to_owned(),
            candidates,
        })
    }

    fn results(&mut self, signature: &Signature, at: Option<u32>) -> Result<Vec<u32>, NameError> {
        let known = signature.names().into_iter().map(|n| Ok((n.to_owned(), self.value(n)?)));
        let known = known.collect::<Result<Known, NameError>>()?;
        Ok(match at {
            Some(address) => Vec::from_iter(signature.match_at(self.rom, on_bus(address), &known)),
            None => Vec::from_iter(signature.search(self.rom, &known)),
        })
    }
}
