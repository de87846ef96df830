//! What macros know of a trait, and its form as a line of text.
//!
//! One string passes through the chain far more cheaply than a tree of tokens, which each link would match again.

use crate::field::{Arity, Role, Shape};
use crate::options::Count;

/// What a trait describes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Subject {
    #[default]
    Op,
    Type,
    Attribute,
    Dialect,
}

impl Subject {
    pub const ALL: [Self; 4] = [Self::Op, Self::Type, Self::Attribute, Self::Dialect];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Op => "op",
            Self::Type => "type",
            Self::Attribute => "attribute",
            Self::Dialect => "dialect",
        }
    }
}

/// How a trait is declared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    /// On a unit struct.
    #[default]
    Marker,
    /// A name for a list of traits, that says nothing of its own.
    Group,
    /// An interface on a struct.
    Fields,
    /// An interface on a trait.
    Methods,
    /// No trait, but a dialect. Its macro tells its name to documentation.
    Dialect,
}

impl Form {
    const ALL: [Self; 5] = [Self::Marker, Self::Group, Self::Fields, Self::Methods, Self::Dialect];
}

/// A stage of the verifier in which traits take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Structure,
    Op,
    Regions,
    Uses,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Structure, Self::Op, Self::Regions, Self::Uses];

    /// The option that names a verifier of this stage.
    pub fn option(self) -> &'static str {
        match self {
            Self::Structure => "verify_structure",
            Self::Op => "verify",
            Self::Regions => "verify_regions",
            Self::Uses => "verify_uses",
        }
    }
}

/// The fields that a trait gives one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SameType {
    Operands,
    All,
}

/// The facts of one trait.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact {
    pub id: u64,
    pub name: String,
    pub is_generic: bool,
    pub subject: Subject,
    pub form: Form,
    /// The stages in which it verifies, in order.
    pub stages: Vec<Stage>,
    /// The latest of the stages in which the traits that it requires, directly or not, first verify.
    pub required_stage: Option<Stage>,
    pub requires: Vec<(u64, String)>,
    pub excludes: Vec<u64>,
    /// How many operands, results, regions or successors the op must have.
    pub counts: Vec<(Role, Count)>,
    pub allows_successors: bool,
    pub same_type: Option<SameType>,
    /// The fields that an interface on a struct needs.
    pub fields: Vec<(String, Shape)>,
}

impl Fact {
    /// The stage by which this trait and all that it requires have begun to verify.
    pub fn settled_stage(&self) -> Option<Stage> {
        self.stages.first().copied().max(self.required_stage)
    }

    /// A line for each trait, of words such as `requires:12:Ring`.
    pub fn encode_all<'a>(facts: impl IntoIterator<Item = &'a Self>) -> String {
        facts.into_iter().map(|fact| fact.encode() + "\n").collect()
    }

    pub fn decode_all(text: &str) -> Option<Vec<Self>> {
        text.lines().map(Self::decode).collect()
    }

    fn encode(&self) -> String {
        let mut words =
            vec![format!("is:{}:{}:{}:{}", self.id, self.name, self.subject as u8, self.form as u8)];
        words.extend(self.stages.iter().map(|&stage| format!("stage:{}", stage as u8)));
        words.extend(self.required_stage.map(|stage| format!("after:{}", stage as u8)));
        words.extend(self.requires.iter().map(|(id, name)| format!("requires:{id}:{name}")));
        words.extend(self.excludes.iter().map(|id| format!("excludes:{id}")));
        words.extend(self.same_type.map(|fields| format!("same:{}", fields as u8)));
        for &(role, Count { min, max }) in &self.counts {
            let max = max.map(|max| max.to_string()).unwrap_or_default();
            words.push(format!("count:{}:{min}:{max}", role as u8));
        }
        for (name, shape) in &self.fields {
            words.push(format!("field:{name}:{}:{}", shape.role as u8, shape.arity as u8));
        }
        if self.allows_successors {
            words.push("successors".into());
        }
        if self.is_generic {
            words.push("generic".into());
        }
        words.join(" ")
    }

    fn decode(line: &str) -> Option<Self> {
        fn pick<T: Copy>(all: &[T], index: &str) -> Option<T> {
            all.get(index.parse::<usize>().ok()?).copied()
        }
        let mut fact = Self::default();
        for word in line.split(' ') {
            match word.split(':').collect::<Vec<_>>()[..] {
                ["is", id, name, subject, form] => {
                    fact.id = id.parse().ok()?;
                    fact.name = name.to_owned();
                    fact.subject = pick(&Subject::ALL, subject)?;
                    fact.form = pick(&Form::ALL, form)?;
                }
                ["stage", stage] => fact.stages.push(pick(&Stage::ALL, stage)?),
                ["after", stage] => fact.required_stage = Some(pick(&Stage::ALL, stage)?),
                ["requires", id, name] => fact.requires.push((id.parse().ok()?, name.to_owned())),
                ["excludes", id] => fact.excludes.push(id.parse().ok()?),
                ["same", fields] => {
                    fact.same_type = Some(pick(&[SameType::Operands, SameType::All], fields)?)
                }
                ["count", role, min, max] => {
                    let count = Count { min: min.parse().ok()?, max: max.parse().ok() };
                    fact.counts.push((pick(&Role::ALL, role)?, count));
                }
                ["field", name, role, arity] => {
                    let shape = Shape { role: pick(&Role::ALL, role)?, arity: pick(&Arity::ALL, arity)? };
                    fact.fields.push((name.to_owned(), shape));
                }
                ["successors"] => fact.allows_successors = true,
                ["generic"] => fact.is_generic = true,
                _ => return None,
            }
        }
        Some(fact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_survive_their_text() {
        let full = Fact {
            id: u64::MAX,
            name: "Field".into(),
            is_generic: true,
            subject: Subject::Attribute,
            form: Form::Fields,
            stages: vec![Stage::Op, Stage::Uses],
            required_stage: Some(Stage::Structure),
            requires: vec![(7, "Ring".into())],
            excludes: vec![8, 9],
            counts: vec![
                (Role::Region, Count { min: 1, max: None }),
                (Role::Result, Count { min: 0, max: Some(0) }),
            ],
            allows_successors: true,
            same_type: Some(SameType::All),
            fields: vec![("lhs".into(), Shape { role: Role::Operand, arity: Arity::Lists })],
        };
        let facts = vec![full, Fact { name: "Ring".into(), ..Fact::default() }];
        assert_eq!(Fact::decode_all(&Fact::encode_all(&facts)), Some(facts));
    }
}
