//! The kinds of field that an op or an interface on a struct may have.

use syn::Type;

use crate::errors::{closest, with_article};
use crate::syntax::{spelling, split_type, unwrap_type};

/// Which part of an op a field names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Operand, Self::Result, Self::Attribute, Self::Region, Self::Successor];

    /// The name of the type that declares such a field.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Operand => "Operand",
            Self::Result => "OpResult",
            Self::Attribute => "Attr",
            Self::Region => "Region",
            Self::Successor => "Successor",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
        }
    }

    /// Whether such a field holds values, and so has types.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Operand | Self::Result)
    }

    fn arities(self) -> &'static [Arity] {
        match self {
            Self::Operand => &[Arity::One, Arity::Optional, Arity::Variadic, Arity::Lists],
            Self::Result => &[Arity::One, Arity::Optional, Arity::Variadic],
            Self::Attribute => &[Arity::One, Arity::Optional],
            Self::Region | Self::Successor => &[Arity::One, Arity::Variadic],
        }
    }
}

/// How many parts a field names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
    /// A list of lists of operands.
    Lists,
    /// `Attr<UnitAttr>`: there or not, and read as a `bool`.
    Flag,
}

impl Arity {
    pub const ALL: [Self; 5] = [Self::One, Self::Optional, Self::Variadic, Self::Lists, Self::Flag];
}

/// What a field is, its constraint aside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub role: Role,
    pub arity: Arity,
}

impl Shape {
    /// The type that declares a field of this shape.
    pub fn spelling(self) -> String {
        let name = self.role.type_name();
        match self.arity {
            Arity::One => name.to_owned(),
            Arity::Optional => format!("Option<{name}>"),
            Arity::Variadic => format!("Vec<{name}>"),
            Arity::Lists => format!("Vec<Vec<{name}>>"),
            Arity::Flag => format!("{name}<UnitAttr>"),
        }
    }

    /// The shape in words, such as "optional operand".
    pub fn describe(self) -> String {
        let noun = self.role.noun();
        match self.arity {
            Arity::One => noun.to_owned(),
            Arity::Optional => format!("optional {noun}"),
            Arity::Variadic => format!("variadic {noun}"),
            Arity::Lists => format!("list of {noun} lists"),
            Arity::Flag => "flag".to_owned(),
        }
    }
}

/// The shape and the constraint that the type of a field spells.
pub fn classify(ty: &Type) -> syn::Result<(Shape, Option<Type>)> {
    let mistake = |message: String| syn::Error::new_spanned(ty, message);
    let mut wrappers = Vec::new();
    let mut inner = ty;
    while let Some((wrapper, wrapped)) =
        ["Option", "Vec"].into_iter().find_map(|wrapper| Some((wrapper, unwrap_type(inner, wrapper)?)))
    {
        wrappers.push(wrapper);
        inner = wrapped;
    }
    let kind = split_type(inner).and_then(|(name, arguments)| match &arguments[..] {
        // A property is an attribute whose constraint is the `Prop` itself.
        [_] if name == "Prop" => Some((Role::Attribute, vec![inner])),
        _ => Some((Role::ALL.into_iter().find(|role| name == role.type_name())?, arguments)),
    });
    let (role, arguments) = kind.ok_or_else(|| syn::Error::new_spanned(inner, no_kind_of_field(inner)))?;

    let arity = match wrappers[..] {
        [] => Some(Arity::One),
        ["Option"] => Some(Arity::Optional),
        ["Vec"] => Some(Arity::Variadic),
        ["Vec", "Vec"] => Some(Arity::Lists),
        _ => None,
    };
    let arity = arity.filter(|arity| role.arities().contains(arity));
    let arity = arity.ok_or_else(|| mistake(meaningless_nesting(ty, role)))?;

    let name = role.type_name();
    let constraint = match (role, &arguments[..]) {
        (_, []) => None,
        (Role::Region | Role::Successor, _) => {
            return Err(mistake(format!("`{name}` takes no constraint; write just `{name}`")));
        }
        (_, [constraint]) => Some(*constraint),
        _ => return Err(mistake(format!("`{name}` takes one constraint; compose several into one"))),
    };
    let is_flag =
        role == Role::Attribute && constraint.and_then(split_type).is_some_and(|it| it.0 == "UnitAttr");
    if is_flag && arity != Arity::One {
        return Err(mistake(
            "a unit attribute is a flag, and optional already; write `Attr<UnitAttr>`".into(),
        ));
    }
    Ok((Shape { role, arity: if is_flag { Arity::Flag } else { arity } }, constraint.cloned()))
}

fn no_kind_of_field(ty: &Type) -> String {
    let near = split_type(ty).and_then(|(name, _)| match name.to_string().as_str() {
        "Result" => Some("OpResult"),
        "Attribute" => Some("Attr"),
        "Prop" | "Property" => Some("Prop<T>"),
        "Value" => Some("Operand"),
        "Block" => Some("Successor"),
        name => closest(name, Role::ALL.map(Role::type_name)),
    });
    let help = match near {
        Some(near) => format!("did you mean `{near}`?"),
        None => "write `Operand<..>`, `OpResult<..>`, `Attr<..>`, `Prop<..>`, `Region` or `Successor`, alone or in an \
                 `Option` or a `Vec`"
            .to_owned(),
    };
    format!("`{}` is not a kind of field; {help}", spelling(ty))
}

fn meaningless_nesting(ty: &Type, role: Role) -> String {
    let forms: Vec<_> =
        role.arities().iter().map(|&arity| format!("`{}`", Shape { role, arity }.spelling())).collect();
    let note = match role {
        Role::Attribute => "a list is one array attribute",
        Role::Region => "a region may be empty",
        _ => "a `Vec` may be empty",
    };
    format!(
        "`{}` means nothing as a field; {} is one of {} ({note})",
        spelling(ty),
        with_article(role.noun()),
        forms.join(", ")
    )
}
