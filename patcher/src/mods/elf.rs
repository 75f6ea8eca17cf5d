//! Turns an m68k ELF object into a mod's source, so that it links like any other mod.
//!
//! Sections become `dc` lines and `ram` claims, and relocations become expressions. An object has
//! no directives, so names stand in: a function `hook_PLACE` is a hook, and a constant
//! `setting_NAME` is a setting.

mod relocation;

use std::collections::{BTreeMap, BTreeSet};

use goblin::elf::header::{EM_68K, ET_REL};
use goblin::elf::section_header::{SHF_ALLOC, SHN_ABS, SHN_COMMON, SHN_UNDEF, SHT_NOBITS};
use goblin::elf::{Elf, SectionHeader, Sym};
use mdspiral_formats::{MAX_ROM_BYTES, printable};

use crate::registers;

pub(super) const MAGIC: &[u8] = b"\x7FELF";
/// Set in the header's flags for a plain 68000. The default of GCC and GNU as is the 68020.
const FLAG_68000: u32 = 0x0100_0000;
const HOOK_PREFIX: &str = "hook_";
const SETTING_PREFIX: &str = "setting_";
/// What c_runtime.asm has.
const RUNTIME: [&str; 7] =
    ["__mulsi3", "__divsi3", "__udivsi3", "__modsi3", "__umodsi3", "memcpy", "memset"];
const BYTES_PER_LINE: usize = 32;

/// Lines of source that stand for `length` bytes of a section.
struct Field {
    length: usize,
    source: String,
}

struct Object<'a> {
    elf: Elf<'a>,
    bytes: &'a [u8],
    /// The symbols that can be labels, each name once.
    named: BTreeMap<&'a str, Sym>,
}

pub(super) fn to_source(bytes: &[u8]) -> Result<String, String> {
    let object = Object::parse(bytes)?;
    let mut source = "\topt c+,ae-\n".to_owned();
    let mut total_bytes = 0;
    for (index, header) in object.elf.section_headers.iter().enumerate() {
        if object.is_linked(header) {
            total_bytes += header.sh_size;
            if total_bytes > MAX_ROM_BYTES as u64 {
                return Err("its sections are larger than any ROM".to_owned());
            }
            source += &object.section(index, header)?;
        }
    }
    Ok(source + &object.common_variables() + "\teven\n" + &object.hooks()? + object.runtime())
}

