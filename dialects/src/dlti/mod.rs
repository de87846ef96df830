//! Data layout and target information: tables that a module carries as attributes.

pub(crate) mod check;

use std::collections::HashSet;

use odessa::interfaces::VerifyAttribute;
use odessa::layout::LayoutSpec;
use odessa::prelude::*;
use odessa::text::{Parser, Printer};
use odessa::{AttrConstraint, TypeAttr};

/// Data layout and target information.
#[dialect(name = "dlti", traits = [VerifyAttribute], gives_way, allow_unknown_data)]
#[derive(Debug)]
pub struct Dlti;

/// What an entry is about: a type, or a property by its name.
pub type Key = AnyOf<(TypeAttr, StringAttr)>;

/// One entry of a table: `#dlti.dl_entry<"dlti.endianness", "little">`. In a table it is written `key = value`.
#[attr_def(dialect = Dlti, name = "dl_entry", format = "`<` $key `,` $value `>`")]
pub struct DataLayoutEntryAttr {
    /// What it is about.
    pub key: Attr<Key>,
    /// What it says.
    pub value: Attribute,
}

macro_rules! table {
    ($(#[$doc:meta])* $table:ident { name: $name:literal, $(traits: $traits:tt,)? entry: $check_entry:expr $(,)? }) => {
        $(#[$doc])*
        #[attr_def(
            dialect = Dlti,
            name = $name,
            $(traits = $traits,)?
            parse = Self::parse, print = Self::print, verify = Self::check
        )]
        pub struct $table {
            /// Its entries, no two of which have the same key.
            pub entries: Vec<Attr<DataLayoutEntryAttr>>,
        }

        impl $table {
            fn parse(p: &mut Parser<'_>) -> Result<Self> {
                Ok(Self { entries: p.delimited("<", ">", parse_entry)? })
            }

            fn print(&self, p: &mut Printer<'_>) {
                print_entries(p, &self.entries);
            }

            fn check(&self, cx: &Context) -> Result {
                check_entries(cx, &self.entries, $check_entry)
            }
        }
    };
}

table! {
    /// The sizes and alignments of types, as the `dlti.dl_spec` of a module: `#dlti.dl_spec<index = 32 : i64>`.
    DataLayoutSpecAttr { name: "dl_spec", traits: [LayoutSpec], entry: |_, _| Ok(()) }
}

impl LayoutSpec for DataLayoutSpecAttr {
    fn layout_entries(&self, cx: &Context) -> Vec<(Type, Attribute)> {
        let entries = self.entries.iter().map(|entry| entry.value(cx));
        entries.filter_map(|entry| Some((entry.key.as_type(cx)?, entry.value))).collect()
    }
}

table! {
    /// Any facts, as the `dlti.map` of an op: `#dlti.map<"cores" = 4>`.
    MapAttr { name: "map", entry: |_, _| Ok(()) }
}

table! {
    /// The properties of one device: `#dlti.target_device_spec<"cache_bytes" = 4096>`.
    TargetDeviceSpecAttr { name: "target_device_spec", entry: check_is_named }
}

table! {
    /// The devices of a machine, by their names, as the `dlti.target_system_spec` of a module.
    TargetSystemSpecAttr { name: "target_system_spec", entry: check_is_device }
}

/// How pointers to functions are aligned.
#[attr_def(
    dialect = Dlti,
    name = "function_pointer_alignment",
    format = "`<` $alignment `,` `function_dependent` `=` $function_dependent `>`"
)]
pub struct FunctionPointerAlignmentAttr {
    /// In bits.
    pub alignment: u64,
    /// Whether it is also a multiple of the function's own alignment.
    pub function_dependent: bool,
}

fn parse_entry(p: &mut Parser<'_>) -> Result<Attr<DataLayoutEntryAttr>> {
    let cx = p.context();
    let first = p.attribute()?;
    if !Key::accepts(cx, first) {
        return Attr::cast(cx, first);
    }
    p.expect("=")?;
    Attr::new(cx, DataLayoutEntryAttr { key: Attr::cast(cx, first)?, value: p.attribute()? })
}

fn print_entries(p: &mut Printer<'_>, entries: &[Attr<DataLayoutEntryAttr>]) {
    p.write("<");
    p.list(entries, |p, entry| {
        let entry = entry.value(p.context());
        p.attribute(*entry.key);
        p.write(" = ");
        p.attribute(entry.value);
    });
    p.write(">");
}

fn check_entries(
    cx: &Context,
    entries: &[Attr<DataLayoutEntryAttr>],
    check_entry: fn(&Context, &DataLayoutEntryAttr) -> Result,
) -> Result {
    let mut keys = HashSet::new();
    for entry in entries {
        let entry = entry.value(cx);
        ensure!(entry.key.as_text(cx).is_none_or(|name| !name.is_empty()), "a key can't be empty");
        ensure!(keys.insert(entry.key), "the key {} is given twice", *entry.key);
        check_entry(cx, entry)?;
    }
    Ok(())
}

fn check_is_named(cx: &Context, entry: &DataLayoutEntryAttr) -> Result {
    ensure!(entry.key.as_text(cx).is_some(), "the keys of this table are strings, but got {}", *entry.key);
    Ok(())
}

fn check_is_device(cx: &Context, entry: &DataLayoutEntryAttr) -> Result {
    check_is_named(cx, entry)?;
    ensure!(
        entry.value.is::<TargetDeviceSpecAttr>(cx),
        "the device {} must be a '#dlti.target_device_spec'",
        *entry.key
    );
    Ok(())
}
