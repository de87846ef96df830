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
use crate::options::{Count, Options};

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
        let mut options = Options::new(which.name(), arguments, errors);
        let subject = match which {
            Macro::OpTrait => Subject::Op,
            Macro::TypeTrait => Subject::Type,
            Macro::AttrTrait => Subject::Attribute,
            Macro::Interface => {
                let subjects = ["Op", "Type", "Attribute", "Dialect"].into_iter().zip(Subject::ALL);
                options.choice("on", &subjects.collect::<Vec<_>>()).unwrap_or_default()
            }
        };
        let body = Body::parse(which, subject, item, options.errors())?;
        let is_marker = which != Macro::Interface;
        let mut decl = Self {
            subject,
            body,
            requires: take_bare_paths("requires", &mut options),
            excludes: take_bare_paths("excludes", &mut options),
            group: is_marker.then(|| options.take("group")).flatten().unwrap_or_default(),
            verifiers: take_verifiers(subject, &mut options),
            counts: Vec::new(),
            allows_successors: false,
            same_type: None,
            data: None,
            rt: options.runtime(),
        };
        if subject == Subject::Op {
            let keys = [
                ("operands", Role::Operand),
                ("results", Role::Result),
                ("regions", Role::Region),
                ("successors", Role::Successor),
            ];
            decl.counts =
                keys.into_iter().filter_map(|(key, role)| Some((role, options.take(key)?))).collect();
            decl.allows_successors = options.flag("allows_successors").is_some();
            decl.same_type =
                options.choice("same_type", &[("operands", SameType::Operands), ("all", SameType::All)]);
            decl.data = is_marker.then(|| options.take("data")).flatten();
        }
        options.finish();
        Some(decl)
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
        let has_facts = self.allows_successors || self.same_type.is_some() || self.data.is_some();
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
fn take_bare_paths(key: &'static str, options: &mut Options) -> Vec<Path> {
    let paths: Vec<Path> = options.take(key).unwrap_or_default();
    for segment in paths.iter().flat_map(|path| &path.segments).filter(|segment| !segment.arguments.is_none())
    {
        let name = &segment.ident;
        let message = format!("`{key}` means `{name}` with any arguments; write just `{name}`");
        options.errors().at(&segment.arguments, message);
    }
    paths
}

fn take_verifiers(subject: Subject, options: &mut Options) -> Vec<Verifier> {
    let stages: &[Stage] = match subject {
        Subject::Op => &Stage::ALL,
        Subject::Type | Subject::Attribute => &[Stage::Op],
        Subject::Dialect => &[],
    };
    let take = |&stage: &Stage| {
        let (key, function) = (options.key(stage.option()), options.take(stage.option()));
        Some(Verifier { stage, key: key?, function: function? })
    };
    stages.iter().filter_map(take).collect()
}
