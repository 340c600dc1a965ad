//! The files in a resource's create and update, and how its create is encoded.

use indexmap::IndexSet;

use crate::base::problem::suggest;
use crate::facts::config::ResourceConfig;
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::requests;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Encoding, Mode, Names, Operation, PartKind};

/// `body` with an object for each of its files.
pub fn mark<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    write: Op<'d>,
    body: Body<'d>,
) -> Body<'d> {
    let inference = &stated.resolver.inputs.inference;
    let api = inference.api;
    // A part has no place inside an envelope.
    let Some(content) =
        (write.request.as_ref()).filter(|_| body.envelope.is_empty() && body.is_object())
    else {
        return body;
    };
    let properties = api.all_properties(&body.schema);
    let check = |names: &Names| match names
        .iter()
        .find(|name| !properties.contains_key(name.as_str()))
    {
        Some(name) => Err(Fault::new(
            format!("the body of {write} has no property `{name}`"),
            suggest(
                name,
                properties.keys(),
                "spell the property as the document does",
            ),
        )),
        None => Ok(()),
    };
    let question = match family.create == Some(write) {
        true => stated.about("files", |config| config.files.clone()),
        false => stated.about("update_files", |config| config.update_files.clone()),
    };
    let proposal = requests::files(inference, content);
    let proposed = proposal.as_ref().map(|proposal| &proposal.value[..]);
    let kept = published_files(stated.resolver, write, proposed.unwrap_or_default());
    let question = question.check(check).citing(body.schema.node);
    let question = question.published(kept.filter(|names| check(names).is_ok()));
    let Some(names) = question.or(proposal) else {
        return body;
    };
    let schema = api.with_files(content, &names.value);
    Body {
        schema: schema.unwrap_or_else(|| api.schema(&content.schema)),
        ..body
    }
}

/// The files among the published attributes, if they are not the proposed ones. A file is an
/// object, and any other property is not.
fn published_files(resolver: &Resolver, write: Op, proposed: &[String]) -> Option<Names> {
    let entry = resolver.intact_baseline()?.entry;
    let may_be_file = |name: &&String| {
        let mut attributes = entry.attributes.iter();
        let old = attributes.find(|old| old.wire_name() == *name && old.mode != Mode::Computed);
        old.is_none_or(|old| old.r#type.innermost().is_object())
    };
    let calls = entry.calls.iter().map(|call| &call.operation);
    let parts =
        (calls.filter(|call| call.to_string() == write.to_string())).flat_map(|call| &call.parts);
    let files = parts
        .filter(|part| part.kind == PartKind::File)
        .map(|part| &part.name);
    let all: IndexSet<_> = proposed.iter().filter(may_be_file).chain(files).collect();
    let all: Names = all.into_iter().cloned().collect();
    (all != proposed).then_some(all)
}

pub fn encode_create(stated: &Stated<ResourceConfig>, create: &mut Operation) {
    let check = |encoding: &Encoding| {
        Fault::unless(
            !matches!(encoding, Encoding::MergePatch | Encoding::JsonPatch),
            "a create request cannot be a patch",
            "choose `json`, `form`, `indexed_form` or `multipart`",
        )
    };
    let question = stated.about("create_encoding", |config| config.create_encoding);
    if let Some(decided) = question.check(check).or(None) {
        create.encoding = Some(decided.value);
    }
}
