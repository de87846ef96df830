//! The two ways in which a test can be at fault before its output is judged.

use std::fmt;

use crate::tools::regex::RegexError;

pub(super) enum Fault {
    /// LLVM's tool would refuse it too. Within a command this is a failure, which `not` turns into success.
    Invalid(String),
    /// We can't tell what LLVM's tool would say. So the test fails, in spite of any `not`, `||` or `XFAIL:`.
    Unimplemented(String),
}

impl Fault {
    pub fn invalid(problem: impl Into<String>) -> Fault {
        Fault::Invalid(problem.into())
    }

    pub fn unimplemented(what: impl fmt::Display) -> Fault {
        Fault::Unimplemented(format!("{what} is not implemented"))
    }

    /// Puts `place` before the message.
    pub fn at(self, place: impl fmt::Display) -> Fault {
        match self {
            Fault::Invalid(problem) => Fault::Invalid(format!("{place}: {problem}")),
            Fault::Unimplemented(problem) => Fault::Unimplemented(format!("{place}: {problem}")),
        }
    }
}

impl From<RegexError> for Fault {
    fn from(error: RegexError) -> Fault {
        match error {
            RegexError::Invalid(_) => Fault::Invalid(error.to_string()),
            RegexError::Unimplemented(_) => Fault::Unimplemented(error.to_string()),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Fault::Invalid(problem) | Fault::Unimplemented(problem)) = self;
        f.write_str(problem)
    }
}
