//! The directives that a mod has on top of the assembler's, and the game's names as its symbols.

use std::cell::OnceCell;

use mdspiral_asm::{Directive, Host};
use mdspiral_formats::Rom;
use mdspiral_game::address::{WORK_RAM, on_bus, sign_extend_ram};
use mdspiral_game::record::{Hook, HookKind, SourceLine};
use mdspiral_game::signature::{Known, Signature};
use mdspiral_game::{Game, NameError};

use super::setting::{Allowed, Setting};
use super::{Declarations, Mod, Placement, Variable};
use crate::{instructions, registers};

type Outcome = Result<(), String>;

pub(super) struct Directives<'a> {
    of: &'a Mod,
    /// Without a game, every name is 0 and nothing is checked.
    game: Option<&'a Game>,
    placement: &'a Placement,
    /// While an `org` is in force, where the code in free space left off.
    left_off: Option<u32>,
    declared: Declarations,
    /// What `expect` looks at, made when first needed.
    unhooked_rom: OnceCell<Rom>,
}

impl Host for Directives<'_> {
    fn begin_pass(&mut self) {
        self.left_off = None;
        self.declared = Declarations::default();
    }

    fn symbol(&mut self, name: &str) -> Option<u32> {
        let value = self.game.map_or(Some(0), |game| game.value(name));
        if value.is_none() {
            self.declared.missing.insert(name.to_owned());
        }
        self.declared.values_from_game.extend(value);
        value
    }

    fn similar_symbol(&self, name: &str) -> Option<String> {
        mdspiral_game::spelling::most_similar(
            name,
            self.game?.symbols().iter().map(|(known, _)| known),
        )
    }

    fn is_provisional(&self, address: u32) -> bool {
        Placement::is_provisional(address)
    }

    fn directive(&mut self, line: &mut Directive) -> Result<bool, String> {
        let name = line.name().to_ascii_lowercase();
        match name.as_str() {
            "summary" => self.summary(line)?,
            "setting" => self.setting(line).inspect_err(|cause| {
                let place = self.source_line(line);
                self.declared.bad_setting.get_or_insert((place, cause.clone()));
            })?,
            "optional" => self.optional(line)?,
            "ram" => self.ram(line)?,
            "hook" => self.hook(line)?,
            "replace" => self.replace(line)?,
            "expect" => self.expect(line)?,
            "freespace" => self.free_space(line)?,
            "org" => {
                self.left_off.get_or_insert(line.address());
                return Ok(false);
            }
            _ => return Ok(false),
        }
        if !["setting", "optional", "ram"].contains(&name.as_str()) {
            line.define_label();
        }
        Ok(true)
    }
}

impl<'a> Directives<'a> {
    pub(super) fn new(of: &'a Mod, game: Option<&'a Game>, placement: &'a Placement) -> Self {
        Self {
            of,
            game,
            placement,
            left_off: None,
            declared: Declarations::default(),
            unhooked_rom: OnceCell::new(),
        }
    }

    pub(super) fn finish(self) -> Declarations {
        self.declared
    }

