//! Threads change nothing but the time.

use std::fmt::Write;

use odessa::prelude::*;

use crate::support::try_parse;

/// Enough modules for the work to be shared out, with `special` in every thousandth.
fn modules(special: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for index in 0..6000 {
        let extra = if index % 1000 == 999 { special(index) } else { String::new() };
        writeln!(
            text,
            "module @m{index} {{ %0 = \"x.a\"() : () -> i{}  \"x.b\"() : () -> () {extra} }}",
            index % 9 + 1
        )
        .unwrap();
    }
    text
}

fn outcomes(text: &str) -> [String; 2] {
    [true, false].map(|threading| {
        let mut ir = Ir::new(&Context::new());
        ir.set_threading(threading);
        match try_parse(&mut ir, text) {
            Ok(parsed) => parsed.module.display(&ir).to_string(),
            Err(errors) => errors.to_string(),
        }
    })
}

#[test]
fn the_text_is_the_same_with_aliases_and_numbered_attributes() {
    let special =
        |index| format!("\"x.c\"() {{d = distinct[{index}]<>, m = affine_map<() -> ({index})>}} : () -> ()");
    let [shared, alone] = outcomes(&modules(special));
    assert!(alone.contains("distinct[5]<>") && alone.contains("#map5"));
    assert!(shared == alone);
}

#[test]
fn errors_come_in_the_same_order() {
    let [shared, alone] = outcomes(&modules(|_| "module attributes {unprefixed} {}".into()));
    assert_eq!(alone.matches("error:").count(), 6);
    assert_eq!(shared, alone);
}

#[test]
fn threads_that_share_a_context_get_the_same_types() {
    let cx = Context::new();
    let make = |size: i64| Type::tensor(&cx, [size], Type::integer(&cx, size as u32 % 50 + 1)).unwrap();
    let made: Vec<Vec<Type>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|_| scope.spawn(|| (0..2000).map(make).collect())).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert!(made.iter().all(|types| *types == made[0]));
    assert_eq!(made[0].iter().collect::<std::collections::HashSet<_>>().len(), 2000);
}
