//! How a format reads and writes a parameter of each Rust type.

use super::is_at_closer;
use crate::ir::{
    AffineMap, Attribute, Dim, Edges, IntegerSet, Location, Name, Param, Result, Text, Tokens, Type,
};
use crate::text::{Parser, Printer};

/// A parameter that the format of a type or an attribute can spell.
///
/// `#[param_def]` and `#[enum_def]` implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be parsed and printed as a parameter",
    label = "the format has no syntax for this type",
    note = "use an integer, `bool`, a string, `Type`, `Attribute`, an `#[enum_def]` or a `#[param_def]`; `Attr<..>` \
            or `TypeOf<..>` for another definition; or an `Option` or `Vec` of one; or implement `odessa::Param` and `odessa::text::ParamSyntax`"
)]
pub trait ParamSyntax: Param {
    /// How its text starts and ends.
    #[doc(hidden)]
    const __EDGES: Edges = Edges::UNKNOWN;

    #[doc(hidden)]
    const __ENCLOSED_EDGES: Edges = Self::__EDGES;

    /// Reads a value.
    fn parse(p: &mut Parser<'_>) -> Result<Self>;

    /// Writes the value.
    fn print(&self, p: &mut Printer<'_>);

    /// Reads a value, if one is next. By default one is, unless a comma or a closing bracket is.
    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Self>> {
        (!p.peek(",") && !is_at_closer(p)).then(|| Self::parse(p)).transpose()
    }

    /// Reads a value where a comma may follow it. Only a list differs: it then has brackets.
    #[doc(hidden)]
    fn parse_enclosed(p: &mut Parser<'_>) -> Result<Self> {
        Self::parse(p)
    }

    #[doc(hidden)]
    fn parse_optional_enclosed(p: &mut Parser<'_>) -> Result<Option<Self>> {
        Self::parse_optional(p)
    }

    #[doc(hidden)]
    fn print_enclosed(&self, p: &mut Printer<'_>) {
        self.print(p);
    }

    /// Reads a value of `struct(..)` that is written without brackets. Only a list differs: it ends before the next key.
    #[doc(hidden)]
    fn __parse_unbracketed(p: &mut Parser<'_>) -> Result<Self> {
        Self::parse(p)
    }

    /// Writes the value for `qualified(..)`, with any prefix that it would leave out.
    #[doc(hidden)]
    fn __print_qualified(&self, p: &mut Printer<'_>, is_enclosed: bool) {
        if is_enclosed { self.print_enclosed(p) } else { self.print(p) }
    }
}

macro_rules! syntax {
    ($($($ty:ty),+: $edges:expr, |$p:ident, $value:ident| parse $parse:expr, optional $optional:expr, print $print:expr;)*) => {
        $(syntax!(@each [$($ty),+] {
            const __EDGES: Edges = $edges;

            fn parse($p: &mut Parser<'_>) -> Result<Self> {
                $parse
            }

            fn parse_optional($p: &mut Parser<'_>) -> Result<Option<Self>> {
                $optional
            }

            fn print(&self, $p: &mut Printer<'_>) {
                let $value = self;
                $print;
            }
        });)*
    };
    (@each [$($ty:ty),+] $methods:tt) => { $(#[diagnostic::do_not_recommend] impl ParamSyntax for $ty $methods)+ };
}

syntax! {
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize: Edges::starting(Tokens::NUMBER), |p, value|
        parse p.integer(),
        optional p.optional_integer(),
        print p.display(value);
    bool: Edges::starting(Tokens::BOOLEAN), |p, value|
        parse p.boolean(),
        optional Ok(p.optional_boolean()),
        print p.boolean(*value);
    Text: Edges::starting(Tokens::STRING), |p, text|
        parse p.string(),
        optional Ok(p.optional_string()),
        print p.string(text);
    Name: Edges::starting(Tokens::STRING), |p, name|
        parse p.string().map(|text| Name::new(p.context(), text)),
        optional parse_if_next(p),
        print p.string(name.text(p.context()));
    String: Edges::starting(Tokens::STRING), |p, text|
        parse utf8_string(p),
        optional parse_if_next(p),
        print p.string(text);
    Type: Edges::starting(Tokens::TYPE), |p, ty|
        parse p.ty(),
        optional p.optional_type(),
        print p.ty(*ty);
    Attribute: Edges::starting(Tokens::ATTRIBUTE).continuing(Tokens::of(&[":"])), |p, attr|
        parse p.attribute(),
        optional p.optional_attribute(),
        print p.attribute(*attr);
    Location: Edges::starting(Tokens::of(&["loc"]).or(Tokens::HASH)), |p, location|
        parse p.location(),
        optional parse_if_next(p),
        print p.location(*location);
    Dim: Edges::starting(Tokens::of(&["?"]).or(Tokens::NUMBER)), |p, dim|
        parse dimension(p),
        optional parse_if_next(p),
        print p.dimension_list(&[*dim]);
    AffineMap: Edges::starting(Tokens::of(&["("])), |p, map|
        parse p.affine_map(),
        optional parse_if_next(p),
        print p.display(map);
    IntegerSet: Edges::starting(Tokens::of(&["("])), |p, set|
        parse p.integer_set(),
        optional parse_if_next(p),
        print p.display(set);
}

fn parse_if_next<T: ParamSyntax>(p: &mut Parser<'_>) -> Result<Option<T>> {
    T::__EDGES.starts.holds(p.spelling()).then(|| T::parse(p)).transpose()
}

/// Whether `, key =` is next.
fn is_before_key(p: &mut Parser<'_>) -> bool {
    let start = p.token.start;
    let found = p.eat(",") && p.optional_keyword().is_some() && p.peek("=");
    p.resume_at(start);
    found
}

fn utf8_string(p: &mut Parser<'_>) -> Result<String> {
    let position = p.position();
    String::from_utf8(p.string()?.as_bytes().to_vec())
        .map_err(|_| p.error_at(position, "this string must be UTF-8"))
}

fn dimension(p: &mut Parser<'_>) -> Result<Dim> {
    if p.eat("?") { Ok(Dim::DYNAMIC) } else { p.integer::<i64>().map(Dim::from) }
}

/// Nothing is written for `None`.
#[diagnostic::do_not_recommend]
impl<T: ParamSyntax> ParamSyntax for Option<T> {
    const __EDGES: Edges = {
        let some = T::__ENCLOSED_EDGES;
        Edges { may_be_empty: true, may_misread: some.may_misread || some.may_be_empty, ..some }
    };

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        T::parse_enclosed(p).map(Some)
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Self>> {
        Ok(T::parse_optional_enclosed(p)?.map(Some))
    }

    fn parse_enclosed(p: &mut Parser<'_>) -> Result<Self> {
        T::parse_optional_enclosed(p)
    }

    fn print(&self, p: &mut Printer<'_>) {
        self.iter().for_each(|value| value.print_enclosed(p));
    }

    fn __print_qualified(&self, p: &mut Printer<'_>, _: bool) {
        self.iter().for_each(|value| value.__print_qualified(p, true));
    }
}

/// The items are written with commas between them, and nothing for an empty list.
#[diagnostic::do_not_recommend]
impl<T: ParamSyntax> ParamSyntax for Vec<T> {
    const __EDGES: Edges = {
        let item = T::__ENCLOSED_EDGES.before_comma();
        // An item goes on with `:`, or with what is not known.
        let continues = if item.continues.holds(":") {
            Tokens::of(&[",", ":"])
        } else {
            item.continues.or(Tokens::of(&[","]))
        };
        Edges { may_be_empty: true, continues, ..item }
    };
    const __ENCLOSED_EDGES: Edges =
        Edges { may_misread: Self::__EDGES.may_misread, ..Edges::starting(Tokens::of(&["["])) };

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.list(T::parse_enclosed)
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Self>> {
        let Some(first) = T::parse_optional_enclosed(p)? else { return Ok(None) };
        let mut items = vec![first];
        while p.eat(",") {
            items.push(T::parse_enclosed(p)?);
        }
        Ok(Some(items))
    }

    fn parse_enclosed(p: &mut Parser<'_>) -> Result<Self> {
        p.delimited("[", "]", T::parse_enclosed)
    }

    fn parse_optional_enclosed(p: &mut Parser<'_>) -> Result<Option<Self>> {
        p.optional_delimited("[", "]", T::parse_enclosed)
    }

    fn __parse_unbracketed(p: &mut Parser<'_>) -> Result<Self> {
        let mut items = vec![T::parse_enclosed(p)?];
        while !is_before_key(p) && p.eat(",") {
            items.push(T::parse_enclosed(p)?);
        }
        Ok(items)
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.list(self, |p, item| item.print_enclosed(p));
    }

    fn print_enclosed(&self, p: &mut Printer<'_>) {
        p.write("[");
        self.print(p);
        p.write("]");
    }

    fn __print_qualified(&self, p: &mut Printer<'_>, is_enclosed: bool) {
        p.write(if is_enclosed { "[" } else { "" });
        p.list(self, |p, item| item.__print_qualified(p, true));
        p.write(if is_enclosed { "]" } else { "" });
    }
}
