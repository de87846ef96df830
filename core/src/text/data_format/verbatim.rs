//! The parameter of a type or an attribute whose syntax nobody has written yet.

use super::ParamSyntax;
use crate::ir::{Edges, Param, Result, Text, Tokens};
use crate::text::lexer;
use crate::text::{Parser, Printer};

/// All the text after the name of a type or an attribute, kept as it stands: `<4 x f32>` in `!simd.pack<4 x f32>`.
///
/// It is the only parameter that the format prints. Aliases in it are spelled out, and two spellings of one thing are
/// two values.
///
/// ```
/// use odessa::prelude::*;
/// use odessa::text::Verbatim;
/// # #[dialect(name = "simd")]
/// # pub struct Simd;
///
/// #[type_def(dialect = Simd, name = "pack", format = "`` $text")]
/// pub struct PackType {
///     pub text: Verbatim,
/// }
///
/// fn main() -> Result {
///     let cx = Context::new();
///     let pack = Type::parse(&cx, "!simd.pack<4 x f32>")?;
///     assert_eq!(pack.get::<PackType>(&cx).map(|pack| pack.text.as_str()), Some("<4 x f32>"));
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Verbatim(Text);

impl Verbatim {
    /// The text.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether its end can be found where no name stands before it.
    fn is_bracketed(&self) -> bool {
        let bytes = self.0.as_bytes();
        bytes.starts_with(b"<") && lexer::end_of_brackets(bytes, 0) == Ok(bytes.len())
    }
}

impl Param for Verbatim {}

#[diagnostic::do_not_recommend]
impl ParamSyntax for Verbatim {
    const __EDGES: Edges = Edges::starting(Tokens::of(&["<"]));

    fn parse(p: &mut Parser<'_>) -> Result<Verbatim> {
        p.verbatim().map(Verbatim)
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.needs_name = !self.is_bracketed();
        p.write(self.as_str());
    }
}
