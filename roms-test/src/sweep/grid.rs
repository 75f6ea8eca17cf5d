//! The combinations of a sweep.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The most combinations that a sweep may have.
pub(crate) const MAX_COMBINATIONS: u64 = 10_000_000;
const CLOSE_VALUES: u64 = 256;

/// Every combination of some named values, numbered with the last name varying fastest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    axes: Vec<Axis>,
}

/// One varied name and its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Values {
    Range(RangeInclusive<i64>),
    List(Vec<String>),
}

impl Grid {
    /// `None` if that makes no combination, or more than ten million.
    pub fn new(axes: Vec<Axis>) -> Option<Self> {
        let count = axes.iter().try_fold(1_u64, |count, axis| count.checked_mul(axis.count()))?;
        (1..=MAX_COMBINATIONS).contains(&count).then_some(Self { axes })
    }

    /// The varied names, in the order of the file.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// How many combinations there are.
    pub fn count(&self) -> u64 {
        self.axes.iter().map(Axis::count).product()
    }

    /// For each axis, which of its values a combination has.
    pub fn indices(&self, mut combination: u64) -> Vec<u64> {
        let mut indices = vec![0; self.axes.len()];
        for (index, axis) in indices.iter_mut().zip(&self.axes).rev() {
            *index = combination % axis.count();
            combination /= axis.count();
        }
        indices
    }

    /// The inverse of [`Self::indices`].
    pub(crate) fn combination(&self, indices: &[u64]) -> u64 {
        self.axes.iter().zip(indices).fold(0, |number, (axis, index)| number * axis.count() + index)
    }

    /// Combinations that differ from the first in one axis: each of a list, or a range's ends.
    pub(crate) fn along(&self, axis: usize) -> impl Iterator<Item = u64> {
        let (stride, count) = (self.stride(axis), self.axes[axis].count());
        let step = if matches!(self.axes[axis].values, Values::Range(_)) { count - 1 } else { 1 };
        (0..count).step_by(step.max(1) as usize).map(move |index| index * stride)
    }

    /// As [`Self::along`], and also a range's first values: `abs(n)` is the same at both ends.
    pub(crate) fn densely_along(&self, axis: usize) -> impl Iterator<Item = u64> {
        let (stride, count) = (self.stride(axis), self.axes[axis].count().min(CLOSE_VALUES));
        self.along(axis).chain((0..count).map(move |index| index * stride))
    }

    /// How many combinations lie between two neighbouring values of an axis.
    fn stride(&self, axis: usize) -> u64 {
        self.axes[axis + 1..].iter().map(Axis::count).product()
    }

    /// Each value of each list and the ends of each range, where a wrong value is likely to show.
    pub(crate) fn sample_combinations(&self) -> BTreeSet<u64> {
        (0..self.axes.len()).flat_map(|axis| self.along(axis)).chain([self.count() - 1]).collect()
    }

    /// Every combination in which only the chosen axes leave their first value.
    pub(crate) fn combinations_of(
        &self,
        is_chosen: impl Fn(&Axis) -> bool,
    ) -> impl Iterator<Item = u64> {
        let cut = |axis: &Axis| if is_chosen(axis) { axis.clone() } else { Axis::range("", 0..=0) };
        let part = Self { axes: self.axes.iter().map(cut).collect() };
        (0..part.count()).map(move |combination| self.combination(&part.indices(combination)))
    }

    /// Each name with its value in a combination.
    pub(crate) fn values(&self, combination: u64) -> Vec<(&str, String)> {
        let pairs = self.axes.iter().zip(self.indices(combination));
        pairs.map(|(axis, index)| (axis.name(), axis.value(index))).collect()
    }
}

impl Axis {
    /// A name that takes each number of a range.
    pub fn range(name: &str, values: RangeInclusive<i64>) -> Self {
        Self { name: name.into(), values: Values::Range(values) }
    }

    /// A name that takes each text of a list.
    pub fn list(name: &str, values: Vec<String>) -> Self {
        Self { name: name.into(), values: Values::List(values) }
    }

    /// The varied name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many values it takes.
    pub fn count(&self) -> u64 {
        match &self.values {
            Values::Range(range) if range.is_empty() => 0,
            Values::Range(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Values::List(list) => list.len() as u64,
        }
    }

    /// One of its values, as text. The index is below [`Self::count`].
    pub fn value(&self, index: u64) -> String {
        match &self.values {
            Values::Range(range) => range.start().wrapping_add_unsigned(index).to_string(),
            Values::List(list) => list[index as usize].clone(),
        }
    }

    /// Its values, unless they are a list.
    pub(crate) fn as_range(&self) -> Option<&RangeInclusive<i64>> {
        match &self.values {
            Values::Range(range) => Some(range),
            Values::List(_) => None,
        }
    }
}
