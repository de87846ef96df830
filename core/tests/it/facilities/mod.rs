//! Region control flow, parallel combining and linear handles, each on a dialect that is not shipped.
//! Their rules are tested by the files in `tests/mlir/facilities`.

mod combining;
mod handles;
mod region_flow;
