//! Lowers memref. A memref becomes a [`Descriptor`](descriptor::Descriptor), and a view is arithmetic on one.

mod access;
mod allocation;
mod copy;
mod descriptor;
mod globals;
mod queries;
mod unranked;
mod views;

pub(super) use descriptor::scalar_positions;
pub(super) use unranked::Unranked;
