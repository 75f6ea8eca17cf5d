//! The two ways to count a run's time.

/// What a trace has one row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// Each start of vertical blanking.
    Frames,
    /// Each pass of the game's main loop.
    Ticks,
}

impl Clock {
    /// The name of the first column: `frame` or `tick`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Frames => "frame",
            Self::Ticks => "tick",
        }
    }
}
