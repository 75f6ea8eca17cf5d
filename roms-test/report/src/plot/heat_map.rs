//! A grid that shows where a sweep's runs pass.

use serde::Serialize;

use super::axis::tidy;
use super::figure::CHARACTER_WIDTH;
use mdspiral_roms_test::sweep::Axis;

const MAX_CELL: f64 = 17.0;
const MAX_GRID: f64 = 900.0;
const TOP: f64 = 28.0;
const BOTTOM_MARGIN: f64 = 40.0;
const RIGHT_MARGIN: f64 = 14.0;
/// Room for the vertical axis's name and the gap beside its labels.
const LEFT_MARGIN: f64 = 30.0;
const LABEL_GAP: f64 = 10.0;
const LINE_HEIGHT: f64 = 14.0;
const MAX_LABEL_CHARACTERS: usize = 20;
/// On a longer axis, neighbouring values share a cell.
const MAX_CELLS: u64 = 64;
/// The style sheet has this many shades between "none pass" and "all pass".
const PARTIAL_SHADES: u64 = 4;

#[derive(Clone, Debug)]
struct Dimension {
    name: String,
    /// The first and the last value of each cell.
    ranges: Vec<[String; 2]>,
    values_per_cell: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    passes: u64,
    runs: u64,
}

/// The share of runs that pass, for each pair of two varied values.
#[derive(Clone, Debug)]
pub(crate) struct HeatMap {
    title: String,
    across: Dimension,
    down: Dimension,
    counts: Vec<Count>,
}

#[derive(Serialize)]
pub(crate) struct Drawing {
    title: String,
    summary: String,
    width: f64,
    height: f64,
    left: f64,
    top: f64,
    cell: f64,
    across: Labels,
    down: Labels,
    squares: Vec<Square>,
}

#[derive(Serialize)]
struct Labels {
    name: String,
    length: f64,
    labels: Vec<(f64, String)>,
}

#[derive(Serialize)]
struct Square {
    x: f64,
    y: f64,
    shade: u64,
    tip: String,
}

impl HeatMap {
    /// An empty map, of one row if nothing varies downwards.
    pub(crate) fn new(title: &str, across: &Axis, down: Option<&Axis>) -> Self {
        let (across, down) =
            (Dimension::new(across), down.map_or_else(Dimension::unused, Dimension::new));
        let counts = vec![Count::default(); across.ranges.len() * down.ranges.len()];
        Self { title: title.to_owned(), across, down, counts }
    }

    /// Counts a run, by the positions of its two values on the axes.
    pub(crate) fn add(&mut self, across: u64, down: u64, passed: bool) {
        let (column, row) =
            (across / self.across.values_per_cell, down / self.down.values_per_cell);
        let count = &mut self.counts[row as usize * self.across.ranges.len() + column as usize];
        count.passes += u64::from(passed);
        count.runs += 1;
    }

    pub(crate) fn drawing(&self) -> Drawing {
        let columns = self.across.ranges.len();
        let cell = MAX_CELL.min((MAX_GRID / columns as f64).floor());
        let left = LEFT_MARGIN + self.down.label_width();
        let across = self.across.labels(cell, self.across.label_width() + LABEL_GAP);
        let down = self.down.labels(cell, LINE_HEIGHT);
        let square = |(index, count): (usize, &Count)| {
            let (column, row) = (index % columns, index / columns);
            let place = [self.across.describe(column), self.down.describe(row)];
            let place: Vec<_> = place.into_iter().flatten().collect();
            Square {
                x: left + column as f64 * cell,
                y: TOP + row as f64 * cell,
                shade: count.shade(),
                tip: format!("{}: {}", place.join(", "), count.describe()),
            }
        };
        let total = self.counts.iter().fold(Count::default(), |total, count| Count {
            passes: total.passes + count.passes,
            runs: total.runs + count.runs,
        });
        let summary = total.describe();
        let title_width =
            (self.title.chars().count() + summary.len()) as f64 * CHARACTER_WIDTH + LABEL_GAP;
        Drawing {
            title: self.title.clone(),
            summary,
            width: tidy(left + across.length.max(title_width) + RIGHT_MARGIN),
            height: tidy(TOP + down.length + BOTTOM_MARGIN),
            left,
            top: TOP,
            cell,
            across,
            down,
            squares: self
                .counts
                .iter()
                .enumerate()
                .filter(|(_, count)| count.runs > 0)
                .map(square)
                .collect(),
        }
    }
}

impl Dimension {
    fn new(axis: &Axis) -> Self {
        let values_per_cell = axis.count().div_ceil(MAX_CELLS);
        let range = |first: u64| {
            [first, (first + values_per_cell).min(axis.count()) - 1].map(|index| axis.value(index))
        };
        let ranges = (0..axis.count()).step_by(values_per_cell as usize).map(range).collect();
        Self { name: axis.name().to_owned(), ranges, values_per_cell }
    }

    fn unused() -> Self {
        Self { name: String::new(), ranges: vec![Default::default()], values_per_cell: 1 }
    }

    fn label_width(&self) -> f64 {
        let longest = self.ranges.iter().map(|[first, _]| first.chars().count()).max();
        longest.unwrap_or(0).min(MAX_LABEL_CHARACTERS) as f64 * CHARACTER_WIDTH
    }

    /// As many labels as fit, when each takes `room`.
    fn labels(&self, cell: f64, room: f64) -> Labels {
        let cells = self.ranges.iter().enumerate().step_by((room / cell).ceil() as usize);
        let labels = cells.map(|(index, [first, _])| {
            (tidy((index as f64 + 0.5) * cell), first.chars().take(MAX_LABEL_CHARACTERS).collect())
        });
        Labels {
            name: self.name.clone(),
            length: self.ranges.len() as f64 * cell,
            labels: labels.collect(),
        }
    }

    /// Nothing for the nameless axis of a map with one row.
    fn describe(&self, cell: usize) -> Option<String> {
        let [first, last] = &self.ranges[cell];
        let values = if first == last { first.clone() } else { format!("{first} to {last}") };
        (!self.name.is_empty()).then(|| format!("{} = {values}", self.name))
    }
}

impl Count {
    /// The palest and the deepest shade are kept for none and for all.
    fn shade(self) -> u64 {
        match self.passes {
            0 => 0,
            passes if passes == self.runs => PARTIAL_SHADES + 1,
            passes => 1 + passes * PARTIAL_SHADES / self.runs,
        }
    }

    fn describe(self) -> String {
        format!("{} of {} pass", self.passes, self.runs)
    }
}
