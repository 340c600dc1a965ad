//! Generated providers under the real Terraform and OpenTofu.

#[macro_use]
mod support;

mod authentication;
mod failures;
mod hashicups;
mod hooks;
#[cfg(unix)]
mod plugin;
mod requests;
mod values;
