//! Gives an op its format, if Odessa can use it and derive each type that it leaves out.

use super::relations::Tie;
use super::{Arity, Draft, Role};
use crate::cpp::Expr;
use crate::rust::{self, Todo, names};
use crate::translate::format::{self, OpFormat};
use crate::translate::type_code::parameter;
use crate::translate::{Importer, catalog};

impl Draft<'_> {
    /// The fields whose type would tell that of `field`, as the macros reckon them.
    fn sources(&self, field: usize) -> Vec<usize> {
        let is_implied = |index: usize| match self.fields[index].role {
            Role::Operand => self.has("SameTypeOperands") || self.has("SameOperandsAndResultType"),
            Role::Result => self.has("SameOperandsAndResultType"),
            _ => false,
        };
        let is_same =
            |one, other| self.is_tied(one, Tie::SameType, other) || self.is_tied(other, Tie::SameType, one);
        let own = &self.fields[field];
        // Only a function tells how many results there are.
        let start = match own.role == Role::Result && own.arity != Arity::One {
            true => {
                (0..self.fields.len()).filter(|&source| self.is_tied(field, Tie::Computed, source)).collect()
            }
            false => vec![field],
        };
        self.reach(start, |from, to| {
            is_same(from, to) || self.is_tied(from, Tie::Computed, to) || (is_implied(from) && is_implied(to))
        })
    }
}

impl<'a> Importer<'a> {
    pub(super) fn add_syntax(&mut self, draft: &mut Draft<'a>) {
        let text = draft.record.text("assemblyFormat");
        if text.is_empty() {
            if catalog::has_cpp_syntax(draft.record) {
                draft.todo(
                    Todo::Syntax,
                    "its syntax is in C++, so it has only the generic form; add `parse` and `print`.",
                );
            }
            return;
        }
        match self.usable_format(draft, text) {
            Ok(format) => draft.options.push(rust::format_option(&format.pieces)),
            Err(why) => {
                // A format that needs no C++ was meant to work, and may just have a mistake.
                if !why.contains("C++") {
                    self.notes.push(format!("{} has only the generic form, since {why}", draft.record.name));
                }
                draft.todo(
                    Todo::Syntax,
                    &format!("{why}, so it has only the generic form. Its format is: {text}"),
                );
            }
        }
    }

    fn usable_format(&mut self, draft: &mut Draft<'a>, text: &str) -> Result<OpFormat, String> {
        let format = format::of_op(text, &draft.fields)?;
        if draft.lists("SingleBlockImplicitTerminator")
            && !draft.has("SingleBlockImplicitTerminator")
            && draft.of_role(Role::Region).count() > 0
        {
            return Err("its implicit terminator is not among the imported ops".into());
        }
        for index in 0..draft.fields.len() {
            let field = &draft.fields[index];
            let is_inferred = field.role == Role::Result && draft.infers;
            if !field.role.is_value() || is_inferred || format.typed.contains(&index) {
                continue;
            }
            let sources = draft.sources(index);
            let is_known = |&source: &usize| {
                let field = &draft.fields[source];
                format.typed.contains(&source) || field.role == Role::Attribute || field.spelled.is_fixed
            };
            if !sources.iter().any(is_known)
                && !sources.iter().any(|&source| self.make_buildable(draft, source).is_some())
            {
                let name = &draft.fields[index].name;
                let may_be_in_cpp = draft.lists("InferTypeOpInterface")
                    || !draft.fields[index].record.text("builderCall").is_empty()
                    || draft.listed.iter().any(|listed| listed.is("TypesMatchWith"));
                return Err(match may_be_in_cpp {
                    true => format!("only C++ knows the type of `{name}`"),
                    false => format!("its format has no `type(${name})`, and nothing else tells that type"),
                });
            }
        }
        Ok(format)
    }

    /// Lets a format leave out the type of a field, if ODS says how to build it.
    fn make_buildable(&mut self, draft: &mut Draft<'a>, index: usize) -> Option<()> {
        let field = &mut draft.fields[index];
        let base =
            field.record.record("baseType").filter(|_| field.arity != Arity::One).unwrap_or(field.record);
        let builder = Expr::parse(base.text("builderCall").trim_end_matches(';'));
        let code = self.type_code(&builder).filter(|code| parameter("ty", code) == "_")?;
        let (module, name) = match base.is_anonymous() {
            true => (self.current().module, names::camel(&field.rust_name)),
            false => self.catalog.home_of_record(base.name),
        };
        field.spelled = self.buildable(&field.spelled, (module, &format!("Usual{name}")), &code);
        Some(())
    }
}
