//! Joins hooks to the game.
//!
//! The instructions at a hooked place give way to a `jmp` to a stub. The stub calls the hooks, runs
//! those instructions and jumps back. It is entered by a jump and not a call, so a displaced call
//! sees the stack that it expects: Sonic's jump routine, for one, pops its caller's return address.

mod entries;

use std::ops::Range;

use mdspiral_asm::{Flow, Instruction};
use mdspiral_game::address::{FIRST_CODE_ADDRESS, indices};
use mdspiral_game::record::{Hook, HookKind, Original};

use self::entries::Entry;
use super::claims::owner;
use super::patched::{Change, What};
use super::{LinkError, Linker};
use crate::instructions::{self, JMP_BYTES};
use crate::registers;

/// A hook with the words that name it in messages.
struct Owned {
    hook: Hook,
    owner: String,
}

/// Instructions that are displaced together, and all the hooks on them in the order of running.
struct Site<'a> {
    range: Range<u32>,
    displaced: Vec<(u32, Instruction)>,
    hooks: &'a [Owned],
}

/// A stub's code, and the jumps by which replacing routines get back to the displaced code.
#[derive(Default)]
struct Stub {
    code: Vec<u8>,
    ways_back: Vec<(u32, Vec<u8>)>,
}

impl Linker<'_> {
    pub(super) fn install_hooks(&mut self) -> Result<(), LinkError> {
        let hooks = self.sorted_hooks();
        refuse_double_replacement(&hooks)?;
        let code = self.rom.bytes().to_vec();
        let earlier_sites = std::mem::take(&mut self.record.displaced);
        self.record.stubs.clear();
        let mut rest = &hooks[..];
        while !rest.is_empty() {
            let site = Site::first_of(rest, &code)?;
            self.rom_claims.add(site.range.clone(), format!("the hook of {}", rest[0].owner))?;
            // The symbols with which an earlier link checked its sites may not be given now.
            if !earlier_sites.iter().any(|earlier| earlier.address == site.range.start) {
                self.check_names(&site, &code).map_err(|cause| rest[0].refuse(cause))?;
            }
            self.install(&site, &code)?;
            rest = &rest[site.hooks.len()..];
        }
        Ok(())
    }

    /// Checks a site against the game's labels: none may be inside it, and one at its start shows
    /// that an instruction starts there even if the data before it passes for a longer one.
    fn check_names(&self, site: &Site, code: &[u8]) -> Result<(), String> {
        let Range { start, end } = site.range;
        if let Some((address, label)) = self.game.entry_labels(start + 1..end).next() {
            return Err(covers(format_args!("the label `{label}` is at"), address, &site.range));
        }
        let is_known = self.game.symbols().name_at(start).is_some();
        match entries::instruction_around(code, start) {
            Some((address, around)) if !is_known && !entries::is_referred_to(code, start) => {
                Err(format!(
                    "it is in the middle of `{}` at ${address:06X}; if that is data, give the \
                     place a name with --symbols",
                    around.text()
                ))
            }
            _ => Ok(()),
        }
    }

    /// At one place, hooks run in the order in which they went in, and a replacement comes last.
    fn sorted_hooks(&self) -> Vec<Owned> {
        let hooks = self.record.mods.iter().flat_map(|installed| {
            let owned = |hook: &Hook| Owned {
                hook: hook.clone(),
                owner: owner(&installed.name, &hook.line),
            };
            installed.hooks.iter().map(owned)
        });
        let mut hooks: Vec<_> = hooks.collect();
        hooks.sort_by_key(|owned| (owned.hook.address, owned.replaces()));
        hooks
    }

    fn install(&mut self, site: &Site, code: &[u8]) -> Result<(), LinkError> {
        let room = self.take_room(site.stub_bytes(), "the hooks")?;
        let stub = site.stub(room.start)?;
        self.write(room.start, &stub.code);
        stub.ways_back.iter().for_each(|(address, jump)| self.write(*address, jump));
        self.write(site.range.start, &instructions::padded_jmp(room.start, site.range.len()));

        let bytes = code[indices(&site.range)].to_vec();
        self.record.displaced.push(Original { address: site.range.start, bytes });
        self.record.stubs.push(room.clone());
        let owners = site.hooks.iter().map(|owned| owned.owner.clone()).collect();
        let place = self.game.symbols().name_at(site.range.start).map(str::to_owned);
        self.changes.push(Change::new(site.range.clone(), What::Hook { place, owners }));
        self.changes.push(Change::new(room, What::Stub { site: site.range.start }));
        Ok(())
    }
}

