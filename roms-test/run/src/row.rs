//! One sample of a run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use crate::console::Console;
use crate::objects::{ListedObject, Listing};
use crate::watch::{Source, Watch};

/// A row of a trace, together with what only conditions need.
#[derive(Clone, Debug)]
pub struct Row {
    layout: Arc<Layout>,
    values: Vec<i64>,
    frames: RangeInclusive<u64>,
    /// What the layout's listing has read.
    objects: Vec<i64>,
}

/// What rows hold: the columns first, then whatever else conditions have asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) listing: Option<Arc<Listing>>,
    sources: Vec<Source>,
    places: HashMap<Source, usize>,
    column_count: usize,
}

impl Row {
    pub(crate) fn sample(
        layout: &Arc<Layout>,
        frames: RangeInclusive<u64>,
        console: &impl Console,
        read: impl Fn(&Source) -> i64,
    ) -> Self {
        Self {
            layout: layout.clone(),
            values: layout.sources.iter().map(read).collect(),
            frames,
            objects: layout.listing.as_ref().map(|it| it.read(console)).unwrap_or_default(),
        }
    }

    /// One value for each column, the tick or frame first.
    pub fn values(&self) -> &[i64] {
        &self.values[..self.layout.column_count]
    }

    /// The live objects, once [`Session::list_objects`](crate::Session::list_objects) has asked.
    pub fn objects(&self) -> impl Iterator<Item = ListedObject<'_>> {
        self.layout.listing.iter().flat_map(|listing| listing.entries(&self.objects))
    }

    /// Its tick or frame.
    pub fn time(&self) -> u64 {
        self.values[0].cast_unsigned()
    }

    /// The frames that its tick took, up to the one whose end it shows.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.frames.clone()
    }

    /// The value of a column, or of a watch that a condition reads.
    pub fn read(&self, watch: &Watch) -> Option<i64> {
        self.get(&watch.source)
    }

    /// `None` if nothing had asked for this when the row was sampled.
    pub(crate) fn get(&self, source: &Source) -> Option<i64> {
        self.layout.places.get(source).map(|&place| self.values[place])
    }
}

impl Layout {
    pub(crate) fn of_columns(columns: Vec<Source>) -> Self {
        let places = columns.iter().cloned().zip(0..).collect();
        Self { column_count: columns.len(), sources: columns, places, listing: None }
    }

    pub(crate) fn has(&self, source: &Source) -> bool {
        self.places.contains_key(source)
    }

    pub(crate) fn add(&mut self, source: &Source) {
        if let Source::Previous(inner) = source {
            self.add(inner);
        }
        if !self.has(source) {
            self.places.insert(source.clone(), self.sources.len());
            self.sources.push(source.clone());
        }
    }
}
