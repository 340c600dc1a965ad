//! Groups operations into resources and data sources, and records the reason for each decision.

pub mod bodies;
mod calls;
mod configured;
mod families;
mod naming;
pub mod paging;

use std::collections::HashMap;

pub use configured::find_operation;

use crate::facts::config::{CallConfig, ConfigFile, DataSourceConfig, ResourceConfig};
use crate::history::Lock;
use crate::openapi::normalise::{Api, Operation};
use crate::spec::Creation;

pub type Op<'d> = &'d Operation<'d>;

/// The operations of one resource.
#[derive(Clone, Default)]
pub struct Family<'d> {
    pub name: String,
    pub create: Option<Op<'d>>,
    pub read: Option<Op<'d>>,
    pub update: Option<Op<'d>>,
    pub delete: Option<Op<'d>>,
    /// The read is a list, to be searched.
    pub search: bool,
    pub creation: Creation,
    /// Why each decision was made, by its key in `tfsmith.yaml`.
    pub reasons: Reasons,
    pub config: Option<&'d ResourceConfig>,
}

pub type Reasons = HashMap<&'static str, String>;

/// The operation of one data source.
pub struct Lookup<'d> {
    pub name: String,
    pub read: Op<'d>,
    pub is_list: bool,
    pub config: Option<&'d DataSourceConfig>,
}

/// The operations of one ephemeral resource or action.
pub struct Call<'d> {
    pub name: String,
    pub main: Op<'d>,
    pub renew: Option<Op<'d>>,
    pub close: Option<Op<'d>>,
    pub config: Option<CallConfig<'d>>,
}

impl<'d> Call<'d> {
    fn new(main: Op<'d>) -> Self {
        Self {
            name: String::new(),
            main,
            renew: None,
            close: None,
            config: None,
        }
    }

    pub fn operations(&self) -> impl Iterator<Item = Op<'d>> + use<'d> {
        [self.main].into_iter().chain(self.renew).chain(self.close)
    }
}

pub struct Discovery<'d> {
    pub families: Vec<Family<'d>>,
    pub lookups: Vec<Lookup<'d>>,
    pub leases: Vec<Call<'d>>,
    pub actions: Vec<Call<'d>>,
    pub left_out: LeftOut,
}

/// Why operations are in nothing that is generated, by their `METHOD /path`.
#[derive(Default)]
pub struct LeftOut(HashMap<String, String>);

impl LeftOut {
    /// The first reason given for an operation stands.
    pub fn add<'d>(&mut self, operations: impl IntoIterator<Item = Op<'d>>, reason: &str) {
        for operation in operations {
            self.0
                .entry(operation.to_string())
                .or_insert_with(|| reason.to_owned());
        }
    }

    pub fn reason(&self, operation: &Operation) -> &str {
        self.0.get(&operation.to_string()).map_or_else(
            || match &*operation.method {
                "POST" => "it acts on no one item, or creates something that cannot be read back and removed",
                "PUT" | "PATCH" => "no read that returns what it changes was found, or the resource has another update",
                "DELETE" => "no operation that creates what it deletes was found",
                _ => "its method has no counterpart in Terraform",
            },
            String::as_str,
        )
    }
}

impl<'d> Family<'d> {
    pub fn operations(&self) -> impl Iterator<Item = Op<'d>> + use<'d> {
        [self.create, self.read, self.update, self.delete]
            .into_iter()
            .flatten()
    }

    /// Whether nothing but its parents is needed to address it.
    pub fn is_singleton(&self) -> bool {
        let required = |operation: Op| operation.parameters.iter().filter(|p| p.required).count();
        let item = self
            .item()
            .filter(|item| item.route.own_parameter().is_none());
        item.is_some_and(|item| {
            self.create
                .is_none_or(|create| required(item) <= required(create))
        })
    }

    /// The operation whose path addresses one object.
    pub fn item(&self) -> Option<Op<'d>> {
        self.read
            .filter(|_| !self.search)
            .or(self.delete)
            .or(self.update)
            .or(self.create)
    }
}

pub fn discover<'d>(api: &'d Api<'d>, file: &'d ConfigFile, lock: &Lock) -> Discovery<'d> {
    let mut left_out = LeftOut::default();
    let operations = configured::chosen_operations(api, file, &mut left_out);
    let mut families = families::infer(api, &operations, &mut left_out);
    let mut lookups = Vec::new();
    for &read in operations
        .iter()
        .filter(|operation| operation.method == "GET")
    {
        match &read.response {
            None => left_out.add([read], "it documents no response body"),
            Some(content) if content.encoding.is_none() => {
                left_out.add([read], &format!("it returns {}, not JSON", content.media))
            }
            Some(_) => lookups.push(Lookup {
                name: String::new(),
                read,
                is_list: bodies::list(api, read).is_some(),
                config: None,
            }),
        }
    }
    configured::name_families(api, file, lock, &mut families);
    configured::name_lookups(api, file, lock, &families, &mut lookups);
    let [leases, actions] = calls::infer(api, file, lock, &operations, &families);
    let mut discovery = Discovery {
        families,
        lookups,
        leases,
        actions,
        left_out,
    };
    configured::filter_by_name(file, &mut discovery);
    discovery.families.sort_by(|a, b| a.name.cmp(&b.name));
    discovery.lookups.sort_by(|a, b| a.name.cmp(&b.name));
    discovery
}
