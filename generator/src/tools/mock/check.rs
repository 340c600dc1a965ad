//! Whether a request is what the document asks for.

use serde_json::Value as Json;

use super::http::Request;
use super::routes::Call;
use super::{Refusal, form};
use crate::base::names;
use crate::infer::fields::validators;
use crate::infer::vocabulary::is_assigned;
use crate::openapi::normalise::Method;
use crate::openapi::normalise::{Api, Form, Parameter, Schema};
use crate::output::sample::Wanted;
use crate::spec::{Encoding, Place, Type};

pub fn request<'d>(
    api: &Api<'d>,
    call: &Call<'d>,
    request: &Request,
    body: &Json,
) -> Result<(), Refusal> {
    let mut check = Check {
        api,
        is_partial: false,
        depth: 0,
        faults: Vec::new(),
    };
    for parameter in call
        .operation
        .parameters
        .iter()
        .filter(|parameter| is_checked(parameter))
    {
        let (schema, place) = (
            api.schema(&parameter.schema),
            format!("the parameter `{}`", parameter.name),
        );
        match call.value(parameter.place, parameter.name) {
            Some(text) if schema.is_scalar() => {
                check.value(&place, &schema, &form::typed(&schema, text))
            }
            None if parameter.required && schema.is_scalar() => {
                check.faults.push(format!("{place} is missing"))
            }
            _ => {}
        }
    }
    if let Some(content) = &call.operation.request {
        let is_form = matches!(
            content.encoding,
            Some(Encoding::Form | Encoding::IndexedForm)
        );
        let media = request.header("content-type").unwrap_or_default();
        let is_offered = match request.parts {
            Some(_) => content.multipart.is_some(),
            None if content.encoding == Some(Encoding::Multipart) => false,
            None => media.contains(if is_form { "form" } else { "json" }),
        };
        if !body.is_null() && !is_offered {
            return Err((415, format!("the document requires {}", content.media)));
        }
        check.is_partial =
            content.encoding == Some(Encoding::MergePatch) || is_form || request.parts.is_some();
        let schema = api.schema(&content.schema);
        let nothing = serde_json::json!({});
        if !body.is_null() || schema.object().is_some() && call.operation.method != Method::Delete {
            check.value(
                "the body",
                &schema,
                if body.is_null() { &nothing } else { body },
            );
        }
    }
    if check.faults.is_empty() {
        Ok(())
    } else {
        Err((400, check.faults.join("; ")))
    }
}

/// OpenAPI says to disregard a parameter for one of these headers.
fn is_checked(parameter: &Parameter) -> bool {
    let is_named = |name: &&str| parameter.name.eq_ignore_ascii_case(name);
    match parameter.place {
        Place::Header => !["accept", "content-type", "authorization"]
            .iter()
            .any(is_named),
        Place::Cookie | Place::Body => false,
        Place::Path | Place::Query => true,
    }
}

/// An operation that answers with no body is held to the media type that all the others use.
pub fn accept<'d>(api: &Api<'d>, call: &Call<'d>, request: &Request) -> Result<(), Refusal> {
    let mut offered: Vec<_> = call.operation.promises.json_media.iter().collect();
    if offered.is_empty() {
        let all = || api.operations.iter().flat_map(|o| &o.promises.json_media);
        offered.extend(
            all()
                .next()
                .filter(|first| all().all(|other| other == *first)),
        );
    }
    let essence = |media: &str| {
        media
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase()
    };
    let stated = stated_accepts(api, call);
    let is_offered = |asked: String| {
        asked.ends_with('*')
            || stated.iter().any(|text| essence(text) == asked)
            || offered
                .iter()
                .map(|text| essence(text))
                .any(|text| text == asked || text.ends_with('*'))
    };
    let asked = request.header("accept").unwrap_or("*/*");
    match offered.first() {
        Some(own) if !asked.split(',').map(essence).any(is_offered) => Err((
            406,
            format!("the document's response is {own}, and not {asked}"),
        )),
        _ => Ok(()),
    }
}

