//! Playing one scenario, and explaining whatever is wrong with it.

use super::pins::{Golden, MayUpdate, Pin};
use super::{Checks, Photograph, Reader, Recording, ScenarioError, TestOptions, TestResult};
use crate::debug::{explain_halt, explain_writes};
use crate::failure::Failure;
use crate::plan::Planner;
use crate::run::Run;
use crate::screenshot::Screenshot;
use crate::trace::Trace;
use crate::tracer::Row;

/// A game that prints on every frame must not fill the memory, or a CI log.
const MAX_MESSAGES: usize = 1000;

/// A scenario that is ready to run.
pub(super) struct Play<'a> {
    options: &'a TestOptions,
    /// The run before its first frame, from which anything can be replayed.
    origin: Run,
    checks: Checks,
    golden: Option<Golden>,
    screenshot: Option<Pin<Screenshot>>,
    result: TestResult,
}

impl<'a> Play<'a> {
    pub(super) fn prepare(
        reader: &Reader,
        options: &'a TestOptions,
        may_update: MayUpdate,
    ) -> Result<Self, ScenarioError> {
        let controls = reader.controls()?;
        let (mut origin, notes) = reader.launch(&controls)?;
        let game = origin.game().clone();
        let mut planner = reader.planner(&game)?;
        let checks = Checks::read(reader, &mut planner, &origin, controls)?;
        reader.replan(&mut origin, planner)?;
        Ok(Self {
            options,
            golden: Golden::read(reader, &origin.columns(), may_update)?,
            screenshot: Pin::read_screenshot(reader, may_update)?,
            origin,
            checks,
            result: TestResult { notes, ..TestResult::default() },
        })
    }

    pub(super) fn run(mut self) -> TestResult {
        let (run, actual) = self.play();
        let crash = explain_halt(&self.origin, &run, &self.checks.controls, self.checks.last);
        let has_crashed = crash.is_some();
        self.result.failures.extend(crash);
        self.result.failures.extend(self.checks.failures(&self.origin));
        self.check_golden(&actual, has_crashed);
        let picture = if has_crashed { None } else { self.last_picture() };
        let differing_screenshots = picture.as_ref().and_then(|it| self.check_screenshot(it));
        self.update(&actual, picture.as_ref());
        if self.options.record {
            let first_difference = self.result.failures.iter().filter_map(|it| it.time).min();
            let moment = first_difference.map(i64::cast_unsigned).or(self.checks.first_arrival());
            let frame =
                moment.and_then(|time| self.row_at(time)).map(|row| run.frame_showing(&row));
            let frame = frame.unwrap_or(run.machine().frame());
            self.result.recording = Some(Recording {
                screenshot: Some(self.photograph(frame)),
                actual,
                expected: self.golden.and_then(|golden| golden.pin.pinned),
                first_difference,
                differing_screenshots,
            });
        }
        self.result
    }

    /// The trace has rows only if a golden or a report needs them.
    fn play(&mut self) -> (Run, Trace) {
        let (mut run, mut actual) = (self.origin.clone(), Trace::new(self.origin.columns()));
        let mut message_count = 0;
        while !run.is_over(self.checks.last) {
            run.advance(&self.checks.controls);
            if let Some(row) = run.row() {
                self.checks.observe(row, run.plan());
                if self.golden.is_some() || self.options.record {
                    actual.push(row.values());
                }
            }
            if run.tracer().time() <= self.checks.last {
                let room = MAX_MESSAGES.saturating_sub(message_count);
                self.result.messages.extend(run.messages().iter().take(room).cloned());
                message_count += run.messages().len();
            }
        }
        if message_count > MAX_MESSAGES {
            self.result.messages.push(format!("and {} more", message_count - MAX_MESSAGES));
        }
        (run, actual)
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
        let variables = self.origin.plan().variables(comparison.differing_columns());
        if let Some(row) = self.row_at(time.cast_unsigned()).filter(|_| !variables.is_empty()) {
            details += &explain_writes(&self.origin, &self.checks.controls, &row, &variables);
        }
        self.result.failures.push(Failure::new(summary, details, Some(time.cast_unsigned())));
    }

    /// Writes the golden and the screenshot, unless the run has failed.
    fn update(&mut self, actual: &Trace, picture: Option<&Screenshot>) {
        let golden = self.golden.as_ref().filter(|golden| golden.pin.will_update);
        let screenshot = self.screenshot.as_ref().filter(|pin| pin.will_update);
        if self.result.failures.is_empty() {
            golden.into_iter().for_each(|golden| self.result.note(golden.update(actual)));
            screenshot
                .zip(picture)
                .into_iter()
                .for_each(|(pin, it)| self.result.note(pin.update(it)));
        } else if golden.is_some() || screenshot.is_some() {
            self.result.notes.push("updated nothing, as the run failed".into());
        }
    }

    fn last_picture(&self) -> Option<Screenshot> {
        self.screenshot.as_ref()?;
        let mut replay = self.origin.clone();
        let frame = replay.frame_showing(&self.row_at(self.checks.last)?);
        replay.skip_to(frame, &self.checks.controls);
        Some(Screenshot::from(&replay.draw(&self.checks.controls)))
    }

    /// Returns the pinned picture and the actual one, if they differ.
    fn check_screenshot(&mut self, actual: &Screenshot) -> Option<[Photograph; 2]> {
        let pin = self.screenshot.as_ref().filter(|pin| !pin.will_update)?;
        let Some(pinned) = &pin.pinned else {
            self.result.failures.push(pin.missing());
            return None;
        };
        let summary = format!("{}: {}", pin.name(), pin.difference(actual)?);
        self.result.failures.push(Failure::new(summary, String::new(), Some(self.checks.last)));
        Some([pinned, actual].map(|picture| stored(picture, None)))
    }

    fn row_at(&self, time: u64) -> Option<Row> {
        let mut replay = self.origin.clone();
        while !replay.is_over(time.min(self.checks.last)) {
            replay.advance(&self.checks.controls);
        }
        replay.row().filter(|row| row.time() == time).cloned()
    }

    fn photograph(&self, frame: u64) -> Photograph {
        let mut run = self.origin.clone();
        run.skip_to(frame, &self.checks.controls);
        let [x, y] = ["camera_x", "camera_y"].map(|name| {
            let variable = Planner::variable_of_profile(run.game(), name)?;
            Some(variable.read(|address| run.machine().peek(address)))
        });
        stored(&Screenshot::from(&run.draw(&self.checks.controls)), x.zip(y).map(Into::into))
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
