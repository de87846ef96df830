//! Errors for names that are not known, with a guess at what was meant.

use super::registry::Registry;
use super::{Context, Diagnostic};
use crate::support::suggest::closest;
use crate::{error, message};

impl Context {
    /// Why there is no op of the full name `name`.
    #[cold]
    pub(crate) fn unknown_op(&self, name: &str) -> Diagnostic {
        let (prefix, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        let Some(dialect) = self.dialect(prefix) else {
            return self
                .explain_unknown_dialect(error!("op '{name}' is of the unknown dialect '{prefix}'"), prefix);
        };
        match closest(mnemonic, dialect.ops().iter().map(|def| def.name)) {
            Some(guess) => error!("dialect '{prefix}' has no op '{name}'; did you mean '{prefix}.{guess}'?"),
            None => error!("dialect '{prefix}' has no op '{name}'"),
        }
    }

    /// Adds to `error` why the dialect `name` may be missing.
    #[cold]
    pub(crate) fn explain_unknown_dialect(&self, error: Diagnostic, name: &str) -> Diagnostic {
        if Registry::global().dialects().iter().any(|def| def.name == name) {
            return error.note("the dialect is linked, but this context was limited to others");
        }
        match closest(name, self.dialects().iter().map(|def| def.name)) {
            Some(guess) => error.note(message!("did you mean '{guess}'?")),
            None => error.note("a crate that is never named is not linked: add `use its_crate as _;`"),
        }
    }
}
