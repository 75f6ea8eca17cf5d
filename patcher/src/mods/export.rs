//! Rewrites a bundled mod as one file for a game's disassembly to include.
//!
//! The file assembles with both ASM68K and AS. The directives of mods become equates and entry
//! points, the profile's names become the disassembly's, and the mod's own names get a prefix.
//! Local labels become global ones, since the two assemblers do not agree on how to spell them.

mod line;

use std::collections::{BTreeMap, BTreeSet};

use self::line::{Line, is_local};
use super::files::Origin;
use super::{Declarations, Mod, ModError, Placement, SourceFile, bundled};
use crate::registers;
use mdspiral_game::syntax;
use mdspiral_game::{Disassembly, Profile};

/// Each bundled mod has this much of the free RAM to itself, so that they can be combined.
const RAM_SHARE_BYTES: usize = 16;

/// A mod in the form for a disassembly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The file to include.
    pub file: SourceFile,
    /// Which lines to add where, as sentences for the user.
    pub instructions: String,
}

impl Mod {
    /// A bundled mod's files, from which it can be linked again. Other mods have none.
    pub fn source_files(&self) -> Vec<SourceFile> {
        let Origin::Bundled = self.origin else { return Vec::new() };
        let mut files = Vec::new();
        let mut names = vec![format!("{}.asm", self.name)];
        while let Some(name) = names.pop() {
            if let Some(text) = bundled::file(&name) {
                names.extend(
                    text.lines().filter_map(|l| Line::parse(l).included()).map(str::to_owned),
                );
                files.push(SourceFile { name, text: text.to_owned() });
            }
        }
        files
    }

    /// The mod for each disassembly that a bundled profile describes.
    pub fn exports(&self) -> Result<Vec<Export>, ModError> {
        let mut seen = BTreeSet::new();
        let is_new = |profile: &&Profile| {
            profile.disassembly().is_some_and(|it| seen.insert(it.name.clone()))
        };
        Profile::bundled().iter().filter(is_new).map(|profile| self.export(profile)).collect()
    }

    /// A bundled mod with its settings, for the disassembly that `profile` describes.
    pub fn export(&self, profile: &Profile) -> Result<Export, ModError> {
        let refuse = |cause: String| ModError::CannotExport { mod_name: self.name.clone(), cause };
        let index = bundled::NAMES.iter().position(|name| *name == self.name);
        let (Some(index), Origin::Bundled) = (index, &self.origin) else {
            return Err(refuse("it is not a bundled mod".to_owned()));
        };
        let disassembly = profile.disassembly();
        let disassembly =
            disassembly.ok_or_else(|| refuse("the profile describes none".to_owned()))?;
        let lines = flatten(&format!("{}.asm", self.name), profile);
        let declared = self.assemble(None, &Placement::provisional()).1;
        let mut writer = Writer::new(self, disassembly, &declared, &lines);
        let body: String = lines.iter().map(|line| writer.line(line)).collect();
        let name = format!("{}_{}.asm", self.name, disassembly.name);
        let (entries, calls) = writer.entry_points(&lines).map_err(refuse)?;
        let instructions = format!(
            "To build it into {} ({}), put {name} in that folder.\n{}, add:\n\tinclude\t\"{name}\"\n{calls}",
            disassembly.name,
            profile.name(),
            disassembly.include,
        );
        let head: String = instructions.lines().map(|line| format!("; {line}\n")).collect();
        let text =
            format!("{head}\n{}\n\teven\n\n{body}\n\teven\n{entries}", writer.equates(index));
        Ok(Export { file: SourceFile { name, text }, instructions })
    }
}

/// A bundled file's lines, with those of its includes in their places.
fn flatten<'a>(name: &str, profile: &'a Profile) -> Vec<Line<'a>> {
    let lines = |text: Option<&'a str>| text.unwrap_or_default().lines().map(Line::parse);
    let expand = |line: Line<'a>| match line.included() {
        None => vec![line],
        Some(file) => match file.strip_prefix("profile/") {
            Some(source) => lines(profile.source(source)).collect(),
            None => flatten(file, profile),
        },
    };
    lines(bundled::file(name)).flat_map(expand).collect()
}

struct Writer<'a> {
    of: &'a Mod,
    disassembly: &'a Disassembly,
    declared: &'a Declarations,
    own_names: BTreeSet<String>,
    /// The last label that was not local.
    scope: String,
    /// The game's names that the disassembly has no single name for.
    numbers: BTreeMap<String, &'a str>,
}

