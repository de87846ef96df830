//! The parser of ops, blocks and regions.

mod file;
mod operation;
mod regions;
mod scopes;
mod values;

pub use file::Parsed;
pub use regions::RegionArgument;
pub use values::UnresolvedOperand;

use smallvec::SmallVec;

use crate::ir::{DialectDef, DictionaryAttr, Ir, Location, NamedAttr, OpDef, OpName, OpState, Result};
use crate::text::{DeferredLocation, Parser};
use operation::Located;
use scopes::{BlockScope, ValueScopes};

/// Reads an op's own syntax. It derefs to the [`Parser`] of tokens, types and attributes.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    ir: &'a mut Ir,
    text: &'a str,
    values: ValueScopes<'a>,
    /// One for each region that is open.
    blocks: Vec<BlockScope<'a>>,
    default_dialect: Option<&'static DialectDef>,
    current: Current<'a>,
    /// The quoted op names that have been looked up.
    generic_names: rustc_hash::FxHashMap<&'a str, OpName>,
    /// What is located by an alias that comes further down.
    deferred: Vec<(Located, DeferredLocation)>,
}

/// The op whose syntax is being read.
struct Current<'a> {
    def: Option<&'static OpDef>,
    location: Location,
    /// The names before the `=`, each with the number of results that it stands for.
    results: SmallVec<[(&'a str, usize); 1]>,
    /// What its attribute dictionaries held.
    attrs: Vec<NamedAttr>,
}

impl<'a> OpParser<'a> {
    /// The IR that is being built.
    pub fn ir(&mut self) -> &mut Ir {
        self.ir
    }

    /// An empty dynamic builder for the op that is being read, for syntax that several ops share.
    pub fn op_state(&self) -> Result<OpState<'static>> {
        self.current.def.map(OpState::new).ok_or_else(|| self.error("no registered op is being read"))
    }

    /// What the op's dictionaries have held so far.
    pub fn written_attrs(&self) -> &[NamedAttr] {
        &self.current.attrs
    }

    /// The location of the op that is being read.
    pub fn op_location(&self) -> Location {
        self.current.location
    }

    /// The name that was written for the op's result at `index`, without its `%`.
    pub fn result_name(&self, index: usize) -> Option<&'a str> {
        let mut end = 0;
        let group = self.current.results.iter().find(|&&(_, count)| {
            end += count;
            index < end
        });
        group.map(|(name, _)| &name[1..])
    }

    /// Reads `{…}`, if it is next. The op gets the entries as attributes.
    #[inline]
    pub fn op_attrs(&mut self) -> Result {
        if self.peek("{") {
            // As an attribute, a dictionary that recurs is parsed only once.
            let dictionary = self.parser.attribute()?.get::<DictionaryAttr>(self.parser.context());
            self.current.attrs.extend(dictionary.iter().flat_map(|dictionary| &dictionary.entries));
        }
        Ok(())
    }

    /// Reads `attributes {…}`, if that keyword is next. The op gets the entries as attributes.
    pub fn op_attrs_with_keyword(&mut self) -> Result {
        let attrs = self.parser.optional_attr_dict_with_keyword()?;
        self.current.attrs.extend(attrs);
        Ok(())
    }

    /// Reads one or more items with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.peek(close) { Vec::new() } else { self.list(item)? };
        self.close_list(close).map(|()| items)
    }
}

impl<'a> std::ops::Deref for OpParser<'a> {
    type Target = Parser<'a>;

    #[inline]
    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl std::ops::DerefMut for OpParser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}
