//! Operations with their parameters, and the one request and response that a provider would use.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::Deserialize;
use serde_json::Value as Json;

use super::loose::{self, is_set};
use super::promises::Promises;
use super::{Api, Handle, Method, Route, route};
use crate::spec::{Encoding, Place};

pub const METHODS: [&str; 9] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace", "query",
];

pub struct Operation<'d> {
    pub method: Method,
    pub path: &'d str,
    pub route: Route,
    /// What its path is added to, if not the document's server.
    pub server: Option<String>,
    pub id: &'d str,
    pub summary: &'d str,
    pub description: &'d str,
    pub tags: Vec<&'d str>,
    pub deprecated: bool,
    pub parameters: Vec<Parameter<'d>>,
    pub request: Option<Content<'d>>,
    pub response: Option<Content<'d>>,
    pub promises: Promises,
    pub statuses: Vec<&'d str>,
    /// Those of its successes, in lower case.
    pub response_headers: Vec<String>,
    pub security: Option<Vec<Vec<String>>>,
    pub node: &'d Json,
}

pub struct Parameter<'d> {
    pub name: &'d str,
    pub place: Place,
    pub required: bool,
    pub description: &'d str,
    /// Null for one that only the path names.
    pub(super) node: &'d Json,
    pub example: Option<&'d Json>,
    pub schema: Handle<'d>,
    /// The segments of a path that it stands for, if several: `shelves/*/books/*`.
    pub pattern: Option<String>,
}

pub struct Content<'d> {
    pub media: &'d str,
    /// `None` for a media type that providers cannot speak.
    pub encoding: Option<Encoding>,
    /// The media type object for multipart, if a request offers that, as this or besides.
    pub multipart: Option<&'d Json>,
    /// The media type object, if this is a URL-encoded form.
    pub form: Option<&'d Json>,
    pub example: Option<&'d Json>,
    pub schema: Handle<'d>,
}

/// An operation is only ever equal to itself.
impl PartialEq for Operation<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Operation<'_> {}

impl Hash for Operation<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl<'d> Operation<'d> {
    /// Its summary, or else its description.
    pub fn about(&self) -> &'d str {
        match self.summary {
            "" => self.description,
            summary => summary,
        }
    }

    pub fn answers(&self, status: &str) -> bool {
        self.statuses.contains(&status)
    }

    /// Whether a header of its response may say where a new object is.
    pub fn gives_location(&self) -> bool {
        self.response_headers
            .iter()
            .any(|name| name.ends_with("location"))
    }
}

impl fmt::Display for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

impl<'d> Api<'d> {
    pub(super) fn read_operations(&self) -> Vec<Operation<'d>> {
        let mut operations = Vec::new();
        let paths = self
            .follow(&self.document.tree["paths"])
            .and_then(Json::as_object);
        for (path, item) in paths
            .into_iter()
            .flatten()
            .filter(|(path, _)| !path.starts_with("x-"))
        {
            let Some(item) = self.follow(item) else {
                continue;
            };
            let standard = METHODS
                .into_iter()
                .filter_map(|method| Some((method, item.get(method)?)));
            let additional = item["additionalOperations"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(method, node)| (&**method, node));
            for (method, node) in standard.chain(additional) {
                operations.extend(
                    self.follow(node)
                        .filter(|node| node.is_object())
                        .map(|node| self.operation(method, path, item, node)),
                );
            }
        }
        operations
    }

    fn operation(
        &self,
        method: &str,
        path: &'d str,
        item: &'d Json,
        node: &'d Json,
    ) -> Operation<'d> {
        self.check_keywords(item);
        self.check_keywords(node);
        let responses = node["responses"].as_object().into_iter().flatten();
        let mut successes: Vec<_> = responses
            .clone()
            .filter(|(status, _)| status.starts_with('2'))
            .collect();
        successes.sort_by_key(|(status, _)| *status);
        if successes.is_empty() {
            successes.extend(responses.clone().filter(|(status, _)| *status == "default"));
        }
        let successes: Vec<_> = successes
            .into_iter()
            .filter_map(|(_, response)| self.follow(response))
            .collect();
        let body = self.follow(&node["requestBody"]);
        for part in successes.iter().copied().chain(body) {
            self.check_keywords(part);
        }
        let headers = successes
            .iter()
            .filter_map(|response| response["headers"].as_object())
            .flatten();
        let parameters = self.parameters(path, item, node);
        let pattern_of = |name: &str| {
            parameters
                .iter()
                .find(|parameter| parameter.name == name)?
                .pattern
                .as_deref()
        };
        Operation {
            method: Method::new(method),
            path,
            route: Route::new(&route::spelled_out(path, pattern_of)),
            server: self.own_server(item, node),
            id: self.text(&node["operationId"]),
            summary: self.text(&node["summary"]),
            description: self.text(&node["description"]),
            tags: node["tags"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(loose::text)
                .collect(),
            deprecated: is_set(&node["deprecated"]),
            parameters,
            request: body.and_then(|body| request(body, method == "patch")),
            response: successes
                .iter()
                .find_map(|response| content(response, false)),
            promises: Promises::of(&self.document.tree, &node["responses"], &successes),
            statuses: responses.map(|(status, _)| &**status).collect(),
            response_headers: headers.map(|(name, _)| name.to_lowercase()).collect(),
            security: security(node),
            node,
        }
    }

    /// Those of the path, in its order, and then the others.
    fn parameters(&self, path: &'d str, item: &'d Json, node: &'d Json) -> Vec<Parameter<'d>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let written = [item, node]
            .into_iter()
            .filter_map(|owner| owner["parameters"].as_array())
            .flatten();
        for parameter in written
            .filter_map(|parameter| self.follow(parameter))
            .flat_map(|node| match node["in"] == "querystring" {
                true => self.query_string(node),
                false => Vec::from_iter(self.parameter(node)),
            })
        {
            parameters
                .retain(|other| (other.name, other.place) != (parameter.name, parameter.place));
            parameters.push(parameter);
        }
        // The template is the authority on path parameters: documents omit and misname them.
        let (mut declared, others): (Vec<_>, Vec<_>) =
            parameters.into_iter().partition(|p| p.place == Place::Path);
        let in_path = route::parameters(path).into_iter().map(|name| {
            match declared.iter().position(|p| p.name == name) {
                Some(index) => Parameter {
                    required: true,
                    ..declared.remove(index)
                },
                None => Parameter {
                    name,
                    place: Place::Path,
                    required: true,
                    description: "",
                    node: &Json::Null,
                    example: None,
                    schema: Handle::default(),
                    pattern: None,
                },
            }
        });
        let in_path = in_path.map(|parameter| Parameter {
            pattern: self.pattern(path, &parameter),
            ..parameter
        });
        in_path.chain(others).collect()
    }

    fn parameter(&self, node: &'d Json) -> Option<Parameter<'d>> {
        self.check_keywords(node);
        let place = Place::deserialize(&node["in"])
            .ok()
            .filter(|place| *place != Place::Body);
        let (Some(name), Some(place)) = (loose::text(&node["name"]), place) else {
            self.warn(node, "this parameter is left out: it needs a `name`, and `in` as path, query, header or cookie", "correct it, in an overlay if the document is not yours");
            return None;
        };
        let schema = node
            .get("schema")
            .map(Handle::of)
            .or_else(|| Some(content(node, false)?.schema))
            .unwrap_or_default();
        Some(Parameter {
            name,
            place,
            required: is_set(&node["required"]),
            description: self.text(&node["description"]),
            node,
            example: example(node),
            schema,
            pattern: None,
        })
    }
}

