//! A position to start at, with the profile's way of getting there.

use mdspiral_game::expression::number;
use mdspiral_game::syntax::{SyntaxError, choose};
use mdspiral_game::{PositionSetup, Routine};

use super::{Rule, assignments, code_address, condition};
use crate::condition::{Assignment, Condition};
use crate::names::Names;

const DATA_REGISTERS: [(&str, usize); 8] =
    [("d0", 0), ("d1", 1), ("d2", 2), ("d3", 3), ("d4", 4), ("d5", 5), ("d6", 6), ("d7", 7)];

/// [`PositionSetup`] with its names looked up.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// In pixels.
    pub(crate) target: [i32; 2],
    pub(crate) place: Rule,
    pub(crate) registers: Vec<(usize, Condition)>,
    pub(crate) bounds: [Condition; 4],
    pub(crate) size: Option<[Condition; 2]>,
    pub(crate) follow: Vec<Assignment>,
    /// For these two, `at` is the routine to call.
    pub(crate) level_events: Option<Rule>,
    pub(crate) water_events: Option<Rule>,
}

impl Placement {
    pub(super) fn new(
        text: &str,
        setup: &PositionSetup,
        names: Names,
    ) -> Result<Self, SyntaxError> {
        let mistake = |cause| SyntaxError::new("position", text, cause);
        let target = pixels(text).ok_or_else(|| {
            mistake(format!("expected X,Y in pixels from 0 to {}, as in 2400,600", i16::MAX))
        })?;
        let place = setup.place.as_ref().filter(|place| place.at.is_some());
        let Some((place, bounds)) = place.zip(setup.bounds.as_ref()) else {
            let game = names.game().description();
            return Err(mistake(format!("no profile says how to choose a position in {game}")));
        };
        for axis in ["x", "y"] {
            names.variable(axis).map_err(mistake)?;
        }
        let registers = setup.registers.iter().map(|(name, value)| {
            let index =
                choose("register in the profile", name, &DATA_REGISTERS).map_err(mistake)?;
            Ok((index, condition(value, names)?))
        });
        let routine = |routine: &Routine| {
            let rule = Rule::new(routine.when.as_deref(), &routine.poke, names)?;
            Ok(Rule { at: Some(code_address(&routine.call, names)?), ..rule })
        };
        Ok(Self {
            target,
            place: Rule::of_step(place, names)?,
            registers: registers.collect::<Result<_, SyntaxError>>()?,
            bounds: conditions(bounds, names)?,
            size: setup.size.as_ref().map(|size| conditions(size, names)).transpose()?,
            follow: assignments(&setup.follow, names)?,
            level_events: setup.level_events.as_ref().map(routine).transpose()?,
            water_events: setup.water_events.as_ref().map(routine).transpose()?,
        })
    }
}

/// Reads `2400,600`, also with spaces or in brackets.
fn pixels(text: &str) -> Option<[i32; 2]> {
    let (x, y) =
        text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']).split_once(',')?;
    Some([number::<i16>(x)?.into(), number::<i16>(y)?.into()])
}

fn conditions<const N: usize>(
    texts: &[String; N],
    names: Names,
) -> Result<[Condition; N], SyntaxError> {
    let all = texts.iter().map(|text| condition(text, names)).collect::<Result<Vec<_>, _>>()?;
    Ok(all.try_into().expect("there is one for each text"))
}
