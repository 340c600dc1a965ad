use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Job, Names, Undeclared, record};

record! {
    /// One call to the API.
    Operation {
        method: String,
        path: String,
        ; optional
        /// What the path is added to, in place of the endpoint. It may be relative.
        server: Option<String>,
        parameters: Vec<Parameter>,
        /// How the body is sent, if there is one.
        encoding: Option<Encoding>,
        /// The media type of a JSON body, if it is not the usual one of its encoding.
        media: Option<String>,
        /// The properties that are not plain parts of a form or a multipart body. With another encoding,
        /// a body that has a file is sent as multipart.
        parts: Vec<Part>,
        /// What the body is wrapped in. `0` is an array of one.
        request_envelope: Names,
        /// The attributes that its body needs, changed or not.
        sends: Names,
        /// The body is the value of this one attribute.
        sends_only: Option<String>,
        /// Where the whole body holds an attachment's member. `0` is an array of one.
        member_at: Names,
        /// Properties that this body holds elsewhere than the create's does.
        moves: Vec<Move>,
        /// The JSON value that an extra call gives its one attribute, without sending it.
        sets: Option<String>,
        /// An extra call that acts on what it is sent, and leaves the rest alone.
        partial: bool,
        /// What a JSON Patch is wrapped in.
        steps_at: Names,
        /// The values of `op` in a JSON Patch, if the API does not take all.
        step_ops: Names,
        constants: Vec<Constant>,
        /// What an update forbids of the properties that its body does not declare.
        undeclared: Option<Undeclared>,
        /// Properties that are not attributes, and that an update's body may not hold.
        withheld: Names,
        /// The way to the object or list in a response. `0` steps into an array.
        response_envelope: Names,
        /// The response is the value of this one attribute.
        returns_only: Option<String>,
        /// The response is not the object.
        returns_other: bool,
        /// A create that answers 200, and not 201, has found an object that existed already.
        ok_if_existing: bool,
        /// The media type to ask for, if it is not `application/json`.
        accept: Option<String>,
        /// What the document says that a success holds.
        answers: Option<Media>,
        /// What the document says that a 404 holds.
        not_found: Option<Media>,
        /// The properties that the document requires in a 404.
        not_found_has: Names,
        /// The envelope holds its list even when that is empty.
        always_listed: bool,
        /// The response is a list. As a resource's read, it is searched for the key.
        paging: Option<Paging>,
        /// In place of the resource's.
        job: Option<Job>,
        /// Its answer names no job, although those of the resource's other writes do.
        starts_no_job: bool,
        /// In place of the provider's.
        security: Option<Vec<Names>>,
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

record! {
    /// Both ends are names of properties. `from` may lead into an object, or each of a list of
    /// them. With no `to`, the object's properties lie directly in the body.
    Move {
        from: Names,
        ; optional
        to: Names,
    }
}

record! {
    /// A value that every body holds.
    Constant {
        at: Names,
        /// As JSON text.
        value: String,
    }
}

record! {
    Parameter {
        name: String,
        place: Place,
        source: Source,
        ; optional
        /// What joins the elements of a list. Without one, a query repeats the name.
        separator: Option<String>,
        /// Without one, it is `deep_object` in a query and `plain` elsewhere.
        style: Option<Style>,
        /// Each element or property stands by itself, with a name of its own.
        explode: bool,
        /// Reserved characters are sent as they are, except those that would end the value.
        allow_reserved: bool,
    }
}

/// How a parameter's value is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// OpenAPI's `simple` in a path or header, and its `form` in a query or cookie.
    Plain,
    Label,
    Matrix,
    /// `name[key]` for an object's properties, and the name again for each element of a list.
    DeepObject,
    Json,
}

record! {
    /// How one property of a form or a multipart body is sent.
    Part {
        name: String,
        kind: PartKind,
        ; optional
        /// The media types that the document allows, joined by commas.
        media: Option<String>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    /// Text for a scalar and JSON for an object, in a part for each element of a list.
    #[default]
    Plain,
    /// The same for an object with a file's name and content.
    File,
    /// JSON in one part, whatever the value.
    Json,
    /// A list in one part, with this between its elements.
    Joined(String),
    /// A part for each scalar inside, named as `name[key]`.
    DeepObject,
    /// A part for each element of a list, and one under its own name for each property of an object.
    Exploded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    #[default]
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Attribute(Names),
    Constant(String),
    /// A filter that cannot be switched off. The list is read once with each of these values.
    EachOf(Vec<String>),
    /// The ETag of the read just before.
    #[default]
    EntityTag,
    /// A random key that makes the request safe to repeat.
    IdempotencyKey,
    /// The names of the properties that an update changes.
    UpdateMask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    Json,
    MergePatch,
    JsonPatch,
    /// A form in which a list repeats its name.
    Form,
    /// A form in which a list is numbered: `tags[0]`.
    IndexedForm,
    /// `multipart/form-data`.
    Multipart,
}

/// What a response's body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Media {
    /// A JSON object or array.
    Json,
    /// HTML or XML.
    Markup,
    /// Anything else, a JSON string included.
    Text,
}

/// How to reach the next page when no `Link` header names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Paging {
    LinkHeader,
    /// The body holds the next page's URL here.
    NextUrl(Names),
    /// The body holds, at `next`, the value for this parameter.
    Cursor {
        parameter: String,
        next: Names,
    },
    /// The parameter takes this property of the last item.
    After {
        parameter: String,
        property: String,
    },
    Page {
        parameter: String,
    },
    Offset {
        parameter: String,
    },
}

impl Paging {
    pub fn parameter(&self) -> Option<&str> {
        match self {
            Self::LinkHeader | Self::NextUrl(_) => None,
            Self::Cursor { parameter, .. }
            | Self::After { parameter, .. }
            | Self::Page { parameter }
            | Self::Offset { parameter } => Some(parameter),
        }
    }
}
