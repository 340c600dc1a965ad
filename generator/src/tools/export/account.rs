//! The objects that were read, and what went wrong on the way.

use serde_json::Value as Json;

use crate::spec::{Names, Spec};

pub struct Object {
    /// Its resource's position in the specification.
    pub resource: usize,
    pub id: String,
    /// As an import would store it.
    pub state: Json,
    /// What people know it by.
    pub name: Option<String>,
    /// The objects that it was found through, each followed by its own.
    pub ancestors: Vec<usize>,
    /// The attributes that are known from where it was found, although no read shows them.
    pub implied: Vec<(Names, Json)>,
    /// It is one that `--parent` names, or lies below one.
    pub is_under_parent: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// The positions of the resource's objects.
    pub objects: std::ops::Range<usize>,
    /// Why its objects were not looked for.
    pub skipped: Option<String>,
    /// Each of these means that objects may be missing.
    pub failures: Vec<String>,
    pub notes: indexmap::IndexSet<String>,
}

pub struct Account<'a> {
    pub spec: &'a Spec,
    /// An object comes after its ancestors.
    pub objects: Vec<Object>,
    /// One for each resource.
    pub outcomes: Vec<Outcome>,
}

impl Account<'_> {
    /// For messages, such as `team "web"`.
    pub fn describe(&self, object: usize) -> String {
        let object = &self.objects[object];
        let name = object.name.as_ref().unwrap_or(&object.id);
        format!("{} {name:?}", self.spec.resources[object.resource].name)
    }
}

pub fn at<'j>(object: &'j Json, names: &[String]) -> &'j Json {
    names.iter().fold(object, |json, name| &json[name])
}

pub fn put(object: &mut Json, names: &[String], value: Json) {
    *names.iter().fold(object, |json, name| &mut json[name]) = value;
}

/// A string or a number as text, unless it is empty.
pub fn text(value: &Json) -> Option<String> {
    match value {
        Json::String(text) if !text.is_empty() => Some(text.clone()),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
