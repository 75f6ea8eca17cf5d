//! `count(KIND)` and `nearest(KIND).FIELD`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use mdspiral_game::syntax::Cause;

use super::{Objects, Property};
use crate::console::Console;
use crate::variable::Variable;

/// The objects of one kind. Two searches of a game are equal if they spell the kind alike.
pub(crate) struct Search {
    objects: Arc<Objects>,
    pub(crate) text: String,
    kind: Property,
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
    player: [Variable; 2],
}

impl Search {
    pub(crate) fn new(objects: Arc<Objects>, kind: &str) -> Result<Self, Cause> {
        Ok(Self { kind: objects.kind(kind)?, text: kind.to_ascii_lowercase(), objects })
    }

    /// `player` is his x and y.
    pub(crate) fn nearest(&self, field: &str, player: [Variable; 2]) -> Result<Question, Cause> {
        let text = field.to_ascii_lowercase();
        Ok(Question::Nearest(Arc::new(Nearest { field: self.objects.field(field)?, text, player })))
    }

    pub(crate) fn answer(&self, question: &Question, console: &impl Console) -> i64 {
        let found = self.objects.of_kind(&self.kind, console);
        let Question::Nearest(nearest) = question else { return found.count() as i64 };
        let [x, y] = nearest.player.map(|it| self.objects.position_unit.whole(it.read(console)));
        let square = |a: i32, b: i32| u128::from(a.abs_diff(b)).pow(2);
        let object = found.min_by_key(|object| {
            let [object_x, object_y] = object.position();
            square(object_x, x) + square(object_y, y)
        });
        object.map_or(0, |object| object.get(&nearest.field))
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
