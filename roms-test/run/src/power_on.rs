//! Building the console that a setup asks for.

use mdspiral_emu::{Machine, Mapping, Options, PadKind, RamFill, Region};
use mdspiral_game::expression::number;
use mdspiral_game::syntax::{Cause, SyntaxError, choose};

use crate::hazards;
use crate::setup::{Blame, Setting, Setup, SetupError};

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
const TRUTHS: [(&str, bool); 2] = [("true", true), ("false", false)];
const SETTLED_BY_SNAPSHOT: [Setting; 4] =
    [Setting::Region, Setting::Mapping, Setting::SramFill, Setting::RamFill];

pub(crate) fn machine(setup: &Setup) -> Result<Box<Machine>, SetupError> {
    let chosen_pads = setup.parse(Setting::Pads, pads)?;
    let options = options(setup, chosen_pads.unwrap_or(setup.default_pads))?;
    let machine = Machine::new(setup.game.rom().bytes(), &options).map_err(Blame::Rom.of())?;
    let mut machine = Box::new(machine);
    if let Some(snapshot) = &setup.snapshot {
        let tmss = options.tmss.then_some(Setting::Tmss);
        let refresh = options.exact_refresh.then_some(Setting::ExactRefresh);
        setup.forbid(
            &[&SETTLED_BY_SNAPSHOT, tmss.as_slice(), refresh.as_slice()].concat(),
            |setting| {
                let key = setting.key();
                format!("a snapshot brings its own console, so `{key}` cannot be given with it")
            },
        )?;
        machine.load_snapshot(snapshot).map_err(Blame::Snapshot.of())?;
        if chosen_pads.is_some() || options.pads != Options::default().pads {
            machine.set_pads(options.pads);
        }
    }
    if let Some(save_ram) = &setup.save_ram {
        machine.load_sram(save_ram).map_err(Blame::SaveRam.of())?;
    }
    hazards::chosen(setup)?.inspect(|kinds| machine.check_hazards(kinds));
    Ok(machine)
}

fn options(setup: &Setup, pads: [PadKind; 2]) -> Result<Options, SetupError> {
    let mut options = Options::default();
    let region = setup.parse(Setting::Region, |name| choose("region", name, &REGIONS))?;
    options.region = region.or(setup.movie.and_then(|movie| movie.region));
    options.mapping = setup.parse(Setting::Mapping, |name| choose("mapping", name, &MAPPINGS))?;
    for (setting, is_on) in [
        (Setting::Tmss, &mut options.tmss),
        (Setting::ExactRefresh, &mut options.exact_refresh),
        (Setting::Border, &mut options.border),
        (Setting::CramDots, &mut options.cram_dots),
    ] {
        *is_on = setup.parse(setting, |it| choose("value", it, &TRUTHS))? == Some(true);
    }
    options.sram_fill = setup.parse(Setting::SramFill, byte)?.unwrap_or(options.sram_fill);
    options.ram_fill = setup.parse(Setting::RamFill, ram_fill)?.unwrap_or(options.ram_fill);
    options.pads = pads;
    options.shortcuts = setup.shortcuts;
    Ok(options)
}

fn pads(names: &str) -> Result<[PadKind; 2], Cause> {
    let (first, second) = names.split_once(',').unwrap_or((names, names));
    Ok([choose("pad", first, &PADS)?, choose("pad", second, &PADS)?])
}

fn byte(text: &str) -> Result<u8, SyntaxError> {
    number(text)
        .ok_or_else(|| SyntaxError::new("SRAM fill", text, "expected a number from 0 to 255"))
}

fn ram_fill(text: &str) -> Result<RamFill, SyntaxError> {
    let (word, seed) = text.split_once(':').unwrap_or((text, "1"));
    let fill = match word.trim().eq_ignore_ascii_case("noise") {
        true => number(seed).map(|seed| RamFill::Noise { seed }),
        false => number(text).map(RamFill::Byte),
    };
    let expected = "expected a number from 0 to 255, `noise` or `noise:SEED`";
    fill.ok_or_else(|| SyntaxError::new("RAM fill", text, expected))
}
