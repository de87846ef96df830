//! The parser of ops, blocks and regions.
//!
//! An op is created only when all its syntax is read, so the ops in its regions come into being before it. What an open op
//! has gathered so far lies on stacks that all open ops share, so reading one allocates nothing for that.

mod ahead;
mod file;
mod link;
mod operation;
mod regions;
mod repeats;
mod scopes;
mod values;

pub use file::Parsed;
pub use regions::RegionArgument;
pub use values::UnresolvedOperand;

use rustc_hash::FxHashMap;

use crate::ir::{
    BlobResource, Block, Builtin, Context, Dialect, DialectDef, DictionaryAttr, Ir, Location, NamedAttr,
    OpDef, OpName, OpState, Result, Value,
};
use crate::text::{DeferredLocation, ParseOptions, Parser, Source};
use operation::Located;
use repeats::Repeats;
use scopes::{Key, Scope};
use values::ValueGroup;

/// Reads an op's own syntax. It derefs to the [`Parser`] of tokens, types and attributes.
///
/// Parts of a large text are read ahead on other threads, each into an IR of its own, and may be read twice. An op whose
/// line repeats earlier ones but for its names may be copied from those. So parsing should do nothing else.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    ir: &'a mut Ir,
    text: &'a str,
    /// No name shadows another, so one table serves all open regions.
    values: Scope<'a, ValueGroup>,
    /// What was used and is not yet defined, by name and result number, with its first use.
    pending: FxHashMap<(&'a str, u32), (Value, UnresolvedOperand)>,
    /// For each open region, its blocks. A key's position is that of the label, or until then of the first use.
    blocks: Vec<Scope<'a, Block>>,
    default_dialect: Option<&'static DialectDef>,
    current: Current,
    /// The names before the `=` of all open ops, each with the number of results that it stands for.
    result_names: Vec<(UnresolvedOperand, u32)>,
    /// What the attribute dictionaries of all open ops have held.
    attrs: Vec<NamedAttr>,
    /// The quoted op names that have been looked up, which saves 3 % in generic form.
    generic_names: FxHashMap<&'a str, OpName>,
    repeats: Repeats,
    /// How often it may still try to have ops read ahead on other threads.
    attempts_left: usize,
    /// While a helper drafts, the names of the values in the regions that it has closed.
    nested_names: Option<Vec<(Key, ValueGroup)>>,
    /// Whether it has stopped at an error that need not be the first of the text.
    needs_one_thread: bool,
    /// What is located by an alias that comes further down.
    deferred: Vec<(Located, DeferredLocation)>,
}

crate::support::debug::opaque_debug!(OpParser<'_>);

/// The op whose syntax is being read.
#[derive(Clone, Copy)]
struct Current {
    def: Option<&'static OpDef>,
    location: Location,
    /// Where its part of `result_names` starts.
    first_result: usize,
    /// Where its part of `attrs` starts.
    first_attr: usize,
}

impl<'a> OpParser<'a> {
    fn new(parser: Parser<'a>, ir: &'a mut Ir, text: &'a str) -> Self {
        OpParser {
            parser,
            ir,
            text,
            values: Scope::new(text),
            pending: FxHashMap::default(),
            blocks: vec![Scope::new(text)],
            default_dialect: Some(Builtin::def()),
            current: Current { def: None, location: Location::UNKNOWN, first_result: 0, first_attr: 0 },
            result_names: Vec::new(),
            attrs: Vec::new(),
            generic_names: FxHashMap::default(),
            repeats: Repeats::default(),
            attempts_left: 0,
            nested_names: None,
            needs_one_thread: false,
            deferred: Vec::new(),
        }
    }

    /// Has `read` look at `text` as the syntax of an op of `def`, with an IR of its own that is then dropped.
    pub(in crate::text::op) fn read_aside<R>(
        cx: &Context,
        def: &'static OpDef,
        text: &str,
        resources: &[BlobResource],
        read: impl FnOnce(&mut OpParser<'_>) -> R,
    ) -> R {
        let source = Source::new("<rehearsal>", text);
        let options = ParseOptions::for_own_text();
        let mut ir = Ir::new(cx);
        let mut parser = OpParser::new(Parser::new(cx, &source, &options), &mut ir, source.text());
        parser.know_resources(resources);
        parser.current.def = Some(def);
        read(&mut parser)
    }

    /// The IR that is being built.
    pub fn ir(&mut self) -> &mut Ir {
        self.note_look_beyond_text();
        self.ir
    }

    /// An empty dynamic builder for the op that is being read, for syntax that several ops share.
    pub fn op_state(&self) -> Result<OpState<'static>> {
        self.current.def.map(OpState::new).ok_or_else(|| self.error("no registered op is being read"))
    }

    /// What the op's dictionaries have held so far.
    pub fn written_attrs(&self) -> &[NamedAttr] {
        &self.attrs[self.current.first_attr..]
    }

    /// The location of the op that is being read.
    pub fn op_location(&self) -> Location {
        self.note_look_beyond_text();
        self.current.location
    }

    /// The name that was written for the op's result at `index`, without its `%`.
    pub fn result_name(&self, index: usize) -> Option<&'a str> {
        self.note_look_beyond_text();
        let mut end = 0;
        for &(name, count) in &self.result_names[self.current.first_result..] {
            end += count as usize;
            if index < end {
                return Some(self.operand_name(name));
            }
        }
        None
    }

    /// Reads `{…}`, if it is next. The op gets the entries as attributes.
    #[inline]
    pub fn op_attrs(&mut self) -> Result {
        if self.peek("{") { self.op_dictionary() } else { Ok(()) }
    }

    #[inline(never)]
    fn op_dictionary(&mut self) -> Result {
        // As an attribute, a dictionary that recurs is parsed only once.
        if let Some(dictionary) = self.parser.attribute()?.get::<DictionaryAttr>(self.parser.context()) {
            self.attrs.extend_from_slice(&dictionary.entries);
        }
        Ok(())
    }

    /// Reads `attributes {…}`, if that keyword is next. The op gets the entries as attributes.
    pub fn op_attrs_with_keyword(&mut self) -> Result {
        let attrs = self.parser.optional_attr_dict_with_keyword()?;
        self.attrs.extend(attrs);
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
        self.close_list(close)?;
        Ok(items)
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
