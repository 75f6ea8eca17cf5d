//! The names that expressions may use in a game.

use mdspiral_game::{Game, NameError};

use super::Clock;
use crate::expression::{Expression, Scope};
use crate::syntax::{Cause, unknown};
use crate::watch::{Source, Variable, Watch};

const BUILT_IN: [(&str, Source); 4] = [
    ("frame", Source::Frame),
    ("tick", Source::Tick),
    ("cycles", Source::Cycles),
    ("lag", Source::Lag),
];

/// The user's watches, then the profile's, then the built-in ones.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub(super) game: &'a Game,
    pub(super) watches: &'a [Watch],
    /// Once there are rows, the clock's name means their first column, whatever the profile says.
    pub(super) clock: Option<Clock>,
    /// The value of `level`, while a level is being chosen.
    pub(super) level: Option<i64>,
}

impl<'a> Names<'a> {
    /// What the profile's own conditions see, so that no watch of the user's can upset them.
    pub(super) fn of_profile(game: &'a Game) -> Self {
        Self { game, watches: &[], clock: None, level: None }
    }

    /// The watch with this name, as it is properly spelt.
    pub(super) fn watch(&self, name: &str) -> Result<Watch, Cause> {
        let is_it = |other: &str| other.eq_ignore_ascii_case(name);
        if let Some(clock) = self.clock.filter(|clock| is_it(clock.name())) {
            return Ok(Watch { name: clock.name().into(), source: clock.source() });
        }
        if let Some(watch) = self.watches.iter().find(|watch| is_it(&watch.name)) {
            return Ok(watch.clone());
        }
        if let Some((name, place)) = self.of_the_profile().find(|(other, _)| is_it(other)) {
            let watch = Watch::new(name, place, self);
            return watch.map_err(|cause| format!("the profile's `{name}` is `{place}`: {cause}"));
        }
        let built_in = BUILT_IN.iter().find(|(other, _)| is_it(other));
        let watch = built_in.map(|&(name, source)| Watch { name: name.into(), source });
        watch.ok_or_else(|| self.why_unknown(name))
    }

    /// Reads `WHERE:TYPE`, or the name of a watch in memory.
    pub(super) fn variable(&self, text: &str) -> Result<Variable, Cause> {
        if !crate::syntax::is_name(text.trim()) {
            return Variable::parse(text, self);
        }
        self.watch(text.trim())?.source.variable().ok_or_else(|| "it is not in memory".into())
    }

    fn of_the_profile(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let watches = self.game.profile().into_iter().flat_map(|profile| profile.watches());
        watches.map(|(name, place)| (name.as_str(), place.as_str()))
    }

    fn why_unknown(&self, name: &str) -> Cause {
        if self.game.address(name).is_ok() {
            return format!(
                "`{name}` is an address, so it needs a type: \
                 u16[{name}] in an expression, NAME={name}:u16 as a watch"
            );
        }
        let mut known: Vec<&str> = self.watches.iter().map(Watch::name).collect();
        known.extend(self.of_the_profile().map(|(name, _)| name));
        known.extend(BUILT_IN.map(|(name, _)| name));
        known.sort_unstable();
        known.dedup();
        unknown("name", name, known)
    }
}

impl Scope for Names<'_> {
    fn value(&self, name: &str) -> Result<Expression, Cause> {
        match self.level.filter(|_| name == "level") {
            Some(level) => Ok(Expression::Number(level)),
            None => self.watch(name).map(|it| Expression::Sampled(it.source, it.name.into())),
        }
    }

    fn address(&self, name: &str) -> Result<u32, Cause> {
        self.game.address(name).map_err(|error| {
            let is_hexadecimal = name.len() >= 4 && name.chars().all(|c| c.is_ascii_hexdigit());
            match error {
                _ if is_hexadecimal => format!("{error}; did you mean 0x{name}?"),
                NameError::Unknown { similar: None, .. } => {
                    format!("{error}; a disassembly's names come from the `symbols` option")
                }
                _ => error.to_string(),
            }
        })
    }
}