impl<'a> Writer<'a> {
    fn new(
        of: &'a Mod,
        disassembly: &'a Disassembly,
        declared: &'a Declarations,
        lines: &[Line],
    ) -> Self {
        let labels = lines.iter().filter_map(|line| line.label).map(str::to_owned);
        let choices = declared.settings.iter().flat_map(|s| s.symbols()).map(|(name, _)| name);
        let own_names = labels.chain(choices).collect();
        Self {
            of,
            disassembly,
            declared,
            own_names,
            scope: String::new(),
            numbers: BTreeMap::new(),
        }
    }

    fn prefixed(&self, name: &str) -> String {
        match is_local(name) {
            true => format!("{}_{}_{}", self.of.name, self.scope, &name[1..]),
            false => format!("{}_{name}", self.of.name),
        }
    }

    fn rename(&mut self, operands: &str) -> String {
        line::rename(operands, |name| {
            if self.own_names.contains(name) {
                return Some(self.prefixed(name));
            }
            let theirs = self.disassembly.names.get(name)?;
            if syntax::is_name(theirs) {
                return Some(theirs.clone());
            }
            self.numbers.insert(self.prefixed(name), theirs);
            Some(self.prefixed(name))
        })
    }

    fn line(&mut self, line: &Line) -> String {
        let Line { label, operation, comment, .. } = *line;
        let equate = |value: String| {
            format!("{}:\tequ\t{value}{comment}\n", self.prefixed(label.unwrap_or_default()))
        };
        match operation {
            "" if label.is_none() => format!("{}\n", line.text),
            "summary" | "hook" => String::new(),
            "setting" => self.setting(label.unwrap_or_default()),
            "optional" => {
                let mut names = line.operand_list().into_iter().filter(|o| !o.starts_with('"'));
                equate(
                    u8::from(names.all(|name| self.disassembly.names.contains_key(name)))
                        .to_string(),
                )
            }
            "ram" => equate(format!("{}+{}", self.prefixed("ram"), self.ram_offset(label))),
            _ => {
                if let Some(global) = label.filter(|label| !is_local(label) && operation != "equ") {
                    global.clone_into(&mut self.scope);
                }
                let label = label.map(|label| self.prefixed(label) + ":").unwrap_or_default();
                let code = format!("{label}\t{operation}\t{}", self.rename(line.operands));
                format!("{}{comment}\n", code.trim_end())
            }
        }
    }

    fn setting(&self, name: &str) -> String {
        let settings = self.declared.settings.iter().filter(|setting| setting.name == name);
        let lines = settings.flat_map(|setting| {
            let mut notes =
                std::iter::once(format!("\t; {} ({})", setting.description, setting.allowed));
            setting.symbols().into_iter().map(move |(name, value)| (name, value, notes.next()))
        });
        lines
            .map(|(n, value, note)| {
                format!("{}:\tequ\t{value}{}\n", self.prefixed(&n), note.unwrap_or_default())
            })
            .collect()
    }

    fn ram_offset(&self, name: Option<&str>) -> u32 {
        let mut offset = 0u32;
        for variable in &self.declared.variables {
            offset = offset.next_multiple_of(variable.length.min(2));
            if name == Some(&variable.name) {
                break;
            }
            offset += variable.length;
        }
        offset
    }

    fn equates(&self, mod_index: usize) -> String {
        let ram = format!(
            "{}:\tequ\t{}+{}\t; {} bytes that the original game does not use\n",
            self.prefixed("ram"),
            self.disassembly.free_ram,
            mod_index * RAM_SHARE_BYTES,
            self.ram_offset(None),
        );
        self.numbers
            .iter()
            .fold(ram, |text, (name, value)| text + &format!("{name}:\tequ\t{value}\n"))
    }

    /// One routine for each place in the disassembly, and the instructions for calling them.
    fn entry_points(&self, lines: &[Line]) -> Result<(String, String), String> {
        let mut places = BTreeMap::<&str, (String, String)>::new();
        for hook in lines.iter().filter(|line| line.operation == "hook").map(Line::operand_list) {
            let words = self.disassembly.places.get(hook[0]);
            let words =
                words.ok_or_else(|| format!("the profile does not say where {} is", hook[0]))?;
            let changed = hook.get(2).and_then(|list| registers::parse_list(list)).unwrap_or(0);
            let saved = registers::list(registers::ALL & !changed);
            let (entry, code) = places.entry(words).or_default();
            *entry = self.prefixed(hook[0]);
            *code += &format!(
                "\tmovem.l\t{saved},-(sp)\n\tbsr.w\t{}\n\tmovem.l\t(sp)+,{saved}\n",
                self.prefixed(hook[1])
            );
        }
        let parts = places.into_iter().map(|(words, (entry, code))| {
            (format!("\n{entry}:\n{code}\trts\n"), format!("{words}, add:\n\tjsr\t({entry}).l\n"))
        });
        Ok(parts.unzip())
    }
}
