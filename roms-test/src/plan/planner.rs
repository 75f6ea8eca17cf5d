//! Making a plan from a game's profile and from what the user typed.

use std::ops::Range;

use mdspiral_formats::printable;
use mdspiral_game::Game;

use super::boot::{Boot, Rule};
use super::names::Names;
use super::{Clock, Condition, Plan};
use crate::controls::Poke;
use crate::expression::Expression;
use crate::syntax::{Cause, SyntaxError, is_name};
use crate::watch::{ADDRESS_MASK, Source, Variable, Watch, without_mirror};

/// Why a run cannot be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The profile has a mistake, or uses a name that this ROM does not give.
    #[error(transparent)]
    Profile(#[from] SyntaxError),
    /// Ticks or lag are asked for, but no counter is known.
    #[error(
        "no profile names the tick counter of {}; \
         give one as WHERE:TYPE with the `tick` option, supply a profile, or count frames",
        printable(.0)
    )]
    NoCounter(String),
    /// A start condition or a level is given for a run by frames.
    #[error("frames count from power-on, so `start` and `level` need a run by ticks")]
    StartWithFrames,
}

/// Builds a [`Plan`]. Each text is checked as it is given, and may use the watches before it.
#[derive(Clone)]
pub struct Planner<'a> {
    game: &'a Game,
    clock: Clock,
    /// The watches that the user has defined.
    defined: Vec<Watch>,
    columns: Vec<Watch>,
    needed_by_conditions: Vec<Source>,
    counter: Option<Variable>,
    start: Option<Condition>,
    level: Option<Rule>,
    is_booted: bool,
}

impl<'a> Planner<'a> {
    /// Starts with what the game's profile says.
    pub fn new(game: &'a Game, clock: Clock) -> Self {
        Self {
            game,
            clock,
            defined: Vec::new(),
            columns: Vec::new(),
            needed_by_conditions: Vec::new(),
            counter: None,
            start: None,
            level: None,
            is_booted: false,
        }
    }

    /// Adds a column: `NAME=WHERE:TYPE`, or a known name. Without any, the profile's are used.
    pub fn watch(&mut self, text: &str) -> Result<(), SyntaxError> {
        let mistake = |cause| SyntaxError::new("watch", text, cause);
        let name = match text.split_once('=') {
            Some((name, place)) => self.define(name.trim(), place).map(|()| name)?,
            None if is_name(text.trim()) => text,
            None => {
                return Err(mistake("expected NAME=WHERE:TYPE, as in x_vel=0xFFD010:i16".into()));
            }
        };
        let watch = self.names().watch(name.trim()).map_err(mistake)?;
        self.add_column(watch).map_err(mistake)
    }

    /// Adds a column that was read from a file.
    pub fn add(&mut self, watch: Watch) -> Result<(), SyntaxError> {
        self.defined.push(watch.clone());
        let name = watch.name.clone();
        self.add_column(watch).map_err(|cause| SyntaxError::new("watch", &name, cause))
    }

    /// Names the tick counter: `WHERE:TYPE`, or a watch.
    pub fn counter(&mut self, text: &str) -> Result<(), SyntaxError> {
        let variable = self.names_while_booting().variable(text);
        self.counter = Some(variable.map_err(|e| SyntaxError::new("tick counter", text, e))?);
        Ok(())
    }

    /// Replaces the profile's start condition and its boot script.
    pub fn start(&mut self, text: &str) -> Result<(), SyntaxError> {
        self.start = Some(Condition::parse(text, &self.names_while_booting())?);
        Ok(())
    }

    /// Chooses the level to start in, by the profile's name for it or by its number.
    pub fn level(&mut self, level: &str) -> Result<(), SyntaxError> {
        self.level = Some(Rule::for_level(self.game, level)?);
        Ok(())
    }

    /// Leaves out the profile's boot script unless a level is chosen, as a snapshot needs none.
    pub(crate) fn skip_boot(&mut self) {
        self.is_booted = true;
    }

    /// Reads a poke such as `100:rings=50`, for [`Controls`](crate::Controls).
    pub fn poke(&self, text: &str) -> Result<Poke, SyntaxError> {
        Poke::parse(text, &self.names()).map_err(|cause| SyntaxError::new("poke", text, cause))
    }

    /// The address that a WHERE such as `v_player+12` stands for.
    pub fn address(&self, text: &str) -> Result<u32, SyntaxError> {
        let address = Expression::address(text, &self.names());
        address.map(without_mirror).map_err(|cause| SyntaxError::new("address", text, cause))
    }

