//! Learns from the live API. It runs the provider's own engine on objects that it creates itself,
//! and keeps the facts under which the engine's predictions hold.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `words`, `marker`, `failure`, `journal` | What all the others share |
//! | `engine` | Runs the engine under some facts, and limits and records its requests |
//! | `values` | Chooses values that are harmless to send |
//! | `objects` | Creates objects, proves that they are the probe's own, and removes them |
//! | `learn` | The experiments, each for one kind of fact |
//! | `plan` | Which resources are probed, parents first |
//! | `life`, `trial` | The test that a resource works, and the order of its experiments |
//! | `run` | Probes the resources side by side |

pub mod engine;
pub mod failure;
pub mod journal;
mod learn;
pub mod life;
pub mod marker;
pub mod objects;
pub mod plan;
pub mod run;
pub mod trial;
pub mod values;
mod words;