impl<'a> Object<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let elf = Elf::parse(bytes).map_err(|error| format!("damaged ELF file: {error}"))?;
        if elf.header.e_machine != EM_68K || elf.is_64 || elf.little_endian {
            return Err("this ELF file is for another processor; use an m68k compiler".to_owned());
        } else if elf.header.e_type != ET_REL {
            return Err("this ELF file is already linked; give the object that -c makes".to_owned());
        } else if elf.header.e_flags & FLAG_68000 == 0 {
            return Err("this object is for a later processor; build it with -m68000".to_owned());
        }
        let named = elf.syms.iter().filter_map(|sym| Some((elf.strtab.get_at(sym.st_name)?, sym)));
        let named = named.filter(|(name, _)| is_label(name)).collect();
        Ok(Self { elf, bytes, named })
    }

    fn section_name(&self, header: &SectionHeader) -> String {
        printable(self.elf.shdr_strtab.get_at(header.sh_name).unwrap_or_default())
    }

    /// Notes and unwinding tables would be loaded on Linux, but mean nothing to a game.
    fn is_linked(&self, header: &SectionHeader) -> bool {
        let name = self.section_name(header);
        header.sh_flags & u64::from(SHF_ALLOC) != 0
            && header.sh_size > 0
            && !name.starts_with(".note")
            && name != ".eh_frame"
    }

    fn symbols_in(&self, section: usize) -> impl Iterator<Item = (&'a str, &Sym)> {
        self.named.iter().map(|(name, sym)| (*name, sym)).filter(move |s| s.1.st_shndx == section)
    }

    fn section(&self, index: usize, header: &SectionHeader) -> Result<String, String> {
        let label = section_label(index);
        if header.sh_type == SHT_NOBITS {
            let names =
                self.symbols_in(index).map(|(n, s)| format!("{n}: equ {label}+{}\n", s.st_value));
            return Ok(format!("{label}: ram {}\n{}", header.sh_size, names.collect::<String>()));
        }
        let data = header.file_range().and_then(|range| self.bytes.get(range));
        let data = data.ok_or("damaged ELF file: a section lies past its end")?;
        let mut fields = self.relocations(index)?;
        let settings = self.settings(index, data)?;
        if header.is_writable() {
            self.refuse_initial_values(index, header, settings.is_empty())?;
        }
        fields.extend(settings);
        Ok(format!("\teven\n{label}:\n{}", self.contents(index, data, &fields)?))
    }

    /// Nothing would copy them to RAM, and in ROM the variables would silently never change.
    fn refuse_initial_values(
        &self,
        index: usize,
        header: &SectionHeader,
        has_no_settings: bool,
    ) -> Result<(), String> {
        let variable = self.symbols_in(index).find(|(name, _)| !name.starts_with(SETTING_PREFIX));
        let what = match variable {
            Some((name, _)) => format!("the variable `{name}`"),
            None if has_no_settings => format!("a variable in {}", self.section_name(header)),
            None => return Ok(()),
        };
        Err(format!("{what} has an initial value; make it const, or let it start as 0"))
    }

    fn settings(&self, section: usize, data: &[u8]) -> Result<BTreeMap<usize, Field>, String> {
        let settings = self
            .symbols_in(section)
            .filter_map(|(n, s)| Some((n.strip_prefix(SETTING_PREFIX)?, s)));
        let field = |(name, sym): (&str, &Sym)| {
            let (offset, length) = (sym.st_value as usize, sym.st_size as usize);
            let (Some(size), Some(value)) =
                (size_letter(length), data.get(offset..offset + length))
            else {
                return Err(format!("`{SETTING_PREFIX}{name}` must be a char, a short or a long"));
            };
            let default =
                value[1..].iter().fold(i64::from(value[0] as i8), |v, b| v << 8 | i64::from(*b));
            let most = (1i64 << (8 * length - 1)) - 1;
            let source =
                format!("{name}: setting {default}, -{most}..{most}\n\tdc.{size} {name}\n");
            Ok((offset, Field { length, source }))
        };
        settings.map(field).collect()
    }

    /// A section's bytes with its labels and fields in their places.
    fn contents(
        &self,
        index: usize,
        data: &[u8],
        fields: &BTreeMap<usize, Field>,
    ) -> Result<String, String> {
        let labels: BTreeSet<_> =
            self.symbols_in(index).map(|(n, s)| (s.st_value as usize, n)).collect();
        let mut source = String::new();
        let mut offset = 0;
        while offset < data.len() {
            let here = labels.range((offset, "")..(offset + 1, ""));
            source.extend(here.map(|(_, name)| format!("{name}:\n")));
            let next_field = fields.range(offset + 1..).next().map(|(start, _)| *start);
            let next_label = labels.range((offset + 1, "")..).next().map(|(start, _)| *start);
            let line_end = data.len().min(offset + BYTES_PER_LINE);
            let mut end = next_field.into_iter().chain(next_label).fold(line_end, usize::min);
            if let Some(field) = fields.get(&offset) {
                end = offset + field.length;
                if end > next_field.unwrap_or(end).min(data.len()) {
                    return Err("damaged ELF file: a relocation is out of place".to_owned());
                }
                source += &field.source;
            } else {
                let bytes: Vec<_> = data[offset..end].iter().map(u8::to_string).collect();
                source += &format!("\tdc.b {}\n", bytes.join(","));
            }
            offset = end;
        }
        Ok(source)
    }

    fn common_variables(&self) -> String {
        let variables = self.symbols_in(SHN_COMMON as usize);
        variables.map(|(name, sym)| format!("{name}: ram {}\n", sym.st_size)).collect()
    }

    /// Each hook gets `a0`, in Sonic the current object, as its argument.
    fn hooks(&self) -> Result<String, String> {
        let defined = self.named.iter().filter(|(_, sym)| sym.st_shndx != SHN_UNDEF as usize);
        let hooks = defined.filter_map(|(name, _)| {
            let place = name.strip_prefix(HOOK_PREFIX)?;
            let place = place.strip_prefix("0x").map_or(place.to_owned(), |hex| format!("${hex}"));
            Some(format!(
                "\thook {place}, __{name}\n\
                 __{name}: move.l a0,-(sp)\n\tjsr ({name}).l\n\taddq.l #4,sp\n\trts\n"
            ))
        });
        Some(hooks.collect::<String>()).filter(|source| !source.is_empty()).ok_or_else(|| {
            format!("nothing would run this object: name a function {HOOK_PREFIX}PLACE, such as {HOOK_PREFIX}AfterAirControl")
        })
    }

    fn runtime(&self) -> &'static str {
        let is_needed =
            self.symbols_in(SHN_UNDEF as usize).any(|(name, _)| RUNTIME.contains(&name));
        if is_needed { "\tinclude \"mdspiral/c_runtime.asm\"\n" } else { "" }
    }

    /// An expression for a symbol's value.
    fn expression(&self, sym: &Sym) -> Result<String, String> {
        let name = self.elf.strtab.get_at(sym.st_name).unwrap_or_default();
        let section = self.elf.section_headers.get(sym.st_shndx);
        match sym.st_shndx as u32 {
            SHN_UNDEF if name.is_empty() => Ok("0".to_owned()),
            SHN_UNDEF | SHN_COMMON if is_label(name) => Ok(name.to_owned()),
            SHN_ABS => Ok(format!("${:X}", sym.st_value)),
            _ if section.is_some_and(|header| self.is_linked(header)) => {
                Ok(format!("{}+{}", section_label(sym.st_shndx), sym.st_value))
            }
            _ => Err(format!("it refers to {name:?}, which cannot be linked")),
        }
    }
}

fn section_label(index: usize) -> String {
    format!("__section_{index}")
}

fn size_letter(length: usize) -> Option<char> {
    match length {
        1 => Some('b'),
        2 => Some('w'),
        4 => Some('l'),
        _ => None,
    }
}

fn is_label(name: &str) -> bool {
    let is_register = registers::parse_list(name).is_some()
        || ["a7", "sp", "pc", "sr", "ccr", "usp"].iter().any(|r| r.eq_ignore_ascii_case(name));
    mdspiral_game::syntax::is_name(name) && !is_register
}
