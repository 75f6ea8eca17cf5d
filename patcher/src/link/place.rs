//! Measuring a mod, and putting its code in its place.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use mdspiral_asm::{Assembly, SymbolKind};
use mdspiral_game::address::{Shown, extent, indices, on_bus, overlap};
use mdspiral_game::record::{Claim, FileLines, InstalledMod, Original};
use mdspiral_game::save_window;
use mdspiral_game::space::{Space, growth_limit, is_padding};

use super::claims::owner;
use super::patched::{Change, What};
use super::{LinkError, Linker};
use crate::mods::{Declarations, Mod, Placement, Variable};

/// The record keeps what a write in place replaced only up to this length, so as to stay small.
const LONGEST_KEPT_ORIGINAL_BYTES: usize = 64;
/// How often code is given more room when its size turns out to depend on its address.
const PLACEMENT_ATTEMPTS: usize = 8;

/// The room and the fixed addresses that a mod needs.
pub(super) struct Measured<'a> {
    of: &'a Mod,
    code_bytes: u32,
    writes: Vec<Claim>,
    variables: Vec<Variable>,
}

impl Linker<'_> {
    /// Assembles a mod provisionally, and reserves the fixed addresses that it writes or claims.
    pub(super) fn measure<'m>(&mut self, of: &'m Mod) -> Result<Measured<'m>, LinkError> {
        let (assembly, declared) = self.assemble(of, &Placement::provisional())?;
        let in_place = assembly.chunks().iter().filter(|c| !Placement::is_provisional(c.address));
        let writes: Vec<_> = in_place
            .map(|c| Claim {
                range: extent(c.address, c.bytes.len()),
                line: of.source_line(&c.place),
            })
            .collect();
        writes.iter().try_for_each(|write| self.set_aside(of, write))?;
        self.set_ram_aside(of, &assembly, &declared)?;
        let start = Placement::provisional().code_start;
        let code_bytes = code_end(&assembly, start, &writes).map_or(0, |end| end - start);
        self.check_routines(of, &assembly, &declared.hooks)?;
        if code_bytes == 0 && !writes.is_empty() {
            self.refuse_use_of_empty_code(of, &assembly)?;
        }
        if writes.is_empty() && declared.hooks.is_empty() {
            self.note_idle(of, code_bytes == 0 && declared.variables.is_empty())?;
        }
        Ok(Measured { of, code_bytes, writes, variables: declared.variables })
    }

    /// A mod may only set RAM aside, or hold routines for later mods. More often it is a mistake.
    fn note_idle(&mut self, of: &Mod, is_empty: bool) -> Result<(), LinkError> {
        let owner = owner(of.name(), &of.whole_file());
        if is_empty {
            return Err(LinkError::impossible(owner, "has no code and no data"));
        }
        self.warnings
            .push(format!("{owner} has no `hook`, `replace` or `org`, so the game never runs it"));
        Ok(())
    }

    fn set_aside(&mut self, of: &Mod, Claim { range, line }: &Claim) -> Result<(), LinkError> {
        let owner = owner(of.name(), line);
        let end = growth_limit(&self.rom).max(self.rom.bytes().len() as u32);
        if range.end > end {
            let cause = format!("writes {}, but this ROM must end before ${end:06X}", Shown(range));
            return Err(LinkError::Impossible { owner, cause });
        }
        // Changing what the game itself keeps there is safe: it reads that with save memory off.
        let hidden = save_window(&self.rom).and_then(|window| overlap(&window, range));
        let is_unused =
            |part: &Range<u32>| self.rom.bytes().get(indices(part)).is_none_or(is_padding);
        if let Some(hidden) = hidden.filter(is_unused) {
            let cause = format!("writes {}, which the game's save memory hides", Shown(&hidden));
            return Err(LinkError::Impossible { owner, cause });
        }
        self.rom_space.remove(range);
        self.rom_claims.add(range.clone(), owner)
    }

    pub(super) fn place(&mut self, measured: Measured) -> Result<(), LinkError> {
        let Measured { of, writes, variables, .. } = &measured;
        let ram =
            variables.iter().map(|v| self.place_variable(of, v)).collect::<Result<Vec<_>, _>>()?;
        let (code, assembly, declared) = self.place_code(&measured, &ram)?;
        let mut installed = InstalledMod {
            name: of.name().to_owned(),
            settings: declared.settings.iter().map(|s| (s.name().to_owned(), s.value())).collect(),
            rom: writes.clone(),
            overwritten: writes.iter().filter_map(|write| self.original(&write.range)).collect(),
            labels: labels(&assembly, &ram),
            lines: if of.is_object() { Vec::new() } else { lines(of, &assembly) },
            hooks: declared.hooks,
            ram,
        };
        assembly.chunks().iter().for_each(|chunk| self.write(chunk.address, &chunk.bytes));
        self.report(&installed, &code);
        if !code.is_empty() {
            let line = of.whole_file();
            self.rom_claims.add(code.clone(), owner(of.name(), &line))?;
            installed.rom.push(Claim { range: code, line });
        }
        let warnings = assembly.warnings().iter().map(ToString::to_string).chain(declared.warnings);
        self.warnings.extend(warnings.map(|warning| format!("{}: {warning}", of.name())));
        self.record.mods.push(installed);
        Ok(())
    }

    fn place_code(
        &mut self,
        measured: &Measured,
        ram: &[Claim],
    ) -> Result<(Range<u32>, Assembly, Declarations), LinkError> {
        let Measured { of, writes, .. } = measured;
        let mut placement = Placement::provisional();
        placement.ram = ram.iter().map(|claim| claim.range.start).collect();
        let mut length = measured.code_bytes;
        for _ in 0..PLACEMENT_ATTEMPTS {
            let room = match length {
                0 => placement.code_start..placement.code_start,
                _ => self.take_room(length, &format!("the code of {}", of.name()))?,
            };
            placement.code_start = room.start;
            let (assembly, declared) = self.assemble(of, &placement)?;
            let Some(end) = code_end(&assembly, room.start, writes) else { break };
            if end <= room.end {
                return Ok((room.start..end, assembly, declared));
            }
            length = end - room.start;
            self.rom_space.add(room);
        }
        let cause = "puts bytes in places that change with its own address; after an `org`, give \
                     each address its size, as in `(Name).l`"
            .to_owned();
        Err(LinkError::Impossible { owner: of.name().to_owned(), cause })
    }

    fn original(&self, range: &Range<u32>) -> Option<Original> {
        let bytes = self.rom.bytes().get(indices(range))?;
        let is_short = bytes.len() <= LONGEST_KEPT_ORIGINAL_BYTES;
        is_short.then(|| Original { address: range.start, bytes: bytes.to_vec() })
    }

    fn report(&mut self, installed: &InstalledMod, code: &Range<u32>) {
        for Claim { range, line } in &installed.rom {
            self.changes
                .push(Change::new(range.clone(), What::Write(owner(&installed.name, line))));
        }
        if !code.is_empty() {
            self.changes.push(Change::new(code.clone(), What::Code(installed.name.clone())));
        }
        let ram = installed.ram.iter().map(|claim| claim.range.clone());
        for range in Space::new(ram).ranges() {
            self.changes.push(Change::new(range.clone(), What::Ram(installed.name.clone())));
        }
    }

    pub(super) fn assemble(
        &self,
        of: &Mod,
        placement: &Placement,
    ) -> Result<(Assembly, Declarations), LinkError> {
        match of.assemble(Some(self.game), placement) {
            (Ok(assembly), declared) => Ok((assembly, declared)),
            (Err(diagnostics), declared) => {
                Err(LinkError::explain(self.game, of, diagnostics, &declared.missing))
            }
        }
    }
}

