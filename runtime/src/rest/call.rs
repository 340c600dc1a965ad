//! One operation of a table: building its request, and reading its response as attributes.

use serde_json::Value as Json;

use super::answer::{Expected, Purpose};
use super::attributes::{fallback, field_at};
use super::client::{multipart, style};
use super::encode::encode;
use super::hooks::{Erased, Stage};
use super::reconcile::{self, Sending, Shape, Write};
use super::table::{Body, Field, Mode, Names, Operation, Place, Source};
use super::{Client, Request, Response, layout, wire};
use crate::provider::{Diagnostic, Error, Result};
use crate::value::Value;

/// What resources and data sources share in talking to the API.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub client: Client<'a>,
    pub hooks: &'a dyn Erased,
    pub fields: &'static [Field],
    /// A resource's key. If that is `.` or `..`, the resource must see that its URL leads to it.
    pub key: Names,
}

impl Caller<'_> {
    pub fn shape(&self) -> Shape {
        Shape::root(self.fields)
    }

    /// `object` supplies the parameters, and `sent` the body if the operation has one.
    pub fn request(
        &self,
        operation: &Operation,
        object: &Value,
        sent: &Value,
        entity_tag: Option<&str>,
    ) -> Result<Request> {
        self.request_against(operation, object, sent, entity_tag, &Json::Null)
    }

    /// The same for a change to the object that the API shows as `held`.
    pub fn request_against(
        &self,
        operation: &Operation,
        object: &Value,
        sent: &Value,
        entity_tag: Option<&str>,
        held: &Json,
    ) -> Result<Request> {
        let mut sent = sent.clone();
        self.hooks.transforms().outward(self.shape(), &mut sent)?;
        let content = match operation.sends_only {
            Some(name) => encode(self.shape().child(name), sent.get(name)),
            None => encode(self.shape(), &sent),
        };
        let values = operation.parameters.iter().map(|parameter| {
            let value = match parameter.source {
                Source::Attribute(names) => self.parameter(names, object.at(names)),
                Source::Sent(names) => self.parameter(names, sent.at(names)),
                Source::Constant(text) if parameter.place == Place::Body => wire::literal(text),
                Source::Constant(text) => text.into(),
                Source::EntityTag => entity_tag.into(),
                Source::IdempotencyKey => layout::random_key().into(),
                // The update adds the mask, and the reader of the list adds the filter.
                Source::UpdateMask | Source::EachOf(_) => Json::Null,
            };
            (parameter, value)
        });
        let values: Vec<_> = values.filter(|(_, value)| !value.is_null()).collect();
        let in_path = values
            .iter()
            .filter(|(parameter, _)| parameter.place == Place::Path);
        let in_path: Vec<_> = in_path
            .map(|(parameter, value)| {
                Ok((
                    parameter.name,
                    style::in_path(parameter, value).map_err(Error::new)?,
                ))
            })
            .collect::<Result<_>>()?;
        let mut parameters = operation.parameters.iter();
        let key = parameters.find(|parameter| parameter.source == Source::Attribute(self.key));
        let dotted = key.map(|parameter| parameter.name);
        let mut request = Request::filled(operation.method, operation.path, &in_path, dotted)?;
        (request.security, request.operation) = (operation.security, Some(*operation));
        request.server = operation.server;
        request.set_header("accept", operation.accept);
        for (parameter, value) in &values {
            style::check_elements(parameter, value).map_err(Error::new)?;
            request.add_parameter(parameter, value);
        }
        if operation.body == Some(Body::MergePatch)
            || operation
                .parameters
                .iter()
                .any(|p| p.source == Source::IdempotencyKey)
        {
            request = request.repeatable();
        }
        let only = operation.sends_only.map(|name| self.shape().child(name));
        let is_absent = content.is_null() && only.is_some_and(|shape| shape.field.sent_if_set);
        let Some(encoding) = operation.body.filter(|_| !is_absent) else {
            return Ok(request);
        };
        let mut body = layout::body(operation, content, held);
        if body.is_null() && operation.paging.is_some() {
            body = Json::Object(Default::default());
        }
        for (parameter, value) in values
            .iter()
            .filter(|(parameter, _)| parameter.place == Place::Body)
        {
            layout::put(
                &mut body,
                &Vec::from_iter(parameter.name.split('.')),
                without_nulls(value),
            );
        }
        if !operation.member_at.is_empty() {
            let member = self.parameter(self.key, object.at(self.key));
            layout::put_member(&mut body, operation.member_at, member);
        }
        Ok(match multipart::has_file(operation.parts, &body) {
            true => request.with_body(Body::Multipart(operation.parts), body),
            false => request.with_body(operation.steps_as.map_or(encoding, Body::Json), body),
        })
    }

    /// A request whose body has the attributes of `object` that `include` accepts.
    pub fn request_from(
        &self,
        operation: &Operation,
        object: &Value,
        include: &dyn Fn(Shape) -> bool,
    ) -> Result<Request> {
        let write = Write::create(object, object);
        self.request(
            operation,
            object,
            &reconcile::outgoing(self.shape(), write, Sending::Create, include),
            None,
        )
    }

    /// An answer with the arguments as they were configured, which Terraform insists on.
    pub fn with_arguments(&self, answer: &Value, config: &Value) -> Value {
        let mut state = reconcile::one_variant(self.shape(), answer);
        for (name, value) in config
            .entries()
            .iter()
            .filter(|(_, value)| !value.is_null())
        {
            state.set(name, value.clone());
        }
        state
    }

    fn parameter(&self, names: &[&str], value: &Value) -> Json {
        let shape = names
            .iter()
            .fold(self.shape(), |shape, name| shape.child(name));
        let setting = field_at(self.fields, names)
            .and_then(|field| field.setting)
            .filter(|_| value.is_null());
        let value = setting.map_or(value, |role| self.client.api.settings.get(role));
        let fallback = field_at(self.fields, names).and_then(fallback);
        encode(
            shape,
            fallback
                .as_ref()
                .filter(|_| value.is_null())
                .unwrap_or(value),
        )
    }

    /// Sends a request through the hooks, and judges whether its answer is the API's own.
    pub async fn exchange(
        &self,
        stage: Stage,
        object: &Value,
        mut request: Request,
    ) -> Result<Response> {
        request.withhold_weak_tag();
        if stage == Stage::Read {
            request.only_reads = true;
            request = request.repeatable();
        }
        let response = self
            .hooks
            .exchange(self.client, stage, object, request.clone())
            .await?;
        let Some(operation) = &request.operation else {
            return Ok(response);
        };
        self.expected(stage, operation)
            .judge(self.client, &request, response)
            .await
    }

    pub fn expected<'o>(&self, stage: Stage, operation: &'o Operation) -> Expected<'o> {
        let purpose = match stage {
            Stage::Read if operation.paging.is_some() => Purpose::Page,
            Stage::Read => Purpose::Read,
            Stage::Create | Stage::Update | Stage::Open if operation.returns_object => {
                Purpose::Write
            }
            _ => Purpose::Effect,
        };
        Expected {
            purpose,
            operation,
            fields: self.fields,
            key: self.key,
            status: None,
        }
    }

    /// The attributes in `content`, which is a response's body without its envelope.
    pub fn attributes(
        &self,
        operation: &Operation,
        response: &Response,
        content: &Json,
    ) -> Result<Value> {
        self.more_attributes(operation, response, content, &mut Vec::new())
    }

    /// The same for one part of many. `warned` holds the attributes already warned of.
    pub fn more_attributes(
        &self,
        operation: &Operation,
        response: &Response,
        content: &Json,
        warned: &mut Vec<&'static str>,
    ) -> Result<Value> {
        let mut misfits = Vec::new();
        let mut object = match operation.returns_only {
            Some(name) => Value::object([(
                name,
                wire::decode(self.shape().child(name), content, &mut misfits),
            )]),
            None if content.is_object() => wire::decode(self.shape(), content, &mut misfits),
            None => {
                return Err(response.unexpected(&format!(
                    "The response holds {} instead of an object.",
                    wire::type_name(content)
                )));
            }
        };
        for wire::Misfit {
            field,
            expected,
            found,
        } in misfits
        {
            let fault = format!("`{}` holds {found} instead of {expected}.", field.wire);
            // Losing an output is better than being unable to manage the object at all.
            if field.mode != Mode::Computed
                || field.stable
                || operation.returns_only == Some(field.name)
            {
                return Err(response.unexpected(&fault).detail(MISFIT_REMEDY));
            }
            if warned.contains(&field.name) {
                continue;
            }
            warned.push(field.name);
            let summary = format!("`{}` was left null", field.name);
            self.client
                .context()
                .warn(Diagnostic::new(summary).detail(format!(
                    "In the response to {operation}, {fault} {MISFIT_REMEDY}"
                )));
        }
        self.hooks.transforms().inward(self.shape(), &mut object)?;
        Ok(object)
    }
}

/// A filter without the properties that the configuration leaves out.
fn without_nulls(json: &Json) -> Json {
    match json {
        Json::Object(properties) => {
            let given = properties.iter().filter(|(_, value)| !value.is_null());
            given
                .map(|(name, value)| (name, without_nulls(value)))
                .collect()
        }
        Json::Array(items) => items.iter().map(without_nulls).collect(),
        _ => json.clone(),
    }
}

const MISFIT_REMEDY: &str = "If the API's description is wrong, the provider's author can set the attribute's `type` in tfsmith.yaml.";

pub fn missing_operation(name: &str, action: &str) -> Error {
    Error::new(format!("`{name}` has no way to {action}")).detail(format!(
        "The provider's author can name the operation in tfsmith.yaml, or write a `{action}` hook."
    ))
}
