//! How a parameter's value is spelled: its `style`, `explode`, `allowReserved` and `content`.

use serde_json::Value as Json;

use super::loose::{self, is_set};
use super::{Api, Form, Parameter};
use crate::spec::{self, Place, Source, Style};

impl<'d> Api<'d> {
    /// A parameter that takes its value from `source`. Only what bears on its type is recorded.
    pub fn sent(&self, parameter: &Parameter<'d>, source: Source) -> spec::Parameter {
        let (node, place) = (parameter.node, parameter.place);
        let is_attribute = matches!(source, Source::Attribute(_));
        let mut sent = spec::Parameter {
            name: parameter.name.to_owned(),
            place,
            source,
            allow_reserved: is_set(&node["allowReserved"])
                && matches!(place, Place::Query | Place::Path)
                || is_set(&node["x-ms-skip-url-encoding"]) && place == Place::Query,
            pattern: parameter.pattern.clone(),
            ..spec::Parameter::default()
        };
        let mut media = node["content"].as_object().into_iter().flatten();
        if is_attribute && media.any(|(name, _)| name.contains("json")) {
            sent.style = Some(Style::Json);
            return sent;
        }
        let schema = self.schema(&parameter.schema);
        let is_list = matches!(schema.form, Form::Array(_));
        let explode = loose::flag(&node["explode"]);
        match (place, node["style"].as_str()) {
            (Place::Path, Some("label")) => sent.style = Some(Style::Label),
            (Place::Path, Some("matrix")) => sent.style = Some(Style::Matrix),
            (Place::Query, Some("deepObject")) => return sent,
            _ => {}
        }
        sent.separator = separator(node)
            .filter(|text| place == Place::Query || *text != "," && is_list)
            .map(str::to_owned);
        if schema.is_scalar() || sent.separator.is_some() {
            return sent;
        }
        match place {
            Place::Query if is_list => {}
            Place::Body => {}
            Place::Query => (sent.style, sent.explode) = (Some(Style::Plain), true),
            Place::Cookie => sent.explode = explode != Some(false),
            Place::Path | Place::Header => sent.explode = explode == Some(true),
        }
        sent
    }
}

/// What joins a list that is not exploded, for a parameter or for a part of a body.
pub(super) fn separator(node: &Json) -> Option<&'static str> {
    match (node["style"].as_str(), loose::flag(&node["explode"])) {
        (_, Some(true)) => None,
        (Some("spaceDelimited"), _) => Some(" "),
        (Some("pipeDelimited"), _) => Some("|"),
        // Only Swagger 2.0 has it.
        (Some("tabDelimited"), _) => Some("\t"),
        (_, Some(false)) => Some(","),
        (_, None) => None,
    }
}