fn refuse_double_replacement(hooks: &[Owned]) -> Result<(), LinkError> {
    let both = |[a, b]: &&[Owned; 2]| a.hook.address == b.hook.address && a.replaces();
    hooks.array_windows().find(both).map_or(Ok(()), |[first, second]| {
        Err(LinkError::Conflict {
            first: first.owner.clone(),
            second: second.owner.clone(),
            action: format!("replace ${:06X}", first.hook.address),
        })
    })
}

impl Owned {
    fn replaces(&self) -> bool {
        matches!(self.hook.kind, HookKind::Replace { .. })
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> LinkError {
        let cause = format!("cannot hook ${:06X}: {cause}", self.hook.address);
        LinkError::Impossible { owner: self.owner.clone(), cause }
    }

    fn code(&self) -> Vec<u8> {
        match self.hook.kind {
            HookKind::Call { changed_registers } => {
                instructions::guarded_call(self.hook.routine, registers::ALL & !changed_registers)
            }
            HookKind::Replace { .. } => instructions::jmp(self.hook.routine),
        }
    }
}

impl<'a> Site<'a> {
    /// The site of the first of `hooks`, with those of the others that fall inside it.
    fn first_of(hooks: &'a [Owned], rom: &[u8]) -> Result<Self, LinkError> {
        let start = hooks[0].hook.address;
        let displaced = displace(rom, start).map_err(|cause| hooks[0].refuse(cause))?;
        let range = start..start + displaced.iter().map(|(_, i)| i.length() as u32).sum::<u32>();
        if let Some(Entry { kind, from, to }) = entries::inside(rom, &range) {
            let subject = format_args!("the {kind} at ${from:06X} refers to");
            return Err(hooks[0].refuse(covers(subject, to, &range)));
        }
        let hooks = &hooks[..hooks.partition_point(|owned| owned.hook.address < range.end)];
        let is_on_instruction = |o: &&Owned| displaced.iter().any(|(at, _)| *at == o.hook.address);
        match hooks.iter().find(|owned| !is_on_instruction(owned)) {
            Some(stray) => Err(stray.refuse("it is in the middle of an instruction")),
            None => Ok(Self { range, displaced, hooks }),
        }
    }

    fn stub_bytes(&self) -> u32 {
        let moved = self.displaced.iter().map(|(address, instruction)| {
            instruction.relocate(*address).map_or(instruction.length(), |bytes| bytes.len())
        });
        moved.chain(self.hooks.iter().map(|owned| owned.code().len())).sum::<usize>() as u32
            + JMP_BYTES
    }

    fn stub(&self, start: u32) -> Result<Stub, LinkError> {
        let mut stub = Stub::default();
        let here = |stub: &Stub| start + stub.code.len() as u32;
        for (address, instruction) in &self.displaced {
            for owned in self.hooks.iter().filter(|owned| owned.hook.address == *address) {
                stub.code.extend(owned.code());
                if let HookKind::Replace { way_back: Some(way_back) } = owned.hook.kind {
                    stub.ways_back.push((way_back, instructions::jmp(here(&stub))));
                }
            }
            let moved = instruction.relocate(here(&stub)).ok_or_else(|| {
                let text = instruction.text();
                self.hooks[0].refuse(format_args!("`{text}` works only near its table"))
            })?;
            stub.code.extend(moved);
        }
        stub.code.extend(instructions::jmp(self.range.end));
        Ok(stub)
    }
}

/// Says that the game can get to `address`, inside a site.
fn covers(subject: impl std::fmt::Display, address: u32, site: &Range<u32>) -> String {
    format!(
        "{subject} ${address:06X}, in the middle of the {} bytes that would be displaced; hook an \
         instruction before or after",
        site.len()
    )
}

/// The instructions from `start` that have to go to make room for a `jmp`.
fn displace(rom: &[u8], start: u32) -> Result<Vec<(u32, Instruction)>, String> {
    if start < FIRST_CODE_ADDRESS {
        return Err("the vectors and the header are no code".to_owned());
    }
    let mut displaced = Vec::new();
    let mut address = start;
    while address < start + JMP_BYTES {
        let instruction = instructions::at(rom, address)
            .ok_or_else(|| format!("the ROM has no instruction at ${address:06X}"))?;
        let next = address + instruction.length() as u32;
        if matches!(instruction.flow(), Flow::Jump | Flow::Return) && next < start + JMP_BYTES {
            return Err(format!(
                "a hook needs {JMP_BYTES} bytes, but the code ends after {} with `{}`; hook an \
                 instruction before",
                next - start,
                instruction.text()
            ));
        }
        displaced.push((address, instruction));
        address = next;
    }
    Ok(displaced)
}
