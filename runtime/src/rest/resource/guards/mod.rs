//! The checks that hold whatever the tables say, since any fact in them may be a wrong guess.
//!
//! A guard that fails ends the operation. Its error says what was seen, what was and was not
//! changed, and which line settles the matter. `docs/guards.md` states the guards for users.
//!
//! | Guard | Where |
//! |---|---|
//! | 1. A read shows our object, and exactly one row matches its key | `identity` |
//! | 2. A create or a rename takes nothing over, no two resources hold one object, and no object is made twice | `takeover`, `namesakes`, `repeats` |
//! | 3. A delete deleted | `deletion` |
//! | 4. An object is gone only on proof: a whole list, or the API's own answer | `absence`, with `rest::paging` |
//! | 5. A write took | `outcome`, with `reconcile::echo` |
//! | 6. A replacement was asked for | `replacement`, with `reconcile::quiet` |
//! | 7. An update loses no secret | `secrets` |
//! | 8. A destroy says what stays | `deletion` |

mod absence;
pub mod deletion;
pub mod identity;
mod marks;
mod namesakes;
mod outcome;
pub mod repeats;
pub mod replacement;
mod secrets;
pub mod takeover;
