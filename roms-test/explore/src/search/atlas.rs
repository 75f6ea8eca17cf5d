//! The level as the search has found it, and which parts of it promise most.
//!
//! The level is cut into regions, which are joined where the player has gone from one to another.
//! A region that lies further from the start than all around it is the end of a way, where
//! something has stopped him. The longer that way, the more the region promises.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::place::Point;

pub(super) const REGION_PIXELS: i32 = 128;
/// The promise of any region, of the end of a long side way, and of the furthest end.
const LEAST_PROMISE: f64 = 0.5;
const SIDE_WAY_PROMISE: f64 = 12.0;
pub(super) const GREATEST_PROMISE: f64 = 24.0;
/// What is left of a promise one region back along the way, and one region aside.
const KEPT_BACKWARDS: f64 = 0.75;
const KEPT_ASIDE: f64 = 0.4;
/// A longer step than this many regions is a teleport, or the wrap from a level's bottom to its top.
const LONGEST_STEP: i32 = 6;

pub(super) struct Atlas {
    /// The first is where play begins.
    regions: Vec<Region>,
    by_corner: HashMap<Point, usize>,
    /// Whether to expect the goal at the right.
    is_side_view: bool,
    furthest: usize,
}

#[derive(Default)]
struct Region {
    corner: Point,
    /// The regions that the player has gone to from here, and those that he has come from.
    exits: Vec<usize>,
    entrances: Vec<usize>,
    /// The length of the shortest way from the start, in regions, and the region before on it.
    depth: u32,
    previous: usize,
    promise: f64,
}

impl Atlas {
    pub(super) fn new(start: Point, is_side_view: bool) -> Self {
        let by_corner = HashMap::default();
        let mut atlas = Self { regions: Vec::new(), by_corner, is_side_view, furthest: 0 };
        atlas.region_at(start);
        atlas
    }

    /// The number of the region that holds a point. It is added if it is new.
    pub(super) fn region_at(&mut self, at: Point) -> usize {
        let corner = at.square(REGION_PIXELS);
        *self.by_corner.entry(corner).or_insert_with(|| {
            self.regions.push(Region { corner, promise: LEAST_PROMISE, ..Region::default() });
            self.regions.len() - 1
        })
    }

    /// Takes note that the player has gone from one point to the other.
    pub(super) fn connect(&mut self, from: Point, to: Point) {
        let (from, to) = (self.region_at(from), self.region_at(to));
        if from != to && !self.regions[from].exits.contains(&to) {
            self.regions[from].exits.push(to);
            self.regions[to].entrances.push(from);
        }
    }

    pub(super) fn promise(&self, region: usize) -> f64 {
        self.regions[region].promise
    }

    /// The length of the shortest way to a region, as of the last survey.
    pub(super) fn distance_pixels(&self, region: usize) -> u32 {
        self.regions[region].depth * REGION_PIXELS as u32
    }

    pub(super) fn furthest(&self) -> usize {
        self.furthest
    }

    /// Works out each region's promise. Once the goal is known, the furthest end is like any other.
    pub(super) fn survey(&mut self, has_won: bool) {
        let nearest_first = self.measure_depths();
        self.furthest = nearest_first[nearest_first.len() - 1];
        let lengths = self.lengths_of_ways(&nearest_first);
        let mut promises: Vec<f64> =
            lengths.into_iter().map(|length| f64::from(length).min(SIDE_WAY_PROMISE)).collect();
        if !has_won {
            let rightmost = nearest_first.iter().max_by_key(|&&it| self.regions[it].corner.x);
            if let Some(&rightmost) = rightmost.filter(|_| self.is_side_view) {
                promises[rightmost] = SIDE_WAY_PROMISE;
            }
            promises[self.furthest] = GREATEST_PROMISE;
        }
        for &index in nearest_first.iter().rev() {
            let previous = self.regions[index].previous;
            promises[previous] = promises[previous].max(promises[index] * KEPT_BACKWARDS);
        }
        for &index in nearest_first.iter().rev().chain(&nearest_first) {
            for neighbour in self.regions[index].neighbours() {
                promises[neighbour] = promises[neighbour].max(promises[index] * KEPT_ASIDE);
            }
        }
        for (region, promise) in self.regions.iter_mut().zip(promises) {
            region.promise = promise.max(LEAST_PROMISE);
        }
    }

