//! Looking up the names in users' texts: watches, the profile's conditions and the game's symbols.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use mdspiral_emu::Chip;
use mdspiral_game::address::without_mirror;
use mdspiral_game::expression::{Expression, Form, Formula, Term};
use mdspiral_game::syntax::{Cause, SyntaxError, is_name, unknown};
use mdspiral_game::{Game, NameError, Units};

use crate::absence::{guard_comparisons, guard_value};
use crate::chips::{chip_address, peek_chip};
use crate::clock::Clock;
use crate::condition::{Assignment, Condition};
use crate::console::Console;
use crate::objects::{Objects, Question, Search};
use crate::register::Register;
use crate::variable::{ValueType, Variable};
use crate::watch::{COUNTS, Source, Watch, is_built_in_column};

/// Below this there is only ROM.
const FIRST_WRITABLE_ADDRESS: u32 = 0x20_0000;
/// How often one expression may use the profile's conditions. It ends a circle of them, too.
const MAX_CONDITIONS_USED: usize = 64;

/// The names that a run knows. Letter case does not count, so the keys are in lower case.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    pub(crate) game: Arc<Game>,
    units: Units,
    /// Each with its name as it is spelt, and its `WHERE:TYPE`.
    profile_watches: HashMap<String, (String, String)>,
    profile_conditions: HashMap<String, String>,
    user_watches: HashMap<String, Watch>,
    /// Worked out when first asked for, since most runs never do.
    objects: OnceLock<Result<Arc<Objects>, Cause>>,
}

/// A vocabulary as one kind of text sees it.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    vocabulary: &'a Vocabulary,
    console: &'a dyn Console,
    /// The profile's own texts do not, so that no watch of the user's can upset them.
    sees_user_watches: bool,
    /// Once there are rows, the clock's name means their first column, and `prev` has a meaning.
    clock: Option<Clock>,
    /// Numbers by name, such as `level` while a level is being chosen.
    constants: &'a [(&'a str, i64)],
}

impl Vocabulary {
    pub(crate) fn new(game: Arc<Game>) -> Self {
        let watches = game.profile().into_iter().flat_map(|profile| profile.watches());
        let conditions = game.profile().into_iter().flat_map(|profile| profile.conditions());
        Self {
            units: game.units(),
            profile_watches: watches.map(|(it, at)| (key(it), (it.clone(), at.clone()))).collect(),
            profile_conditions: conditions.map(|(name, text)| (key(name), text.clone())).collect(),
            user_watches: HashMap::new(),
            objects: OnceLock::new(),
            game,
        }
    }

    pub(crate) fn objects(&self) -> Result<Arc<Objects>, Cause> {
        self.objects.get_or_init(|| Objects::new(&self.game).map(Arc::new)).clone()
    }

    /// Gives `WHERE:TYPE` a name, which may be one of the profile's.
    pub(crate) fn define(
        &mut self,
        name: &str,
        place: &str,
        console: &dyn Console,
    ) -> Result<(), Cause> {
        let watch = self.for_profile(console).new_watch(name, place)?;
        if is_built_in_column(name) {
            return Err(format!("`{name}` is a built-in column, so a watch needs another name"));
        }
        match self.user_watches.insert(key(name), watch) {
            Some(earlier) => Err(format!("there is already a watch named `{}`", earlier.name)),
            None => Ok(()),
        }
    }

    pub(crate) fn for_profile<'a>(&'a self, console: &'a dyn Console) -> Names<'a> {
        Names { vocabulary: self, console, sees_user_watches: false, clock: None, constants: &[] }
    }

    /// For what the user says about the time before the first row.
    pub(crate) fn for_boot<'a>(&'a self, console: &'a dyn Console) -> Names<'a> {
        Names { sees_user_watches: true, ..self.for_profile(console) }
    }

    pub(crate) fn for_rows<'a>(&'a self, console: &'a dyn Console, clock: Clock) -> Names<'a> {
        Names { clock: Some(clock), ..self.for_boot(console) }
    }
}

