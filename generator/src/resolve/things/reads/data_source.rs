//! One data source: its parameters as arguments, and its response as outputs.

use super::by_name::Single;
use super::filters::{self, Reading};
use super::inheritance::inherited;
use super::paging;
use crate::facts::config::DataSourceConfig;
use crate::infer::body::Body;
use crate::infer::descriptions;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::objects::{self, Shape};
use crate::openapi::normalise::summary;
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::walk;
use crate::resolve::published::calls::PublishedBody;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::paths::spelled;
use crate::resolve::resolver::stated::{Layer, Stated, Voice};
use crate::resolve::selection::lookups::ChosenLookup;
use crate::resolve::selection::roles;
use crate::resolve::things::bodies::{layout, unwrapping};
use crate::resolve::things::parameters::requests::Binding;
use crate::spec::DataSource;

/// `resource_facts` is that of the resource whose objects it reads.
pub fn make<'d>(
    resolver: &Resolver<'_, 'd>,
    ChosenLookup { lookup, .. }: &ChosenLookup<'d>,
    resource_facts: Option<&ResourceFacts>,
) -> DataSource {
    let (inputs, read) = (resolver.inputs, lookup.read);
    let own = lookup.config.map(|(_, says)| Layer {
        says,
        voice: Voice::Own(resolver.steps(&[])),
    });
    let defaults = Layer {
        says: &inputs.lookup_defaults,
        voice: Voice::Default(vec!["defaults".into(), "resources".into()]),
    };
    let stated = Stated::new(resolver, own.into_iter().chain([defaults]).collect());
    roles::operation(
        &stated,
        "read",
        |config| config.read.clone(),
        lookup.proposal,
    );
    let body = payload(&stated, read, resource_facts);
    let Shape { mut object, whole } =
        objects::of_data_source(&inputs.inference, resolver.name, &body);
    layout::of_data_source(&stated, &mut object, whole.as_deref());
    let paging = body
        .is_array()
        .then(|| paging::decide(&stated, |config| &config.paging, read, resource_facts));
    let reading = Reading {
        read,
        paging: paging.as_ref(),
        whole: whole.as_deref(),
    };
    let mut binding = Binding::new(&stated, |config| [&config.query, &config.headers]);
    filters::bind(&stated, &reading, &mut binding, &mut object.fields);
    let single = Single {
        stated: &stated,
        read,
        binding: &binding,
        resource_facts,
    };
    let search = whole.is_none().then(|| single.decide(&mut object.fields));

    let owner = Owner {
        configured: lookup.config.map(|(_, config)| &config.attributes),
        inherited: resource_facts,
        whole: whole.as_deref(),
        addressing: binding.addressing(),
        ..Owner::of(OwnerKind::DataSource)
    };
    stated.note_used("attributes");
    let outcome = walk::resolve(resolver, &owner, &mut object);

    let mut call = binding.call(read, &outcome);
    call.always_listed =
        body.is_array() && envelopes::is_required(inputs.api, read, &body.envelope);
    call.response_envelope = body.way();
    call.returns_only = whole.and_then(|name| outcome.name(&name));
    call.paging = paging;
    let by_name =
        (search.flatten()).and_then(|search| search.finish(&stated, &outcome, resource_facts));
    let description = stated.only("description", |config| &config.description);
    stated.refuse_unused_keys();
    DataSource {
        name: resolver.name.to_owned(),
        attributes: outcome.attributes,
        description: description
            .as_deref()
            .map_or_else(|| descriptions::of_call(read), summary),
        category: resolver.inputs.api.category([read]),
        deprecated: lookup.is_only_published || read.deprecated,
        read: Some(call),
        lookup: by_name,
        ..DataSource::default()
    }
}

/// The object or the list in the response.
fn payload<'d>(
    stated: &Stated<'_, 'd, DataSourceConfig>,
    read: Op<'d>,
    resource_facts: Option<&ResourceFacts>,
) -> Body<'d> {
    let inputs = stated.resolver.inputs;
    let (api, inference) = (inputs.api, &inputs.inference);
    let whole = Body::response(api, read).unwrap_or_default();
    // HashiCorp's generator removes no envelope.
    let proposal = envelopes::list(inference, read)
        .or_else(|| envelopes::object(inference, read))
        .filter(|_| !inputs.is_hashicorp());
    let proposed = proposal.as_ref().map_or(&whole, |proposal| &proposal.value);
    let inherited = inherited(inputs, read, proposed, resource_facts)
        .map(|decided| decided.map(|body| spelled(&body.envelope)));
    let question = stated.about("response_envelope", |config| {
        config.response_envelope.clone()
    });
    let published = PublishedBody::response(stated.resolver, "read", read);
    let question = unwrapping::keeping(question.implied(inherited), published);
    unwrapping::unwrap(api, question, whole, proposal).value
}
