//! Schemas with their references followed and their `allOf` parts merged, one level at a time.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::Api;
use super::keywords::{Keywords, says_binary, tighter};
use super::loose::{self, is_set};
use crate::openapi::load::{self, address};

/// Bounds the `allOf` parts of one schema, and unions within unions.
const MOST_PARTS: usize = 512;
const DEEPEST_UNION: usize = 32;

/// A schema that has not been read yet: the nodes that together describe a value.
#[derive(Clone, Default)]
pub struct Handle<'d>(pub(super) Vec<&'d Json>);

impl<'d> Handle<'d> {
    pub fn of(node: &'d Json) -> Self {
        Self(vec![node])
    }

    pub fn nodes(&self) -> impl Iterator<Item = &'d Json> {
        self.0.iter().copied()
    }

    pub fn node(&self) -> Option<&'d Json> {
        self.0.first().copied()
    }
}

#[derive(Clone, Default)]
pub struct Schema<'d> {
    /// The same for every use of one definition.
    pub identity: usize,
    pub node: Option<&'d Json>,
    pub name: Option<String>,
    pub form: Form<'d>,
    /// Why the form is `Any`, where the document meant something else.
    pub fault: Option<String>,
    /// Its `type`, or with no `type` its keywords, are those of an object, whatever its form.
    pub is_for_objects: bool,
    pub description: &'d str,
    pub format: Option<String>,
    /// It stands for bytes.
    pub is_binary: bool,
    pub default: Option<&'d Json>,
    pub example: Option<&'d Json>,
    pub nullable: bool,
    /// One of its alternatives is the empty text, whatever the others are.
    pub emptiable: bool,
    /// It forbids some or all of the properties that it does not name.
    pub closed: bool,
    /// The one `type` that it allows those properties.
    pub others: Option<&'d str>,
    pub read_only: bool,
    pub unique_items: bool,
    pub write_only: bool,
    /// A create may set it, and no update may change it.
    pub create_only: bool,
    /// An update may set it, and a create may not.
    pub update_only: bool,
    pub deprecated: bool,
    pub choices: Vec<Json>,
    pub pattern: Option<String>,
    pub minimum: Option<(String, bool)>,
    pub maximum: Option<(String, bool)>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    /// A scalar that may come expanded into an object, with the property that holds it then.
    pub expands: Option<&'static str>,
}

