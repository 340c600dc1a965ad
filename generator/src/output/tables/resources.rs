//! The tables of resources, data sources, ephemeral resources and actions.

use tfsmith_runtime::rest::table::*;

use super::code::{Code, Fact, Made, slice};
use super::fields::Fields;
use crate::spec;

tfsmith_runtime::resource_records!(printed_form);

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
        let Self { from, changes } = self;
        let changes = slice(changes.iter().filter_map(change));
        make!(Upgrade { from, changes })
    }
}

impl Fact for spec::Lifted {
    type Value = Lifted;

    fn made(&self) -> Made<Lifted> {
        let Self { from, to, value } = self;
        make!(Lifted { from, to, value })
    }
}

fn change(change: &spec::Change) -> Option<Made<Change>> {
    Some(match change {
        spec::Change::Remove(path) => make!(Change::Remove(path)),
        spec::Change::Rename(path, names) => make!(Change::Rename(path, names)),
        spec::Change::ToText(path) => make!(Change::ToText(path)),
        spec::Change::ToJson(path) => make!(Change::ToJson(path)),
        spec::Change::FromJson(path) => make!(Change::FromJson(path)),
        spec::Change::Lift(moves) => make!(Change::Lift(moves)),
        spec::Change::Wrap(path) => make!(Change::Wrap(path)),
        spec::Change::Unwrap(path) => make!(Change::Unwrap(path)),
        spec::Change::Hook(_) => return None,
    })
}
