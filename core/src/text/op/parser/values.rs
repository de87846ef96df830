//! Uses and definitions of values.

use smallvec::SmallVec;

use super::OpParser;
use super::scopes::Binding;
use crate::ir::{Definition, Diagnostic, Result, Type, Value};
use crate::message;
use crate::text::Position;
use crate::text::lexer::{self, TokenKind};

/// `%name` or `%name#1` as it was written, before its type is known. [`OpParser::resolve`] gives the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnresolvedOperand {
    start: usize,
    len: u32,
    number: u32,
}

impl UnresolvedOperand {
    /// Where it stands.
    pub fn position(self) -> Position {
        Position(self.start)
    }
}

pub(in crate::text::op) type Operands = SmallVec<[UnresolvedOperand; 4]>;

impl<'a> OpParser<'a> {
    /// Reads `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Result<UnresolvedOperand> {
        let mut operand = self.value_name()?;
        if self.at(TokenKind::Hash) {
            let number = self.spelling()[1..].parse().ok();
            operand.number = number.ok_or_else(|| self.expected_here("a result number, such as '#0'"))?;
            self.advance();
        }
        Ok(operand)
    }

    /// Reads an operand, if one is next.
    pub fn optional_operand(&mut self) -> Result<Option<UnresolvedOperand>> {
        self.at(TokenKind::Percent).then(|| self.operand()).transpose()
    }

    /// Reads operands with commas between them. There may be none.
    pub fn operands(&mut self) -> Result<Vec<UnresolvedOperand>> {
        Ok(self.operand_list()?.into_vec())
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
        &self.spelling_of(operand)[1..]
    }

    /// The value of `operand`, which must have the type `ty`. It may be defined further down.
    #[inline]
    pub fn resolve(&mut self, operand: UnresolvedOperand, ty: Type) -> Result<Value> {
        let name = self.spelling_of(operand);
        let Some(binding) = self.values.get(name) else { return self.resolve_pending(operand, ty) };
        if operand.number >= binding.count {
            let (count, number) = (binding.count, operand.number);
            return Err(self.error_at(
                operand.position(),
                message!("'{name}' has no result #{number}; it names {count}"),
            ));
        }
        let value = self.nth_value(binding, operand.number);
        if value.ty(self.ir) != ty {
            return Err(self.conflict(
                operand,
                ty,
                value,
                self.position_of(binding.name),
                "it is defined here",
            ));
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
    pub(in crate::text::op) fn operand_list(&mut self) -> Result<Operands> {
        let mut operands = Operands::new();
        while self.at(TokenKind::Percent) {
            operands.push(self.operand()?);
            if !self.at(TokenKind::Comma)
                || lexer::token_at(self.text.as_bytes(), self.token.end).kind != TokenKind::Percent
            {
                break;
            }
            self.advance();
        }
        Ok(operands)
    }

    #[inline]
    pub(super) fn value_name(&mut self) -> Result<UnresolvedOperand> {
        let start = self.token.start;
        match self.take(TokenKind::Percent) {
            Some(name) => Ok(UnresolvedOperand { start, len: name.len() as u32, number: 0 }),
            None => Err(self.expected("a value, such as '%name'")),
        }
    }

    #[inline]
    pub(super) fn spelling_of(&self, operand: UnresolvedOperand) -> &'a str {
        self.text.get(operand.start..operand.start + operand.len as usize).unwrap_or("%")
    }

    /// Makes `name` stand for `count` results from `first` on, or for one block argument.
    #[inline]
    pub(super) fn define(&mut self, name: &'a str, first: Value, count: usize) -> Result {
        let binding = Binding { name, first, count: count as u32 };
        if let Some(earlier) = self.values.insert(binding) {
            let error = self.error_at(self.position_of(name), message!("redefinition of value '{name}'"));
            return Err(
                error.note_at(self.location_at(self.position_of(earlier.name)), "it was first defined here")
            );
        }
        if self.values.pending.is_empty() { Ok(()) } else { self.fulfil(binding) }
    }

    /// An argument that an op's syntax names can't be what an earlier use meant.
    pub(super) fn check_unused(&self, argument: UnresolvedOperand) -> Result {
        let name = self.spelling_of(argument);
        let Some(&(_, used)) = self.values.pending.get(&(name, 0)) else { return Ok(()) };
        let error = self.error_at(
            argument.position(),
            message!("the argument '{name}' is already in use outside its region"),
        );
        Err(error.note_at(self.location_at(used), "it is used here"))
    }

    fn fulfil(&mut self, binding: Binding<'a>) -> Result {
        for number in 0..binding.count {
            let Some((stand_in, first_use)) = self.values.pending.remove(&(binding.name, number)) else {
                continue;
            };
            let value = self.nth_value(binding, number);
            let (name, defined, used) = (binding.name, value.ty(self.ir), stand_in.ty(self.ir));
            if defined != used {
                let error = self
                    .error_at(self.position_of(name), message!("'{name}' is defined with type {defined}"));
                return Err(
                    error.note_at(self.location_at(first_use), message!("it is used here with type {used}"))
                );
            }
            stand_in.replace_uses(self.ir, value);
        }
        Ok(())
    }

    fn resolve_pending(&mut self, operand: UnresolvedOperand, ty: Type) -> Result<Value> {
        let key = (self.spelling_of(operand), operand.number);
        let stand_in = || (Value::pending(self.ir, ty), operand.position());
        let (value, first_use) = *self.values.pending.entry(key).or_insert_with(stand_in);
        if value.ty(self.ir) != ty {
            return Err(self.conflict(operand, ty, value, first_use, "it is first used here"));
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
        let (name, actual) = (self.spelling_of(operand), value.ty(self.ir));
        self.error_at(operand.position(), message!("'{name}' is used as {ty}, but has type {actual}"))
            .note_at(self.location_at(other), note)
    }

    /// Reports each value that was used and never defined.
    pub(super) fn check_all_defined(&self) -> Result {
        let mut missing: Vec<_> =
            self.values.pending.iter().map(|(&key, &(_, position))| (position, key)).collect();
        missing.sort_unstable();
        Diagnostic::all(missing.into_iter().map(|(position, (name, number))| {
            let suffix = if number == 0 { String::new() } else { format!("#{number}") };
            self.error_at(position, message!("use of undeclared value '{name}{suffix}'"))
        }))
    }

    #[inline]
    fn nth_value(&self, binding: Binding<'a>, number: u32) -> Value {
        if number == 0 {
            return binding.first;
        }
        match binding.first.definition(self.ir) {
            Definition::Result(op, index) => op.results(self.ir)[index + number as usize],
            _ => binding.first,
        }
    }

    pub(super) fn position_of(&self, slice: &str) -> Position {
        Position(slice.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()))
    }
}
