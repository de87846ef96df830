//! Errors, warnings and notes, as data. The `text` floor renders them.

mod message;

pub use message::{Argument, Displayed, Message, Piece};

use std::error::Error;
use std::sync::Arc;

use super::{Context, Location};

/// The result of everything that can fail.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The IR is invalid, or a request failed.
    Error,
    /// The IR is valid, but likely not what was meant.
    Warning,
    /// Information that was asked for.
    Remark,
    /// Detail on the diagnostic before it.
    Note,
}

/// A message about a place, with notes. It can carry further, independent diagnostics after it.
///
/// A verifier or a parser hook need not give a place: the caller supplies the op's.
#[derive(Clone)]
pub struct Diagnostic(Box<Inner>);

#[derive(Clone)]
struct Inner {
    severity: Severity,
    location: Option<Location>,
    message: Message,
    notes: Vec<Diagnostic>,
    followers: Vec<Diagnostic>,
    /// The context that it was told of.
    context: Option<Context>,
    /// Until then, the one that its handles were found to belong to.
    found_context: Option<Context>,
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl Diagnostic {
    /// A diagnostic with no place yet.
    #[cold]
    pub fn new(severity: Severity, message: impl Into<Message>) -> Diagnostic {
        let message = message.into();
        Diagnostic(Box::new(Inner {
            severity,
            location: None,
            found_context: message.context(),
            message,
            notes: Vec::new(),
            followers: Vec::new(),
            context: None,
            cause: None,
        }))
    }

    /// An error with no place yet.
    #[cold]
    pub fn error(message: impl Into<Message>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message)
    }

    /// Gives it a place, unless it has one.
    #[must_use]
    pub fn at(mut self, location: Location) -> Diagnostic {
        self.0.location.get_or_insert(location);
        if self.context().is_none() {
            self.0.found_context = location.context();
        }
        self
    }

    /// Adds a note about the same place.
    #[must_use]
    pub fn note(mut self, message: impl Into<Message>) -> Diagnostic {
        self.0.notes.push(Diagnostic::new(Severity::Note, message));
        self
    }

    /// Adds a note about another place.
    #[must_use]
    pub fn note_at(mut self, location: Location, message: impl Into<Message>) -> Diagnostic {
        self.0.notes.push(Diagnostic::new(Severity::Note, message).at(location));
        self
    }

    /// Keeps the error that led to this one, as its [`source`](Error::source).
    #[must_use]
    pub fn caused_by(mut self, cause: impl Into<Box<dyn Error + Send + Sync>>) -> Diagnostic {
        self.0.cause = Some(cause.into().into());
        self
    }

    /// Makes `next` follow this one.
    #[must_use]
    pub fn and(mut self, mut next: Diagnostic) -> Diagnostic {
        let rest = std::mem::take(&mut next.0.followers);
        self.0.followers.push(next);
        self.0.followers.extend(rest);
        self
    }

    /// Remembers the context, so that `Display` can spell out types and places. That is only needed for an error of your
    /// own in a program with several contexts.
    #[must_use]
    pub fn in_context(mut self, cx: &Context) -> Diagnostic {
        self.0.context.get_or_insert_with(|| cx.clone());
        self
    }

    /// This diagnostic and those that follow it.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        std::iter::once(self).chain(&self.0.followers)
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Its place, if it has one.
    pub fn location(&self) -> Option<Location> {
        self.0.location
    }

    /// What it says.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// Its notes.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }

    pub(crate) fn context(&self) -> Option<&Context> {
        let mut parts = self.iter().flat_map(|each| std::iter::once(each).chain(each.notes()));
        self.0
            .context
            .as_ref()
            .or_else(|| parts.find_map(|part| part.0.context.as_ref().or(part.0.found_context.as_ref())))
    }

    pub(crate) fn cause(&self) -> Option<&(dyn Error + 'static)> {
        Some(&**self.0.cause.as_ref()?)
    }

    /// Puts `prefix` before the message.
    pub(crate) fn prefixed(mut self, prefix: impl Into<Message>) -> Diagnostic {
        self.0.message = prefix.into().followed_by(self.0.message);
        self
    }

    /// Takes the places from it and its notes.
    pub(crate) fn without_places(mut self) -> Diagnostic {
        self.0.location = None;
        self.0.notes.iter_mut().for_each(|note| note.0.location = None);
        self
    }

    /// Makes it a statement about the op `name` at `location`, unless it has a place already.
    #[cold]
    pub(crate) fn about_op(self, name: &str, location: Location) -> Diagnostic {
        if self.location().is_some() { self } else { self.prefixed(format!("'{name}' op ")).at(location) }
    }

    /// Makes this follow `earlier`.
    pub(crate) fn after(self, earlier: Vec<Diagnostic>) -> Diagnostic {
        match Diagnostic::all(earlier) {
            Ok(()) => self,
            Err(first) => first.and(self),
        }
    }

    /// Joins independent errors into one result.
    pub(crate) fn all(errors: impl IntoIterator<Item = Diagnostic>) -> Result {
        errors.into_iter().reduce(Diagnostic::and).map_or(Ok(()), Err)
    }

    /// The messages and notes, for where there is no context to spell out handles.
    pub(crate) fn plain_text(&self) -> String {
        let lines = self.iter().flat_map(|each| std::iter::once(each).chain(each.notes()));
        lines.map(|line| format!("{:?}", line.message())).collect::<Vec<_>>().join("\n")
    }
}

impl From<std::io::Error> for Diagnostic {
    fn from(error: std::io::Error) -> Diagnostic {
        Diagnostic::error(error.to_string()).caused_by(error)
    }
}

/// An error [`Diagnostic`] from the arguments of [`message!`](crate::message).
#[macro_export]
macro_rules! error {
    ($($message:tt)+) => { $crate::Diagnostic::error($crate::message!($($message)+)) };
}

/// Returns an error made from the arguments of [`message!`](crate::message).
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return ::core::result::Result::Err($crate::error!($($message)+)) };
}

/// Returns an error, as [`bail!`](crate::bail) does, unless the condition holds. Without a message, it quotes the
/// condition.
#[macro_export]
macro_rules! ensure {
    // An editor completes only in a call that expands, and the condition is typed first.
    ($condition:expr $(,)?) => {
        $crate::ensure!($condition, "fails the check `{}`", ::core::stringify!($condition))
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::bail!($($message)+);
        }
    };
}

/// A [`Message`](crate::Message) from a format string.
///
/// Placeholders are those of `format!`. Without format options, arguments are types, attributes, names, lists of
/// these, or anything that is `Display`. A type is shown in quotes.
#[macro_export]
macro_rules! message {
    ($($message:tt)+) => { $crate::__message!($crate, $($message)+) };
}
