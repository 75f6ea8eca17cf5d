//! Every live object with its fields, as a row keeps them.

use std::fmt;
use std::sync::Arc;

use mdspiral_game::syntax::Cause;

use super::{Objects, Property};
use crate::console::Console;

/// The slot and the id stand before an object's fields.
const HEAD_VALUES: usize = 2;

/// Which fields to read.
pub(crate) struct Listing {
    objects: Arc<Objects>,
    pub(crate) field_names: Vec<String>,
    fields: Vec<Property>,
}

/// An object on a row.
#[derive(Clone, Copy, Debug)]
pub struct ListedObject<'a> {
    /// Its slot.
    pub slot: i64,
    /// Its id.
    pub id: i64,
    /// What the profile or the symbols call it.
    pub name: Option<&'a str>,
    /// `x`, `y` and the profile's further columns.
    pub fields: &'a [i64],
}

impl Listing {
    pub(crate) fn new(objects: Arc<Objects>) -> Result<Self, Cause> {
        let field_names = [&["x".into(), "y".into()], &objects.setup.columns[..]].concat();
        let fields =
            field_names.iter().map(|name| objects.field(name)).collect::<Result<_, _>>()?;
        Ok(Self { objects, field_names, fields })
    }

    pub(crate) fn read(&self, console: &impl Console) -> Vec<i64> {
        let mut values = Vec::new();
        self.objects.live(console).for_each(|object| {
            values.extend([object.slot(), object.id()].map(i64::from));
            values.extend(self.fields.iter().map(|field| object.get(field)));
        });
        values
    }

    /// Takes apart what [`Self::read`] gave.
    pub(crate) fn entries<'a>(
        &'a self,
        values: &'a [i64],
    ) -> impl Iterator<Item = ListedObject<'a>> {
        values.chunks(HEAD_VALUES + self.fields.len()).map(|values| ListedObject {
            slot: values[0],
            id: values[1],
            name: self.objects.name(values[1] as u32),
            fields: &values[HEAD_VALUES..],
        })
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.field_names.fmt(formatter)
    }
}
