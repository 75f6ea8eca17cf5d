//! Moving Z80 code, which is assembled at its own addresses, to its place in the ROM.

use std::fmt;
use std::str::FromStr;

use crate::Severity;
use crate::assembler::{Assembler, Run};
use crate::compression::Compression;
use crate::problem::{Outcome, Problem, bail};

/// Compressed code is unpacked into the Z80's RAM.
const Z80_RAM_BYTES: usize = 0x2000;

/// What the build script of a known source does after assembling it.
#[derive(Clone, Debug)]
pub struct Convention {
    /// A name that only that source defines.
    pub marker: String,
    /// The byte for gaps.
    pub fill: u8,
    /// Where its Z80 code goes.
    pub block: Z80Block,
    /// The label of a `move.w #size,dn` that gets the packed size of the Z80 code.
    pub size_instruction: Option<String>,
}

/// Where a block of Z80 code goes in the ROM, and how it is compressed.
///
/// It is parsed from `ADDRESS,COMPRESSION,CONSTANT,after` or `...,before`, the form that the
/// Sonic disassemblies' build scripts give to `p2bin -z`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Z80Block {
    address: u16,
    compression: Compression,
    /// The symbol that says how much room the source leaves.
    room: String,
    /// Over the bytes that precede it in the source, instead of after them.
    overwrites: bool,
}

/// The text is no [`Z80Block`].
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "expected ADDRESS,COMPRESSION,CONSTANT,after (or before), with the address in hexadecimal and \
     the compression one of {}", Compression::ALL.map(Compression::name).join(", ")
)]
#[non_exhaustive]
pub struct Z80BlockError;

impl FromStr for Z80Block {
    type Err = Z80BlockError;

    fn from_str(text: &str) -> Result<Z80Block, Z80BlockError> {
        let fields: Vec<_> = text.split(',').map(str::trim).collect();
        let [address, compression, room, side @ ("before" | "after")] = fields[..] else {
            return Err(Z80BlockError);
        };
        Ok(Z80Block {
            address: u16::from_str_radix(address, 16).map_err(|_| Z80BlockError)?,
            compression: Compression::ALL
                .into_iter()
                .find(|it| it.name() == compression)
                .ok_or(Z80BlockError)?,
            room: room.to_owned(),
            overwrites: side == "before",
        })
    }
}

impl TryFrom<String> for Z80Block {
    type Error = Z80BlockError;

    fn try_from(text: String) -> Result<Z80Block, Z80BlockError> {
        text.parse()
    }
}

impl fmt::Display for Z80Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.overwrites { "before" } else { "after" };
        write!(f, "{:X},{},{},{side}", self.address, self.compression.name(), self.room)
    }
}

impl Assembler<'_> {
    /// Runs once the passes have settled.
    pub(crate) fn place_z80_blocks(&mut self) -> Outcome {
        let blocks = self.z80_blocks();
        let mut runs = std::mem::take(&mut self.pass.output.runs).into_iter().peekable();
        let mut main_end = 0;
        while let Some(mut run) = runs.next() {
            self.pass.location = run.location;
            if !run.is_z80 {
                main_end = main_end.max(run.end());
            } else if let Some(block) =
                blocks.iter().find(|it| usize::from(it.address) == run.position)
            {
                while let Some(more) =
                    runs.next_if(|next| next.is_z80 && next.position == run.end())
                {
                    run.bytes.extend(more.bytes);
                }
                self.place_block(block, &mut run, runs.peek())?;
            } else if run.position < main_end && self.overlaps_main_code(&run) {
                return Err(Problem::new(format!("this Z80 code would overwrite the ROM at ${:X}", run.position))
                    .help("say where it goes with --z80, as the build script does with `p2bin -z`, or use `phase`"));
            }
            self.pass.output.runs.push(run);
        }
        Ok(())
    }

    fn overlaps_main_code(&self, run: &Run) -> bool {
        self.pass
            .output
            .runs
            .iter()
            .any(|it| !it.is_z80 && it.position < run.end() && run.position < it.end())
    }

    fn z80_blocks(&mut self) -> Vec<Z80Block> {
        let convention = self.options.conventions.iter().find(|it| self.is_defined(&it.marker));
        self.pass.output.usual_fill = convention.map_or(0, |it| it.fill);
        match convention.filter(|_| self.options.z80_blocks.is_empty()) {
            Some(Convention { marker: name, block, .. })
                if self.pass.output.runs.iter().any(|run| run.is_z80) =>
            {
                let note = format!("note: `{name}` is defined, so --z80 {block} is assumed");
                self.announce(Severity::Note, Problem::new(note));
                vec![block.clone()]
            }
            _ => self.options.z80_blocks.clone(),
        }
    }

    fn place_block(&mut self, block: &Z80Block, run: &mut Run, next: Option<&Run>) -> Outcome {
        if run.bytes.len() > Z80_RAM_BYTES && block.compression != Compression::None {
            bail!(
                "this Z80 code has {} bytes, and the Z80's RAM holds {Z80_RAM_BYTES}",
                run.bytes.len()
            );
        }
        let Some(previous) = self.pass.output.runs.last() else {
            bail!("nothing comes before this Z80 code")
        };
        run.position = if block.overwrites { previous.position } else { previous.end() };
        run.bytes = block.compression.compress(&run.bytes);
        let (name, length) = (&block.room, run.bytes.len());
        // Like `p2bin`, this takes any gap that there is, whatever the constant says.
        let gap = next
            .filter(|it| !it.is_z80 && !block.overwrites)
            .and_then(|it| it.position.checked_sub(run.position));
        let room = match gap {
            Some(gap) if length <= gap => gap,
            _ => self.count(name)?,
        };
        if length > room {
            let problem = Problem::new(format!(
                "this Z80 code takes ${length:X} bytes, but `{name}` is ${room:X}"
            ));
            return Err(problem.help(format!("set `{name}` to ${length:X}")));
        }
        let mut labels = self.options.conventions.iter().flat_map(|it| &it.size_instruction);
        if let Some(label) = labels.find(|label| self.is_defined(label)) {
            let position = self.count(label)?.min(crate::limits::OUTPUT_BYTES) + 2;
            let bytes = (length as u16).to_be_bytes().into();
            self.pass.output.runs.push(Run {
                position,
                bytes,
                is_z80: false,
                filed_group: None,
                location: run.location,
            });
        }
        Ok(())
    }
}
