//! What a constraint is. The `constraints` module holds the standard ones.

use std::any::TypeId;

use super::{DataDef, Hook, Outline, Tokens};
use crate::ir::{AttrKind, Attribute, Context, DenseArrayAttr, IntegerAttr, Result, Type};

/// A rule for the type of an operand or a result.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type constraint",
    label = "operands and results take a constraint on types",
    note = "an attribute constraint goes in `Attr<…>`; see `odessa::constraints`"
)]
pub trait TypeConstraint: 'static {
    /// Makes the type, if only one passes. Formats and builders then need not be told it.
    const FIXED: Option<fn(&Context) -> Type> = None;

    /// Whether other types than the [`FIXED`](Self::FIXED) one may pass, so that a printer has to look.
    #[doc(hidden)]
    const __IS_LOOSE: bool = false;

    /// Reached this way, a wrong constraint gives the same error at each use, which rustc then shows once.
    #[doc(hidden)]
    const __DEF: TypeConstraintDef = TypeConstraintDef::of::<Self>();

    /// What such a type starts with in a format.
    #[doc(hidden)]
    const __STARTS: Tokens = Tokens::TYPE;

    /// What its parser would go on to read, where it is a parameter.
    #[doc(hidden)]
    const __CONTINUES: Tokens = Tokens::NONE;

    /// Whether `ty` passes.
    fn accepts(cx: &Context, ty: Type) -> bool;

    /// What passes, to follow "must be".
    fn describe() -> String;

    /// The declared type that everything which passes is, if there is one. A format leaves out its prefix.
    fn kind() -> Option<&'static DataDef> {
        None
    }

    #[doc(hidden)]
    fn __outline(cx: &Context) -> Outline {
        match (Self::FIXED, Self::kind()) {
            (Some(make), _) => Outline::Exactly(make(cx)),
            (_, Some(kind)) => Outline::Kind(kind).narrowed(),
            _ => Outline::Anything.narrowed(),
        }
    }
}

/// A rule for an attribute, and its conversion to and from Rust values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an attribute constraint",
    label = "`Attr<…>` takes a constraint on attributes",
    note = "a type constraint goes in `Operand<…>` or `OpResult<…>`; see `odessa::constraints`"
)]
pub trait AttrConstraint: 'static {
    /// What an accessor returns.
    type Value<'a>;

    /// What a setter or a builder takes.
    type Owned: 'static;

    /// How a format spells the attribute.
    const SYNTAX: AttrSyntax = AttrSyntax::Full;

    #[doc(hidden)]
    const __DEF: AttrConstraintDef = AttrConstraintDef::of::<Self>();

    /// What such an attribute starts with in a format.
    #[doc(hidden)]
    const __STARTS: Tokens = match Self::SYNTAX {
        AttrSyntax::Full | AttrSyntax::Closed | AttrSyntax::OfType(_) => Tokens::ATTRIBUTE,
        AttrSyntax::SymbolName => Tokens::SYMBOL,
        AttrSyntax::List(_) => Tokens::of(&["["]),
        AttrSyntax::Keyword(..) | AttrSyntax::Own(_) => Tokens::UNKNOWN,
        AttrSyntax::Stripped(_) => Tokens::of_stripped_attribute(Tokens::UNKNOWN),
    };

    /// What its parser would go on to read, where it is a parameter.
    #[doc(hidden)]
    const __CONTINUES: Tokens = match Self::SYNTAX {
        AttrSyntax::Full | AttrSyntax::OfType(_) => Tokens::of(&[":"]),
        _ => Tokens::NONE,
    };

    /// Gives the attribute that stands for one in an op's dictionary or properties, where that may be another.
    #[doc(hidden)]
    const __CONVERT: Option<fn(&Context, Attribute) -> Attribute> = None;

    /// The value of `attr`, if it passes.
    fn read(cx: &Context, attr: Attribute) -> Option<Self::Value<'_>>;

    /// The attribute for `value`. The caller checks that it passes.
    fn write(cx: &Context, value: Self::Owned) -> Result<Attribute>;

    /// What passes, to follow "must be".
    fn describe() -> String;

    /// Whether `attr` passes: the same as `read` giving a value, which may be slower.
    fn accepts(cx: &Context, attr: Attribute) -> bool {
        Self::read(cx, attr).is_some()
    }

    #[doc(hidden)]
    fn __outline(_: &Context) -> Outline {
        match Self::SYNTAX {
            AttrSyntax::Stripped(def) => Outline::Kind(def()).narrowed(),
            AttrSyntax::Keyword(..) => Outline::Kind(IntegerAttr::def()).narrowed(),
            AttrSyntax::List(_) => Outline::Kind(DenseArrayAttr::def()).narrowed(),
            _ => Outline::Anything.narrowed(),
        }
    }
}

