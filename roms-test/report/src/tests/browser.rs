//! Opens reports and plots in headless Chromium, where `probe.js` looks at them as a reader would.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::samples::{self, MARKUP};
use crate::plot::Plot;
use mdspiral_roms_test::sweep::Axis;

const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1100,900 --dump-dom";
const PROBE: &str = include_str!("probe.js");
/// What WCAG asks of text, and of lines that carry meaning.
const LEAST_TEXT_CONTRAST: f64 = 4.5;
const LEAST_LINE_CONTRAST: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Dark,
    Light,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Findings {
    text: String,
    intruders: usize,
    outside_references: usize,
    broken_images: usize,
    clipped_labels: Vec<String>,
    paper_luminance: f64,
    text_contrast: f64,
    line_contrast: f64,
    /// Each different look of a run, colour aside.
    patterns: usize,
    /// What shows with the pointer on the first difference in the first chart of `x_vel`.
    tip: Vec<String>,
    figures_following: usize,
}

#[cfg(unix)]
fn is_root(own_folder: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata(own_folder).unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

/// Checks what every page must hold to, and returns the rest.
fn inspect(name: &str, markup: &str, theme: Theme) -> Option<Findings> {
    let folder = tempfile::tempdir().unwrap();
    let (start, end) = markup.split_at(markup.rfind("</").unwrap());
    fs::write(
        folder.path().join(name),
        format!("{start}<script>//<![CDATA[\n{PROBE}//]]></script>{end}"),
    )
    .unwrap();
    let mut browser = mdspiral_needs::one_of_programs(&BROWSERS)?;
    browser.args(FLAGS.split_whitespace()).args(is_root(folder.path()).then_some("--no-sandbox"));
    browser.arg(format!("--blink-settings=preferredColorScheme={}", theme as u8));
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = browser.arg(folder.path().join(name)).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let encoded = dom.split("data-findings=\"").nth(1).and_then(|rest| rest.split('"').next());
    let encoded = encoded.unwrap_or_else(|| {
        panic!("the probe did not run: {}", String::from_utf8_lossy(&output.stderr))
    });
    let found: Findings =
        serde_json::from_slice(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap();

    assert!(found.text.contains(&MARKUP.replace('\u{1}', "\u{FFFD}")), "{}", found.text);
    assert_eq!((found.intruders, found.outside_references, found.broken_images), (0, 0, 0));
    assert_eq!(found.clipped_labels, [""; 0]);
    assert_eq!(found.paper_luminance < 0.5, theme == Theme::Dark);
    assert!(found.text_contrast >= LEAST_TEXT_CONTRAST, "{}", found.text_contrast);
    assert!(found.line_contrast >= LEAST_LINE_CONTRAST, "{}", found.line_contrast);
    Some(found)
}

#[test]
fn a_test_report_shows_both_values_on_hover() {
    let page = crate::test_page(&samples::results());
    let Some(found) = inspect("tests.html", &page, Theme::Light) else { return };
    assert_eq!(
        found.tip,
        ["tick 50", "expected: 2.00 px/tick (512)", "actual: 3.00 px/tick (768)"]
    );
    assert_eq!(found.figures_following, 9, "the path, and four charts twice");
}

#[test]
fn a_plot_is_well_formed_and_its_runs_differ_without_colour() {
    let traces: Vec<_> = (0..6).map(|index| samples::run(40, 10 + index)).collect();
    let plot = traces.iter().fold(Plot::new(), |plot, trace| plot.run(MARKUP, trace));
    let svg = plot.marker(30, "<b>").first_difference(10).columns(&["x_vel"]).svg(MARKUP);
    for theme in [Theme::Light, Theme::Dark] {
        let Some(found) = inspect("plot.svg", &svg, theme) else { return };
        assert_eq!((found.patterns, found.tip.len()), (6, 7));
    }
}

#[test]
fn a_sweep_report_keeps_its_values_as_text() {
    let axes = vec![
        Axis::list("mod", vec![MARKUP.into(), "direct".into()]),
        Axis::range("jump", 230..=253),
        Axis::range("delay", 6..=13),
    ];
    let results = samples::sweep(axes, &["mod"], |indices| (indices[1] > indices[2]).then_some(9));
    let Some(found) = inspect("sweep.html", &crate::sweep_page(&results), Theme::Dark) else {
        return;
    };
    assert!(found.text.contains("jump = 253, delay = 13: 1 of 1 pass"));
}
