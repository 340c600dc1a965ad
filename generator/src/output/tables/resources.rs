//! The tables of resources, data sources, ephemeral resources and actions.

use tfsmith_runtime::rest::table::*;

use super::code::{Code, Fact, Made, slice};
use super::fields::Fields;
use crate::spec;

tfsmith_runtime::resource_records!(printed_form);
tfsmith_runtime::upgrade_records!(printed_form);

pub fn resource(resource: &spec::Resource, fields: &mut Fields) -> Made<ResourceTable> {
    let list = match &resource.list {
        Some(list) => {
            let arguments = fields.named("list_arguments", "list", &list.arguments);
            make!(Some(list.literal(arguments).constant("list", "List")))
        }
        None => make!(None),
    };
    resource.literal(fields.top(&resource.attributes), list)
}

pub fn data_source(source: &spec::DataSource, fields: &mut Fields) -> Made<DataSourceTable> {
    source.literal(fields.top(&source.attributes), source.rules().made())
}

pub fn ephemeral(ephemeral: &spec::Ephemeral, fields: &mut Fields) -> Made<EphemeralTable> {
    ephemeral.literal(fields.top(&ephemeral.attributes))
}

pub fn action(action: &spec::Action, fields: &mut Fields) -> Made<ActionTable> {
    action.literal(fields.top(&action.attributes))
}

impl Fact for spec::Upgrade {
    type Value = Upgrade;

    fn made(&self) -> Made<Upgrade> {
        let is_for_engine = |change: &&spec::Change| !matches!(change, spec::Change::Hook(_));
        let changes = self.changes.iter().filter(is_for_engine);
        self.literal(slice(changes.map(Fact::made)))
    }
}
