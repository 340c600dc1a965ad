//! A part of a request's or a response's body, and its path.

use std::collections::HashSet;
use std::rc::Rc;

use super::family::Op;
use crate::base::names::squash;
use crate::openapi::normalise::{Api, Content, Form, Schema};
use crate::spec::Encoding;

/// One step into a body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Property(String),
    /// Into an array. The specification and `tfsmith.yaml` spell it `0`.
    Element,
}

/// The path from the top of a body to its payload.
pub type Envelope = Vec<Step>;

impl Step {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Property(name) => name,
            Self::Element => "0",
        }
    }
}

impl AsRef<str> for Step {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl From<String> for Step {
    fn from(text: String) -> Self {
        match text == Self::Element.as_str() {
            true => Self::Element,
            false => Self::Property(text),
        }
    }
}

impl From<Step> for String {
    fn from(step: Step) -> Self {
        step.as_str().to_owned()
    }
}

#[derive(Clone, Default)]
pub struct Body<'d> {
    pub envelope: Envelope,
    pub schema: Rc<Schema<'d>>,
}

impl<'d> Body<'d> {
    pub fn request(api: &Api<'d>, operation: Op<'d>) -> Option<Self> {
        Self::whole(api, operation.request.as_ref()?)
    }

    pub fn response(api: &Api<'d>, operation: Op<'d>) -> Option<Self> {
        Self::whole(api, operation.response.as_ref()?)
    }

    /// A body that may be an object or something else is taken as the object.
    fn whole(api: &Api<'d>, content: &Content<'d>) -> Option<Self> {
        content.encoding?;
        let is_multipart = content.encoding == Some(Encoding::Multipart);
        let upload = is_multipart.then(|| api.with_files(content, &api.files(content)));
        let mut schema = upload
            .flatten()
            .unwrap_or_else(|| api.schema(&content.schema));
        if let Form::Mixed(alternatives) = &schema.form {
            let mut members = alternatives.iter().map(|handle| api.schema(handle));
            let object = members.find(|member| member.object().is_some());
            schema = object.unwrap_or(schema);
        }
        Some(Self {
            envelope: Vec::new(),
            schema,
        })
    }

    /// The same schema, inside an envelope that the document does not show.
    pub fn within(&self, envelope: Envelope) -> Self {
        Self {
            envelope,
            schema: self.schema.clone(),
        }
    }

    pub fn is_object(&self) -> bool {
        self.schema.object().is_some()
    }

    pub fn is_array(&self) -> bool {
        matches!(self.schema.form, Form::Array(_))
    }

    pub fn property(&self, api: &Api<'d>, name: &str) -> Option<Self> {
        self.inside(api, &Step::Property(name.to_owned()))
    }

    pub fn element(&self, api: &Api<'d>) -> Option<Self> {
        self.inside(api, &Step::Element)
    }

    pub fn at(&self, api: &Api<'d>, steps: &[Step]) -> Option<Self> {
        steps
            .iter()
            .try_fold(self.clone(), |body, step| body.inside(api, step))
    }

    fn inside(&self, api: &Api<'d>, step: &Step) -> Option<Self> {
        let schema = match (step, &self.schema.form) {
            (Step::Element, Form::Array(items)) => api.schema(items),
            _ => {
                let listed = api.all_properties(&self.schema);
                match listed.get(step.as_str()) {
                    Some(handle) => api.schema(handle),
                    None => api.schema(api.referred_properties(&listed).get(step.as_str())?),
                }
            }
        };
        Some(Self {
            envelope: [&self.envelope[..], std::slice::from_ref(step)].concat(),
            schema,
        })
    }

    /// Its properties, unless it is a union.
    pub fn children(&self, api: &Api<'d>) -> Vec<(&'d str, Self)> {
        let names = self.child_names();
        names
            .filter_map(|name| Some((name, self.property(api, name)?)))
            .collect()
    }

    /// The same without their schemas, which cost far more to get.
    pub fn child_names(&self) -> impl Iterator<Item = &'d str> {
        let object = self.schema.object();
        object
            .filter(|object| object.variants.is_empty())
            .into_iter()
            .flat_map(|object| object.properties.keys().copied())
    }

    /// The properties that it refers to, and does not list.
    pub fn referred_children(&self, api: &Api<'d>) -> Vec<(&'d str, Self)> {
        let referred = api.referred_properties(&api.all_properties(&self.schema));
        let names = referred.into_keys();
        names
            .filter_map(|name| Some((name, self.property(api, name)?)))
            .collect()
    }

    /// The squashed names of its properties.
    pub fn names(&self, api: &Api<'d>) -> HashSet<String> {
        let properties = api.all_properties(&self.schema);
        properties.keys().map(|name| squash(name)).collect()
    }

    pub fn has_id(&self, api: &Api<'d>) -> bool {
        let properties = api.all_properties(&self.schema);
        properties
            .keys()
            .any(|name| crate::base::words::is_same_name(name, "id"))
    }

    pub fn overlap(&self, api: &Api<'d>, others: &HashSet<String>) -> usize {
        self.names(api).intersection(others).count()
    }

    /// The properties that it must have.
    pub fn required(&self) -> impl Iterator<Item = &String> {
        let object = self.schema.object();
        object.into_iter().flat_map(|object| &object.required)
    }

    /// Its path in the whole body, as the text of each step.
    pub fn way(&self) -> Vec<String> {
        self.envelope.iter().cloned().map(String::from).collect()
    }
}
