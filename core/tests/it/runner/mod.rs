//! The runner of `.mlir` files gives the verdict of lit and FileCheck, or refuses a file by name.

mod file_check;
mod lit;
