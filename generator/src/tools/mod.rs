//! What is done with a provider once it is generated: serving it, probing or mocking its API, testing it,
//! exporting an account with it and releasing it. It may use every module but `cli`.

pub(crate) mod acceptance;
pub(crate) mod export;
pub(crate) mod mock;
pub(crate) mod origin;
pub(crate) mod pages;
pub(crate) mod probe;
pub(crate) mod release;
pub mod serve;
