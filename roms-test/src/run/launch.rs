//! Choosing a console and switching it on.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mdspiral_emu::{FaultKind, LoadError, Machine, Mapping, Options, PadKind, Region};
use mdspiral_formats::{Cheat, CheatError, FileError};
use mdspiral_game::Game;

use super::Run;
use crate::controls::Controls;
use crate::files::read_bytes;
use crate::plan::{PlanError, Planner};
use crate::syntax::{SyntaxError, choose};
use crate::tracer::Tracer;

const REGIONS: [(&str, Region); 6] = [
    ("americas", Region::Americas),
    ("europe", Region::Europe),
    ("japan", Region::Japan),
    ("asia", Region::Asia),
    ("ntsc", Region::Americas),
    ("pal", Region::Europe),
];
const MAPPINGS: [(&str, Mapping); 3] =
    [("flat", Mapping::Flat), ("banked", Mapping::Banked), ("both", Mapping::FlatAndBanked)];
const PADS: [(&str, PadKind); 3] =
    [("3", PadKind::ThreeButton), ("6", PadKind::SixButton), ("none", PadKind::Unplugged)];
/// `trap` stands for all sixteen.
const TRAPS: [(&str, FaultKind); 10] = [
    ("address-error", FaultKind::AddressError),
    ("illegal", FaultKind::IllegalInstruction),
    ("line-a", FaultKind::LineA),
    ("line-f", FaultKind::LineF),
    ("zero-divide", FaultKind::ZeroDivide),
    ("chk", FaultKind::Chk),
    ("trapv", FaultKind::Trapv),
    ("privilege", FaultKind::PrivilegeViolation),
    ("lock-up", FaultKind::LockUp),
    ("trap", FaultKind::Trap(0)),
];
const TRAP_NUMBERS: std::ops::Range<u8> = 0..16;