    /// The bytes that `WHERE,BYTES` stands for.
    pub fn range(&self, text: &str) -> Result<Range<u32>, SyntaxError> {
        let parse = || -> Result<_, Cause> {
            let (place, bytes) = text.split_once(',').ok_or("expected WHERE,BYTES")?;
            let start = Expression::address(place, &self.names())?;
            let end = Expression::constant(bytes, &self.names())?.saturating_add(start.into());
            let end =
                u32::try_from(end).ok().filter(|end| (start + 1..=ADDRESS_MASK + 1).contains(end));
            Ok(start..end.ok_or("that is no byte at all, or goes on past $FFFFFF")?)
        };
        parse().map_err(|cause| SyntaxError::new("memory range", text, cause))
    }

    /// The bytes of a watch or of `WHERE:TYPE`, or the one byte at a WHERE.
    pub fn place(&self, text: &str) -> Result<Range<u32>, SyntaxError> {
        match self.names_while_booting().variable(text) {
            Ok(variable) => Ok(variable.addresses()),
            Err(cause) if text.contains(':') => Err(SyntaxError::new("place", text, cause)),
            Err(_) => self.address(text).map(|address| address..address + 1),
        }
    }

    /// Fills in from the profile whatever was not given.
    pub fn plan(mut self) -> Result<Plan, PlanError> {
        if self.columns.is_empty() {
            self.add_default_columns()?;
        }
        let clock = Watch { name: self.clock.name().into(), source: self.clock.source() };
        let columns: Vec<Watch> = [clock].into_iter().chain(self.columns.drain(..)).collect();
        let mut sources: Vec<Source> = columns.iter().map(|column| column.source).collect();
        for &source in &self.needed_by_conditions {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        let needs_counter = sources.contains(&Source::Tick) || sources.contains(&Source::Lag);
        if needs_counter && self.counter.is_none() {
            self.counter = Some(self.counter_of_profile()?);
        }
        let boot = self.boot()?;
        Ok(Plan { clock: self.clock, columns, sources, counter: self.counter, boot })
    }

    /// Gives `WHERE:TYPE` a name without making it a column.
    pub(crate) fn define(&mut self, name: &str, place: &str) -> Result<(), SyntaxError> {
        let mistake = |cause| SyntaxError::new("watch", &format!("{name}={place}"), cause);
        self.defined.push(Watch::new(name, place, &self.names()).map_err(mistake)?);
        Ok(())
    }

    /// Adds the profile's columns, in which a watch of the user's may take a name's place.
    pub(crate) fn add_default_columns(&mut self) -> Result<(), SyntaxError> {
        let profile = self.game.profile();
        profile.iter().flat_map(|it| &it.trace().columns).try_for_each(|name| self.watch(name))
    }

    pub(crate) fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// Reads a condition on rows, and sees to it that they hold what it needs.
    pub(crate) fn condition(&mut self, text: &str) -> Result<Condition, SyntaxError> {
        let condition = Condition::parse(text, &self.names())?;
        let sampled = condition.expression.sampled();
        self.needed_by_conditions.extend(sampled.into_iter().map(|(source, _)| source));
        Ok(condition)
    }

    /// The profile's watch of this name, if it has one that this ROM can give.
    pub(crate) fn variable_of_profile(game: &Game, name: &str) -> Option<Variable> {
        Names::of_profile(game).variable(name).ok()
    }

    fn add_column(&mut self, watch: Watch) -> Result<(), Cause> {
        if self.has_column(&watch.name) || watch.name.eq_ignore_ascii_case(self.clock.name()) {
            return Err(format!("there is already a column named `{}`", watch.name));
        }
        self.columns.push(watch);
        Ok(())
    }

    fn counter_of_profile(&self) -> Result<Variable, PlanError> {
        let text = self.game.profile().and_then(|profile| profile.trace().tick.as_deref());
        let text = text.ok_or_else(|| PlanError::NoCounter(self.game.description()))?;
        let variable = Names::of_profile(self.game).variable(text);
        Ok(variable.map_err(|cause| SyntaxError::new("the profile's tick counter", text, cause))?)
    }

    fn boot(&mut self) -> Result<Boot, PlanError> {
        let mut boot = match (self.clock, self.start.take(), &self.level) {
            (Clock::Frames, None, None) => Boot::default(),
            (Clock::Frames, ..) => return Err(PlanError::StartWithFrames),
            (Clock::Ticks, None, None) if self.is_booted => Boot::default(),
            (Clock::Ticks, None, _) => Boot::of_profile(self.game)?,
            (Clock::Ticks, start, _) => Boot { start, rules: Vec::new() },
        };
        boot.rules.extend(self.level.take());
        Ok(boot)
    }

    fn names(&self) -> Names<'_> {
        Names { clock: Some(self.clock), ..self.names_while_booting() }
    }

    fn names_while_booting(&self) -> Names<'_> {
        Names { watches: &self.defined, ..Names::of_profile(self.game) }
    }
}
