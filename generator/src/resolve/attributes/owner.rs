//! The resource, data source or other thing that a set of attributes belongs to.

use indexmap::IndexMap;

use super::inherited::ResourceFacts;
use crate::base::names;
use crate::facts::config::AttributeConfig;
use crate::facts::observed::Observation;
use crate::spec::Names;

#[derive(Clone, Copy, PartialEq)]
pub enum OwnerKind {
    Resource {
        can_update: bool,
    },
    DataSource,
    /// The arguments of `terraform query`.
    List,
    Ephemeral,
    Action,
    Provider,
}

pub struct Owner<'a> {
    pub kind: OwnerKind,
    pub configured: Option<&'a IndexMap<String, AttributeConfig>>,
    pub observed: Option<&'a Observation>,
    /// The facts that it inherits from its resource.
    pub inherited: Option<&'a ResourceFacts>,
    /// The field that is the whole response, if that is not an object.
    pub whole: Option<&'a str>,
    /// The fields that cannot be left out, since they say which object is meant.
    pub addressing: Vec<Names>,
}

impl Owner<'_> {
    pub fn of(kind: OwnerKind) -> Self {
        Self {
            kind,
            configured: None,
            observed: None,
            inherited: None,
            whole: None,
            addressing: Vec::new(),
        }
    }
}

impl OwnerKind {
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Resource { .. })
    }

    pub fn sends_body(self) -> bool {
        matches!(self, Self::Resource { .. } | Self::Ephemeral | Self::Action)
    }

    /// The names that Terraform takes for itself at the top of its block.
    pub fn reserved(self) -> &'static [&'static str] {
        match self {
            Self::Resource { .. } => &names::RESERVED_IN_RESOURCE,
            Self::DataSource | Self::Ephemeral => names::reserved_in_data_source(),
            Self::List | Self::Action | Self::Provider => &[],
        }
    }
}
