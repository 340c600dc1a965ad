//! The parts of the index page that explain the controls.

use crate::spec::{Attribute, Provider, Spec, Tags, Type};

/// Each limit's usual name, what it does, and what holds if nothing sets it.
const LIMITS: [(&str, &str, &str); 3] = [
    (
        "requests_per_second",
        "Spaces requests evenly. `0.5` is one request in two seconds",
        "No limit",
    ),
    (
        "max_concurrent_requests",
        "Limits the requests in flight at once",
        "No limit",
    ),
    (
        "max_retries",
        "Limits how often one failed request is sent again. `0` turns retries off",
        "Up to 7 for an error, and more for a rate limit",
    ),
];

pub fn explain(spec: &Spec) -> String {
    let sections = [
        limits(&spec.provider),
        defaults(spec, "default_tags", "Default Tags"),
        defaults(spec, "default_labels", "Default Labels"),
        replacements(&spec.provider),
    ];
    Vec::from_iter(sections.into_iter().flatten()).join("\n\n")
}

fn defaults(spec: &Spec, usual_name: &str, title: &str) -> Option<String> {
    let Attribute { name, r#type, .. } = spec.provider.control(usual_name)?;
    let mut all = spec.resources.iter().flat_map(|resource| &resource.tags);
    let Tags {
        argument, output, ..
    } = all.find(|tags| tags.control == usual_name)?;
    let (example, precedence) = match r#type {
        Type::Map(_) => (
            "{ team = \"web\" }",
            " Where both have a key, the resource's own value wins.",
        ),
        _ => ("[\"terraform\"]", ""),
    };
    Some(format!(
        "## {title}\n\n\
         The provider adds `{name}` to the `{argument}` of each resource that has the output `{output}`, \
         which shows the merged values.{precedence}\n\n\
         ```terraform\nprovider \"{}\" {{\n  {name} = {example}\n}}\n```\n\n\
         A change of the defaults updates each object in place, and never replaces one. If the API cannot update \
         an object's `{argument}`, the object keeps the defaults that it was created with, and the plan warns.",
        spec.provider.name
    ))
}

fn limits(provider: &Provider) -> Option<String> {
    let rows = LIMITS.iter().filter_map(|(usual_name, effect, unset)| {
        let control = provider.control(usual_name)?;
        let default = control.fallback.as_deref().unwrap_or(unset);
        Some(format!("| `{}` | {effect} | {default} |\n", control.name))
    });
    let rows = Some(rows.collect::<String>()).filter(|rows| !rows.is_empty())?;
    Some(format!(
        "## Rate Limits and Retries\n\n\
         These settings cover every request of one provider block, including sign-ins, polls, pages and retries. \
         The time that a request waits for its turn counts toward its resource's `timeouts`.\n\n\
         | Setting | Effect | Default |\n|---|---|---|\n{rows}\n\
         The provider also slows down when the API's `RateLimit` or `X-RateLimit-*` headers show that the quota is \
         nearly used up, and sends fewer requests at once after a 502, 503, 504 or broken connection. A failed create \
         is sent again only if that cannot make a second object, or if the API shows that the first request made nothing."
    ))
}

fn replacements(provider: &Provider) -> Option<String> {
    let name = &provider.control("allow_replacement")?.name;
    Some(format!(
        "## Replacements\n\n\
         If a change would destroy an object that the API may be able to update in place, the plan fails. \
         To accept the replacement, add the entry that the error gives to `{name}`."
    ))
}
