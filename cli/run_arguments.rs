//! The arguments of the commands that play a ROM: how long, with what input, on which console.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mdspiral_formats::Cheat;
use mdspiral_game::Game;
use mdspiral_roms_test::{Clock, Controls, Launch, Movie, PadScript, Planner, Run, Watch};

#[derive(clap::Args)]
pub(crate) struct RunArguments {
    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    input: Input,

    /// A column: NAME=WHERE:TYPE, a name from the profile, cycles, lag, or a stable-retro data.json
    /// [default: the profile's columns]
    #[arg(long, value_name = "SPEC")]
    watch: Vec<String>,

    /// Begin counting ticks when this holds, in place of the profile's boot script and condition
    #[arg(long, value_name = "CONDITION", conflicts_with = "frames", allow_hyphen_values = true)]
    start: Option<String>,

    /// The counter that steps once in each pass of the main loop [default: the profile's]
    #[arg(long, value_name = "WHERE:TYPE")]
    tick: Option<String>,

    /// Start in this level, by the profile's name for it or by its number
    #[arg(long, conflicts_with = "frames")]
    level: Option<String>,

    /// Write to RAM before a tick or frame, as in "100:rings=50" or "1-300:u8[$FFFE2D]=1"
    #[arg(long, value_name = "WHEN:NAME=VALUE")]
    poke: Vec<String>,

    /// Apply a Game Genie or Action Replay code
    #[arg(long, value_name = "CODE")]
    cheat: Vec<Cheat>,

    /// Go on after a trap that the game handles: address-error, illegal, line-a, line-f,
    /// zero-divide, chk, trapv, privilege, lock-up, trap, or one of trap0 to trap15
    #[arg(long, value_name = "TRAP", value_delimiter = ',')]
    allow: Vec<String>,

    #[command(flatten)]
    console: ConsoleArguments,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Length {
    /// Run for N frames, with a row for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,

    /// Boot the game, then run for N passes of its main loop, with a row for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    ticks: Option<u32>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Input {
    /// A pad script, such as "68-248:Right 249:A+Down"
    #[arg(long, value_name = "SCRIPT")]
    input: Option<String>,

    /// A text file that holds a pad script
    #[arg(long, value_name = "FILE")]
    input_file: Option<PathBuf>,

    /// A BizHawk .bk2 or Gens .gmv to play from power-on
    #[arg(long, value_name = "FILE")]
    movie: Option<PathBuf>,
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

    /// Start from this snapshot, not from power-on
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,

    /// Be a later console, which locks up unless the game writes SEGA to $A14000
    #[arg(long)]
    tmss: bool,

    /// Run every instruction and waiting loop the slow way; the results are the same
    #[arg(long)]
    no_shortcuts: bool,
}

impl RunArguments {
    pub(crate) fn rows(&self) -> u32 {
        self.length.frames.or(self.length.ticks).expect("the parser requires one of them")
    }

    /// The files that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let watches = self.watch.iter().filter(|text| is_data_json(text)).map(Path::new);
        let Input { input_file, movie, .. } = &self.input;
        let ConsoleArguments { sram, snapshot, .. } = &self.console;
        watches.chain([input_file, movie, sram, snapshot].into_iter().filter_map(Option::as_deref))
    }

    pub(crate) fn planner<'a>(&self, game: &'a Game) -> anyhow::Result<Planner<'a>> {
        let clock = if self.length.frames.is_some() { Clock::Frames } else { Clock::Ticks };
        let mut planner = Planner::new(game, clock);
        for text in &self.watch {
            if is_data_json(text) {
                let mut watches = Watch::read_data_json(text.as_ref())?.into_iter();
                watches.try_for_each(|watch| planner.add(watch))?;
            } else {
                planner.watch(text)?;
            }
        }
        self.tick.iter().try_for_each(|text| planner.counter(text))?;
        self.start.iter().try_for_each(|text| planner.start(text))?;
        self.level.iter().try_for_each(|text| planner.level(text))?;
        Ok(planner)
    }

    pub(crate) fn launch(
        &self,
        game: &Arc<Game>,
        planner: &Planner,
    ) -> anyhow::Result<(Run, Controls)> {
        let mut controls = self.input.controls()?;
        for text in &self.poke {
            controls.add_poke(planner.poke(text)?);
        }
        let mut launch = self.console.launch()?;
        self.allow.iter().try_for_each(|name| launch.allow(name))?;
        self.cheat.iter().for_each(|cheat| launch.cheat(cheat.clone()));
        Ok((launch.run(game, planner.clone(), &controls)?, controls))
    }
}

impl Input {
    fn controls(&self) -> anyhow::Result<Controls> {
        Ok(match (&self.input, &self.input_file, &self.movie) {
            (Some(script), ..) => Controls::script(script.parse::<PadScript>()?),
            (_, Some(path), _) => Controls::read_script(path)?,
            (.., Some(path)) => Controls::movie(&Movie::read(path)?),
            _ => Controls::default(),
        })
    }
}

impl ConsoleArguments {
    fn launch(&self) -> anyhow::Result<Launch> {
        let mut launch = Launch::default();
        self.region.iter().try_for_each(|name| launch.region(name))?;
        self.mapping.iter().try_for_each(|name| launch.mapping(name))?;
        self.pads.iter().try_for_each(|names| launch.pads(names))?;
        self.sram_fill.iter().try_for_each(|byte| launch.sram_fill(byte))?;
        self.sram.iter().for_each(|path| launch.sram(path));
        self.snapshot.iter().for_each(|path| launch.snapshot(path));
        launch.tmss(self.tmss);
        launch.shortcuts(!self.no_shortcuts);
        Ok(launch)
    }
}

fn is_data_json(watch: &str) -> bool {
    watch.to_ascii_lowercase().ends_with(".json")
}
