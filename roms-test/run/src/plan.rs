//! A setup with every name looked up: what a session samples, and how it gets going.

use std::collections::HashSet;

use mdspiral_emu::FaultKind;
use mdspiral_game::syntax::{SyntaxError, is_name};

use crate::boot::Boot;
use crate::clock::Clock;
use crate::console::Console;
use crate::halt::traps_named;
use crate::names::{Names, Vocabulary};
use crate::setup::{Blame, Setting, Setup, SetupError};
use crate::variable::Variable;
use crate::watch::{Source, Watch};

/// What stays the same throughout a session, and is shared by its clones.
pub(crate) struct Plan {
    pub(crate) clock: Clock,
    pub(crate) vocabulary: Vocabulary,
    /// The clock's comes first.
    pub(crate) columns: Vec<Watch>,
    /// The tick counter, or why there is none. A run by frames can do without.
    pub(crate) counter: Result<Variable, SetupError>,
    pub(crate) boot: Boot,
    /// The profile's `x` and `y`.
    pub(crate) player: Option<[Watch; 2]>,
    /// The traps that the game handles on purpose.
    pub(crate) allowed: Vec<FaultKind>,
}

/// The columns so far.
struct Columns {
    watches: Vec<Watch>,
    lower_case_names: HashSet<String>,
}

impl Plan {
    pub(crate) fn new(setup: &Setup, console: &dyn Console) -> Result<Self, SetupError> {
        let mut vocabulary = Vocabulary::new(setup.game.clone());
        let defined = setup.parse_all(Setting::Watch, |it| define(it, &mut vocabulary, console))?;
        let mut columns = Columns::new(setup.clock);
        let chosen = setup.parse_all(Setting::Column, |text| {
            let name = define(text, &mut vocabulary, console)?;
            columns.add(&name, vocabulary.for_rows(console, setup.clock))
        })?;
        if chosen.is_empty() {
            let names = vocabulary.for_rows(console, setup.clock);
            columns.add_defaults(&defined, names).map_err(Blame::Profile.of())?;
        }
        let counter = setup.parse(Setting::Tick, |text| {
            let variable = vocabulary.for_boot(console).variable(text);
            variable.map_err(|cause| SyntaxError::new("tick counter", text, cause))
        })?;
        let [x, y] = ["x", "y"].map(|name| vocabulary.for_profile(console).watch(name).ok());
        let plan = Self {
            player: x.zip(y).map(Into::into),
            clock: setup.clock,
            columns: columns.watches,
            counter: counter
                .map_or_else(|| counter_of_profile(vocabulary.for_profile(console)), Ok),
            boot: Boot::new(setup, &vocabulary, console)?,
            allowed: setup.parse_all(Setting::Allow, traps_named)?.concat(),
            vocabulary,
        };
        plan.columns.iter().try_for_each(|column| plan.check_readable(&column.source))?;
        Ok(plan)
    }

    /// Ticks and lag need a counter.
    pub(crate) fn check_readable(&self, source: &Source) -> Result<(), SetupError> {
        match source {
            Source::Tick | Source::Lag => self.counter.clone().map(drop),
            Source::Previous(inner) => self.check_readable(inner),
            _ => Ok(()),
        }
    }
}

impl Columns {
    fn new(clock: Clock) -> Self {
        let source = if clock == Clock::Ticks { Source::Tick } else { Source::Frame };
        let watches = vec![Watch::plain(clock.name(), source)];
        Self { watches, lower_case_names: [clock.name().into()].into() }
    }

    fn add(&mut self, name: &str, names: Names) -> Result<(), SyntaxError> {
        let mistake = |cause| SyntaxError::new("watch", name, cause);
        let watch = names.watch(name).map_err(mistake)?;
        if !self.lower_case_names.insert(name.to_ascii_lowercase()) {
            return Err(mistake(format!("there is already a column named `{}`", watch.name)));
        }
        self.watches.push(watch);
        Ok(())
    }

    /// The profile's columns, then the user's watches. One of those may take a column's place.
    fn add_defaults(&mut self, defined: &[String], names: Names) -> Result<(), SyntaxError> {
        let of_profile = names.game().profile().into_iter().flat_map(|it| &it.trace().columns);
        for name in of_profile.chain(defined) {
            if !self.lower_case_names.contains(&name.to_ascii_lowercase()) {
                self.add(name, names)?;
            }
        }
        Ok(())
    }
}

/// Takes in `NAME=WHERE:TYPE`, or a name that stands alone, and returns the name.
fn define(
    text: &str,
    vocabulary: &mut Vocabulary,
    console: &dyn Console,
) -> Result<String, SyntaxError> {
    let name = match text.split_once('=') {
        Some((name, place)) => vocabulary.define(name.trim(), place, console).map(|()| name),
        None if is_name(text.trim()) => Ok(text),
        None => Err("expected NAME=WHERE:TYPE, as in x_vel=0xFFD010:i16".into()),
    };
    name.map(|name| name.trim().into()).map_err(|cause| SyntaxError::new("watch", text, cause))
}

fn counter_of_profile(names: Names) -> Result<Variable, SetupError> {
    let game = names.game();
    let Some(text) = game.profile().and_then(|profile| profile.trace().tick.as_ref()) else {
        return Err(Blame::Clock.of()(format!(
            "no profile names the tick counter of {}; \
             give one as WHERE:TYPE with the `tick` option, supply a profile, or count frames",
            game.description()
        )));
    };
    let mistake = |cause| SyntaxError::new("the profile's tick counter", text, cause);
    names.variable(text).map_err(mistake).map_err(Blame::Profile.of())
}
