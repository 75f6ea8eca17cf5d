//! The built-in words that can stand in a line's operation field.

use rustc_hash::FxHashMap;

use crate::dialect::Dialect;
use crate::directives::{self, Handler, LabelUse};
use crate::isa::{self, Mnemonic};

/// AXM68K is ASM68K with the instructions renamed that the Z80 has too, which frees their names
/// for macros.
#[rustfmt::skip]
const AXM68K_NAMES: [(&str, &str); 17] = [
    ("axd", "add"), ("axda", "adda"), ("axdi", "addi"), ("axdq", "addq"), ("axdx", "addx"),
    ("sxb", "sub"), ("sxba", "suba"), ("sxbi", "subi"), ("sxbq", "subq"), ("sxbx", "subx"),
    ("anx", "and"), ("anxi", "andi"), ("ox", "or"), ("oxi", "ori"), ("nxg", "neg"), ("nxgx", "negx"),
    ("nxp", "nop"),
];

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Instruction(&'static Mnemonic),
    Directive(LabelUse, Handler),
}

/// The 68000's instructions and one dialect's directives, by their names in lower case.
pub(crate) struct Operations {
    by_name: FxHashMap<&'static str, Operation>,
    dialect: Dialect,
}

impl Operations {
    pub(crate) fn new(dialect: Dialect) -> Operations {
        let instructions = isa::mnemonics().map(|it| (it.name, Operation::Instruction(it)));
        let directives = directives::of(dialect)
            .map(|&(name, label_use, handler)| (name, Operation::Directive(label_use, handler)));
        Operations { by_name: instructions.chain(directives).collect(), dialect }
    }

    pub(crate) fn find(&self, name: &str) -> Option<Operation> {
        let renamed = || {
            let mut names = AXM68K_NAMES.iter().filter(|_| self.dialect == Dialect::Asm68k);
            self.by_name.get(names.find(|it| it.0 == name)?.1)
        };
        self.by_name.get(name).or_else(renamed).copied()
    }

    /// Leaves out the names of AXM68K, which a source for ASM68K may use for anything.
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.by_name.keys().copied()
    }
}
