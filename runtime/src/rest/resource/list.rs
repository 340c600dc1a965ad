//! A resource's objects, for `terraform query`.

use async_trait::async_trait;

use super::guards::identity::NAMES;
use super::provider_calls::RestResource;
use crate::provider::{Context, ListResource, Result, Results};
use crate::rest::attributes::{self, Unset, field_at, parse_at};
use crate::rest::call::Caller;
use crate::rest::paging::{Lister, Listing};
use crate::rest::reconcile::dynamic;
use crate::rest::table::{List, Paging};
use crate::rest::{answer, wire};
use crate::schema::Schema;
use crate::value::Value;

pub struct RestList {
    pub table: &'static List,
    pub resource: RestResource,
}

#[async_trait]
impl ListResource for RestList {
    fn schema(&self) -> Schema {
        attributes::schema(self.table.arguments, Unset::StaysNull, "", false)
    }

    async fn list(
        &self,
        context: &Context,
        config: Value,
        results: &mut Results<'_>,
    ) -> Result<()> {
        let List {
            arguments,
            read,
            carries,
        } = self.table;
        let config = dynamic::untyped(arguments, config);
        let connection = self.resource.connection()?;
        let api = &connection.0;
        let fresh_engine = || {
            self.resource
                .engine(&connection, context, &mut Value::Null, "read")
        };
        let caller = Caller {
            fields: arguments,
            key: &[],
            ..fresh_engine()?.caller
        };
        let lister = Lister {
            caller,
            operation: &read.list(read.paging.unwrap_or(Paging::LinkHeader)),
            object: &config,
        };
        let Listing { rows, first, .. } = lister.all(results.room()).await?;
        let response = first.or_error()?;
        let is_live = |row: &_| !answer::is_tombstone(row, self.resource.table.gone);
        for item in rows.iter().filter(is_live).take(results.room()) {
            let item = &item;
            let mut engine = fresh_engine()?;
            let (listed, fields) = (engine.listed(read, &response, item)?, engine.table.fields);
            let mut state = Value::object::<&str>([]);
            for &names in engine.table.import_id {
                let argument = carries
                    .iter()
                    .find(|(_, attribute)| *attribute == names)
                    .map(|(name, _)| name);
                let setting = || {
                    Some(
                        api.settings
                            .get(field_at(arguments, &[argument?])?.setting?),
                    )
                };
                let given = argument
                    .and_then(|name| config.get(name).to_text())
                    .or_else(|| setting()?.to_text())
                    .or_else(|| Some(field_at(arguments, &[argument?])?.fallback?.to_owned()));
                let shown = || {
                    listed
                        .at(names)
                        .to_text()
                        .or_else(|| wire::text(wire::property(field_at(fields, names)?, item)))
                };
                state.set_at(
                    names,
                    given
                        .or_else(shown)
                        .and_then(|text| parse_at(fields, names, &text)),
                );
            }
            let is_plain =
                |name: &&str| field_at(fields, &[name]).is_some_and(|field| !field.sensitive);
            let name = NAMES
                .into_iter()
                .filter(is_plain)
                .find_map(|name| listed.get(name).to_text());
            let name = name.unwrap_or_else(|| engine.import_id(&state));
            // A list often abridges its items, so each is read as an import would read it.
            if results.wants_whole_objects() {
                let Some(whole) = engine.refresh(state).await? else {
                    continue;
                };
                state = whole;
                engine.split_tags(&mut state);
            }
            results.add(&name, state)?;
        }
        Ok(())
    }
}
