//! Getting into a level, and finding the player by the way he jumps.

use std::ops::RangeInclusive;

use mdspiral_emu::{Buttons, Machine};
use mdspiral_game::address::{WORK_RAM, long_at, word_at};

use crate::Names;

pub(crate) const MAX_FRAMES: u64 = 7200;
/// A jump to the right.
pub(crate) const JUMP: [Buttons; 2] = [Buttons::C, Buttons::RIGHT];

const TAP_FRAMES: usize = 4;
const FRAMES_BETWEEN_TAPS: usize = 44;
const JUMP_FRAMES: usize = 16;
/// By this frame of a jump the player has left the ground, even if the game lags.
const AIRBORNE_FRAME: usize = 5;
const TURN_FRAMES: usize = 6;
/// In so many ticks of a jump, a value must do what a velocity or a position does.
const CONVINCING_TICKS: usize = 6;
/// What a tick adds to the velocity, in 256ths of a pixel. Sonic's is 56, or 16 under water.
const GRAVITY: RangeInclusive<i32> = 4..=256;
/// The fields of one object are no further apart.
pub(crate) const OBJECT_BYTES: u32 = 0x80;
/// The bits of the status that mean facing left and being in the air.
const FACING_LEFT: u8 = 1;
const AIRBORNE: u8 = 2;

/// A game in which the player obeys the pad.
pub(crate) struct Play {
    pub(crate) standing: Machine,
    pub(crate) in_air: Machine,
    /// Work RAM in each frame of a jump.
    pub(crate) jump: Vec<Vec<u8>>,
    pub(crate) across: Axis,
    pub(crate) down: Axis,
    /// Work RAM after each tap of Start.
    pub(crate) boot: Vec<Vec<u8>>,
}

/// The addresses of a position in 16.16 pixels, and of its velocity in 8.8.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) position: u32,
    pub(crate) velocity: u32,
}

impl Play {
    /// A tap that pauses the game does no harm, since the next one lets it go on.
    pub(crate) fn reach(machine: &mut Machine) -> Option<Self> {
        let mut boot = Vec::new();
        while machine.frame() < MAX_FRAMES {
            tap(machine, &[Buttons::START]);
            boot.push(machine.work_ram().to_vec());
            let straight_up = film(machine, &[Buttons::C]);
            let Some(down) = Axis::find_vertical(&straight_up) else { continue };
            let jump = film(machine, &JUMP);
            // A demo or a cutscene jumps by itself, but then the pad does not steer.
            let Some(across) = Axis::find_steered(down, &straight_up, &jump) else { continue };
            let (standing, mut in_air) = (machine.clone(), machine.clone());
            run(&mut in_air, &JUMP, AIRBORNE_FRAME);
            return Some(Self { standing, in_air, jump, across, down, boot });
        }
        None
    }

    /// The player's address, and the offsets of his fields from there.
    pub(crate) fn layout(&self, player: u32) -> Names {
        let fields = [
            ("obj_x", self.across.position),
            ("obj_y", self.down.position),
            ("obj_x_vel", self.across.velocity),
            ("obj_y_vel", self.down.velocity),
        ];
        let fields = fields.into_iter().chain(self.status(player).map(|it| ("obj_status", it)));
        fields.map(|(name, address)| (name, address - player)).chain([("player", player)]).collect()
    }

    /// The address of the byte that says whether he faces left and whether he is in the air.
    pub(crate) fn status(&self, player: u32) -> Option<u32> {
        let mut turned = self.standing.clone();
        run(&mut turned, &[Buttons::LEFT], TURN_FRAMES);
        (player..WORK_RAM.end.min(player + OBJECT_BYTES)).find(|&address| {
            let bytes = [self.standing.peek(address), turned.peek(address)];
            let flags = |byte: u8| byte & (FACING_LEFT | AIRBORNE);
            bytes.map(flags) == [0, FACING_LEFT]
                && self.set_by_jump(address).map(flags) == Some(AIRBORNE)
        })
    }

    /// The value that a jump gives this byte, if it then keeps it.
    pub(crate) fn set_by_jump(&self, address: u32) -> Option<u8> {
        let value = self.in_air.peek(address);
        let is_kept = |ram: &Vec<u8>| ram[offset(address) as usize] == value;
        (value != self.standing.peek(address) && self.jump[AIRBORNE_FRAME..].iter().all(is_kept))
            .then_some(value)
    }

    /// The values that a word of RAM has in the frames of the jump.
    pub(crate) fn words(&self, address: u32) -> impl Iterator<Item = u16> {
        words(&self.jump, address)
    }
}

pub(crate) fn tap(machine: &mut Machine, buttons: &[Buttons]) {
    run(machine, buttons, TAP_FRAMES);
    run(machine, &[], FRAMES_BETWEEN_TAPS);
}

