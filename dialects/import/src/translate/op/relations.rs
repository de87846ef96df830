//! The traits that are predicates on an op, as rules on the types of its fields.
//!
//! A field takes each option once and no chain of them may be a circle, so a rule that holds both ways is put on
//! whichever of its fields has room for it.

use super::{Arity, Draft, Role};
use crate::cpp::{Expr, Kind};
use crate::rust::{self, Path, Section, Todo, names};
use crate::tablegen::Record;
use crate::translate::constraints::{Constraint, Step};
use crate::translate::type_code::{in_option, parameter};
use crate::translate::{Importer, Sort};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    SameType,
    SameShape,
    SameElementType,
    SameRank,
    SameElementCount,
    Computed,
}

/// How a field's type depends on that of the field `source`.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub tie: Tie,
    pub source: usize,
}

const MATCHES: [(&str, Tie, &str); 5] = [
    ("AllTypesMatch", Tie::SameType, "same_type"),
    ("AllShapesMatch", Tie::SameShape, "same_shape"),
    ("AllElementTypesMatch", Tie::SameElementType, "same_element_type"),
    ("AllRanksMatch", Tie::SameRank, "same_rank"),
    ("AllElementCountsMatch", Tie::SameElementCount, "same_element_count"),
];

impl Draft<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        let has_type = |role: Role| role.is_value() || role == Role::Attribute;
        self.fields.iter().position(|field| field.name == name && has_type(field.role))
    }

    fn is_list(&self, index: usize) -> bool {
        matches!(self.fields[index].arity, Arity::Variadic | Arity::Lists)
    }

    /// `start`, and the fields that `next` leads to from there in any number of steps.
    pub(super) fn reach(&self, start: Vec<usize>, next: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let mut reached = start;
        while let Some(found) = (0..self.fields.len())
            .find(|to| !reached.contains(to) && reached.iter().any(|&from| next(from, *to)))
        {
            reached.push(found);
        }
        reached
    }

    pub(super) fn is_tied(&self, field: usize, tie: Tie, source: usize) -> bool {
        self.fields[field].relations.iter().any(|relation| (relation.tie, relation.source) == (tie, source))
    }

    /// Puts `option` on `field`, if it has room for it and that makes no circle.
    fn relate(&mut self, field: usize, relation: Relation, option: String) -> bool {
        let depends = |from: usize, to| self.fields[from].relations.iter().any(|it| it.source == to);
        let is_circle = self.reach(vec![relation.source], depends).contains(&field);
        let own = &mut self.fields[field];
        let has_room =
            own.role.is_value() && !is_circle && own.relations.iter().all(|it| it.tie != relation.tie);
        if has_room {
            own.relations.push(relation);
            own.options.push(option);
        }
        has_room
    }

    /// Makes `tie` hold between two fields, and tells whether it could.
    fn tie(&mut self, one: usize, tie: Tie, other: usize) -> bool {
        let class =
            |of| self.reach(vec![of], |from, to| self.is_tied(from, tie, to) || self.is_tied(to, tie, from));
        let (ones, others) = (class(one), class(other));
        let key = MATCHES.iter().find(|it| it.1 == tie).map_or("", |it| it.2);
        let mut pairs =
            others.iter().flat_map(|&to| ones.iter().flat_map(move |&from| [(to, from), (from, to)]));
        ones.contains(&other)
            || pairs.any(|(field, source)| {
                let option = format!("{key} = {}", names::identifier(&self.fields[source].rust_name));
                self.relate(field, Relation { tie, source }, option)
            })
    }

    /// `AllTypesMatch` and its kin. Of lists it compares item with item, which our options don't.
    fn all_match(&mut self, tie: Tie, names: &[&str]) -> bool {
        let Some(mut fields) = names.iter().map(|name| self.find(name)).collect::<Option<Vec<_>>>() else {
            return false;
        };
        fields.sort_unstable();
        if fields.iter().any(|&field| self.is_list(field)) {
            return tie == Tie::SameType && self.infer_from_list(&fields);
        }
        let Some((&first, rest)) = fields.split_first() else { return true };
        rest.iter().filter(|&&other| !self.tie(first, tie, other)).count() == 0
    }

    /// Infers the results, if `fields` are a list of operands and all the results.
    fn infer_from_list(&mut self, fields: &[usize]) -> bool {
        let &[operands, results] = fields else { return false };
        let is = |index: usize, role| {
            (self.fields[index].role, self.fields[index].arity) == (role, Arity::Variadic)
        };
        if self.infers
            || !is(operands, Role::Operand)
            || !is(results, Role::Result)
            || self.of_role(Role::Result).count() > 1
        {
            return false;
        }
        let name = &self.name;
        let function =
            names::numbered("result_types", |it| self.fields.iter().all(|field| field.rust_name != it));
        let field = names::identifier(&self.fields[operands].rust_name);
        let body = format!("Ok(op.{field}().iter().map(|value| value.ty(ir)).collect())");
        let method =
            format!("fn {function}(op: {name}Adaptor, ir: &Ir) -> Result<Vec<Type>> {{\n    {body}\n}}\n");
        self.impls += &format!("\nimpl {name} {{\n{}}}\n", rust::indent(&method));
        self.options.push(format!("infer = Self::{function}"));
        self.infers = true;
        true
    }

    /// The field of one value that C++ means by `$name` or `$_op.getOperand(0)`.
    fn value(&self, expr: &Expr) -> Option<usize> {
        let index = match expr.call() {
            Some(call) => {
                let role = [("getOperand", Role::Operand), ("getResult", Role::Result)]
                    .into_iter()
                    .find(|it| it.0 == call.name)?
                    .1;
                let position = usize::try_from(call.arguments.first()?.int()?).ok()?;
                let of_role = (0..self.fields.len()).filter(|&index| self.fields[index].role == role);
                of_role.take_while(|&index| self.fields[index].arity == Arity::One).nth(position)?
            }
            None => self.find(expr.name()?.strip_prefix('$')?)?,
        };
        Some(index)
            .filter(|&index| self.fields[index].arity == Arity::One && self.fields[index].role.is_value())
    }

    /// The field whose type `expr` is, and whether it is rather the element type of that.
    fn type_of(&self, expr: &Expr) -> Option<(usize, bool)> {
        let call = expr.call()?;
        match (call.object, call.name, call.arguments) {
            (Some(value), "getType", []) => Some((self.value(value)?, false)),
            (None, "getElementTypeOrSelf", [of]) => {
                Some((self.value(of).or_else(|| Some(self.type_of(of)?.0))?, true))
            }
            _ => None,
        }
    }

    /// A condition on two fields, or on how many there are. Tells whether it now holds.
    fn comparison(&mut self, expr: &Expr) -> bool {
        let Kind::Binary(operator, left, right) = &expr.kind else { return expr.name() == Some("true") };
        let counted = match left.call().map(|call| call.name) {
            Some("getNumOperands") => Some(Role::Operand),
            Some("getNumResults") => Some(Role::Result),
            _ => None,
        };
        match (*operator, counted, self.type_of(left), self.type_of(right)) {
            (">", Some(role), ..) => right.int().is_some_and(|least| {
                self.of_role(role).filter(|it| it.arity == Arity::One).count() as i128 > least
            }),
            ("==", _, Some((one, false)), Some((other, false))) => self.tie(one, Tie::SameType, other),
            ("==", _, Some((one, true)), Some((other, true))) => self.tie(one, Tie::SameElementType, other),
            _ => false,
        }
    }
}

