//! From a document's files to a typed API. It may use `base` and `spec`.

pub mod load;
pub(crate) mod normalise;
