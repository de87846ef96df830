//! Renaming, replacing and inserting symbols.

use odessa::Mapping;
use odessa::symbols::SymbolIndex;

use super::{ops_named, parse};

const PROGRAM: &str = r#"
    module @library {
      func.func nested @f(%x: tensor<1xi8, @f>) -> !my.ref<@f, "@f"> attributes {my.self = {at = [@f]}} {
        %0 = "my.op"(%x) <{to = @f}> : (tensor<1xi8, @f>) -> !my.ref<@f, "@f">
        return %0 : !my.ref<@f, "@f">
      }
      func.func private @g()
    }
    func.func private @f() attributes {my.inner = @library::@f, my.text = #my.ref<@library::@f @f>}"#;

#[test]
fn renaming_reaches_types_attributes_and_unregistered_text_of_one_table() {
    let (mut ir, module) = parse(PROGRAM);
    let mut symbols = SymbolIndex::new(module, &ir);
    let library = symbols.get(module, "library", &ir).unwrap();
    let inner = symbols.get(library, "f", &ir).unwrap();
    assert_eq!(symbols.users(inner, &ir).len(), 3);
    let error = symbols.rename(inner, "g", &mut ir).unwrap_err();
    assert!(error.to_string().contains("can't be renamed to '@g', which is taken"), "{error}");

    symbols.rename(inner, "new name", &mut ir).unwrap();
    symbols.rename(library, "lib", &mut ir).unwrap();
    module.verify(&ir).unwrap();
    let text = module.display(&ir).to_string();
    assert!(
        text.contains(r#"@"new name"(%arg0: tensor<1xi8, @"new name">) -> !my.ref<@"new name", "@f">"#),
        "{text}"
    );
    assert!(text.contains(r#"{at = [@"new name"]}"#) && text.contains(r#"<{to = @"new name"}>"#), "{text}");
    assert!(text.contains(
        r#"@f() attributes {my.inner = @lib::@"new name", my.text = #my.ref<@lib::@"new name" @f>}"#
    ));
}

#[test]
fn a_copy_is_inserted_under_a_fresh_name_and_takes_over_the_uses() {
    let (mut ir, module) = parse(
        "func.func @f() { return }  func.func private @f_0()  func.func @main() { call @f() : () -> ()  return }",
    );
    let mut symbols = SymbolIndex::new(module, &ir);
    let old = symbols.get(module, "f", &ir).unwrap();
    let new = old.deep_clone(&mut ir, &mut Mapping::default());
    assert_eq!(symbols.insert(module, new, &mut ir).unwrap().text(&ir).as_str(), "f_1");
    symbols.replace_uses(old, new, &mut ir).unwrap();
    assert_eq!(symbols.users(old, &ir), []);
    assert_eq!(symbols.users(new, &ir), ops_named(module, "func.call", &ir));
    old.erase(&mut ir).unwrap();
    module.verify(&ir).unwrap();
    assert!(module.display(&ir).to_string().contains("call @f_1()"));
}
