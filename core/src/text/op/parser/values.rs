//! Uses and definitions of values.
//!
//! A value may be used above its definition. Such a use gets a placeholder of the type that it demands, and the definition
//! takes over the placeholder's uses. One that is left at the end of the file is an error.

use super::OpParser;
use super::repeats::{Role, Target};
use super::scopes::Key;
use crate::ir::{Definition, Diagnostic, Result, Type, Value};
use crate::message;
use crate::text::Position;
use crate::text::lexer::{Token, TokenKind};

/// `%name` or `%name#1` as it was written, before its type is known. [`OpParser::resolve`] gives the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnresolvedOperand {
    start: usize,
    len: u32,
    number: u32,
}

impl UnresolvedOperand {
    /// The result `number` of the name in `range`.
    pub(super) fn at(range: std::ops::Range<usize>, number: u32) -> UnresolvedOperand {
        UnresolvedOperand { start: range.start, len: range.len() as u32, number }
    }

    /// Where it stands.
    pub fn position(self) -> Position {
        Position(self.start)
    }
}

/// What a name stands for: some adjacent results of an op, or one block argument.
#[derive(Clone, Copy)]
pub(super) struct ValueGroup {
    pub(super) first: Value,
    pub(super) count: u32,
}

impl<'a> OpParser<'a> {
    /// Reads `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Result<UnresolvedOperand> {
        let name = self.value_name()?;
        let number = if self.at(TokenKind::Hash) { self.result_number()? } else { 0 };
        Ok(UnresolvedOperand { number, ..name })
    }

    #[inline(never)]
    fn result_number(&mut self) -> Result<u32> {
        let number = self.spelling()[1..].parse().ok();
        let number = number.ok_or_else(|| self.expected_here("a result number, such as '#0'"))?;
        self.advance();
        Ok(number)
    }

    /// Reads an operand, if one is next.
    pub fn optional_operand(&mut self) -> Result<Option<UnresolvedOperand>> {
        self.at(TokenKind::Percent).then(|| self.operand()).transpose()
    }

    /// Reads operands with commas between them. There may be none.
    pub fn operands(&mut self) -> Result<Vec<UnresolvedOperand>> {
        let mut operands = Vec::new();
        self.each_operand(|operand| operands.push(operand))?;
        Ok(operands)
    }

    /// Reads `%a, %b : i32, f32`, or nothing if no operand is next.
    pub fn typed_operands(&mut self) -> Result<(Vec<UnresolvedOperand>, Vec<Type>)> {
        let operands = self.operands()?;
        if operands.is_empty() {
            return Ok((operands, Vec::new()));
        }
        self.expect(":")?;
        Ok((operands, self.types()?))
    }

    /// The name that was written for `operand`, without its `%`.
    pub fn operand_name(&self, operand: UnresolvedOperand) -> &'a str {
        self.note_look_beyond_text();
        &self.spelling_of(operand)[1..]
    }

    /// The value of `operand`, which must have the type `ty`. It may be defined further down.
    #[inline]
    pub fn resolve(&mut self, operand: UnresolvedOperand, ty: Type) -> Result<Value> {
        let value = match self.values.get(self.key_of(operand)) {
            Some(&(_, group)) if operand.number == 0 && group.first.ty(self.ir) == ty => group.first,
            Some(&(key, group)) => self.resolve_in_group(operand, ty, group, key.position)?,
            None => self.resolve_pending(operand, ty)?,
        };
        self.repeats.note(operand.start, Role::Operand { number: operand.number, ty }, Target::Value(value));
        Ok(value)
    }

    #[inline(never)]
    fn resolve_in_group(
        &self,
        operand: UnresolvedOperand,
        ty: Type,
        group: ValueGroup,
        defined: Position,
    ) -> Result<Value> {
        if operand.number >= group.count {
            let name = self.spelling_of(operand);
            let count = group.count;
            let number = operand.number;
            return Err(self.error_at(
                operand.position(),
                message!("'{name}' has no result #{number}; it names {count}"),
            ));
        }
        let value = self.nth_value(group, operand.number);
        if value.ty(self.ir) != ty {
            return Err(self.conflict(operand, ty, value, defined, "it is defined here"));
        }
        Ok(value)
    }

    /// The values of `operands`, which must have the `types`, one for one.
    pub fn resolve_all(&mut self, operands: &[UnresolvedOperand], types: &[Type]) -> Result<Vec<Value>> {
        self.check_type_count(operands, types.len())?;
        operands.iter().zip(types).map(|(&operand, &ty)| self.resolve(operand, ty)).collect()
    }

    /// The values of `operands`, which must all have the type `ty`.
    pub fn resolve_each(&mut self, operands: &[UnresolvedOperand], ty: Type) -> Result<Vec<Value>> {
        operands.iter().map(|&operand| self.resolve(operand, ty)).collect()
    }

    #[inline]
    pub(in crate::text::op) fn check_type_count(
        &self,
        operands: &[UnresolvedOperand],
        types: usize,
    ) -> Result {
        if operands.len() == types {
            return Ok(());
        }
        let error =
            Diagnostic::error(message!("has {} operands, but {types} types for them", operands.len()));
        Err(match (operands.first(), self.current.def) {
            (Some(first), Some(def)) => error.about_op(def.full_name(), self.location_at(first.position())),
            _ => error,
        })
    }

    /// A comma that no operand follows is left for what comes after the list.
    #[inline]
    pub(in crate::text::op) fn each_operand(&mut self, mut take: impl FnMut(UnresolvedOperand)) -> Result {
        while self.at(TokenKind::Percent) {
            take(self.operand()?);
            if !self.eat_comma_before(TokenKind::Percent) {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn value_name(&mut self) -> Result<UnresolvedOperand> {
        let Token { start, end, .. } = self.token;
        if self.eat_kind(TokenKind::Percent) {
            Ok(UnresolvedOperand { start, len: (end - start) as u32, number: 0 })
        } else {
            Err(self.expected("a value, such as '%name'"))
        }
    }

    #[inline]
    fn key_of(&self, operand: UnresolvedOperand) -> Key {
        Key::new(self.text, operand.start, operand.len)
    }

    #[inline]
    pub(super) fn spelling_of(&self, operand: UnresolvedOperand) -> &'a str {
        self.text.get(operand.start..operand.start + operand.len as usize).unwrap_or("%")
    }

    #[inline]
    pub(super) fn define(&mut self, name: UnresolvedOperand, group: ValueGroup) -> Result {
        if self.options.keep_names {
            let written = self.operand_name(name);
            group.first.set_given_name(self.ir, written);
        }
        self.define_key(self.key_of(name), group)
    }

    #[inline]
    pub(super) fn define_key(&mut self, key: Key, group: ValueGroup) -> Result {
        let (first, found) = *self.values.get_or_add(key, || group);
        if found.first != group.first {
            return Err(self.redefinition("value", key.position, first.position));
        }
        if self.pending.is_empty() { Ok(()) } else { self.resolve_forward_uses(key.position, group) }
    }

    #[cold]
    pub(super) fn redefinition(&self, what: &str, position: Position, first: Position) -> Diagnostic {
        self.error_at(position, message!("redefinition of {what} '{}'", self.spelling_at(position)))
            .note_at(self.location_at(first), "it was first defined here")
    }

    /// An argument that an op's syntax names can't be what an earlier use meant.
    pub(super) fn check_unused(&self, argument: UnresolvedOperand) -> Result {
        if self.pending.is_empty() {
            return Ok(());
        }
        let name = self.spelling_of(argument);
        let Some(&(_, used)) = self.pending.get(&(name, 0)) else { return Ok(()) };
        let error = self.error_at(
            argument.position(),
            message!("the argument '{name}' is already in use outside its region"),
        );
        Err(error.note_at(self.location_at(used.position()), "it is used here"))
    }

    #[inline(never)]
    fn resolve_forward_uses(&mut self, written: Position, group: ValueGroup) -> Result {
        let name = self.spelling_at(written);
        for number in 0..group.count {
            let Some((placeholder, first_use)) = self.pending.remove(&(name, number)) else {
                continue;
            };
            let value = self.nth_value(group, number);
            let defined = value.ty(self.ir);
            let used = placeholder.ty(self.ir);
            if defined != used {
                let error = self.error_at(written, message!("'{name}' is defined with type {defined}"));
                return Err(error.note_at(
                    self.location_at(first_use.position()),
                    message!("it is used here with type {used}"),
                ));
            }
            placeholder.give_way_to(self.ir, value);
        }
        Ok(())
    }

    #[inline(never)]
    fn resolve_pending(&mut self, operand: UnresolvedOperand, ty: Type) -> Result<Value> {
        let key = (self.spelling_of(operand), operand.number);
        let placeholder = || (Value::pending(self.ir, ty), operand);
        let (value, first_use) = *self.pending.entry(key).or_insert_with(placeholder);
        if value.ty(self.ir) != ty {
            return Err(self.conflict(operand, ty, value, first_use.position(), "it is first used here"));
        }
        Ok(value)
    }

    #[cold]
    fn conflict(
        &self,
        operand: UnresolvedOperand,
        ty: Type,
        value: Value,
        other: Position,
        note: &'static str,
    ) -> Diagnostic {
        let name = self.spelling_of(operand);
        let actual = value.ty(self.ir);
        self.error_at(operand.position(), message!("'{name}' is used as {ty}, but has type {actual}"))
            .note_at(self.location_at(other), note)
    }

    /// Reports each value that was used and never defined.
    pub(super) fn check_all_defined(&self) -> Result {
        let mut missing: Vec<_> =
            self.pending.iter().map(|(&key, &(_, used))| (used.position(), key)).collect();
        missing.sort_unstable();
        Diagnostic::all(missing.into_iter().map(|(position, (name, number))| {
            let suffix = if number == 0 { String::new() } else { format!("#{number}") };
            self.error_at(position, message!("use of undeclared value '{name}{suffix}'"))
        }))
    }

    fn nth_value(&self, group: ValueGroup, number: u32) -> Value {
        match group.first.definition(self.ir) {
            Definition::Result(op, index) => op.results(self.ir)[index + number as usize],
            _ => group.first,
        }
    }
}
