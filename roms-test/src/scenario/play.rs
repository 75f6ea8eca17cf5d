//! Playing one scenario, and explaining whatever is wrong with it.

use mdspiral_debug::{
    Failure, Scene, View, explain_halt, explain_hazards, explain_step_failure, explain_writes,
};
use mdspiral_run::Playback;

use super::pins::{Golden, MayUpdate, Pin};
use super::{Checks, Photograph, Reader, Recording, ScenarioError, StoredView, TestResult};
use crate::screenshot::Screenshot;
use crate::trace::Trace;

/// A game that prints on every frame must not fill the memory, or a CI log.
const MAX_MESSAGES: usize = 1000;

/// A scenario that is ready to run.
pub(crate) struct Play {
    /// Whether to keep the trace and a screenshot for a report.
    records: bool,
    playback: Playback,
    checks: Checks,
    golden: Option<Golden>,
    screenshots: Vec<Pin<Screenshot>>,
    /// The line of each `[[step]]`.
    step_lines: Vec<usize>,
    result: TestResult,
}

impl Play {
    pub(crate) fn prepare(
        reader: &Reader,
        records: bool,
        may_update: MayUpdate,
    ) -> Result<Self, ScenarioError> {
        let (file, controls) = (reader.file, reader.controls()?);
        let (mut session, mut notes) = reader.start(&controls)?;
        let (checks, pilot) = Checks::read(reader, &mut session, &controls)?;
        notes.extend(pilot.unplayed_input(session.clock()));
        Ok(Self {
            records,
            golden: Golden::read(reader, &session.column_names(), may_update)?,
            screenshots: Pin::read_screenshots(reader, may_update)?,
            step_lines: file.keys.step.iter().map(|it| file.line_at(it.span().start)).collect(),
            playback: Playback::new(session, pilot),
            checks,
            result: TestResult { notes, ..TestResult::default() },
        })
    }

    pub(crate) fn run(mut self) -> TestResult {
        let actual = self.play();
        let crash = self.playback.halt().map(|halt| explain_halt(self.playback.timeline(), halt));
        self.result.failures.extend(crash);
        self.result.failures.extend(explain_hazards(self.playback.timeline()));
        self.check(&actual);
        let pictures = self.pictures();
        let differing_screenshots = self.check_screenshots(&pictures);
        self.update(&actual, &pictures);
        if self.records {
            let first_difference = self.result.failures.iter().filter_map(|it| it.time).min();
            let moment = first_difference.map(i64::cast_unsigned).or(self.checks.first_arrival());
            let frame = moment.and_then(|time| self.frame_showing(time));
            let frame = frame.unwrap_or(self.playback.session().frame());
            self.result.recording = Some(Recording {
                screenshot: Some(self.photograph(frame)),
                views: first_difference.map_or(Vec::new(), |time| self.views(time.cast_unsigned())),
                actual,
                expected: self.golden.and_then(|golden| golden.pin.pinned),
                first_difference,
                differing_screenshots,
            });
        }
        self.result
    }

    /// The earliest expectation, golden or screenshot that fails. Crashes and hazards are left out.
    pub(super) fn first_false_check(mut self) -> Option<Failure> {
        let actual = self.play();
        self.check(&actual);
        self.check_screenshots(&self.pictures());
        self.result.failures.into_iter().min_by_key(|failure| failure.time.unwrap_or(i64::MAX))
    }

    fn check(&mut self, actual: &Trace) {
        let has_crashed = self.playback.halt().is_some();
        if !has_crashed {
            self.check_steps();
        }
        self.result.failures.extend(self.checks.failures(&self.playback));
        self.check_golden(actual, has_crashed);
    }

    /// The trace has rows only if a golden or a report needs them.
    fn play(&mut self) -> Trace {
        let mut actual = Trace::new(self.playback.session().column_names());
        let mut message_count = 0;
        while !self.playback.is_over() {
            self.playback.play_frame();
            let session = self.playback.session();
            if let Some(row) = session.row() {
                self.checks.observe(row);
                if self.golden.is_some() || self.records {
                    actual.push(row.values());
                }
            }
            if session.time() <= self.last_time() {
                let room = MAX_MESSAGES.saturating_sub(message_count);
                self.result.messages.extend(session.messages().take(room));
                message_count += session.debug_output().count();
            }
        }
        if message_count > MAX_MESSAGES {
            self.result.messages.push(format!("and {} more", message_count - MAX_MESSAGES));
        }
        actual
    }

