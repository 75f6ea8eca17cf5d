//! BizHawk movies: a .zip with a header, settings, and a line of text for each frame.

use mdspiral_emu::{Buttons, PadKind, Region};
use mdspiral_formats::{Archive, decode_text};
use mdspiral_run::PadScript;
use serde_json::Value;

use super::{MAX_MEMBER_BYTES, Movie, MovieError};

const PLATFORM: &str = "GEN";
const PAD_PREFIXES: [&str; 2] = ["P1 ", "P2 "];
/// The values of the core's settings, which it stores by number or by name.
const REGIONS: [(&str, Option<Region>); 5] = [
    ("Autodetect", None),
    ("USA", Some(Region::Americas)),
    ("Europe", Some(Region::Europe)),
    ("Japan_NTSC", Some(Region::Japan)),
    ("Japan_PAL", Some(Region::Asia)),
];
const FORCED_PAL: [(&str, Option<bool>); 3] =
    [("Disabled", None), ("NTSC", Some(false)), ("PAL", Some(true))];

/// What a column of the log stands for.
#[derive(Clone, Copy, PartialEq)]
enum Control {
    Button { pad: usize, button: Buttons },
    Reset,
    Power,
    Other,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Movie, MovieError> {
    let mut archive = Archive::open(bytes)?;
    let mut text = |stem| -> Result<Option<String>, MovieError> {
        let bytes = member(&archive, stem).map(|name| archive.read(&name, MAX_MEMBER_BYTES));
        Ok(bytes.transpose()?.map(|bytes| decode_text(&bytes).into_owned()))
    };
    let (Some(header), Some(log)) = (text("Header")?, text("Input Log")?) else {
        return Err(MovieError::UnknownFormat);
    };
    let settings = text("SyncSettings")?.filter(|text| !text.trim().is_empty());
    check_start(&archive)?;
    let platform = header_value(&header, "Platform").unwrap_or_default();
    if !platform.eq_ignore_ascii_case(PLATFORM) {
        return Err(MovieError::OtherPlatform(platform.to_owned()));
    }
    Ok(Movie { region: region(&header, settings.as_deref().unwrap_or("{}"))?, ..parse_log(&log)? })
}

/// Members go by their name up to the first dot, since extensions differ between versions.
fn member(archive: &Archive, stem: &str) -> Option<String> {
    archive.names().into_iter().find(|name| {
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        file_name.split('.').next().is_some_and(|other| other.eq_ignore_ascii_case(stem))
    })
}

fn check_start(archive: &Archive) -> Result<(), MovieError> {
    let starts =
        [("Core", "a savestate"), ("CoreText", "a savestate"), ("MovieSaveRam", "a saved game")];
    match starts.into_iter().find(|(stem, _)| member(archive, stem).is_some()) {
        Some((_, start)) => Err(MovieError::NotFromPowerOn(start)),
        None => Ok(()),
    }
}

fn header_value<'header>(header: &'header str, key: &str) -> Option<&'header str> {
    let mut entries = header.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    entries.find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

/// The console that the settings ask for, unless they leave it to the cartridge.
fn region(header: &str, settings: &str) -> Result<Option<Region>, MovieError> {
    let settings: Value = serde_json::from_str(settings)
        .map_err(|error| MovieError::Damaged(format!("its settings are no JSON: {error}")))?;
    let settings = &settings["o"];
    // The boot ROM's licence screen takes frames of its own.
    if settings["LoadBIOS"] == true {
        return Err(MovieError::OtherSetting("LoadBIOS".into()));
    }
    let region = choice(settings, "Region", &REGIONS)?;
    let forced_pal = choice(settings, "ForceVDP", &FORCED_PAL)?;
    if forced_pal.is_some() && forced_pal != region.map(Region::is_pal) {
        return Err(MovieError::OtherSetting("ForceVDP, without a Region of that rate".into()));
    }
    let is_pal = header_value(header, "PAL")
        .is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"));
    Ok(region.or(is_pal.then_some(Region::Europe)))
}

/// The meaning of a setting. The first of the choices is its default.
fn choice<T: Copy>(settings: &Value, key: &str, choices: &[(&str, T)]) -> Result<T, MovieError> {
    let value = &settings[key];
    let is_chosen = |&(number, (name, _)): &(u64, &(&str, T))| {
        value.is_null() || *value == number || value == name
    };
    let chosen = (0..).zip(choices).find(is_chosen).map(|(_, &(_, meaning))| meaning);
    chosen.ok_or_else(|| MovieError::OtherSetting(format!("{key} = {value}")))
}

fn parse_log(log: &str) -> Result<Movie, MovieError> {
    let lines = || log.lines().map(str::trim);
    let key = lines().find_map(|line| line.strip_prefix("LogKey:"));
    let key =
        key.ok_or_else(|| MovieError::Damaged("its input log has no LogKey line".to_owned()))?;
    let names: Vec<_> = key.split(['#', '|']).filter(|name| !name.is_empty()).collect();
    let controls: Vec<_> = names.iter().map(|name| Control::named(name)).collect();
    let (mut steps, mut resets) = (Vec::new(), Vec::new());
    for (frame, line) in (1..).zip(lines().filter(|line| line.starts_with('|'))) {
        let mut pads = [Buttons::NONE; 2];
        for column in pressed_columns(line, names.len(), frame)? {
            match controls[column] {
                Control::Button { pad, button } => pads[pad] |= button,
                Control::Reset => resets.push(frame),
                // The console has only just been switched on.
                Control::Power if frame == 1 => {}
                _ => {
                    return Err(MovieError::OtherControl {
                        frame,
                        control: names[column].to_owned(),
                    });
                }
            }
        }
        steps.push(pads);
    }
    let frames = steps.len() as u64;
    let mut script = PadScript::from_buttons(steps);
    resets.into_iter().for_each(|frame| script.add_reset(frame));
    Ok(Movie { script, frames, pads: [0, 1].map(|pad| pad_kind(&controls, pad)), region: None })
}

/// A column's place decides its button, and anything but a dot in it is a press.
fn pressed_columns(
    line: &str,
    columns: usize,
    frame: u64,
) -> Result<impl Iterator<Item = usize>, MovieError> {
    let marks = || line.chars().filter(|&mark| mark != '|');
    if line.contains(',') {
        return Err(MovieError::OtherControl { frame, control: "an analogue control".to_owned() });
    }
    match marks().count() {
        found if found == columns => {
            Ok(marks().enumerate().filter(|&(_, mark)| mark != '.').map(|(column, _)| column))
        }
        found => Err(MovieError::Damaged(format!(
            "frame {frame} has {found} buttons, and its LogKey names {columns}"
        ))),
    }
}

fn pad_kind(controls: &[Control], pad: usize) -> PadKind {
    let has = |button| controls.contains(&Control::Button { pad, button });
    match (has(Buttons::START), has(Buttons::MODE)) {
        (_, true) => PadKind::SixButton,
        (true, false) => PadKind::ThreeButton,
        (false, false) => PadKind::Unplugged,
    }
}

impl Control {
    fn named(name: &str) -> Self {
        let button = PAD_PREFIXES.iter().enumerate().find_map(|(pad, prefix)| {
            let name = name.strip_prefix(prefix)?;
            let &(_, button) = Buttons::NAMED.iter().find(|(other, _)| *other == name)?;
            Some(Self::Button { pad, button })
        });
        match name {
            "Reset" => Self::Reset,
            "Power" => Self::Power,
            _ => button.unwrap_or(Self::Other),
        }
    }
}