impl<'a> Importer<'a> {
    pub(super) fn add_relations(&mut self, draft: &mut Draft<'a>) {
        let mut predicates: Vec<Record> =
            draft.listed.iter().copied().filter(|it| it.is("PredTrait")).collect();
        // A rule that holds one way has no choice of field. Of two that undo each other, the format needs the one that
        // gives a type which it doesn't print.
        let format = draft.record.text("assemblyFormat");
        let is_printed = |name: &str| format.contains(&format!("type(${name})"));
        predicates.sort_by_key(|it| (!it.is("TypesMatchWith"), is_printed(it.text("rhs"))));
        for predicate in predicates {
            let holds = match MATCHES.iter().find(|(class, ..)| predicate.is(class)) {
                Some(&(_, tie, _)) => draft.all_match(tie, &predicate.texts("values")),
                None if predicate.is("TypesMatchWith") => self.types_match_with(draft, predicate).is_some(),
                None if predicate.is("ShapedTypeMatchesElementCountAndTypes") => {
                    self.one_for_each_element(draft, predicate).is_some()
                }
                None => self.conjunction(draft, predicate),
            };
            if !holds {
                let todo = if predicate.is("TypesMatchWith") { Todo::Inference } else { Todo::Verifier };
                let how = match predicate.text("transformer") {
                    "" => String::new(),
                    code => format!(
                        " The type of `{}` is `{code}` of `{}`'s.",
                        predicate.text("rhs"),
                        predicate.text("lhs")
                    ),
                };
                draft.todo(
                    todo,
                    &format!("C++ checks this: {}.{how}", predicate.text("summary").trim_end_matches('.')),
                );
            }
        }
    }

