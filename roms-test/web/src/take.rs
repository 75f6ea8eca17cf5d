//! One ROM played from its start, by a person or from what a person played before.

use mdspiral_debug::explain_halt;
use mdspiral_emu::{Buttons, Picture};
use mdspiral_run::{
    Clock, Halt, Input, Observers, PadScript, Row, Session, Setup, SetupError, Timeline,
};

/// A replay is shown from this many ticks before the change first tells.
const LEAD_IN_TICKS: u64 = 60;
/// If it never tells, the replay shows this much of its end.
const ENDING_TICKS: u64 = 240;

/// A game under way, with its input by ticks and its rows so far.
pub(crate) struct Take {
    pub(crate) setup: Setup,
    pub(crate) script: PadScript,
    /// How many ticks the script covers. The game may have been rewound to an earlier one.
    pub(crate) length: u64,
    pub(crate) rows: Vec<Row>,
    /// Those of an earlier ROM under the same script.
    pub(crate) earlier_rows: Vec<Row>,
    pub(crate) picture: Picture,
    /// The top left corner of that picture in the level.
    pub(crate) camera: Option<[i64; 2]>,
    /// Why the game has stopped or stands still.
    pub(crate) trouble: Option<String>,
    timeline: Timeline,
    /// What the person holds in the coming tick. `None` while the script plays.
    live: Option<Input>,
    /// Where the game is running to, unseen.
    errand: Option<Errand>,
}

#[derive(Clone, Copy)]
enum Errand {
    Reach(u64),
    FindDifference,
}

impl Take {
    /// Switches on, with the boot still to be [hurried](Self::hurry) through.
    pub(crate) fn new(setup: Setup) -> Result<Self, SetupError> {
        Ok(Self {
            timeline: Timeline::new(Session::start(&setup)?),
            setup,
            script: PadScript::default(),
            length: 0,
            rows: Vec::new(),
            earlier_rows: Vec::new(),
            picture: Picture::default(),
            camera: None,
            trouble: None,
            live: None,
            errand: Some(Errand::Reach(0)),
        })
    }

    /// Gives a new take a script to play, from its start or from where it leaves `earlier_rows`.
    pub(crate) fn replay(
        &mut self,
        mut script: PadScript,
        length: u64,
        mut earlier_rows: Vec<Row>,
    ) {
        script.truncate(length);
        earlier_rows.truncate(length as usize);
        if !earlier_rows.is_empty() {
            self.errand = Some(Errand::FindDifference);
        }
        (self.script, self.length, self.earlier_rows) = (script, length, earlier_rows);
    }

    pub(crate) fn session(&self) -> &Session {
        self.timeline.now()
    }

    /// The tick that the picture shows.
    pub(crate) fn time(&self) -> u64 {
        self.rows.len() as u64
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.live.is_none() && self.time() < self.length
    }

    /// A game that only stands still may be paused, and can be played on.
    pub(crate) fn has_stopped(&self) -> bool {
        self.session().halt().is_some_and(|halt| !matches!(halt, Halt::Stalled(_)))
    }

    /// Plays a frame with picture and sound. Any button takes over from the script.
    pub(crate) fn play_frame(&mut self, buttons: Buttons) -> Vec<[i16; 2]> {
        let mut sound = Vec::new();
        if self.errand.is_none() && !self.has_stopped() {
            if buttons != Buttons::NONE || !self.is_replaying() {
                self.record(buttons);
            }
            self.show_frame(Some(&mut sound));
        }
        sound
    }

    /// Begins going to a tick of the script.
    pub(crate) fn seek(&mut self, time: u64) {
        (self.errand, self.live) = (Some(Errand::Reach(time.min(self.length))), None);
    }

    /// Plays up to so many frames unseen. Returns whether the game is where it was to go.
    pub(crate) fn hurry(&mut self, frames: u32) -> bool {
        for _ in 0..frames {
            let is_stuck = self.session().halt().is_some();
            match self.errand {
                None => break,
                Some(Errand::FindDifference) if is_stuck || self.has_left_earlier_rows() => {
                    self.seek(self.time().saturating_sub(LEAD_IN_TICKS));
                }
                Some(Errand::FindDifference) if !self.is_replaying() => {
                    self.seek(self.time().saturating_sub(ENDING_TICKS));
                }
                Some(Errand::Reach(time)) if is_stuck || self.time() >= time.max(1) => {
                    self.errand = None;
                    self.go_back_to(time.max(1));
                }
                Some(_) => self.run_frame(Observers::default()),
            }
        }
        self.errand.is_none()
    }

    fn has_left_earlier_rows(&self) -> bool {
        let pair = self.rows.last().zip(self.earlier_rows.get(self.rows.len().wrapping_sub(1)));
        pair.is_some_and(|(new, old)| new.values() != old.values())
    }

    /// Draws a tick that has been played. If the game never got there, it shows how far it did.
    fn go_back_to(&mut self, time: u64) {
        let now = self.session();
        let frame =
            self.rows.get(time as usize - 1).map_or(now.frame(), |it| now.frame_showing(it));
        self.timeline.rewind(frame.saturating_sub(1));
        self.rows.truncate(self.session().latest_row().map_or(0, Row::time) as usize);
        self.trouble = None;
        self.show_frame(None);
    }

    /// The buttons stay the same while a tick lags, so that the script replays it exactly.
    fn record(&mut self, buttons: Buttons) {
        let session = self.timeline.now();
        let Some(time) = session.next_time() else { return };
        if self.live.is_none() {
            self.earlier_rows.truncate(time as usize - 1);
        } else if time == self.length && !session.is_waiting() {
            return;
        }
        let input = Input::from([buttons, Buttons::NONE]);
        let by_ticks = (session.clock() == Clock::Ticks).then(|| input.without_pause());
        self.script.record(time, by_ticks.as_ref().unwrap_or(&input));
        (self.length, self.live) = (time, Some(input));
    }

    fn show_frame(&mut self, sound: Option<&mut Vec<[i16; 2]>>) {
        let session = self.session();
        let [x, y] = ["camera_x", "camera_y"]
            .map(|name| session.watch_of_profile(name).map(|watch| session.read(&watch)));
        self.camera = x.zip(y).map(Into::into);
        let mut picture = std::mem::take(&mut self.picture);
        self.run_frame(Observers { picture: Some(&mut picture), sound, ..Observers::default() });
        self.picture = picture;
    }

    fn run_frame(&mut self, observers: Observers) {
        let scripted = self.session().next_time().map(|time| self.script.buttons_at(time).into());
        self.timeline.observe_frame(&self.live.clone().or(scripted).unwrap_or_default(), observers);
        let session = self.timeline.now();
        self.rows.extend(session.row().cloned());
        self.trouble = session.halt().map(|halt| {
            // Explaining takes a replay, so a game that goes on standing still is explained once.
            self.trouble.take().unwrap_or_else(|| explain_halt(&self.timeline, halt).to_string())
        });
    }
}