/// The default and the choices of a header parameter `Accept`, on any method of the call's path.
fn stated_accepts<'d>(api: &Api<'d>, call: &Call<'d>) -> Vec<String> {
    let here = (api.operations.iter()).filter(|other| other.path == call.operation.path);
    let headers = here
        .flat_map(|operation| &operation.parameters)
        .filter(|parameter| {
            parameter.place == Place::Header && parameter.name.eq_ignore_ascii_case("accept")
        });
    let mut stated = Vec::new();
    for schema in headers.map(|parameter| api.schema(&parameter.schema)) {
        let values = schema.default.into_iter().chain(&schema.choices);
        stated.extend(values.filter_map(Json::as_str).map(str::to_owned));
    }
    stated
}

struct Check<'a, 'd> {
    api: &'a Api<'d>,
    /// Null removes a value, whatever its schema says.
    is_partial: bool,
    depth: usize,
    faults: Vec<String>,
}

pub fn scalar_type(schema: &Schema) -> Option<Type> {
    match schema.form {
        Form::String if schema.format.as_deref() == Some("date-time") => Some(Type::DateTime),
        Form::String => Some(Type::String),
        Form::Integer => Some(Type::Integer),
        Form::Number => Some(Type::Number),
        Form::Boolean => Some(Type::Bool),
        _ => None,
    }
}

impl<'d> Check<'_, 'd> {
    fn value(&mut self, place: &str, schema: &Schema<'d>, value: &Json) {
        let api = self.api;
        match (&schema.form, value) {
            (Form::Any | Form::Mixed(_), _) => {}
            (_, Json::Null) if schema.nullable || self.is_partial => {}
            (_, Json::String(text)) if text.is_empty() && schema.emptiable => {}
            (Form::Array(items), Json::Array(all)) => {
                all.iter().enumerate().for_each(|(index, item)| {
                    self.value(&format!("{place}[{index}]"), &api.schema(items), item)
                })
            }
            (Form::Map(values), Json::Object(all)) => all.iter().for_each(|(key, entry)| {
                self.value(&format!("{place}.{key}"), &api.schema(values), entry)
            }),
            (Form::Object(object), Json::Object(all)) => {
                for (name, handle) in object.properties.iter() {
                    let (place, schema) = (format!("{place}.{name}"), api.schema(handle));
                    match all.get(*name) {
                        Some(entry) => self.value(&place, &schema, entry),
                        None if object.required.contains(*name)
                            && !schema.read_only
                            && !is_assigned(&names::attribute(name)) =>
                        {
                            self.faults.push(format!("{place} is missing"))
                        }
                        None => {}
                    }
                }
                // A variant may be its own union again.
                let variants = object.variants.iter().filter(|variant| {
                    self.depth < 8
                        && variant
                            .tag
                            .as_ref()
                            .is_none_or(|(name, tag)| value[name] == *tag)
                });
                let attempts = variants.map(|variant| {
                    let mut attempt = Self {
                        faults: Vec::new(),
                        depth: self.depth + 1,
                        ..*self
                    };
                    attempt.value(place, &api.schema(&variant.schema), value);
                    attempt.faults
                });
                let nearest = attempts.min_by_key(Vec::len);
                self.faults.extend(nearest.unwrap_or_else(|| {
                    Vec::from_iter(
                        (!object.variants.is_empty() && self.depth < 8)
                            .then(|| format!("{place} matches none of its variants")),
                    )
                }));
            }
            _ => {
                let of = scalar_type(schema);
                let rules = of
                    .as_ref()
                    .map(|of| validators::of_schema(api, schema, of))
                    .unwrap_or_default();
                if !of.is_some_and(|of| {
                    Wanted {
                        owner: "",
                        name: "",
                        of: &of,
                        format: None,
                        rules: &rules,
                    }
                    .accepts(value)
                }) {
                    self.faults.push(format!("{place} cannot be {value}"));
                }
            }
        }
    }
}
