//! Choosing the hazards that a run looks for.

use mdspiral_emu::HazardKind;
use mdspiral_game::syntax::Cause;
use mdspiral_game::{Game, Quirk};

use crate::setup::{Blame, Setting, Setup, SetupError};

/// These can be judged only by a run that saw the console's first instruction.
const FROM_POWER_ON: [HazardKind; 2] = [HazardKind::Uninitialised, HazardKind::Tmss];

pub(crate) fn chosen(setup: &Setup) -> Result<Option<Vec<HazardKind>>, SetupError> {
    let chosen = setup.parse(Setting::Lint, |text| {
        let kinds = named(text)?;
        if setup.snapshot.is_some() && FROM_POWER_ON.iter().any(|kind| kinds.contains(kind)) {
            return Err(
                "`uninitialised` and `tmss` cannot be judged from a snapshot; leave them out \
                with `--skip uninitialised,tmss`, or lint = \"-uninitialised,-tmss\""
                    .to_owned(),
            );
        }
        Ok(kinds)
    })?;
    let quirks = setup.game.profile().into_iter().flat_map(|profile| profile.quirks());
    for (name, quirk) in quirks.filter(|_| chosen.is_some()) {
        check(quirk, &setup.game).map_err(|cause| {
            Blame::Profile.of()(format!("the profile's quirk `{name}`: {cause}"))
        })?;
    }
    Ok(chosen)
}

fn named(text: &str) -> Result<Vec<HazardKind>, Cause> {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for name in text.to_ascii_lowercase().split(',').map(str::trim) {
        match (name, name.strip_prefix('-')) {
            ("true", _) => wanted.extend(HazardKind::ALL),
            ("false", _) => return Ok(Vec::new()),
            (_, Some(name)) => unwanted.push(name.parse()?),
            (name, None) => wanted.push(name.parse()?),
        }
    }
    if wanted.is_empty() {
        wanted.extend(HazardKind::ALL);
    }
    wanted.retain(|kind| !unwanted.contains(kind));
    if wanted.is_empty() { Err("that leaves no hazard to look for".into()) } else { Ok(wanted) }
}

fn check(quirk: &Quirk, game: &Game) -> Result<(), Cause> {
    quirk.hazard.parse::<HazardKind>()?;
    match &quirk.at {
        Some(place) => game.address(place).map(drop).map_err(|error| error.to_string()),
        None if quirk.find.is_empty() => Err("it needs `at` or `find`".into()),
        None => Ok(()),
    }
}