fn example(node: &Json) -> Option<&Json> {
    let named = || {
        node["examples"]
            .as_object()?
            .values()
            .find_map(|example| example.get("value"))
    };
    node.get("example").or_else(named).or(node.get("x-example"))
}

/// Multipart is taken only where nothing else is offered that providers can speak.
fn request(body: &Json, patching: bool) -> Option<Content<'_>> {
    let best = content(body, patching)?;
    let mut offers = body["content"].as_object()?.iter();
    let Some((media, node)) = offers.find(|(media, node)| {
        media.to_lowercase().starts_with("multipart/form-data") && node["schema"].is_object()
    }) else {
        return Some(best);
    };
    Some(match best.encoding {
        Some(_) => Content {
            multipart: Some(node),
            ..best
        },
        None => Content {
            media,
            encoding: Some(Encoding::Multipart),
            multipart: Some(node),
            form: None,
            example: example(node),
            schema: Handle::of(&node["schema"]),
        },
    })
}

/// The best of a body's media types.
fn content(body: &Json, patching: bool) -> Option<Content<'_>> {
    let offers = body["content"].as_object()?.iter().map(|(media, node)| {
        let essence = media
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let is_nested = || {
            node["encoding"]
                .as_object()
                .into_iter()
                .flatten()
                .any(|(_, part)| part["style"] == "deepObject")
        };
        let (rank, encoding) = match &*essence {
            "application/merge-patch+json" => {
                (if patching { 0 } else { 3 }, Some(Encoding::MergePatch))
            }
            "application/json" => (1, Some(Encoding::Json)),
            "application/json-patch+json" if patching => (6, Some(Encoding::JsonPatch)),
            other if other.ends_with("json") => (2, Some(Encoding::Json)),
            "*/*" | "application/*" => (4, Some(Encoding::Json)),
            "application/x-www-form-urlencoded" => (
                5,
                Some(if is_nested() {
                    Encoding::IndexedForm
                } else {
                    Encoding::Form
                }),
            ),
            _ => (7, None),
        };
        let schema = node.get("schema").filter(|schema| !schema.is_null());
        (
            (encoding.is_none(), schema.is_none(), rank),
            Content {
                media,
                encoding,
                multipart: None,
                form: matches!(encoding, Some(Encoding::Form | Encoding::IndexedForm))
                    .then_some(node),
                example: example(node),
                schema: schema.map(Handle::of).unwrap_or_default(),
            },
        )
    });
    offers
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, content)| content)
}

pub(super) fn security(owner: &Json) -> Option<Vec<Vec<String>>> {
    let alternatives = owner["security"]
        .as_array()?
        .iter()
        .filter_map(Json::as_object);
    Some(
        alternatives
            .map(|schemes| schemes.keys().cloned().collect())
            .collect(),
    )
}
