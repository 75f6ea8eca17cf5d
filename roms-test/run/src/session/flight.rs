//! Flying the camera over a whole level, so that the game itself draws every part of it.
//!
//! That needs no knowledge of how levels are stored, which hacks often change.

use mdspiral_game::MapSetup;
use mdspiral_game::syntax::SyntaxError;

use super::Session;
use crate::boot::{OWN_START, assignments, code_address, condition};
use crate::clock::Clock;
use crate::condition::Assignment;
use crate::input::Input;
use crate::setup::{Blame, Setting, Setup, SetupError};
use crate::variable::Variable;

/// How far apart the views are. They overlap, as a camera does not stop at an exact place.
const VIEW_SPACING: [i32; 2] = [256, 176];
/// A title card has left the screen after this long.
const TITLE_CARD_TICKS: u32 = 180;
/// A camera that does not move for this long has come to its limit.
const STILL_TICKS: u32 = 4;
/// No row or way between rows takes longer, unless the camera is shaking.
const MAX_TICKS_A_ROW: u32 = 4096;
/// How far a camera that ignores the player is pushed in a tick.
const PUSH_PIXELS: i32 = 16;
const RTS: [u8; 2] = [0x4E, 0x75];

/// A level whose camera is at its top left.
#[derive(Clone)]
pub struct Flight {
    session: Session,
    size: [i32; 2],
    lead: [i32; 2],
    camera: [Variable; 2],
    pokes: Vec<Assignment>,
}

impl Flight {
    /// Starts the setup's level.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let game = &setup.game;
        let map = game.profile().map(|profile| profile.map());
        let Some(map @ MapSetup { size: Some(size), lead: Some(lead), .. }) = map else {
            let cause = format!("no profile says how to map {}", game.description());
            return Err(Blame::Profile.of()(cause));
        };
        let mut setup = Setup { clock: Clock::Ticks, ..setup.clone() };
        if !setup.has(Setting::Position) {
            setup = setup.with(Setting::Position, OWN_START);
        }
        let mut session = Session::start(&setup)?;
        session.play_tick(Default::default());
        if let Some(halt) = session.halt() {
            return Err(Blame::Rom.of()(halt));
        }
        let mut flight =
            Self::of_level(session, map, size, lead.map(i32::from)).map_err(Blame::Profile.of())?;
        flight.go_to_top_left();
        Ok(flight)
    }

    /// The level's width and height in pixels. There may be empty space at its right and bottom.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// The game.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Flies along the top. `view` gets the game, and the level's pixel at its screen's top left.
    pub fn along_row(&self, view: &mut impl FnMut(&Session, [i32; 2])) {
        let (mut flight, [_, y]) = (self.clone(), self.camera());
        let (mut next_x, mut still_ticks) = (0, 0);
        for _ in 0..MAX_TICKS_A_ROW {
            let [x, _] = flight.camera();
            let push = [if still_ticks > 0 { PUSH_PIXELS } else { 0 }, 0];
            let Some(shown) = flight.tick([x + self.lead[0], y + self.lead[1]], push) else {
                return;
            };
            still_ticks = if flight.camera()[0] > x { 0 } else { still_ticks + 1 };
            let is_last = still_ticks == STILL_TICKS || shown[0] + VIEW_SPACING[0] >= self.size[0];
            if is_last || shown[0] >= next_x {
                view(&flight.session, shown);
                next_x = shown[0] + VIEW_SPACING[0];
            }
            if is_last {
                return;
            }
        }
    }

    /// Flies along every row.
    pub fn over_level(mut self, mut view: impl FnMut(&Session, [i32; 2])) {
        loop {
            self.along_row(&mut view);
            let [x, y] = self.camera();
            self.go_to(
                [x - self.lead[0], y + VIEW_SPACING[1] + self.lead[1]],
                Some(y + VIEW_SPACING[1]),
            );
            if self.camera()[1] <= y || y + VIEW_SPACING[1] >= self.size[1] {
                return;
            }
        }
    }

    fn of_level(
        mut session: Session,
        map: &MapSetup,
        size: &[String; 2],
        lead: [i32; 2],
    ) -> Result<Self, SyntaxError> {
        let names = session.plan.vocabulary.for_profile(&*session.console);
        let pixels = |text| {
            let value = session.evaluate(&condition(text, names)?).unwrap_or(0);
            Ok::<_, SyntaxError>(value.clamp(1, i16::MAX.into()) as i32)
        };
        let size = [pixels(&size[0])?, pixels(&size[1])?];
        let constants = [("width", size[0].into()), ("height", size[1].into())];
        let pokes = assignments(&map.poke, names.with_constants(&constants))?;
        let variable = |name| names.variable(name).map_err(SyntaxError::whole);
        let camera = [variable("camera_x")?, variable("camera_y")?];
        let skipped = map.skip.iter().map(|routine| code_address(routine, names));
        for address in skipped.collect::<Result<Vec<_>, _>>()? {
            (address..).zip(RTS).for_each(|(at, byte)| session.console.poke(at, byte));
        }
        Ok(Self { session, size, lead, camera, pokes })
    }

    fn go_to_top_left(&mut self) {
        let corner = [0, self.lead[1].min(0)];
        for _ in 0..TITLE_CARD_TICKS {
            self.tick(corner, [0; 2]);
        }
        self.go_to(corner, None);
    }

    /// Holds the player somewhere until the camera rests, pushing it down to `top` if it must.
    fn go_to(&mut self, [x, y]: [i32; 2], top: Option<i32>) {
        let (mut still_ticks, first_top) = (0, self.camera()[1]);
        let mut must_push = false;
        for _ in 0..MAX_TICKS_A_ROW {
            let before = self.camera();
            must_push |= still_ticks > 1 && before[1] == first_top;
            let push =
                top.filter(|_| must_push).map_or(0, |top| (top - before[1]).clamp(0, PUSH_PIXELS));
            let is_playing = self.tick([x.max(0), y], [0, push]).is_some();
            still_ticks = if self.camera() == before { still_ticks + 1 } else { 0 };
            if still_ticks == STILL_TICKS || !is_playing {
                return;
            }
        }
    }

    /// Returns the camera's place in the picture that the VDP now holds, which is a tick behind.
    fn tick(&mut self, player: [i32; 2], push: [i32; 2]) -> Option<[i32; 2]> {
        let (time, mut shown) = (self.session.time(), self.camera());
        for ((variable, now), push) in self.camera.into_iter().zip(shown).zip(push) {
            variable.write(&mut *self.session.console, (now + push).into());
        }
        loop {
            self.session.set_position(player);
            self.session.assign(&self.pokes).ok()?;
            self.session.play_frame(&Input::default());
            if self.session.halt().is_some() {
                return None;
            }
            if self.session.time() != time {
                return Some(shown);
            }
            shown = self.camera();
        }
    }

    fn camera(&self) -> [i32; 2] {
        self.camera.map(|variable| (variable.read(&*self.session.console) as i16).into())
    }
}
