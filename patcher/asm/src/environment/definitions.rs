//! What a source defines besides symbols: macros, functions and aliases.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::source::Line;

pub(crate) struct Macro {
    pub(crate) name: Rc<str>,
    pub(crate) parameters: Vec<Parameter>,
    /// The body is the part `body` of these lines, which are usually those of its file.
    pub(crate) lines: Rc<[Line]>,
    pub(crate) body: Range<usize>,
    /// The label of a call is an argument, and the body defines it if it likes.
    pub(crate) takes_label: bool,
    pub(crate) has_global_labels: bool,
}

pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) default: String,
}

pub(crate) struct Function {
    pub(crate) parameters: Vec<String>,
    pub(crate) body: String,
}

/// Definitions of one kind, by name.
pub(crate) struct Definitions<T: ?Sized>(FxHashMap<String, Rc<T>>);

/// A name as [`Definitions`] knows it: in lower case, where letter case is ignored.
pub(crate) struct Key<'a>(Cow<'a, str>);

impl<'a> Key<'a> {
    pub(super) fn new(name: &'a str, ignores_case: bool) -> Key<'a> {
        Key(match ignores_case && name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => name.to_ascii_lowercase().into(),
            false => name.into(),
        })
    }
}

impl<T: ?Sized> Default for Definitions<T> {
    fn default() -> Self {
        Definitions(FxHashMap::default())
    }
}

impl<T: ?Sized> Definitions<T> {
    pub(crate) fn get(&self, key: Key) -> Option<Rc<T>> {
        self.0.get(&*key.0).cloned()
    }

    pub(crate) fn insert(&mut self, key: Key, definition: impl Into<Rc<T>>) {
        self.0.insert(key.0.into_owned(), definition.into());
    }

    pub(crate) fn remove(&mut self, key: Key) {
        self.0.remove(&*key.0);
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values().map(|definition| &**definition)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
