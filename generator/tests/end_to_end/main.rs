//! Generated providers under the real Terraform and OpenTofu.

#[macro_use]
mod support;

#[cfg(unix)]
mod acceptance;
mod answers;
mod attachments;
mod authentication;
mod bodies;
mod by_hand;
mod connections;
mod deleting;
mod distribution;
mod documentation;
mod documents;
mod dynamic;
#[cfg(unix)]
mod endurance;
mod engines;
mod export;
mod failures;
mod filebox;
mod finding;
mod gitea;
mod guards;
mod hashicups;
mod hooks;
mod keeping;
mod kubernetes;
mod limits;
mod moving;
mod own_tests;
#[cfg(unix)]
mod plugin;
mod postgres;
mod protocol;
mod released;
mod requests;
mod schemas;
mod secrets;
mod served;
mod servers;
mod signing_in;
mod styles;
mod tags;
mod tutorial;
mod updating;
mod upgrades;
mod values;
mod waits;
mod workflows;
