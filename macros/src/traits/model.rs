//! A trait's or an interface's declaration.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Expr, Generics, ItemTrait, Path, Visibility};

use super::fields;
use super::methods::Interface;
use crate::chain::{SameType, Stage, Subject};
use crate::errors::Errors;
use crate::field::Role;
use crate::item::Struct;
use crate::op::model::Field;
use crate::options::{Count, Flag, Given, Reader, options};

options! {
    struct TraitOptions {
        requires: Vec<Path>,
        excludes: Vec<Path>,
        group: Vec<Path>,
        verify: Path,
        verify_structure: Path,
        verify_regions: Path,
        verify_uses: Path,
        operands: Count,
        results: Count,
        regions: Count,
        successors: Count,
        has_regions: Flag,
        allows_successors: Flag,
        same_type: Ident,
        data: Expr,
    }
}

const ONLY_OF_OPS: &[&str] = &[
    "verify_structure",
    "verify_regions",
    "verify_uses",
    "operands",
    "results",
    "regions",
    "successors",
    "has_regions",
    "allows_successors",
    "same_type",
    "data",
];

/// The macro that declares a trait.
#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    OpTrait,
    TypeTrait,
    AttrTrait,
    Interface,
}

impl Macro {
    pub const ALL: [Self; 4] = [Self::OpTrait, Self::TypeTrait, Self::AttrTrait, Self::Interface];

    fn name(self) -> &'static str {
        match self {
            Self::OpTrait => "op_trait",
            Self::TypeTrait => "type_trait",
            Self::AttrTrait => "attr_trait",
            Self::Interface => "interface",
        }
    }
}

/// The item that a trait is declared on.
pub enum Body {
    Marker(Struct),
    Fields(Struct, Vec<Field>),
    Methods(Box<Interface>),
}

pub struct TraitDecl {
    pub rt: TokenStream,
    pub subject: Subject,
    pub body: Body,
    pub requires: Vec<Path>,
    pub excludes: Vec<Path>,
    pub group: Vec<Path>,
    /// In the order of their stages.
    pub verifiers: Vec<Verifier>,
    pub counts: Vec<(Role, Count)>,
    pub has_regions: bool,
    pub allows_successors: bool,
    pub same_type: Option<SameType>,
    pub data: Option<Expr>,
}

pub struct Verifier {
    pub stage: Stage,
    pub key: Ident,
    pub function: Path,
}

impl TraitDecl {
    pub fn parse(
        which: Macro,
        arguments: TokenStream,
        item: TokenStream,
        errors: &mut Errors,
    ) -> Option<Self> {
        let mut reader = Reader::new(which.name(), arguments, errors);
        let subject = match which {
            Macro::OpTrait => Subject::Op,
            Macro::TypeTrait => Subject::Type,
            Macro::AttrTrait => Subject::Attribute,
            Macro::Interface => {
                reader.exclude(&["group", "data"]);
                let subjects: Vec<_> =
                    ["Op", "Type", "Attribute", "Dialect"].into_iter().zip(Subject::ALL).collect();
                reader.take::<Ident>("on").choose(&subjects, reader.errors).unwrap_or_default()
            }
        };
        if subject != Subject::Op {
            reader.exclude(ONLY_OF_OPS);
        }
        if subject == Subject::Dialect {
            reader.exclude(&["verify"]);
        }
        let body = Body::parse(which, subject, item, reader.errors)?;
        let rt = reader.runtime();
        let options: TraitOptions = reader.finish();

        let verifier = |(stage, given): (Stage, Given<Path>)| {
            Some(Verifier { stage, key: given.key?, function: given.value? })
        };
        let verifiers =
            [options.verify_structure, options.verify, options.verify_regions, options.verify_uses];
        let counts = [
            (Role::Operand, options.operands.value),
            (Role::Result, options.results.value),
            (Role::Region, options.regions.value),
            (Role::Successor, options.successors.value),
        ];
        Some(Self {
            rt,
            subject,
            body,
            requires: bare_paths(options.requires, errors),
            excludes: bare_paths(options.excludes, errors),
            group: options.group.value.unwrap_or_default(),
            verifiers: Stage::ALL.into_iter().zip(verifiers).filter_map(verifier).collect(),
            counts: counts.into_iter().filter_map(|(role, count)| Some((role, count?))).collect(),
            has_regions: options.has_regions.is_set(),
            allows_successors: options.allows_successors.is_set(),
            same_type: options
                .same_type
                .choose(&[("operands", SameType::Operands), ("all", SameType::All)], errors),
            data: options.data.value,
        })
    }

    fn header(&self) -> (&[Attribute], &Visibility, &Ident, &Generics) {
        match &self.body {
            Body::Marker(item) | Body::Fields(item, _) => {
                (&item.attrs, &item.vis, &item.name, &item.generics)
            }
            Body::Methods(interface) => {
                let item = &interface.item;
                (&item.attrs, &item.vis, &item.ident, &item.generics)
            }
        }
    }

    pub fn attrs(&self) -> &[Attribute] {
        self.header().0
    }

    pub fn vis(&self) -> &Visibility {
        self.header().1
    }

    pub fn name(&self) -> &Ident {
        self.header().2
    }

    pub fn generics(&self) -> &Generics {
        self.header().3
    }

    /// Whether it only names other traits, so that listing those is as good as listing it.
    pub fn is_plain_group(&self) -> bool {
        let has_facts =
            self.has_regions || self.allows_successors || self.same_type.is_some() || self.data.is_some();
        let has_rules = !(self.verifiers.is_empty() && self.counts.is_empty() && self.excludes.is_empty());
        !self.group.is_empty() && !has_facts && !has_rules && self.requires.is_empty()
    }
}

impl Body {
    fn parse(which: Macro, subject: Subject, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        if let Ok(item) = syn::parse2::<ItemTrait>(item.clone()) {
            if which != Macro::Interface {
                let message = format!(
                    "`#[{}]` goes on a unit struct; for a trait with methods, use `#[interface]`",
                    which.name()
                );
                errors.at(item.trait_token, message);
            }
            return Some(Self::Methods(Box::new(Interface::new(item, subject, errors))));
        }
        let mut item = Struct::parse(which.name(), item, errors)?;
        if which != Macro::Interface {
            item.reject_fields(which.name(), errors);
            if let Some(lifetime) = item.generics.lifetimes().next() {
                errors.at(
                    lifetime,
                    "a trait takes types and constants as parameters, not lifetimes; remove it",
                );
                item.generics = Generics::default();
            }
            return Some(Self::Marker(item));
        }
        item.reject_generics("interface", errors);
        item.generics = Generics::default();
        if subject != Subject::Op {
            let noun = subject.noun();
            errors.at(
                &item.name,
                format!("only ops have fields to ask for; put an interface of {noun}s on a trait"),
            );
            return Some(Self::Marker(item));
        }
        let fields = fields::parse(&mut item, errors);
        Some(Self::Fields(item, fields))
    }
}

/// A list of traits in which generic arguments would mean nothing.
fn bare_paths(given: Given<Vec<Path>>, errors: &mut Errors) -> Vec<Path> {
    let (Some(key), Some(paths)) = (given.key, given.value) else { return Vec::new() };
    for segment in paths.iter().flat_map(|path| &path.segments).filter(|segment| !segment.arguments.is_none())
    {
        let name = &segment.ident;
        errors.at(
            &segment.arguments,
            format!("`{key}` means `{name}` with any arguments; write just `{name}`"),
        );
    }
    paths
}