    fn summary(&mut self, line: &mut Directive) -> Outcome {
        let [text] = line.operands() else { return usage(r#"summary "TEXT""#) };
        self.declared.summary = unquote(text)?;
        Ok(())
    }

    fn setting(&mut self, line: &mut Directive) -> Outcome {
        let operands = line.operands();
        let (Some(name), [default, allowed, text @ ..], ..=3) =
            (line.label(), operands, operands.len())
        else {
            return usage(r#"NAME setting DEFAULT, LOW..HIGH, "WHAT IT DOES""#);
        };
        let allowed = parse_allowed(line, allowed)?;
        let default = match &allowed {
            Allowed::Numbers(_) => line.evaluate(default)?.to_string(),
            _ => default.to_string(),
        };
        let value = allowed.parse(&default);
        let value = value.ok_or_else(|| format!("the default must be {}", allowed.explain()))?;
        let description = text.first().map_or(Ok(String::new()), |text| unquote(text))?;
        let chosen = self.of.settings.iter().find(|setting| setting.name == name).cloned();
        let setting =
            chosen.unwrap_or(Setting { name: name.to_owned(), description, allowed, value });
        setting.symbols().iter().for_each(|(name, value)| line.define(name, *value));
        self.declared.settings.push(setting);
        Ok(())
    }

    fn optional(&mut self, line: &mut Directive) -> Outcome {
        let (Some(flag), [names @ .., feature]) = (line.label(), line.operands()) else {
            return usage(r#"FLAG optional NAME, "WHAT NEEDS IT""#);
        };
        let feature = unquote(feature)?;
        let failure = self.game.and_then(|game| {
            names.iter().find(|name| game.value(name).is_none()).map(|name| game.why_missing(name))
        });
        line.define(flag, i64::from(failure.is_none()));
        // A game whose profile never had the name is not missing anything.
        if let Some(cause) = failure.filter(|cause| !matches!(cause, NameError::Unknown { .. })) {
            self.declared.warnings.push(format!("{feature} is left out: {cause}"));
        }
        Ok(())
    }

    fn ram(&mut self, line: &mut Directive) -> Outcome {
        let operands = line.operands();
        let (Some(name), [length, address @ ..], ..=2) = (line.label(), operands, operands.len())
        else {
            return usage("NAME ram BYTES` or `NAME ram BYTES, ADDRESS");
        };
        let length = line.evaluate(length)?;
        let fixed_address = address.first().map(|text| address_of(line, text)).transpose()?;
        let address =
            fixed_address.unwrap_or(self.placement.variable(self.declared.variables.len()));
        line.define(name, sign_extend_ram(address).cast_signed().into());
        let start = fixed_address.unwrap_or(WORK_RAM.start);
        if !WORK_RAM.contains(&start) || !(1..=i64::from(WORK_RAM.end - start)).contains(&length) {
            return Err("a claim must be at least one byte, and lie within $FF0000-$FFFFFF".into());
        }
        let (length, line) = (length as u32, self.source_line(line));
        self.declared.variables.push(Variable {
            name: name.to_owned(),
            length,
            fixed_address,
            line,
        });
        Ok(())
    }

    fn hook(&mut self, line: &mut Directive) -> Outcome {
        let operands = line.operands();
        let changed_registers = match operands {
            [_, _] => 0,
            [_, _, list] => registers::parse_list(list)
                .ok_or_else(|| format!("`{list}` is not a list of registers such as d0-d2/a1"))?,
            _ => return usage("hook PLACE, ROUTINE` or `hook PLACE, ROUTINE, REGISTERS"),
        };
        self.add_hook(line, operands, HookKind::Call { changed_registers })
    }

    fn replace(&mut self, line: &mut Directive) -> Outcome {
        let operands = line.operands();
        let way_back = match operands {
            [_, _] => None,
            [_, _, _] if self.left_off.is_some() => {
                return Err("this form of `replace` makes code, so put it before `org`".into());
            }
            [_, _, original] => Some(emit_way_back(line, original)),
            _ => return usage("replace PLACE, ROUTINE` or `replace PLACE, ROUTINE, ORIGINAL"),
        };
        self.add_hook(line, operands, HookKind::Replace { way_back })
    }

    fn add_hook(&mut self, line: &mut Directive, operands: &[&str], kind: HookKind) -> Outcome {
        let address = address_of(line, operands[0])?;
        let routine = address_of(line, operands[1])?;
        if !address.is_multiple_of(2) {
            return Err(format!("${address:06X} is odd, so no instruction starts there"));
        }
        // Its address may be provisional, and would then mean nothing to the author.
        if !routine.is_multiple_of(2) {
            return Err(format!("`{}` is at an odd address; put `even` before it", operands[1]));
        }
        self.declared.hooks.push(Hook { address, routine, kind, line: self.source_line(line) });
        Ok(())
    }

    fn expect(&mut self, line: &mut Directive) -> Outcome {
        let (address, text) = match line.operands() {
            [text] if self.left_off.is_some() => (line.address(), unquote(text)?),
            [place, text] => (address_of(line, place)?, unquote(text)?),
            _ => return usage(r#"expect PLACE, "BYTES"` or, after an org, `expect "BYTES""#),
        };
        let signature = Signature::parse_bytes_or_words(&text)?;
        let Some(game) = self.game else { return Ok(()) };
        let value_of = |name: &str| Ok((name.to_owned(), line.evaluate(name)? as u32));
        let known =
            signature.names().into_iter().map(value_of).collect::<Result<Known, String>>()?;
        let rom = self.unhooked_rom.get_or_init(|| game.without_hooks());
        if signature.match_at(rom.bytes(), address, &known).is_some() {
            return Ok(());
        }
        let found = rom.bytes().get(address as usize..).unwrap_or_default();
        let found = instructions::hex(&found[..found.len().min(signature.least_bytes())]);
        let found =
            if found.is_empty() { "ends before that".into() } else { format!("has {found}") };
        Err(format!(
            "expected {text} at ${address:06X}, but this ROM ({}) {found}",
            game.description()
        ))
    }

    fn free_space(&mut self, line: &mut Directive) -> Outcome {
        if !line.operands().is_empty() {
            return usage("freespace");
        }
        if let Some(address) = self.left_off.take() {
            line.set_address(address);
        }
        Ok(())
    }

    fn source_line(&self, line: &Directive) -> SourceLine {
        self.of.source_line(&line.place())
    }
}

/// Makes a `jmp` named `label`, which the linker points at the displaced code.
fn emit_way_back(line: &mut Directive, label: &str) -> u32 {
    if !line.address().is_multiple_of(2) {
        line.emit(&[0]);
    }
    let address = line.address();
    line.define(label, i64::from(address));
    line.emit(&instructions::jmp(0));
    address
}

fn parse_allowed(line: &mut Directive, text: &str) -> Result<Allowed, String> {
    let choices: Vec<_> = text.split('|').map(|choice| choice.trim().to_owned()).collect();
    let is_word =
        |c: &String| !c.is_empty() && c.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match text.split_once("..") {
        Some((low, high)) => Ok(Allowed::Numbers(line.evaluate(low)?..=line.evaluate(high)?)),
        None if text.eq_ignore_ascii_case("buttons") => Ok(Allowed::Buttons),
        None if choices.len() > 1 && choices.iter().all(is_word) => Ok(Allowed::Choices(choices)),
        None => Err(format!("`{text}` is not a range (1..16), choices (off|on) or `buttons`")),
    }
}

fn address_of(line: &mut Directive, text: &str) -> Result<u32, String> {
    line.evaluate(text).map(|value| on_bus(value as u32))
}

fn unquote(text: &str) -> Result<String, String> {
    let inside = ['"', '\''].iter().find_map(|&q| text.strip_prefix(q)?.strip_suffix(q));
    inside.map(mdspiral_formats::printable).ok_or_else(|| format!("`{text}` must be in quotes"))
}

fn usage(form: &str) -> Outcome {
    Err(format!("write `{form}`"))
}
