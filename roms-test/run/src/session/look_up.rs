//! Reading users' texts with the names that a session knows.

use std::ops::Range;
use std::sync::Arc;

use mdspiral_game::expression::Formula;
use mdspiral_game::syntax::{Cause, SyntaxError};

use super::Session;
use crate::condition::{Assignment, Condition};
use crate::console::Console;
use crate::names::Names;
use crate::objects::{Listing, Objects};
use crate::watch::Watch;

impl<C: Console> Session<C> {
    /// Reads a condition on rows. From now on they hold what it needs.
    pub fn condition(&mut self, text: &str) -> Result<Condition, SyntaxError> {
        let condition = self.names().condition(text)?;
        self.sample_for(&condition).map_err(SyntaxError::whole)?;
        Ok(condition)
    }

    /// The profile's watch of this name, if it has one that this ROM can give.
    pub fn watch_of_profile(&self, name: &str) -> Option<Watch> {
        self.plan.vocabulary.for_profile(&*self.console).watch(name).ok()
    }

    /// How to read the game's objects.
    pub fn objects(&self) -> Result<Arc<Objects>, SyntaxError> {
        self.plan.vocabulary.objects().map_err(SyntaxError::whole)
    }

    /// From now on rows hold the live objects. Returns the names of the fields that each has.
    pub fn list_objects(&mut self) -> Result<Vec<String>, SyntaxError> {
        let listing = Listing::new(self.objects()?).map_err(SyntaxError::whole)?;
        let names = listing.field_names.clone();
        Arc::make_mut(&mut self.progress.tracer.layout).listing = Some(Arc::new(listing));
        Ok(names)
    }

    /// The player's place in the level in pixels, if the profile has the watches `x` and `y`.
    pub fn position(&self) -> Option<[i32; 2]> {
        let watches = self.plan.player.as_ref()?;
        Some(watches.each_ref().map(|watch| watch.unit.whole(self.read(watch))))
    }

    /// Writes the player's place in pixels, and nothing else that goes with it.
    pub fn set_position(&mut self, position: [i32; 2]) {
        for (watch, pixels) in self.plan.player.iter().flatten().zip(position) {
            if let Some(variable) = watch.variable() {
                variable.write(&mut *self.console, watch.unit.raw(pixels));
            }
        }
    }

    /// The address of the instruction that a WHERE such as `Sonic_Move+4` stands for.
    pub fn code_address(&self, text: &str) -> Result<u32, SyntaxError> {
        let address = self.bytes_at(text, 2).and_then(|bytes| match bytes.start {
            address if address % 2 == 0 => Ok(address),
            address => Err(format!("${address:06X} is odd, so no instruction begins there")),
        });
        address.map_err(|cause| SyntaxError::new("address", text, cause))
    }

    /// The bytes that `WHERE,BYTES` stands for.
    pub fn range(&self, text: &str) -> Result<Range<u32>, SyntaxError> {
        let parse = || {
            let (place, bytes) = text.split_once(',').ok_or("expected WHERE,BYTES")?;
            match self.names().address(&Formula::parse(bytes)?)? {
                0 => Err("that is no byte at all".into()),
                bytes => self.bytes_at(place, bytes),
            }
        };
        parse().map_err(|cause| SyntaxError::new("memory range", text, cause))
    }

    /// The bytes of a watch or of `WHERE:TYPE`, or the one byte at a WHERE, which may be a port.
    pub fn place(&self, text: &str) -> Result<Range<u32>, SyntaxError> {
        let names = self.plan.vocabulary.for_boot(&*self.console);
        let place = match names.variable(text) {
            Err(_) if !text.contains(':') => {
                Formula::parse(text).and_then(|it| names.address(&it)).map(|at| at..at + 1)
            }
            variable => variable.map(|variable| variable.addresses()),
        };
        place.map_err(|cause| SyntaxError::new("place", text, cause))
    }

    /// Reads `rings = 50`.
    pub(crate) fn assignment(&mut self, text: &str) -> Result<Assignment, Cause> {
        let assignment = self.names().assignment(text)?;
        self.sample_for(&assignment.value).map(|()| assignment)
    }

    fn bytes_at(&self, place: &str, count: u32) -> Result<Range<u32>, Cause> {
        let start = self.names().address(&Formula::parse(place)?)?;
        self.names().memory(start..start + count)
    }

    fn sample_for(&mut self, condition: &Condition) -> Result<(), Cause> {
        for Watch { source, .. } in condition.watches() {
            self.plan.check_readable(source).map_err(|error| error.to_string())?;
            let layout = &mut self.progress.tracer.layout;
            if !layout.has(source) {
                Arc::make_mut(layout).add(source);
            }
        }
        Ok(())
    }

    fn names(&self) -> Names<'_> {
        self.plan.vocabulary.for_rows(&*self.console, self.clock())
    }
}
