//! Getting a game from power-on to where play begins.

use mdspiral_emu::Buttons;
use mdspiral_game::{BootStep, Game};

use super::Condition;
use super::names::Names;
use crate::controls::Assignment;
use crate::expression;
use crate::script::parse_buttons;
use crate::syntax::{Cause, SyntaxError, unknown};

/// Rules that apply on each frame until the start condition holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Boot {
    /// Without one, play begins at once.
    pub(crate) start: Option<Condition>,
    pub(crate) rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    pub(crate) when: Option<Condition>,
    pub(crate) taps: [Buttons; 2],
    pub(crate) assignments: Vec<Assignment>,
}

impl Boot {
    pub(super) fn of_profile(game: &Game) -> Result<Self, SyntaxError> {
        let Some(setup) = game.profile().map(|profile| profile.trace()) else {
            return Ok(Self::default());
        };
        let names = Names::of_profile(game);
        let start = setup.start.as_deref().map(|text| condition(text, &names)).transpose()?;
        let rules = setup.boot.iter().map(|step| Rule::of_step(step, &names));
        Ok(Self { start, rules: rules.collect::<Result<_, _>>()? })
    }
}

impl Rule {
    /// The profile's rule for choosing a level, which is given by its name or number.
    pub(super) fn for_level(game: &Game, level: &str) -> Result<Self, SyntaxError> {
        let mistake = |cause: Cause| SyntaxError::new("level", level, cause);
        let levels = game.profile().and_then(|profile| profile.trace().levels.as_ref());
        let levels = levels.ok_or_else(|| {
            mistake(format!("no profile says how to choose a level in {}", game.description()))
        })?;
        let mut names = Names::of_profile(game);
        let named = levels.names.iter().find(|(name, _)| name.eq_ignore_ascii_case(level.trim()));
        names.level = Some(match named {
            Some((_, &number)) => number.into(),
            None => expression::number(level).ok_or_else(|| {
                SyntaxError::whole(unknown("level", level, levels.names.keys().map(String::as_str)))
            })?,
        });
        Self::new(levels.when.as_deref(), &levels.poke, &names)
    }

    fn of_step(step: &BootStep, names: &Names) -> Result<Self, SyntaxError> {
        let mut rule = Self::new(step.when.as_deref(), &step.poke, names)?;
        if let Some(text) = &step.press {
            let mistake = |cause| SyntaxError::new("the profile's buttons", text, cause);
            rule.taps = parse_buttons(text).map_err(mistake)?;
        }
        Ok(rule)
    }

    fn new(when: Option<&str>, pokes: &[String], names: &Names) -> Result<Self, SyntaxError> {
        let assignments = pokes.iter().map(|text| {
            let mistake = |cause| SyntaxError::new("the profile's poke", text, cause);
            Assignment::parse(text, names).map_err(mistake)
        });
        Ok(Self {
            when: when.map(|text| condition(text, names)).transpose()?,
            taps: [Buttons::NONE; 2],
            assignments: assignments.collect::<Result<_, _>>()?,
        })
    }
}

fn condition(text: &str, names: &Names) -> Result<Condition, SyntaxError> {
    let blame_profile = |error| SyntaxError::whole(format!("the profile's {error}"));
    Condition::parse(text, names).map_err(blame_profile)
}
