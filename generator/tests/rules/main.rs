//! An example and a near miss for every rule of `infer`; how `resolve` weighs them; and the shape of
//! the generator's imports.

mod attachments;
mod attributes;
mod bodies;
mod calls;
mod changes;
mod controls;
mod coverage;
mod creates;
mod doubts;
mod facts;
mod guards;
mod imports;
mod incidental;
mod keys;
mod names;
mod notation;
mod operations;
mod paging;
mod parameters;
mod paths;
mod provider;
mod published;
mod requests;
mod schemas;
mod secrets;
mod shapes;
mod styles;
mod support;
mod types;
mod waits;