/// The end of the code that starts at `start`, gaps included. There is none if the assembly's writes
/// in place are not `writes`.
fn code_end(assembly: &Assembly, start: u32, writes: &[Claim]) -> Option<u32> {
    let mut unseen: HashSet<_> = writes.iter().map(|write| write.range.clone()).collect();
    let ranges = assembly.chunks().iter().map(|chunk| extent(chunk.address, chunk.bytes.len()));
    let mut code = ranges.filter(|range| !unseen.remove(range));
    let end = code.try_fold(start, |end, part| (part.start >= start).then(|| end.max(part.end)));
    end.filter(|_| unseen.is_empty())
}

/// The names of the mod's code and variables, without local ones and those that C reserves.
fn labels(assembly: &Assembly, ram: &[Claim]) -> Vec<(String, u32)> {
    let labels = assembly.symbols().iter().filter(|symbol| {
        let is_code = symbol.kind == SymbolKind::Label && !Placement::is_provisional(symbol.value);
        let is_variable = ram.iter().any(|claim| claim.range.contains(&on_bus(symbol.value)));
        let is_private = symbol.name.contains(['.', '@']) || symbol.name.starts_with("__");
        (is_code || is_variable) && !is_private
    });
    labels.map(|symbol| (symbol.name.clone(), symbol.value)).collect()
}

fn lines(of: &Mod, assembly: &Assembly) -> Vec<FileLines> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for (range, place) in assembly.lines() {
        let line = of.source_line(&place);
        by_file.entry(line.file).or_default().push((range, line.line));
    }
    by_file.into_iter().map(|(file, lines)| FileLines::new(file, lines)).collect()
}
