//! What the explorer sees of a game. All of it comes from the profile, and any of it may be missing.

use std::sync::Arc;

use mdspiral_game::Hints;
use mdspiral_run::{Condition, Objects, Property, Session, Watch};

use crate::place::{Point, fingerprint};

/// Objects further from the player than this are off the screen.
const SIGHT_PIXELS: i32 = 208;
/// Keeps sums of positions within 32 bits, whatever a watch holds.
const MAX_PIXELS: i32 = 1 << 20;

/// The player, as he is looked at on every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Body {
    pub(crate) at: Point,
    pub(crate) is_airborne: bool,
}

/// The rest, which is looked at less often.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sight {
    /// A fingerprint of the profile's `pose`.
    pub(crate) pose: u64,
    /// The profile's `switches`, then the hits that the bosses have left.
    pub(crate) switches: Vec<i64>,
    pub(crate) supplies: i64,
    pub(crate) savings: i64,
    pub(crate) things: Vec<Thing>,
}

/// An object near the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thing {
    pub(crate) slot: u32,
    pub(crate) id: i64,
    pub(crate) subtype: i64,
    pub(crate) routine: i64,
    pub(crate) at: Point,
    /// Whether the player stands on it or pushes it.
    pub(crate) is_in_contact: bool,
    /// Whether it is a boss, or gives supplies.
    pub(crate) is_wanted: bool,
}

/// The profile's expressions, looked up in one ROM.
pub(crate) struct Senses {
    pub(crate) is_top_down: bool,
    /// The player's `x` and `y`.
    pub(crate) position: Option<[Watch; 2]>,
    pub(crate) dead: Option<Condition>,
    pub(crate) in_level: Option<Condition>,
    pub(crate) loading: Option<Condition>,
    pub(crate) level: Option<Condition>,
    layout: Option<Condition>,
    pub(crate) outside: Option<Condition>,
    airborne: Option<Condition>,
    pose: Vec<Condition>,
    switches: Vec<Condition>,
    supplies: Vec<Condition>,
    savings: Vec<Condition>,
    objects: Option<ObjectSenses>,
    /// What the profile names and this ROM lacks.
    pub(crate) missing: Vec<String>,
}

struct ObjectSenses {
    objects: Arc<Objects>,
    subtype: Option<Property>,
    routine: Option<Property>,
    hits: Option<Property>,
    boss: Option<Property>,
    supply: Option<Property>,
    in_contact: Option<Property>,
}

impl Senses {
    pub(crate) fn new(session: &mut Session) -> Self {
        let game = session.game().clone();
        let no_hints = Hints::default();
        let hints = game.profile().map_or(&no_hints, |profile| profile.hints());
        let objects = session.objects().ok().map(ObjectSenses::new);
        let [x, y] = ["x", "y"].map(|name| {
            session.condition(name).ok().and_then(|it| it.watches().first().copied().cloned())
        });
        let mut missing = Vec::new();
        let mut read = |text: &String| {
            session.condition(text).inspect_err(|_| missing.push(text.clone())).ok()
        };
        let [dead, in_level, loading, airborne, outside] =
            ["dead", "in_level", "loading", "airborne", "outside"].map(|name| {
                let conditions = game.profile()?.conditions();
                read(conditions.get_key_value(name)?.0)
            });
        let [pose, switches, supplies, savings] =
            [&hints.pose, &hints.switches, &hints.supplies, &hints.savings]
                .map(|texts| texts.iter().filter_map(&mut read).collect());
        Self {
            is_top_down: hints.top_down.unwrap_or(game.profile().is_none()),
            position: x.zip(y).map(Into::into),
            layout: hints.layout.as_ref().and_then(&mut read),
            level: hints.level.as_ref().and_then(read),
            dead,
            in_level,
            loading,
            outside,
            airborne,
            pose,
            switches,
            supplies,
            savings,
            objects,
            missing,
        }
    }

    pub(crate) fn body(&self, session: &Session) -> Body {
        let pixels = |watch: &Watch| watch.unit.whole(session.read(watch)) % MAX_PIXELS;
        let at = self.position.as_ref().map(|watches| watches.each_ref().map(pixels).into());
        Body { at: at.unwrap_or_default(), is_airborne: holds(&self.airborne, session) }
    }

    /// The layout that the level is in, and where the player is within it.
    pub(crate) fn place_in_layout(&self, session: &Session) -> Option<(i64, Point)> {
        Some((session.evaluate(self.layout.as_ref()?)?, self.body(session).at))
    }

    pub(crate) fn pose(&self, session: &Session) -> u64 {
        fingerprint(values(&self.pose, session).collect::<Vec<_>>())
    }

    pub(crate) fn look(&self, session: &Session, from: Point) -> Sight {
        let mut sight = Sight {
            pose: self.pose(session),
            switches: values(&self.switches, session).collect(),
            supplies: values(&self.supplies, session).fold(0, i64::saturating_add),
            savings: values(&self.savings, session).fold(0, i64::saturating_add),
            things: Vec::new(),
        };
        if let Some(objects) = &self.objects {
            objects.look(session, from, &mut sight);
        }
        sight
    }
}

impl ObjectSenses {
    fn new(objects: Arc<Objects>) -> Self {
        let [subtype, routine, hits] =
            ["subtype", "routine", "hits"].map(|name| objects.field(name).ok());
        let [boss, supply, in_contact] =
            ["boss", "supply", "in_contact"].map(|name| objects.kind(name).ok());
        Self { objects, subtype, routine, hits, boss, supply, in_contact }
    }

    fn look(&self, session: &Session, from: Point, sight: &mut Sight) {
        let mut boss_hits = 0;
        for object in self.objects.live(session.console()) {
            let get = |field: &Option<Property>| field.as_ref().map_or(0, |it| object.get(it));
            let is = |kind: &Option<Property>| kind.as_ref().is_some_and(|it| object.is(it));
            let (at, is_boss) = (Point::from(object.position()), is(&self.boss));
            if is_boss {
                boss_hits += get(&self.hits);
            }
            if is_boss || at.distance(from) < SIGHT_PIXELS {
                sight.things.push(Thing {
                    slot: object.slot(),
                    id: object.id().into(),
                    subtype: get(&self.subtype),
                    routine: get(&self.routine),
                    at,
                    is_in_contact: is(&self.in_contact),
                    is_wanted: is_boss || is(&self.supply),
                });
            }
        }
        sight.switches.push(boss_hits);
    }
}

/// Whether there is such a condition, and it is true now.
pub(crate) fn holds(condition: &Option<Condition>, session: &Session) -> bool {
    condition.as_ref().and_then(|it| session.evaluate(it)).is_some_and(|value| value != 0)
}

fn values(expressions: &[Condition], session: &Session) -> impl Iterator<Item = i64> {
    expressions.iter().map(|expression| session.evaluate(expression).unwrap_or(0))
}
