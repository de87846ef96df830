//! Sets of tokens, as constants, by which a build finds the choices of a format that the next token can't decide.
//!
//! The macros work out which elements of a format may follow which, but can't see what a constraint or a parameter's
//! type starts with. So they emit comparisons of these sets, which rustc evaluates.

/// The tokens that some syntax may start with, or go on with.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Tokens {
    /// A union of the classes below.
    classes: u16,
    /// Keywords and punctuation. `%` and `^` stand for any value and any block.
    literals: &'static [&'static str],
}

const NUMBER: u16 = 1;
const STRING: u16 = 1 << 1;
const SYMBOL: u16 = 1 << 2;
const TYPE: u16 = 1 << 3;
/// A dialect's attribute, or an alias.
const HASH: u16 = 1 << 4;
/// The words and brackets that start builtin attributes.
const ATTRIBUTE: u16 = 1 << 5;
/// `{` and `loc`, which start attributes that have no type.
const UNTYPED_ATTRIBUTE: u16 = 1 << 6;
const WORD: u16 = 1 << 7;
/// Anything but a closing bracket.
const ANYTHING: u16 = 1 << 8;
/// The name of an op in generic form, which is a string but no enum's keyword.
const OP_NAME: u16 = 1 << 9;
/// The literals of the set are also read in quotes.
const QUOTED: u16 = 1 << 10;
/// The syntax is written by hand.
const UNKNOWN: u16 = 1 << 11;

impl Tokens {
    pub const NONE: Tokens = Tokens::class(0);
    pub const NUMBER: Tokens = Tokens::class(NUMBER);
    pub const STRING: Tokens = Tokens::class(STRING);
    pub const SYMBOL: Tokens = Tokens::class(SYMBOL);
    pub const TYPE: Tokens = Tokens::class(TYPE);
    pub const HASH: Tokens = Tokens::class(HASH);
    pub const BOOLEAN: Tokens = Tokens::of(&["true", "false"]);
    pub const WORD: Tokens = Tokens::class(WORD);
    pub const ANYTHING: Tokens = Tokens::class(ANYTHING);
    pub const UNKNOWN: Tokens = Tokens::class(UNKNOWN);
    pub const ATTRIBUTE: Tokens =
        Tokens::class(NUMBER | STRING | SYMBOL | TYPE | HASH | ATTRIBUTE | UNTYPED_ATTRIBUTE);
    pub const TYPED_ATTRIBUTE: Tokens = Tokens {
        classes: NUMBER | STRING | HASH,
        literals: &["true", "false", "dense", "sparse", "dense_resource"],
    };
    pub const OP_NAME: Tokens = Tokens::class(OP_NAME);

    const fn class(classes: u16) -> Tokens {
        Tokens { classes, literals: &[] }
    }

    pub const fn of(literals: &'static [&'static str]) -> Tokens {
        Tokens { classes: 0, literals }
    }

    /// The keywords of an enum.
    pub const fn keywords(literals: &'static [&'static str]) -> Tokens {
        Tokens { classes: QUOTED, literals }
    }

    /// A set that holds both. Constants can't join two lists, so the literals of one count by their classes.
    pub const fn or(self, other: Tokens) -> Tokens {
        let classes = self.classes | other.classes;
        match (self.literals, other.literals) {
            (literals, []) | ([], literals) => Tokens { classes, literals },
            (literals, _) => Tokens { classes: classes | other.classes_of_literals(), literals },
        }
    }

    /// What an attribute may start with whose `#dialect.name` can be left out, if its body starts with `body`.
    pub const fn of_stripped_attribute(body: Tokens) -> Tokens {
        // Hand-written syntax is taken to start as most do.
        let guess =
            if body.has(UNKNOWN) && body.literals.is_empty() { Tokens::of(&["<"]) } else { Tokens::NONE };
        body.or(guess).or(Tokens::HASH)
    }

    pub const fn is_empty(self) -> bool {
        self.classes == 0 && self.literals.is_empty()
    }

    /// Whether syntax that reads these tokens is known to take the first token of `next`.
    pub const fn takes(self, next: Tokens) -> bool {
        let mut index = 0;
        while index < next.literals.len() {
            if self.holds(next.literals[index]) {
                return true;
            }
            index += 1;
        }
        let printed = next.classes & !(QUOTED | UNKNOWN);
        (self.classes | self.classes_of_literals() & !WORD) & printed != 0
            || (self.has(ANYTHING) && printed != 0)
            || (self.has(WORD) && next.has(TYPE | ATTRIBUTE))
            || (self.has(STRING) && next.has(OP_NAME))
            || (self.has(QUOTED) && next.has(STRING))
    }

    /// Like [`takes`](Self::takes), and also if hand-written syntax leaves that open.
    pub const fn may_take(self, next: Tokens) -> bool {
        self.takes(next)
            || (self.has(UNKNOWN) && (next.has(UNKNOWN) || Tokens::ANYTHING.takes(next)))
            || (next.has(UNKNOWN) && !self.is_empty())
    }

    /// Whether the token that is spelt `token` is known to be among these.
    pub const fn holds(self, token: &str) -> bool {
        is_among(token, self.literals) || self.has(classes_of(token))
    }

    const fn has(self, classes: u16) -> bool {
        self.classes & classes != 0
    }

    const fn classes_of_literals(self) -> u16 {
        let mut classes = 0;
        let mut index = 0;
        while index < self.literals.len() {
            classes |= classes_of(self.literals[index]);
            index += 1;
        }
        classes & !ANYTHING
    }
}

