//! The cases of an enum or a set of flags.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Attribute, BinOp, Expr, Fields, Lit, LitStr, Path, Variant};

use crate::errors::{Errors, suggestion};
use crate::options::{self, options};
use crate::syntax::{peel, plain_name, reject_cfg, snake_case, spelling};

options! {
    /// Those of `#[case(..)]`.
    struct CaseOptions {
        name: LitStr,
        aliases: Vec<LitStr>,
        group: Vec<Path>,
    }
}

pub struct Case {
    pub attrs: Vec<Attribute>,
    pub ident: Ident,
    pub keyword: String,
    /// Other keywords that are read as it.
    pub aliases: Vec<String>,
    pub value: u64,
}

/// Reads and checks `variants`, whose values must fit in `width` bits, and takes out their helper attributes.
pub fn cases<'a>(
    variants: impl Iterator<Item = &'a mut Variant>,
    is_flags: bool,
    width: u32,
    errors: &mut Errors,
) -> Vec<Case> {
    let mut reader = Reader { cases: Vec::new(), is_flags, width, next: Some(u64::from(is_flags)), errors };
    variants.for_each(|variant| reader.add(variant));
    reader.cases
}

struct Reader<'a> {
    cases: Vec<Case>,
    is_flags: bool,
    width: u32,
    /// The value of a case that gives none.
    next: Option<u64>,
    errors: &'a mut Errors,
}

impl Reader<'_> {
    fn add(&mut self, variant: &mut Variant) {
        reject_cfg(&mut variant.attrs, "case", self.errors);
        let mut reader = options::Reader::of_helper("case", &mut variant.attrs, self.errors);
        if !self.is_flags {
            reader.exclude(&["group"]);
        }
        let options: CaseOptions = reader.finish();
        let rename = options.name.value;
        if !matches!(variant.fields, Fields::Unit) {
            self.errors
                .at(&variant.fields, "a case holds no data; for that, declare a struct with `#[attr_def]`");
        }

        let ident = variant.ident.clone();
        let keyword = rename.as_ref().map_or_else(|| snake_case(&plain_name(&ident)), LitStr::value);
        if let Some(earlier) = self.cases.iter().find(|case| case.keyword == keyword) {
            let place = rename.map_or_else(|| ident.to_token_stream(), ToTokens::into_token_stream);
            let message = format!(
                "`{}` is spelt `{keyword}` too; respell one with `#[case(name = \"..\")]`",
                earlier.ident
            );
            self.errors.at(place, message);
        }
        let value = match &options.group.value {
            Some(members) => self.group_value(members, variant),
            None => self.own_value(variant),
        };
        let value = value.filter(|&value| self.check_value(variant, value));
        let value = value.unwrap_or_else(|| free_value(&self.cases));
        let aliases = options.aliases.value.iter().flatten().map(LitStr::value).collect();
        self.cases.push(Case { attrs: variant.attrs.clone(), ident, keyword, aliases, value });
    }

    fn own_value(&mut self, variant: &Variant) -> Option<u64> {
        let value = match &variant.discriminant {
            None if self.is_flags && variant.ident == "None" => return Some(0),
            None => self
                .next
                .or_else(|| self.fail(&variant.ident, "this case's value would not fit in 64 bits".into())),
            Some((_, expr)) => evaluate(expr).or_else(|| {
                self.fail(
                    expr,
                    "a case's value is a number that is not negative, such as `4` or `1 << 2`".into(),
                )
            }),
        }?;
        if self.is_flags && value.count_ones() > 1 {
            let message = format!(
                "the flag `{}` is {value}, which is not one bit; give it a power of two, or name a set of flags with \
                 `#[case(group = [..])]`",
                variant.ident
            );
            return self.fail(&value_tokens(variant), message);
        }
        self.next =
            if self.is_flags { value.checked_mul(2).map(|next| next.max(1)) } else { value.checked_add(1) };
        Some(value)
    }

    fn group_value(&mut self, members: &[Path], variant: &Variant) -> Option<u64> {
        if let Some((_, expr)) = &variant.discriminant {
            return self.fail(expr, "a group's value follows from its members; remove this".into());
        }
        members.iter().try_fold(0, |bits, member| {
            let found =
                self.cases.iter().find(|case| member.is_ident(&case.ident)).map(|case| bits | case.value);
            found.or_else(|| {
                let name = spelling(member);
                let earlier: Vec<_> = self.cases.iter().map(|case| case.ident.to_string()).collect();
                let help = suggestion(&name, "earlier flags", earlier.iter().map(String::as_str));
                self.fail(member, format!("no flag `{name}` comes before this group; {help}"))
            })
        })
    }

    fn check_value(&mut self, variant: &Variant, value: u64) -> bool {
        let message = match self.cases.iter().find(|case| case.value == value) {
            Some(earlier) => format!(
                "`{}` has the value {value}, as `{}` has; give one of them another",
                variant.ident, earlier.ident
            ),
            None if value.checked_shr(self.width).is_some_and(|high| high != 0) => {
                format!("{value} does not fit in the enum's {} bits; use `int = i64`", self.width)
            }
            None => return true,
        };
        self.errors.at(value_tokens(variant), message);
        false
    }

    fn fail(&mut self, place: &impl ToTokens, message: String) -> Option<u64> {
        self.errors.at(place, message);
        None
    }
}

/// A value for a case whose own was reported. It is far from those that later cases are likely to have.
fn free_value(cases: &[Case]) -> u64 {
    (0x7654_3210..).find(|&value| cases.iter().all(|case| case.value != value)).unwrap_or_default()
}

fn value_tokens(variant: &Variant) -> proc_macro2::TokenStream {
    variant
        .discriminant
        .as_ref()
        .map_or_else(|| variant.ident.to_token_stream(), |(_, expr)| expr.to_token_stream())
}

fn evaluate(expr: &Expr) -> Option<u64> {
    match peel(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Binary(binary) => {
            let left = evaluate(&binary.left)?;
            let right = evaluate(&binary.right)?;
            match binary.op {
                BinOp::Shl(_) => left.checked_mul(1_u64.checked_shl(right.try_into().ok()?)?),
                BinOp::BitOr(_) => Some(left | right),
                _ => None,
            }
        }
        _ => None,
    }
}
