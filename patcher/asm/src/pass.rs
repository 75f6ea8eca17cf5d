//! One pass over the source: each line from the expander goes to the stage that deals with it.

use crate::dialect::Dialect;
use crate::directives::{self, Handler, LabelUse, Stacks};
use crate::encode::m68k::{self, UnsizedBranches};
use crate::encode::z80;
use crate::environment::{Environment, Kind};
use crate::expand::{ExpandedLine, Expander};
use crate::host::SharedHost;
use crate::isa;
use crate::layout::Layout;
use crate::listing::Lister;
use crate::operations::{Operation, Operations};
use crate::options::Options;
use crate::problem::{Outcome, Problem, Vocabulary};
use crate::source::Block;
use crate::syntax::{Keyword, Statement};
use crate::text::held;
use crate::token::Token;

/// What a pass has made.
pub(crate) struct Product {
    pub(crate) layout: Layout,
    pub(crate) listing: Option<String>,
}

/// Reads the source from top to bottom. What goes wrong is in the environment's reports.
pub(crate) fn run(
    env: &mut Environment,
    branches: &mut UnsizedBranches,
    options: &Options,
    operations: &Operations,
    host: Option<&SharedHost>,
) -> Product {
    branches.begin_pass();
    if let Some(host) = host {
        host.0.borrow_mut().begin_pass();
    }
    let is_built_in = |name: &str| operations.contains(name);
    let mut pass = Pass {
        env,
        expander: Expander::new(&is_built_in),
        layout: Layout::default(),
        stacks: Stacks::default(),
        branches,
        lister: options.listing.map(Lister::new),
        operations,
        host,
    };
    match pass.begin(options) {
        Ok(()) => pass.run_lines(),
        Err(problem) => pass.env.reports.error(problem.fatal()),
    }
    Product { layout: pass.layout, listing: pass.lister.map(|lister| lister.text) }
}

struct Pass<'p, 'e, 'h> {
    env: &'p mut Environment<'e>,
    expander: Expander<'p>,
    layout: Layout,
    stacks: Stacks,
    branches: &'p mut UnsizedBranches,
    lister: Option<Lister>,
    operations: &'p Operations,
    host: Option<&'p SharedHost<'h>>,
}

