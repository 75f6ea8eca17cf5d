//! Mapping values to the figure, and round numbers to label them with.

use serde::Serialize;

/// The least and the greatest of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Span {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        values.into_iter().map(|value| Self { low: value, high: value }).reduce(Self::union)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn length(self) -> f64 {
        self.high - self.low
    }

    pub(super) fn padded(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Grown about its middle to `length`, if it is shorter.
    pub(super) fn at_least(self, length: f64) -> Self {
        // Next to a huge value, a short length would be lost in rounding.
        let length = length.max(self.high.abs() * f64::from(f32::EPSILON));
        self.padded((length - self.length()).max(0.0) / 2.0)
    }
}

/// A labelled grid line.
#[derive(Serialize)]
pub(super) struct Graduation {
    at: f64,
    label: String,
}

/// A span of values, laid from one coordinate of the figure to another.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) span: Span,
    pub(super) from: f64,
    pub(super) to: f64,
}

impl Axis {
    pub(super) fn place(&self, value: f64) -> f64 {
        tidy(self.from + (self.to - self.from) * (value - self.span.low) / self.span.length())
    }

    /// Round values at least `spacing` apart in the figure, and `least_step` apart in value.
    pub(super) fn graduations(&self, spacing: f64, least_step: f64) -> Vec<Graduation> {
        let wanted = self.span.length() * spacing / (self.to - self.from).abs();
        let step = round_step(wanted.max(least_step));
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let multiples =
            (self.span.low / step).ceil() as i64..=(self.span.high / step).floor() as i64;
        let graduation = |value: f64| Graduation {
            at: self.place(value),
            label: format!("{value:.decimals$}").replace('-', "\u{2212}"),
        };
        multiples.map(|multiple| graduation(multiple as f64 * step)).collect()
    }
}

impl Graduation {
    pub(super) fn characters(&self) -> usize {
        self.label.chars().count()
    }
}

/// The next 1, 2 or 5 times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// A tenth of a pixel is all that shows, and keeps the markup short.
pub(super) fn tidy(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64, least_step: f64) -> Vec<String> {
        let axis = Axis { span: Span { low, high }, from: 0.0, to: 200.0 };
        axis.graduations(40.0, least_step).into_iter().map(|mark| mark.label).collect()
    }

    #[test]
    fn graduations_are_round_numbers_inside_the_span() {
        assert_eq!(labels(1.0, 340.0, 1.0), ["100", "200", "300"]);
        assert_eq!(labels(-0.3, 0.5, 0.0), ["\u{2212}0.2", "0.0", "0.2", "0.4"]);
        assert_eq!(labels(-0.5, 1.5, 1.0), ["0", "1"]);
    }

    #[test]
    fn a_constant_still_has_a_span() {
        for value in [0.0, 7.0, i64::MAX as f64, i64::MIN as f64] {
            assert!(Span::of([value]).unwrap().at_least(2.0).length() >= 2.0);
        }
    }
}
