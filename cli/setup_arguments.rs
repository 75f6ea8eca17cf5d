//! The flags that say how a run starts: the command line's spelling of a `Setup`.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use mdspiral_roms_test::{read_data_json, read_state};
use mdspiral_run::{Blame, Session, Setting, Setup};

use crate::output;

#[derive(clap::Args)]
pub(crate) struct SetupArguments {
    /// A column: NAME=WHERE:TYPE, a name from the profile, cycles, lag, a register, or a stable-retro data.json
    /// [default: the profile's columns]
    #[arg(long, value_name = "SPEC")]
    watch: Vec<String>,

    /// Begin counting ticks when this holds, in place of the profile's boot script and condition
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    start: Option<String>,

    /// The counter that steps once in each pass of the main loop [default: the profile's]
    #[arg(long, value_name = "WHERE:TYPE")]
    tick: Option<String>,

    /// Start in this level, by the profile's name for it or by its number
    #[arg(long)]
    level: Option<String>,

    /// Start at this place in the level, in pixels, as from a checkpoint; or at LEVEL:X,Y
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    position: Option<String>,

    /// Play as sonic, tails, sonic+tails or knuckles, where the game has them
    #[arg(long, value_name = "NAME")]
    character: Option<String>,

    /// Start with this many rings
    #[arg(long, value_name = "COUNT")]
    rings: Option<String>,

    /// Start with this many emeralds
    #[arg(long, value_name = "COUNT")]
    emeralds: Option<String>,

    /// Start with a shield: basic, or in Sonic 3 fire, lightning or bubble
    #[arg(long, value_name = "NAME")]
    shield: Option<String>,

    /// Apply a Game Genie or Action Replay code
    #[arg(long, value_name = "CODE")]
    cheat: Vec<String>,

    /// Go on after a trap that the game handles: address-error, illegal, line-a, line-f,
    /// zero-divide, chk, trapv, privilege, lock-up, trap, or one of trap0 to trap15
    #[arg(long, value_name = "TRAP", value_delimiter = ',')]
    allow: Vec<String>,

    #[command(flatten)]
    console: ConsoleArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Console")]
struct ConsoleArguments {
    /// americas (ntsc), europe (pal), japan or asia [default: from the header]
    #[arg(long)]
    region: Option<String>,

    /// flat, banked or both [default: from the ROM's size and header]
    #[arg(long)]
    mapping: Option<String>,

    /// 3, 6 or none; or one for each port, as in 6,none [default: what the input needs]
    #[arg(long, value_name = "KINDS")]
    pads: Option<String>,

    /// Load save RAM from this file
    #[arg(long, value_name = "FILE")]
    sram: Option<PathBuf>,

    /// The byte that fresh save RAM holds [default: 0xFF]
    #[arg(long, value_name = "BYTE")]
    sram_fill: Option<String>,

    /// What RAM holds at power-on: a byte, noise or noise:SEED [default: 0]
    #[arg(long, value_name = "FILL")]
    ram_fill: Option<String>,

    /// Start from this snapshot, not from power-on
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,

    /// Be a later console, which locks up unless the game writes SEGA to $A14000
    #[arg(long)]
    tmss: bool,

    /// Time memory refresh access by access, for a console's lag frames; many times slower
    #[arg(long)]
    exact_refresh: bool,

    /// Show the border in pictures
    #[arg(long)]
    border: bool,

    /// Show the dots that colour writes leave in pictures
    #[arg(long)]
    cram_dots: bool,

    /// Run every instruction and waiting loop the slow way; the results are the same
    #[arg(long)]
    no_shortcuts: bool,
}

impl SetupArguments {
    /// The files that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let watches = self.watch.iter().filter(|text| is_data_json(text)).map(Path::new);
        let ConsoleArguments { sram, snapshot, .. } = &self.console;
        watches.chain([sram, snapshot].into_iter().filter_map(Option::as_deref))
    }

    /// The files that the console starts from, each with its key in a scenario.
    pub(crate) fn state_files(&self) -> [(&'static str, &Option<PathBuf>); 2] {
        [("sram", &self.console.sram), ("snapshot", &self.console.snapshot)]
    }

    pub(crate) fn names_tick_counter(&self) -> bool {
        self.tick.is_some()
    }

    /// Adds these flags to a setup. Where both say something, the flags win.
    pub(crate) fn over(&self, mut base: Setup) -> anyhow::Result<Setup> {
        let (console, columns) = (&self.console, self.columns()?);
        base.settings.retain(|(setting, _)| *setting != Setting::Column || columns.is_empty());
        let setup = Setup {
            save_ram: console.sram.as_deref().map(read_state).transpose()?.or(base.save_ram),
            snapshot: console.snapshot.as_deref().map(read_state).transpose()?.or(base.snapshot),
            shortcuts: !console.no_shortcuts,
            ..base
        };
        Ok(setup
            .with_each(Setting::Column, columns)
            .with_each(Setting::Start, &self.start)
            .with_each(Setting::Tick, &self.tick)
            .with_each(Setting::Level, &self.level)
            .with_each(Setting::Position, &self.position)
            .with_each(Setting::Character, &self.character)
            .with_each(Setting::Rings, &self.rings)
            .with_each(Setting::Emeralds, &self.emeralds)
            .with_each(Setting::Shield, &self.shield)
            .with_each(Setting::Cheat, &self.cheat)
            .with_each(Setting::Allow, &self.allow)
            .with_each(Setting::Region, &console.region)
            .with_each(Setting::Mapping, &console.mapping)
            .with_each(Setting::Pads, &console.pads)
            .with_each(Setting::SramFill, &console.sram_fill)
            .with_each(Setting::RamFill, &console.ram_fill)
            .with_each(Setting::ExactRefresh, console.exact_refresh.then_some("true"))
            .with_each(Setting::Border, console.border.then_some("true"))
            .with_each(Setting::CramDots, console.cram_dots.then_some("true"))
            .with_each(Setting::Tmss, console.tmss.then_some("true")))
    }

    /// Switches on with a setup that these flags gave. An error names the file that is at fault.
    pub(crate) fn start(&self, setup: &Setup) -> anyhow::Result<Session> {
        let session = Session::start(setup).map_err(|error| {
            match (error.blame, &self.console.sram, &self.console.snapshot) {
                (Blame::SaveRam, Some(path), _) | (Blame::Snapshot, _, Some(path)) => {
                    anyhow!("{}: {error}", output::shown(path))
                }
                _ => error.into(),
            }
        })?;
        session.cheat_doubts().iter().for_each(|it| output::message(format_args!("warning: {it}")));
        Ok(session)
    }

    fn columns(&self) -> anyhow::Result<Vec<String>> {
        let columns = self.watch.iter().map(|text| match is_data_json(text) {
            true => read_data_json(text.as_ref()),
            false => Ok(vec![text.clone()]),
        });
        Ok(columns.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

fn is_data_json(watch: &str) -> bool {
    watch.to_ascii_lowercase().ends_with(".json")
}
