//! A plot as one SVG file.

use minijinja::context;

use super::chart;
use super::figure::{Area, Figure, Key};
use crate::markup::render;

const MARGIN: f64 = 16.0;
const TITLE_HEIGHT: f64 = 56.0;
const KEY_HEIGHT: f64 = 22.0;
const CHARTS_PER_ROW: usize = 2;

/// Lays figures out in one SVG: the legend, the path, then the charts in rows.
pub(super) fn svg(
    title: &str,
    legend: &[Key],
    path: Option<Figure>,
    charts: Vec<Figure>,
) -> String {
    let key_y = |row: usize| TITLE_HEIGHT + row as f64 * KEY_HEIGHT;
    let keys: Vec<_> = legend.iter().enumerate().map(|(row, key)| (key_y(row), key)).collect();
    let charts_y = key_y(keys.len()) + path.as_ref().map_or(0.0, |path| path.height + MARGIN);
    let charts = charts.into_iter().enumerate().map(|(index, figure)| {
        let (column, row) = ((index % CHARTS_PER_ROW) as f64, (index / CHARTS_PER_ROW) as f64);
        (MARGIN + column * chart::WIDTH, charts_y + row * chart::HEIGHT, figure)
    });
    let placed = path.map(|path| (MARGIN, key_y(keys.len()), path)).into_iter().chain(charts);
    let figures: Vec<_> = placed
        .map(|(x, y, figure)| (Area::new(x, y, figure.width, figure.height), figure))
        .collect();
    let width = 2.0 * MARGIN + CHARTS_PER_ROW as f64 * chart::WIDTH;
    let height = MARGIN + figures.last().map_or(charts_y, |(area, _)| area.bottom());
    render("sheet.svg", context! { title, width, height, keys, figures })
}
