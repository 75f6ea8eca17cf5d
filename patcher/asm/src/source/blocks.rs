//! Pairing the lines that open, divide and close blocks.

use rustc_hash::FxHashMap;

use super::line::{Block, Line};
use crate::dialect::Dialect::{self, As, Asm68k};
use crate::limits;
use crate::syntax::{Keyword, Statement};

/// Blocks pair up within their family only, so that a conditional may hold half a macro header.
#[derive(Clone, Copy)]
enum Family {
    Conditional,
    Selection,
    Body,
    Repetition,
    WhileLoop,
    DoLoop,
}

use Family::*;

/// A keyword, the dialect that has it (or both), and its part.
const KEYWORDS: &[(&str, Option<Dialect>, Family, Block)] = &[
    ("if", None, Conditional, Block::If),
    ("ifdef", None, Conditional, Block::If),
    ("ifndef", None, Conditional, Block::If),
    ("ifd", Some(Asm68k), Conditional, Block::If),
    ("ifnd", Some(Asm68k), Conditional, Block::If),
    ("ifeq", Some(Asm68k), Conditional, Block::If),
    ("ifne", Some(Asm68k), Conditional, Block::If),
    ("ifgt", Some(Asm68k), Conditional, Block::If),
    ("ifge", Some(Asm68k), Conditional, Block::If),
    ("iflt", Some(Asm68k), Conditional, Block::If),
    ("ifle", Some(Asm68k), Conditional, Block::If),
    ("ifc", Some(Asm68k), Conditional, Block::If),
    ("ifnc", Some(Asm68k), Conditional, Block::If),
    ("ifb", Some(As), Conditional, Block::If),
    ("ifnb", Some(As), Conditional, Block::If),
    ("elseif", None, Conditional, Block::ElseIf),
    ("else", None, Conditional, Block::Else),
    ("endif", None, Conditional, Block::End),
    ("endc", None, Conditional, Block::End),
    ("case", Some(Asm68k), Selection, Block::Switch),
    ("switch", Some(As), Selection, Block::Switch),
    ("case", Some(As), Selection, Block::Case),
    ("elsecase", Some(As), Selection, Block::DefaultCase),
    ("endcase", None, Selection, Block::End),
    ("macro", None, Body, Block::Macro),
    ("macros", Some(Asm68k), Body, Block::ShortMacro),
    ("endm", None, Body, Block::End),
    ("rept", Some(Asm68k), Repetition, Block::Repeat),
    ("endr", Some(Asm68k), Repetition, Block::End),
    ("while", Some(Asm68k), WhileLoop, Block::While),
    ("endw", Some(Asm68k), WhileLoop, Block::End),
    ("do", Some(Asm68k), DoLoop, Block::Do),
    ("until", Some(Asm68k), DoLoop, Block::End),
    ("rept", Some(As), Body, Block::Repeat),
    ("while", Some(As), Body, Block::While),
    ("irp", Some(As), Body, Block::EachOperand),
    ("irpc", Some(As), Body, Block::EachCharacter),
    ("endr", Some(As), Body, Block::End),
];

/// The words that form blocks in a dialect.
pub(crate) fn block_keywords(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().filter(move |it| it.1.is_none_or(|own| own == dialect)).map(|it| it.0)
}

/// Finds the blocks of one file after another.
#[derive(Default)]
pub(super) struct Pairer {
    /// Short macros whose one line is part of a conditional, which makes their names keywords.
    macros: FxHashMap<String, Block>,
}

impl Pairer {
    /// Marks the lines. Returns whether they add keywords, so that every file must be paired again.
    pub(super) fn pair(&mut self, lines: &[Line], dialect: Dialect) -> bool {
        let known_macros = self.macros.len();
        let mut open: [Vec<usize>; DoLoop as usize + 1] = Default::default();
        for (index, line) in lines.iter().enumerate() {
            line.block.set(None);
            line.lines_to_next_clause.set(0);
            let Some((family, mut block)) = self.classify(&line.text, dialect) else { continue };
            if let Conditional = family
                && let Some(header) = lines[..index].iter().rfind(|line| !line.text.is_empty())
                && header.block() == Some(Block::ShortMacro)
            {
                self.add_macro(&Statement::parse(&header.text, dialect), block);
                continue;
            }
            let open = &mut open[family as usize];
            if matches!(
                block,
                Block::ElseIf | Block::Else | Block::Case | Block::DefaultCase | Block::End
            ) {
                match open.pop() {
                    Some(before) => lines[before].lines_to_next_clause.set((index - before) as u32),
                    None => block = Block::Stray,
                }
            }
            if !matches!(block, Block::End | Block::Stray | Block::ShortMacro) {
                open.push(index);
            }
            line.block.set(Some(block));
        }
        self.macros.len() > known_macros
    }

    fn add_macro(&mut self, header: &Statement, block: Block) {
        if let Some(name) = header.label.filter(|_| self.macros.len() < limits::KEYWORD_MACROS) {
            self.macros.insert(name.to_ascii_lowercase(), block);
        }
    }

    fn classify(&self, text: &str, dialect: Dialect) -> Option<(Family, Block)> {
        let statement = Statement::parse(text, dialect);
        match statement.name.text {
            "" => return None,
            "=" if statement.label.is_none() && dialect == Asm68k => {
                let is_default = statement.operands.text == "?";
                return Some((
                    Selection,
                    if is_default { Block::DefaultCase } else { Block::Case },
                ));
            }
            name if !self.macros.is_empty()
                && let Some(&block) = self.macros.get(&name.to_ascii_lowercase()) =>
            {
                return Some((Conditional, block));
            }
            _ => {}
        }
        let keyword = Keyword::new(statement.name.trim_start_matches('!'));
        let name = keyword.as_str();
        let known =
            KEYWORDS.iter().find(|it| it.0 == name && it.1.is_none_or(|own| own == dialect));
        known.map(|&(_, _, family, block)| (family, block))
    }
}

/// The line that divides or closes the block which the line at `index` opens or divides.
pub(crate) fn next_clause(lines: &[Line], index: usize) -> Option<usize> {
    let distance = lines[index].lines_to_next_clause.get() as usize;
    (distance != 0).then_some(index + distance)
}

/// The line that closes that block.
pub(crate) fn block_end(lines: &[Line], mut index: usize) -> Option<usize> {
    while lines[index].block() != Some(Block::End) {
        index = next_clause(lines, index)?;
    }
    Some(index)
}

/// Whether one `dephase` ends several `phase`s, as in sources for older builds of AS. There a
/// `phase` replaces the one before it, where now it nests.
pub(super) fn has_flat_phases(lines: &[Line]) -> bool {
    let (mut open, mut has_nested) = (0_usize, false);
    // Each clause of a conditional starts with the phases that were open at its `if`.
    let mut open_at_clause = FxHashMap::default();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        match line.block() {
            Some(Block::Macro) => index = block_end(lines, index).unwrap_or(index),
            Some(Block::If | Block::ElseIf | Block::Else) => {
                open = open_at_clause.remove(&Some(index)).unwrap_or(open);
                open_at_clause.insert(next_clause(lines, index), open);
            }
            _ => {
                let name = Statement::parse(&line.text, As).name.text.trim_start_matches('!');
                if name.eq_ignore_ascii_case("phase") {
                    open += 1;
                } else if name.eq_ignore_ascii_case("dephase") {
                    has_nested |= open > 1;
                    open = open.saturating_sub(1);
                }
            }
        }
        index += 1;
    }
    has_nested && open > 0
}
