//! Pad scripts: `68-248:Right 249:A+Down`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use mdspiral_emu::Buttons;
use mdspiral_game::syntax::{Cause, SyntaxError, unknown};

use crate::input::Input;

const RELEASED: [Buttons; 2] = [Buttons::NONE; 2];
const RESET: &str = "Reset";
/// Word processors and forums turn the hyphen into an en dash.
const DASHES: [char; 2] = ['-', '\u{2013}'];

/// What two pads hold, and when the console is reset, at each tick or frame from 1 on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PadScript {
    /// Each time at which the pads change, in order, with what they hold from then on.
    changes: Vec<(u64, [Buttons; 2])>,
    /// In order.
    resets: Vec<u64>,
}

/// A pad's index and one of [`Buttons::NAMED`].
type Key = (usize, usize);

impl PadScript {
    /// The script that holds the first item at time 1, the second at time 2, and so on.
    pub fn from_buttons(sequence: impl IntoIterator<Item = [Buttons; 2]>) -> Self {
        let mut script = Self::default();
        for (time, buttons) in (1..).zip(sequence.into_iter().chain([RELEASED])) {
            script.change(time, buttons);
        }
        script
    }

    /// Presses the console's reset button just before `time`.
    pub fn add_reset(&mut self, time: u64) {
        if let Err(index) = self.resets.binary_search(&time) {
            self.resets.insert(index, time);
        }
    }

    /// What both pads hold at a tick or frame.
    pub fn buttons_at(&self, time: u64) -> [Buttons; 2] {
        let earlier = self.changes.partition_point(|&(start, _)| start <= time);
        self.changes[..earlier].last().map_or(RELEASED, |&(_, buttons)| buttons)
    }

    /// Whether the console is reset just before a tick or frame.
    pub fn resets_at(&self, time: u64) -> bool {
        self.resets.binary_search(&time).is_ok()
    }

    /// For each pad, whether the script uses a button that only a 6-button pad has.
    pub fn needs_six_buttons(&self) -> [bool; 2] {
        [0, 1].map(|pad| self.changes.iter().any(|(_, buttons)| has_extra_buttons(buttons[pad])))
    }

    /// The first time after `last` at which a button goes down or the console is reset.
    pub fn first_press_after(&self, last: u64) -> Option<u64> {
        let later = &self.changes[self.changes.partition_point(|&(time, _)| time <= last)..];
        let is_press = |&&(time, buttons): &&(u64, [Buttons; 2])| {
            let before = self.buttons_at(time - 1);
            [0, 1].map(|pad| before[pad] | buttons[pad]) != before
        };
        let press = later.iter().find(is_press).map(|&(time, _)| time);
        press.into_iter().chain(self.resets.iter().copied().find(|&time| time > last)).min()
    }

    /// The last time at which a button is held or the console is reset; 0 if there is none.
    pub fn last_time(&self) -> u64 {
        let last_held = self.changes.last().map(|&(released, _)| released - 1);
        last_held.max(self.resets.last().copied()).unwrap_or(0)
    }

    /// Forgets what comes after `last`.
    pub fn truncate(&mut self, last: u64) {
        self.changes.truncate(self.changes.partition_point(|&(time, _)| time <= last));
        self.resets.truncate(self.resets.partition_point(|&time| time <= last));
        self.change(last + 1, RELEASED);
    }

    /// Makes a frame's input that of `time`, and the script's last.
    ///
    /// Of a tick's frames the last counts, as the game has just read the pad when its counter steps.
    pub fn record(&mut self, time: u64, input: &Input) {
        self.truncate(time);
        self.changes.truncate(self.changes.partition_point(|&(start, _)| start < time));
        self.change(time, input.buttons);
        self.change(time + 1, RELEASED);
        if input.reset {
            self.add_reset(time);
        }
    }

    /// Holds these buttons from `time` on, which must be later than every change so far.
    fn change(&mut self, time: u64, buttons: [Buttons; 2]) {
        if self.changes.last().map_or(RELEASED, |last| last.1) != buttons {
            self.changes.push((time, buttons));
        }
    }

    /// Takes, for each time, by how many the spans that hold a key grow or shrink.
    fn add_edges(&mut self, edges: BTreeMap<u64, Vec<(Key, i32)>>) {
        let mut holders = BTreeMap::<Key, i32>::new();
        for (time, edges) in edges {
            edges.into_iter().for_each(|(key, step)| *holders.entry(key).or_default() += step);
            let held = holders.iter().filter(|&(_, &count)| count > 0).map(|(&key, _)| key);
            self.change(time, buttons_of(held));
        }
    }
}

impl FromStr for PadScript {
    type Err = SyntaxError;

