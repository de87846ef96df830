//! Each mistake in a definition gives the error in the `.stderr` file beside it.
//! The cases in `warnings` deny what is otherwise a warning.
//!
//! After a change of wording, run this with `TRYBUILD=overwrite`, and read the difference.

use std::fs;
use std::path::Path;

#[test]
fn mistakes_are_reported() {
    trybuild::TestCases::new().compile_fail("tests/fail/*/*.rs");
}

#[test]
fn one_mistake_gives_one_error() -> std::io::Result<()> {
    for topic in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fail"))? {
        let topic = topic?.path();
        for file in fs::read_dir(&topic)? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "stderr") {
                let text = fs::read_to_string(&path)?;
                let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
                assert_eq!(count("error") > 1, topic.ends_with("several"), "{}", path.display());
                assert_eq!(count("warning"), 0, "{}", path.display());
            }
        }
    }
    Ok(())
}
