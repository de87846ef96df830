//! The keywords of enums and of bit flags.

use smallvec::SmallVec;

use super::{ParamSyntax, one_of};
use crate::ir::{Edges, EnumDef, Param, Result};
use crate::text::lexer::{self, TokenKind};
use crate::text::{Parser, Printer};

/// An enum or a set of flags. `#[enum_def]` implements it.
pub trait EnumKind: Param + Copy {
    #[doc(hidden)]
    const __EDGES: Edges = Edges::UNKNOWN;

    /// The cases, with their keywords and numbers.
    fn cases() -> &'static EnumDef;

    /// The number of a case, or the bits of a set.
    fn to_u64(self) -> u64;

    /// The case of this number, or the set of these bits.
    fn from_u64(value: u64) -> Option<Self>;

    /// The case that is spelt `keyword`.
    fn from_keyword(keyword: &str) -> Option<Self> {
        Self::from_u64(Self::cases().find(keyword.as_bytes())?)
    }
}

#[diagnostic::do_not_recommend]
impl<E: EnumKind> ParamSyntax for E {
    const __EDGES: Edges = <E as EnumKind>::__EDGES;

    fn parse(p: &mut Parser<'_>) -> Result<E> {
        Self::parse_optional(p)?.ok_or_else(|| p.expected_case(E::cases()))
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<E>> {
        Ok(p.optional_enum_value(E::cases())?.and_then(E::from_u64))
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.enum_value(E::cases(), self.to_u64());
    }
}

impl EnumDef {
    fn find(&self, keyword: &[u8]) -> Option<u64> {
        let mut spellings =
            self.cases.iter().map(|case| (case.keyword, case.value)).chain(self.__aliases.iter().copied());
        spellings.find(|(known, _)| known.as_bytes() == keyword).map(|(_, value)| value)
    }

    /// The case or, if flags are quoted, the set that a string spells.
    fn find_in_string(&self, text: &[u8]) -> Option<u64> {
        let Some(separator) = self.separator.filter(|_| self.__is_quoted) else { return self.find(text) };
        let mut flags = str::from_utf8(text).ok()?.split(separator.trim());
        flags.try_fold(0, |set, flag| Some(set | self.find(flag.trim().as_bytes())?))
    }

    /// The keywords that spell `value`. Among flags, named groups come first, the latest first, as in MLIR.
    pub fn keywords(&self, value: u64) -> impl Iterator<Item = &'static str> {
        let mut keywords = SmallVec::<[&str; 4]>::new();
        if let Some(exact) = self.cases.iter().find(|case| case.value == value) {
            keywords.push(exact.keyword);
        } else if self.separator.is_some() {
            let groups = self.cases.iter().rev().filter(|case| case.value.count_ones() > 1);
            let flags = self.cases.iter().filter(|case| case.value.is_power_of_two());
            let mut rest = value;
            for case in groups.chain(flags) {
                if rest & case.value == case.value {
                    keywords.push(case.keyword);
                    rest &= !case.value;
                }
            }
        }
        keywords.into_iter()
    }
}

/// Enums.
impl Parser<'_> {
    /// Reads a case of an enum, or a set of flags, and gives its number.
    pub(crate) fn enum_value(&mut self, def: &EnumDef) -> Result<u64> {
        self.optional_enum_value(def)?.ok_or_else(|| self.expected_case(def))
    }

    /// Like `enum_value`, if one of the keywords is next.
    pub(crate) fn optional_enum_value(&mut self, def: &EnumDef) -> Result<Option<u64>> {
        let Some(mut value) = self.optional_case(def) else { return Ok(None) };
        while let Some(separator) = def.separator.filter(|_| !def.__is_quoted).map(str::trim)
            && self.peek(separator)
        {
            let start = self.token.start;
            self.advance();
            if let Some(flag) = self.optional_case(def).filter(|_| !self.peek("=")) {
                value |= flag;
                continue;
            }
            // A comma may also go on to whatever follows the flags, but a lone word was meant as one.
            self.resume_at(start);
            self.advance();
            let unknown = self.expected_case(def);
            if separator != "," || (self.eat_kind(TokenKind::Bare) && super::is_at_closer(self)) {
                return Err(unknown);
            }
            self.resume_at(start);
            break;
        }
        Ok(Some(value))
    }

    fn optional_case(&mut self, def: &EnumDef) -> Option<u64> {
        let value = match self.token.kind {
            TokenKind::Bare => def.find(self.spelling().as_bytes()),
            TokenKind::String => def.find_in_string(&lexer::unquote(self.spelling())),
            _ => None,
        };
        value.inspect(|_| self.advance())
    }

    #[cold]
    fn expected_case(&self, def: &EnumDef) -> crate::ir::Diagnostic {
        self.expected_here(&one_of(def.cases.iter().map(|case| case.keyword)))
    }
}

/// Enums.
impl Printer<'_> {
    /// Writes the case of an enum, or the set of flags, whose number is `value`.
    pub(crate) fn enum_value(&mut self, def: &EnumDef, value: u64) {
        if let Some(separator) = def.separator.filter(|_| def.__is_quoted) {
            return self.keyword_or_string(def.keywords(value).collect::<Vec<_>>().join(separator));
        }
        for (index, keyword) in def.keywords(value).enumerate() {
            self.write(def.separator.filter(|_| index > 0).unwrap_or_default());
            self.keyword_or_string(keyword);
        }
    }
}
