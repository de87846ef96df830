//! Types, and the definitions of named structs.

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{FloatFormat, VectorType};
use rustc_hash::FxHashMap;

use super::Exporter;
use super::text::{Quoted, address_space, name, words};
use crate::llvm::backend::{deeper, ensure_fits};
use crate::llvm::{
    ArrayType, FunctionType, LabelType, MetadataType, PointerType, PpcFp128Type, StructType, TargetExtType,
    TokenType, VoidType, X86AmxType,
};

#[derive(Default)]
pub(super) struct Types {
    spelled: FxHashMap<Type, Rc<str>>,
    /// The named structs, in the order that they were met.
    named: Vec<Type>,
}

impl Exporter<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> Result<Rc<str>> {
        if let Some(text) = self.types.spelled.get(&ty) {
            return Ok(text.clone());
        }
        let text: Rc<str> = deeper(|| self.spell_type(ty))?.into();
        self.types.spelled.insert(ty, text.clone());
        Ok(text)
    }

    /// A line for each named struct that was met, and for those that they hold.
    pub(super) fn struct_definitions(&mut self) -> Result<String> {
        let mut text = String::new();
        let mut defined = 0;
        while let Some(&ty) = self.types.named.get(defined) {
            let body = match ty.get::<StructType>(self.ir).filter(|record| !record.is_opaque()) {
                Some(record) => self.struct_body(record)?,
                None => "opaque".into(),
            };
            text += &format!("{} = type {body}\n", self.ty(ty)?);
            defined += 1;
        }
        Ok(text)
    }

    fn spell_type(&mut self, ty: Type) -> Result<String> {
        let cx = self.ir;
        if let Some(keyword) = keyword(cx, ty) {
            Ok(keyword.into())
        } else if let Some(width) = ty.int_width(cx).filter(|_| ty != Type::INDEX) {
            ensure!(
                (1..=1 << 23).contains(&width),
                "can't be exported, since LLVM has no integer of {width} bits"
            );
            Ok(format!("i{width}"))
        } else if let Some(pointer) = ty.get::<PointerType>(cx) {
            Ok(words(["ptr", &address_space(pointer.address_space)]))
        } else if let Some(array) = ty.get::<ArrayType>(cx) {
            Ok(format!("[{} x {}]", array.num_elements, self.ty(array.element_type)?))
        } else if let Some(vector) = ty.get::<VectorType>(cx).filter(|vector| vector.shape.len() == 1) {
            let scale = if vector.is_scalable() { "vscale x " } else { "" };
            Ok(format!("<{scale}{} x {}>", vector.shape[0], self.ty(vector.element)?))
        } else if let Some(record) = ty.get::<StructType>(cx) {
            let Some(own_name) = &record.name else { return self.struct_body(record) };
            self.types.named.push(ty);
            name('%', own_name)
        } else if let Some(function) = ty.get::<FunctionType>(cx) {
            let params = self.type_list(&function.params)?;
            Ok(format!("{} ({})", self.ty(function.return_type)?, with_ellipsis(params, function.var_arg)))
        } else if let Some(target) = ty.get::<TargetExtType>(cx) {
            let mut params =
                vec![Quoted(&target.ext_type_name).to_string(), self.type_list(&target.type_params)?];
            params.retain(|param| !param.is_empty());
            params.extend(target.int_params.iter().map(u32::to_string));
            Ok(format!("target({})", params.join(", ")))
        } else {
            bail!("can't be exported, since LLVM has no type {ty}")
        }
    }

    fn struct_body(&mut self, record: &StructType) -> Result<String> {
        let fields = self.type_list(record.elements())?;
        Ok(if record.is_packed() { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") })
    }

    fn type_list(&mut self, types: &[Type]) -> Result<String> {
        let spelled = types.iter().map(|&ty| self.ty(ty)).collect::<Result<Vec<_>>>()?;
        ensure_fits(spelled.iter().map(|text| text.len()).sum::<usize>())?;
        Ok(spelled.join(", "))
    }
}

/// A list of parameters, with `...` after them if the function is variadic.
pub(super) fn with_ellipsis(params: String, is_variadic: bool) -> String {
    match (is_variadic, params.is_empty()) {
        (false, _) => params,
        (true, true) => "...".into(),
        (true, false) => params + ", ...",
    }
}

fn keyword(cx: &Context, ty: Type) -> Option<&'static str> {
    if let Some(format) = ty.float_format(cx) {
        return match format {
            FloatFormat::F16 => Some("half"),
            FloatFormat::BF16 => Some("bfloat"),
            FloatFormat::F32 => Some("float"),
            FloatFormat::F64 => Some("double"),
            FloatFormat::F80 => Some("x86_fp80"),
            FloatFormat::F128 => Some("fp128"),
            _ => None,
        };
    }
    let keywords = [
        (ty.is::<VoidType>(cx), "void"),
        (ty.is::<TokenType>(cx), "token"),
        (ty.is::<LabelType>(cx), "label"),
        (ty.is::<MetadataType>(cx), "metadata"),
        (ty.is::<X86AmxType>(cx), "x86_amx"),
        (ty.is::<PpcFp128Type>(cx), "ppc_fp128"),
    ];
    keywords.into_iter().find(|(is_it, _)| *is_it).map(|(_, keyword)| keyword)
}

/// Whether LLVM allows fast-math flags on a call or a selection that gives `ty`.
pub(super) fn takes_fast_math(cx: &Context, ty: Type) -> bool {
    let mut inner = ty;
    if let Some(record) = ty.get::<StructType>(cx) {
        match record.elements() {
            [first, rest @ ..] if record.name.is_none() && rest.iter().all(|other| other == first) => {
                inner = *first
            }
            _ => return false,
        }
    } else {
        while let Some(array) = inner.get::<ArrayType>(cx) {
            inner = array.element_type;
        }
    }
    let scalar = inner.element_type_or_self(cx);
    scalar.float_format(cx).is_some() || scalar.is::<PpcFp128Type>(cx)
}
