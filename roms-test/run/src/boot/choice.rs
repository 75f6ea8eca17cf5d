//! The settings that come down to one number: the character, rings, emeralds and shield.

use mdspiral_game::expression::number;
use mdspiral_game::syntax::{SyntaxError, unknown};
use mdspiral_game::{Choice, GameSettings};

use super::Boot;
use crate::names::Names;
use crate::setup::{Setting, Setup, SetupError};

impl Boot {
    pub(super) fn add_choices(&mut self, setup: &Setup, names: Names) -> Result<(), SetupError> {
        let none = GameSettings::default();
        let settings = setup.game.profile().map_or(&none, |profile| profile.settings());
        for (setting, choice) in [
            (Setting::Character, &settings.character),
            (Setting::Rings, &settings.rings),
            (Setting::Emeralds, &settings.emeralds),
            (Setting::Shield, &settings.shield),
        ] {
            let additions = setup.parse(setting, |text| {
                let constants = [("value", value_of(text, setting.key(), choice, names)?.into())];
                Self::of_rules(&choice.boot, &choice.poke, names.with_constants(&constants))
            })?;
            additions.into_iter().for_each(|additions| self.append(additions));
        }
        Ok(())
    }
}

fn value_of(text: &str, what: &str, choice: &Choice, names: Names) -> Result<u32, SyntaxError> {
    let mistake = |cause| SyntaxError::new(what, text, cause);
    let game = names.game();
    let named = choice.names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    match (named, choice.max, number::<u32>(text)) {
        (Some((_, &value)), ..) => Ok(value),
        (None, Some(max), number) => number
            .filter(|&value| value <= max)
            .ok_or_else(|| mistake(format!("expected a number from 0 to {max}"))),
        _ if choice.names.is_empty() => {
            Err(mistake(format!("no profile says how to set that in {}", game.description())))
        }
        // A hack may have more characters than its profile has names for.
        (None, None, Some(value)) if game.is_hack() && !choice.boot.is_empty() => Ok(value),
        _ => Err(SyntaxError::whole(unknown(what, text, choice.names.keys().map(String::as_str)))),
    }
}
