//! ASM68K's groups and sections, which gather scattered code and follow one another in the output.

use std::path::PathBuf;

use super::output::{Output, Run};
use crate::environment::Environment;
use crate::limits::{self, SECTIONS};
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;

#[derive(Default)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) origin: Option<i64>,
    /// The most bytes that it may have.
    pub(crate) size_bytes: Option<usize>,
    /// `bss`: it only names addresses, and gives no output.
    pub(crate) is_blank: bool,
    /// Where its bytes go instead of the output.
    pub(crate) file: Option<PathBuf>,
}

#[derive(Default)]
struct Section {
    name: String,
    group: usize,
    start: i64,
    end: i64,
}

/// Whatever comes before the first `section` is in a nameless section of a nameless group.
pub(crate) struct Sections {
    groups: Vec<Group>,
    sections: Vec<Section>,
    pub(crate) current: usize,
    /// What `pushs` has saved.
    pub(crate) saved: Vec<usize>,
}

impl Default for Sections {
    fn default() -> Sections {
        let (groups, sections) = (vec![Group::default()], vec![Section::default()]);
        Sections { groups, sections, current: 0, saved: Vec::new() }
    }
}

impl Sections {
    /// The current group and its number.
    pub(super) fn group(&self) -> (usize, &Group) {
        let number = self.sections[self.current].group;
        (number, &self.groups[number])
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.sections.iter().position(|section| section.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn add_group(&mut self, group: Group) -> Outcome {
        if self.groups.len() > SECTIONS {
            bail!("there are more groups than the limit of {SECTIONS}");
        }
        self.groups.push(group);
        Ok(())
    }

    /// Returns its number.
    pub(crate) fn add(
        &mut self,
        env: &mut Environment,
        name: &str,
        group: Token,
    ) -> Outcome<usize> {
        if self.sections.len() > SECTIONS {
            bail!("there are more sections than the limit of {SECTIONS}");
        }
        let Some(group) = self.groups.iter().position(|it| it.name.eq_ignore_ascii_case(&group))
        else {
            bail!(at group, "there is no group `{group}`");
        };
        let start = env.names.section_start(name);
        self.sections.push(Section { name: name.to_owned(), group, start, end: start });
        Ok(self.sections.len() - 1)
    }

    pub(crate) fn switch(&mut self, env: &mut Environment, output: &mut Output, section: usize) {
        self.sections[self.current].end = output.address();
        self.current = section;
        output.set_address(self.sections[section].end);
        env.section_start = self.sections[section].start;
    }

    /// Works out where each section starts, now that the pass has found their sizes. Takes the
    /// groups that have files of their own out of the output, and returns those files.
    pub(super) fn lay_out(
        &mut self,
        env: &mut Environment,
        output: &mut Output,
    ) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
        self.switch(env, output, 0);
        let (mut files, mut filed_bytes) = (Vec::new(), 0);
        let mut next = self.sections[0].end;
        for (number, group) in self.groups.iter().enumerate() {
            let start = group.origin.unwrap_or(next);
            let end = self.lay_out_group(env, number, start)?;
            let size_bytes = end.wrapping_sub(start) as usize;
            if let Some(most) = group.size_bytes.filter(|&most| size_bytes > most) {
                let message = format!(
                    "`{}` takes ${size_bytes:X} bytes, and its size is ${most:X}",
                    group.name
                );
                env.reports.error(Problem::new(message));
            }
            let Some(path) = &group.file else {
                next = end;
                continue;
            };
            let runs = output.runs.extract_if(.., |run| run.origin.filed_group == Some(number));
            let bytes = gather(runs.collect(), usize::try_from(start).unwrap_or(0));
            filed_bytes += bytes.len();
            if filed_bytes > limits::OUTPUT_BYTES {
                return Err(limits::too_much_output());
            }
            files.push((path.clone(), bytes));
        }
        Ok(files)
    }

    /// Puts each section at the next even address, and returns where the last one ends.
    fn lay_out_group(&self, env: &mut Environment, group: usize, mut next: i64) -> Outcome<i64> {
        for section in self.sections[1..].iter().filter(|section| section.group == group) {
            let start = next.wrapping_add(next & 1);
            env.names.set_section_start(&section.name, start, env.reports.location())?;
            next = start.wrapping_add(section.end.wrapping_sub(section.start));
        }
        Ok(next)
    }
}

/// A group's file starts at the group's address.
fn gather(runs: Vec<Run>, start: usize) -> Vec<u8> {
    let start = runs.iter().map(|run| run.position).fold(start, usize::min);
    let mut bytes = vec![0; runs.iter().map(|run| run.end() - start).max().unwrap_or(0)];
    for run in runs {
        bytes[run.position - start..run.end() - start].copy_from_slice(&run.bytes);
    }
    bytes
}