/// Holds `buttons` on the first pad for some frames.
pub(crate) fn run<'a>(machine: &'a mut Machine, buttons: &[Buttons], frames: usize) -> &'a Machine {
    hold(machine, buttons);
    (0..frames).for_each(|_| machine.run_frame());
    machine.take_events();
    machine
}

pub(crate) fn hold(machine: &mut Machine, buttons: &[Buttons]) {
    machine.set_buttons([buttons.iter().fold(Buttons::NONE, |all, it| all | *it), Buttons::NONE]);
}

/// An address as an index into work RAM.
pub(crate) fn offset(address: u32) -> u32 {
    address % WORK_RAM.len() as u32
}

fn words(jump: &[Vec<u8>], address: u32) -> impl Iterator<Item = u16> {
    jump.iter().filter_map(move |ram| word_at(ram, offset(address)))
}

/// Work RAM in each frame, if these buttons are held from now on.
fn film(machine: &Machine, buttons: &[Buttons]) -> Vec<Vec<u8>> {
    let mut machine = machine.clone();
    (0..JUMP_FRAMES).map(|_| run(&mut machine, buttons, 1).work_ram().to_vec()).collect()
}

/// The even addresses that may belong to the same object as `address`.
fn near(address: u32) -> impl Iterator<Item = u32> {
    (WORK_RAM.start.max(address - OBJECT_BYTES)..WORK_RAM.end.min(address + OBJECT_BYTES))
        .step_by(2)
}

/// Whether a word turns negative and grows in equal steps. Frames of lag repeat a value, and a
/// ceiling may end the rise.
fn is_thrown_up(jump: &[Vec<u8>], address: u32) -> bool {
    if words(&jump[..AIRBORNE_FRAME], address).all(|word| word.cast_signed() >= 0) {
        return false;
    }
    let values: Vec<_> = words(jump, address).map(|it| i32::from(it.cast_signed())).collect();
    let steps: Vec<_> = values.array_windows().map(|[a, b]| b - a).filter(|it| *it != 0).collect();
    let mut runs = steps.chunk_by(PartialEq::eq);
    runs.any(|run| run.len() >= CONVINCING_TICKS && GRAVITY.contains(&run[0]))
}

impl Axis {
    /// The axis on which gravity acts.
    fn find_vertical(jump: &[Vec<u8>]) -> Option<Self> {
        let mut velocities = WORK_RAM.step_by(2).filter(|&address| is_thrown_up(jump, address));
        velocities.find_map(|velocity| Self::with_velocity(velocity, jump))
    }

    /// The other axis of that object, whose velocity ends higher if Right is held.
    fn find_steered(down: Self, straight_up: &[Vec<u8>], steered: &[Vec<u8>]) -> Option<Self> {
        let last = |jump, address| words(jump, address).last().map(u16::cast_signed);
        let is_steered =
            |&it: &u32| it != down.velocity && last(steered, it) > last(straight_up, it);
        near(down.velocity).filter(is_steered).find_map(|it| Self::with_velocity(it, steered))
    }

    fn with_velocity(velocity: u32, jump: &[Vec<u8>]) -> Option<Self> {
        near(velocity).map(|position| Self { position, velocity }).find(|axis| axis.fits(jump))
    }

    /// Whether the position moves by the velocity, as that is before the tick or after it.
    fn fits(self, jump: &[Vec<u8>]) -> bool {
        let moves = jump.array_windows().filter(|frames @ [before, after]| {
            let position = |ram: &[u8]| long_at(ram, offset(self.position)).unwrap_or(0);
            let distance = position(after).wrapping_sub(position(before)).cast_signed();
            let mut velocities = words(*frames, self.velocity).map(u16::cast_signed);
            distance != 0 && velocities.any(|velocity| i32::from(velocity) << 8 == distance)
        });
        moves.count() >= CONVINCING_TICKS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Off a slope the horizontal velocity is negative too, and steering makes it grow evenly.
    #[test]
    fn a_jump_off_a_slope_has_two_different_axes() {
        let film = |steering: i32| -> Vec<Vec<u8>> {
            let (mut position, mut velocity) = ([0_i32; 2], [-0x200, -0x600]);
            let mut frame = || {
                let mut ram = vec![0; WORK_RAM.len()];
                for (axis, gain) in [steering, 56].into_iter().enumerate() {
                    position[axis] += velocity[axis] << 8;
                    velocity[axis] += gain;
                    ram[0x108 + 4 * axis..][..4].copy_from_slice(&position[axis].to_be_bytes());
                    ram[0x110 + 2 * axis..][..2]
                        .copy_from_slice(&velocity[axis].to_be_bytes()[2..]);
                }
                ram
            };
            (0..JUMP_FRAMES).map(|_| frame()).collect()
        };
        let down = Axis::find_vertical(&film(0)).unwrap();
        let across = Axis::find_steered(down, &film(0), &film(24)).unwrap();
        assert_eq!([across.position, down.position], [0xFF_0108, 0xFF_010C]);
        assert!(Axis::find_steered(down, &film(0), &film(0)).is_none());
    }
}
