//! Playing a run again, to see where it goes and what it looks like.

use std::io;
use std::iter::repeat_n;

use mdspiral_emu::Picture;
use mdspiral_report::Animation;
use mdspiral_run::{Input, Observers, Session};

use crate::place::Point;
use crate::player::Player;
use crate::presses::Presses;

const PATH_STEP_TICKS: u64 = 4;
/// Each picture shows for so many frames. A clip has one for as many ticks, so it has the game's speed.
const PICTURE_FRAMES: u64 = 5;
const CLIP_TICKS: u64 = 240;
const TIME_LAPSE_PICTURES: u64 = 120;
/// The last picture stays for a while.
const LAST_PICTURE_FRAMES: u64 = 60;

/// What an animation shows of a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// Its last seconds.
    Clip,
    /// All of it, sped up.
    TimeLapse,
}

pub(crate) struct Film {
    /// The player at the run's end.
    pub(crate) player: Player,
    pub(crate) path: Vec<Point>,
    pub(crate) gif: Vec<u8>,
}

impl Film {
    pub(crate) fn shoot(start: &Player, presses: &Presses, cut: Cut) -> Self {
        let (span_ticks, step_ticks) = match cut {
            Cut::Clip => (CLIP_TICKS, PICTURE_FRAMES),
            Cut::TimeLapse => {
                (u64::MAX, (presses.ticks() / TIME_LAPSE_PICTURES).max(PICTURE_FRAMES))
            }
        };
        let mut player = start.clone().alone();
        let (mut path, mut pictures) = (vec![player.body().at], Vec::new());
        for (ticks_left, buttons) in (0..presses.ticks()).rev().zip(presses.iter()) {
            let mut wants_picture = ticks_left < span_ticks && ticks_left % step_ticks == 0;
            player.play_showing(buttons, |session, input| {
                match std::mem::take(&mut wants_picture) {
                    true => pictures.push(draw_frame(session, input)),
                    false => session.play_frame(input),
                }
            });
            path.extend((ticks_left % PATH_STEP_TICKS == 0).then(|| player.body().at));
        }
        if pictures.is_empty() {
            pictures.push(draw_frame(&mut player.session().clone(), &Input::default()));
        }
        let gif = encode(&pictures, player.session()).expect("writing to memory cannot fail");
        Self { player, path, gif }
    }
}

fn draw_frame(session: &mut Session, input: &Input) -> Picture {
    let mut picture = Picture::default();
    session.observe_frame(input, Observers { picture: Some(&mut picture), ..Observers::default() });
    picture
}

fn encode(pictures: &[Picture], session: &Session) -> io::Result<Vec<u8>> {
    let mut animation = Animation::new(Vec::new(), session.console().region())?;
    let durations = repeat_n(PICTURE_FRAMES, pictures.len() - 1).chain([LAST_PICTURE_FRAMES]);
    for (picture, frames) in pictures.iter().zip(durations) {
        animation.hold(picture, frames as u8)?;
    }
    animation.finish()
}
