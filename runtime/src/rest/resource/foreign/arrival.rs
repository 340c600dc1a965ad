//! The first read of an object whose state another provider wrote.

use std::collections::BTreeSet;

use crate::provider::{DiagnosticKind, Error, Result};
use crate::rest::Api;
use crate::rest::attributes::{self, field_at};
use crate::rest::reconcile::{Shape, is_withheld};
use crate::rest::resource::engine::Engine;
use crate::rest::table::{Kind, ResourceTable, Source};
use crate::value::Value;

const HOW_TO_LEAVE: &str = "To manage another object, remove this one from state with `terraform state rm` (or `tofu state rm`), and import the other.";

impl Engine<'_> {
    /// Refreshes `state`, unless its object is missing or is not the one that it describes.
    pub async fn arrive(&mut self, api: &Api, mut state: Value) -> Result<Value> {
        let mut address = Value::object::<&str>([]);
        for names in self.addressing_attributes() {
            let is_open = self.table.import_id.contains(&names) && state.at(names).is_null();
            let role = field_at(self.table.fields, names).and_then(|field| field.setting);
            if let Some(role) = role.filter(|_| is_open) {
                let text = (api.settings.text(role)).ok_or_else(|| api.settings.missing(role))?;
                state.set_at(names, attributes::parse_at(self.table.fields, names, text));
            }
            address.set_at(names, state.at(names).clone());
        }
        let (name, id) = (self.table.name, self.import_id(&address));
        let Some(found) = self.fetch_as(&address, self.usual_look()).await? else {
            return Err(Error::new(format!("The {name} {id:?} from another provider's state was not found"))
                .detail("Nothing was changed. Check that the new type is the right one, and that both providers use the same endpoint and account.")
                .detail(format!("If the object was deleted, remove it from state, and the next plan creates it. {HOW_TO_LEAVE}")));
        };
        if let Some(difference) = self.contradiction(&state, &found) {
            return Err(Error::new(format!("The {name} {id:?} is not the object that another provider's state describes"))
                .detail(format!("{difference} Nothing was changed. Check that the new type is the right one, and that both providers use the same endpoint and account."))
                .detail(format!("If the two are the same object, run `apply -refresh-only` with the old provider first. {HOW_TO_LEAVE}"))
                .of_kind(DiagnosticKind::NotOurs));
        }
        let addressing = Vec::from_iter(self.addressing_attributes().map(|names| names.join(".")));
        self.private.carried = unreadable(self.shape(), &state, &found.object);
        (self.private.carried).retain(|path| !addressing.contains(path));
        self.private.moved = false;
        self.private.guessed_key = true;
        let key = self.key(&state);
        Ok(self.refreshed(state, key, &found))
    }

    /// The attributes that choose which object a read gives.
    fn addressing_attributes(&self) -> impl Iterator<Item = &'static [&'static str]> + use<> {
        let parameters = self.table.read.iter().flat_map(|read| read.parameters);
        let parameters = parameters.filter_map(|parameter| match parameter.source {
            Source::Attribute(names) => Some(names),
            _ => None,
        });
        let own = self.table.import_id.iter().copied();
        (own.chain(parameters).chain([self.table.key])).filter(|names| !names.is_empty())
    }
}

/// The dotted paths of the values in `state` that only the other provider knew.
fn unreadable(shape: Shape, state: &Value, answer: &Value) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for child in shape.fields() {
        let (name, field) = (child.name(), child.field);
        let (state, answer) = (state.get(name), answer.get(name));
        if matches!(field.kind, Kind::Object(_)) && !answer.is_null() {
            let inner = unreadable(child, state, answer).into_iter();
            paths.extend(inner.map(|path| format!("{name}.{path}")));
        } else if !state.is_null()
            && is_withheld(answer)
            && (field.unread || field.sensitive || field.parameter || field.stable)
        {
            paths.insert(name.to_owned());
        }
    }
    paths
}

pub fn not_read_yet(table: &ResourceTable) -> Error {
    Error::new(format!("This {} comes from another provider's state, and has not been read yet", table.name))
        .detail("Nothing was changed. Run once without `-refresh=false`, and with provider settings that are known during the plan.")
}
