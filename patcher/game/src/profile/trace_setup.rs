//! What a profile says about running its game. The patcher only carries these texts.

use std::collections::BTreeMap;

use serde::Deserialize;

/// How to get a game going and what to record.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TraceSetup {
    /// The watches that a trace shows unless others are asked for.
    pub columns: Vec<String>,
    /// The counter that steps once in each pass of the main loop: a watch or `WHERE:TYPE`.
    pub tick: Option<String>,
    /// The condition under which play has begun.
    pub start: Option<String>,
    /// What to do on each frame until then.
    pub boot: Vec<BootStep>,
    /// How to start at a level other than the first.
    pub levels: Option<Levels>,
}

/// A rule of the boot script.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BootStep {
    /// The condition under which the rule applies; without one it always does.
    pub when: Option<String>,
    /// A place in the code. The rule then applies once, there, and not before each frame.
    pub at: Option<String>,
    /// Buttons to tap, such as `A+Start`.
    pub press: Option<String>,
    /// Writes to RAM, each as `WATCH = EXPRESSION`.
    pub poke: Vec<String>,
}

/// A boot rule that applies only when a level is asked for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Levels {
    /// The condition under which the rule applies; without one it always does.
    pub when: Option<String>,
    /// Writes to RAM, in whose expressions `level` is the level's number.
    pub poke: Vec<String>,
    /// The levels' numbers by name.
    pub names: BTreeMap<String, u32>,
}

impl TraceSetup {
    /// Fills in from `base` whatever is not given here.
    pub(super) fn or(self, base: &Self) -> Self {
        Self {
            columns: super::unless_empty(self.columns, &base.columns),
            tick: self.tick.or_else(|| base.tick.clone()),
            start: self.start.or_else(|| base.start.clone()),
            boot: super::unless_empty(self.boot, &base.boot),
            levels: self.levels.or_else(|| base.levels.clone()),
        }
    }
}
