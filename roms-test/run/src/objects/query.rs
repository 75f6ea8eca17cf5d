//! `count(KIND)` and `nearest(KIND).FIELD`.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use mdspiral_game::syntax::Cause;

use super::formula::{self, Slot};
use super::{Objects, Property};
use crate::console::Console;
use crate::variable::Variable;

/// The objects of one kind. Two searches of a game are equal if they spell the kind alike.
pub(crate) struct Search {
    objects: Arc<Objects>,
    pub(crate) text: String,
    kind: Property,
    /// His x and y.
    player: Option<[Variable; 2]>,
}

/// What a condition wants to know about them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    Count,
    Nearest(Arc<Nearest>),
}

/// A field of the object that is nearest to the player. It is 0 if there is no such object.
pub(crate) struct Nearest {
    text: String,
    field: Property,
}

/// The latest search and its result, since a row often asks several things about one kind.
#[derive(Default)]
pub(crate) struct LatestSearch(RefCell<Option<(Arc<Search>, Found)>>);

#[derive(Clone, Copy, Default)]
struct Found {
    count: i64,
    /// The nearest one's table and slot.
    nearest: Option<(usize, Slot)>,
}

impl Search {
    pub(crate) fn new(
        objects: Arc<Objects>,
        kind: &str,
        player: Option<[Variable; 2]>,
    ) -> Result<Self, Cause> {
        Ok(Self { kind: objects.kind(kind)?, text: kind.to_ascii_lowercase(), objects, player })
    }

    pub(crate) fn nearest(&self, field: &str) -> Result<Question, Cause> {
        self.player.ok_or("`nearest` needs the profile's watches `x` and `y`")?;
        let text = field.to_ascii_lowercase();
        Ok(Question::Nearest(Arc::new(Nearest { field: self.objects.field(field)?, text })))
    }

    fn run(&self, console: &impl Console) -> Found {
        let pixels = |variable: Variable| self.objects.position_unit.whole(variable.read(console));
        let [x, y] = self.player.map(|player| player.map(pixels)).unwrap_or_default();
        let square = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
        let (mut found, mut least) = (Found::default(), u64::MAX);
        self.objects.of_kind(&self.kind, console).for_each(|object| {
            let [object_x, object_y] = object.position();
            let distance = square(object_x, x).saturating_add(square(object_y, y));
            found.count += 1;
            if distance < least || found.nearest.is_none() {
                (least, found.nearest) = (distance, Some((object.table_index, object.slot)));
            }
        });
        found
    }
}

impl LatestSearch {
    /// The console must be as it was for the earlier questions.
    pub(crate) fn answer(
        &self,
        search: &Arc<Search>,
        question: &Question,
        console: &impl Console,
    ) -> i64 {
        let mut latest = self.0.borrow_mut();
        latest.take_if(|(other, _)| other != search);
        let (_, found) = latest.get_or_insert_with(|| (search.clone(), search.run(console)));
        let Question::Nearest(nearest) = question else { return found.count };
        found.nearest.map_or(0, |(table, slot)| {
            formula::value(&nearest.field.formulas[table], slot, &search.objects.ids, console)
        })
    }
}

/// Rows find their values by comparing and hashing what they were asked for.
macro_rules! known_by_text {
    ($($name:ty),*) => {$(
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.text == other.text
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.text.hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(&self.text)
            }
        }
    )*};
}

known_by_text!(Search, Nearest);
