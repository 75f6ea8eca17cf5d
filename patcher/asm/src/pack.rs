//! Packing: moving Z80 code, which is assembled at its own addresses, to its place in the ROM.
//!
//! This is the work that `p2bin -z` does after AS.

use std::collections::BTreeMap;

use crate::compression::Compression;
use crate::diagnostics::Severity;
use crate::environment::Environment;
use crate::layout::Run;
use crate::limits;
use crate::options::Options;
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;
use crate::z80_block::{Convention, Z80Block};

/// Compressed code is unpacked into the Z80's RAM.
const Z80_RAM_BYTES: usize = 0x2000;
/// How far the operand of `move.w #size,dn` is from the instruction's start.
const OPERAND_OFFSET: usize = 2;

/// The first of the options' conventions that this source follows.
pub(crate) fn convention<'o>(
    env: &mut Environment,
    options: &'o Options,
) -> Option<&'o Convention> {
    options.conventions.iter().find(|convention| env.is_defined(&convention.marker))
}

/// Takes the runs of the last pass, and returns those of the ROM.
pub(crate) fn pack(env: &mut Environment, options: &Options, runs: Vec<Run>) -> Outcome<Vec<Run>> {
    if !runs.iter().any(|run| run.origin.is_z80) {
        return Ok(runs);
    }
    let blocks = blocks(env, options);
    let mut packer =
        Packer { env, options, placed: Vec::new(), main_code: BTreeMap::new(), padded_end: None };
    let mut runs = runs.into_iter().peekable();
    while let Some(mut run) = runs.next() {
        packer.env.reports.move_to(run.origin.location);
        match blocks.iter().find(|block| usize::from(block.address) == run.position) {
            _ if !run.origin.is_z80 => packer.add_main_code(run),
            Some(block) => {
                while let Some(more) =
                    runs.next_if(|it| it.origin.is_z80 && it.position == run.end())
                {
                    run.bytes.extend(more.bytes);
                }
                packer.add_block(block, run, runs.peek())?;
            }
            None => packer.add_in_place(run)?,
        }
    }
    Ok(packer.placed)
}

fn blocks<'o>(env: &mut Environment, options: &'o Options) -> &'o [Z80Block] {
    match convention(env, options) {
        Some(Convention { marker, block, .. }) if options.z80_blocks.is_empty() => {
            let note = format!("note: `{marker}` is defined, so --z80 {block} is assumed");
            env.announce(Severity::Note, Problem::new(note));
            std::slice::from_ref(block)
        }
        _ => &options.z80_blocks,
    }
}

struct Packer<'p, 'e> {
    env: &'p mut Environment<'e>,
    options: &'p Options,
    placed: Vec<Run>,
    /// The starts and ends of the ranges that 68000 code has filled. They do not overlap.
    main_code: BTreeMap<usize, usize>,
    /// Where the last block ended, if its compression pads it.
    padded_end: Option<usize>,
}

impl Packer<'_, '_> {
    fn add_main_code(&mut self, run: Run) {
        let (mut start, mut end) = (run.position, run.end());
        while let Some((other_start, other_end)) = self.main_code_within(start, end) {
            self.main_code.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.main_code.insert(start, end);
        self.placed.push(run);
    }

    fn main_code_within(&self, start: usize, end: usize) -> Option<(usize, usize)> {
        let (&other_start, &other_end) = self.main_code.range(..end).next_back()?;
        (other_end > start).then_some((other_start, other_end))
    }

    fn add_in_place(&mut self, run: Run) -> Outcome {
        if self.main_code_within(run.position, run.end()).is_some() {
            let message = format!("this Z80 code would overwrite the ROM at ${:X}", run.position);
            let hint = "say where it goes with --z80, as the build script does with `p2bin -z`, or use `phase`";
            return Err(Problem::new(message).help(hint));
        }
        self.placed.push(run);
        Ok(())
    }

    fn add_block(&mut self, block: &Z80Block, code: Run, next: Option<&Run>) -> Outcome {
        if code.bytes.len() > Z80_RAM_BYTES && block.compression != Compression::None {
            bail!(
                "this Z80 code has {} bytes, and the Z80's RAM holds {Z80_RAM_BYTES}",
                code.bytes.len()
            );
        }
        let Some(previous) = self.placed.last() else {
            bail!("nothing comes before this Z80 code")
        };
        let position = if block.overwrites { previous.position } else { previous.end() };
        let packed = Run { position, bytes: block.compression.compress(&code.bytes), ..code };
        self.check_room(block, &packed, next)?;
        if self.padded_end == Some(position) {
            let problem =
                Problem::new("the `kosinski` block before this one is padded to 16 bytes");
            self.env.warn(
                problem.help("a game that unpacks them back to back needs `kosinski-optimised`"),
            );
        }
        self.padded_end = (block.compression == Compression::Kosinski).then(|| packed.end());
        self.fill_in_size(&packed)?;
        self.placed.push(packed);
        Ok(())
    }

    /// Like `p2bin`, this takes any gap that there is, whatever the constant says.
    fn check_room(&mut self, block: &Z80Block, packed: &Run, next: Option<&Run>) -> Outcome {
        let fits_gap = next.is_some_and(|it| !it.origin.is_z80 && packed.end() <= it.position);
        if fits_gap && !block.overwrites {
            return Ok(());
        }
        let (name, length) = (&block.room, packed.bytes.len());
        let room = self.env.count(Token::outside(name))?;
        if length > room {
            let message =
                format!("this Z80 code takes ${length:X} bytes, but `{name}` is ${room:X}");
            return Err(Problem::new(message).help(format!("set `{name}` to ${length:X}")));
        }
        Ok(())
    }

    fn fill_in_size(&mut self, packed: &Run) -> Outcome {
        let mut labels = self.options.conventions.iter().flat_map(|it| &it.size_instruction);
        if let Some(label) = labels.find(|label| self.env.is_defined(label)) {
            let position =
                self.env.count(Token::outside(label))?.min(limits::OUTPUT_BYTES) + OPERAND_OFFSET;
            let bytes = (packed.bytes.len() as u16).to_be_bytes().into();
            self.placed.push(Run { position, bytes, origin: packed.origin });
        }
        Ok(())
    }
}
