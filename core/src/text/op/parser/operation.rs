//! One op: its result names, its generic or its own syntax, and its location.

use smallvec::SmallVec;

use super::{Current, OpParser, ValueGroup};
use crate::ir::{
    Attribute, Block, Diagnostic, DictionaryAttr, FunctionType, Inherent, Name, NamedAttr, Op, OpDef, OpName,
    OpState, Result, Value,
};
use crate::support::suggest::closest;
use crate::text::lexer::{self, TokenKind};
use crate::text::op::format::Format;
use crate::text::op::hooks::CustomSyntax;
use crate::text::op::properties::properties;
use crate::text::{Position, TrailingLocation};
use crate::{error, message};

/// Something that has a location.
#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

impl<'a> OpParser<'a> {
    /// Reads an op and appends it to `block`.
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let outer = self.current;
        let first_result = self.result_names.len();
        let first_attr = self.attrs.len();
        self.current = Current { def: None, first_result, first_attr, ..outer };
        let outcome = self.current_operation(block);
        self.result_names.truncate(first_result);
        self.attrs.truncate(first_attr);
        self.current = outer;
        outcome
    }

    #[inline]
    fn current_operation(&mut self, block: Block) -> Result {
        let start = self.position();
        let named = self.read_result_names()?;
        self.current.location = self.location_at(self.position());
        let op = self.repeat_or(|p| match p.token.kind {
            TokenKind::Bare => p.custom_op(),
            TokenKind::String => p.generic_op(),
            _ => Err(p.expected("an op's name")),
        })?;
        op.append_to(self.ir, block);
        if self.peek("loc") {
            let location = self.trailing_location()?;
            self.locate_at(Located::Op(op), location);
        }
        if named == 0 { Ok(()) } else { self.name_results(op, named, start) }
    }

    pub(super) fn locate_at(&mut self, target: Located, location: Option<TrailingLocation>) {
        match (location, target) {
            (None, _) => {}
            (Some(TrailingLocation::Deferred(alias)), _) => self.deferred.push((target, alias)),
            (Some(TrailingLocation::Known(location)), Located::Op(op)) => op.set_location(self.ir, location),
            (Some(TrailingLocation::Known(location)), Located::Argument(value)) => {
                value.set_location(self.ir, location)
            }
        }
    }

    /// Reads what stands before the `=`, if anything does, and tells how many results that names.
    #[inline]
    fn read_result_names(&mut self) -> Result<usize> {
        if !self.at(TokenKind::Percent) {
            return Ok(0);
        }
        let mut total = 0;
        loop {
            let name = self.value_name()?;
            let count = if self.eat_kind(TokenKind::Colon) { self.result_count()? } else { 1 };
            self.result_names.push((name, count));
            total += count as usize;
            if !self.eat_kind(TokenKind::Comma) {
                self.expect("=")?;
                return Ok(total);
            }
        }
    }

    #[inline(never)]
    fn result_count(&mut self) -> Result<u32> {
        if !self.at(TokenKind::Integer) {
            return Err(self.expected("the number of results"));
        }
        let position = self.position();
        let max = self.options.limits.results.min(u32::MAX as usize);
        match self.integer::<usize>()? {
            0 => Err(self.error_at(position, "a name must stand for at least one result")),
            count if count > max => {
                Err(self.past_limit(message!("an op claims more than {max} results"), "results"))
            }
            count => Ok(count as u32),
        }
    }

    #[inline]
    fn name_results(&mut self, op: Op, named: usize, start: Position) -> Result {
        let defined = op.results(self.ir).len();
        if named != defined {
            return Err(self.error_at(
                start,
                message!("'{}' has {defined} results, but {named} are named", op.name(self.ir)),
            ));
        }
        let mut next = 0;
        for at in self.current.first_result..self.result_names.len() {
            let (name, count) = self.result_names[at];
            self.define(name, ValueGroup { first: op.results(self.ir)[next], count })?;
            next += count as usize;
        }
        Ok(())
    }

    #[inline]
    fn custom_op(&mut self) -> Result<Op> {
        let def = self.custom_op_name()?;
        self.current.def = Some(def);
        let location = self.current.location;
        let outer_default =
            std::mem::replace(&mut self.default_dialect, def.default_dialect.map(|dialect| dialect()));
        let op = if let Some(format) = def.hook::<Format>() {
            format.parse(self, def)
        } else if let Some(syntax) = def.hook::<CustomSyntax>() {
            (syntax.parse)(self).and_then(|mut state| self.create(&mut state))
        } else {
            Err(error!("has no syntax of its own; write it as `\"{}\"(…) : (…) -> …`", def.full_name()))
        };
        self.default_dialect = outer_default;
        op.map_err(|error| error.about_op(def.full_name(), location))
    }

    #[inline]
    fn custom_op_name(&mut self) -> Result<&'static OpDef> {
        let name = self.spelling();
        let cx = self.context();
        let found = cx.op(name).or_else(|| {
            let ops = self.default_dialect.filter(|_| !name.contains('.'))?.ops();
            ops.binary_search_by_key(&name, |def| def.name).ok().map(|at| ops[at])
        });
        let def = found.ok_or_else(|| self.unknown_custom_op(name).at(self.current.location))?;
        self.advance();
        Ok(def)
    }

    #[cold]
    fn unknown_custom_op(&self, name: &str) -> Diagnostic {
        let cx = self.context();
        if let Some((prefix, _)) = name.split_once('.') {
            let error = cx.unknown_op(name);
            let could_be_generic = self.options.allow_unregistered && cx.dialect(prefix).is_none();
            return if could_be_generic {
                error.note("an unregistered op must be written in generic form")
            } else {
                error
            };
        }
        let mut all = cx.dialects().iter().flat_map(|dialect| dialect.ops());
        match (all.find(|def| def.name == name), self.default_dialect) {
            (Some(def), _) => {
                error!("op '{name}' needs its dialect's prefix here; did you mean '{}'?", def.full_name())
            }
            (None, Some(dialect)) => cx.unknown_op(&format!("{}.{name}", dialect.name)),
            (None, None) => error!("expected an op's name, such as 'dialect.op', found '{name}'"),
        }
    }

    #[inline(never)]
    fn generic_op(&mut self) -> Result<Op> {
        let mut state = OpState::of(self.generic_op_name()?);
        self.expect("(")?;
        let mut operands = SmallVec::<[_; 8]>::new();
        self.each_operand(|operand| operands.push(operand))?;
        self.close_list(")")?;
        if self.eat_kind(TokenKind::LSquare) {
            let successors = self.list(Self::successor)?;
            state.__successors(&successors);
            self.close_list("]")?;
        }
        if self.peek("<") {
            self.op_properties(&mut state)?;
        }
        state.set_all_regions([]);
        if self.eat_kind(TokenKind::LParen) {
            loop {
                state.push_region(self.region(&[])?);
                if !self.eat_kind(TokenKind::Comma) {
                    break self.close_list(")")?;
                }
            }
        }
        self.op_attrs()?;
        self.expect(":")?;
        let position = self.position();
        let ty = self.ty()?;
        let Some(FunctionType { inputs, results }) = ty.get(self.context()) else {
            return Err(
                self.error_at(position, message!("expected the op's type as a function type, found {ty}"))
            );
        };
        if inputs.len() != operands.len() {
            return Err(self.error_at(
                position,
                message!("the op has {} operands, but {} types for them", operands.len(), inputs.len()),
            ));
        }
        for (&operand, &ty) in operands.iter().zip(inputs) {
            state.push_operand(self.resolve(operand, ty)?);
        }
        state.append_results(results);
        self.create(&mut state)
    }

    fn generic_op_name(&mut self) -> Result<OpName> {
        let spelling = self.spelling();
        if let Some(&name) = self.generic_names.get(spelling) {
            self.advance();
            return Ok(name);
        }
        let bytes = lexer::unquote(spelling);
        let cx = self.context();
        let registered = std::str::from_utf8(&bytes).ok().and_then(|name| cx.op(name));
        let name = match registered {
            Some(def) => OpName::Registered(def.info()),
            None => OpName::Unregistered(
                self.options
                    .unregistered_op_name(cx, &bytes)
                    .map_err(|error| error.at(self.current.location))?,
            ),
        };
        self.generic_names.insert(spelling, name);
        self.advance();
        Ok(name)
    }

    /// Reads `<…>`.
    pub(in crate::text::op) fn op_properties(&mut self, state: &mut OpState<'_>) -> Result {
        self.expect("<")?;
        let position = self.position();
        let cx = self.context();
        let value = self.attribute()?;
        self.expect(">")?;
        let Some(def) = state.def() else {
            state.attr_slots()[0] = Some(value);
            return Ok(());
        };
        let location = self.current.location;
        let blame = |error: Diagnostic| error.about_op(def.full_name(), location);
        if properties(def.info()).is_empty() {
            return Err(blame(error!("has no inherent attributes, so it takes no `<…>`")));
        }
        let dictionary = value
            .get::<DictionaryAttr>(cx)
            .ok_or_else(|| blame(error!("takes a dictionary in `<…>`, but got {value}")))?;
        for &NamedAttr { name, value } in &dictionary.entries {
            let value = match def.inherent(name.text(cx).as_bytes()) {
                Some(Inherent::Field(field)) => def.attrs[field].constraint.converted(cx, value),
                _ => value,
            };
            if !state.set_inherent(cx, name.text(cx).as_bytes(), value).map_err(blame)? {
                self.warn_of_unknown_property(position, def, name);
            }
        }
        Ok(())
    }

    #[cold]
    fn warn_of_unknown_property(&mut self, position: Position, def: &'static OpDef, name: Name) {
        let known = properties(def.info()).iter().map(|&(name, _)| name);
        let help = match closest(name.text(self.context()), known) {
            Some(guess) => format!("did you mean '{guess}'?"),
            None => "write it in `{…}` to keep it".into(),
        };
        let op = def.full_name();
        self.warn_at(
            position,
            message!("'{op}' has no inherent attribute '{name}', so it is dropped; {help}"),
        );
    }

    /// Gives the op what its dictionaries held, and creates it.
    #[inline]
    pub(in crate::text::op) fn create(&mut self, state: &mut OpState<'_>) -> Result<Op> {
        state.set_location(self.current.location);
        if self.written_attrs().is_empty() {
            state.create(self.ir, Some(self.current.location))
        } else {
            self.create_with_attrs(state)
        }
    }

    #[inline(never)]
    fn create_with_attrs(&mut self, state: &mut OpState<'_>) -> Result<Op> {
        let cx = self.context();
        // The inherent attributes that were written, to warn of any that the op ends up without.
        let mut inherent = SmallVec::<[(usize, Attribute); 2]>::new();
        let mut misplaced = Vec::new();
        let attrs = &mut self.attrs[self.current.first_attr..];
        attrs.sort_by_key(|attr| attr.name.text(cx).as_bytes());
        if let Some(pair) = attrs.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(state.blame(self.ir, error!("has the attribute '{}' twice", pair[0].name)));
        }
        for &NamedAttr { name, value } in &*attrs {
            if let Some(Inherent::Field(field)) =
                state.def().and_then(|def| def.inherent(name.text(cx).as_bytes()))
            {
                if state.def().is_some_and(|def| def.attrs[field].constraint.is_plain_property()) {
                    state.push_discardable(NamedAttr { name, value });
                    misplaced.push(name);
                    continue;
                }
                if let Some(def) = state.def() {
                    def.info().admit(cx, field, Some(value)).map_err(|error| state.blame(self.ir, error))?;
                }
                // As in MLIR, a dictionary overrides an op's own syntax, and yields to `<…>`.
                let slot = &mut state.attr_slots()[field];
                let overridden = slot.take_if(|_| self.current.def.is_some());
                slot.get_or_insert(value);
                inherent.push((field, overridden.unwrap_or(value)));
            } else {
                state.set_named_attr(cx, name, value).map_err(|error| state.blame(self.ir, error))?;
            }
        }
        let op = state.create(self.ir, Some(self.current.location))?;
        for name in misplaced {
            let warning =
                message!("keeps '{name}' in `{{…}}` as a note without effect; write it in `<{{…}}>`");
            let warning = op.blame(self.ir, Diagnostic::new(crate::ir::Severity::Warning, warning));
            self.warnings.push(warning);
        }
        for (field, value) in inherent {
            if let Some(kept) = op.inherent_slots(self.ir)[field].filter(|&kept| kept != value) {
                let name = op.parts(self.ir).def().attrs[field].name;
                let warning = message!("is given '{name}' twice; {kept} is kept, and {value} is dropped");
                let warning = op.blame(self.ir, Diagnostic::new(crate::ir::Severity::Warning, warning));
                self.warnings.push(warning);
            }
        }
        Ok(op)
    }
}
