//! A whole homing attack in `arena`, predicted from the moment of the press alone.

use super::arena::Level;
use super::homing::Attack;
use super::tile_collision::{Body, TILE_PIXELS, TileMap};
use super::{FIXED_ONE, pixel};

/// Half the width and half the height of the player, in pixels.
pub const PLAYER_HALF_SIZE: [i32; 2] = [7, 11];
const WASP_HALF_SIZE: [i32; 2] = [8, 8];
/// These three are 8.8 pixels per tick.
const GRAVITY: i32 = 56;
const TERMINAL_SPEED: i32 = 16 << 8;
const BOUNCE_SPEED: i32 = 5 << 8;
/// How near the player's centre comes to either end of the level.
const MARGIN_PIXELS: i32 = 8;

/// Why a chase ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The player hit a wasp.
    Hit,
    /// He reached the ground.
    Landed,
    /// The attack ran out of ticks.
    TimedOut,
}

/// A chase from its press to its end.
#[derive(Clone, Debug)]
pub struct Flight {
    /// The player at the end of each tick, from that of the press on.
    pub ticks: Vec<Body>,
    /// How it ended.
    pub ending: Ending,
}

impl Flight {
    /// What follows a press by a player among hovering wasps. `None` if nothing is locked on to.
    pub fn predict(
        attack: &Attack,
        mut player: Body,
        faces_left: bool,
        Level { map, wasps }: &Level,
    ) -> Option<Self> {
        let chase = attack.lock_on(player.centre(), faces_left, wasps)?;
        let mut ticks = Vec::new();
        let ending = (0..attack.ticks).find_map(|_| {
            player.velocity = chase.velocity(player.centre());
            let has_landed = fly(&mut player, map);
            let has_hit = !has_landed && wasps.iter().any(|&wasp| touches(&player, wasp));
            if has_hit {
                player.velocity = [player.velocity[0] >> 2, -BOUNCE_SPEED];
            }
            ticks.push(player);
            has_hit.then_some(Ending::Hit).or(has_landed.then_some(Ending::Landed))
        });
        Some(Self { ticks, ending: ending.unwrap_or(Ending::TimedOut) })
    }
}

/// The game's part of a tick in the air. Returns whether the player has landed.
fn fly(player: &mut Body, map: &TileMap) -> bool {
    let level_width = map.columns as i32 * TILE_PIXELS;
    let next_x = pixel(player.position[0] + (player.velocity[0] << 8));
    let allowed_x = next_x.clamp(MARGIN_PIXELS, level_width - MARGIN_PIXELS);
    if allowed_x != next_x {
        (player.position[0], player.velocity[0]) = (allowed_x * FIXED_ONE, 0);
    }
    let has_landed = player.advance(map).ground;
    if !has_landed && player.velocity[1] <= TERMINAL_SPEED {
        player.velocity[1] += GRAVITY;
    }
    has_landed
}

fn touches(player: &Body, wasp: [i32; 2]) -> bool {
    (0..2).all(|axis| {
        (player.centre()[axis] - wasp[axis]).abs() < player.half_size[axis] + WASP_HALF_SIZE[axis]
    })
}
