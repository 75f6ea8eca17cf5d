//! Pictures of traces. The code works out the geometry, and templates turn that into SVG.

mod axis;
mod chart;
mod figure;
mod heat_map;
mod path;
mod run;
mod sheet;

use std::collections::HashSet;
use std::ops::RangeInclusive;

pub(crate) use figure::{Figure, Key};
pub(crate) use heat_map::{Drawing as HeatMapDrawing, HeatMap};
use mdspiral_roms_test::Trace;
pub use path::Backdrop;
use run::{Marker, Run, Style};

/// Runs to be drawn together: their path through the level, and each column over time.
#[derive(Clone, Default)]
pub struct Plot<'trace> {
    runs: Vec<Run<'trace>>,
    backdrops: Vec<Backdrop>,
    first_difference: Option<i64>,
    window: Option<RangeInclusive<i64>>,
    columns: Option<Vec<String>>,
    next_style: usize,
}

impl<'trace> Plot<'trace> {
    /// A plot of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a run, with a colour, a dash pattern and a dot shape of its own.
    pub fn run(mut self, label: &str, trace: &'trace Trace) -> Self {
        self.runs.push(Run::new(label, trace, Style::Numbered(self.next_style)));
        self.next_style += 1;
        self
    }

    /// Adds what should have happened, as a broad band under the other runs.
    pub fn expected(mut self, label: &str, trace: &'trace Trace) -> Self {
        self.runs.push(Run::new(label, trace, Style::Expected));
        self
    }

    /// Names a moment of the run that was added last.
    pub fn marker(mut self, tick: i64, text: &str) -> Self {
        if let Some(run) = self.runs.last_mut() {
            run.markers.push(Marker { tick, text: text.to_owned() });
        }
        self
    }

    /// Marks the tick at which the runs part.
    pub fn first_difference(self, tick: i64) -> Self {
        Self { first_difference: Some(tick), ..self }
    }

    /// Lays a screenshot under the path. Several make a panorama.
    pub fn backdrop(mut self, backdrop: Backdrop) -> Self {
        self.backdrops.push(backdrop);
        self
    }

    /// Draws only these ticks.
    pub fn window(self, ticks: RangeInclusive<i64>) -> Self {
        Self { window: Some(ticks), ..self }
    }

    /// Charts only these columns, in this order.
    pub fn columns(self, names: &[impl AsRef<str>]) -> Self {
        Self { columns: Some(names.iter().map(|name| name.as_ref().to_owned()).collect()), ..self }
    }

    /// Whether any run has the columns `x` and `y`.
    pub fn has_path(&self) -> bool {
        self.runs.iter().any(Run::has_position)
    }

    /// One SVG file with the legend, the path and the charts.
    pub fn svg(&self, title: &str) -> String {
        sheet::svg(title, &self.legend(), self.path(), self.charts())
    }

    pub(crate) fn path(&self) -> Option<Figure> {
        path::figure(self)
    }

    pub(crate) fn charts(&self) -> Vec<Figure> {
        let mut seen = HashSet::new();
        let chosen = self.columns.iter().flatten().map(String::as_str);
        let all = self.runs.iter().flat_map(Run::columns).filter(|_| self.columns.is_none());
        let names = chosen.chain(all).filter(|name| seen.insert(name.to_ascii_lowercase()));
        names.filter_map(|name| chart::figure(self, name)).collect()
    }

    /// Runs with the same label and style share a key.
    pub(crate) fn legend(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = Vec::new();
        for key in self.runs.iter().map(Key::of) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// The runs in the order of painting.
    fn back_to_front(&self) -> impl Iterator<Item = &Run<'trace>> {
        let is_band = |run: &&Run| run.style == Style::Expected;
        self.runs.iter().filter(is_band).chain(self.runs.iter().filter(move |run| !is_band(run)))
    }

    fn shows(&self, tick: i64) -> bool {
        self.window.as_ref().is_none_or(|window| window.contains(&tick))
    }

    /// The ticks that thinning a long run must keep.
    fn is_marked(&self, tick: i64) -> bool {
        let mut markers = self.runs.iter().flat_map(|run| &run.markers);
        self.first_difference == Some(tick) || markers.any(|marker| marker.tick == tick)
    }
}
