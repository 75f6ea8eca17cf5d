//! Which keys of a scenario need each other, and which exclude each other.

use super::keys::Field;
use super::{ScenarioError, ScenarioFile};

type Checked = Result<(), ScenarioError>;

impl ScenarioFile {
    pub(super) fn check_shape(&self) -> Checked {
        let keys = &self.keys;
        let (source, frames) = (("source", &keys.source), ("frames", &keys.frames));
        self.at_most_one(&[("rom", &keys.rom), ("cartridge", &keys.cartridge), source])?;
        if keys.rom.is_none() && keys.cartridge.is_none() && keys.source.is_none() {
            return self.lacks("`rom`, `source` or `cartridge`");
        }
        self.at_most_one(&[source, ("symbols", &keys.symbols)])?;
        if let Some(build) = keys.build.as_ref().filter(|_| keys.source.is_none()) {
            return Err(self.error(Some(build.span().start), "[build] needs a `source`"));
        }
        self.at_most_one(&[("ticks", &keys.ticks), frames])?;
        self.check_length()?;
        let inputs =
            [("input", &keys.input), ("input_file", &keys.input_file), ("movie", &keys.movie)];
        self.at_most_one(&inputs)?;
        self.at_most_one(&[frames, ("start", &keys.start)])?;
        self.at_most_one(&[frames, ("level", &keys.level)])?;
        for shot in keys.screenshot.iter() {
            self.at_most_one(&[("at", &shot.at), ("when", &shot.when)])?;
        }
        match keys.tolerance.values().next().filter(|_| keys.golden.is_none()) {
            Some(it) => Err(self.error(Some(it.span().start), "a tolerance needs a `golden`")),
            None => Ok(()),
        }
    }

    /// Refuses to test with a scenario that only a crash could fail.
    pub(crate) fn require_a_check(&self) -> Checked {
        let keys = &self.keys;
        let waits = keys.step.iter().any(|step| step.get_ref().until.is_some());
        let lints = keys.lint.iter().any(|it| !it.get_ref().0.trim().eq_ignore_ascii_case("false"));
        if waits || lints || !keys.expect.is_empty() || keys.pins().next().is_some() {
            return Ok(());
        }
        Err(self.error(None, "it checks nothing; add an [[expect]], `golden` or `screenshot`"))
    }

    /// A run may end with its steps only if no key names a tick, which it might then not reach.
    fn check_length(&self) -> Checked {
        let keys = &self.keys;
        match (keys.length(), keys.step.is_empty(), keys.timed().min()) {
            (Some(_), ..) | (None, false, None) => Ok(()),
            (None, true, _) => self.lacks("`ticks` or `frames`"),
            (None, false, offset) => {
                Err(self
                    .error(offset, "this names a tick, so the run needs `ticks` for its length"))
            }
        }
    }

    fn lacks(&self, keys: &str) -> Checked {
        Err(self.error(None, format!("it needs {keys}, above its first [table]")))
    }

    fn at_most_one(&self, keys: &[(&str, &Option<Field>)]) -> Checked {
        let mut given = keys.iter().filter_map(|(key, it)| Some((key, it.as_ref()?.span().start)));
        match given.next().zip(given.next()) {
            Some(((one, here), (other, there))) => {
                Err(self
                    .error(Some(here.max(there)), format!("give `{one}` or `{other}`, not both")))
            }
            None => Ok(()),
        }
    }
}
