//! Understanding a scenario's fields, for one combination of a sweep or for a plain scenario.

mod controls;
mod files;
mod game;

use std::fmt::Display;
use std::path::PathBuf;

use mdspiral_game::expression;
use mdspiral_run::{Blame, Controls, Session, Setting, Setup, SetupError};

use super::keys::{Field, in_order, placed};
use super::template::Varied;
use super::{Games, ScenarioError, ScenarioFile};
use crate::files::{read_state, shown};

type Result<T, E = ScenarioError> = std::result::Result<T, E>;

/// Each error that it gives names the line of the field that is to blame.
pub(crate) struct Reader<'a> {
    pub(super) file: &'a ScenarioFile,
    games: &'a Games,
    varied: Varied<'a>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        file: &'a ScenarioFile,
        games: &'a Games,
        varied: Vec<(&'a str, String)>,
    ) -> Self {
        Self { file, games, varied: Varied(varied) }
    }

    /// The texts that decide the ROM.
    pub(crate) fn rom_texts(&self) -> Vec<String> {
        self.texts(self.file.keys.of_the_rom().into_iter())
    }

    /// The texts that, with the kinds of pads, decide the console's state when play begins.
    pub(crate) fn boot_texts(&self) -> Vec<String> {
        self.texts(self.file.keys.of_the_boot())
    }

    /// Builds and patches the ROM. Also returns notes on the dump, and warnings.
    pub(super) fn setup(&self) -> Result<(Setup, Vec<String>)> {
        let (keys, (game, notes)) = (&self.file.keys, self.game()?);
        let state = |field| self.open(field, |path| read_state(&path));
        let setup = Setup {
            settings: self.settings()?.into_iter().map(|(_, setting)| setting).collect(),
            save_ram: keys.sram.as_ref().map(state).transpose()?,
            snapshot: keys.snapshot.as_ref().map(state).transpose()?,
            ..Setup::new(game, self.file.clock())
        };
        Ok((setup, notes))
    }

    pub(super) fn switch_on(&self, setup: &Setup, controls: &Controls) -> Result<Session> {
        Session::start(&setup.clone().suited_to(controls)).map_err(|error| self.blame(error))
    }

    /// Does both.
    pub(crate) fn start(&self, controls: &Controls) -> Result<(Session, Vec<String>)> {
        let (setup, mut notes) = self.setup()?;
        let session = self.switch_on(&setup, controls)?;
        notes.extend(session.cheat_doubts().iter().map(|doubt| format!("warning: {doubt}")));
        Ok((session, notes))
    }

    /// Gives a field's text, with its braces filled in, to `parse`.
    pub(super) fn parse<T, E: Display>(
        &self,
        field: &Field,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        let (text, offset) = placed(field);
        parse(&self.fill(text, offset)?).map_err(|error| self.file.error(Some(offset), error))
    }

    pub(super) fn each<'field, E: Display>(
        &self,
        fields: impl IntoIterator<Item = &'field Field>,
        mut parse: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<()> {
        fields.into_iter().try_for_each(|field| self.parse(field, &mut parse))
    }

    /// A count of ticks or frames, or one of them.
    pub(super) fn time(&self, field: &Field) -> Result<u32> {
        self.parse(field, |text| {
            let time = expression::number::<u32>(text);
            time.filter(|&time| time > 0)
                .ok_or_else(|| format!("expected a number from 1, not `{text}`"))
        })
    }

    /// A field's path, which is relative to the scenario's file.
    pub(super) fn path(&self, field: &Field) -> Result<PathBuf> {
        let (text, offset) = placed(field);
        self.path_at(text, offset)
    }

    fn path_at(&self, text: &str, offset: usize) -> Result<PathBuf> {
        self.file.check_path(text, offset)?;
        match self.varied.fill_path(text, |name| self.games.variable(name)) {
            Ok(Ok(path)) => Ok(self.file.folder().join(path)),
            Ok(Err(name)) => {
                let cause = format!("the environment variable {name} is not set");
                let is_rom = self.file.keys.game_file().is_some_and(|rom| placed(rom).1 == offset);
                let mut error = self.file.error(Some(offset), cause);
                error.lacks_rom = is_rom;
                Err(error)
            }
            Err(cause) => Err(self.file.error(Some(offset), cause)),
        }
    }

    fn open<T, E: Display>(
        &self,
        field: &Field,
        open: impl FnOnce(PathBuf) -> Result<T, E>,
    ) -> Result<T> {
        open(self.path(field)?).map_err(|error| self.file.error(Some(field.span().start), error))
    }

    fn fill(&self, text: &str, offset: usize) -> Result<String> {
        self.varied.fill(text).map_err(|cause| self.file.error(Some(offset), cause))
    }

    /// A text that cannot be filled in is reported when its field is read.
    fn texts<'text>(&self, fields: impl Iterator<Item = (&'text str, usize)>) -> Vec<String> {
        let fill = |text| self.varied.fill_path(text, |name| Some(name.into())).ok()?.ok();
        fields.map(|(text, _)| fill(text).unwrap_or_default()).collect()
    }

    fn text(&self, field: &Field) -> Result<String> {
        let (text, offset) = placed(field);
        self.fill(text, offset)
    }

    /// The entries of the setup, each with the field that it comes from.
    fn settings(&self) -> Result<Vec<(&Field, (Setting, String))>> {
        let keys = &self.file.keys;
        let watches = in_order(&keys.watch).into_iter().map(|(name, field)| {
            Ok((field, (Setting::Watch, format!("{name}={}", self.text(field)?))))
        });
        let others =
            keys.settings().map(|(setting, field)| Ok((field, (setting, self.text(field)?))));
        watches.chain(others).collect()
    }

    /// Finds the line behind an error of the run layer.
    pub(super) fn blame(&self, error: SetupError) -> ScenarioError {
        let keys = &self.file.keys;
        let field = match error.blame {
            Blame::Rom => None,
            Blame::Step(index) => {
                let step = &keys.step[index];
                let span = step.get_ref().until.as_ref().map_or(step.span(), Field::span);
                return self.file.error(Some(span.start), error);
            }
            Blame::Profile => keys.profile.as_ref(),
            Blame::Clock => keys.length(),
            Blame::Setting(index) => self.settings().ok().map(|settings| settings[index].0),
            Blame::SaveRam => keys.sram.as_ref(),
            Blame::Snapshot => keys.snapshot.as_ref(),
            Blame::Poke(index) => keys.poke.get(index),
        };
        let field = field.unwrap_or(keys.game());
        let cause = match (error.blame, self.path(field)) {
            (Blame::SaveRam | Blame::Snapshot, Ok(path)) => format!("{}: {error}", shown(&path)),
            _ => error.to_string(),
        };
        self.file.error(Some(field.span().start), cause)
    }
}
