//! The settings that all homing attacks share, on `arena`.

use std::sync::LazyLock;

use mdspiral_cartridges::Cartridge;
use mdspiral_emu::{Buttons, Machine, Options};
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, link};

/// `arena` has no boss, so in these tests a wasp with an angle is one.
const PROFILE: &str = r#"
base = "arena"
sources."targets.asm" = '''
TargetKind:
    moveq   #0,d0
    cmpi.b  #6,obj_collision(a1)
    bne.s   .done
    moveq   #1,d0
    add.b   obj_angle(a1),d0
.done:
    rts
'''"#;
const GRAVITY: i16 = 56;

static ARENA: LazyLock<Game> = LazyLock::new(|| {
    Game::identify(&Cartridge::ARENA.rom(), Some(Profile::parse("t.toml", PROFILE).unwrap()), None)
});

struct Play {
    game: Game,
    machine: Machine,
    /// A wasp that hovers out of range.
    wasp: Vec<u8>,
}

impl Play {
    /// In the middle of a jump, with no enemies about.
    fn new(name: &str, settings: &[(&str, &str)]) -> Self {
        let mut attack = Mod::bundled(name).unwrap();
        settings.iter().for_each(|(key, value)| attack.set(key, value).unwrap());
        let game = ARENA.with_rom(link(&ARENA, &[attack]).unwrap().rom());
        let machine = Machine::new(game.rom().bytes(), &Options::default()).unwrap();
        let mut play = Self { game, machine, wasp: Vec::new() };
        while play.word("tick_counter") < 10 {
            play.hold(Buttons::NONE, 1);
        }
        play.hold(Buttons::A, 10);
        play.hold(Buttons::NONE, 1);
        play.take_away_objects();
        play
    }

    fn address(&self, text: &str) -> u32 {
        self.game.address(text).unwrap()
    }

    fn slot(&self, index: u32) -> u32 {
        self.address("objects") + index * self.address("object_size")
    }

    fn take_away_objects(&mut self) {
        let mut slots = (0..self.address("object_count")).map(|index| self.slot(index));
        let wasp = slots.find(|slot| self.word(&format!("{slot}+obj_x")) == 248).unwrap();
        self.wasp =
            (0..self.address("object_size")).map(|at| self.machine.peek(wasp + at)).collect();
        (self.slot(0)..self.slot(self.address("object_count")))
            .for_each(|a| self.machine.poke(a, 0));
    }

    fn add_wasp(&mut self, index: u32, dx: i16, is_boss: bool) {
        let slot = self.slot(index);
        let x = self.word("player+obj_x") + dx;
        let (y, boss) = (self.word("player+obj_y").to_be_bytes(), [u8::from(is_boss)]);
        let wasp = self.wasp.clone();
        for (field, bytes) in
            [("0", &wasp[..]), ("obj_x", &x.to_be_bytes()), ("obj_y", &y), ("obj_angle", &boss)]
        {
            let start = slot + self.address(field);
            bytes.iter().zip(start..).for_each(|(byte, address)| self.machine.poke(address, *byte));
        }
    }

    fn word(&self, place: &str) -> i16 {
        let address = self.address(place);
        i16::from_be_bytes([self.machine.peek(address), self.machine.peek(address + 1)])
    }

    /// Returns the player's velocity afterwards, without that tick's gravity.
    fn hold(&mut self, buttons: Buttons, ticks: u32) -> (i16, i16) {
        self.machine.set_buttons([buttons, Buttons::NONE]);
        (0..ticks).for_each(|_| self.machine.run_frame());
        (self.word("player+obj_x_vel"), self.word("player+obj_y_vel") - GRAVITY)
    }
}

#[test]
fn the_first_or_the_nearest_target_is_taken() {
    for (target, dx) in [("first", 100), ("nearest", 50)] {
        let mut play = Play::new("distance", &[("target", target)]);
        [(0, -20), (1, 100), (2, 50), (3, 70)]
            .into_iter()
            .for_each(|(i, dx)| play.add_wasp(i, dx, false));
        assert_eq!(play.hold(Buttons::B, 1), (16 * dx, 0));
    }
}

#[test]
fn bosses_are_targets_only_on_request() {
    for (bosses, dx) in [("off", 90), ("on", 60)] {
        let mut play = Play::new("distance", &[("bosses", bosses)]);
        play.add_wasp(0, 60, true);
        play.add_wasp(1, 90, false);
        assert_eq!(play.hold(Buttons::A, 1), (16 * dx, 0));
    }
}

#[test]
fn only_the_chosen_buttons_attack() {
    for (button, x_vel) in [(Buttons::A, 0), (Buttons::B, 12 * 256), (Buttons::C, 12 * 256)] {
        let mut play = Play::new("direct", &[("buttons", "BC")]);
        play.add_wasp(0, 100, false);
        assert_eq!(play.hold(button, 1).0, x_vel);
    }
}

#[test]
fn with_nothing_in_range_there_is_one_dash_to_a_flight() {
    assert_eq!(Play::new("spiral", &[]).hold(Buttons::A, 1).0, 0);
    assert_eq!(
        Play::new("spiral", &[("dash", "2")]).hold(Buttons::A | Buttons::LEFT, 1),
        (-512, 0)
    );

    let mut play = Play::new("spiral", &[("dash", "1")]);
    for _flight in 0..2 {
        assert_eq!(play.hold(Buttons::A, 1), (256, 0));
        play.hold(Buttons::NONE, 1);
        assert_eq!(play.hold(Buttons::A, 1), (256, 2 * GRAVITY));
        play.hold(Buttons::NONE, 60);
        play.hold(Buttons::A, 5);
        play.hold(Buttons::NONE, 1);
    }
}

#[test]
fn a_hit_bounces_the_player_straight_up() {
    let mut play = Play::new("direct", &[("bounce", "7")]);
    play.add_wasp(0, 60, false);
    assert!((0..10).any(|_| {
        play.hold(Buttons::A, 1);
        play.word("game_score+2") > 0
    }));
    assert_eq!(play.hold(Buttons::A, 1), (0, -7 * 256));
}

#[test]
fn a_target_that_vanishes_far_away_gives_no_bounce() {
    let mut play = Play::new("direct", &[("bounce", "7")]);
    play.add_wasp(0, 120, false);
    play.hold(Buttons::A, 1);
    play.machine.poke(play.slot(0) + play.address("obj_collision"), 0);
    assert_eq!(play.hold(Buttons::A, 1).0, 12 * 256);
}