    /// Spans are separated by white space, and `#` starts a comment.
    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
        let mut script = Self::default();
        let mut edges = BTreeMap::<u64, Vec<(Key, i32)>>::new();
        for span in lines.flat_map(str::split_whitespace) {
            let mistake = |cause| SyntaxError::new("pad script", span, cause);
            let (times, names) = split_span(span, "68-248:Right or 249:A+Down").map_err(mistake)?;
            for name in names.split('+') {
                if name.eq_ignore_ascii_case(RESET) {
                    script.add_reset(*times.start());
                } else {
                    let key = key(name).map_err(mistake)?;
                    edges.entry(*times.start()).or_default().push((key, 1));
                    edges.entry(times.end() + 1).or_default().push((key, -1));
                }
            }
        }
        script.add_edges(edges);
        Ok(script)
    }
}

impl fmt::Display for PadScript {
    /// Writes each press as one span, so that the result is easy to edit.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut spans = BTreeMap::<(u64, u64), Vec<String>>::new();
        for (pad, prefix) in ["", "2."].into_iter().enumerate() {
            for (name, button) in Buttons::NAMED {
                let mut pressed_at = None;
                for &(time, buttons) in &self.changes {
                    if buttons[pad].contains(button) {
                        pressed_at.get_or_insert(time);
                    } else if let Some(first) = pressed_at.take() {
                        spans.entry((first, time - 1)).or_default().push(format!("{prefix}{name}"));
                    }
                }
            }
        }
        for &time in &self.resets {
            spans.entry((time, time)).or_default().push(RESET.into());
        }
        for (index, (&(first, last), names)) in spans.iter().enumerate() {
            let space = if index == 0 { "" } else { " " };
            let until = if last == first { String::new() } else { format!("-{last}") };
            write!(f, "{space}{first}{until}:{}", names.join("+"))?;
        }
        Ok(())
    }
}

/// Splits `FIRST-LAST:REST` or `TIME:REST`.
pub(crate) fn split_span<'a>(
    text: &'a str,
    example: &str,
) -> Result<(RangeInclusive<u64>, &'a str), Cause> {
    match text.split_once(':') {
        Some((times, rest)) if !rest.is_empty() => Ok((parse_times(times)?, rest)),
        _ => Err(format!("expected a form such as {example}")),
    }
}

/// Reads `FIRST-LAST` or `TIME`.
pub fn parse_times(text: &str) -> Result<RangeInclusive<u64>, Cause> {
    let time = |text: &str| match text.trim().parse::<u32>() {
        Ok(0) => Err("ticks and frames count from 1".to_owned()),
        Ok(time) => Ok(u64::from(time)),
        Err(_) if text.is_empty() => Err("a tick or frame is missing".into()),
        Err(_) => Err(format!("`{text}` is not a tick or frame")),
    };
    let (first, last) = text.split_once(DASHES).unwrap_or((text, text));
    let (first, last) = (time(first)?, time(last)?);
    if first > last { Err("it ends before it begins".into()) } else { Ok(first..=last) }
}

/// Reads `A+2.Start`.
pub fn parse_buttons(text: &str) -> Result<[Buttons; 2], Cause> {
    let keys: Result<Vec<Key>, Cause> = text.split('+').map(|name| key(name.trim())).collect();
    keys.map(buttons_of)
}

/// Whether any of these is a button that only a 6-button pad has.
pub(crate) fn has_extra_buttons(held: Buttons) -> bool {
    [Buttons::X, Buttons::Y, Buttons::Z, Buttons::MODE].into_iter().any(|it| held.contains(it))
}

fn key(text: &str) -> Result<Key, Cause> {
    let (pad, name) = match text.split_once('.') {
        None => (0, text),
        Some(("1", name)) => (0, name),
        Some(("2", name)) => (1, name),
        Some((pad, _)) => return Err(format!("there is no pad `{pad}`, only 1 and 2")),
    };
    let names = || Buttons::NAMED.into_iter().map(|(name, _)| name);
    match names().position(|other| other.eq_ignore_ascii_case(name)) {
        Some(button) => Ok((pad, button)),
        None if name.contains([',', ';']) => {
            Err("join buttons with + and spans with spaces".into())
        }
        None if name.eq_ignore_ascii_case(RESET) => {
            Err("Reset is on no pad; press it in a pad script, as in 600:Reset".into())
        }
        None => Err(unknown("button", name, names().chain([RESET]))),
    }
}

fn buttons_of(keys: impl IntoIterator<Item = Key>) -> [Buttons; 2] {
    keys.into_iter().fold(RELEASED, |mut pads, (pad, button)| {
        pads[pad] |= Buttons::NAMED[button].1;
        pads
    })
}

#[cfg(test)]
mod tests;
