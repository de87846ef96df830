//! The instructions that end a block, but for `invoke`.

use odessa::DenseElementsAttr;
use odessa::prelude::*;

use super::Body;
use crate::llvm::export::constants::scalar_text;

impl Body<'_, '_> {
    pub(super) fn terminator(&mut self, op: Op, name: &str) -> Result<String> {
        let destinations = self.destinations(op);
        // Any operands after this one are for the successors.
        let subject = op.operands(self.ir).first().copied();
        Ok(match (name, subject, &destinations[..]) {
            ("return", None, _) => "ret void".into(),
            ("return", Some(result), _) => format!("ret {}", self.typed(result)?),
            ("br", _, [target]) => format!("br {target}"),
            ("cond_br", Some(condition), [yes, no]) => format!("br {}, {yes}, {no}", self.typed(condition)?),
            ("indirectbr", Some(address), all) => {
                format!("{name} {}, [{}]", self.typed(address)?, all.join(", "))
            }
            ("switch", Some(key), [default, cases @ ..]) => {
                format!("{name} {}, {default} [{}\n  ]", self.typed(key)?, self.cases(op, key, cases)?)
            }
            _ => name.into(),
        })
    }

    fn cases(&mut self, switch: Op, key: Value, destinations: &[String]) -> Result<String> {
        let ir = self.ir;
        let ty = self.type_of(key)?;
        let values = self.exporter.fields(switch).get::<DenseElementsAttr>("case_values");
        let mut seen = rustc_hash::FxHashSet::default();
        let mut text = String::new();
        for (value, destination) in values.into_iter().flat_map(|values| values.scalars(ir)).zip(destinations)
        {
            let value = scalar_text(ir, &value, key.ty(ir))?;
            text += &format!("\n    {ty} {value}, {destination}");
            ensure!(seen.insert(value.clone()), "can't be exported, since it has the case {value} twice");
        }
        Ok(text)
    }
}
