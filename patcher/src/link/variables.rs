//! Gives mods' variables RAM that neither the game nor another mod uses.

use std::collections::BTreeSet;

use mdspiral_asm::Assembly;
use mdspiral_game::address::{Shown, indices, on_bus, overlap};
use mdspiral_game::record::{Claim, InstalledMod};
use mdspiral_game::space::{Space, stack};

use super::claims::owner;
use super::ram_in_use::{self, RamUse, ram_used_by};
use super::{LinkError, Linker};
use crate::mods::{Declarations, Mod, Placement, Variable};

impl Linker<'_> {
    /// Sets aside the RAM that a mod claims at an address of its own, and that its code names.
    pub(super) fn set_ram_aside(
        &mut self,
        of: &Mod,
        assembly: &Assembly,
        declared: &Declarations,
    ) -> Result<(), LinkError> {
        let free = self.game.unused_ram();
        let uses_in = |assembly: &Assembly| -> Vec<RamUse> {
            let chunks = assembly.chunks().iter();
            chunks
                .flat_map(|chunk| ram_in_use::by_mod(&chunk.bytes, chunk.address, &free))
                .collect()
        };
        let mut uses = uses_in(assembly);
        if !uses.is_empty() {
            // What changes with the placement is the mod's own variables.
            let (moved, _) = self.assemble(of, &Placement::with_variables_moved())?;
            let still_used: BTreeSet<_> = uses_in(&moved).iter().map(|it| it.bytes.start).collect();
            uses.retain(|it| still_used.contains(&it.bytes.start));
        }
        for Variable { length, fixed_address, line, .. } in &declared.variables {
            if let Some(start) = *fixed_address {
                self.ram_claims.add(start..start + length, owner(of.name(), line))?;
                uses.retain(|it| !(start..start + length).contains(&it.bytes.start));
            }
        }
        uses.iter().try_for_each(|it| self.refuse_taken_ram(of, assembly, declared, it))?;
        self.ram_named_by_mods.extend(uses.iter().map(|it| it.reach(&free)));
        Ok(())
    }

    /// The variables of a mod that is in the ROM cannot move. Another mod may use them by name.
    fn refuse_taken_ram(
        &self,
        of: &Mod,
        assembly: &Assembly,
        declared: &Declarations,
        used: &RamUse,
    ) -> Result<(), LinkError> {
        let is_used_by_name = |claim: &Claim| {
            declared.values_from_game.iter().any(|value| claim.range.contains(&on_bus(*value)))
        };
        for installed in self.game.mods() {
            for claim in installed.ram.iter().filter(|claim| !is_used_by_name(claim)) {
                if let Some(common) = overlap(&claim.range, &used.bytes) {
                    let line = assembly.place_of(used.from).map(|place| of.source_line(&place));
                    return Err(LinkError::Conflict {
                        first: owner(&installed.name, &claim.line) + ", already in the ROM,",
                        second: owner(of.name(), &line.unwrap_or_else(|| of.whole_file())),
                        action: format!(
                            "use the RAM at {}; link both into the original ROM in one step",
                            Shown(&common)
                        ),
                    });
                }
            }
        }
        Ok(())
    }

    pub(super) fn place_variable(
        &mut self,
        of: &Mod,
        variable: &Variable,
    ) -> Result<Claim, LinkError> {
        let Variable { name, length, fixed_address, line } = variable;
        if let Some(start) = *fixed_address {
            return Ok(Claim { range: start..start + length, line: line.clone() });
        }
        let owner = owner(of.name(), line);
        let mut space = self.ram_space.take().unwrap_or_else(|| self.find_free_ram());
        let Some(range) = space.take(*length) else {
            let cause = format!(
                "needs {length} bytes of RAM for `{name}`, but in {} no more than {} in a row are \
                 known to be free; list more as free_ram in a profile, or give `ram` an address",
                self.game.description(),
                space.largest(),
            );
            return Err(LinkError::Impossible { owner, cause });
        };
        self.ram_space = Some(space);
        self.ram_claims.add(range.clone(), owner)?;
        Ok(Claim { range, line: line.clone() })
    }

    fn find_free_ram(&self) -> Space {
        let free = self.game.unused_ram();
        let mut uses: Vec<_> = self.game.mods().iter().flat_map(|it| self.uses_of(it)).collect();
        if self.game.is_hack() {
            uses.extend(ram_used_by(&self.game.unpatched_bytes(), &free));
        }
        let named = uses.iter().map(|it| it.reach(&free)).chain(self.ram_named_by_mods.clone());
        let mut space = Space::new(free.clone());
        if self.game.is_hack() {
            space.remove(&stack(self.game.rom()));
        }
        named.chain(self.ram_claims.ranges()).for_each(|range| space.remove(&range));
        space
    }

    /// What the code of a mod in the ROM names, apart from the variables of mods.
    fn uses_of(&self, installed: &InstalledMod) -> Vec<RamUse> {
        let free = self.game.unused_ram();
        let claims = || self.game.mods().iter().flat_map(|it| &it.ram);
        let uses = installed.rom.iter().flat_map(|claim| {
            let code = self.game.rom().bytes().get(indices(&claim.range)).unwrap_or_default();
            ram_in_use::by_mod(code, claim.range.start, &free)
        });
        uses.filter(|it| !claims().any(|claim| claim.range.contains(&it.bytes.start))).collect()
    }
}
