//! Reading: finding files, and cutting them into lines whose blocks are paired.
//!
//! Each file is read once, and kept from pass to pass.

mod blocks;
mod files;
mod line;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use blocks::{block_end, block_keywords, next_clause};
pub use files::{DiskFiles, Files, MemoryFiles};
pub(crate) use line::{Block, Line};

use crate::dialect::Dialect;
use crate::options::Options;
use crate::problem::{Location, Outcome, Problem, ProblemKind};
use crate::syntax::{Statement, strip_comment};
use crate::text::{decode, held, readable};
use crate::token::Token;

struct File {
    path: Arc<Path>,
    text: String,
    line_starts: Vec<u32>,
    lines: Rc<[Line]>,
}

/// Every file that has been read.
pub(crate) struct Sources<'a> {
    reader: &'a dyn Files,
    options: &'a Options,
    entry: &'a Path,
    /// `None` for a path that was tried in vain.
    contents: FxHashMap<PathBuf, Option<Rc<Vec<u8>>>>,
    file_numbers: FxHashMap<PathBuf, usize>,
    files: Vec<File>,
    pairer: blocks::Pairer,
    /// Whether a file is written for an older AS, in which a `phase` replaces the one before it.
    pub(crate) has_flat_phases: bool,
    pub(crate) total_lines: usize,
    pub(crate) total_bytes: usize,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(entry: &'a Path, reader: &'a dyn Files, options: &'a Options) -> Self {
        Sources {
            reader,
            options,
            entry,
            contents: FxHashMap::default(),
            file_numbers: FxHashMap::default(),
            files: Vec::new(),
            pairer: blocks::Pairer::default(),
            has_flat_phases: false,
            total_lines: 0,
            total_bytes: 0,
        }
    }

    pub(crate) fn main_folder(&self) -> &Path {
        self.entry.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn entry_lines(&mut self) -> Outcome<Rc<[Line]>> {
        let missing = Problem::new(format!("cannot find {}", held(&self.entry.to_string_lossy())));
        let bytes = self.read(self.entry)?.ok_or(missing)?;
        self.parse(self.entry.to_owned(), &bytes)
    }

    /// The lines of a file that the file numbered `from` includes.
    pub(crate) fn lines(&mut self, name: Token, from: u32) -> Outcome<Rc<[Line]>> {
        let (path, bytes) = self.find(name, from)?;
        self.parse(path, &bytes).map_err(|problem| problem.at(name))
    }

    /// ASM68K looks in the working folder, which for a build script is that of the main file; AS
    /// looks beside the including file. Each then tries where the other would look.
    pub(crate) fn find(&mut self, name: Token, from: u32) -> Outcome<(PathBuf, Rc<Vec<u8>>)> {
        let relative = readable(&name).replace('\\', "/");
        let (including, options) = (self.files[from as usize].path.clone(), self.options);
        let mut near = [self.entry.parent(), including.parent(), Some(Path::new(""))];
        if options.dialect == Dialect::As {
            near.swap(0, 1);
        }
        let given = options.include_folders.iter().map(PathBuf::as_path);
        for path in near.into_iter().flatten().chain(given).map(|folder| folder.join(&relative)) {
            if let Some(bytes) = self.read(&path).map_err(|problem| problem.at(name))? {
                return Ok((path, bytes));
            }
        }
        Err(Problem::new(format!("cannot find the file `{name}`"))
            .at(name)
            .help("if the project's build script makes this file, run that script once")
            .of_kind(ProblemKind::MissingFile))
    }

    fn read(&mut self, path: &Path) -> Outcome<Option<Rc<Vec<u8>>>> {
        if let Some(known) = self.contents.get(path) {
            return Ok(known.clone());
        }
        let bytes = match self.reader.read(path) {
            Ok(bytes) => Some(Rc::new(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => {
                let message = format!("cannot read {}: {error}", path.display());
                return Err(Problem::new(held(&message)).of_kind(ProblemKind::MissingFile));
            }
        };
        self.contents.insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }

    fn parse(&mut self, path: PathBuf, bytes: &[u8]) -> Outcome<Rc<[Line]>> {
        if let Some(&number) = self.file_numbers.get(&path) {
            return Ok(self.files[number].lines.clone());
        }
        let (text, dialect) = (decode(bytes), self.options.dialect);
        if text.contains('\0') {
            let message = format!("{} is not a text file", path.display());
            return Err(Problem::new(held(&message)).help("`incbin` includes binary data"));
        }
        let lines = line::cut(&text, self.files.len() as u32, dialect);
        self.total_lines += lines.len();
        self.total_bytes += text.len();
        let line_ends = text.match_indices('\n').map(|(position, _)| position as u32 + 1);
        let line_starts = [0].into_iter().chain(line_ends).collect();
        self.file_numbers.insert(path.clone(), self.files.len());
        self.files.push(File { path: path.into(), text, line_starts, lines: lines.clone() });
        if self.pairer.pair(&lines, dialect) {
            for file in &self.files {
                self.pairer.pair(&file.lines, dialect);
            }
        }
        self.has_flat_phases |= dialect == Dialect::As && blocks::has_flat_phases(&lines);
        Ok(lines)
    }

    /// The path of each text file, by its number.
    pub(crate) fn paths(&self) -> Vec<Arc<Path>> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// `None` for what comes from the options.
    pub(crate) fn path(&self, location: Location) -> Option<Arc<Path>> {
        let file = self.files.get(location.file as usize).filter(|_| location.line != 0)?;
        Some(file.path.clone())
    }

    /// A line as it was written, with its comment.
    pub(crate) fn text(&self, location: Location) -> &str {
        let file = &self.files[location.file as usize];
        let start = file.line_starts[location.line as usize - 1] as usize;
        file.text[start..].lines().next().unwrap_or_default()
    }

    /// Text and binary files alike.
    pub(crate) fn paths_read(&self) -> Vec<PathBuf> {
        let found = self.contents.iter().filter(|(_, bytes)| bytes.is_some());
        let mut paths: Vec<_> = found.map(|(path, _)| path.clone()).collect();
        paths.sort();
        paths
    }
}

impl Dialect {
    /// [`As`](Self::As) for a file with the line `cpu 68000`, which AS needs and ASM68K lacks.
    pub fn of_source(source: &[u8]) -> Dialect {
        let names_cpu = |line: &str| {
            let statement = Statement::parse(strip_comment(line, Dialect::As), Dialect::As);
            statement.name.eq_ignore_ascii_case("cpu") && statement.operands.text == "68000"
        };
        if decode(source).lines().any(names_cpu) { Dialect::As } else { Dialect::Asm68k }
    }
}
