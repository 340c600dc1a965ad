//! The envelope that a list or a data source takes over from its resource.

use super::bodies;
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::resolve::attributes::legacy::{Legacy, Wrapping};
use crate::resolve::resolver::decision::{Decided, Origin};
use crate::resolve::resolver::inputs::Inputs;

/// The payload under the envelope that is stated for its resource, or else for every response.
pub fn inherited<'d>(
    inputs: &Inputs<'d>,
    read: Op<'d>,
    proposed: &Body<'d>,
    legacy: Option<&Legacy>,
) -> Option<Decided<Body<'d>>> {
    let own = legacy.and_then(|legacy| legacy.envelope.clone());
    let wrapping = own.or_else(|| {
        let path = inputs
            .config
            .defaults
            .resources
            .response_envelope
            .as_ref()?;
        let steps = ["defaults", "resources", "response_envelope"]
            .map(str::to_owned)
            .to_vec();
        inputs.heard.borrow_mut().insert(steps.clone());
        Some(Wrapping {
            envelope: bodies::envelope(path),
            origin: Origin::Configured(steps),
            read: None,
            is_undocumented: true,
        })
    })?;
    Some(Decided {
        value: wrapping.payload(inputs.api, read, proposed)?,
        origin: wrapping.origin,
        overrides: true,
    })
}
