//! Finds the choices in a format that the next token can't decide.
//!
//! This is the LL(1) condition. A format is reduced to a [`Node`] for each element. Going backwards, we work out what
//! may follow each; a choice is ambiguous if a token that opens it may also follow it. A part that reads on for as long
//! as it can, such as a list, is a choice too.
//!
//! What a constraint or a parameter's type starts with is known only to rustc. So a finding has conditions, which are
//! constant expressions over the runtime's `Tokens`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Mistake, Place, Source, Whitespace};
use crate::syntax::is_bare_id;
use crate::warning::Warning;

/// The tokens that something starts with.
#[derive(Clone)]
pub enum Start {
    /// A keyword or punctuation. `%` and `^` stand for any value and any block.
    Literal(String),
    Type,
    /// The name of the next op, in generic form.
    OpName,
    /// An expression of the type `Tokens`.
    Constant(TokenStream),
    /// Whatever a custom directive prints.
    Unknown,
}

/// An element of a format, as far as the parser's choices go.
pub enum Node {
    Part(Part),
    /// The parser reads `then` if the next token opens it, and else `otherwise`.
    Choice {
        place: Place,
        then: Vec<Node>,
        otherwise: Vec<Node>,
    },
    Whitespace(Whitespace),
}

/// Something that is at least one token long.
pub struct Part {
    pub place: Place,
    /// How it may look, for messages.
    pub sample: String,
    pub starts: Start,
    /// The tokens at which the parser tries to read it, where those are more than it starts with.
    pub opens_on: Option<Start>,
    pub continuations: Vec<Continuation>,
}

/// What the parser of a part would go on to read after it.
pub struct Continuation {
    pub reach: Reach,
    pub with: Start,
    /// A constant expression: whether the part does so at all.
    pub condition: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    NextToken,
    /// A comma is taken only if this comes after it.
    AfterComma,
    /// Only without a space between, where the lexer makes one token of the two.
    Touching,
}

/// Something that may come next.
#[derive(Clone)]
pub struct Follower {
    starts: Start,
    sample: String,
    /// The literal that sets the space before it, if there is one.
    gap: Option<Whitespace>,
    /// If it is a comma, what may come after that.
    after_comma: Vec<Start>,
    follows: Follows,
}

/// What a [`Follower`] is a part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Follows {
    SameText,
    ResultOfNextOp,
    NameOfNextOp,
    /// Whatever a type, an attribute or a struct of parameters is used in.
    UnknownText,
}

/// A place where the text may not read back.
pub struct Finding {
    pub mistake: Mistake,
    /// What to do about it.
    pub mend: &'static str,
    /// When it is known to be so, and worth a warning.
    pub is_known: Option<TokenStream>,
    /// When it may be so, and the text has to be checked at run time.
    pub is_possible: TokenStream,
    pub follows: Follows,
}

impl Part {
    pub fn new(place: Place, sample: impl Into<String>, starts: Start) -> Part {
        Part { place, sample: sample.into(), starts, opens_on: None, continuations: Vec::new() }
    }

    pub fn literal(rt: &TokenStream, place: Place, text: &str) -> Part {
        let part = Part::new(place, text, Start::literal(text));
        match text {
            "-" => part.continuing(Reach::Touching, Start::literal(">")),
            _ if is_bare_id(text) => part.ending_in_word(rt),
            _ => part,
        }
    }

    pub fn continuing(mut self, reach: Reach, with: Start) -> Part {
        self.continuations.push(Continuation { reach, with, condition: None });
        self
    }

    pub fn continuing_if(mut self, condition: TokenStream, reach: Reach, with: Start) -> Part {
        self.continuations.push(Continuation { reach, with, condition: Some(condition) });
        self
    }

