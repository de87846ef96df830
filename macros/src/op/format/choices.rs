//! An op's format as the choices that its parser makes, and what its groups may leave out.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Argument, Item, ItemKind, Values};
use crate::field::{Arity, Role};
use crate::format::ambiguity::{self, Finding, Follower, Follows, Node, Part, Reach, Start};
use crate::format::{Place, Whitespace};
use crate::op::model::Op;

/// Where the text of some op may not read back, and whether its parser has to look out for the next op's results.
pub fn findings(op: &Op, items: &[Item]) -> (Vec<Finding>, bool) {
    let mut reducer = Reducer { op, findings: Vec::new() };
    let nodes = reducer.sequence(items, None);
    let mut findings = reducer.findings;
    findings.extend(ambiguity::find(&op.rt, &nodes, Follower::after_op()));

    // Optional operands at the end are common, so there the parser looks further than one token.
    let mut looks_ahead = false;
    if !may_look_like_results(items) {
        looks_ahead =
            findings.extract_if(.., |finding| finding.follows == Follows::ResultOfNextOp).count() > 0;
    }
    (findings, looks_ahead)
}

/// Whether the op's own text might have `%name =` at the start of a line.
fn may_look_like_results(items: &[Item]) -> bool {
    items.iter().any(|item| match &item.kind {
        ItemKind::Literal(text) => text == "=",
        ItemKind::Whitespace(whitespace) => *whitespace == Whitespace::Newline,
        ItemKind::Custom(..) => true,
        ItemKind::Group { then, otherwise, .. } => {
            may_look_like_results(then) || may_look_like_results(otherwise)
        }
        ItemKind::OiList(clauses) => clauses.iter().any(|clause| may_look_like_results(clause)),
        _ => false,
    })
}

struct Reducer<'a> {
    op: &'a Op,
    findings: Vec<Finding>,
}

