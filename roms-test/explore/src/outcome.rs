//! What has come of exploring a level. It needs no ROM, so shards can be merged anywhere.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::place::Point;
use crate::scenery::Scenery;

/// What has come of exploring a level, with one seed or several.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The level's name, if one was asked for.
    pub level: Option<String>,
    /// The frames that the search has emulated.
    pub frames: u64,
    /// The shortest run that reaches the goal.
    pub win: Option<Run>,
    /// If there is a goal and no win, the run that gets furthest.
    pub attempt: Option<Run>,
    /// One for each cause.
    pub findings: Vec<Finding>,
    /// What the user should know.
    pub notes: BTreeSet<String>,
    /// The length of the way to the furthest place.
    pub distance_pixels: u32,
    pub(crate) places: BTreeSet<Point>,
    /// By place.
    pub(crate) deaths: BTreeMap<Point, u32>,
    /// The routines that never ran, by address.
    pub(crate) idle_routines: BTreeMap<u32, String>,
    pub(crate) scenery: Option<Scenery>,
}

/// A scenario, and what it shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    /// One line.
    pub summary: String,
    /// Lines for a fixed-width font. There may be none.
    pub details: String,
    /// Its last tick or frame.
    pub time: u64,
    /// The frames that the search had emulated when it came upon this.
    pub found_after_frames: u64,
    /// Without the keys that name files.
    pub(crate) scenario: String,
    /// Where the player goes. It is never empty.
    pub(crate) path: Vec<Point>,
    /// An animation of it.
    #[serde(with = "serde_bytes")]
    pub gif: Vec<u8>,
}

/// A fault of the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    /// `crash`, `hang`, `hazard`, `never`, `stuck` or `difference`.
    pub kind: String,
    /// Tells it from other findings of its kind.
    pub(crate) cause: String,
    /// The run that shows it.
    pub run: Run,
}

impl Outcome {
    /// Whether the goal, if there is one, was reached, and nothing was found.
    pub fn is_clean(&self) -> bool {
        self.attempt.is_none() && self.findings.is_empty()
    }

    /// The scenarios, each with its file's name.
    pub fn files(&self) -> impl Iterator<Item = (String, &Run)> {
        let ends = [("goal.toml", &self.win), ("furthest.toml", &self.attempt)];
        let ends = ends.into_iter().filter_map(|(name, run)| Some((name.into(), run.as_ref()?)));
        ends.chain(
            (1..)
                .zip(&self.findings)
                .map(|(number, it)| (format!("finding-{number}.toml"), &it.run)),
        )
    }

    /// Keeps a finding, unless a shorter one has the same cause.
    pub(crate) fn add_finding(&mut self, new: Finding) {
        match self
            .findings
            .iter_mut()
            .find(|old| (&old.kind, &old.cause) == (&new.kind, &new.cause))
        {
            Some(old) if new.run.time < old.run.time => *old = new,
            Some(_) => {}
            None => self.findings.push(new),
        }
    }

    /// Takes in what another seed has made of the same level.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.frames += other.frames;
        self.win = self.win.take().into_iter().chain(other.win).min_by_key(|run| run.time);
        if other.distance_pixels > self.distance_pixels {
            (self.distance_pixels, self.attempt) = (other.distance_pixels, other.attempt);
        }
        self.attempt.take_if(|_| self.win.is_some());
        other.findings.into_iter().for_each(|finding| self.add_finding(finding));
        self.notes.extend(other.notes);
        self.places.extend(other.places);
        other
            .deaths
            .into_iter()
            .for_each(|(at, count)| *self.deaths.entry(at).or_default() += count);
        self.idle_routines.retain(|address, _| other.idle_routines.contains_key(address));
    }
}

impl Run {
    /// Where the player is at its end.
    pub fn end(&self) -> Point {
        self.path.last().copied().unwrap_or_default()
    }
}
