//! Arguments that list the very members which an attachment manages one by one.

use crate::spec::{Attribute, Mode, Resource, Spec};

/// If both were set, each would undo the other.
pub struct Overlap<'a> {
    /// The position in the specification of the resource that has the argument.
    pub holder: usize,
    pub argument: &'a Attribute,
}

pub fn overlap<'a>(spec: &'a Spec, attachment: &Resource) -> Option<Overlap<'a>> {
    attachment
        .attachment
        .as_ref()
        .filter(|attachment| attachment.is_held)?;
    let read = attachment.read.as_ref()?;
    let mut others = spec.resources.iter().enumerate();
    others.find_map(|(holder, other)| {
        let theirs = other
            .read
            .as_ref()
            .filter(|operation| operation.path == read.path)?;
        let [property] = read
            .response_envelope
            .strip_prefix(&theirs.response_envelope[..])?
        else {
            return None;
        };
        let argument = other.attributes.iter().find(|attribute| {
            let shown_as = attribute
                .read_as
                .first()
                .map_or(attribute.wire_name(), String::as_str);
            attribute.mode != Mode::Computed && shown_as == property
        })?;
        Some(Overlap { holder, argument })
    })
}