impl Reducer<'_> {
    /// The nodes of `items`, which are only printed if the field `present` is there.
    fn sequence(&mut self, items: &[Item], present: Option<usize>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for item in items {
            self.add(item, present, &mut nodes);
        }
        nodes
    }

    fn add(&mut self, item: &Item, present: Option<usize>, nodes: &mut Vec<Node>) {
        let place = item.place;
        let optional =
            |sample: &str, start: &str| Part::new(place, sample, Start::literal(start)).into_node(true);
        let node = match &item.kind {
            ItemKind::Literal(text) => Node::Part(Part::literal(&self.op.rt, place, text)),
            ItemKind::Whitespace(whitespace) => Node::Whitespace(*whitespace),
            ItemKind::AttrDict { with_keyword: false } => optional("{name = value}", "{"),
            ItemKind::AttrDict { with_keyword: true } => optional("attributes {name = value}", "attributes"),
            ItemKind::PropDict => optional("<{name = value}>", "<"),
            ItemKind::Field { index, is_qualified } => self.field(*index, *is_qualified, place, present),
            ItemKind::Operands => self.bulk(Role::Operand, place, present),
            ItemKind::Regions => self.bulk(Role::Region, place, present),
            ItemKind::Successors => self.bulk(Role::Successor, place, present),
            ItemKind::Types { of, is_qualified } => self.types(*of, *is_qualified, place, present),
            ItemKind::FunctionalType(..) => {
                Node::Part(Part::new(place, "(i32) -> i32", Start::literal("(")).ending_in_word(&self.op.rt))
            }
            ItemKind::Custom(..) => Node::Part(Part::new(place, "…", Start::Unknown)),
            ItemKind::Group { then, anchor, otherwise } => self.group(then, *anchor, otherwise, place),
            ItemKind::OiList(clauses) => {
                return nodes.extend(clauses.iter().filter_map(|it| self.clause(it)));
            }
        };
        nodes.push(node);
    }

    fn field(&self, index: usize, is_qualified: bool, place: Place, present: Option<usize>) -> Node {
        let field = &self.op.fields[index];
        if field.shape.role == Role::Attribute {
            // It is printed wherever it stands; only its group makes it optional.
            return Node::Part(self.attribute(index, is_qualified, place));
        }
        let part = match field.shape.arity {
            Arity::Lists => lists(place, &format!("(%{})", field.name())),
            arity => self.parts(field.shape.role, &field.name(), arity == Arity::Variadic, place),
        };
        part.into_node(field.shape.arity != Arity::One && present != Some(index))
    }

    fn bulk(&self, role: Role, place: Place, present: Option<usize>) -> Node {
        self.parts(role, role.noun(), true, place).into_node(self.may_have_none(role, present))
    }

    fn may_have_none(&self, role: Role, present: Option<usize>) -> bool {
        !self
            .op
            .fields_of(role)
            .any(|(index, field)| field.shape.arity == Arity::One || present == Some(index))
    }

    /// An operand, a region or a successor, or with `is_list` any number of them.
    fn parts(&self, role: Role, name: &str, is_list: bool, place: Place) -> Part {
        let rt = &self.op.rt;
        let part = match role {
            Role::Region => Part::new(place, format!("{{ {name} }}"), Start::literal("{")),
            Role::Successor => Part::new(place, format!("^{name}"), Start::literal("^")).ending_in_word(rt),
            _ => Part::new(place, format!("%{name}"), Start::literal("%")).ending_in_word(rt),
        };
        match role {
            _ if !is_list => part,
            Role::Operand => part.continuing(Reach::AfterComma, Start::literal("%")),
            _ => part.continuing(Reach::NextToken, Start::literal(",")),
        }
    }

    fn attribute(&self, index: usize, is_qualified: bool, place: Place) -> Part {
        let rt = &self.op.rt;
        let field = &self.op.fields[index];
        let constraint = field.constraint_item(rt, quote!(__DEF));
        let starts = quote!(#constraint.starts(#is_qualified));
        let part = Part::new(place, format!("‹{}›", field.name()), Start::Constant(starts));
        // Without `qualified`, a `:` that it would take is an error; see `neighbours`.
        let takes_type = quote!(#constraint.may_take_type_in_full());
        if is_qualified {
            part.continuing_if(takes_type, Reach::NextToken, Start::literal(":"))
        } else {
            part
        }
    }

    fn types(&self, of: Values, is_qualified: bool, place: Place, present: Option<usize>) -> Node {
        let (name, arity, is_optional) = match of {
            Values::Field(index) => {
                let field = &self.op.fields[index];
                (field.name(), field.shape.arity, field.shape.arity != Arity::One && present != Some(index))
            }
            Values::Operands => {
                ("operands".into(), Arity::Variadic, self.may_have_none(Role::Operand, present))
            }
            Values::Results => ("results".into(), Arity::Variadic, self.may_have_none(Role::Result, present)),
        };
        let sample = format!("‹type of {name}›");
        let part = match (arity, of) {
            (Arity::Lists, _) => return lists(place, &format!("({sample})")).into_node(is_optional),
            (Arity::Variadic, _) => {
                Part::new(place, sample, Start::Type).continuing(Reach::NextToken, Start::literal(","))
            }
            (Arity::One, Values::Field(index)) if !is_qualified => {
                Part::new(place, sample, self.stripped(index))
            }
            _ => Part::new(place, sample, Start::Type),
        };
        part.ending_in_word(&self.op.rt).into_node(is_optional)
    }

    /// What the type of a single field starts with, which may have lost its `!dialect.name`.
    fn stripped(&self, index: usize) -> Start {
        let field = &self.op.fields[index];
        let starts: Option<TokenStream> =
            field.constraint.as_ref().map(|_| field.constraint_item(&self.op.rt, quote!(__STARTS)));
        starts.map_or(Start::Type, Start::Constant)
    }

    fn group(&mut self, then: &[Item], anchor: usize, otherwise: &[Item], place: Place) -> Node {
        let anchored =
            then.iter().chain(otherwise).nth(anchor).map(|it| self.fields_in(it)).unwrap_or_default();
        for (position, item) in then.iter().chain(otherwise).enumerate() {
            let is_beside_anchor = (position < then.len()) == (anchor < then.len());
            let goes_with_anchor = |field: &usize| is_beside_anchor && self.is_tied(*field, &anchored);
            if let Some(lost) = self.fields_in(item).into_iter().find(|field| !goes_with_anchor(field)) {
                let name = self.op.fields[lost].name();
                let message =
                    format!("`{name}` is not the anchor of its group, so an op can have it and not print it");
                self.findings
                    .push(Finding::certain(item.place.mistake(message), "give it a group of its own"));
                break;
            }
        }
        let present = if let [only] = anchored[..] { Some(only) } else { None };
        let (in_then, in_otherwise) = if anchor < then.len() { (present, None) } else { (None, present) };
        // A flag has no text of its own, unless it opens the group.
        let opening = then.iter().position(|item| !item.is_whitespace());
        let is_silent = |position: usize, item: &Item| {
            position == anchor && Some(anchor) != opening && self.is_flag(item)
        };
        let silent =
            then.iter().chain(otherwise).enumerate().position(|(position, item)| is_silent(position, item));

        let mut then_nodes = Vec::new();
        let mut otherwise_nodes = Vec::new();
        for (position, item) in then.iter().chain(otherwise).enumerate().filter(|(at, _)| Some(*at) != silent)
        {
            if position < then.len() {
                self.add(item, in_then, &mut then_nodes);
            } else {
                self.add(item, in_otherwise, &mut otherwise_nodes);
            }
        }
        Node::Choice { place, then: then_nodes, otherwise: otherwise_nodes }
    }

    /// The printer writes the clauses of an `oilist` in order, so each is an optional group.
    fn clause(&mut self, clause: &[Item]) -> Option<Node> {
        let (keyword, rest) = clause.split_first()?;
        let mut fields: Vec<usize> = rest.iter().flat_map(|item| self.fields_in(item)).collect();
        fields.sort_unstable();
        fields.dedup();
        let is_optional_attribute = |item: &&Item| match item.kind {
            ItemKind::Field { index, .. } => {
                let shape = self.op.fields[index].shape;
                shape.role == Role::Attribute && shape.arity != Arity::One
            }
            _ => false,
        };
        if let Some(item) = rest.iter().find(is_optional_attribute).filter(|_| fields.len() > 1) {
            let message = "this attribute may be absent while the rest of its clause is there";
            self.findings.push(Finding::certain(
                item.place.mistake(message),
                "give it a group or a clause of its own",
            ));
        }
        let printed = if matches!(rest, [only] if self.is_flag(only)) { &clause[..1] } else { clause };
        let present = if let [only] = fields[..] { Some(only) } else { None };
        Some(Node::Choice {
            place: keyword.place,
            then: self.sequence(printed, present),
            otherwise: Vec::new(),
        })
    }

    fn is_flag(&self, item: &Item) -> bool {
        matches!(item.kind, ItemKind::Field { index, .. } if self.op.fields[index].shape.arity == Arity::Flag)
    }

    /// Whether `field` is only there if one of `others` is.
    fn is_tied(&self, field: usize, others: &[usize]) -> bool {
        let role = self.op.fields[field].shape.role;
        let has_one_length = match role {
            Role::Operand => self.op.same_size_operands.is_some(),
            Role::Result => self.op.same_size_results.is_some(),
            _ => false,
        };
        others
            .iter()
            .any(|&other| other == field || (has_one_length && self.op.fields[other].shape.role == role))
    }

    /// The fields of which `item` prints something.
    fn fields_in(&self, item: &Item) -> Vec<usize> {
        let all = |role| self.op.fields_of(role).map(|(index, _)| index).collect::<Vec<_>>();
        let of_values = |values| match values {
            Values::Field(index) => vec![index],
            Values::Operands => all(Role::Operand),
            Values::Results => all(Role::Result),
        };
        let mut fields = match &item.kind {
            ItemKind::Field { index, .. } => vec![*index],
            ItemKind::Operands => all(Role::Operand),
            ItemKind::Regions => all(Role::Region),
            ItemKind::Successors => all(Role::Successor),
            ItemKind::Types { of, .. } => of_values(*of),
            ItemKind::FunctionalType(inputs, outputs) => [of_values(*inputs), of_values(*outputs)].concat(),
            ItemKind::Custom(_, arguments) => {
                Argument::bound(arguments).flat_map(|it| self.fields_in(it)).collect()
            }
            ItemKind::Group { then, otherwise, .. } => {
                then.iter().chain(otherwise).flat_map(|it| self.fields_in(it)).collect()
            }
            _ => Vec::new(),
        };
        fields.dedup();
        fields
    }
}

/// `(a, b), (c)`.
fn lists(place: Place, sample: &str) -> Part {
    Part::new(place, sample, Start::literal("(")).continuing(Reach::NextToken, Start::literal(","))
}
