//! Parses a program by recursive descent, and builds its ops on the way.
//!
//! ```text
//! program    = { "def" name "(" [ name { "," name } ] ")" "=" expression }
//! expression = "let" name "=" expression "in" expression
//!            | "if" expression "then" expression "else" expression
//!            | operand { ("<" | "+" | "*") operand }
//! operand    = number | name | name "(" [ expression { "," expression } ] ")" | "(" expression ")"
//! ```
//!
//! Each op gets the range of its expression as its location. So types and calls need no checks here: the verifier's
//! errors point at the source.

use std::ops::Range;

use odessa::error;
use odessa::prelude::*;
use odessa::text::Source;
use odessa_dialects::func::{CallOp, FuncOp, ReturnOp};

use crate::dialect::{AddOp, IfOp, LessOp, MulOp, NumberOp};
use crate::lexer;

/// From the weakest to the strongest.
const OPERATORS: [&str; 3] = ["<", "+", "*"];
const MAX_DEPTH: usize = 100;

pub fn parse(source: &Source, ir: &mut Ir) -> Result<ModuleOp> {
    let module = ModuleOp::new(ir);
    let end = InsertPoint::End(module.body_block(ir));
    let cx = ir.context().clone();
    let tokens = lexer::tokens(source.text());
    let mut parser = Parser { cx: &cx, source, tokens, next: 0, variables: Vec::new(), depth: 0 };
    while !parser.peek().is_empty() {
        parser.function(&mut Builder::new(ir, end))?;
    }
    Ok(module)
}

struct Parser<'a> {
    cx: &'a Context,
    source: &'a Source,
    tokens: Vec<Range<usize>>,
    /// The index of the next token.
    next: usize,
    /// Those in scope, the innermost last.
    variables: Vec<(&'a str, Value)>,
    depth: usize,
}

/// The grammar.
impl<'a> Parser<'a> {
    fn function(&mut self, b: &mut Builder) -> Result {
        self.expect("def")?;
        let name = self.name()?;
        let location = self.since(self.next - 1);
        let parameters = self.list(Self::name)?;
        self.expect("=")?;

        let inputs = vec![Type::I64; parameters.len()];
        let signature = Type::function(b, inputs.clone(), [Type::I64]);
        let function = FuncOp::build(name, signature).body_with(&inputs, |b, arguments| {
            self.variables.clear();
            for (name, &argument) in parameters.into_iter().zip(arguments) {
                self.define(b, name, argument);
            }
            let start = self.next;
            let result = self.expression(b)?;
            b.create(ReturnOp::build([result]).at(self.since(start))).map(drop)
        });
        b.create(function.at(location)).map(drop)
    }

    fn expression(&mut self, b: &mut Builder) -> Result<Value> {
        let start = self.next;
        if self.depth == MAX_DEPTH {
            return Err(self.error(message!("expressions nest more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let value = if self.eat("let") {
            let name = self.name()?;
            self.expect("=")?;
            let bound = self.expression(b)?;
            self.expect("in")?;
            self.define(b, name, bound);
            let value = self.expression(b)?;
            self.variables.pop();
            value
        } else if self.eat("if") {
            let condition = self.expression(b)?;
            self.expect("then")?;
            let yes = self.expression(b)?;
            self.expect("else")?;
            let no = self.expression(b)?;
            b.value(IfOp::build(condition, yes, no).at(self.since(start)))?
        } else {
            self.operation(b, &OPERATORS)?
        };
        self.depth -= 1;
        Ok(value)
    }

    /// Operands with any of `operators` between them.
    fn operation(&mut self, b: &mut Builder, operators: &[&str]) -> Result<Value> {
        let Some((&weakest, stronger)) = operators.split_first() else { return self.operand(b) };
        let start = self.next;
        let mut lhs = self.operation(b, stronger)?;
        while self.eat(weakest) {
            let rhs = self.operation(b, stronger)?;
            let location = self.since(start);
            lhs = match weakest {
                "<" => b.value(LessOp::build(lhs, rhs).at(location)),
                "+" => b.value(AddOp::build(lhs, rhs).at(location)),
                _ => b.value(MulOp::build(lhs, rhs).at(location)),
            }?;
        }
        Ok(lhs)
    }

    fn operand(&mut self, b: &mut Builder) -> Result<Value> {
        let start = self.next;
        if self.eat("(") {
            let value = self.expression(b)?;
            return self.expect(")").map(|()| value);
        }
        if self.peek().starts_with(|first: char| first.is_ascii_digit()) {
            let number: i64 = self.peek().parse().map_err(|_| self.error("expected a 64-bit integer"))?;
            self.next += 1;
            return b.value(NumberOp::build(number).at(self.since(start)));
        }
        let name = self.name().map_err(|_| self.error("expected an expression"))?;
        if self.peek() == "(" {
            let arguments = self.list(|parser| parser.expression(b))?;
            return b.value(CallOp::build(name, arguments).results([Type::I64]).at(self.since(start)));
        }
        match self.variables.iter().rfind(|(known, _)| *known == name) {
            Some(&(_, value)) => Ok(value),
            None => Err(error!("there is no variable '{name}'").at(self.since(start))),
        }
    }

    fn define(&mut self, ir: &mut Ir, name: &'a str, value: Value) {
        value.set_given_name(ir, name);
        self.variables.push((name, value));
    }
}

/// Tokens.
impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        &self.source.text()[self.tokens[self.next].clone()]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.error(message!("expected '{token}'"))) }
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.peek();
        if !name.starts_with(char::is_alphabetic) {
            return Err(self.error("expected a name"));
        }
        self.next += 1;
        Ok(name)
    }

    /// `(a, b, c)`.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The location of the tokens that have been read, from the one at `start` on.
    fn since(&self, start: usize) -> Location {
        self.source.location(self.cx, self.tokens[start].start..self.tokens[self.next - 1].end)
    }

    /// An error at the next token.
    fn error(&self, message: impl Into<odessa::Message>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.location(self.cx, self.tokens[self.next].clone()))
    }
}
