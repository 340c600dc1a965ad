//! The envelope that a list or a data source takes over from its resource.

use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::resolve::attributes::inherited::{ResourceFacts, StatedEnvelope};
use crate::resolve::resolver::decision::{Decided, Origin};
use crate::resolve::resolver::inputs::Inputs;
use crate::resolve::things::bodies::unwrapping;

/// The payload under the envelope that is stated for its resource, or else for every response.
pub fn inherited<'d>(
    inputs: &Inputs<'d>,
    read: Op<'d>,
    proposed: &Body<'d>,
    resource_facts: Option<&ResourceFacts>,
) -> Option<Decided<Body<'d>>> {
    let own = resource_facts.and_then(|resource_facts| resource_facts.envelope.clone());
    let stated_envelope = own.or_else(|| {
        let path = inputs
            .config
            .defaults
            .resources
            .response_envelope
            .as_ref()?;
        let steps = ["defaults", "resources", "response_envelope"]
            .map(str::to_owned)
            .to_vec();
        inputs.used_keys.borrow_mut().insert(steps.clone());
        Some(StatedEnvelope {
            envelope: unwrapping::envelope(path),
            origin: Origin::Configured(steps),
            read: None,
            is_undocumented: true,
        })
    })?;
    Some(Decided {
        value: stated_envelope.payload(inputs.api, read, proposed)?,
        origin: stated_envelope.origin,
        overrides: true,
    })
}
