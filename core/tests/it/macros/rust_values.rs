//! Properties, what builders take, methods that need no op, folds in place and names of blocks.

use odessa::constraints::{DenseI64Array, TypedAttr};
use odessa::passes::{Canonicalize, Pipeline};
use odessa::prelude::*;
use odessa::props::Prop;
use odessa::text::{Names, PrintOptions};
use odessa::{Int, IntegerAttr};

use super::with_values;
use crate::support::{assert_says, ops_named, parse, try_parse};

#[dialect(name = "plain")]
pub struct Plain;

#[enum_def]
pub enum Policy {
    Oldest,
    Random,
}

#[param_def(property, format = "$ways `by` $policy")]
pub struct Geometry {
    pub ways: u8,
    pub policy: Policy,
}

#[op(dialect = Plain, name = "cache", format = "$geometry $sizes (`as` $label^)? (`at` $level^)? attr-dict")]
pub struct CacheOp {
    geometry: Prop<Geometry>,
    sizes: Prop<Vec<i32>>,
    label: Option<Prop<String>>,
    #[field(default = 1)]
    level: Prop<u32>,
}

#[test]
fn a_property_is_a_rust_value_in_both_syntaxes() -> Result {
    let custom = "plain.cache 200 by random [-1, 2] as \"L2\"";
    let generic = "<{geometry = {policy = 1 : i64, ways = -56 : i8}, label = \"L2\", level = 1 : i32, sizes = [-1 : i32, 2 : i32]}>";
    let (mut ir, module) = parse(custom);
    let mut options = PrintOptions::default();
    options.generic = true;
    let text = module.to_text(&ir, &options);
    assert!(text.contains(generic), "{text}");
    let module = ir.parse(&text)?;
    assert!(module.display(&ir).to_string().contains(custom));

    let cache = ops_named(module, "plain.cache", &ir)[0].cast::<CacheOp>(&ir).unwrap();
    assert_eq!(cache.geometry(&ir), Geometry { ways: 200, policy: Policy::Random });
    assert_eq!((cache.sizes(&ir), cache.level(&ir)), (vec![-1, 2], 1));
    cache.set_level(&mut ir, 3_u32)?;
    cache.remove_label(&mut ir);
    assert!(module.display(&ir).to_string().contains("[-1, 2] at 3\n"));

    let error = try_parse(&mut ir, &text.replace("ways =", "wais =")).err().unwrap();
    assert_says(&error, "'geometry' must be a dictionary of the fields of Geometry");
    Ok(())
}

#[attr_def(dialect = Plain, name = "tag")]
pub struct TagAttr {
    pub sizes: Attr<DenseI64Array>,
}

#[op(dialect = Plain, name = "gather")]
pub struct GatherOp {
    inputs: Vec<Operand>,
    groups: Vec<Vec<Operand>>,
    value: Attr<TypedAttr>,
    tag: Attr<TagAttr>,
    sizes: Attr<DenseI64Array>,
    outputs: Vec<OpResult>,
}

#[test]
fn builders_and_setters_take_borrowed_lists_and_typed_attributes() {
    with_values(|b, values| {
        let seven = IntegerAttr { ty: Type::I8, value: Int::new(8, 7) };
        let tag = TagAttr { sizes: Attr::new(b, [1, 2])? };
        let groups = vec![values.to_vec()];
        let types = vec![Type::I1];
        let first =
            b.create(GatherOp::build(&values[1..], &groups, &seven, &tag, tag.sizes).outputs(&types))?;
        let second = GatherOp::build(first.inputs(b), first.groups(b), seven, first.tag(b), &first.sizes(b))
            .outputs([]);
        let second = b.create(second)?;
        assert_eq!((second.inputs(b), second.sizes(b), second.tag(b)), (&values[1..], vec![1, 2], &tag));
        assert_eq!(second.value(b).as_i64(b), Some(7));
        assert_eq!(second.groups(b).next(), Some(&values[..]));

        second.set_inputs(b, values.iter())?;
        assert_eq!(second.inputs(b), values);
        second.set_inputs(b, [])?;
        assert!(second.inputs(b).is_empty());
        Ok(())
    });
}

#[interface]
pub trait Encoded {
    fn opcode() -> u8;

    fn mnemonic(prefix: &str) -> &str {
        prefix
    }

    fn length(&self, ir: &Ir) -> usize {
        1 + self.operands(ir).len()
    }
}

#[op(dialect = Plain, name = "max", traits = [Encoded], fold_in_place = Self::drop_repeats, format = "`(` $inputs `)` attr-dict")]
pub struct MaxOp {
    inputs: Vec<Operand<I32>>,
}

impl Encoded for MaxOp {
    fn opcode() -> u8 {
        9
    }
}

impl MaxOp {
    fn drop_repeats(self, ir: &mut Ir) -> Result<bool> {
        let mut inputs = self.inputs(ir).to_vec();
        inputs.dedup();
        if inputs.len() == self.inputs(ir).len() {
            return Ok(false);
        }
        self.set_inputs(ir, &inputs)?;
        Ok(true)
    }
}

#[test]
fn a_method_without_self_needs_only_a_definition() {
    let cx = Context::new();
    let statics = |name| cx.op(name).unwrap().statics::<dyn Encoded>();
    assert_eq!(statics("plain.max").map(|max| (max.opcode(), max.mnemonic("m"))), Some((9, "m")));
    assert!(statics("plain.cache").is_none());
}

#[test]
fn a_fold_changes_its_op_in_place() -> Result {
    let (mut ir, module) = parse("%0:2 = \"x.values\"() : () -> (i32, i32)  plain.max(%0#0, %0#0, %0#1)");
    let max = ops_named(module, "plain.max", &ir)[0];
    Pipeline::new().pass(Canonicalize::default()).run(*module, &mut ir)?;
    assert_eq!(max.interface::<dyn Encoded>(&ir).map(|max| max.length(&ir)), Some(3));
    Ok(())
}

#[op(dialect = Plain, name = "machine", names = Self::names, format = "$states attr-dict")]
pub struct MachineOp {
    states: Region,
}

impl MachineOp {
    fn names(self, ir: &Ir, names: &mut Names) {
        for (block, name) in self.states(ir).blocks(ir).skip(1).zip(["bb3", "bb3"]) {
            names.set_block(block, name);
        }
    }
}

#[test]
fn an_op_names_its_blocks() {
    let (ir, module) = parse(
        r#"plain.machine { "x.go"()[^a] : () -> ()  ^a: "x.go"()[^b] : () -> ()  ^b: "x.go"()[^c] : () -> ()
           ^c: "x.end"() : () -> () }"#,
    );
    let text = module.display(&ir).to_string();
    let labels: Vec<_> = text.lines().map(str::trim).filter(|line| line.starts_with('^')).collect();
    assert_eq!(labels, ["^bb3:  // pred: ^bb0", "^bb3_1:  // pred: ^bb3", "^bb3_2:  // pred: ^bb3_1"]);
    parse(&text);
}
