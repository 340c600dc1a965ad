//! Generated providers under the real Terraform and OpenTofu.

#[macro_use]
mod support;

mod authentication;
mod failures;
mod gitea;
mod hashicups;
mod hooks;
mod kubernetes;
#[cfg(unix)]
mod plugin;
mod requests;
mod tutorial;
mod values;
