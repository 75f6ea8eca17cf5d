//! `mdspiral plot`: draws traces as a page or as one SVG.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use mdspiral_formats::{printable, read_file};
use mdspiral_report::{Backdrop, Page, Plot};
use mdspiral_roms_test::{Comparison, Screenshot, Trace};

use crate::destinations::Format;
use crate::{Verdict, destinations, output};

const MAX_SCREENSHOT_BYTES: usize = 64 << 20;

/// Draw the path and each column of traces; of two, mark the first difference
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The traces, as CSV
    #[arg(required = true, value_name = "TRACE")]
    traces: Vec<PathBuf>,

    /// A trace to draw as a broad band under the others
    #[arg(long, value_name = "TRACE")]
    expected: Option<PathBuf>,

    /// Chart only these columns
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Vec<String>,

    /// The first tick or frame to draw
    #[arg(long, value_name = "N")]
    from: Option<i64>,

    /// The last tick or frame to draw
    #[arg(long, value_name = "N")]
    to: Option<i64>,

    /// A picture to draw the path over
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,

    /// The level's pixel at its top left [default: camera_x and camera_y at the first trace's end]
    #[arg(long, value_name = "X,Y", requires = "screenshot", value_parser = camera, allow_hyphen_values = true)]
    camera: Option<[i64; 2]>,

    /// The heading [default: the traces' names]
    #[arg(long)]
    title: Option<String>,

    /// The file to write: .html or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

struct Input<'path> {
    path: &'path Path,
    trace: Trace,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("html" | "htm") => Format::HTML,
            Some("svg") => Format::SVG,
            _ => bail!(
                "{}: the name of a plot must end in .html or .svg",
                output::shown(&self.output)
            ),
        };
        let files = self.traces.iter().chain(&self.expected).chain(&self.screenshot);
        destinations::check(&[(&self.output, format)], &Vec::from_iter(files))?;
        let read = |path| Trace::read(path).map(|trace| Input { path, trace });
        let paths = self.traces.iter().chain(&self.expected).map(PathBuf::as_path);
        let inputs = paths.map(read).collect::<Result<Vec<_>, _>>()?;
        self.check(&inputs)?;
        let labels = labels(&inputs);
        let title = self.title.clone().unwrap_or_else(|| labels.join(", "));
        let plot = self.plot(&inputs, &labels)?;
        let markup = match format {
            Format::SVG => plot.svg(&title),
            _ => Page::new(&title).path(&plot).charts(&plot).html(),
        };
        output::write_whole(&self.output, markup.as_bytes())?;
        Ok(Verdict::Success)
    }

    fn window(&self) -> std::ops::RangeInclusive<i64> {
        self.from.unwrap_or(i64::MIN)..=self.to.unwrap_or(i64::MAX)
    }

    /// Refuses what would give an empty or misleading picture.
    fn check(&self, inputs: &[Input]) -> anyhow::Result<()> {
        let clock = &inputs[0].trace.columns()[0];
        for Input { path, trace } in inputs {
            let (name, own_clock) = (output::shown(path), &trace.columns()[0]);
            ensure!(
                own_clock.eq_ignore_ascii_case(clock),
                "{name} counts by {own_clock:?}, and {} by {clock:?}",
                output::shown(inputs[0].path)
            );
            ensure!(trace.columns().len() > 1, "{name} has no column of numbers to draw");
            ensure!(!trace.is_empty(), "{name} has no rows");
            ensure!(
                trace.rows().any(|row| self.window().contains(&row[0])),
                "{name} has no rows between --from and --to"
            );
        }
        for column in &self.columns {
            let known = printable(&inputs[0].trace.columns()[1..].join(", "));
            let exists = inputs.iter().any(|input| input.trace.column_index(column).is_some());
            ensure!(exists, "no trace has a column {column:?}; the first has {known}");
        }
        Ok(())
    }

    fn plot<'input>(
        &self,
        inputs: &'input [Input],
        labels: &[String],
    ) -> anyhow::Result<Plot<'input>> {
        let mut plot = Plot::new().window(self.window());
        for (index, (input, label)) in inputs.iter().zip(labels).enumerate() {
            let add = if index < self.traces.len() { Plot::run } else { Plot::expected };
            plot = add(plot, label, &input.trace);
        }
        if !self.columns.is_empty() {
            plot = plot.columns(&self.columns);
        }
        // Traces with no column in common have no first difference, but can still be drawn.
        if let [one, other] = inputs
            && let Ok(comparison) = Comparison::of(&other.trace, &one.trace, &[])
            && let Some(tick) = comparison.first_difference()
        {
            plot = plot.first_difference(tick);
        }
        if let Some(path) = &self.screenshot {
            ensure!(plot.has_path(), "--screenshot needs a trace with the columns x and y");
            plot = plot.backdrop(self.backdrop(path, &inputs[0].trace)?);
        }
        Ok(plot)
    }

    fn backdrop(&self, path: &Path, trace: &Trace) -> anyhow::Result<Backdrop> {
        let png = read_file(path, MAX_SCREENSHOT_BYTES).with_context(|| output::shown(path))?;
        let screenshot = Screenshot::from_png(&png).with_context(|| output::shown(path))?;
        let traced =
            || Some([trace.column("camera_x")?.last()?, trace.column("camera_y")?.last()?]);
        let [x, y] = self.camera.or_else(traced).context(
            "where in the level was the screenshot taken? Give --camera X,Y, or trace camera_x and camera_y too",
        )?;
        Ok(Backdrop::new(screenshot, x, y))
    }
}

/// Each file's stem, or its whole path where the stem would not tell it from another.
fn labels(inputs: &[Input]) -> Vec<String> {
    let label = |input: &Input| {
        let stem = input.path.file_stem();
        let is_unique = inputs.iter().filter(|other| other.path.file_stem() == stem).count() == 1;
        output::shown(stem.filter(|_| is_unique).map_or(input.path, Path::new))
    };
    inputs.iter().map(label).collect()
}

fn camera(text: &str) -> Result<[i64; 2], &'static str> {
    let number = |part: &str| part.trim().parse::<i32>().ok().map(i64::from);
    let place = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    place.ok_or("expected two numbers of pixels, such as 528,768")
}
