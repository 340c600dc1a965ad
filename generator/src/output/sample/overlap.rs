//! Arguments that list the very members which an attachment manages one by one.

use crate::spec::{Attribute, Mode, Resource, Spec};

/// If both were set, each would undo the other.
pub struct Overlap<'a> {
    /// The position in the specification of the resource that has the argument.
    pub holder: usize,
    pub argument: &'a Attribute,
}

pub fn overlap<'a>(spec: &'a Spec, attachment: &Resource) -> Option<Overlap<'a>> {
    attachment.attachment.as_ref().filter(|own| own.is_held)?;
    let read = attachment.read.as_ref()?;
    let mut others = spec.resources.iter().enumerate();
    others.find_map(|(holder, other)| {
        let theirs = other.read.as_ref().filter(|own| own.path == read.path)?;
        let [property] = read
            .response_envelope
            .strip_prefix(&theirs.response_envelope[..])?
        else {
            return None;
        };
        let argument = other.attributes.iter().find(|own| {
            let shown_as = own.read_as.first().map_or(own.wire_name(), String::as_str);
            own.mode != Mode::Computed && shown_as == property
        })?;
        Some(Overlap { holder, argument })
    })
}
