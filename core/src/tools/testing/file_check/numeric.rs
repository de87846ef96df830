//! Numeric blocks: `[[#%x, NAME: == expression]]`, of which every part may be left out.

use num_bigint::{BigInt, Sign};

use super::variables::split_name;
use super::{Fault, Variables};

/// Parsing and evaluating recurse once for each operand at most.
const MAX_OPERANDS: usize = 256;

pub(super) struct NumericBlock {
    pub defines: Option<String>,
    pub format: Format,
    /// What the number must equal. Without it any number matches.
    pub expression: Option<Expression>,
}

/// How a number is written, as in `%#.8x`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Format {
    notation: Notation,
    /// The least number of digits.
    precision: u8,
    has_hex_prefix: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Notation {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

pub(super) enum Expression {
    Literal(BigInt),
    Variable(String),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
}

impl NumericBlock {
    /// `text` is what stands between `[[#` and `]]`.
    pub fn parse(text: &str, line: Option<usize>, variables: &mut Variables) -> Result<NumericBlock, Fault> {
        let (specifier, text) = match text.split_once(',') {
            // A comma after a parenthesis parts the arguments of a call.
            Some((specifier, rest)) if !specifier.contains('(') => {
                (Specifier::parse(specifier.trim())?, rest)
            }
            _ => (Specifier::default(), text),
        };
        let (defines, text) = match text.split_once(':') {
            Some((name, rest)) => (Some(name.trim()), rest),
            None => (None, text),
        };
        let mut reader = Reader { rest: text, line, variables, formats: Vec::new(), operands: 0 };
        let expression = reader.constraint()?;
        let format = specifier.resolve(&reader.formats)?;
        if let Some(name) = defines {
            let Some((name, "")) = split_name(name) else {
                return Err(Fault::Invalid(format!(
                    "expected the name of a numeric variable, found '{name}'"
                )));
            };
            variables.declare_number(name, format, line)?;
        }
        Ok(NumericBlock { defines: defines.map(String::from), format, expression })
    }

    /// The older `[[@LINE]]`, `[[@LINE+1]]` and `[[@LINE-1]]`, which allow no spaces.
    pub fn parse_line_offset(text: &str, line: Option<usize>) -> Result<NumericBlock, Fault> {
        let offset = match text.strip_prefix("@LINE") {
            Some("") => Some(0),
            Some(offset) if offset.starts_with(['+', '-']) => offset.parse::<i64>().ok(),
            _ => None,
        };
        let offset =
            offset.ok_or_else(|| Fault::Invalid(format!("expected '@LINE' or '@LINE+N', found '{text}'")))?;
        let expression = Some(Expression::Literal(line_number(line)? + offset));
        Ok(NumericBlock { defines: None, format: Format::default(), expression })
    }
}

fn line_number(line: Option<usize>) -> Result<BigInt, Fault> {
    line.map(BigInt::from).ok_or_else(|| Fault::invalid("the command line has no '@LINE'"))
}

/// A format as it is written, where the notation may be left to the variables.
#[derive(Default)]
struct Specifier {
    notation: Option<Notation>,
    precision: u8,
    has_hex_prefix: bool,
}

impl Specifier {
    fn parse(written: &str) -> Result<Specifier, Fault> {
        let malformed =
            || Fault::Invalid(format!("expected a format such as '%d' or '%#.8x', found '{written}'"));
        let text = written.strip_prefix('%').ok_or_else(malformed)?;
        let has_hex_prefix = text.starts_with('#');
        let mut text = &text[usize::from(has_hex_prefix)..];
        let mut precision = 0;
        if let Some(digits) = text.strip_prefix('.') {
            text = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
            precision = digits[..digits.len() - text.len()].parse().map_err(|_| malformed())?;
        }
        let notation = match text {
            "x" => Some(Notation::LowerHex),
            "X" => Some(Notation::UpperHex),
            "u" if !has_hex_prefix => Some(Notation::Unsigned),
            "d" if !has_hex_prefix => Some(Notation::Signed),
            "" if !has_hex_prefix => None,
            _ => return Err(malformed()),
        };
        Ok(Specifier { notation, precision, has_hex_prefix })
    }

    /// `implied` holds the format of each variable in the expression.
    fn resolve(self, implied: &[Format]) -> Result<Format, Fault> {
        let Specifier { notation, precision, has_hex_prefix } = self;
        match (notation, implied) {
            (None, [first, rest @ ..]) if rest.iter().all(|other| other == first) => Ok(*first),
            (None, [_, ..]) => {
                Err(Fault::invalid("these variables differ in format; give one, as in '[[#%d, …]]'"))
            }
            _ => Ok(Format { notation: notation.unwrap_or_default(), precision, has_hex_prefix }),
        }
    }
}

impl Format {
    /// The regex for any number in this format.
    pub fn wildcard(self) -> String {
        let sign = if self.notation == Notation::Signed { "-?" } else { "" };
        let prefix = self.prefix();
        let letters = match self.notation {
            Notation::Unsigned | Notation::Signed => "",
            Notation::LowerHex => "a-f",
            Notation::UpperHex => "A-F",
        };
        match self.precision {
            0 => format!("{sign}{prefix}[0-9{letters}]+"),
            digits => format!("{sign}{prefix}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{digits}}}"),
        }
    }

    pub fn spell(self, value: &BigInt) -> Result<String, Fault> {
        let sign = match (value.sign(), self.notation) {
            (Sign::Minus, Notation::Signed) => "-",
            (Sign::Minus, _) => {
                return Err(Fault::Invalid(format!("{value} is negative, and needs the format '%d'")));
            }
            _ => "",
        };
        let mut digits = value.magnitude().to_str_radix(self.radix());
        if self.notation == Notation::UpperHex {
            digits.make_ascii_uppercase();
        }
        Ok(format!("{sign}{}{digits:0>width$}", self.prefix(), width = self.precision.into()))
    }

    /// The value of a text that has matched in this format.
    pub fn read(self, text: &[u8]) -> Result<BigInt, Fault> {
        let digits = text.get(self.prefix().len()..).unwrap_or_default();
        BigInt::parse_bytes(digits, self.radix()).ok_or_else(|| Fault::invalid("the match is not a number"))
    }

    fn prefix(self) -> &'static str {
        if self.has_hex_prefix { "0x" } else { "" }
    }

    fn radix(self) -> u32 {
        match self.notation {
            Notation::Unsigned | Notation::Signed => 10,
            Notation::LowerHex | Notation::UpperHex => 16,
        }
    }
}

