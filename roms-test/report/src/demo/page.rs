//! The demo's page.

use super::attacks::{self, Attacks};
use super::heights::{self, Heights};
use super::walk::{self, Walk};
use super::{Demo, Hunt};
use crate::page::{Cell, Page, Table};
use crate::plot::{Backdrop, Plot};
use mdspiral_roms_test::scenario::Status;

pub(super) fn html(demo: &Demo) -> String {
    let page = Page::new(Demo::TITLE).lead(
        "Three homing attacks were assembled, patched into a Genesis cartridge and played on an \
         emulated console. Every position and velocity was then held against a separate model.",
    );
    let page = show_hunt(show_attacks(page, &demo.attacks), &demo.hunt);
    let page = page.heading("Checks").table(results(demo));
    let page = show_heights(show_walk(page, &demo.walk), &demo.heights);
    show_next_steps(page).html()
}

fn results(demo: &Demo) -> Table {
    let mut table = Table::new(["Game", "Run", "What happened", "Against the model"]);
    for check in demo.checks() {
        let status = if check.has_passed { Status::Passed } else { Status::Failed };
        let words = [Cell::code(check.game), Cell::code(check.subject), Cell::text(check.outcome)];
        table.push(words.into_iter().chain([Cell::status(status, check.agreement)]));
    }
    table
}

fn show_attacks(page: Page, attacks: &Attacks) -> Page {
    let flights: Vec<_> = attacks.runs.iter().map(attacks::Run::flight).collect();
    let mut path = Plot::new().backdrop(Backdrop::new(attacks.screenshot.clone(), 0, 0));
    let mut velocities = Plot::new();
    for (run, flight) in attacks.runs.iter().zip(&flights) {
        path = path.run(run.label, flight);
        // A label for each hit would cover the wasp.
        if !run.has_hit() {
            path = path.marker(run.last_tick(), run.ending());
        }
        velocities = velocities.run(run.label, flight).marker(run.last_tick(), run.ending());
    }
    let models = attacks.runs.iter().map(|run| &run.model);
    let velocities = models.fold(velocities, |plot, model| plot.expected("model", model));
    page.heading("One jump, three homing attacks")
        .paragraph(&format!(
            "The player jumps on tick {} and presses again on tick {}. `direct` flies straight, \
             and `spiral` circles over the top. At its published `turn` of 64 the circle widens \
             and often misses; at 60 it closes in. `distance` slows as it nears the target, and \
             is pressed on tick {} to keep it off the line of `direct`.",
            attacks::JUMP_TICK,
            attacks::PRESS_TICK,
            attacks::LATE_PRESS_TICK,
        ))
        .path(&path)
        .charts(&velocities.columns(&["x_vel", "y_vel"]))
}

fn show_hunt(page: Page, hunt: &Hunt) -> Page {
    let page = page.heading("The explorer finds a bug").paragraph(
        "The mod `bonus.asm` gives points for each kind of enemy, and has a bug. With no script, \
         `mdspiral explore bonus.bin --level act -o explored` plays the act until it has won it, \
         and writes each fault on the way as a failing scenario.",
    );
    let mut link = Table::new(["Its own page, with the map and the winning run"]);
    link.push([Cell::code(&hunt.page).linked_to_file(&hunt.page)]);
    hunt.finding.iter().fold(page, |page, (summary, gif)| page.animation(gif, summary)).table(link)
}

fn show_walk(page: Page, walk: &Walk) -> Page {
    let plot = Plot::new().run("field", &walk.trace).expected("real-valued model", &walk.model);
    let screenshots: Vec<_> =
        walk.screenshots.iter().map(|(picture, caption)| (picture, *caption)).collect();
    page.heading("Walking")
        .paragraph(
            "The second cartridge, `field`, walks as Super Mario 64 does: a brisk start, a gain \
             that shrinks with speed, and a sawtooth around the top speed of 32. These are the \
             first 45 ticks of holding Right. A unit of speed is 1/16 pixel per tick.",
        )
        .charts(&plot.window(walk::FIRST_TICK..=walk::LAST_TICK).columns(&["speed", "x"]))
        .screenshots(&screenshots)
}

fn show_heights(page: Page, heights: &Heights) -> Page {
    let pictures = heights.pictures();
    let pictures: Vec<_> =
        pictures.iter().map(|(picture, caption)| (picture, caption.as_str())).collect();
    let [s0, s1, s2] = heights::SAMPLES;
    page.heading("Terrain heights")
        .paragraph(&format!(
            "A cell of `field` has one of 16 kinds, after Golden Sun, and three height samples. \
             Here the samples are {s0}, {s1} and {s2}, and the 68000 routine has computed each \
             pixel. The cell's top left corner is at the back."
        ))
        .screenshots(&pictures)
}

fn show_next_steps(page: Page) -> Page {
    page.heading("Do it yourself")
        .paragraph(
            "The ROMs beside this page run in any emulator. In their folder, these commands make \
             a new variant and show where it parts from the old; with your own Sonic 1 in place \
             of `arena.bin`, `patch` works the same way.",
        )
        .code(&format!(
            "mdspiral patch arena.bin --mod spiral --set turn=48 -o mine.bin\n\
             mdspiral trace mine.bin --ticks {} --input \"{}\" -o mine.csv\n\
             mdspiral compare spiral.csv mine.csv",
            attacks::TICKS,
            attacks::script(attacks::PRESS_TICK),
        ))
}
