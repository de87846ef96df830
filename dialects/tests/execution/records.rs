//! The example of records: inlining and one-to-many conversion from outside the library.

#[path = "../../examples/records/dialect.rs"]
mod dialect;

use super::interpreter::evaluate;
use super::transform;

const EXAMPLE: &str = include_str!("../../examples/records.mlir");

#[test]
fn flattened_records_compute_the_same() {
    for passes in [&["--flatten-records"][..], &["--inline", "--flatten-records", "--canonicalize"]] {
        let flat = transform(EXAMPLE, passes);
        assert!(!flat.contains("rec.") && !flat.contains("cast"), "{flat}");
        assert!(
            flat.contains("@advance(%arg0: i64 {my.note}, %arg1: i64 {my.note}, %arg2: i64) -> (i64, i64)")
        );
        assert_eq!(flat.contains("@step"), passes.len() == 1);
        assert_eq!([0, 1, 10].map(|n| evaluate(&flat, "fibonacci", &[n])), [0, 1, 55]);
    }
}

#[test]
fn records_are_flattened_in_every_region_branch_and_indirect_call() {
    let text = "!pair = !rec.record<[i64, i1]>
        func.func private @make(!rec.record<[]>) -> !pair
        func.func @f(%start: !pair, %none: !rec.record<[]>) -> !pair {
          %end = scf.while (%pair = %start) : (!pair) -> !pair {
            %more = rec.get %pair[1] : !pair -> i1
            scf.condition(%more) %pair : !pair
          } do {
          ^bb0(%pair: !pair):
            %more = rec.get %pair[1] : !pair -> i1
            %next = scf.if %more -> !pair {
              %make = func.constant @make : (!rec.record<[]>) -> !pair
              %made = func.call_indirect %make(%none) : (!rec.record<[]>) -> !pair
              scf.yield %made : !pair
            } else {
              scf.yield %pair : !pair
            }
            scf.yield %next : !pair
          }
          return %end : !pair
        }";
    let flat = transform(text, &["--flatten-records"]);
    assert!(!flat.contains("rec.") && !flat.contains("cast"), "{flat}");
    assert!(flat.contains("(i64, i1) -> (i64, i1)") && flat.contains("call_indirect %f() : () -> (i64, i1)"));
}

#[test]
fn an_op_that_is_not_converted_keeps_its_record_through_casts() {
    let text = r#"func.func @f(%pair: !rec.record<[i64, i1]>) -> !rec.record<[i64, i1]> {
          %other = "my.op"(%pair) : (!rec.record<[i64, i1]>) -> !rec.record<[i64, i1]>
          return %other : !rec.record<[i64, i1]>
        }"#;
    let flat = transform(text, &["--flatten-records", "--allow-unregistered-dialect"]);
    assert!(flat.contains("cast %arg0, %arg1 : i64, i1 to !rec.record<[i64, i1]>"), "{flat}");
    assert!(flat.contains("cast %1 : !rec.record<[i64, i1]> to i64, i1"), "{flat}");
}
