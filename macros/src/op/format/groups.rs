//! The rules for what may be absent: optional groups, `oilist` and optional attributes.

use super::{Argument, Item, ItemKind, Values};
use crate::field::{Arity, Role};
use crate::format::Mistake;
use crate::op::model::Op;

pub fn check(op: &Op, items: &[Item], mistakes: &mut Vec<Mistake>) {
    let mut checker = Checker { op, mistakes };
    for item in items {
        checker.check_top_level(item);
    }
}

struct Checker<'a> {
    op: &'a Op,
    mistakes: &'a mut Vec<Mistake>,
}

impl Checker<'_> {
    /// An attribute that may be absent is in a group: `($label^)?`, not `$label`.
    fn check_top_level(&mut self, item: &Item) {
        if let ItemKind::Field { index, .. } = item.kind {
            let field = &self.op.fields[index];
            if field.shape.role == Role::Attribute && field.shape.arity != Arity::One {
                let name = field.name();
                self.mistakes.push(item.place.mistake(format!(
                    "attribute `{name}` may be absent, so it must be in an optional group or a custom directive; \
                     write `(${name}^)?`"
                )));
            }
        }
        self.check_nested(item);
    }

    fn check_nested(&mut self, item: &Item) {
        match &item.kind {
            ItemKind::Group { then, anchor, otherwise } => {
                self.check_opening(then);
                for (index, inner) in then.iter().chain(otherwise).enumerate() {
                    if index != *anchor || self.check_anchor(inner) {
                        self.check_skippable(inner, "an optional group");
                    }
                }
            }
            ItemKind::OiList(clauses) => clauses.iter().for_each(|clause| self.check_clause(item, clause)),
            _ => {}
        }
    }

    /// The parser decides by the first element whether the group is there.
    fn check_opening(&mut self, then: &[Item]) {
        let first = then.iter().find(|item| !item.is_whitespace());
        if let Some(first) = first
            && !matches!(first.kind, ItemKind::Literal(_) | ItemKind::Field { .. } | ItemKind::Custom(..))
        {
            self.mistakes.push(first.place.mistake(
                "the parser can't tell from this whether the optional group is there; start the group with a literal, \
                 a variable or a custom directive",
            ));
        }
    }

    /// An anchor is something that may be absent, unlike in ``(`to` $required^)?``. Tells whether it is.
    fn check_anchor(&mut self, anchor: &Item) -> bool {
        let message = match anchor.kind {
            _ if self.may_be_absent(anchor) => return true,
            ItemKind::Field { .. }
            | ItemKind::Types { .. }
            | ItemKind::FunctionalType(..)
            | ItemKind::Custom(..) => {
                "this anchor is always there, so its group would always be printed; anchor the group on an optional, \
                 variadic or defaulted field, or remove the group"
            }
            _ => "this can't be an anchor; put `^` after a variable, a `type(..)` or a custom directive",
        };
        self.mistakes.push(anchor.place.mistake(message));
        false
    }

    fn may_be_absent(&self, item: &Item) -> bool {
        match &item.kind {
            ItemKind::Field { index, .. } => {
                let field = &self.op.fields[*index];
                !field.is_required() || field.shape.role == Role::Region
            }
            ItemKind::Types { of, .. } => self.required_among(*of).is_none(),
            ItemKind::FunctionalType(inputs, outputs) => {
                self.required_among(*inputs).or(self.required_among(*outputs)).is_none()
            }
            ItemKind::Custom(_, arguments) => Argument::bound(arguments).any(|item| self.may_be_absent(item)),
            _ => false,
        }
    }

    /// A field among `values` that every op has.
    fn required_among(&self, values: Values) -> Option<usize> {
        let first_of =
            |role| self.op.fields_of(role).find(|(_, field)| field.is_required()).map(|(index, _)| index);
        match values {
            Values::Field(index) => self.op.fields[index].is_required().then_some(index),
            Values::Operands => first_of(Role::Operand),
            Values::Results => first_of(Role::Result),
        }
    }

    /// Nothing that every op needs is inside `container`, which may be left out.
    fn check_skippable(&mut self, item: &Item, container: &str) {
        let required = match &item.kind {
            ItemKind::Field { index, .. } => {
                let field = &self.op.fields[*index];
                // An attribute that the format leaves out can still come from `attr-dict`, and a region can be empty.
                (field.is_required() && matches!(field.shape.role, Role::Operand | Role::Successor))
                    .then_some(*index)
            }
            ItemKind::Operands => self.required_among(Values::Operands),
            ItemKind::Types { of, .. } => self.required_among(*of),
            ItemKind::FunctionalType(inputs, outputs) => {
                self.required_among(*inputs).or(self.required_among(*outputs))
            }
            ItemKind::Custom(_, arguments) => {
                return Argument::bound(arguments).for_each(|inner| self.check_skippable(inner, container));
            }
            ItemKind::AttrDict { .. } | ItemKind::PropDict | ItemKind::OiList(_) => {
                let message = format!("this directive can't be inside {container}; move it out");
                return self.mistakes.push(item.place.mistake(message));
            }
            _ => return self.check_nested(item),
        };
        let Some(field) = required.map(|index| &self.op.fields[index]) else { return };
        let start = format!("{} `{}` is required", field.shape.role.noun(), field.name());
        // Its value and its type are one mistake.
        if !self.mistakes.iter().any(|mistake| mistake.message.starts_with(&start)) {
            let message =
                format!("{start}, so it can't be inside {container}; move it out, or make it optional");
            self.mistakes.push(item.place.mistake(message));
        }
    }

    /// A clause starts with a keyword, and holds something that decides whether it is printed.
    fn check_clause(&mut self, oilist: &Item, clause: &[Item]) {
        match clause.split_first() {
            Some((keyword, rest)) if keyword.literal().is_some() => {
                let before = self.mistakes.len();
                rest.iter().for_each(|item| self.check_skippable(item, "an `oilist`"));
                let is_decided =
                    |item: &Item| self.may_be_absent(item) || matches!(item.kind, ItemKind::Group { .. });
                if self.mistakes.len() == before && !rest.iter().any(is_decided) {
                    self.mistakes.push(keyword.place.mistake(
                        "nothing decides whether this clause is printed; add an optional field, such as a flag",
                    ));
                }
            }
            first => {
                let place = first.map_or(oilist.place, |(first, _)| first.place);
                self.mistakes
                    .push(place.mistake("each clause of an `oilist` starts with a keyword in backticks"));
            }
        }
    }
}