#[derive(Clone, Default)]
pub enum Form<'d> {
    String,
    Integer,
    Number,
    Boolean,
    Array(Handle<'d>),
    Map(Handle<'d>),
    Object(Object<'d>),
    /// Alternatives of different types.
    Mixed(Vec<Handle<'d>>),
    #[default]
    Any,
}

pub type Properties<'d> = IndexMap<&'d str, Handle<'d>>;

#[derive(Clone, Default)]
pub struct Object<'d> {
    pub properties: Rc<Properties<'d>>,
    pub required: BTreeSet<String>,
    pub variants: Vec<Variant<'d>>,
    /// The schema of the properties that it does not name, if it has one.
    pub rest: Option<Handle<'d>>,
}

#[derive(Clone)]
pub struct Variant<'d> {
    pub name: String,
    /// The property that tells this variant, and its value.
    pub tag: Option<(String, Json)>,
    pub schema: Handle<'d>,
}

impl<'d> Schema<'d> {
    pub fn object(&self) -> Option<&Object<'d>> {
        match &self.form {
            Form::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(
            self.form,
            Form::String | Form::Integer | Form::Number | Form::Boolean
        )
    }
}

impl<'d> Api<'d> {
    pub fn schema(&self, handle: &Handle<'d>) -> Rc<Schema<'d>> {
        let key: Vec<_> = handle
            .0
            .iter()
            .map(|node| address(self.skip_bare_references(node)))
            .collect();
        if let Some(known) = self.schemas.borrow().get(&key) {
            return known.clone();
        }
        if self.reading.borrow().contains(&key) || self.reading.borrow().len() > DEEPEST_UNION {
            return Rc::new(Schema {
                node: handle.node(),
                fault: Some("the schema is a union that contains itself".into()),
                ..Schema::default()
            });
        }
        self.reading.borrow_mut().push(key.clone());
        let schema = Rc::new(self.read_schema(handle));
        self.reading.borrow_mut().pop();
        self.schemas.borrow_mut().insert(key, schema.clone());
        schema
    }

    /// The properties of an object and of all its variants together.
    pub fn all_properties(&self, schema: &Schema<'d>) -> Rc<Properties<'d>> {
        let Some(object) = schema.object() else {
            return Rc::default();
        };
        let mut all = object.properties.clone();
        for variant in &object.variants {
            for (name, handle) in self
                .schema(&variant.schema)
                .object()
                .iter()
                .flat_map(|inner| inner.properties.iter())
            {
                Rc::make_mut(&mut all)
                    .entry(name)
                    .or_insert_with(|| handle.clone());
            }
        }
        all
    }

    /// Those that `properties: {$ref: "#/shared/address"}` stands for.
    pub fn referred_properties(&self, listed: &Properties<'d>) -> Properties<'d> {
        let references = listed.get("$ref").into_iter().flat_map(Handle::nodes);
        references
            .filter_map(|node| load::target(&self.document.tree, node.as_str()?)?.as_object())
            .flatten()
            .map(|(name, node)| (name.as_str(), Handle::of(node)))
            .collect()
    }

    /// All bare references to one definition share one reading of it. One step only, since the
    /// first reference gives the schema its name.
    fn skip_bare_references(&self, node: &'d Json) -> &'d Json {
        let bare = node
            .as_object()
            .filter(|keys| keys.len() == 1)
            .and_then(|keys| keys.iter().find(|(key, _)| *key == "$ref")?.1.as_str());
        bare.and_then(|reference| self.target(reference))
            .unwrap_or(node)
    }

    fn target(&self, reference: &'d str) -> Option<&'d Json> {
        let mut targets = self.targets.borrow_mut();
        let find = || load::target(&self.document.tree, reference);
        *targets.entry(reference).or_insert_with(find)
    }

    fn read_schema(&self, handle: &Handle<'d>) -> Schema<'d> {
        let mut schema = Schema {
            node: handle.node().map(|node| self.skip_bare_references(node)),
            ..Schema::default()
        };
        let mut parts = Vec::new();
        handle
            .0
            .iter()
            .for_each(|node| self.gather(node, &mut parts, &mut schema));

        let mut members = Members::default();
        for part in &parts {
            self.check_keywords(part);
            let mut keywords = Keywords::read(part);
            if let Some(Json::Array(choices)) = self.referenced(&part["enum"]) {
                keywords.plain.enumeration.clone_from(choices);
            }
            members.add(part, &keywords);
            self.annotate(&mut schema, part, keywords);
        }
        let defines = |part: &&&Json| {
            [
                "properties",
                "oneOf",
                "anyOf",
                "items",
                "additionalProperties",
            ]
            .iter()
            .any(|key| part.get(key).is_some())
        };
        schema.identity = parts
            .iter()
            .filter(defines)
            .fold(0, |identity: usize, part| {
                identity.rotate_left(7) ^ address(part)
            });

        schema.is_for_objects = parts.iter().any(|part| match &part["type"] {
            Json::Null => part
                .get("properties")
                .or(part.get("additionalProperties"))
                .is_some(),
            Json::Array(names) => names.iter().all(|name| name == "object" || name == "null"),
            name => name == "object",
        });
        schema.form = members.form(&mut schema);
        self.read_unions(&parts, &mut schema);
        if schema.fault.is_some() && schema.object().is_none() {
            schema.form = Form::Any;
        }
        if matches!(schema.form, Form::String) {
            quote_values(&mut schema);
        }
        schema
    }

    fn referenced(&self, node: &'d Json) -> Option<&'d Json> {
        node.get("$ref")
            .and_then(|_| load::follow(&self.document.tree, node))
    }

    /// Lists the nodes that `node` is made of, outermost first.
    fn gather(&self, node: &'d Json, parts: &mut Vec<&'d Json>, schema: &mut Schema<'d>) {
        if parts.len() >= MOST_PARTS || parts.iter().any(|part| std::ptr::eq(*part, node)) {
            return;
        }
        if !node.is_object() && !node.is_boolean() {
            schema.fault = Some("the schema is not an object".into());
        }
        parts.push(node);
        if let Some(reference) = node["$ref"].as_str() {
            match self
                .target(reference)
                .or_else(|| self.named_schema(reference))
            {
                Some(target) => {
                    // A schema that extends another is not known by the other's name.
                    if parts.iter().all(|part| {
                        part.get("properties").is_none()
                            && part["allOf"].as_array().is_none_or(|all| all.len() == 1)
                    }) {
                        schema.name = schema
                            .name
                            .take()
                            .or_else(|| self.document.name_of(reference));
                    }
                    self.gather(target, parts, schema);
                }
                None => {
                    schema.fault = Some(format!("the reference `{reference}` refers to nothing"))
                }
            }
        }
        node["allOf"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|part| self.gather(part, parts, schema));
        // A union of one type and null is that type.
        let (alternatives, nullable) = self.alternatives(node);
        schema.nullable |= nullable;
        schema.emptiable |= self.has_empty_alternative(node);
        if let [only] = alternatives[..] {
            self.gather(only, parts, schema);
        }
    }

    /// The definitions, each with its name.
    pub(super) fn definitions(&self) -> impl Iterator<Item = (&'d String, &'d Json)> {
        let tree = &self.document.tree;
        [&tree["components"]["schemas"], &tree["definitions"]]
            .into_iter()
            .filter_map(Json::as_object)
            .flatten()
    }

    pub(super) fn named_schema(&self, name: &str) -> Option<&'d Json> {
        self.definitions()
            .find(|(other, _)| *other == name)
            .map(|(_, node)| node)
    }

    /// The bounds of every part apply. For any other keyword, the outermost part that has it wins.
    fn annotate(&self, schema: &mut Schema<'d>, part: &'d Json, keywords: Keywords) {
        let Keywords {
            plain,
            nullable,
            minimum,
            maximum,
            ..
        } = keywords;
        if schema.description.is_empty() {
            schema.description = self.text(&part["description"]);
        }
        schema.nullable |= nullable || plain.enumeration.contains(&Json::Null);
        if schema.choices.is_empty() {
            schema.choices = plain
                .enumeration
                .into_iter()
                .filter(|choice| !choice.is_null())
                .collect();
        }
        for others in ["additionalProperties", "unevaluatedProperties"].map(|key| &part[key]) {
            let others = load::follow(&self.document.tree, others).unwrap_or(others);
            schema.closed |= *others == false;
            schema.others = schema.others.or(others["type"].as_str());
        }
        schema.closed |= part.get("propertyNames").is_some();
        schema.read_only |= is_set(&part["readOnly"]);
        schema.unique_items |= is_set(&part["uniqueItems"]);
        schema.write_only |= is_set(&part["writeOnly"]);
        if let Some(uses) = part["x-ms-mutability"]
            .as_array()
            .filter(|uses| !uses.is_empty())
        {
            let [create, read, update] =
                ["create", "read", "update"].map(|name| uses.contains(&name.into()));
            schema.read_only |= !create && !update;
            schema.write_only |= !read;
            schema.create_only |= create && !update;
            schema.update_only |= update && !create;
        }
        // Swagger 2.0 has no keyword for this, so its documents say it in words.
        let says_deprecated = |line: &str| {
            line.trim_start()
                .get(..11)
                .is_some_and(|start| start.eq_ignore_ascii_case("deprecated:"))
        };
        schema.deprecated |= is_set(&part["deprecated"])
            || self.text(&part["description"]).lines().any(says_deprecated);
        schema.default = schema
            .default
            .or(part.get("default").filter(|default| !default.is_null()));
        schema.example = schema
            .example
            .or(part.get("example"))
            .or(part["examples"].get(0));
        schema.format = schema.format.take().or(plain.format);
        schema.is_binary |= says_binary(part);
        schema.pattern = schema.pattern.take().or(plain.pattern);
        schema.minimum = tighter(schema.minimum.take(), minimum, Ordering::Greater);
        schema.maximum = tighter(schema.maximum.take(), maximum, Ordering::Less);
        let shortest = plain
            .min_length
            .or(plain.min_items)
            .or(plain.min_properties);
        let longest = plain
            .max_length
            .or(plain.max_items)
            .or(plain.max_properties);
        schema.min_length = schema.min_length.max(shortest);
        schema.max_length = schema.max_length.into_iter().chain(longest).min();
    }
}

/// What the parts of a schema say that it is and holds.
#[derive(Default)]
struct Members<'d> {
    types: Vec<String>,
    object: Object<'d>,
    items: Handle<'d>,
    values: Handle<'d>,
}

impl<'d> Members<'d> {
    fn add(&mut self, part: &'d Json, keywords: &Keywords) {
        if self.types.is_empty() {
            self.types.clone_from(&keywords.types);
        }
        let Object {
            properties,
            required,
            ..
        } = &mut self.object;
        required.extend(keywords.plain.required.iter().cloned());
        let written = part["properties"].as_object().into_iter().flatten();
        for (name, property) in written.filter(|(_, property)| **property != false) {
            let handle = Rc::make_mut(properties).entry(name).or_default();
            handle.0.push(property);
            required.extend(is_set(&property["required"]).then(|| name.clone()));
        }
        self.items.0.extend(
            part.get("items")
                .filter(|items| items.is_object() && part.get("prefixItems").is_none()),
        );
        let patterned = part["patternProperties"]
            .as_object()
            .filter(|all| all.len() == 1)
            .and_then(|all| all.values().next());
        self.values.0.extend(
            patterned
                .or(part.get("additionalProperties"))
                .filter(|values| values.as_object().is_some_and(|keys| !keys.is_empty())),
        );
    }

    fn form(self, schema: &mut Schema<'d>) -> Form<'d> {
        let Self {
            types,
            object,
            items,
            values,
        } = self;
        let types: Vec<_> = types.iter().map(String::as_str).collect();
        match types[..] {
            [] | ["object"] if !object.properties.is_empty() => Form::Object(Object {
                rest: Some(values).filter(|values| !values.0.is_empty()),
                ..object
            }),
            [] | ["object"] if !values.0.is_empty() => Form::Map(values),
            [] if !items.0.is_empty() => Form::Array(items),
            [] => form_of_values(schema),
            ["object"] => Form::Any,
            ["array"] => Form::Array(items),
            ["string" | "file"] => Form::String,
            ["integer" | "int" | "long"] => Form::Integer,
            ["number" | "float" | "double"] | ["integer", "number"] | ["number", "integer"] => {
                Form::Number
            }
            ["boolean" | "bool"] => Form::Boolean,
            [other] => {
                schema.fault = Some(format!("`{other}` is not a type"));
                Form::Any
            }
            _ => Form::Mixed(Vec::new()),
        }
    }
}

/// The values of a schema of text are text, even where the document left their quotes off.
fn quote_values(schema: &mut Schema) {
    let quoted = |value: &Json| {
        loose::text(value)
            .filter(|_| !value.is_string())
            .map(Json::from)
    };
    for choice in &mut schema.choices {
        if let Some(text) = quoted(choice) {
            *choice = text;
        }
    }
    for value in [&mut schema.default, &mut schema.example] {
        if let Some(text) = value.and_then(quoted) {
            // It has to live as long as the document. Each schema is read once, and few get here.
            *value = Some(Box::leak(Box::new(text)));
        }
    }
}

/// With no `type`, other keywords may still tell it.
fn form_of_values<'d>(schema: &Schema<'d>) -> Form<'d> {
    let all =
        |test: fn(&Json) -> bool| !schema.choices.is_empty() && schema.choices.iter().all(test);
    match schema.format.as_deref() {
        _ if all(Json::is_string) || schema.pattern.is_some() => Form::String,
        _ if all(Json::is_boolean) => Form::Boolean,
        _ if all(Json::is_i64) => Form::Integer,
        _ if all(Json::is_number) => Form::Number,
        Some("date-time" | "date" | "uuid" | "uri" | "email" | "password") => Form::String,
        Some("int32" | "int64") => Form::Integer,
        Some("float" | "double") => Form::Number,
        _ => Form::Any,
    }
}
