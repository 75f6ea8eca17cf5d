//! The profile's expressions about one slot, such as `collision < 0x40 && !hits`.

use mdspiral_game::expression::{Expression, Form, Formula, Term};
use mdspiral_game::syntax::Cause;
use mdspiral_game::{Game, ObjectTable, ObjectsSetup};

use super::ids::Ids;
use crate::console::Console;
use crate::variable::{ValueType, Variable};

/// How often one expression may use fields. It ends a circle of them, too.
const MAX_FIELDS_USED: usize = 200;
/// The field with the address of an object's code. `id = "code"` derives the id from it.
const CODE_FIELD: &str = "code";

pub(super) type SlotFormula = Expression<Operand>;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Operand {
    Address,
    Index,
    /// At this offset in the slot.
    Stored(u32, ValueType),
    Memory(Box<SlotFormula>, ValueType),
    /// The id of the object whose code has this address.
    IdOfCode(Box<SlotFormula>),
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) address: u32,
    /// Its place in its table.
    pub(super) index: u32,
}

/// What names mean in the expressions about one table.
pub(super) struct Scope<'a> {
    pub(super) game: &'a Game,
    pub(super) setup: &'a ObjectsSetup,
    pub(super) ids: &'a Ids,
    pub(super) name: &'a str,
    pub(super) table: &'a ObjectTable,
}

impl Slot {
    /// For expressions about a whole table.
    pub(super) const NONE: Self = Self { address: 0, index: 0 };
}

/// A formula that divides by zero gives 0.
#[inline(always)]
pub(super) fn value(formula: &SlotFormula, slot: Slot, ids: &Ids, console: &impl Console) -> i64 {
    match formula {
        // Most slots are empty, and testing one of their fields is all that they cost.
        Expression::Operand(Operand::Stored(offset, value_type)) => {
            read(slot.address.wrapping_add(*offset), *value_type, console)
        }
        _ => evaluate(formula, slot, ids, console),
    }
}

fn evaluate(formula: &SlotFormula, slot: Slot, ids: &Ids, console: &impl Console) -> i64 {
    formula.evaluate(&|it| Some(operand(it, slot, ids, console))).unwrap_or(0)
}

fn operand(operand: &Operand, slot: Slot, ids: &Ids, console: &impl Console) -> i64 {
    let inner = |formula| evaluate(formula, slot, ids, console) as u32;
    match operand {
        Operand::Address => slot.address.into(),
        Operand::Index => slot.index.into(),
        Operand::Stored(offset, it) => read(slot.address.wrapping_add(*offset), *it, console),
        Operand::Memory(address, value_type) => read(inner(address), *value_type, console),
        Operand::IdOfCode(address) => ids.of_code(inner(address)).into(),
    }
}

#[inline(always)]
fn read(address: u32, value_type: ValueType, console: &impl Console) -> i64 {
    Variable { address: mdspiral_game::address::on_bus(address), value_type }.read(console)
}

impl Scope<'_> {
    pub(super) fn compile(&self, text: &str) -> Result<SlotFormula, Cause> {
        let formula = self.expression(text, &mut 0).map_err(|cause| {
            format!("the profile's objects `{}` cannot be read: {cause}", self.name)
        })?;
        Ok(formula.evaluate(&|_| None).map_or(formula, Expression::Number))
    }

    fn expression(&self, text: &str, used: &mut usize) -> Result<SlotFormula, Cause> {
        let formula = Formula::parse(text).map_err(|cause| format!("`{text}`: {cause}"))?;
        formula.bind(&mut |term| self.term(term, used))
    }

    fn term(&self, term: &Term, used: &mut usize) -> Result<SlotFormula, Cause> {
        match &term.form {
            Form::Name => self.name(&term.text, used),
            Form::Memory { type_name, address } => {
                let address = Box::new(address.bind(&mut |term| self.term(term, used))?);
                Ok(Expression::Operand(Operand::Memory(address, ValueType::named(type_name)?)))
            }
            _ => Err(format!("`{}` says nothing about one object", term.text)),
        }
    }

    fn name(&self, name: &str, used: &mut usize) -> Result<SlotFormula, Cause> {
        let is_id = self.setup.names.contains_key(name);
        Ok(match name {
            "object" => Expression::Operand(Operand::Address),
            "index" => Expression::Operand(Operand::Index),
            _ if self.setup.field_names().any(|other| other == name) => self.field(name, used)?,
            _ => Expression::Number(match self.ids.named(name, self.game).filter(|_| is_id) {
                Some(id) => id.into(),
                None => self.game.address(name).map_err(|error| error.to_string())?.into(),
            }),
        })
    }

    fn field(&self, name: &str, used: &mut usize) -> Result<SlotFormula, Cause> {
        *used += 1;
        if *used > MAX_FIELDS_USED {
            return Err(format!(
                "`{name}` is defined by itself, or through more than {MAX_FIELDS_USED} other fields"
            ));
        }
        match self.table.fields.get(name) {
            Some(text) if name == "id" && text.trim() == CODE_FIELD => {
                Ok(Expression::Operand(Operand::IdOfCode(Box::new(self.field(CODE_FIELD, used)?))))
            }
            Some(text) if text.contains(':') => {
                let (offset, value_type) = Variable::split(text)?;
                let offset = self.game.address(offset).map_err(|error| error.to_string())?;
                Ok(Expression::Operand(Operand::Stored(offset, value_type)))
            }
            Some(text) => self.expression(text, used),
            None => Ok(Expression::Number(0)),
        }
    }
}
