//! The same as the WebAssembly module, on the host, to compare with.

#[path = "lib.rs"]
mod module;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    print!("{}", module::run(&input).unwrap_or_else(|error| error.to_string()));
}