    /// Dijkstra's algorithm. Returns the regions in the order of their depths.
    fn measure_depths(&mut self) -> Vec<usize> {
        let (mut order, mut is_done) = (Vec::new(), vec![false; self.regions.len()]);
        let mut pending = BinaryHeap::from([Reverse((0, 0, 0))]);
        while let Some(Reverse((depth, index, previous))) = pending.pop() {
            if std::mem::replace(&mut is_done[index], true) {
                continue;
            }
            (self.regions[index].depth, self.regions[index].previous) = (depth, previous);
            order.push(index);
            let from = self.regions[index].corner;
            for &exit in self.regions[index].exits.iter().filter(|&&exit| !is_done[exit]) {
                let step =
                    (from.distance(self.regions[exit].corner) / REGION_PIXELS).min(LONGEST_STEP);
                pending.push(Reverse((depth + step as u32, exit, index)));
            }
        }
        order
    }

    /// For each end of a way, how far back that way meets a longer one. For other regions, 0.
    fn lengths_of_ways(&self, nearest_first: &[usize]) -> Vec<u32> {
        let mut lengths = vec![0; self.regions.len()];
        // Going from the far ends to the start, each region points towards the end of its way.
        let mut leads_to: Vec<Option<usize>> = vec![None; self.regions.len()];
        for &index in nearest_first.iter().rev() {
            let mut end = index;
            for neighbour in self.regions[index].neighbours() {
                let ends = std::iter::successors(leads_to[neighbour], |&it| {
                    leads_to[it].filter(|&next| next != it)
                });
                let Some(other) = ends.last().filter(|&other| other != end) else { continue };
                let is_longer = self.regions[other].depth >= self.regions[end].depth;
                let (shorter, longer) = if is_longer { (end, other) } else { (other, end) };
                lengths[shorter] = self.regions[shorter].depth - self.regions[index].depth;
                (leads_to[shorter], end) = (Some(longer), longer);
            }
            leads_to[index] = Some(end);
        }
        lengths[self.furthest] = self.regions[self.furthest].depth;
        lengths
    }
}

impl Region {
    fn neighbours(&self) -> impl Iterator<Item = usize> {
        self.exits.iter().chain(&self.entrances).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(atlas: &mut Atlas, regions: impl IntoIterator<Item = [i32; 2]>) -> usize {
        let points = regions.into_iter().map(|it| Point::from(it.map(|n| n * REGION_PIXELS)));
        let points: Vec<Point> = points.collect();
        points.windows(2).for_each(|step| atlas.connect(step[0], step[1]));
        atlas.region_at(points[points.len() - 1])
    }

    #[test]
    fn the_ends_of_ways_promise_by_their_length_and_a_way_that_joins_another_has_no_end() {
        let mut atlas = Atlas::new(Point::default(), false);
        let far_end = walk(&mut atlas, (0..=40).map(|x| [x, 0]));
        let dead_end = walk(&mut atlas, (0..=5).map(|y| [3, y]));
        let detour = walk(&mut atlas, [[6, 0], [7, 1], [8, 1], [9, 1], [10, 1]]);
        atlas.survey(false);
        assert_eq!((atlas.furthest(), atlas.distance_pixels(far_end)), (far_end, 40 * 128));
        assert_eq!([far_end, dead_end, detour].map(|it| atlas.promise(it)), [24.0, 5.0, 4.0]);
        walk(&mut atlas, [[10, 1], [11, 0]]);
        atlas.survey(false);
        assert_eq!(atlas.promise(detour), LEAST_PROMISE);
    }
}