    /// Letters or digits right after it would become a part of its last token.
    pub fn ending_in_word(self, rt: &TokenStream) -> Part {
        self.continuing(Reach::Touching, Start::Constant(quote!(#rt::Tokens::WORD.or(#rt::Tokens::NUMBER))))
    }

    /// The part as a node, which prints nothing for some values if `is_optional`.
    pub fn into_node(self, is_optional: bool) -> Node {
        if is_optional {
            Node::Choice { place: self.place, then: vec![Node::Part(self)], otherwise: Vec::new() }
        } else {
            Node::Part(self)
        }
    }
}

impl Start {
    pub fn literal(text: &str) -> Start {
        Start::Literal(text.to_owned())
    }

    /// As an expression of the type `Tokens`.
    pub fn tokens(&self, rt: &TokenStream) -> TokenStream {
        match self {
            Start::Literal(text) => quote!(#rt::Tokens::of(&[#text])),
            Start::Type => quote!(#rt::Tokens::TYPE),
            Start::OpName => quote!(#rt::Tokens::OP_NAME),
            Start::Constant(tokens) => tokens.clone(),
            Start::Unknown => quote!(#rt::Tokens::UNKNOWN),
        }
    }
}

impl Follower {
    fn new(starts: Start, sample: &str) -> Follower {
        Follower {
            starts,
            sample: sample.to_owned(),
            gap: None,
            after_comma: Vec::new(),
            follows: Follows::SameText,
        }
    }

    /// What may come after an op.
    pub fn after_op() -> Vec<Follower> {
        let on_a_new_line = |starts, sample, follows| Follower {
            gap: Some(Whitespace::Newline),
            follows,
            ..Follower::new(starts, sample)
        };
        vec![
            on_a_new_line(Start::literal("loc"), "loc(unknown)", Follows::SameText),
            on_a_new_line(Start::literal("}"), "}", Follows::SameText),
            on_a_new_line(Start::literal("^"), "^next_block:", Follows::SameText),
            on_a_new_line(Start::literal("%"), "%result = the.next_op", Follows::ResultOfNextOp),
            on_a_new_line(Start::OpName, "\"the.next_op\"()", Follows::NameOfNextOp),
        ]
    }

    /// What may come after a struct of parameters, which does not know where it is used.
    pub fn unknown() -> Vec<Follower> {
        vec![Follower { follows: Follows::UnknownText, ..Follower::new(Start::Unknown, "") }]
    }

    fn touches(&self) -> bool {
        match (self.gap, &self.starts) {
            (Some(gap), _) => gap == Whitespace::NoSpace,
            (None, Start::Literal(text)) => text == ">",
            (None, _) => false,
        }
    }
}

/// The ambiguities of `nodes`, if one of `followers` comes after them.
pub fn find(rt: &TokenStream, nodes: &[Node], followers: Vec<Follower>) -> Vec<Finding> {
    let mut finder = Finder { rt, findings: Vec::new() };
    finder.sequence(nodes, followers);
    finder.findings
}

/// What `nodes` may start with, and whether they may be empty.
pub fn first_tokens(nodes: &[Node]) -> (Vec<&Start>, bool) {
    let mut starts = Vec::new();
    for node in nodes {
        let may_be_empty = match node {
            Node::Part(part) => {
                starts.push(&part.starts);
                false
            }
            Node::Choice { then, otherwise, .. } => {
                let (then, then_may_be_empty) = first_tokens(then);
                let (otherwise, otherwise_may_be_empty) = first_tokens(otherwise);
                starts.extend(then.into_iter().chain(otherwise));
                then_may_be_empty || otherwise_may_be_empty
            }
            Node::Whitespace(_) => true,
        };
        if !may_be_empty {
            return (starts, false);
        }
    }
    (starts, true)
}

struct Finder<'a> {
    rt: &'a TokenStream,
    findings: Vec<Finding>,
}

/// When a parser takes a token that is meant for something else, as in [`Finding`].
struct Overlap {
    is_known: Option<TokenStream>,
    is_possible: TokenStream,
}

impl Finder<'_> {
    /// Checks `nodes`, and gives what may come first in them or, if they may be empty, after them.
    fn sequence(&mut self, nodes: &[Node], mut followers: Vec<Follower>) -> Vec<Follower> {
        for (index, node) in nodes.iter().enumerate().rev() {
            match node {
                Node::Whitespace(gap) => {
                    // A space anywhere between two parts keeps them apart.
                    let touching =
                        followers.iter_mut().filter(|it| it.gap.is_none_or(|it| it == Whitespace::NoSpace));
                    touching.for_each(|follower| follower.gap = Some(*gap));
                }
                Node::Part(part) => {
                    self.check_continuations(part, &followers);
                    let mut first = Follower::new(part.starts.clone(), &sample(&nodes[index..]));
                    if matches!(&part.starts, Start::Literal(text) if text == ",") {
                        first.after_comma = followers.into_iter().map(|follower| follower.starts).collect();
                    }
                    followers = vec![first];
                }
                Node::Choice { place, then, otherwise } => {
                    let if_absent = self.sequence(otherwise, followers.clone());
                    self.check_opening(*place, then, &if_absent);
                    followers = self.sequence(then, followers);
                    followers.extend(if_absent);
                }
            }
        }
        followers
    }

    /// No token that opens `then` comes first when `then` is absent.
    fn check_opening(&mut self, place: Place, then: &[Node], if_absent: &[Follower]) {
        let Some(opening) = opening(then) else { return };
        let opens_on = opening.opens_on.as_ref().unwrap_or(&opening.starts);
        for follower in if_absent {
            let Some(overlap) = self.overlap(opens_on, &follower.starts) else { continue };
            let texts = [sample(then), follower.sample.clone()];
            let mend = "start one of the two with a keyword of its own";
            self.report(place, "whether this is there", texts, mend, overlap, follower);
        }
    }

    /// The parser of `part` stops where the printer did.
    fn check_continuations(&mut self, part: &Part, followers: &[Follower]) {
        for Continuation { reach, with, condition } in &part.continuations {
            for follower in followers {
                let next = match (reach, &follower.starts) {
                    (Reach::Touching, Start::Unknown) => &[][..],
                    (Reach::Touching, _) if !follower.touches() => &[],
                    (Reach::AfterComma, Start::Literal(_)) => &follower.after_comma,
                    (Reach::AfterComma, Start::Unknown) | (Reach::NextToken | Reach::Touching, _) => {
                        std::slice::from_ref(&follower.starts)
                    }
                    (Reach::AfterComma, _) => &[],
                };
                for next in next {
                    let Some(mut overlap) = self.overlap(with, next) else { continue };
                    if let Some(condition) = condition {
                        let Overlap { is_known, is_possible } = overlap;
                        let is_known = is_known.map(|is_known| quote!(#is_known && #condition));
                        overlap = Overlap { is_known, is_possible: quote!(#is_possible && #condition) };
                    }
                    let texts = [
                        format!("{} (and more of it)", part.sample),
                        format!("{} {}", part.sample, follower.sample),
                    ];
                    let mend = match reach {
                        Reach::Touching => "put a space, ` `, after it",
                        _ => "put it in brackets, or another separator after it",
                    };
                    self.report(part.place, "where this ends", texts, mend, overlap, follower);
                }
            }
        }
    }

    /// When a parser that reads `taken` would read the first token of `next`. Nothing if that is never so.
    fn overlap(&self, taken: &Start, next: &Start) -> Option<Overlap> {
        let always = || Overlap { is_known: Some(quote!(true)), is_possible: quote!(true) };
        match (taken, next) {
            // A custom directive is trusted to know its own start.
            (Start::Unknown | Start::OpName, _) | (Start::Literal(_) | Start::Type, Start::OpName) => None,
            (Start::Literal(_) | Start::Type, Start::Unknown) => {
                Some(Overlap { is_known: None, is_possible: quote!(true) })
            }
            (Start::Literal(one), Start::Literal(other)) => (one == other).then(always),
            (Start::Type, Start::Type) => Some(always()),
            (Start::Type, Start::Literal(text)) | (Start::Literal(text), Start::Type)
                if !is_bare_id(text) || text == "loc" =>
            {
                (text == "(").then(always)
            }
            // No constraint or parameter is known to start with one of these, and this saves rustc the work.
            (Start::Constant(_), Start::Literal(text)) if matches!(text.as_str(), ">" | ")" | "]" | "}") => {
                None
            }
            _ => {
                let taken = taken.tokens(self.rt);
                let next_tokens = next.tokens(self.rt);
                let is_known = (!matches!(next, Start::Unknown)).then(|| quote!(#taken.takes(#next_tokens)));
                Some(Overlap { is_known, is_possible: quote!(#taken.may_take(#next_tokens)) })
            }
        }
    }

    fn report(
        &mut self,
        place: Place,
        question: &str,
        [one, other]: [String; 2],
        mend: &'static str,
        Overlap { is_known, is_possible }: Overlap,
        follower: &Follower,
    ) {
        let message = format!(
            "the next token can't decide {question}, so these two read alike:\n    … {one}\n    … {other}"
        );
        let mistake = place.mistake(message);
        self.findings.push(Finding { mistake, mend, is_known, is_possible, follows: follower.follows });
    }
}

/// The part by which the parser tells whether `nodes` are there.
fn opening(nodes: &[Node]) -> Option<&Part> {
    nodes.iter().find_map(|node| match node {
        Node::Part(part) => Some(part),
        Node::Choice { then, .. } => opening(then),
        Node::Whitespace(_) => None,
    })
}

/// How `nodes` may start.
fn sample(nodes: &[Node]) -> String {
    const MAX_PARTS: usize = 3;
    let parts = nodes.iter().enumerate().filter_map(|(index, node)| match node {
        Node::Part(part) => Some(part.sample.clone()),
        Node::Choice { then, .. } if index == 0 => Some(sample(then)),
        _ => None,
    });
    parts.take(MAX_PARTS).collect::<Vec<_>>().join(" ")
}

impl Finding {
    /// Whether a terminator is spared it.
    pub fn needs_next_op(&self) -> bool {
        matches!(self.follows, Follows::ResultOfNextOp | Follows::NameOfNextOp)
    }

    /// One that holds whatever the constraints are.
    pub fn certain(mistake: Mistake, mend: &'static str) -> Finding {
        Finding {
            mistake,
            mend,
            is_known: Some(quote!(true)),
            is_possible: quote!(true),
            follows: Follows::SameText,
        }
    }
}

/// A constant expression: whether any of `findings` may hold.
pub fn any_possible<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> TokenStream {
    let conditions = findings.into_iter().map(|finding| &finding.is_possible);
    quote!(false #(|| #conditions)*)
}

/// A warning for each finding, with that finding; of those at one place, only the first that holds is given.
/// `consequence` says what happens to text that would not read back.
pub fn warnings<'a>(
    findings: &'a [Finding],
    source: &Source,
    consequence: &str,
) -> Vec<(Warning, &'a Finding)> {
    let mut sorted: Vec<_> = findings.iter().collect();
    sorted.sort_by_key(|finding| (finding.mistake.place.start, finding.needs_next_op()));
    let mut warnings = Vec::new();
    for at_one_place in sorted.chunk_by(|a, b| a.mistake.place.start == b.mistake.place.start) {
        let mut earlier = Vec::new();
        for &finding in at_one_place {
            let Some(is_known) = &finding.is_known else { continue };
            let warning = Warning {
                kind: "ambiguous_format",
                span: source.literal.span(),
                condition: quote!(#(!(#earlier) &&)* #is_known),
                message: format!("{}\n{consequence}; {}", source.render(&finding.mistake), finding.mend),
            };
            warnings.push((warning, finding));
            earlier.push(is_known);
        }
    }
    warnings
}
