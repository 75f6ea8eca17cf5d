//! Which line comes next: files, macro bodies, conditionals and loops.

mod conditionals;
mod loops;

use std::rc::Rc;

use super::Assembler;
use super::macros::Invocation;
use crate::problem::{Outcome, Problem, bail};
use crate::source::{Block, Line, Location};
use crate::syntax::Statement;
use crate::{Dialect, limits};
use loops::Again;

/// A run of lines that is being read.
pub(super) struct Frame {
    lines: Rc<[Line]>,
    next: usize,
    end: usize,
    kind: FrameKind,
    has_scope: bool,
    /// How many includes and macro calls lead here.
    depth: usize,
    /// The end of a conditional that asked which pass this is.
    pass_bound_end: usize,
    pub(super) invocation: Option<Rc<Invocation>>,
    call: Option<u32>,
    /// The variables of the `irp` loops around this one, and their texts.
    pub(super) bindings: Vec<(String, String)>,
}

enum FrameKind {
    File,
    Macro,
    Loop { header: usize, again: Again },
}

impl Assembler<'_> {
    pub(super) fn run_frames(&mut self) {
        while let Some(frame) = self.pass.frames.last_mut() {
            let outcome = if frame.next < frame.end {
                let (lines, index) = (frame.lines.clone(), frame.next);
                frame.next += 1;
                self.run_line(&lines, index)
            } else {
                self.finish_frame()
            };
            if let Err(problem) = outcome {
                self.report(problem);
            }
        }
    }

    fn run_line(&mut self, lines: &Rc<[Line]>, index: usize) -> Outcome {
        let line = &lines[index];
        self.with_statement(line, |assembler, statement, text| {
            let mark = assembler.listing_mark();
            let outcome = match line.block {
                Some(block) => assembler.run_block(block, statement, lines, index),
                None => assembler.execute(statement),
            };
            if assembler.options.listing.is_some() {
                assembler.list(mark, text);
            }
            outcome
        })
    }

    /// Goes to a line, and hands over its fields and its text after substitution.
    fn with_statement<T>(
        &mut self,
        line: &Line,
        action: impl FnOnce(&mut Self, &Statement, &str) -> Outcome<T>,
    ) -> Outcome<T> {
        let call = self.frame().and_then(|frame| frame.call);
        self.pass.location = Location { file: line.file, line: line.number, call };
        self.pass.line_address = self.pass.output.address();
        let text = self.substitute(&line.text)?;
        self.spend(text.len().max(line.text.len()))?;
        action(self, &Statement::parse(&text, self.dialect()), &text)
    }

    pub(super) fn frame(&self) -> Option<&Frame> {
        self.pass.frames.last()
    }

    /// The file that is being read. Inside a macro it is the caller's, beside which paths start.
    pub(crate) fn open_file(&self) -> u32 {
        let frame = self.pass.frames.iter().rfind(|it| matches!(it.kind, FrameKind::File));
        frame.and_then(|it| it.lines.first()).map_or(0, |line| line.file)
    }

    fn go_to(&mut self, index: usize) {
        if let Some(frame) = self.pass.frames.last_mut() {
            frame.next = index;
        }
    }

    pub(crate) fn enter_file(&mut self, lines: Rc<[Line]>) -> Outcome {
        let call = self.pass.location.call;
        self.enter(lines, FrameKind::File, None, call)
    }

    pub(super) fn enter_macro(
        &mut self,
        body: Rc<[Line]>,
        invocation: Invocation,
        call: u32,
    ) -> Outcome {
        self.enter(body, FrameKind::Macro, Some(Rc::new(invocation)), Some(call))
    }

    fn enter(
        &mut self,
        lines: Rc<[Line]>,
        kind: FrameKind,
        invocation: Option<Rc<Invocation>>,
        call: Option<u32>,
    ) -> Outcome {
        let depth = self.frame().map_or(0, |frame| frame.depth + 1);
        if depth > limits::NESTING {
            return Err(limits::too_deep());
        }
        let has_scope = invocation.as_ref().is_some_and(|it| !it.definition.global_labels);
        if has_scope {
            self.symbols.open_scope();
        }
        let (end, bindings) = (lines.len(), Vec::new());
        let frame = Frame {
            lines,
            next: 0,
            end,
            kind,
            has_scope,
            depth,
            pass_bound_end: 0,
            invocation,
            call,
            bindings,
        };
        self.pass.frames.push(frame);
        Ok(())
    }

    fn leave(&mut self) -> Option<FrameKind> {
        let frame = self.pass.frames.pop()?;
        if frame.has_scope {
            self.symbols.close_scope();
        }
        Some(frame.kind)
    }

    /// ASM68K's `mexit` leaves the macro; AS's `exitm` leaves the innermost macro or loop.
    pub(crate) fn exit_macro(&mut self) -> Outcome {
        let loops_count = self.dialect() == Dialect::As;
        let is_left = |kind: &FrameKind| match kind {
            FrameKind::File => false,
            FrameKind::Macro => true,
            FrameKind::Loop { .. } => loops_count,
        };
        if !self.pass.frames.iter().any(|frame| is_left(&frame.kind)) {
            bail!("there is no macro to leave here");
        }
        while self.leave().is_some_and(|kind| !is_left(&kind)) {}
        Ok(())
    }

    pub(crate) fn stop_reading(&mut self) {
        self.pass.frames.clear();
    }

    pub(super) fn is_pass_bound(&self) -> bool {
        self.pass.frames.iter().any(|frame| frame.next <= frame.pass_bound_end && frame.next > 0)
    }

    fn run_block(
        &mut self,
        block: Block,
        statement: &Statement,
        lines: &Rc<[Line]>,
        index: usize,
    ) -> Outcome {
        if !matches!(block, Block::Macro | Block::ShortMacro) {
            self.place_label(statement);
        }
        let end = match block {
            Block::End => return Ok(()),
            Block::Stray => bail!("this `{}` belongs to no open block", statement.name),
            Block::ShortMacro => {
                (index + 1..lines.len()).find(|&it| !lines[it].text.is_empty()).map(|it| it + 1)
            }
            _ => block_end(lines, index),
        };
        let limit =
            self.frame().map_or(0, |frame| frame.end) + usize::from(block == Block::ShortMacro);
        let Some(end) = end.filter(|&end| end < limit) else {
            let problem = Problem::new(format!("this `{}` is never closed", statement.name));
            return Err(problem.at(statement.name).fatal());
        };
        self.go_to(end);
        match block {
            Block::If => self.conditional(statement, lines, index, end),
            Block::Switch => self.switch(statement, lines, index),
            Block::Macro => self.define_macro(statement, &lines[index + 1..end]),
            Block::ShortMacro => self.define_macro(statement, &lines[end - 1..end]),
            Block::Repeat
            | Block::While
            | Block::Do
            | Block::EachOperand
            | Block::EachCharacter => self.enter_loop(block, statement, index, end),
            // The clause before this one has just ended.
            _ => Ok(()),
        }
    }
}

fn block_end(lines: &[Line], mut index: usize) -> Option<usize> {
    while lines.get(index)?.block != Some(Block::End) {
        index += Some(lines[index].link).filter(|&link| link != 0)?;
    }
    Some(index)
}
