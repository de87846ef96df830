//! `--verify-roundtrip`.

use crate::bytecode::WriteOptions;
use crate::ir::{Context, Ir, Op, Result};
use crate::text::{ParseOptions, PrintOptions, Source};
use crate::{error, message};

/// Fails unless each form of `module` can be read, and then prints as the same text.
pub(super) fn verify(module: Op, ir: &Ir, parse: &ParseOptions) -> Result {
    // The custom form leaves out implicit terminators, and so can't keep all locations.
    let custom = PrintOptions::default();
    let generic = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
    for (form, print) in [("generic", &generic), ("custom", &custom), ("bytecode", &generic)] {
        let text = module.to_text(ir, print);
        // A context of its own, or the resources would be renamed.
        let mut second_ir = Ir::new(&Context::try_new()?);
        second_ir.set_threading(ir.uses_threads());
        let bytes = match form {
            "bytecode" => module.to_bytecode(ir, &WriteOptions::default())?,
            _ => text.clone().into_bytes(),
        };
        let source = Source::from_bytes(&second_ir, format!("<{form} form>"), bytes)?;
        let failure = || error!("the {form} form does not read back as the same IR").at(module.location(ir));
        let second = match second_ir.parse_source(&source, parse) {
            Ok(parsed) => parsed.module.to_text(&second_ir, print),
            Err(cause) => {
                return Err(failure().note(cause.render(&second_ir, Some(&source)).trim_end().to_owned()));
            }
        };
        if second != text {
            let (before, after) = text.lines().zip(second.lines()).find(|(a, b)| a != b).unwrap_or_default();
            return Err(failure().note(message!("`{}` becomes `{}`", before.trim(), after.trim())));
        }
    }
    Ok(())
}
