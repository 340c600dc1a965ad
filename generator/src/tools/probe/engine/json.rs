//! Looks into a response whose shape is not known yet.

use serde_json::{Map, Value as Json};

use crate::base::words::Words;
use crate::infer::vocabulary::STATUS;
use crate::spec::Names;

const DEEPEST_ENVELOPE: usize = 2;

/// A configuration, by attribute name.
pub type Arguments = Map<String, Json>;

/// The value at a path, or null. `0` steps into an array.
pub fn at<'a>(json: &'a Json, path: &[String]) -> &'a Json {
    path.iter().fold(json, |json, step| match json {
        Json::Array(items) if step == "0" => items.first().unwrap_or(&Json::Null),
        _ => &json[step],
    })
}

pub fn properties(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

/// Each object in a response that could be its payload, with its path, shallowest first.
pub fn objects(body: &Json) -> Vec<(Names, &Json)> {
    let mut all = vec![(Names::new(), body)];
    let mut next = 0;
    while let Some((path, json)) = all.get(next).cloned() {
        let mut enter = |step: &str, inner| all.push((extended(&path, step), inner));
        match json {
            _ if path.len() >= DEEPEST_ENVELOPE => {}
            Json::Object(entries) => entries.iter().for_each(|(key, inner)| enter(key, inner)),
            Json::Array(items) if items.len() == 1 => enter("0", &items[0]),
            _ => {}
        }
        next += 1;
    }
    all.retain(|(_, json)| json.is_object());
    all
}

/// A property of one of those objects.
pub struct Property<'a> {
    pub holder: Names,
    pub name: &'a str,
    pub value: &'a Json,
}

impl Property<'_> {
    pub fn path(&self) -> Names {
        extended(&self.holder, self.name)
    }
}

/// The properties of all [`objects`], shallowest first.
pub fn nested_properties(body: &Json) -> impl Iterator<Item = Property<'_>> {
    objects(body).into_iter().flat_map(|(holder, object)| {
        properties(object).map(move |(name, value)| Property {
            holder: holder.clone(),
            name,
            value,
        })
    })
}

pub fn extended(path: &[String], step: &str) -> Names {
    [path, &[step.to_owned()]].concat()
}

/// Where an object has a status that is one of `words`, and which.
pub fn status_among(object: &Json, words: &[Words]) -> Option<(Names, String)> {
    nested_properties(object).find_map(|property| {
        let status = property.value.as_str()?;
        let is_meant = STATUS.ends(property.name) && words.iter().any(|list| list.is(status));
        is_meant.then(|| (property.path(), status.to_owned()))
    })
}

pub fn longest_array(body: &Json) -> Option<&Vec<Json>> {
    let arrays = properties(body).filter_map(|(_, value)| longest_array(value));
    (body.as_array()).or_else(|| arrays.max_by_key(|items| items.len()))
}
