//! Measures Odessa beside pliron, on Linux. `run-time` or `build-time` as an argument picks one half.

mod build_time;
mod run_time;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("run-time") => run_time::compare(),
        Some("build-time") => build_time::compare(),
        Some("odessa") => run_time::with_odessa(),
        Some("pliron") => run_time::with_pliron(),
        _ => {
            run_time::compare();
            build_time::compare();
        }
    }
}

fn row(what: &str, ours: f64, theirs: f64) {
    println!("{what:34} odessa {ours:8.1}   pliron {theirs:8.1}   ratio {:.2}", ours / theirs);
}
