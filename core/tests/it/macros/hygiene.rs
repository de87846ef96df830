//! What a user's names and `macro_rules!` fragments mean inside an expansion.

#![deny(warnings)]

use odessa::prelude::*;
use odessa::text::Names;

#[dialect(name = "hygiene")]
pub struct Hygiene;

#[enum_def]
pub enum V {
    Low,
    High,
}

const DEF: i64 = 7;
const FORMAT: i64 = 8;

fn names(op: H, ir: &Ir, names: &mut Names) {
    names.set(op.result(ir), "level");
}

fn op(_: H, _: &Ir) -> Result {
    Ok(())
}

fn ty(_: &Context, _: Type) -> Type {
    Type::I1
}

#[op(dialect = Hygiene, name = "2d", format = "$input $level attr-dict", names = names, verify = op)]
pub struct H {
    input: Operand<I32>,
    level: Attr<V>,
    #[field(default = DEF + FORMAT)]
    sum: Attr<I64Attr>,
    #[field(computed = ty(input))]
    result: OpResult,
}

#[op(dialect = Hygiene, name = "scope", default_dialect = Hygiene, traits = [odessa::traits::NoTerminator], format = "$body attr-dict")]
pub struct ScopeOp {
    body: Region,
}

#[test]
fn a_users_names_are_not_shadowed() {
    let text = "hygiene.scope {\n  ^bb0(%arg0: i32):\n    %level = hygiene.2d %arg0 high\n  }";
    let (ir, module) = crate::support::parse(text);
    let op = module.walk(&ir).find_map(|op| op.cast::<H>(&ir)).unwrap();
    assert_eq!((op.level(&ir), op.sum(&ir)), (V::High, 15));
    assert!(module.display(&ir).to_string().contains(text));
}

macro_rules! stamp {
    ($e:expr, $negative:expr) => {
        #[op(dialect = Hygiene, name = "doubled")]
        struct DoubledOp {
            #[field(default = $e * 2)]
            factor: Attr<I64Attr>,
            #[field(default = $negative.pow(2))]
            square: Attr<I64Attr>,
            never_read: Option<Operand>,
        }

        #[type_def(dialect = Hygiene, name = "doubled", format = "`<` struct(params) `>`")]
        struct DoubledType {
            #[field(default = $e as u8 * 2)]
            factor: u8,
        }

        #[interface]
        trait Doubles {
            fn double(&self) -> i64 {
                $e * 2
            }
        }

        #[attach]
        impl Doubles for DoubledOp {}

        fn message() -> odessa::Message {
            message!("{}", $e * 2)
        }
    };
}
stamp!(1 + 2, -3_i64);

#[test]
fn a_fragment_keeps_its_precedence() {
    let (ir, module) = crate::support::parse("\"hygiene.doubled\"() : () -> ()");
    let op = module.walk(&ir).find_map(|op| op.cast::<DoubledOp>(&ir)).unwrap();
    assert_eq!((op.factor(&ir), op.square(&ir)), (6, 9));
    assert_eq!(op.interface::<dyn Doubles>(&ir).map(|op| op.double()), Some(6));
    let ty = Type::parse(&ir, "!hygiene.doubled<>").unwrap();
    assert_eq!(ty.get(&ir), Some(&DoubledType { factor: 6 }));
    assert_eq!(message().render(&ir), "6");
}

#[test]
fn a_message_takes_what_format_takes() {
    let cx = Context::new();
    let sizes = [2, 1];
    let width = 4;
    let made = message!("{sizes:?} {:#x} {1:>width$} {:.*} {ty} {0}", 255, 2, 0.123, ty = Type::F32);
    assert_eq!(made.render(&cx), "[2, 1] 0xff    2 0.12 'f32' 255");
}
