//! What it costs to look at a game's objects. The runs take turns, as in `speed`.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use mdspiral_game::Game;
use mdspiral_run::{Clock, Input, Session, Setup};

use super::workload::Workload;

const TURN_FRAMES: u64 = 500;
const CONDITION: &str = "count(badnik) < prev(count(badnik)) || nearest(badnik).x - x < 80 << 16 && nearest(badnik).y > y";

pub(super) fn report(workload: &Workload) -> anyhow::Result<()> {
    let plain =
        Session::start(&Setup::new(Game::identify(&workload.rom, None, None), Clock::Frames))?;
    if plain.objects().is_err() {
        println!("- Objects: skipped, as no profile describes this game's.");
        return Ok(());
    }
    let (mut asking, mut listing) = (plain.clone(), plain.clone());
    asking.condition(CONDITION)?;
    listing.list_objects()?;
    // The first lane has the game's code compiled for the others, so its time is not used.
    let mut lanes = [plain.clone(), plain, asking, listing].map(|it| (it, Duration::ZERO));
    for first in (1..=workload.frames).step_by(TURN_FRAMES as usize) {
        for (session, time) in &mut lanes {
            let started = ThreadTime::now();
            for frame in first..=workload.frames.min(first + TURN_FRAMES - 1) {
                session.play_frame(&Input::from(workload.script.buttons_at(frame)));
                black_box(session.row());
            }
            *time += started.elapsed();
        }
    }
    let [_, plain, asking, listing] = lanes.map(|(_, time)| time);
    let [asking, listing] = [asking, listing].map(|time| 100.0 * plain.div_duration_f64(time));
    println!(
        "- Objects: `count` and `nearest` on every frame leave {asking:.0}% of the headless speed, \
         and reading every field of every object {listing:.0}%."
    );
    Ok(())
}
