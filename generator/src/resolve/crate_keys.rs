//! The keys of `tfsmith.yaml` that are about the crate rather than the API.

use std::collections::BTreeMap;

use tfsmith_runtime::rest::table::ResourceTable;

use super::sharing;
use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::ConfigFile;
use crate::spec::{Attribute, Names, Resource, Spec, import_form};

/// Applies them, and draws out shared shapes. `outputs` has the objects of the shapes named `#NUMBER`.
pub fn finish(file: &ConfigFile, spec: &mut Spec, outputs: Vec<Vec<Attribute>>) {
    spec.provider.address = names::default_address(&spec.provider.name);
    apply(file, spec);
    let prefix = format!("{}_", spec.provider.name);
    for name in spec
        .resources
        .iter_mut()
        .flat_map(|resource| &mut resource.moved_from)
    {
        if !name.starts_with(&prefix) {
            name.insert_str(0, &prefix);
        }
    }
    for resource in &spec.resources {
        check_moved_keys(file, resource);
    }
    sharing::draw_out_shapes(spec, outputs);
}

fn check_moved_keys(file: &ConfigFile, resource: &Resource) {
    let has_setting = |part: &Names| {
        let mut attributes = resource.attributes.iter();
        attributes.any(|own| *part == [own.name.as_str()] && own.default_from.is_some())
    };
    for (type_name, places) in &resource.moved_keys {
        let steps = ["resources", &resource.name, "moved_keys", type_name];
        if places.len() != resource.import_id.len() || places.iter().any(String::is_empty) {
            let form = import_form(&resource.import_id);
            let message = format!(
                "these locations do not match the parts of the import id, which is `{form}`"
            );
            file.reject(
                &steps,
                message,
                "give one location for each part, in that order",
            );
            continue;
        }
        for (place, part) in places.iter().zip(&resource.import_id) {
            if place == ResourceTable::FROM_SETTING && !has_setting(part) {
                let message = format!("no setting of the provider supplies `{}`", part.join("."));
                file.reject(
                    &steps,
                    message,
                    "name the attribute that holds this value in the old state",
                );
            }
        }
    }
}

/// The specification keeps what they leave unsaid.
pub fn apply(file: &ConfigFile, spec: &mut Spec) {
    let (config, provider) = (&file.config, &mut spec.provider);
    if let Some(address) = &config.address {
        provider.address.clone_from(address);
        if !is_address_of(address, &provider.name) {
            let message = format!("`{address}` is not a source address of this provider");
            let remedy = format!("write it as HOST/NAMESPACE/{}", provider.name);
            file.reject(&["address"], message, remedy);
        }
    }
    provider.runtime = config.runtime.clone().or(provider.runtime.take());
    if let Some(runtime) = &config.runtime
        && [&runtime.version, &runtime.path, &runtime.git]
            .iter()
            .all(|found| found.is_none())
    {
        let message = "`runtime` does not say where the runtime library is";
        file.reject(&["runtime"], message, "give `version`, `path` or `git`");
    }
    provider.workspace_member |= config.workspace_member;
    mark_hooks(file, spec);
}

fn is_address_of(address: &str, name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-.:".contains(c);
    let parts: Vec<_> = address.split('/').collect();
    (2..=3).contains(&parts.len())
        && parts
            .iter()
            .all(|part| !part.is_empty() && part.chars().all(is_allowed))
        && parts.last() == Some(&name)
}

fn mark_hooks(file: &ConfigFile, spec: &mut Spec) {
    let mut hooked = BTreeMap::from_iter(spec.hook_switches());
    for (index, name) in file.config.hooks.iter().enumerate() {
        if let Some(hooks) = hooked.get_mut(name) {
            **hooks = true;
            continue;
        }
        let otherwise =
            "name `provider`, a resource, `data.NAME`, `ephemeral.NAME` or `action.NAME`";
        file.reject(
            &["hooks", &index.to_string()],
            format!("nothing is named `{name}`"),
            suggest(name, hooked.keys(), otherwise),
        );
    }
}
