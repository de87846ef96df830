//! The types and attributes of dialects.

use super::Printer;
use super::attributes::Elide;
use crate::ir::{Attribute, BlobResource, DataDef, Nested, Type};
use crate::text::DataSyntax;
use crate::text::lexer::{self, BodyReference};

/// Whether `body` reads back after `!dialect.`, as `name` or `name<…>`.
fn can_follow_a_dot(body: &[u8]) -> bool {
    let name = body.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte)).count();
    body.first().is_some_and(u8::is_ascii_alphabetic)
        && body
            .get(name)
            .is_none_or(|&next| next == b'<' && lexer::end_of_brackets(body, name) == Ok(body.len()))
}

/// Whether `text` ends in `#name` or `!name`, which would take a `<` for the start of its parameters.
fn ends_in_name(text: &[u8]) -> bool {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"$._-".contains(byte);
    let (before, name) = text.split_at(text.len() - text.iter().rev().take_while(is_in_name).count());
    // In `%0#1` it is the number of a result.
    matches!(before.last(), Some(b'#' | b'!')) && name.first().is_some_and(|first| !first.is_ascii_digit())
}

/// For formats.
#[doc(hidden)]
impl Printer<'_> {
    /// How much has been written.
    pub fn __position(&self) -> usize {
        self.out.len()
    }

    /// Writes a space if a `<` would otherwise run into a name that was written since `start`.
    pub fn __before_angle(&mut self, start: usize) {
        if ends_in_name(self.out.get(start..).unwrap_or_default()) {
            self.write(" ");
        }
    }
}

/// Syntax without a prefix.
impl Printer<'_> {
    /// Writes a dialect's type without its `!dialect.name`, unless nothing would be left.
    pub fn stripped_type(&mut self, ty: Type) {
        if !self.stripped(ty.def(self.cx), ty) {
            self.ty(ty);
        }
    }

    /// Writes a dialect's attribute without its `#dialect.name`, unless it has a type or nothing would be left.
    pub fn stripped_attribute(&mut self, attr: Attribute) {
        // Its own type is written after the full form only.
        let has_type = attr.ty(self.cx).is_some_and(|ty| ty != Type::NONE);
        if has_type || !self.stripped(attr.def(self.cx), attr) {
            self.attribute(attr);
        }
    }

    /// Whether anything stands for `value` now.
    fn stripped<H: Copy + Into<Nested> + 'static>(&mut self, def: &DataDef, value: H) -> bool {
        let Some(syntax) = def.hook::<DataSyntax<H>>() else { return false };
        let start = self.out.len();
        if !self.alias(value.into(), Elide::Never) {
            self.nested(|p| (syntax.print)(value, p));
            if std::mem::take(&mut self.needs_name) {
                self.out.truncate(start);
            }
            if self.out.get(start) == Some(&b'<') && ends_in_name(&self.out[..start]) {
                self.out.insert(start, b' ');
            }
            return self.out.len() > start;
        }
        true
    }

    pub(super) fn dialect_data<H: 'static>(&mut self, sigil: &str, def: &DataDef, value: H) {
        self.dialect_symbol(sigil, (def.dialect)().name, |p| {
            p.write(def.name);
            if let Some(syntax) = def.hook::<DataSyntax<H>>() {
                let start = p.out.len();
                (syntax.print)(value, p);
                p.needs_name = false;
                // A format may start with no space, for the sake of the ops that print it without its name.
                if p.out
                    .get(start)
                    .is_some_and(|first| first.is_ascii_alphanumeric() || b"_$.".contains(first))
                {
                    p.out.insert(start, b' ');
                }
            }
        });
    }

    /// Writes a type or an attribute of an unknown dialect, and keeps the resources that its body names.
    pub(super) fn unregistered(&mut self, sigil: &str, dialect: &str, body: &str) {
        self.dialect_symbol(sigil, dialect, |p| p.write(body));
        for reference in lexer::body_references(body, 0) {
            if let BodyReference::Resource(name) = reference
                && let Some(resource) = BlobResource::named(self.cx, &lexer::unquote(&body[name]))
            {
                self.use_resource(resource);
            }
        }
    }

    /// Writes `!dialect.body` if that can be read, and else `!dialect<body>`.
    fn dialect_symbol(&mut self, sigil: &str, dialect: &str, body: impl FnOnce(&mut Self)) {
        self.write(sigil);
        self.write(dialect);
        let dot = self.out.len();
        self.write(".");
        body(self);
        if !can_follow_a_dot(&self.out[dot + 1..]) {
            self.out[dot] = b'<';
            self.write(">");
        }
    }
}
