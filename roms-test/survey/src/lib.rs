//! Finds the names that signatures miss, by playing the game and watching what it does.
//!
//! | Step | Finds |
//! |---|---|
//! | `player` | taps Start until a jump shows in RAM, and so the player's position and velocity |
//! | `recording` | every instruction of a tick in mid-air |
//! | `movement`, `main_loop`, `objects` | routines, counters and tables in that recording |
//! | `maths` | the sine and the arc tangent, by what they compute |
//! | `free_ram` | RAM that stayed zero and that no instruction names |

mod free_ram;
mod main_loop;
mod maths;
mod movement;
mod objects;
mod player;
mod recording;

use mdspiral_emu::{LoadError, Machine, Options};
use mdspiral_formats::Rom;
use mdspiral_game::signature::{Known, Signature};
use mdspiral_game::space::{BLANK, GROWTH_STEP_BYTES};
use mdspiral_game::{Findings, Game, Profile};

use crate::player::Play;
use crate::recording::Recording;

/// What a trace or a homing attack cannot do without.
const ESSENTIAL_NAMES: [&str; 12] = [
    "AfterAirControl",
    "BeforeAirMoves",
    "CalcAngle",
    "CalcSine",
    "animation_ball",
    "game_mode",
    "obj_collision",
    "objects",
    "pad_held",
    "player",
    "score_count",
    "tick_counter",
];
/// A jump in any of the Sonic engines sets the airborne bit and clears the pushing bit.
const SONIC_JUMP: &str = "08E8 0001 ???? 08A8 0005";
/// The profile that has signatures, but says nothing about objects.
const PLAIN_BASE: &str = "sonic";

/// Names with their values.
type Names = Vec<(&'static str, u32)>;

/// Why a survey has found nothing.
#[derive(Debug, thiserror::Error)]
pub enum SurveyError {
    /// The console does not take the ROM.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The game never let a player jump.
    #[error(
        "no player jumped at C and Right within {} frames of tapping Start",
        player::MAX_FRAMES
    )]
    NoPlayer,
}

/// Surveys a Sonic hack whose signatures miss an essential name. Any other game stays as it is.
pub fn complete(game: Game) -> Game {
    if !game.is_open_to_findings() {
        return game;
    }
    let is_incomplete = match game.profile() {
        Some(_) => ESSENTIAL_NAMES.iter().any(|name| game.value(name).is_none()),
        None => {
            let jump: Signature = SONIC_JUMP.parse().expect("it is a signature");
            !jump.search(game.rom().bytes(), &Known::new()).is_empty()
        }
    };
    match is_incomplete.then(|| survey(&game)) {
        Some(Ok(findings)) => game.with_findings(findings),
        // Whatever needs a missing name will say so.
        Some(Err(_)) | None => game,
    }
}

