//! Getting a game from power-on to where play begins.

mod choice;
mod placement;

use mdspiral_emu::Buttons;
use mdspiral_game::expression::number;
use mdspiral_game::syntax::{SyntaxError, unknown};
use mdspiral_game::{BootStep, PositionSetup};

pub(crate) use self::placement::Placement;
use crate::clock::Clock;
use crate::condition::{Assignment, Condition};
use crate::console::Console;
use crate::names::{Names, Vocabulary};
use crate::pad_script::parse_buttons;
use crate::setup::{Blame, Setting, Setup, SetupError};

/// The position that is a level's own start, without any intro.
pub(crate) const OWN_START: &str = "start";

/// Rules that apply on each frame until the start condition holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boot {
    /// Without one, play begins at once.
    pub(crate) start: Option<Condition>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) placement: Option<Placement>,
    /// What is written when play begins.
    pub(crate) at_start: Vec<Assignment>,
    /// A movie gets through the menus by itself, so the rules press nothing.
    pub(crate) is_by_movie: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) when: Option<Condition>,
    /// Where in the code it applies, if not before each frame.
    pub(crate) at: Option<u32>,
    pub(crate) taps: [Buttons; 2],
    pub(crate) assignments: Vec<Assignment>,
}

impl Boot {
    pub(crate) fn new(
        setup: &Setup,
        vocabulary: &Vocabulary,
        console: &dyn Console,
    ) -> Result<Self, SetupError> {
        if setup.clock == Clock::Frames {
            setup.forbid(&Setting::OF_TICKS, |setting| {
                format!("frames count from power-on, so `{}` needs a run by ticks", setting.key())
            })?;
            return Ok(Self::default());
        }
        let names = vocabulary.for_profile(console);
        let start = setup.parse(Setting::Start, |it| vocabulary.for_boot(console).condition(it))?;
        let level = setup.parse(Setting::Level, |level| Rule::for_level(level, names))?;
        let level_of_position =
            setup.parse(Setting::Position, |text| match text.split_once(':') {
                Some(_) if level.is_some() => {
                    Err(SyntaxError::new("position", text, "the level is given twice"))
                }
                parts => parts.map(|(level, _)| Rule::for_level(level, names)).transpose(),
            })?;
        let level = level.or(level_of_position.flatten());
        let is_booted =
            setup.snapshot.is_some() && level.is_none() && !setup.has(Setting::Position);
        let mut boot = match start {
            None if !is_booted => Self::of_profile(names).map_err(Blame::Profile.of())?,
            start => Self { start, ..Self::default() },
        };
        boot.rules.extend(level);
        boot.add_choices(setup, names)?;
        let position = setup.parse(Setting::Position, |text| Self::for_position(text, names))?;
        position.into_iter().for_each(|position| boot.append(position));
        Ok(Self { is_by_movie: setup.movie.is_some(), ..boot })
    }

    /// The rules that wait for a place in the code, each with that place.
    pub(crate) fn rules_at_code(&self) -> impl Iterator<Item = (u32, &Rule)> {
        let rules = self.rules.iter().chain(self.placement.iter().map(|it| &it.place));
        rules.filter_map(|rule| Some((rule.at?, rule)))
    }

    fn for_position(text: &str, names: Names) -> Result<Self, SyntaxError> {
        let text = text.split_once(':').map_or(text, |(_level, place)| place);
        let none = PositionSetup::default();
        let setup = names.game().profile().map_or(&none, |profile| &profile.settings().position);
        let is_own_start = text.trim().eq_ignore_ascii_case(OWN_START);
        let placement = (!is_own_start).then(|| Placement::new(text, setup, names)).transpose()?;
        Ok(Self { placement, ..Self::of_rules(&setup.boot, &setup.poke, names)? })
    }

    fn of_rules(
        steps: &[BootStep],
        at_start: &[String],
        names: Names,
    ) -> Result<Self, SyntaxError> {
        let rules = steps.iter().map(|step| Rule::of_step(step, names));
        let (rules, at_start) = (rules.collect::<Result<_, _>>()?, assignments(at_start, names)?);
        Ok(Self { rules, at_start, ..Self::default() })
    }

    fn append(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.at_start.extend(other.at_start);
        self.placement = other.placement.or(self.placement.take());
    }

    fn of_profile(names: Names) -> Result<Self, SyntaxError> {
        let Some(trace) = names.game().profile().map(|profile| profile.trace()) else {
            return Ok(Self::default());
        };
        let start = trace.start.as_deref().map(|text| condition(text, names)).transpose()?;
        Ok(Self { start, ..Self::of_rules(&trace.boot, &[], names)? })
    }
}

impl Rule {
    /// The profile's rule for choosing a level, which is given by its name or number.
    fn for_level(level: &str, names: Names) -> Result<Self, SyntaxError> {
        let game = names.game();
        let levels = game.profile().and_then(|profile| profile.trace().levels.as_ref());
        let levels = levels.ok_or_else(|| {
            let cause = format!("no profile says how to choose a level in {}", game.description());
            SyntaxError::new("level", level, cause)
        })?;
        let named = levels.names.iter().find(|(name, _)| name.eq_ignore_ascii_case(level.trim()));
        let value = named.map(|(_, &value)| value.into()).or_else(|| number(level));
        let value = value.ok_or_else(|| {
            SyntaxError::whole(unknown("level", level, levels.names.keys().map(String::as_str)))
        })?;
        Self::new(levels.when.as_deref(), &levels.poke, names.with_constants(&[("level", value)]))
    }

    fn of_step(step: &BootStep, names: Names) -> Result<Self, SyntaxError> {
        let mut rule = Self::new(step.when.as_deref(), &step.poke, names)?;
        rule.at = step.at.as_deref().map(|text| code_address(text, names)).transpose()?;
        if let Some(text) = &step.press {
            let mistake = |cause| SyntaxError::new("the profile's buttons", text, cause);
            rule.taps = parse_buttons(text).map_err(mistake)?;
        }
        Ok(rule)
    }

    fn new(when: Option<&str>, pokes: &[String], names: Names) -> Result<Self, SyntaxError> {
        Ok(Self {
            when: when.map(|text| condition(text, names)).transpose()?,
            taps: [Buttons::NONE; 2],
            at: None,
            assignments: assignments(pokes, names)?,
        })
    }
}

pub(crate) fn condition(text: &str, names: Names) -> Result<Condition, SyntaxError> {
    names.condition(text).map_err(|error| SyntaxError::whole(format!("the profile's {error}")))
}

pub(crate) fn assignments(pokes: &[String], names: Names) -> Result<Vec<Assignment>, SyntaxError> {
    let assignments = pokes.iter().map(|text| {
        names.assignment(text).map_err(|cause| SyntaxError::new("the profile's poke", text, cause))
    });
    assignments.collect()
}

pub(crate) fn code_address(text: &str, names: Names) -> Result<u32, SyntaxError> {
    names.game().address(text).map_err(|error| SyntaxError::whole(error.to_string()))
}
