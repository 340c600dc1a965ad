//! Any version of OpenAPI as one model of operations and schemas.
//!
//! Each item is read by itself, when first needed, so that a bad one costs only its own field.
//! It uses `load` and the plain types of `spec`, and knows nothing of resources.

mod body_parameters;
mod index;
mod keywords;
mod loose;
mod markup;
mod method;
mod multipart;
mod oauth;
mod operation;
mod pattern;
mod promises;
mod route;
mod schema;
mod servers;
mod shared_media;
mod style;
mod summary;
mod swagger;
mod tags;
mod union;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;
use openapiv3::SecurityScheme;
use serde::Deserialize;
use serde_json::Value as Json;

pub use method::Method;
pub use oauth::offered_scopes;
pub use operation::{Content, METHODS, Operation, Parameter};
pub use route::{Route, Segment, spelled_out_call};
pub use schema::{Form, Handle, Object, Properties, Schema, Variant};
pub use servers::is_whole;
pub use summary::summary;

use crate::base::problem::Problem;
use crate::openapi::load::{self, Document, Text};

pub struct Api<'d> {
    pub document: &'d Document,
    pub operations: Vec<Operation<'d>>,
    index: index::Index,
    schemas: RefCell<foldhash::HashMap<Vec<usize>, Rc<Schema<'d>>>>,
    /// The properties of the bodies of operations that read, by the operation's address.
    body_parameters: RefCell<HashMap<usize, &'d [Parameter<'d>]>>,
    /// What each reference leads to. A large document follows the same few very often.
    targets: RefCell<foldhash::HashMap<&'d str, Option<&'d Json>>>,
    /// The schemas being read just now, each of them for the one before.
    reading: RefCell<Vec<Vec<usize>>>,
    warnings: RefCell<Vec<(&'d Json, String, String)>>,
    warned: RefCell<HashSet<usize>>,
}

/// Brings what other versions write otherwise into the shape of OpenAPI 3.0.
pub fn upgrade(tree: &mut Json) {
    swagger::upgrade(tree);
    shared_media::inline(tree);
}

/// Refuses what is not an OpenAPI document, saying what it seems to be instead.
pub fn check_kind(text: &Text, tree: &Json) -> Result<(), Problem> {
    let version = |key| {
        tree.get(key)
            .map(|version| version.to_string().trim_matches('"').to_owned())
    };
    let wrong = |message: &str, remedy: &str| Err(Problem::new(&text.location, message, remedy));
    let has = |key| tree.get(key).is_some();
    match (version("openapi"), version("swagger")) {
        (Some(version), _) | (_, Some(version)) if !version.starts_with(['2', '3']) => {
            let place = text.place(&[if has("openapi") { "openapi" } else { "swagger" }]);
            Err(Problem::new(
                place,
                format!("version {version} is not supported"),
                "tfsmith reads Swagger 2.0 and OpenAPI 3.0 to 3.2",
            ))
        }
        (Some(_), _) | (_, Some(_)) => Ok(()),
        _ if has("item") || has("collection") => wrong(
            "is a Postman collection, not an OpenAPI document",
            "convert it to OpenAPI first",
        ),
        _ if has("overlay") => wrong(
            "is an overlay, not an OpenAPI document",
            "give the document, and this file with --overlay",
        ),
        _ if has("asyncapi") => wrong(
            "is an AsyncAPI document",
            "tfsmith needs the OpenAPI document of a REST API",
        ),
        _ if has("swaggerVersion") => {
            wrong("is Swagger 1", "convert it to Swagger 2.0 or OpenAPI 3")
        }
        _ if has("paths") => wrong(
            "does not say its version",
            "add a line such as `openapi: 3.0.3` at the top",
        ),
        _ => wrong(
            "is not an OpenAPI document: it has no `openapi` or `swagger` key",
            "give the API's OpenAPI or Swagger description, in JSON or YAML",
        ),
    }
}

impl<'d> Api<'d> {
    pub fn new(document: &'d Document) -> Self {
        let mut api = Self {
            document,
            operations: Vec::new(),
            index: index::Index::default(),
            schemas: RefCell::default(),
            body_parameters: RefCell::default(),
            targets: RefCell::default(),
            reading: RefCell::default(),
            warnings: RefCell::default(),
            warned: RefCell::default(),
        };
        api.check_keywords(&document.tree);
        api.operations = api.read_operations();
        api.index = index::Index::new(&api.operations);
        api
    }

    pub fn title(&self) -> &str {
        self.text(&self.document.tree["info"]["title"])
    }

    pub fn security_schemes(&self) -> IndexMap<&'d str, (SecurityScheme, &'d Json)> {
        let declared = self.document.tree["components"]["securitySchemes"]
            .as_object()
            .into_iter()
            .flatten();
        let schemes = declared.filter_map(|(name, json)| {
            let node = self.follow(json)?;
            // Flows are read apart, as documents often leave out parts that openapiv3 insists on.
            let mut plain = node.clone();
            plain
                .get_mut("flows")
                .into_iter()
                .for_each(|flows| *flows = serde_json::json!({}));
            let scheme = SecurityScheme::deserialize(plain).inspect_err(|error| {
                if node["type"] != "mutualTLS" {
                    self.warn(
                        node,
                        format!("the security scheme `{name}` is left out: {error}"),
                        "users can still send its header with `headers`",
                    );
                }
            });
            Some((name.as_str(), (scheme.ok()?, node)))
        });
        schemes.collect()
    }

    pub fn security(&self) -> Option<Vec<Vec<String>>> {
        operation::security(&self.document.tree)
    }

    /// Warns once about a node.
    pub fn warn(&self, node: &'d Json, message: impl ToString, remedy: &str) {
        if self.warned.borrow_mut().insert(load::address(node)) {
            self.warnings
                .borrow_mut()
                .push((node, message.to_string(), remedy.to_owned()));
        }
    }

    pub fn take_warnings(&self) -> Vec<Problem> {
        let warnings = self.warnings.take();
        let places = self
            .document
            .places(&warnings.iter().map(|(node, ..)| *node).collect::<Vec<_>>());
        // Swagger's shared parameters are copied to each operation that has them.
        let mut seen = HashSet::new();
        places
            .into_iter()
            .zip(warnings)
            .filter(|(place, (_, message, _))| seen.insert((place.clone(), message.clone())))
            .map(|(place, (_, message, remedy))| Problem::new(place, message, remedy))
            .collect()
    }

    fn follow(&self, node: &'d Json) -> Option<&'d Json> {
        let target = load::follow(&self.document.tree, node);
        if target.is_none() {
            self.warn(
                node,
                format!(
                    "{} refers to nothing, so this item is left out",
                    node["$ref"]
                ),
                "correct the reference, in an overlay if the document is not yours",
            );
        }
        target
    }

    /// Text, which some documents keep in a file of its own.
    fn text(&self, node: &'d Json) -> &'d str {
        load::follow(&self.document.tree, node)
            .and_then(loose::text)
            .unwrap_or_default()
    }
}