impl<'a> Names<'a> {
    pub(crate) fn with_constants(self, constants: &'a [(&'a str, i64)]) -> Self {
        Self { constants, ..self }
    }

    pub(crate) fn game(&self) -> &'a Game {
        &self.vocabulary.game
    }

    pub(crate) fn condition(&self, text: &str) -> Result<Condition, SyntaxError> {
        let mistake = |cause| SyntaxError::new("condition", text, cause);
        let expression = guard_comparisons(self.expression(text, &mut 0).map_err(mistake)?);
        Ok(Condition { text: text.trim().into(), expression })
    }

    /// Reads `rings = 50`.
    pub(crate) fn assignment(&self, text: &str) -> Result<Assignment, Cause> {
        let (target, value) = text.split_once('=').ok_or("expected NAME = VALUE")?;
        let variable = match self.expression(target, &mut 0)? {
            Expression::Operand(watch) => watch.variable(),
            _ => None,
        };
        let variable =
            variable.ok_or("only a watch or a place such as u8[$FFFE12] can be written")?;
        if variable.address < FIRST_WRITABLE_ADDRESS {
            return Err(format!("${:06X} is in the ROM, which takes a mod", variable.address));
        }
        if variable.address != without_mirror(variable.address) {
            return Err("the VDP's memories can be watched, but not written".into());
        }
        let expression = guard_value(self.expression(value, &mut 0)?);
        Ok(Assignment { variable, value: Condition { text: text.trim().into(), expression } })
    }

    /// The user's watch of this name, or the profile's, or a built-in one.
    pub(crate) fn watch(&self, name: &str) -> Result<Watch, Cause> {
        let (key, Vocabulary { user_watches, profile_watches, .. }) = (key(name), self.vocabulary);
        let count = COUNTS.into_iter().find(|(other, _)| *other == key);
        // A profile's `tick` is the game's raw counter, wherever the rows are not ticks themselves.
        let is_raw_counter = key == Clock::Ticks.name() && self.clock != Some(Clock::Ticks);
        if let Some(watch) = user_watches.get(&key).filter(|_| self.sees_user_watches) {
            Ok(watch.clone())
        } else if let Some((name, place)) = profile_watches.get(&key)
            && (is_raw_counter || !is_built_in_column(name))
        {
            let watch = self.new_watch(name, place);
            watch.map_err(|cause| format!("the profile's `{name}` is `{place}`: {cause}"))
        } else if let Some(register) = Register::named(&key) {
            self.console.registers().ok_or("this emulator does not show its registers")?;
            Ok(Watch::plain(&key, Source::Register(register)))
        } else {
            count.map(|(name, it)| Watch::plain(name, it)).ok_or_else(|| self.why_unknown(name))
        }
    }

    /// Reads `WHERE:TYPE`, or the name of a watch in memory.
    pub(crate) fn variable(&self, text: &str) -> Result<Variable, Cause> {
        if is_name(text.trim()) {
            return self.watch(text.trim())?.variable().ok_or_else(|| "it is not in memory".into());
        }
        let (place, value_type) = Variable::split(text)?;
        self.variable_at(&Formula::parse(place)?, value_type)
    }

    /// The address that a WHERE such as `v_player+12` or `cram+2` stands for.
    pub(crate) fn address(&self, place: &Formula) -> Result<u32, Cause> {
        let mut chip = None;
        let offset = place.bind(&mut |term| {
            let named = term.text.parse::<Chip>().ok();
            chip = chip.or(named);
            Ok::<_, Cause>(named.map_or(Formula::Operand(term.clone()), |_| Formula::Number(0)))
        })?;
        match (chip, self.bus_address(&offset)?) {
            (None, address) => Ok(address),
            (Some(chip), offset) if offset < chip.bytes() => Ok(chip_address(chip) + offset),
            (Some(chip), _) => Err(format!("`{chip}` has only ${:X} bytes", chip.bytes())),
        }
    }

    fn bus_address(&self, place: &Formula) -> Result<u32, Cause> {
        self.game().address_of(place).map(without_mirror).map_err(|error| match &error {
            NameError::Unknown { name, .. } if is_hexadecimal(name) => {
                format!("{error}; did you mean 0x{name}?")
            }
            NameError::Unknown { similar: None, .. } => {
                format!("{error}; a disassembly's names come from the `symbols` option")
            }
            _ => error.to_string(),
        })
    }

    /// Elsewhere are the chips' registers and empty space, which would read as zeros.
    pub(crate) fn memory(&self, addresses: Range<u32>) -> Result<Range<u32>, Cause> {
        let is_memory = |&at: &u32| {
            without_mirror(at) >= at && self.console.is_memory(at)
                || peek_chip(self.console, at).is_some()
        };
        match addresses.clone().find(|address| !is_memory(address)) {
            Some(address) => Err(format!("there is no memory at ${address:06X}")),
            None => Ok(addresses),
        }
    }

    fn new_watch(&self, name: &str, place: &str) -> Result<Watch, Cause> {
        if !is_name(name) {
            return Err("a name has letters, digits and _, and starts with no digit".into());
        }
        let (place, value_type) = Variable::split(place)?;
        let variable = self.variable_at(&Formula::parse(place)?, value_type)?;
        let unit = self.vocabulary.units.of_watch(name, value_type.bits());
        Ok(Watch { name: name.into(), unit, source: Source::Memory(variable) })
    }

    fn variable_at(&self, place: &Formula, value_type: ValueType) -> Result<Variable, Cause> {
        let variable = Variable { address: self.address(place)?, value_type };
        self.memory(variable.addresses()).map(|_| variable)
    }

    fn expression(&self, text: &str, used: &mut usize) -> Result<Expression<Watch>, Cause> {
        Formula::parse(text)?.bind(&mut |term| self.term(term, used))
    }

    /// `used` counts the profile's conditions that the whole expression has taken in.
    fn term(&self, term: &Term, used: &mut usize) -> Result<Expression<Watch>, Cause> {
        match &term.form {
            Form::Name => self.name(&term.text, used),
            Form::Memory { type_name, address } => {
                let variable = self.variable_at(address, ValueType::named(type_name)?)?;
                Ok(Expression::Operand(Watch::plain(&term.text, Source::Memory(variable))))
            }
            Form::Previous(_) if self.clock.is_none() => {
                Err("`prev` needs rows, and there are none before the start".into())
            }
            Form::Previous(inner) => {
                let now = inner.bind(&mut |term| self.term(term, used))?;
                now.bind(&mut |watch| Ok(Expression::Operand(watch.on_previous_row())))
            }
            Form::Count { kind } => self.about_objects(term, kind, None),
            Form::Nearest { kind, field } => self.about_objects(term, kind, Some(field)),
        }
    }

    /// `count(kind)`, or with a field `nearest(kind).field`.
    fn about_objects(
        &self,
        term: &Term,
        kind: &str,
        field: Option<&str>,
    ) -> Result<Expression<Watch>, Cause> {
        let names = self.vocabulary.for_profile(self.console);
        let player = names.variable("x").ok().zip(names.variable("y").ok()).map(Into::into);
        let search = Arc::new(Search::new(self.vocabulary.objects()?, kind, player)?);
        let question = field.map_or(Ok(Question::Count), |field| search.nearest(field))?;
        let unit = field.and_then(|it| names.watch(it).ok()).map(|it| it.unit).unwrap_or_default();
        let source = Source::Objects(search, question);
        Ok(Expression::Operand(Watch { name: term.text.clone(), unit, source }))
    }

    fn name(&self, name: &str, used: &mut usize) -> Result<Expression<Watch>, Cause> {
        if let Some(&(_, value)) = self.constants.iter().find(|(other, _)| *other == name) {
            return Ok(Expression::Number(value));
        }
        match (self.watch(name), self.vocabulary.profile_conditions.get(&key(name))) {
            (Ok(watch), _) => Ok(Expression::Operand(watch)),
            (Err(cause), None) => Err(cause),
            (Err(_), Some(_)) if *used == MAX_CONDITIONS_USED => Err(format!(
                "the profile defines `{name}` by itself, \
                 or through more than {MAX_CONDITIONS_USED} other conditions"
            )),
            (Err(_), Some(text)) => {
                *used += 1;
                let expression = Self { sees_user_watches: false, ..*self }.expression(text, used);
                expression.map_err(|cause| match *used {
                    MAX_CONDITIONS_USED => cause,
                    _ => format!("the profile's `{name}` is `{text}`: {cause}"),
                })
            }
        }
    }

    fn why_unknown(&self, name: &str) -> Cause {
        if self.game().address(name).is_ok() {
            return format!(
                "`{name}` is an address, so it needs a type: \
                 u16[{name}] in an expression, NAME={name}:u16 as a watch"
            );
        }
        let Vocabulary { user_watches, profile_watches, profile_conditions, .. } = self.vocabulary;
        let mut known = Vec::from(COUNTS.map(|(name, _)| name));
        let user_watches = user_watches.values().filter(|_| self.sees_user_watches);
        known.extend(user_watches.map(|watch| watch.name.as_str()));
        known.extend(profile_watches.values().map(|(name, _)| name.as_str()));
        known.extend(profile_conditions.keys().map(String::as_str));
        known.sort_unstable();
        known.dedup();
        unknown("name", name, known)
    }
}

fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

fn is_hexadecimal(name: &str) -> bool {
    name.len() >= 4 && name.chars().all(|digit| digit.is_ascii_hexdigit())
}
