//! Affine maps and integer sets.
//!
//! A sum is made of products, and a product of operands. Each expression is simplified as it is built, as in MLIR.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::ir::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet, Result};
use crate::message;
use crate::text::lexer::{self, TokenKind};

/// The dimensions and symbols of a map or a set, by the names they were given.
#[derive(Default)]
struct Inputs<'a> {
    by_name: FxHashMap<&'a str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

/// Affine maps and sets.
impl<'a> Parser<'a> {
    /// Reads `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let inputs = self.affine_inputs()?;
        self.expect("->")?;
        let results = self.delimited("(", ")", |p| p.affine_sum(&inputs))?;
        Ok(AffineMap { dims: inputs.dims, symbols: inputs.symbols, results })
    }

    /// Reads `(d0)[s0] : (d0 <= s0)`.
    pub fn integer_set(&mut self) -> Result<IntegerSet> {
        let inputs = self.affine_inputs()?;
        self.expect(":")?;
        let constraints = self.delimited("(", ")", |p| p.affine_constraint(&inputs))?;
        Ok(IntegerSet { dims: inputs.dims, symbols: inputs.symbols, constraints })
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::default();
        let mut define = |p: &mut Self, count: &mut u32, input: fn(u32) -> AffineExpr| {
            let name = p.peek_keyword().ok_or_else(|| p.expected("the name of a dimension or a symbol"))?;
            if inputs.by_name.insert(name, input(*count)).is_some() {
                return Err(p.error(message!("'{name}' is defined twice")));
            }
            *count += 1;
            p.advance();
            Ok(())
        };
        self.delimited("(", ")", |p| define(p, &mut inputs.dims, AffineExpr::Dim))?;
        self.optional_delimited("[", "]", |p| define(p, &mut inputs.symbols, AffineExpr::Symbol))?;
        Ok(inputs)
    }

    fn affine_constraint(&mut self, inputs: &Inputs<'a>) -> Result<AffineConstraint> {
        let lhs = self.affine_sum(inputs)?;
        let comparison = self.token.kind;
        let is_comparison = [">", "<", "="].into_iter().any(|first| self.eat(first)) && self.eat("=");
        if !is_comparison {
            return Err(self.expected_here("'>=', '<=' or '=='"));
        }
        let rhs = self.affine_sum(inputs)?;
        let expr = self.within_depth(if comparison == TokenKind::Less { rhs - lhs } else { lhs - rhs })?;
        Ok(AffineConstraint { expr, is_equality: comparison == TokenKind::Equal })
    }

    fn affine_sum(&mut self, inputs: &Inputs<'a>) -> Result<AffineExpr> {
        let mut sum = self.affine_product(inputs)?;
        loop {
            let next = if self.eat_kind(TokenKind::Plus) {
                sum + self.affine_product(inputs)?
            } else if self.eat_kind(TokenKind::Minus) {
                sum - self.affine_product(inputs)?
            } else {
                return Ok(sum);
            };
            sum = self.within_depth(next)?;
        }
    }

    fn affine_product(&mut self, inputs: &Inputs<'a>) -> Result<AffineExpr> {
        use AffineOperator::{CeilDiv, FloorDiv, Mod, Mul};
        let mut lhs = self.affine_operand(inputs)?;
        loop {
            let position = self.position();
            let Some(operator) = [Mul, FloorDiv, CeilDiv, Mod].into_iter().find(|it| self.eat(it.name()))
            else {
                return Ok(lhs);
            };
            let rhs = self.affine_operand(inputs)?;
            if !(rhs.is_symbolic() || operator == Mul && lhs.is_symbolic()) {
                let side = if operator == Mul { "one side" } else { "the right side" };
                let problem =
                    message!("this is not affine: {side} of '{}' must use no dimension", operator.name());
                return Err(self.error_at(position, problem));
            }
            lhs = self.within_depth(AffineExpr::binary(operator, lhs, rhs))?;
        }
    }

    fn affine_operand(&mut self, inputs: &Inputs<'a>) -> Result<AffineExpr> {
        // A number is read with its sign, or the smallest would be out of range.
        let is_before_number =
            lexer::token_at(self.text.as_bytes(), self.token.end).kind == TokenKind::Integer;
        if !is_before_number && self.eat_kind(TokenKind::Minus) {
            return self.nested(|p| Ok(-p.affine_operand(inputs)?));
        }
        if self.eat_kind(TokenKind::LParen) {
            let inner = self.nested(|p| p.affine_sum(inputs))?;
            return self.expect(")").map(|()| inner);
        }
        if let Some(value) = self.optional_integer()? {
            return Ok(AffineExpr::Constant(value));
        }
        let name = self.peek_keyword().ok_or_else(|| self.expected_here("an affine expression"))?;
        let input = inputs.by_name.get(name).cloned();
        let input =
            input.ok_or_else(|| self.error(message!("'{name}' is not among the dimensions and symbols")))?;
        self.advance();
        Ok(input)
    }

    fn within_depth(&self, expr: AffineExpr) -> Result<AffineExpr> {
        let max = self.options.limits.affine_depth;
        if expr.depth() as usize > max {
            return Err(
                self.past_limit(message!("this affine expression is more than {max} deep"), "affine_depth")
            );
        }
        Ok(expr)
    }
}