const ATTRIBUTE_WORDS: &[&str] = &[
    "true",
    "false",
    "unit",
    "array",
    "strided",
    "affine_map",
    "affine_set",
    "dense",
    "sparse",
    "dense_resource",
    "distinct",
];
const TYPE_WORDS: &[&str] =
    &["index", "none", "bf16", "tf32", "complex", "tuple", "vector", "tensor", "memref"];

const fn classes_of(token: &str) -> u16 {
    let own = match token.as_bytes() {
        [] | b">" | b")" | b"]" | b"}" => return 0,
        b"-" | [b'0'..=b'9', ..] => NUMBER,
        [b'"', ..] => STRING,
        [b'@', ..] => SYMBOL,
        [b'#', ..] => HASH,
        [b'!', ..] | b"(" => TYPE,
        b"[" => ATTRIBUTE,
        b"{" => UNTYPED_ATTRIBUTE,
        b"loc" => UNTYPED_ATTRIBUTE | WORD,
        [b'i' | b'f', b'0'..=b'9', ..] | [b's' | b'u', b'i', b'0'..=b'9', ..] => TYPE | WORD,
        _ if is_among(token, TYPE_WORDS) => TYPE | WORD,
        _ if is_among(token, ATTRIBUTE_WORDS) => ATTRIBUTE | WORD,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => WORD,
        _ => 0,
    };
    own | ANYTHING
}

const fn is_among(word: &str, words: &[&str]) -> bool {
    let mut index = 0;
    while index < words.len() {
        if same_text(word, words[index]) {
            return true;
        }
        index += 1;
    }
    false
}

/// `==` for constants.
#[doc(hidden)]
pub const fn same_text(one: &str, other: &str) -> bool {
    let mut one = one.as_bytes();
    let mut other = other.as_bytes();
    while let ([first, rest @ ..], [other_first, other_rest @ ..]) = (one, other) {
        if *first != *other_first {
            return false;
        }
        one = rest;
        other = other_rest;
    }
    one.is_empty() && other.is_empty()
}

/// What a format has to know of the text of a parameter, a type or an attribute that it holds.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    /// What it starts with.
    pub starts: Tokens,
    /// What its parser would go on to read, if that came right after it.
    pub continues: Tokens,
    /// Whether some value prints as nothing.
    pub may_be_empty: bool,
    /// Whether some value may read back as another, whatever stands around it.
    pub may_misread: bool,
}

impl Edges {
    /// Syntax that is written by hand is trusted to know where it ends.
    pub const UNKNOWN: Edges = Edges::starting(Tokens::UNKNOWN);

    /// A parameter whose type can't be asked.
    pub const UNSEEN: Edges =
        Edges { starts: Tokens::UNKNOWN, continues: Tokens::UNKNOWN, may_be_empty: false, may_misread: true };

    /// Flags look ahead to tell their own separator from another, which can't be said in tokens.
    pub const fn of_enum(keywords: &'static [&'static str], is_flags: bool) -> Edges {
        let continues = if is_flags { Tokens::UNKNOWN } else { Tokens::NONE };
        Edges::starting(Tokens::keywords(keywords)).continuing(continues)
    }

    /// The same, where it is an item of a list.
    pub const fn before_comma(self) -> Edges {
        let takes_comma = self.continues.may_take(Tokens::of(&[","]));
        Edges { may_misread: self.may_misread || self.may_be_empty || takes_comma, ..self }
    }

    pub const fn also_starting(self, more: Tokens) -> Edges {
        Edges { starts: self.starts.or(more), ..self }
    }

    pub const fn starting(starts: Tokens) -> Edges {
        Edges { starts, continues: Tokens::NONE, may_be_empty: false, may_misread: false }
    }

    pub const fn continuing(self, continues: Tokens) -> Edges {
        Edges { continues, ..self }
    }
}
