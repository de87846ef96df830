//! What stands before a function's body.

use odessa::prelude::*;

use super::Exporter;
use super::attributes::calling_convention;
use super::body::Body;
use super::globals::{linking, own_name, placement, unnamed_address};
use super::text::{Quoted, words};
use super::types::with_ellipsis;
use crate::llvm::backend::Fields;
use crate::llvm::{FunctionType, VecTypeHintAttr};

impl Exporter<'_> {
    pub(super) fn function(&mut self, op: Op, out: &mut String) -> Result {
        let fields = self.fields(op);
        let body = op.regions(self.ir).first().copied().filter(|body| !body.is_empty(self.ir));
        let mut head = vec![
            linking(fields),
            calling_convention(fields),
            self.parameter_attributes(op, "res_attrs", 0)?,
            self.signature(op, body.is_some())?,
            unnamed_address(fields),
            self.function_attributes(op)?,
        ];
        head.extend(placement(fields)?);
        head.extend(fields.text("garbageCollector").map(|collector| format!("gc {}", Quoted(collector))));
        let mut attachments = self.kernel_metadata(fields)?;
        let Some(body) = body else {
            *out += &format!("declare {}\n", words(attachments.iter().chain(&head)));
            return Ok(());
        };

        if let Some(personality) = fields.symbol("personality") {
            head.push(format!("personality {}", self.address_of(op, personality)?));
        }
        if let Some(count) = fields.int("function_entry_count") {
            let node = self.metadata.tuple(["!\"function_entry_count\"".into(), format!("i64 {count}")]);
            attachments.push(format!("!prof {node}"));
        }
        let scope = self.subprogram(op);
        attachments.extend(scope.map(|scope| format!("!dbg {}", scope.node)));
        *out += &format!("define {} {{\n", words(head.iter().chain(&attachments)));
        Body::write(self, body, scope, out)?;
        out.push_str("}\n");
        Ok(())
    }

    /// The result's type, the name and the parameters.
    fn signature(&mut self, op: Op, has_body: bool) -> Result<String> {
        let fields = self.fields(op);
        let ty = fields
            .require("function_type", |fields, name| fields.ty(name)?.get::<FunctionType>(fields.ir))?;
        let mut params = Vec::new();
        for (index, &param) in ty.params.iter().enumerate() {
            // `Body` numbers the arguments first.
            let name = if has_body { format!("%v{index}") } else { String::new() };
            params.push(words([
                &*self.ty(param)?,
                &self.parameter_attributes(op, "arg_attrs", index)?,
                &name,
            ]));
        }
        let params = with_ellipsis(params.join(", "), ty.var_arg);
        Ok(format!("{} {}({params})", self.ty(ty.return_type)?, own_name(fields)?))
    }

    /// What OpenCL says of a kernel.
    fn kernel_metadata(&mut self, fields: Fields<'_>) -> Result<Vec<String>> {
        let mut all = Vec::new();
        if let Some(hint) = fields.get::<VecTypeHintAttr>("vec_type_hint")
            && let Some(ty) = hint.hint.as_type(self.ir)
        {
            let items = [format!("{} undef", self.ty(ty)?), format!("i32 {}", u8::from(hint.is_signed))];
            all.push(format!("!vec_type_hint {}", self.metadata.tuple(items)));
        }
        for name in ["work_group_size_hint", "reqd_work_group_size", "intel_reqd_sub_group_size"] {
            let sizes = fields.int(name).map_or_else(|| fields.integers(name), |size| vec![size]);
            if !sizes.is_empty() {
                all.push(format!(
                    "!{name} {}",
                    self.metadata.tuple(sizes.iter().map(|size| format!("i32 {size}")))
                ));
            }
        }
        Ok(all)
    }
}