    fn check_golden(&mut self, actual: &Trace, has_crashed: bool) {
        let Some(golden) = self.golden.as_ref().filter(|it| !it.pin.will_update) else { return };
        let comparison = match golden.compare(actual) {
            Some(Ok(comparison)) => comparison,
            _ if has_crashed => return,
            _ => return self.result.failures.push(golden.pin.missing()),
        };
        let name = golden.pin.name();
        if comparison.has_added_columns() {
            self.result.notes.extend(comparison.remark().map(|remark| format!("{name}: {remark}")));
        }
        let summary = format!("{name}: {}", comparison.summary());
        let Some(time) = comparison.first_difference() else {
            let advice =
                "  watch it again, or drop it from the golden with `mdspiral test --update`\n";
            let loss = (!comparison.is_equal()).then(|| Failure::new(summary, advice.into(), None));
            return self.result.failures.extend(loss);
        };
        // That the rows after a crash are missing is no news.
        if has_crashed && actual.row_at(time).is_none() {
            return;
        }
        let mut details = comparison.details(["expected", "actual"]);
        let timeline = self.playback.timeline();
        if let Some(row) = timeline.row_at(time.cast_unsigned()) {
            let watches = comparison.differing_watches(timeline.now().columns());
            details += &explain_writes(timeline, &row, watches);
        }
        self.result.failures.push(Failure::new(summary, details, Some(time.cast_unsigned())));
    }

    fn check_steps(&mut self) {
        let Some(step) = self.playback.step_failure() else {
            return self.result.notes.extend(self.playback.pilot().unplayed_step());
        };
        let mut failure = explain_step_failure(self.playback.timeline(), &step);
        failure.summary.insert_str(0, &format!("line {}: ", self.step_lines[step.index]));
        self.result.failures.push(failure);
    }

    /// For each screenshot its time and the actual picture, unless the run never came to it.
    fn pictures(&self) -> Vec<Option<(u64, Screenshot)>> {
        let picture = |time| {
            let picture = self.playback.timeline().picture(self.frame_showing(time)?);
            Some((time, Screenshot::from(&picture)))
        };
        self.checks.screenshot_times(self.last_time()).map(|time| picture(time?)).collect()
    }

    /// Returns the first pinned picture that differs, and the actual one.
    fn check_screenshots(
        &mut self,
        pictures: &[Option<(u64, Screenshot)>],
    ) -> Option<[Photograph; 2]> {
        let mut first_pair = None;
        for (pin, picture) in self.screenshots.iter().zip(pictures) {
            let Some((time, actual)) = picture.as_ref().filter(|_| !pin.will_update) else {
                continue;
            };
            let Some(pinned) = &pin.pinned else {
                self.result.failures.push(pin.missing());
                continue;
            };
            if let Some(change) = pinned.change_to(actual) {
                let summary = format!("{}: {change}", pin.name());
                self.result.failures.push(Failure::new(summary, String::new(), Some(*time)));
                first_pair.get_or_insert_with(|| [pinned, actual].map(|it| stored(it, None)));
            }
        }
        first_pair
    }

    /// Writes the golden and the screenshots, unless the run has failed.
    fn update(&mut self, actual: &Trace, pictures: &[Option<(u64, Screenshot)>]) {
        let golden = self.golden.as_ref().filter(|golden| golden.pin.will_update);
        let mut screenshots = self.screenshots.iter().zip(pictures).filter(|it| it.0.will_update);
        if self.result.failures.is_empty() {
            golden.into_iter().for_each(|golden| self.result.note(golden.update(actual)));
            for (pin, picture) in screenshots {
                picture.iter().for_each(|(_, picture)| self.result.note(pin.update(picture)));
            }
        } else if golden.is_some() || screenshots.next().is_some() {
            self.result.notes.push("updated nothing, as the run failed".into());
        }
    }

    fn last_time(&self) -> u64 {
        self.playback.pilot().last_time()
    }

    fn frame_showing(&self, time: u64) -> Option<u64> {
        let row = self.playback.timeline().row_at(time)?;
        Some(self.playback.session().frame_showing(&row))
    }

    /// As a tick or frame ends, or as the run does if it never got so far.
    fn views(&self, time: u64) -> Vec<StoredView> {
        let timeline = self.playback.timeline();
        let frame = timeline.row_at(time).map_or(timeline.now().frame(), |row| *row.frames().end());
        let scene = Scene { timeline, now: &timeline.visit(frame) };
        let store = |view: View| StoredView {
            title: view.title().into(),
            picture: view.picture(&scene).map(|it| stored(&Screenshot::from(&it), None)),
            text: view.text(&scene).unwrap_or_default(),
        };
        View::ALL.into_iter().filter(|&view| view != View::Screen).map(store).collect()
    }

    fn photograph(&self, frame: u64) -> Photograph {
        let timeline = self.playback.timeline();
        let before = timeline.visit(frame.saturating_sub(1));
        let [x, y] = ["camera_x", "camera_y"]
            .map(|name| before.watch_of_profile(name).map(|watch| before.read(&watch)));
        stored(&Screenshot::from(&timeline.picture(frame)), x.zip(y).map(Into::into))
    }
}

impl TestResult {
    fn note(&mut self, update: Result<Option<String>, Failure>) {
        match update {
            Ok(note) => self.notes.extend(note),
            Err(failure) => self.failures.push(failure),
        }
    }
}

fn stored(picture: &Screenshot, camera: Option<[i64; 2]>) -> Photograph {
    Photograph { png: picture.to_png(), camera }
}