impl Expression {
    pub fn evaluate(&self, variables: &Variables) -> Result<BigInt, Fault> {
        match self {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Variable(name) => variables.number(name).cloned(),
            Expression::Binary(operator, left, right) => {
                operator.apply(left.evaluate(variables)?, right.evaluate(variables)?)
            }
        }
    }
}

impl Operator {
    fn apply(self, left: BigInt, right: BigInt) -> Result<BigInt, Fault> {
        Ok(match self {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mul => left * right,
            Operator::Div => {
                left.checked_div(&right).ok_or_else(|| Fault::invalid("this divides by zero"))?
            }
            Operator::Max => left.max(right),
            Operator::Min => left.min(right),
        })
    }
}

struct Reader<'a, 'v> {
    rest: &'a str,
    line: Option<usize>,
    variables: &'v mut Variables,
    /// The format of each variable that has been read.
    formats: Vec<Format>,
    operands: usize,
}

impl Reader<'_, '_> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    fn expected(&self, what: &str) -> Fault {
        Fault::Invalid(format!("expected {what} in a numeric expression, found '{}'", self.rest))
    }

    /// Reads all that is left: nothing, or an expression with or without `==` before it.
    fn constraint(&mut self) -> Result<Option<Expression>, Fault> {
        if self.rest.trim().is_empty() {
            return Ok(None);
        }
        self.eat("==");
        let expression = self.sum()?;
        if self.rest.trim().is_empty() { Ok(Some(expression)) } else { Err(self.expected("'+' or '-'")) }
    }

    fn sum(&mut self) -> Result<Expression, Fault> {
        let mut sum = self.operand()?;
        loop {
            let operator = if self.eat("+") {
                Operator::Add
            } else if self.eat("-") {
                Operator::Sub
            } else {
                return Ok(sum);
            };
            sum = Expression::Binary(operator, Box::new(sum), Box::new(self.operand()?));
        }
    }

    fn operand(&mut self) -> Result<Expression, Fault> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return Err(Fault::unimplemented(format!("an expression of more than {MAX_OPERANDS} operands")));
        }
        if self.eat("(") {
            let inner = self.sum()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("@LINE") {
            self.formats.push(Format::default());
            return line_number(self.line).map(Expression::Literal);
        }
        let Some((name, rest)) = split_name(self.rest.trim_start()) else { return self.literal() };
        self.rest = rest;
        if self.eat("(") {
            return self.call(name);
        }
        self.formats.push(self.variables.use_number(name, self.line)?);
        Ok(Expression::Variable(name.into()))
    }

    /// Reads what follows `name(`.
    fn call(&mut self, name: &str) -> Result<Expression, Fault> {
        let operator = match name {
            "add" => Operator::Add,
            "sub" => Operator::Sub,
            "mul" => Operator::Mul,
            "div" => Operator::Div,
            "max" => Operator::Max,
            "min" => Operator::Min,
            _ => return Err(Fault::Invalid(format!("there is no function '{name}'"))),
        };
        let left = self.sum()?;
        self.expect(",")?;
        let right = self.sum()?;
        self.expect(")")?;
        Ok(Expression::Binary(operator, Box::new(left), Box::new(right)))
    }

    /// Reads an integer as C spells it, so a leading zero makes it octal.
    fn literal(&mut self) -> Result<Expression, Fault> {
        let is_negative = self.eat("-");
        let text = if is_negative { self.rest } else { self.rest.trim_start() };
        let (radix, text) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', b'o', ..] => (8, &text[2..]),
            [b'0', b'0'..=b'9', ..] => (8, &text[1..]),
            _ => (10, text),
        };
        let rest = text.trim_start_matches(|letter: char| letter.is_digit(radix));
        let digits = &text.as_bytes()[..text.len() - rest.len()];
        let magnitude =
            BigInt::parse_bytes(digits, radix).ok_or_else(|| self.expected("a number or a variable"))?;
        self.rest = rest;
        Ok(Expression::Literal(if is_negative { -magnitude } else { magnitude }))
    }
}
