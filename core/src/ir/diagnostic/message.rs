//! Text that holds handles, which are spelled out when it is rendered.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};

use crate::ir::{Attribute, Context, Name, Type};

/// What a diagnostic says. Make one with [`message!`](crate::message) or from a string.
#[derive(Clone, Default)]
pub struct Message(Vec<Piece>);

/// A part of a [`Message`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Piece {
    /// Plain text.
    Text(Cow<'static, str>),
    /// A type, shown in single quotes.
    Type(Type),
    /// An attribute.
    Attribute(Attribute),
    /// A name, shown bare.
    Name(Name),
}

impl Message {
    /// The parts, in order.
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// The context of the handles in it, if that can be told.
    pub(super) fn context(&self) -> Option<Context> {
        let owner = |piece: &Piece| match *piece {
            Piece::Type(ty) if ty.constant_text().is_none() => Some(ty.owner),
            Piece::Attribute(attr) if attr.constant_text().is_none() => Some(attr.owner),
            Piece::Name(name) => Some(name.owner),
            _ => None,
        };
        Context::owning(self.0.iter().find_map(owner)?)
    }

    pub(crate) fn followed_by(mut self, rest: Message) -> Message {
        self.0.extend(rest.0);
        self
    }

    #[doc(hidden)]
    pub fn __with(pieces: &[&dyn ToPieces]) -> Message {
        let mut message = Message::default();
        pieces.iter().for_each(|piece| piece.push_to(&mut message.0));
        message
    }
}

impl From<&'static str> for Message {
    fn from(text: &'static str) -> Message {
        Message(vec![Piece::Text(text.into())])
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message(vec![Piece::Text(text.into())])
    }
}

/// Without a context, only the commonest types and attributes can be spelled out.
impl Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => f.write_str(text),
                Piece::Type(ty) if let Some(text) = ty.constant_text() => write!(f, "'{text}'"),
                Piece::Type(_) => f.write_str("<a type>"),
                Piece::Attribute(attr) => f.write_str(attr.constant_text().unwrap_or("<an attribute>")),
                Piece::Name(_) => f.write_str("<a name>"),
            }?;
        }
        Ok(())
    }
}

/// An argument of `message!` that holds handles. Anything else goes through `Display`.
pub trait ToPieces {
    /// Appends the argument.
    fn push_to(&self, pieces: &mut Vec<Piece>);
}

macro_rules! handles {
    ($($kind:ident),*) => {$(
        impl ToPieces for $kind {
            fn push_to(&self, pieces: &mut Vec<Piece>) {
                pieces.push(Piece::$kind(*self));
            }
        }
    )*};
}
handles!(Type, Attribute, Name);

impl ToPieces for Message {
    fn push_to(&self, pieces: &mut Vec<Piece>) {
        pieces.extend_from_slice(&self.0);
    }
}

impl<T: ToPieces + ?Sized> ToPieces for &T {
    fn push_to(&self, pieces: &mut Vec<Piece>) {
        (**self).push_to(pieces);
    }
}

impl<T: ToPieces> ToPieces for [T] {
    fn push_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Text("(".into()));
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                pieces.push(Piece::Text(", ".into()));
            }
            item.push_to(pieces);
        }
        pieces.push(Piece::Text(")".into()));
    }
}

impl<T: ToPieces> ToPieces for Vec<T> {
    fn push_to(&self, pieces: &mut Vec<Piece>) {
        self.as_slice().push_to(pieces);
    }
}

/// Picks `ToPieces` where an argument has it, since an inherent method wins over a trait's, else `Display`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Argument<'a, T: ?Sized>(pub &'a T);

impl<T: ToPieces + ?Sized> Argument<'_, T> {
    pub fn pieces(&self) -> &dyn ToPieces {
        &self.0
    }
}

#[doc(hidden)]
pub trait Displayed {
    fn pieces(&self) -> &dyn ToPieces;
}

impl<T: Display + ?Sized> Displayed for Argument<'_, T> {
    fn pieces(&self) -> &dyn ToPieces {
        self
    }
}

impl<T: Display + ?Sized> ToPieces for Argument<'_, T> {
    fn push_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Text(self.0.to_string().into()));
    }
}
