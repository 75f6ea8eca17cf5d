//! Writing a scenario file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mdspiral_formats::{file_identity, printable};
use mdspiral_run::Setting;
use toml::Value;

/// A scenario's text in the making. Keys and comments stand in the order in which they are added.
#[derive(Clone, Debug)]
pub struct Draft {
    folder: PathBuf,
    keys: String,
    /// In TOML these must follow all plain keys.
    tables: String,
}

impl Draft {
    /// For a file that will lie in `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), keys: String::new(), tables: String::new() }
    }

    /// Adds a comment of any number of lines, after an empty one.
    #[must_use]
    pub fn comment(mut self, text: &str) -> Self {
        self.keys += if self.keys.is_empty() { "" } else { "\n" };
        self.keys.extend(text.lines().map(|line| format!("# {}\n", printable(line))));
        self
    }

    /// Adds `key = value`. Braces in a text stay braces, and are not taken for a sweep's.
    #[must_use]
    pub fn key(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys += &format!("{key} = {}\n", literal(value.into()));
        self
    }

    /// Adds a key that names a file, by a path that works from the scenario's folder.
    ///
    /// What is no file is the name of something bundled, and stays as it is.
    #[must_use]
    pub fn path(self, key: &str, path: &Path) -> Self {
        if path.exists() { self.file(key, path) } else { self.key(key, &*path.to_string_lossy()) }
    }

    /// As [`Self::path`], for what is known to be a file, although it may not be on this machine.
    #[must_use]
    pub fn file(self, key: &str, path: &Path) -> Self {
        // Only folders are resolved: a ROM that is a link may lead elsewhere on another machine.
        let relative = path.file_name().map(|name| {
            let [to, from] = [path.parent().unwrap_or(path), &self.folder].map(file_identity);
            pathdiff::diff_paths(&to, from).unwrap_or(to).join(name)
        });
        let text = relative.as_deref().unwrap_or(path).to_string_lossy();
        self.key(key, text.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Adds the keys that spell a [`Setup`](mdspiral_run::Setup)'s settings.
    #[must_use]
    pub fn settings(self, settings: &[(Setting, String)]) -> Self {
        let mut grouped = BTreeMap::<Setting, Vec<&str>>::new();
        settings.iter().for_each(|(it, text)| grouped.entry(*it).or_default().push(text));
        grouped.into_iter().fold(self, |draft, (setting, texts)| {
            let last = texts[texts.len() - 1];
            match setting {
                Setting::Cheat | Setting::Allow | Setting::Column => {
                    draft.key(setting.key(), texts)
                }
                Setting::Watch => texts.into_iter().fold(draft, Self::watch),
                Setting::Tmss => draft.key(setting.key(), last == "true"),
                _ => draft.key(setting.key(), last),
            }
        })
    }

    /// Adds an `[[expect]]` whose `kind` is `eventually`, `always` or `never`.
    #[must_use]
    pub fn expect(self, kind: &str, condition: &str) -> Self {
        self.table("expect", [(kind, condition.into())])
    }

    /// Adds a `[[table]]` with these keys.
    #[must_use]
    pub fn table<'a>(
        mut self,
        name: &str,
        keys: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Self {
        self.tables += &format!("\n[[{name}]]\n");
        self.tables.extend(keys.into_iter().map(|(key, it)| format!("{key} = {}\n", literal(it))));
        self
    }

    /// The file's contents.
    pub fn text(&self) -> String {
        format!("{}{}", self.keys, self.tables)
    }

    fn watch(self, text: &str) -> Self {
        let (name, place) = text.split_once('=').unwrap_or((text, text));
        self.key(&format!("watch.{}", name.trim()), place.trim())
    }
}

/// Doubles the braces in texts.
pub(super) fn literal(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace('{', "{{").replace('}', "}}").into(),
        Value::Array(list) => Value::Array(list.into_iter().map(literal).collect()),
        other => other,
    }
}
