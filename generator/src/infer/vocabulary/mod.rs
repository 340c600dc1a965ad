//! Every English word that a rule looks for, by meaning. Where rules take the first match, the
//! order is that of preference.

mod changes;
mod descriptions;
mod keys;
mod lists;
mod operations;
mod secrets;
mod statuses;
mod values;

pub use changes::*;
pub use descriptions::*;
pub use keys::*;
pub use lists::*;
pub use operations::*;
pub use secrets::*;
pub use statuses::*;
pub use values::*;
