//! Getting a game from power-on to where play begins.

use mdspiral_emu::Buttons;
use mdspiral_game::BootStep;
use mdspiral_game::expression::number;
use mdspiral_game::syntax::{SyntaxError, unknown};

use crate::clock::Clock;
use crate::condition::{Assignment, Condition};
use crate::console::Console;
use crate::names::{Names, Vocabulary};
use crate::pad_script::parse_buttons;
use crate::setup::{Blame, Setting, Setup, SetupError};

/// Rules that apply on each frame until the start condition holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boot {
    /// Without one, play begins at once.
    pub(crate) start: Option<Condition>,
    pub(crate) rules: Vec<Rule>,
    /// A movie gets through the menus by itself, so the rules press nothing.
    pub(crate) is_by_movie: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) when: Option<Condition>,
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
        let is_booted = setup.snapshot.is_some() && level.is_none();
        let mut boot = match start {
            None if !is_booted => Self::of_profile(names).map_err(Blame::Profile.of())?,
            start => Self { start, ..Self::default() },
        };
        boot.rules.extend(level);
        Ok(Self { is_by_movie: setup.movie.is_some(), ..boot })
    }

    fn of_profile(names: Names) -> Result<Self, SyntaxError> {
        let Some(trace) = names.game().profile().map(|profile| profile.trace()) else {
            return Ok(Self::default());
        };
        let start = trace.start.as_deref().map(|text| condition(text, names)).transpose()?;
        let rules = trace.boot.iter().map(|step| Rule::of_step(step, names));
        Ok(Self { start, rules: rules.collect::<Result<_, _>>()?, ..Self::default() })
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
        if let Some(text) = &step.press {
            let mistake = |cause| SyntaxError::new("the profile's buttons", text, cause);
            rule.taps = parse_buttons(text).map_err(mistake)?;
        }
        Ok(rule)
    }

    fn new(when: Option<&str>, pokes: &[String], names: Names) -> Result<Self, SyntaxError> {
        let assignments = pokes.iter().map(|text| {
            let mistake = |cause| SyntaxError::new("the profile's poke", text, cause);
            names.assignment(text).map_err(mistake)
        });
        Ok(Self {
            when: when.map(|text| condition(text, names)).transpose()?,
            taps: [Buttons::NONE; 2],
            assignments: assignments.collect::<Result<_, _>>()?,
        })
    }
}

fn condition(text: &str, names: Names) -> Result<Condition, SyntaxError> {
    names.condition(text).map_err(|error| SyntaxError::whole(format!("the profile's {error}")))
}
