//! Names that are whole paths, such as `shelves/1/books/2`.

use serde_json::{Value as Json, json};

use super::routes::Call;
use super::view::{at, put};
use crate::base::names::is_version;
use crate::spec::{Flag, Job, Names, Resource, Source, plain_text};

/// Adds to a create's address the whole name of its object, and `spare` as the end of that
/// unless the request chooses it.
pub fn add_whole_name(
    resource: &Resource,
    call: &Call,
    spare: u64,
    address: &mut Vec<(Names, Json)>,
) {
    let id = resource
        .attributes
        .iter()
        .find(|attribute| attribute.has(Flag::LastSegment));
    let key = Source::Attribute(resource.key.clone());
    let mut parameters = resource.read.iter().flat_map(|read| &read.parameters);
    let is_key_whole =
        parameters.any(|parameter| parameter.source == key && parameter.pattern.is_some());
    let name = match id {
        Some(id) => id.read_as.clone(),
        None if is_key_whole && call.operation.route.own_parameter().is_none() => {
            resource.key.clone()
        }
        None => return,
    };
    let id = id.map(|id| vec![id.wire_name().to_owned()]);
    let chosen = address.iter().find(|(path, _)| Some(path) == id.as_ref());
    let end = chosen.map_or(spare.to_string(), |(_, value)| plain_text(value));
    let path = percent_encoding::percent_decode_str(&call.path).decode_utf8_lossy();
    let segments: Vec<_> = path.trim_matches('/').split('/').collect();
    let start = segments
        .iter()
        .position(|segment| is_version(segment))
        .map_or(0, |at| at + 1);
    address.push((
        name,
        json!(format!("{}/{end}", segments[start..].join("/"))),
    ));
    address.extend(id.map(|id| (id, json!(end))));
}

/// Makes the id of the job in an answer the whole name that its GET takes.
pub fn spell_out(job: &Job, answer: &mut Json) {
    if let Some(pattern) = &job.id_pattern {
        let id = plain_text(at(answer, &job.id)).replace('/', "-");
        put(
            answer,
            &job.id,
            json!(pattern.replace("**", "*").replace('*', &id)),
        );
    }
}
