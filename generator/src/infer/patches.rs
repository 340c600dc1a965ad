//! JSON Patch, told by its shape under any media type.

use serde_json::Value as Json;

use super::body::Body;
use super::family::Op;
use crate::base::text::escape_step;
use crate::openapi::normalise::Api;
use crate::spec::Names;

const OPS: [&str; 3] = ["add", "replace", "remove"];

/// The array of steps in a request.
pub struct Steps {
    /// The path to the array of steps in the body.
    pub at: Names,
    /// The values of `op`, if they are listed and are not all that the provider would use.
    pub ops: Names,
    /// The values of `path`, if they are listed.
    pub paths: Names,
}

/// A bare array of `{op, path, value}`, or one beside nothing that is required.
pub fn steps<'d>(api: &Api<'d>, write: Op<'d>) -> Option<Steps> {
    let whole = Body::request(api, write)?;
    let is_all_it_needs =
        |(name, _): &(&str, Body)| whole.required().all(|required| required == name);
    let wrapped = whole.children(api).into_iter().filter(is_all_it_needs);
    let mut bodies = [whole.clone()]
        .into_iter()
        .chain(wrapped.map(|(_, body)| body));
    bodies.find_map(|body| array_of_steps(api, &body))
}

fn array_of_steps<'d>(api: &Api<'d>, array: &Body<'d>) -> Option<Steps> {
    let step = array.element(api)?;
    let properties = api.all_properties(&step.schema);
    let is_known = |name: &&str| ["op", "path", "value", "from"].contains(name);
    if !properties.keys().all(is_known) || !properties.contains_key("path") {
        return None;
    }
    let variants = step
        .schema
        .object()
        .into_iter()
        .flat_map(|object| &object.variants);
    let kinds: Vec<_> = (variants.map(|variant| api.schema(&variant.schema)))
        .chain([step.schema.clone()])
        .collect();
    let choices = |name: &str| -> Names {
        let handles = kinds
            .iter()
            .filter_map(|kind| kind.object()?.properties.get(name));
        let choices = handles.flat_map(|handle| api.schema(handle).choices.clone());
        let texts = choices.filter_map(|choice| choice.as_str().map(str::to_owned));
        texts
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    };
    let (mut ops, paths) = (choices("op"), choices("path"));
    let sets = |op: &String| OPS[..2].iter().any(|known| known.eq_ignore_ascii_case(op));
    // Other lists of changes have such names too, with verbs or paths of their own.
    let example = step
        .property(api, "path")
        .and_then(|path| path.schema.example);
    let mut pointers = paths
        .iter()
        .map(String::as_str)
        .chain(example.and_then(Json::as_str));
    if !ops.is_empty() && !ops.iter().any(sets) || !pointers.all(|path| path.starts_with('/')) {
        return None;
    }
    // With no `op`, only the array's name can say that these are not just paths and values.
    let is_patch = |name: &String| name.to_lowercase().contains("patch");
    let has_op = properties.contains_key("op");
    if !has_op
        && !array
            .way()
            .iter()
            .chain(&step.schema.name)
            .chain(&array.schema.name)
            .any(is_patch)
    {
        return None;
    }
    if OPS.iter().all(|op| ops.iter().any(|listed| listed == op)) {
        ops.clear();
    }
    Some(Steps {
        at: array.way(),
        ops,
        paths,
    })
}

impl Steps {
    /// Whether a step may put a value in this property.
    pub fn reach(&self, wire: &str) -> bool {
        let pointer = format!("/{}", escape_step(wire));
        self.paths.is_empty() || self.paths.contains(&pointer)
    }
}
