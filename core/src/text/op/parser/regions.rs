//! Regions, blocks and their arguments.

use super::operation::Located;
use super::repeats::{Role, Target};
use super::scopes::{Key, Scope};
use super::{OpParser, UnresolvedOperand, ValueGroup};
use crate::ir::{Block, Diagnostic, NamedAttr, Region, Result, Type};
use crate::message;
use crate::support::stack::deeper;
use crate::text::TrailingLocation;
use crate::text::lexer::{Token, TokenKind};

/// An argument of a region's entry block that the op's own syntax names.
#[derive(Clone)]
pub struct RegionArgument {
    /// Its type.
    pub ty: Type,
    /// The dictionary after its type, where the syntax allows one.
    pub attrs: Vec<NamedAttr>,
    name: UnresolvedOperand,
    location: Option<TrailingLocation>,
}

crate::support::debug::opaque_debug!(RegionArgument);

impl RegionArgument {
    /// Its name as it was written, for [`OpParser::operand_name`].
    pub fn name(&self) -> UnresolvedOperand {
        self.name
    }
}

impl OpParser<'_> {
    /// Reads `%name`, an argument of type `ty`. Change the type later if it comes later in the syntax.
    pub fn argument(&mut self, ty: Type) -> Result<RegionArgument> {
        let name = self.value_name()?;
        Ok(RegionArgument { ty, attrs: Vec::new(), name, location: self.trailing_location()? })
    }

    /// Reads `%name: type`, and a dictionary after it if `with_attrs`.
    pub fn typed_argument(&mut self, with_attrs: bool) -> Result<RegionArgument> {
        let name = self.value_name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        let attrs = if with_attrs { self.optional_attr_dict()? } else { Vec::new() };
        Ok(RegionArgument { ty, attrs, name, location: self.trailing_location()? })
    }

    /// Whether `%name` is next.
    pub fn peek_value(&self) -> bool {
        self.at(TokenKind::Percent)
    }

    /// Reads `{ … }`, whose entry block has the `arguments`; with none, it may have a label of its own.
    pub fn region(&mut self, arguments: &[RegionArgument]) -> Result<Region> {
        let depth = self.blocks.len();
        let max = self.options.limits.region_nesting;
        if depth > max {
            return Err(self.past_limit(message!("regions nest more than {max} deep"), "region_nesting"));
        }
        self.expect("{")?;
        let region = Region::new(self.ir);
        if !arguments.is_empty() || !self.peek("}") {
            let outer_names = self.values.entries.len();
            self.blocks.push(Scope::new(self.text));
            deeper(depth, || self.region_body(region, arguments))?;
            self.close_block_scope()?;
            if let Some(nested) = &mut self.nested_names {
                nested.extend_from_slice(&self.values.entries[outer_names..]);
            }
            self.values.truncate(outer_names);
        }
        self.expect("}")?;
        Ok(region)
    }

    /// Like [`region`](Self::region), and ends it in the op's implicit terminator where that was left out.
    pub fn terminated_region(&mut self, arguments: &[RegionArgument]) -> Result<Region> {
        let region = self.region(arguments)?;
        if let Some(def) = self.current.def {
            def.info().ensure_terminator(self.ir, region, self.current.location)?;
        }
        Ok(region)
    }

    /// Reads `^name`. The block may be defined further down.
    pub fn successor(&mut self) -> Result<Block> {
        let start = self.token.start;
        let &mut (_, block) = self.block_name()?;
        self.repeats.note(start, Role::Successor, Target::Block(block));
        Ok(block)
    }

    #[inline]
    fn block_name(&mut self) -> Result<&mut (Key, Block)> {
        let Token { start, end, .. } = self.token;
        if !self.eat_kind(TokenKind::Caret) {
            return Err(self.expected("a block, such as '^bb1'"));
        }
        self.block_named(start..end)
    }

    /// The block whose name is in `range`.
    #[inline]
    pub(super) fn block_named(&mut self, range: std::ops::Range<usize>) -> Result<&mut (Key, Block)> {
        let Some(scope) = self.blocks.last_mut() else { return Err(self.parser.error("no region is open")) };
        Ok(scope.get_or_add(Key::new(self.text, range.start, range.len() as u32), || Block::new(self.ir)))
    }

    /// Whether `^name` is next.
    pub fn peek_successor(&self) -> bool {
        self.at(TokenKind::Caret)
    }

    fn region_body(&mut self, region: Region, arguments: &[RegionArgument]) -> Result {
        let entry = if !self.at(TokenKind::Caret) {
            let entry = Block::new(self.ir);
            entry.move_to_end(self.ir, region);
            for argument in arguments {
                self.check_unused(argument.name)?;
                self.add_argument(entry, argument)?;
            }
            entry
        } else if arguments.is_empty() {
            self.block_label(region)?
        } else {
            return Err(
                self.error("the op has named this region's arguments, so its first block takes no label")
            );
        };
        let mut destination = self.destination(Some(region), entry);
        while !self.at(TokenKind::RBrace) {
            self.items(&mut destination)?;
        }
        Ok(())
    }

    pub(super) fn block_label(&mut self, region: Region) -> Result<Block> {
        let position = self.position();
        let &mut (ref mut key, block) = self.block_name()?;
        let first = std::mem::replace(&mut key.position, position);
        if block.region(self.ir).is_some() {
            return Err(self.redefinition("block", position, first));
        }
        block.move_to_end(self.ir, region);
        if self.options.keep_names {
            let written = &self.spelling_at(position)[1..];
            block.set_given_name(self.ir, written);
        }
        if self.peek("(") {
            self.delimited("(", ")", |p| {
                let argument = p.typed_argument(false)?;
                p.add_argument(block, &argument)
            })?;
        }
        self.expect(":")?;
        Ok(block)
    }

    fn add_argument(&mut self, block: Block, argument: &RegionArgument) -> Result {
        let location = self.location_at(argument.name.position());
        let value = block.add_argument(self.ir, argument.ty, location);
        self.locate_at(Located::Argument(value), argument.location);
        self.define(argument.name, ValueGroup { first: value, count: 1 })
    }

    /// Reports each block of the innermost region that was named and never defined.
    pub(super) fn close_block_scope(&mut self) -> Result {
        let Some(scope) = self.blocks.pop().filter(|scope| !scope.entries.is_empty()) else { return Ok(()) };
        let undefined = scope.entries.iter().filter(|(_, block)| block.region(self.ir).is_none());
        Diagnostic::all(undefined.map(|&(Key { position, .. }, _)| {
            self.error_at(
                position,
                message!("reference to an undefined block '{}'", self.spelling_at(position)),
            )
        }))
    }
}
