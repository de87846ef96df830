//! A user's attribute as the mapping of `scf.forall`.

use odessa::prelude::*;
use odessa_dialects::scf::LoopMapping;

#[dialect(name = "device")]
struct Device;

#[attr_def(dialect = Device, name = "lane", traits = [LoopMapping])]
struct LaneAttr;

#[test]
fn a_mapping_has_one_entry_for_each_dimension() {
    let mut ir = Ir::new(&Context::new());
    let mut parse = |mapping| ir.parse(&format!("scf.forall (%i) in (8) {{}} {{mapping = [{mapping}]}}"));
    assert!(parse("#device.lane").is_ok());
    let error = parse("#device.lane, #device.lane").unwrap_err().to_string();
    assert!(error.contains("has 1 dimensions, but a mapping for 2"), "{error}");
}
