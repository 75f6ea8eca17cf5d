//! Understanding a scenario's fields, for one combination of a sweep or for a plain scenario.

mod files;
mod game;

use std::fmt::Display;
use std::path::PathBuf;

use mdspiral_game::Game;

use super::keys::{Field, in_order, placed};
use super::template::Varied;
use super::{Games, ScenarioError, ScenarioFile};
use crate::controls::Controls;
use crate::expression;
use crate::movie::Movie;
use crate::plan::{PlanError, Planner};
use crate::run::{Launch, LaunchError, Run};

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

    /// The buttons. The pokes come with the checks, since they need the game's names.
    pub(crate) fn controls(&self) -> Result<Controls> {
        let keys = &self.file.keys;
        match (&keys.input, &keys.input_file, &keys.movie) {
            (Some(field), ..) => self.parse(field, str::parse).map(Controls::script),
            (_, Some(field), _) => self.open(field, |path| Controls::read_script(&path)),
            (.., Some(field)) => {
                self.open(field, |path| Movie::read(&path).map(|it| Controls::movie(&it)))
            }
            _ => Ok(Controls::default()),
        }
    }

    /// Patches the ROM and switches on. Also returns notes on the dump and the linker's warnings.
    pub(crate) fn launch(&self, controls: &Controls) -> Result<(Run, Vec<String>)> {
        let launch = self.console()?;
        let (game, warnings) = self.game()?;
        let run = launch.run(&game, self.planner(&game)?, controls);
        Ok((run.map_err(|error| self.blame(error))?, warnings))
    }

    /// Knows the scenario's watches, columns and start.
    pub(crate) fn planner<'game>(&self, game: &'game Game) -> Result<Planner<'game>> {
        let keys = &self.file.keys;
        let mut planner = Planner::new(game, self.file.clock());
        let watches = in_order(&keys.watch);
        for (name, field) in &watches {
            self.parse(field, |place| planner.define(name, place))?;
        }
        self.each(&keys.columns, |name| planner.watch(name))?;
        if keys.columns.is_empty() {
            planner.add_default_columns().map_err(|error| self.blame(PlanError::from(error)))?;
            for (name, field) in watches {
                if !planner.has_column(name) {
                    self.parse(field, |_| planner.watch(name))?;
                }
            }
        }
        self.each(&keys.tick, |text| planner.counter(text))?;
        self.each(&keys.start, |text| planner.start(text))?;
        self.each(&keys.level, |text| planner.level(text))?;
        if keys.snapshot.is_some() {
            planner.skip_boot();
        }
        Ok(planner)
    }

    /// Has `run` sample all that the planner has been asked for since it was launched.
    pub(crate) fn replan(&self, run: &mut Run, planner: Planner) -> Result<()> {
        run.replan(planner.plan().map_err(|error| self.blame(error))?);
        Ok(())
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
            let time = expression::number(text).and_then(|time| u32::try_from(time).ok());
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
                let is_rom = self.file.keys.rom.as_ref().is_some_and(|rom| placed(rom).1 == offset);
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

    /// Finds the line behind an error that shows only once all fields are put together.
    fn blame(&self, error: impl Into<LaunchError>) -> ScenarioError {
        let (keys, error) = (&self.file.keys, error.into());
        let field = match &error {
            LaunchError::Plan(PlanError::Profile(_)) => keys.profile.as_ref(),
            LaunchError::Plan(_) => Some(keys.length()),
            LaunchError::Rom(_) => None,
            LaunchError::Cheat(_) => keys.cheats.first(),
            LaunchError::SettledBySnapshot(_) => keys.snapshot.as_ref(),
            LaunchError::File(unfit) => (keys.snapshot.iter().chain(&keys.sram))
                .find(|field| self.path(field).is_ok_and(|path| path == unfit.path)),
        };
        self.file.error(Some(field.unwrap_or(keys.game()).span().start), error)
    }

    fn console(&self) -> Result<Launch> {
        let (keys, mut launch) = (&self.file.keys, Launch::default());
        self.each(&keys.region, |name| launch.region(name))?;
        self.each(&keys.mapping, |name| launch.mapping(name))?;
        self.each(&keys.pads, |names| launch.pads(names))?;
        self.each(&keys.sram_fill, |byte| launch.sram_fill(byte))?;
        self.each(&keys.allow, |name| launch.allow(name))?;
        self.each(&keys.cheats, |code| code.parse().map(|cheat| launch.cheat(cheat)))?;
        launch.tmss(keys.tmss);
        if let Some(field) = &keys.sram {
            launch.sram(&self.path(field)?);
        }
        if let Some(field) = &keys.snapshot {
            launch.snapshot(&self.path(field)?);
        }
        Ok(launch)
    }
}
