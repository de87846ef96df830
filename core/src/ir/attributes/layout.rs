//! The attributes that say where elements lie: affine maps, integer sets and strides.

use std::borrow::Cow;

use crate::ensure;
use crate::ir::uniquer::builtin;
use crate::ir::{
    AffineConstraint, AffineExpr, AffineMap, AttrKind, Attribute, Context, Dim, IntegerSet, Result,
};

builtin! {
    /// `affine_map<(d0)[s0] -> (d0 + s0)>`
    pub struct AffineMapAttr: AttrKind("affine_map") {
        /// The map.
        pub map: AffineMap,
    }

    fn verify(&self, _cx: &Context) -> Result {
        self.map.results.iter().try_for_each(|result| verify_inputs(result, self.map.dims, self.map.symbols))
    }

    fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
        Some("map".into())
    }
}

builtin! {
    /// `affine_set<(d0)[s0] : (s0 - d0 >= 0)>`
    pub struct IntegerSetAttr: AttrKind("affine_set") {
        /// The set. One without constraints gets `0 == 0`.
        pub set: IntegerSet,
    }

    fn normalize(&mut self, _cx: &Context) {
        if self.set.constraints.is_empty() {
            self.set.constraints.push(AffineConstraint { expr: AffineExpr::Constant(0), is_equality: true });
        }
    }

    fn verify(&self, _cx: &Context) -> Result {
        let IntegerSet { dims, symbols, constraints } = &self.set;
        constraints.iter().try_for_each(|constraint| verify_inputs(&constraint.expr, *dims, *symbols))
    }

    fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
        Some("set".into())
    }
}

fn verify_inputs(expr: &AffineExpr, dims: u32, symbols: u32) -> Result {
    ensure!(
        expr.is_within(dims, symbols),
        "`{expr}` needs more than {dims} dimensions and {symbols} symbols"
    );
    Ok(())
}

builtin! {
    /// `strided<[4, 1], offset: ?>`: an element lies at the offset plus each index times its stride.
    pub struct StridedLayoutAttr: AttrKind("strided") {
        /// A stride for each dimension.
        pub strides: Vec<Dim>,
        /// Where the first element lies.
        pub offset: Dim,
    }
}

impl StridedLayoutAttr {
    /// The strides of the identity layout. As in MLIR, those outside an empty dimension are dynamic.
    pub fn row_major(shape: &[Dim]) -> StridedLayoutAttr {
        let mut strides = vec![Dim::from(1); shape.len()];
        for inner in (1..shape.len()).rev() {
            strides[inner - 1] = if shape[inner] == 0 { Dim::DYNAMIC } else { strides[inner] * shape[inner] };
        }
        StridedLayoutAttr { strides, offset: Dim::from(0) }
    }
}

/// Layouts.
impl Attribute {
    /// A [`StridedLayoutAttr`].
    pub fn strided(
        cx: &Context,
        strides: impl IntoIterator<Item: Into<Dim>>,
        offset: impl Into<Dim>,
    ) -> Attribute {
        let strides = strides.into_iter().map(Into::into).collect();
        Attribute::intern(cx, StridedLayoutAttr { strides, offset: offset.into() })
    }
}