impl Pass<'_, '_, '_> {
    fn begin(&mut self, options: &Options) -> Outcome {
        for switch in &options.switches {
            self.env.switches.apply(Token::outside(&held(switch)))?;
        }
        self.layout.output.set_address(options.origin.into());
        let lines = self.env.sources.entry_lines()?;
        for (name, expression) in &options.defines {
            let (name, expression) = (held(name), held(expression));
            let value = self.env.evaluate(Token::outside(&expression)).map_err(|problem| {
                problem.help(format!("this is in the definition {name}={expression}"))
            })?;
            self.env.define(Token::outside(&name), value, Kind::Constant)?;
        }
        self.expander.enter_file(self.env, lines)
    }

    fn run_lines(&mut self) {
        while !self.env.reports.is_aborted() {
            self.env.here.address = self.layout.output.address();
            let outcome = match self.expander.next_line(self.env) {
                Ok(Some(line)) => self.run_line(&line),
                Ok(None) => return self.finish(),
                Err(problem) => Err(problem),
            };
            if let Err(problem) = outcome {
                self.env.reports.error(problem);
            }
        }
    }

    fn finish(&mut self) {
        if let Err(problem) = self.layout.finish(self.env) {
            self.env.reports.error(problem);
        }
        self.env.report_valueless_constants();
    }

    fn run_line(&mut self, line: &ExpandedLine) -> Outcome {
        if let Some(lister) = &mut self.lister {
            lister.begin_line(self.env, &self.layout.output);
        }
        let statement = &Statement::parse(&line.text, self.env.dialect);
        let outcome = match line.block {
            Some(block) => {
                if !matches!(block, Block::Macro | Block::ShortMacro) {
                    self.layout.place_label(self.env, statement);
                }
                self.expander.run_block(self.env, block, statement)
            }
            None => self.execute(statement),
        };
        if let Some(lister) = &mut self.lister {
            lister.end_line(self.env, &self.layout.output, &line.text);
        }
        outcome
    }

    /// An operation is the host's, a macro, an instruction, a directive or a structure, in this order.
    fn execute(&mut self, statement: &Statement) -> Outcome {
        let Pass { env, layout, .. } = self;
        if statement.name.is_empty() {
            warn_of_unindented_instruction(env, statement);
            layout.place_label(env, statement);
            return Ok(());
        }
        if let Some(host) = self.host
            && host.offer(layout, env, statement)?
        {
            return Ok(());
        }
        if let Some(definition) = env.find_macro(&statement.name) {
            match statement.label.filter(|_| definition.takes_label) {
                // ASM68K starts the label's scope here, however the macro goes on to define it.
                Some(label) if env.dialect == Dialect::Asm68k => env.names.set_parent(&label),
                Some(_) => {}
                None => layout.place_label(env, statement),
            }
            return self.expander.call_macro(env, definition, statement);
        }
        // In AS, `!` reaches an instruction that a macro hides.
        let name = statement.name.strip_prefix('!').unwrap_or(statement.name);
        let (keyword, is_z80) = (Keyword::new(&name), env.target.is_z80());
        if is_z80 && let Some(operation) = z80::find(keyword.as_str(), statement) {
            return z80::assemble(layout, env, operation, statement);
        }
        match self.operations.find(keyword.as_str()) {
            Some(Operation::Instruction(mnemonic)) if !is_z80 => {
                m68k::assemble(layout, env, self.branches, mnemonic, statement)
            }
            Some(Operation::Directive(label_use, handler)) => {
                self.run_directive(label_use, handler, statement)
            }
            _ => match layout.structures.defined.get(env.key(&name)) {
                Some(structure) => layout.reserve_structure(env, &structure, statement.label),
                None => Err(self.unknown_operation(statement)),
            },
        }
    }

    fn run_directive(
        &mut self,
        label_use: LabelUse,
        handler: Handler,
        statement: &Statement,
    ) -> Outcome {
        if label_use == LabelUse::Placed {
            self.layout.place_label(self.env, statement);
        }
        match handler {
            Handler::Defines(run) => run(self.env, statement),
            Handler::Remembers(run) => run(&mut self.stacks, self.env, statement),
            Handler::Emits(run) => run(&mut self.layout, self.env, statement),
            Handler::Steers(run) => run(&mut self.expander, self.env, statement),
        }
    }

    fn unknown_operation(&mut self, statement: &Statement) -> Problem {
        let name = statement.name;
        let problem =
            Problem::new(format!("`{name}` is not an instruction, a directive or a macro"))
                .at(name);
        if let Some(label) =
            statement.label.filter(|it| !statement.has_colon && self.is_operation(it))
        {
            return problem
                .help(format!("`{label}` is in the first column, so it is a label: indent it"));
        }
        self.layout.place_label(self.env, statement);
        match directives::only_dialect_of(&name) {
            Some(dialect) => problem.help(dialect.ownership_hint()),
            None if self.env.target.is_z80() => problem.misspelt(name, Vocabulary::Z80Operations),
            None => problem.misspelt(name, Vocabulary::Operations),
        }
    }

    fn is_operation(&self, word: &str) -> bool {
        let name = word.split('.').next().unwrap_or(word);
        self.operations.contains(Keyword::new(name).as_str()) || self.env.find_macro(name).is_some()
    }
}

fn warn_of_unindented_instruction(env: &mut Environment, statement: &Statement) {
    if let Some(label) = statement.label.filter(|_| !statement.has_colon)
        && isa::mnemonic(Keyword::new(&label).as_str()).is_some()
    {
        let problem = Problem::new(format!("`{label}` is in the first column, so it is a label"));
        env.warn(problem.at(label).help("indent it to assemble it, or add a colon"));
    }
}
