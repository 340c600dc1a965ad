//! The keys of `tfsmith.yaml` that are about the crate rather than the API.

use std::collections::BTreeMap;

use super::sharing;
use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::ConfigFile;
use crate::spec::{Attribute, Spec};

/// Applies them, and draws out shared shapes. `outputs` has the objects of the shapes named `#NUMBER`.
pub fn finish(file: &ConfigFile, spec: &mut Spec, outputs: Vec<Vec<Attribute>>) {
    describe_crate(file, spec);
    mark_hooks(file, spec);
    sharing::draw_out_shapes(spec, outputs);
}

pub fn describe_crate(file: &ConfigFile, spec: &mut Spec) {
    let (config, provider) = (&file.config, &mut spec.provider);
    let address = config.address.clone();
    provider.address = address.unwrap_or_else(|| names::default_address(&provider.name));
    if !is_address_of(&provider.address, &provider.name) {
        let message = format!(
            "`{}` is not a source address of this provider",
            provider.address
        );
        file.reject(
            &["address"],
            message,
            format!("write it as HOST/NAMESPACE/{}", provider.name),
        );
    }
    let prefix = format!("{}_", provider.name);
    for name in spec
        .resources
        .iter_mut()
        .flat_map(|resource| &mut resource.moved_from)
    {
        if !name.starts_with(&prefix) {
            name.insert_str(0, &prefix);
        }
    }
    provider.runtime.clone_from(&config.runtime);
    if let Some(runtime) = &config.runtime
        && [&runtime.version, &runtime.path, &runtime.git]
            .iter()
            .all(|found| found.is_none())
    {
        let message = "this does not say where the runtime is";
        file.reject(&["runtime"], message, "give `version`, `path` or `git`");
    }
    provider.workspace_member = config.workspace_member;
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

pub fn mark_hooks(file: &ConfigFile, spec: &mut Spec) {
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
