//! Refuses a type or an attribute whose text would read back as something else.
//!
//! Only a definition whose format may be ambiguous is checked, and each of its values once.

use crate::error;
use crate::ir::{Attribute, Context, DataDef, Nested, Param, Result, Type};
use crate::text::lexer::{self, TokenKind};
use crate::text::{ParseOptions, Parser, PrintOptions, Printer, Source};

/// Prints `value`, a type or an attribute of `def`, and fails unless `parse` makes the same of that.
pub fn check_reads_back<T: Param>(
    cx: &Context,
    def: &DataDef,
    value: &T,
    print: fn(&T, &mut Printer<'_>),
    parse: &dyn Fn(&mut Parser<'_>) -> Result<T>,
) -> Result {
    let mut parsed = None;
    let text = rehearse(cx, &|p| print(value, p), &mut |p| {
        parsed = parse(p).ok().filter(|_| p.at(TokenKind::End));
    });
    let name = format!("{}.{}", (def.dialect)().name, def.name);
    let problem = match parsed {
        _ if !has_balanced_brackets(&text) => "whose brackets don't match".to_owned(),
        Some(parsed) if outline(&parsed) == outline(value) => return Ok(()),
        Some(parsed) => format!("which reads back as {parsed:?}"),
        None => "which does not read back".to_owned(),
    };
    let problem =
        error!("the format of '{name}' can't spell {value:?}: it prints `{}`, {problem}", text.trim());
    Err(problem.note(format!("the format is at {}", def.place)))
}

/// Gives `parse` what `print` writes, and returns that text.
fn rehearse(
    cx: &Context,
    print: &dyn Fn(&mut Printer<'_>),
    parse: &mut dyn FnMut(&mut Parser<'_>),
) -> String {
    let print_options = PrintOptions::default();
    let mut printer = Printer::new(cx, &print_options);
    print(&mut printer);
    let text = String::from_utf8_lossy(&printer.out).into_owned();

    let source = Source::new("<rehearsal>", text.as_str());
    let parse_options = ParseOptions::for_own_text();
    let mut parser = Parser::new(cx, &source, &parse_options);
    parser.know_resources(printer.used_resources());
    parse(&mut parser);
    text
}

/// The parser finds the end of `!dialect<…>` by its brackets alone.
fn has_balanced_brackets(body: &str) -> bool {
    let enclosed = format!("<{body} >");
    lexer::end_of_brackets(enclosed.as_bytes(), 0) == Ok(enclosed.len())
}

/// `value` with a placeholder for each type and attribute in it. Those answer for their own text, and need not come
/// back as the same handle: a `distinct` attribute is made anew.
fn outline<T: Param>(value: &T) -> T {
    let mut outline = value.clone();
    outline.map_nested(&mut |nested| match nested {
        Nested::Type(_) => Type::NONE.into(),
        Nested::Attribute(_) => Attribute::UNIT.into(),
    });
    outline
}
