use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "custom<Width>($width) attr-dict")]
struct AddOp {
    width: Attr<I64Attr>,
}

struct Width;

impl Width {
    fn parse(p: &mut OpParser) -> Result<u8> {
        p.integer()
    }

    fn print(p: &mut OpPrinter, width: i64) {
        p.display(width);
    }
}

fn main() {}
