//! Why plans settle: the rules that relate configuration, state and the server's answers.
//!
//! Nothing here does I/O. `docs/drift.md` states the rules for users.
//!
//! | Rule | Where |
//! |---|---|
//! | same meaning, respelling, mask | `meaning`, `mask` |
//! | 1. After a write, planned values stay and unknown ones come from the responses | `fill` |
//! | 2. Remember the echo | `echo`, `memory` |
//! | 3. On refresh, an echo or the same meaning is no drift | `refresh` |
//! | 4. An ignored write is not an echo | `echo`, `quote` |
//! | 5. Removing an argument restores the server's default | `removal`, `clearing`, `difference` |
//! | 6. The server's own values are preserved, and no mask is sent | `send`, `writable`, `loss`, `undeclared`, `pairing` |
//! | 7. Plans are quiet | `plan`, `quiet` |
//! | 8. Import and removal replace nothing | `replace` |
//! | A write-only value is in no plan, state or memory | `write_only` |
//! | A dynamic value goes back to Terraform with the type that it came in | `dynamic` |
//! | Responses are read leniently | `rest::wire` |
#![allow(missing_docs)]

mod clearing;
mod difference;
pub mod dynamic;
mod echo;
mod fill;
mod loss;
mod mask;
mod meaning;
mod memory;
mod order;
mod outline;
mod pairing;
mod plan;
mod quiet;
mod quote;
mod refresh;
mod removal;
mod replace;
mod send;
mod sending;
mod shape;
pub mod undeclared;
mod writable;
mod write_only;

pub use echo::{Ignored, Write, after_write};
pub use fill::one_variant;
pub use mask::{is_mask_text, looks_masked};
pub use meaning::{default_of, same};
pub use memory::Memory;
pub use pairing::is_within;
pub use plan::{changes, plan};
pub use quiet::{Followers, changed_arguments, keep_promises, quieten, reopen};
pub use refresh::refresh;
pub use removal::{Fate, Removal, Removals};
pub use replace::{Replacements, configured_digest, replacements};
pub use send::{elements, outgoing, required};
pub use sending::Sending;
pub use shape::Shape;
pub(crate) use write_only::{default_versions, hide_write_only};

pub(crate) use echo::holds_secret;
pub(crate) use loss::{Held, dropped_secrets};
pub(crate) use mask::is_withheld;
pub(crate) use meaning::{is_default, is_empty, loosely, parse_time};
pub(crate) use quote::quote_difference;