/// How an op's format spells an attribute whose constraint is known.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AttrSyntax {
    /// In full, as in a dictionary. It may end in `: type`.
    Full,
    /// In full, and never with a `: type` at its end.
    Closed,
    /// Without its `: type`, which is this one.
    OfType(fn(&Context) -> Type),
    /// A string, as `@name`.
    SymbolName,
    /// A dense array of this element type, as `[1, 2]`.
    List(fn(&Context) -> Type),
    /// An integer of this type, as the keyword of an enum.
    Keyword(fn() -> &'static EnumDef, fn(&Context) -> Type),
    /// An attribute of this definition, without its `#dialect.name`.
    Stripped(fn() -> &'static DataDef),
    /// A property, by the syntax of its Rust type.
    #[doc(hidden)]
    Own(fn() -> Hook),
}

/// What `#[enum_def]` declares.
pub struct EnumDef {
    /// The Rust name.
    pub name: &'static str,
    /// The cases. Among flags, a case of no bit is the empty set and one of several bits a named group.
    pub cases: &'static [EnumCase],
    /// For bit flags, what is printed between them.
    pub separator: Option<&'static str>,
    /// Keywords that are read, and never written.
    #[doc(hidden)]
    pub __aliases: &'static [(&'static str, u64)],
    /// Whether several flags are written in one string.
    #[doc(hidden)]
    pub __is_quoted: bool,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// A case of an enum.
pub struct EnumCase {
    /// How the IR spells it.
    pub keyword: &'static str,
    /// Its number.
    pub value: u64,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// A [`TypeConstraint`] as data.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeConstraintDef {
    /// See [`TypeConstraint::FIXED`].
    pub fixed: Option<fn(&Context) -> Type>,
    /// See [`TypeConstraint::accepts`].
    pub accepts: fn(&Context, Type) -> bool,
    /// See [`TypeConstraint::describe`].
    pub describe: fn() -> String,
    /// See [`TypeConstraint::kind`].
    pub kind: fn() -> Option<&'static DataDef>,
    #[doc(hidden)]
    pub outline: fn(&Context) -> Outline,
    pub(crate) is_loose: bool,
}

impl TypeConstraintDef {
    /// The table of `C`.
    pub const fn of<C: TypeConstraint + ?Sized>() -> Self {
        TypeConstraintDef {
            fixed: C::FIXED,
            accepts: C::accepts,
            describe: C::describe,
            kind: C::kind,
            is_loose: C::__IS_LOOSE,
            outline: C::__outline,
        }
    }
}

/// An [`AttrConstraint`] as data.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AttrConstraintDef {
    /// See [`AttrConstraint::SYNTAX`].
    pub syntax: AttrSyntax,
    /// See [`AttrConstraint::accepts`].
    pub accepts: fn(&Context, Attribute) -> bool,
    /// See [`AttrConstraint::describe`].
    pub describe: fn() -> String,
    #[doc(hidden)]
    pub outline: fn(&Context) -> Outline,
    starts: Tokens,
    convert: Option<fn(&Context, Attribute) -> Attribute>,
    pub(crate) id: TypeId,
}

impl AttrConstraintDef {
    /// The table of `C`.
    pub const fn of<C: AttrConstraint + ?Sized>() -> Self {
        let id = TypeId::of::<C>();
        AttrConstraintDef {
            syntax: C::SYNTAX,
            accepts: C::accepts,
            describe: C::describe,
            outline: C::__outline,
            starts: C::__STARTS,
            convert: C::__CONVERT,
            id,
        }
    }

    /// Whether MLIR holds it as a plain value. It then has no name among the attributes, and is set only in `<{…}>`.
    pub(crate) fn is_plain_property(&self) -> bool {
        self.convert.is_some()
    }

    /// The attribute that `written` stands for, where it is read from a dictionary.
    #[inline]
    pub(crate) fn converted(&self, cx: &Context, written: Attribute) -> Attribute {
        self.convert.map_or(written, |convert| convert(cx, written))
    }

    /// What the attribute starts with in a format, or if `is_qualified` in full.
    #[doc(hidden)]
    pub const fn starts(&self, is_qualified: bool) -> Tokens {
        match self.syntax {
            AttrSyntax::SymbolName if is_qualified => Tokens::STRING,
            AttrSyntax::List(_) if is_qualified => Tokens::of(&["array"]),
            AttrSyntax::Keyword(..) if is_qualified => Tokens::NUMBER,
            AttrSyntax::Stripped(_) if is_qualified => Tokens::HASH,
            AttrSyntax::Own(_) if is_qualified => Tokens::ATTRIBUTE,
            _ => self.starts,
        }
    }

    /// Whether its parser, reading it in full, would take a `: type` that was not printed with it.
    #[doc(hidden)]
    pub const fn may_take_type_in_full(&self) -> bool {
        !matches!(self.syntax, AttrSyntax::Full | AttrSyntax::Closed)
            && self.starts(true).takes(Tokens::STRING.or(Tokens::HASH))
    }
}