    fn types_match_with(&mut self, draft: &mut Draft<'a>, record: Record<'a>) -> Option<()> {
        let source = draft.find(record.text("lhs"))?;
        let field = draft.find(record.text("rhs"))?;
        let comparison = record.record("predicate")?.text("predExpr");
        let is_ranged = comparison.starts_with("(llvm::equal(");
        let is_equality = comparison.starts_with("(std::equal_to<>()(")
            || (record.is("OptionalTypesMatchWith") && comparison.contains("|| std::equal_to<>()("));
        let transformer = Expr::parse(record.text("transformer"));
        if draft.is_list(source) {
            return (is_ranged
                && transformer.name() == Some("$_self")
                && draft.infer_from_list(&[source, field]))
            .then_some(());
        }
        let (code, output) = match draft.is_list(field) {
            true if is_ranged => (self.types_code(&transformer)?, "Vec<Type>"),
            false if is_equality => (self.type_code(&transformer)?, "Type"),
            _ => return None,
        };
        let function = match code.as_str() {
            "ty" => return draft.tie(source, Tie::SameType, field).then_some(()),
            "ty.element_type_or_self(cx)" => Path::odessa("constraints::element_type"),
            _ => {
                let wanted = format!("{}_type", draft.fields[field].rust_name.trim_end_matches('_'));
                let module = self.current().module;
                self.helper(format!("fn {module:?} {code}"), (module, &wanted), Section::Functions, |name| {
                    let parameters =
                        format!("{}: &Context, {}: Type", parameter("cx", &code), parameter("ty", &code));
                    format!("fn {name}({parameters}) -> Option<{output}> {{\n    {}\n}}\n", in_option(&code))
                })
            }
        };
        let option = format!("computed = {function}({})", names::identifier(&draft.fields[source].rust_name));
        draft.relate(field, Relation { tie: Tie::Computed, source }, option).then_some(())
    }

    /// A list has a value for each element of a shaped type.
    fn one_for_each_element(&mut self, draft: &mut Draft<'a>, record: Record<'a>) -> Option<()> {
        let source = draft.find(record.text("shaped")).filter(|&source| !draft.is_list(source))?;
        let field = draft.find(record.text("elements")).filter(|&field| draft.is_list(field))?;
        let module = self.current().module;
        let function = self.helper(
            format!("elements {module:?}"),
            (module, "element_types"),
            Section::Functions,
            |name| {
                format!(
                    "fn {name}(cx: &Context, ty: Type) -> Option<Vec<Type>> {{
    // The bound keeps a short text from asking for gigabytes.
    let count = ty.element_count(cx).filter(|&count| count <= 1 << 22)?;
    Some(vec![ty.element_type(cx)?; count as usize])
}}\n"
                )
            },
        );
        let option = format!("computed = {function}({})", names::identifier(&draft.fields[source].rust_name));
        draft.relate(field, Relation { tie: Tie::Computed, source }, option).then_some(())
    }

    /// Takes what it can from the terms of any other predicate, and tells whether that was all.
    fn conjunction(&mut self, draft: &mut Draft<'a>, record: Record<'a>) -> bool {
        const MAX_TERMS: usize = 1000;
        let mut pending = Vec::from_iter(record.record("predicate"));
        let mut is_whole = true;
        for _ in 0..MAX_TERMS {
            let Some(term) = pending.pop() else { return is_whole };
            let children = term.records("children");
            let narrowed = draft
                .type_of(&Expr::parse(term.text("replacement")))
                .filter(|_| term.text("pattern") == "$_self");
            match (narrowed, &children[..]) {
                _ if term.is("And") => pending.extend(children.iter().rev()),
                (Some((index, is_element)), &[child]) => {
                    let rule = self.predicate(child, Sort::Type, 0);
                    let rule = if is_element { rule.at(&[Step::ElementOrSelf]) } else { rule };
                    let field = &mut draft.fields[index];
                    field.constraint = Constraint::all(vec![field.constraint.clone(), rule]);
                }
                _ => is_whole &= draft.comparison(&Expr::parse(term.text("predExpr"))),
            }
        }
        false
    }
}
