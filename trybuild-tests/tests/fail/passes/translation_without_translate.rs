/// Writes C.
#[odessa::translation(name = "emit-c")]
pub struct EmitC;

fn main() {}
