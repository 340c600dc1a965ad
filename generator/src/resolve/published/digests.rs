//! Digests of schemas, which tell a change in the API from a change in tfsmith.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::rc::Rc;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::openapi::normalise::{Api, Form, Handle, Schema};

/// How many levels of objects the digest of an argument covers.
pub const COVERED_DEPTH: usize = 6;

/// Collections and unions take no level, so this bounds an array of itself.
const DEEPEST: usize = 4 * COVERED_DEPTH;

/// By a schema's address and the limits of the digest. Each entry keeps its schema, and so the address.
type Known<'d> = HashMap<(usize, usize, usize), (Rc<Schema<'d>>, String)>;

pub struct SchemaDigests<'d> {
    api: &'d Api<'d>,
    known: RefCell<Known<'d>>,
}

pub fn of_text(text: &str) -> String {
    let bytes = Sha256::digest(text);
    bytes[..4]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The digest of what the provider block rests on.
pub fn of_provider(api: &Api) -> BTreeMap<String, String> {
    let tree = &api.document.tree;
    let parts = json!([tree["servers"], tree["components"]["securitySchemes"]]);
    [("#block".into(), of_text(&parts.to_string()))].into()
}

impl<'d> SchemaDigests<'d> {
    pub fn new(api: &'d Api<'d>) -> Self {
        let known = RefCell::default();
        Self { api, known }
    }

    /// Covers what the schema accepts, down to `levels` of properties. Descriptions, examples and
    /// the order of properties do not count.
    pub fn of(&self, schema: &Rc<Schema<'d>>, levels: usize) -> String {
        self.bounded(schema, levels, DEEPEST)
    }

    fn bounded(&self, schema: &Rc<Schema<'d>>, levels: usize, steps: usize) -> String {
        let key = (Rc::as_ptr(schema) as usize, levels, steps);
        if let Some((_, digest)) = self.known.borrow().get(&key) {
            return digest.clone();
        }
        let inner = |handle: &Handle<'d>| match steps {
            0 => String::new(),
            _ => self.bounded(&self.api.schema(handle), levels, steps - 1),
        };
        let mut text = json!([
            [schema.read_only, schema.nullable],
            [schema.min_length, schema.max_length],
            [schema.minimum, schema.maximum],
            [schema.format, schema.pattern],
            schema.choices,
            schema.default,
        ])
        .to_string();
        match &schema.form {
            Form::String => text += "string",
            Form::Integer => text += "integer",
            Form::Number => text += "number",
            Form::Boolean => text += "boolean",
            Form::Any => text += "any",
            Form::Array(element) => _ = write!(text, "array {}", inner(element)),
            Form::Map(element) => _ = write!(text, "map {}", inner(element)),
            Form::Mixed(members) => text.extend(members.iter().map(inner)),
            Form::Object(object) => {
                for (name, handle) in BTreeMap::from_iter(object.properties.iter()) {
                    _ = write!(text, " {name} {} ", object.required.contains(*name));
                    if levels > 0 {
                        text += &self.of(&self.api.schema(handle), levels - 1);
                    }
                }
                let variants = object.variants.iter().map(|variant| &variant.schema);
                text.extend(variants.chain(&object.rest).map(inner));
            }
        }
        let digest = of_text(&text);
        (self.known.borrow_mut()).insert(key, (schema.clone(), digest.clone()));
        digest
    }
}