/// Plays the game without its mods, and returns what a bundled profile lacks for it.
pub fn survey(game: &Game) -> Result<Findings, SurveyError> {
    let mut rom = Rom::from_image(game.unpatched_bytes()).expect("it has the size of a ROM");
    // As in a patched ROM, so that the game gets past its checksum test.
    let size_bytes = rom.bytes().len().next_multiple_of(GROWTH_STEP_BYTES);
    rom.grow_to(size_bytes, BLANK).expect("the limit is such a multiple");
    rom.set_rom_end();
    rom.fix_checksum(game.rom().checksum().rule());
    let at_power_on = Machine::new(rom.bytes(), &Options::default())?;
    let Some(play) = Play::reach(&mut at_power_on.clone()) else {
        let base = game.profile().and_then(Profile::bundled_base).ok_or(SurveyError::NoPlayer)?;
        let mut notes = Notes::new(game, base);
        notes.add_maths(&at_power_on, &rom);
        return Some(notes.findings).filter(|it| !it.names.is_empty()).ok_or(SurveyError::NoPlayer);
    };
    let in_air = Recording::of(&play.in_air, player::JUMP);
    let player = movement::player(&play, &in_air);
    let layout = play.layout(player);
    let mut notes = Notes::new(game, choose_base(game, &layout));
    notes.overrule(layout);
    notes.add_maths(&play.standing, &rom);
    movement::places(&play, &in_air, player).into_iter().for_each(|it| notes.supply(vec![it]));
    notes.supply(main_loop::tick_counter(&play, &in_air));
    notes.supply(main_loop::game_mode(&play.standing, &rom));
    notes.findings.level_mode = notes.address("game_mode").map(|mode| play.standing.peek(mode));
    if let [Some(mode), Some(counter)] = ["game_mode", "tick_counter"].map(|it| notes.address(it)) {
        notes.findings.wait_in_level =
            main_loop::wait_in_level(&play, at_power_on, [mode, counter]);
    }
    let animation = notes.address("obj_animation").and_then(|it| play.set_by_jump(player + it));
    notes.supply(Vec::from_iter(animation.map(|it| ("animation_ball", it.into()))));
    let slots = objects::Slots::find(&in_air, player);
    if let Some(slots) = &slots {
        notes.overrule(slots.layout());
        notes.supply(slots.table());
        notes.supply(slots.collision_field(&in_air, player));
    }
    let objects = player..slots.map_or(player, |slots| slots.end());
    notes.findings.free_ram = free_ram::find(game, &rom, &play, objects);
    notes.findings.columns = columns_if_fewer(&notes.game);
    Ok(notes.findings)
}

/// The findings so far, and the game with them applied.
struct Notes {
    findings: Findings,
    game: Game,
}

impl Notes {
    fn new(game: &Game, base: &str) -> Self {
        let findings = Findings { base: base.to_owned(), ..Findings::default() };
        Self { game: game.with_findings(findings.clone()), findings }
    }

    fn address(&self, name: &str) -> Option<u32> {
        self.game.symbols().address(name)
    }

    /// Takes names that were measured, whatever the base says.
    fn overrule(&mut self, names: Names) {
        self.findings.names.extend(names.into_iter().map(|(name, it)| (name.to_owned(), it)));
        self.game = self.game.with_findings(self.findings.clone());
    }

    /// Takes names that were inferred together, unless signatures have found them all.
    fn supply(&mut self, names: Names) {
        if names.iter().any(|(name, _)| self.address(name).is_none()) {
            self.overrule(names);
        }
    }

    fn add_maths(&mut self, machine: &Machine, rom: &Rom) {
        for (name, is_it) in maths::ROUTINES {
            if self.address(name).is_none() {
                self.supply(Vec::from_iter(maths::find(machine, rom, is_it).map(|it| (name, it))));
            }
        }
    }
}

/// The profile's columns that this ROM has, unless it has them all.
fn columns_if_fewer(game: &Game) -> Option<Vec<String>> {
    let profile = game.profile()?;
    let is_found = |column: &&String| {
        let place = profile.watches().get(*column).and_then(|watch| watch.rsplit_once(':'));
        place.is_some_and(|(address, _)| game.address(address).is_ok())
    };
    let all = &profile.trace().columns;
    Some(Vec::from_iter(all.iter().filter(is_found).cloned())).filter(|found| found != all)
}

/// Of the released games whose objects have this layout, the one whose signatures fit best.
fn choose_base(game: &Game, layout: &Names) -> &'static str {
    let recognised = game.profile().and_then(Profile::bundled_base);
    let released = Profile::bundled().iter().filter(|profile| profile.has_revisions());
    let fitting = released.map(Profile::id).filter_map(|base| {
        let Notes { game, .. } = Notes::new(game, base);
        let mut offsets = layout.iter().filter(|(name, _)| name.starts_with("obj_"));
        let missing = game.names().filter(|(_, value)| value.is_err()).count();
        let rank = (Some(base) != recognised, missing);
        offsets.all(|(name, offset)| game.value(name) == Some(*offset)).then_some((rank, base))
    });
    fitting.min().map(|(_, base)| base).or(recognised).unwrap_or(PLAIN_BASE)
}
