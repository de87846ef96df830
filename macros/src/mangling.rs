//! Tests that no declaration, however mangled, makes a macro panic or go silent.

use proc_macro2::{Group, Literal, TokenStream, TokenTree};

use crate::data::Kind;
use crate::traits::Macro;
use crate::{attach, attribute, data_attribute, dialect, enums, op, pass, pattern, trait_attribute};

type Expand = fn(TokenStream, TokenStream) -> TokenStream;

/// A macro, and the arguments and the item of a valid use of it.
const SEEDS: &[(Expand, &str, &str)] = &[
    (
        |a, i| attribute(dialect::expand, a, i),
        r#"name = "d", depends = [A], traits = [B], allow_unknown_ops"#,
        "pub struct D;",
    ),
    (
        |a, i| attribute(pass::expand, a, i),
        r#"name = "my-pass", on = FuncOp"#,
        "pub struct P { #[option(default = 4)] factor: u32, names: Vec<String> }",
    ),
    (
        |a, i| attribute(pattern::expand, a, i),
        "set = [A, B], benefit = 2",
        "fn f(op: AddOp, converted: AddOpAdaptor, rw: &mut Rewriter) -> Rewrite { Ok(()) }",
    ),
    (
        |a, i| attribute(op::expand, a, i),
        r#"dialect = D, name = "x", traits = [A, B<C>], verify = Self::f, infer = g::<A, B>, format = "$a (`,` $b^ `:`
           type($b)):(`e`)? oilist(`k` $flag | `n` $n) custom<C>($l, ref($a), type($l), \"'é'\") $r `[` $s `]` attr-dict
           qualified(type($a)) ` ` functional-type($v, results) $v""#,
        r#"pub struct X { #[doc = "a"] a: Operand<T>, #[field(same_type = a, reads = R)] b: Option<Operand>, v: Vec<Operand>,
           #[field(segments = "z")] l: Vec<Vec<Operand>>, flag: Attr<UnitAttr>, #[field(name = "N", default = -1)] n: Attr<I>,
           #[field(blocks = 0..=1)] r: Region, s: Vec<Successor>, #[field(computed = f(a), hint = "h")] r#type: OpResult }"#,
    ),
    (
        |a, i| trait_attribute(Macro::OpTrait, a, i),
        "requires = [A], group = [B<P>], regions = 1.., same_type = all, data = X(1)",
        "struct T<P: Q, const N: usize>;",
    ),
    (
        |a, i| trait_attribute(Macro::Interface, a, i),
        "verify = f",
        "struct I { a: Operand<T>, b: Option<Attr<U>> }",
    ),
    (
        |a, i| trait_attribute(Macro::Interface, a, i),
        "on = Op",
        "trait I { fn f<'a>(&self, (x, y): (A, &'a B)) -> &'a C; fn g(&self) {} }",
    ),
    (
        |a, i| attribute(attach::expand, a, i),
        "crate = a::b",
        "impl I for a::X { fn f(&self, x: u8) -> u8 { x } }",
    ),
    (
        |a, i| data_attribute(Kind::Attribute, a, i),
        r#"dialect = D, name = "a", alias = "x", format = "`<` struct($a) (`,` $b^):(`n`)? custom<C>($c, ref($t)) `>`""#,
        "struct A { #[field(default = 1)] a: u8, b: Vec<B>, c: Option<C>, #[field(self_type)] t: Type }",
    ),
    (
        |a, i| data_attribute(Kind::Param, a, i),
        r#"format = "params""#,
        "struct P { a: Option<u8>, b: Vec<P> }",
    ),
    (
        |a, i| attribute(enums::expand, a, i),
        r#"dialect = D, name = "e", flags, separator = ",""#,
        r#"enum E { None, A = 1 << 62, #[case(name = "b")] B, #[case(group = [A, B])] C }"#,
    ),
];

/// A xorshift generator, so that each run tries the same declarations.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }

    /// Drops, repeats, swaps or overwrites one of `items`.
    fn disturb<T: Clone>(&mut self, items: &mut Vec<T>) {
        let one = self.below(items.len());
        let other = self.below(items.len());
        match self.below(4) {
            0 => drop(items.remove(one)),
            1 => items.insert(one, items[other].clone()),
            2 => items.swap(one, other),
            _ => items[one] = items[other].clone(),
        }
    }

    /// Changes one token, or a word or a letter of a string.
    fn mangle(&mut self, tokens: TokenStream) -> TokenStream {
        let mut tokens: Vec<_> = tokens.into_iter().collect();
        if tokens.is_empty() {
            return TokenStream::new();
        }
        // Longer tokens hold more that can go wrong.
        let at =
            (0..6).map(|_| self.below(tokens.len())).max_by_key(|&at| tokens[at].to_string().len()).unwrap();
        let text = syn::parse2::<syn::LitStr>(tokens[at].clone().into()).map(|text| text.value());
        match (&tokens[at], text) {
            _ if self.below(4) == 0 => self.disturb(&mut tokens),
            (TokenTree::Group(group), _) => {
                tokens[at] = Group::new(group.delimiter(), self.mangle(group.stream())).into()
            }
            (_, Ok(text)) if !text.is_empty() => {
                let by_letter = self.below(2) == 0;
                let mut pieces: Vec<_> = text.split_inclusive(|letter| by_letter || letter == ' ').collect();
                self.disturb(&mut pieces);
                tokens[at] = Literal::string(&pieces.concat()).into();
            }
            _ => self.disturb(&mut tokens),
        }
        tokens.into_iter().collect()
    }
}

#[test]
fn a_mangled_declaration_gives_an_error_or_valid_rust() {
    let mut random = Random(0x9E37_79B9_7F4A_7C15);
    for (expand, arguments, item) in SEEDS {
        let seed: [TokenStream; 2] = [arguments, item].map(|text| text.parse().unwrap());
        let [arguments, item] = seed.clone();
        let output = expand(arguments, item).to_string();
        assert!(!output.starts_with(":: core :: compile_error"), "{output}");
        for _ in 0..250 {
            let mut input = seed.clone();
            for _ in 0..=random.below(2) {
                let part = &mut input[random.below(2)];
                *part = random.mangle(part.clone());
            }
            let [arguments, item] = input.clone();
            let output = expand(arguments, item);
            let is_sound = output.to_string().starts_with(":: core :: compile_error")
                || syn::parse2::<syn::File>(output).is_ok();
            assert!(is_sound, "#[..({})] {}", input[0], input[1]);
        }
    }
}

#[test]
fn a_deep_format_is_refused() {
    let format = "(".repeat(100_000);
    let output = attribute(
        op::expand,
        quote::quote!(dialect = D, name = "x", format = #format),
        quote::quote!(
            struct X;
        ),
    );
    assert!(output.to_string().contains("the format nests more than 32 levels deep"));
}