/// Why a run cannot begin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LaunchError {
    /// The profile does not say enough.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The console does not take the ROM.
    #[error(transparent)]
    Rom(#[from] LoadError),
    /// A cheat code does not fit the ROM.
    #[error(transparent)]
    Cheat(#[from] CheatError),
    /// A snapshot or a save file cannot be used.
    #[error(transparent)]
    File(#[from] FileError<Box<dyn Error + Send + Sync>>),
    /// Something is given that a snapshot settles.
    #[error("a snapshot brings its own console, so `{0}` cannot be given with it")]
    SettledBySnapshot(&'static str),
}

/// The console for a run, and what is in it at the start. The default follows the ROM's header.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    options: Options,
    pads: Option<[PadKind; 2]>,
    cheats: Vec<Cheat>,
    allowed: Vec<FaultKind>,
    sram: Option<PathBuf>,
    snapshot: Option<PathBuf>,
}

impl Launch {
    /// `americas`, `europe`, `japan` or `asia`; `ntsc` and `pal` mean the first two.
    pub fn region(&mut self, name: &str) -> Result<(), SyntaxError> {
        self.options.region = Some(named("region", name, &REGIONS)?);
        Ok(())
    }

    /// `flat`, `banked` or `both`.
    pub fn mapping(&mut self, name: &str) -> Result<(), SyntaxError> {
        self.options.mapping = Some(named("mapping", name, &MAPPINGS)?);
        Ok(())
    }

    /// `3`, `6` or `none` for both ports, or two of these with a comma between them.
    pub fn pads(&mut self, names: &str) -> Result<(), SyntaxError> {
        let (first, second) = names.split_once(',').unwrap_or((names, names));
        self.pads = Some([named("pad", first, &PADS)?, named("pad", second, &PADS)?]);
        Ok(())
    }

    /// The byte that save RAM holds before it is first written.
    pub fn sram_fill(&mut self, text: &str) -> Result<(), SyntaxError> {
        let byte = crate::expression::number(text).and_then(|number| number.try_into().ok());
        let rule = "expected a number from 0 to 255";
        self.options.sram_fill = byte.ok_or_else(|| SyntaxError::new("SRAM fill", text, rule))?;
        Ok(())
    }

    /// Lets the game go on after a trap such as `illegal` or `trap3`, which is otherwise a crash.
    pub fn allow(&mut self, name: &str) -> Result<(), SyntaxError> {
        let number = name.to_ascii_lowercase().strip_prefix("trap").and_then(|it| it.parse().ok());
        match number.filter(|number| TRAP_NUMBERS.contains(number)) {
            Some(number) => self.allowed.push(FaultKind::Trap(number)),
            None => match named("trap", name, &TRAPS)? {
                FaultKind::Trap(_) => self.allowed.extend(TRAP_NUMBERS.map(FaultKind::Trap)),
                kind => self.allowed.push(kind),
            },
        }
        Ok(())
    }

    /// Applies a code without changing the ROM's file.
    pub fn cheat(&mut self, cheat: Cheat) {
        self.cheats.push(cheat);
    }

    /// Whether it is a later console, with TMSS.
    pub fn tmss(&mut self, is_present: bool) {
        self.options.tmss = is_present;
    }

    /// Whether the emulator takes its shortcuts, which change nothing but its speed.
    pub fn shortcuts(&mut self, are_taken: bool) {
        self.options.shortcuts = are_taken;
    }

    /// Loads save RAM from a file.
    pub fn sram(&mut self, path: &Path) {
        self.sram = Some(path.into());
    }

    /// Starts from a snapshot's file, not from power-on.
    pub fn snapshot(&mut self, path: &Path) {
        self.snapshot = Some(path.into());
    }

    /// Switches on. Unless they were chosen, the pads and a movie's region suit the controls.
    pub fn run(
        &self,
        game: &Arc<Game>,
        mut planner: Planner,
        controls: &Controls,
    ) -> Result<Run, LaunchError> {
        if self.snapshot.is_some() {
            planner.skip_boot();
        }
        let plan = planner.plan()?;
        let mut machine = Box::new(self.machine(game, controls)?);
        self.cheat_in_rom(game, &mut machine)?;
        let ram_cheats = self.cheats.iter().filter(|cheat| cheat.is_ram());
        let frozen = ram_cheats.flat_map(|it| (it.address()..).zip(it.bytes().iter().copied()));
        Ok(Run {
            game: game.clone(),
            tracer: Tracer::new(plan, &*machine),
            machine,
            allowed: self.allowed.clone(),
            frozen: frozen.collect(),
            messages: Vec::new(),
            halt: None,
        })
    }

    fn machine(&self, game: &Game, controls: &Controls) -> Result<Machine, LaunchError> {
        let mut options = self.options.clone();
        options.pads = self.pads.unwrap_or_else(|| controls.pads());
        options.region = options.region.or(controls.movie.and_then(|movie| movie.region));
        let mut machine = Machine::new(game.rom().bytes(), &options)?;
        if let Some(path) = &self.snapshot {
            let settled = [
                ("region", self.options.region.is_some()),
                ("mapping", options.mapping.is_some()),
                ("tmss", options.tmss),
                ("sram-fill", options.sram_fill != Options::default().sram_fill),
            ];
            if let Some((name, _)) = settled.into_iter().find(|&(_, is_given)| is_given) {
                return Err(LaunchError::SettledBySnapshot(name));
            }
            load(path, |bytes| machine.load_snapshot(bytes))?;
            if self.pads.is_some() || options.pads != Options::default().pads {
                machine.set_pads(options.pads);
            }
        }
        if let Some(path) = &self.sram {
            load(path, |bytes| machine.load_sram(bytes))?;
        }
        Ok(machine)
    }

    /// Changes only the console's copy of the ROM, so that snapshots of the plain one still load.
    fn cheat_in_rom(&self, game: &Game, machine: &mut Machine) -> Result<(), CheatError> {
        let mut cheats = self.cheats.iter().filter(|cheat| !cheat.is_ram()).peekable();
        if cheats.peek().is_none() {
            return Ok(());
        }
        let mut rom = game.rom().clone();
        let rule = rom.checksum().rule();
        cheats.try_for_each(|cheat| cheat.write_into(&mut rom))?;
        // Sonic 1 would stop at its red screen.
        rom.fix_checksum(rule);
        for (address, (&new, &old)) in (0..).zip(rom.bytes().iter().zip(game.rom().bytes())) {
            if new != old {
                machine.poke(address, new);
            }
        }
        Ok(())
    }
}

/// What [`Launch::allow`] calls a kind of fault, if a game can go on after it.
pub(crate) fn trap_name(kind: FaultKind) -> Option<String> {
    match kind {
        FaultKind::Trap(number) => Some(format!("trap{number}")),
        _ => TRAPS.iter().find(|trap| trap.1 == kind).map(|trap| trap.0.into()),
    }
}

fn named<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> Result<T, SyntaxError> {
    choose(what, name, table).map_err(SyntaxError::whole)
}

fn load<E: Error + Send + Sync + 'static>(
    path: &Path,
    take: impl FnOnce(&[u8]) -> Result<(), E>,
) -> Result<(), FileError<Box<dyn Error + Send + Sync>>> {
    let load = || Ok(take(&read_bytes(path)?)?);
    load().map_err(|cause| FileError::new(path, cause))
}
