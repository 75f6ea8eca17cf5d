//! A first scenario for a ROM.

use std::path::Path;

use mdspiral_build::is_source;
use mdspiral_game::Game;
use mdspiral_run::{Clock, PadScript, Pilot, Playback, Session, Setting, Setup};

use super::draft::{Draft, literal};

/// The player runs right for these ticks, once the title card has gone.
const RUNNING: [u64; 2] = [68, 248];
const MOVING: &str = "x_vel > 0";
const MAX_LEVELS_TRIED: usize = 3;

/// What a first scenario refers to.
#[derive(Clone, Copy, Debug)]
pub struct Starter<'a> {
    /// Where the scenario will be written.
    scenario: &'a Path,
    /// The ROM's file, or its source.
    rom: &'a Path,
    /// A profile's file, or the name of a bundled one.
    pub profile: Option<&'a Path>,
    /// A symbol file.
    pub symbols: Option<&'a Path>,
}

impl<'a> Starter<'a> {
    /// For a ROM that needs neither a profile nor symbols to be named.
    pub fn new(scenario: &'a Path, rom: &'a Path) -> Self {
        Self { scenario, rom, profile: None, symbols: None }
    }

    /// The scenario's text. It passes once `test --update` has written the files that it pins.
    pub fn text(&self, game: &Game) -> String {
        let description = game.description();
        let game_key = if is_source(self.rom) { "source" } else { "rom" };
        let paths =
            [(game_key, Some(self.rom)), ("profile", self.profile), ("symbols", self.symbols)];
        let mut head = Draft::new(self.scenario.parent().unwrap_or(self.scenario))
            .comment(&format!("A scenario for {description}. Paths are relative to this file."));
        for (key, path) in paths.into_iter().filter_map(|(key, path)| Some((key, path?))) {
            head = head.path(key, path);
        }
        let mut text = head.text() + "# mods = [{ name = \"spiral\", turn = 60 }]\n\n";
        let setup = Setup::new(game.clone(), Clock::Ticks);
        let has_ticks = Session::start(&setup).is_ok_and(|session| session.columns().len() > 1);
        text += &if has_ticks { self.by_ticks(&setup) } else { self.by_frames() };
        text
    }

    fn by_ticks(&self, setup: &Setup) -> String {
        let (golden, [first, last]) = (self.beside("csv"), RUNNING);
        let playable = playable_level(setup);
        let example = if playable.is_some() { "" } else { "# " };
        let level = playable.flatten().map_or_else(String::new, |name| {
            let name = quoted(name);
            format!(
                "# The game opens with a scene in which the pad does nothing.\nlevel = {name}\n\n"
            )
        });
        format!(
            "{level}# What the pad holds, tick by tick. Tick 1 is the first of the level.\n\
             input = \"{first}-{last}:Right 249-260:A\"\n\
             ticks = 300\n\n\
             # `mdspiral test --update` records this trace. From then on, any change to it fails.\n\
             golden = {golden}\n\n\
             {example}[[expect]]\n\
             {example}eventually = \"{MOVING}\"\n\
             {example}within = [{first}, {last}]\n\n\
             # [[expect]]\n\
             # always = \"lag == 0\"\n"
        )
    }

    fn by_frames(&self) -> String {
        format!(
            "# No profile says how to start this game, so the pad's times are frames from power-on.\n\
             input = \"400-403:Start\"\n\
             frames = 600\n\n\
             # `mdspiral test --update` records the last picture. From then on, any change to it fails.\n\
             screenshot = {}\n\
             # golden = {}\n\n\
             # [watch]\n\
             # rings = \"0xFFFE20:u16\"\n\n\
             # [[expect]]\n\
             # eventually = \"rings > 0\"\n",
            self.beside("png"),
            self.beside("csv"),
        )
    }

    fn beside(&self, extension: &str) -> String {
        let path = self.scenario.with_extension(extension);
        quoted(&path.file_name().unwrap_or_default().to_string_lossy())
    }
}

/// The first level in which the player obeys the pad. `Some(None)` is the game's own start.
fn playable_level(setup: &Setup) -> Option<Option<&str>> {
    let levels = setup.game.profile()?.trace().levels.iter();
    let mut named: Vec<_> = levels.flat_map(|levels| &levels.names).collect();
    named.sort_by_key(|&(_, number)| number);
    let names = named.into_iter().take(MAX_LEVELS_TRIED).map(|(name, _)| Some(name.as_str()));
    [None].into_iter().chain(names).find(|&level| player_moves(setup, level) == Some(true))
}

fn player_moves(setup: &Setup, level: Option<&str>) -> Option<bool> {
    let [first, last] = RUNNING;
    let script: PadScript = format!("{first}-{last}:Right").parse().ok()?;
    let mut session = Session::start(&setup.clone().with_each(Setting::Level, level)).ok()?;
    let moving = session.condition(&format!("tick >= {first} && {MOVING}")).ok()?;
    let pilot = Pilot::new(&script.into(), &mut session, last as u32).ok()?;
    Some(Playback::new(session, pilot).play_until(&moving).is_some())
}

fn quoted(text: &str) -> String {
    literal(text.into()).to_string()
}
