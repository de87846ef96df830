//! Enums and bit flags, as attributes of a dialect and as integers.

use odessa::AttrConstraint;
use odessa::prelude::*;

use super::data::reprint;

#[dialect(name = "enums")]
struct Enums;

#[enum_def(dialect = Enums, name = "predicate", format = "$value")]
enum Predicate {
    Eq,
    NotEq,
    #[case(name = "<=")]
    AtMost = 7,
    Above,
}

#[enum_def(dialect = Enums, name = "math", flags, separator = ",")]
enum Math {
    None,
    Reassoc,
    Nnan,
    Ninf = 1 << 4,
    #[case(group = [Nnan, Ninf])]
    Finite,
    #[case(group = [Reassoc, Finite])]
    Fast,
}

#[enum_def(flags, separator = " | ")]
enum Access {
    Read,
    Write,
}

#[enum_def(int = i64)]
enum Rounding {
    Down = 2,
    Far = 1 << 40,
}

#[attr_def(dialect = Enums, name = "mode", format = "`<` struct(params) `>`")]
struct ModeAttr {
    #[field(default = Math::None)]
    math: Math,
    access: Access,
    rounding: Option<Rounding>,
}

#[test]
fn keywords_round_trip() {
    for text in [
        "#enums<predicate not_eq>",
        r#"#enums<predicate "<=">"#,
        "#enums.math<none>",
        "#enums.math<reassoc,nnan>",
        "#enums.math<fast>",
        "#enums.mode<access = none>",
        "#enums.mode<math = reassoc,ninf, access = read | write, rounding = far>",
    ] {
        assert_eq!(reprint(text), text);
    }
}

#[test]
fn flags_are_printed_in_order_and_by_their_groups() {
    assert_eq!(reprint("#enums.math<nnan, reassoc>"), "#enums.math<reassoc,nnan>");
    assert_eq!(reprint("#enums.math<ninf, nnan>"), "#enums.math<finite>");
    assert_eq!(reprint("#enums.math<finite, reassoc>"), "#enums.math<fast>");
}

#[test]
fn an_unknown_keyword_gets_the_list() {
    let expected = "error: expected 'none', 'reassoc', 'nnan', 'ninf', 'finite' or 'fast', found 'slow'";
    assert_eq!(reprint("#enums.math<slow>"), expected);
    assert_eq!(reprint("#enums.math<nnan,slow>"), expected);
}

#[test]
fn cases_have_their_numbers_and_spellings() {
    assert_eq!([Predicate::NotEq, Predicate::Above].map(EnumKind::to_u64), [1, 8]);
    assert_eq!((Predicate::from_u64(7), Predicate::from_u64(2)), (Some(Predicate::AtMost), None));
    assert_eq!(Predicate::from_keyword("not_eq"), Some(Predicate::NotEq));
    assert_eq!(format!("{} {:?}", Predicate::AtMost, Math::Reassoc | Math::Nnan), "<= Math(reassoc,nnan)");
}

#[test]
fn flags_are_a_set() {
    let mut flags = Math::default();
    assert!(flags.is_empty());
    flags |= Math::Finite;
    assert!(flags.contains(Math::Ninf) && flags.intersects(Math::Fast) && !flags.contains(Math::Fast));
    assert_eq!((Math::Fast - flags, flags & Math::Nnan), (Math::Reassoc, Math::Nnan));
    assert_eq!(Math::from_u64(4), None);
}

#[test]
fn an_integer_enum_takes_only_its_own_numbers_and_width() {
    let cx = Context::new();
    let read = |text| Rounding::read(&cx, Attribute::parse(&cx, text).unwrap());
    assert_eq!([read("2 : i64"), read("3 : i64"), read("2 : i32")], [Some(Rounding::Down), None, None]);
    let both = Access::write(&cx, Access::Read | Access::Write).unwrap();
    assert_eq!(both.display(&cx).to_string(), "3 : i32");
}
