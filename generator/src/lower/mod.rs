//! From discovered operations to the provider code specification.

mod attributes;
mod behaviour;
mod binding;
mod call;
mod data_source;
mod evident;
mod examples;
mod key;
mod list;
mod overrides;
mod provider;
mod resource;
mod sharing;
mod validators;
mod views;
mod write_only;

use std::collections::{BTreeMap, HashSet};

pub use evident::{is_assigned, is_credential};
pub use provider::standard_settings;
pub use validators::of_schema as validators_of;

use crate::base::problem::suggest;
use crate::discover::{Call, Discovery, LeftOut, Reasons};
use crate::facts::config::ConfigFile;
use crate::openapi::normalise::Api;
use crate::spec::{self, Attribute, Spec, Type};

pub struct Lowered {
    pub spec: Spec,
    /// By resource name.
    pub reasons: BTreeMap<String, Reasons>,
    pub left_out: LeftOut,
}

/// What every part of lowering works from.
#[derive(Clone, Copy)]
struct Inputs<'d> {
    api: &'d Api<'d>,
    file: &'d ConfigFile,
}

pub fn lower<'d>(
    api: &'d Api<'d>,
    file: &'d ConfigFile,
    name: &str,
    discovery: Discovery<'d>,
) -> Lowered {
    let inputs = Inputs { api, file };
    let Discovery {
        families,
        lookups,
        leases,
        actions,
        mut left_out,
    } = discovery;
    let mut spec = Spec {
        version: spec::FORMAT_VERSION,
        ..Spec::default()
    };
    let mut reasons = BTreeMap::new();
    for mut family in families {
        match resource::lower(inputs, &mut family) {
            Ok(resource) => spec.resources.push(resource),
            Err(reason) if family.config.is_some() => file.reject(
                &["resources", &family.name],
                format!("this resource cannot work: {reason}"),
                "set its `key`, or choose another `read`",
            ),
            Err(reason) => left_out.add(family.operations(), &reason),
        }
        reasons.insert(family.name, family.reasons);
    }
    spec.data_sources = lookups
        .iter()
        .map(|lookup| data_source::lower(inputs, lookup))
        .collect();
    let mut give_up = |section, call: &Call<'d>, reason: String| match call.config {
        Some(_) => file.reject(
            &[section, &call.name],
            format!("this cannot work: {reason}"),
            "choose other operations, or write it by hand and register it in a hook",
        ),
        None => left_out.add(call.operations(), &reason),
    };
    for lease in &leases {
        spec.ephemeral_resources.extend(
            call::ephemeral(inputs, lease)
                .map_err(|reason| give_up("ephemeral_resources", lease, reason)),
        );
    }
    for action in &actions {
        spec.actions.extend(
            call::action(inputs, action).map_err(|reason| give_up("actions", action, reason)),
        );
    }
    provider::lower(inputs, name, &mut spec);
    warn_of_untyped(api, &mut spec);
    finish(file, &mut spec);
    Lowered {
        spec,
        reasons,
        left_out,
    }
}

/// Leaves out what the configuration has since retyped or ignored.
fn warn_of_untyped(api: &Api, spec: &mut Spec) {
    fn collect<'a>(attributes: &'a [Attribute], names: &mut HashSet<&'a str>) {
        for attribute in attributes {
            names.extend(
                (*attribute.r#type.innermost() == Type::Json).then(|| attribute.wire_name()),
            );
            collect(attribute.children(), names);
        }
    }
    let mut names = HashSet::new();
    spec.attribute_lists()
        .for_each(|(_, attributes)| collect(attributes, &mut names));
    for (node, name, cause) in api
        .untyped
        .take()
        .into_iter()
        .filter(|(_, name, _)| names.contains(&**name))
    {
        api.warn(node, format!("`{name}` is a string of JSON, as {cause}"), "users write it with `jsonencode`; its `type` in tfsmith.yaml, or an overlay, can make it plainer");
    }
}

/// Applies the settings that are about the crate rather than the API, and draws out shared shapes.
pub fn finish(file: &ConfigFile, spec: &mut Spec) {
    let (config, provider) = (&file.config, &mut spec.provider);
    provider.address = config
        .address
        .clone()
        .unwrap_or_else(|| crate::base::names::default_address(&provider.name));
    let is_part = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c))
    };
    let parts: Vec<_> = provider.address.split('/').collect();
    if !(2..=3).contains(&parts.len())
        || !parts.iter().all(|part| is_part(part))
        || parts.last() != Some(&&*provider.name)
    {
        let remedy = format!("write it as HOST/NAMESPACE/{}", provider.name);
        file.reject(
            &["address"],
            format!(
                "`{}` is not a source address of this provider",
                provider.address
            ),
            remedy,
        );
    }
    let prefix = format!("{}_", provider.name);
    for name in spec
        .resources
        .iter_mut()
        .flat_map(|resource| &mut resource.moved_from)
        .filter(|name| !name.starts_with(&prefix))
    {
        name.insert_str(0, &prefix);
    }
    provider.runtime.clone_from(&config.runtime);
    if provider.runtime.as_ref().is_some_and(|runtime| {
        runtime.version.is_none() && runtime.path.is_none() && runtime.git.is_none()
    }) {
        file.reject(
            &["runtime"],
            "this does not say where the runtime is",
            "give `version`, `path` or `git`",
        );
    }
    provider.workspace_member = config.workspace_member;

    let resources = spec
        .resources
        .iter_mut()
        .map(|resource| (resource.name.clone(), &mut resource.hooks));
    let sources = spec
        .data_sources
        .iter_mut()
        .map(|source| (format!("data.{}", source.name), &mut source.hooks));
    let mut hooked: BTreeMap<_, _> = resources.chain(sources).collect();
    // `provider` always means the provider, so a resource of that name is `resource.provider`.
    if let Some(namesake) = hooked.insert("provider".into(), &mut provider.hooks) {
        hooked.insert("resource.provider".into(), namesake);
    }
    for (index, name) in config.hooks.iter().enumerate() {
        match hooked.get_mut(name) {
            Some(hooks) => **hooks = true,
            None => {
                let remedy = suggest(
                    name,
                    hooked.keys(),
                    "name `provider`, a resource, or a data source as `data.NAME`",
                );
                file.reject(
                    &["hooks", &index.to_string()],
                    format!("nothing is named `{name}`"),
                    remedy,
                );
            }
        }
    }
    sharing::draw_out_shapes(spec);
}

/// The names in a dotted path; none in an empty one.
fn dotted(path: &str) -> spec::Names {
    path.split('.')
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}
