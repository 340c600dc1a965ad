//! The tables of resources, data sources, ephemeral resources and actions.

use tfsmith_runtime::rest::table::*;

use super::code::{Fact, Made, slice};
use super::fields::Fields;
use crate::spec;

same_variants! {
    Creation { New, Upsert, Adopt, ReplaceAll }
    UpdateStyle { Full, Configured, Changed }
}

pub fn resource(resource: &spec::Resource, fields: &mut Fields) -> Made<ResourceTable> {
    let spec::Resource {
        name,
        attributes,
        description,
        category: _,
        deprecated,
        version,
        upgrades,
        moved_from,
        hooks: _,
        rules,
        key,
        attachment,
        import_id,
        create,
        read,
        is_read_from_parent: _,
        update,
        delete,
        before_delete,
        list,
        extras,
        creation,
        unique_by,
        key_follows,
        update_style,
        gone,
        job,
        wait,
        wait_until_gone,
        lock,
        samples: _,
    } = resource;
    table!(ResourceTable {
        name,
        description,
        deprecated,
        fields: fields.top(attributes),
        version,
        upgrades,
        moved_from,
        rules,
        key,
        attachment,
        import_id,
        create: optional("create", create),
        read: optional("read", read),
        update: optional("update", update),
        delete: optional("delete", delete),
        before_delete: optional("before_delete", before_delete),
        list: list.as_ref().map(|list| make!(Some(listing(list, fields)))),
        extras,
        creation,
        unique_by,
        key_follows,
        update_style,
        gone,
        job,
        wait,
        wait_until_gone,
        lock,
    })
}

pub fn data_source(source: &spec::DataSource, fields: &mut Fields) -> Made<DataSourceTable> {
    let spec::DataSource {
        name,
        attributes,
        description,
        category: _,
        deprecated,
        hooks: _,
        read,
        lookup,
    } = source;
    table!(DataSourceTable {
        name,
        description,
        deprecated,
        fields: fields.top(attributes),
        rules: &source.rules(),
        read: optional("read", read),
        lookup,
    })
}

pub fn ephemeral(lease: &spec::Ephemeral, fields: &mut Fields) -> Made<EphemeralTable> {
    let spec::Ephemeral {
        name,
        attributes,
        open,
        description,
        category: _,
        deprecated,
        hooks: _,
        rules,
        renew,
        close,
        credential,
        lifetime,
    } = lease;
    table!(EphemeralTable {
        name,
        description,
        deprecated,
        fields: fields.top(attributes),
        rules,
        open: named("open", open),
        renew: optional("renew", renew),
        close: optional("close", close),
        credential,
        lifetime,
    })
}

pub fn action(action: &spec::Action, fields: &mut Fields) -> Made<ActionTable> {
    let spec::Action {
        name,
        attributes,
        invoke,
        description,
        category: _,
        deprecated,
        hooks: _,
        rules,
        job,
        secrets,
    } = action;
    table!(ActionTable {
        name,
        description,
        deprecated,
        fields: fields.top(attributes),
        rules,
        invoke: named("invoke", invoke),
        job,
        secrets,
    })
}

/// An operation that has a constant of its own.
fn named(name: &'static str, operation: &spec::Operation) -> Made<Operation> {
    operation.made().constant(name, "Operation")
}

fn optional(
    name: &'static str,
    operation: &Option<spec::Operation>,
) -> Option<Made<Option<Operation>>> {
    operation
        .as_ref()
        .map(|operation| make!(Some(named(name, operation))))
}

fn listing(list: &spec::List, fields: &mut Fields) -> Made<List> {
    let spec::List {
        read,
        arguments,
        carries,
    } = list;
    let arguments = fields.named("list_arguments", "list", arguments);
    make!(List {
        arguments,
        read,
        carries
    })
    .constant("list", "List")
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

impl Fact for spec::Extra {
    type Value = Extra;

    fn made(&self) -> Made<Extra> {
        let Self {
            attributes,
            write,
            read,
        } = self;
        make!(Extra {
            attributes,
            write,
            read
        })
    }
}

impl Fact for spec::Gone {
    type Value = Gone;

    fn made(&self) -> Made<Gone> {
        match self {
            Self::Status(code) => make!(Gone::Status(code)),
            Self::Empty => make!(Gone::Empty),
            Self::Field { at, is } => make!(Gone::Field(at, is)),
            Self::Set(at) => make!(Gone::Set(at)),
            Self::Message(text) => make!(Gone::Message(text)),
            Self::Refusal { status, message } => make!(Gone::Refusal(status, message)),
        }
    }
}

impl Fact for spec::Job {
    type Value = Job;

    fn made(&self) -> Made<Job> {
        let Self {
            path,
            server,
            id,
            always,
            status,
        } = self;
        make!(Job {
            path,
            server,
            id,
            always,
            status
        })
    }
}

impl Fact for spec::Status {
    type Value = Status;

    fn made(&self) -> Made<Status> {
        let Self {
            at,
            done,
            failed,
            pending,
        } = self;
        make!(Status {
            at,
            done,
            failed,
            pending
        })
    }
}

impl Fact for spec::Lookup {
    type Value = Lookup;

    fn made(&self) -> Made<Lookup> {
        let Self {
            list,
            by,
            key,
            shown_as,
            gone,
        } = self;
        make!(Lookup {
            list: named("list", list),
            by,
            key,
            shown_as,
            gone
        })
    }
}

impl Fact for spec::Attachment {
    type Value = Attachment;

    fn made(&self) -> Made<Attachment> {
        let Self {
            shown,
            at,
            is_held,
            is_single,
        } = self;
        make!(Attachment {
            shown,
            at,
            is_held,
            is_single
        })
    }
}
