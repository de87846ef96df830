//! Errors as a front end prints them.

use std::error::Error;

use odessa::prelude::*;
use odessa::text::Source;
use odessa::{LocationKind, error};

#[test]
fn an_error_of_the_users_own_spells_out_its_types_and_its_place() -> Result {
    let cx = Context::new();
    let ty = Type::parse(&cx, "tensor<2xi3>")?;
    let place = Source::new("main.lang", "a\nbc").location(&cx, 3..3);
    // A release build can only tell the context if there is no other, and tests run side by side.
    let told = |error: Diagnostic| if cfg!(debug_assertions) { error } else { error.in_context(&cx) };
    assert_eq!(told(error!("can't add {ty}")).to_string(), "error: can't add 'tensor<2xi3>'");
    assert_eq!(told(error!("unknown name").at(place)).to_string(), "main.lang:2:2: error: unknown name");
    assert_eq!(error!("can't add {}", Type::F32).to_string(), "can't add 'f32'");
    Ok(())
}

#[test]
fn an_io_error_converts_and_stays_the_source() {
    let read = || -> Result<String> { Ok(std::fs::read_to_string("no/such/file")?) };
    let error = read().unwrap_err();
    let cause = error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>()).unwrap();
    assert_eq!((cause.kind(), cause.to_string()), (std::io::ErrorKind::NotFound, error.to_string()));
}

#[test]
fn a_range_is_underlined_and_each_call_gets_a_note() {
    let cx = Context::new();
    let source = Source::new("main.lang", "f = é + yes\r\ng = f\r\nh = g\r\n");
    let [sum, in_g, in_h] = [4..12, 18..19, 25..26].map(|bytes| source.location(&cx, bytes));
    let call = |callee, caller| Location::new(&cx, LocationKind::CallSite { callee, caller });
    let expected = "main.lang:1:5: error: bad sum\nf = é + yes\n    ^~~~~~~\n\
                    main.lang:2:5: note: called from\ng = f\n    ^\n\
                    main.lang:3:5: note: called from\nh = g\n    ^\n";
    for place in [call(call(sum, in_g), in_h), call(sum, call(in_g, in_h))] {
        assert_eq!(error!("bad sum").at(place).render(&cx, Some(&source)), expected);
    }
}
