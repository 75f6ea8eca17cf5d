//! Refuses a mod whose code would lead the CPU to an address that holds nothing.

use std::collections::HashSet;

use mdspiral_asm::{Assembly, Flow, Instruction, decode};
use mdspiral_game::address::{FIRST_CODE_ADDRESS, WORK_RAM};
use mdspiral_game::record::Hook;

use super::claims::owner;
use super::{LinkError, Linker};
use crate::instructions;
use crate::mods::{Mod, Placement};

impl Linker<'_> {
    /// Follows the code from each hook and each write in place, in a provisional assembly.
    pub(super) fn check_routines(
        &self,
        of: &Mod,
        assembly: &Assembly,
        hooks: &[Hook],
    ) -> Result<(), LinkError> {
        for Hook { routine, line, .. } in hooks {
            let cause = if code_at(assembly, *routine).is_some() || self.is_games_code(*routine) {
                continue;
            } else if Placement::is_provisional(*routine) {
                "names a routine with no code: nothing follows its label".to_owned()
            } else {
                format!("names the routine ${routine:06X}, where the ROM has no code")
            };
            return Err(LinkError::impossible(owner(of.name(), line), cause));
        }
        let writes = assembly.chunks().iter().map(|chunk| chunk.address);
        let writes = writes.filter(|address| !Placement::is_provisional(*address));
        let starts = hooks.iter().map(|hook| hook.routine).chain(writes).collect();
        let Some((from, cause)) = find_dead_end(assembly, starts) else { return Ok(()) };
        let line = assembly.place_of(from).map(|place| of.source_line(&place));
        Err(LinkError::impossible(
            owner(of.name(), &line.unwrap_or_else(|| of.whole_file())),
            cause,
        ))
    }

    /// A mod with no bytes in free space gets no address there, so it must not use one.
    pub(super) fn refuse_use_of_empty_code(
        &self,
        of: &Mod,
        assembly: &Assembly,
    ) -> Result<(), LinkError> {
        let (moved, _) = self.assemble(of, &Placement::with_code_moved())?;
        let mut pairs = assembly.chunks().iter().zip(moved.chunks());
        pairs.find(|(chunk, other)| chunk != other).map_or(Ok(()), |(chunk, _)| {
            let owner = owner(of.name(), &of.source_line(&chunk.place));
            Err(LinkError::impossible(owner, "refers to a label with nothing after it"))
        })
    }

    /// Code in RAM cannot be checked, and is taken on trust.
    fn is_games_code(&self, address: u32) -> bool {
        WORK_RAM.contains(&address)
            || address >= FIRST_CODE_ADDRESS
                && instructions::at(self.rom.bytes(), address).is_some()
    }
}

/// An instruction that leads past the end of the mod's code, and how it does so.
fn find_dead_end(assembly: &Assembly, mut pending: Vec<u32>) -> Option<(u32, &'static str)> {
    let mut seen = HashSet::new();
    let is_empty = |to: u32| Placement::is_provisional(to) && code_at(assembly, to).is_none();
    while let Some(address) = pending.pop() {
        let code = code_at(assembly, address).filter(|_| seen.insert(address));
        let Some(instruction) = code.and_then(|code| decode(code, address)) else { continue };
        let goes_on = matches!(instruction.flow(), Flow::Next | Flow::Branch | Flow::Call);
        let next = goes_on.then(|| address + instruction.length() as u32);
        let target = jump_target(&instruction);
        if next.is_some_and(is_empty) {
            return Some((address, "runs on past the end of the mod's code; end it with `rts`"));
        } else if target.is_some_and(is_empty) {
            return Some((address, "jumps to a label with nothing after it"));
        }
        pending.extend(next.into_iter().chain(target));
    }
    None
}

/// A jump with an index has no target that is known.
fn jump_target(instruction: &Instruction) -> Option<u32> {
    let is_direct = instruction.flow() != Flow::Next && !instruction.text().contains("(pc,");
    instruction.target().filter(|_| is_direct)
}

/// The mod's bytes from `address` to the end of their chunk.
fn code_at(assembly: &Assembly, address: u32) -> Option<&[u8]> {
    assembly.chunks().iter().find_map(|chunk| {
        let offset = address.checked_sub(chunk.address)?;
        chunk.bytes.get(offset as usize..).filter(|rest| !rest.is_empty())
    })
}
