//! The things that may have a hook file, and the names that `hooks` in `tfsmith.yaml` gives them.

use super::{Attribute, Spec};

pub struct Hookable<'a> {
    /// The member of the specification that lists it.
    pub section: &'static str,
    pub name: &'a str,
    pub attributes: &'a [Attribute],
    pub has_hooks: bool,
}

impl Hookable<'_> {
    pub fn key(&self) -> String {
        let prefix = match self.section {
            "data_sources" => "data.",
            "ephemeral_resources" => "ephemeral.",
            "actions" => "action.",
            // Alone, that word always means the provider.
            _ if self.name == "provider" => "resource.",
            _ => "",
        };
        format!("{prefix}{}", self.name)
    }
}

impl Spec {
    pub fn hookables(&self) -> impl Iterator<Item = Hookable<'_>> {
        macro_rules! of {
            ($section:ident) => {
                self.$section.iter().map(|thing| Hookable {
                    section: stringify!($section),
                    name: &thing.name,
                    attributes: &thing.attributes,
                    has_hooks: thing.hooks,
                })
            };
        }
        of!(resources)
            .chain(of!(data_sources))
            .chain(of!(ephemeral_resources))
            .chain(of!(actions))
    }

    /// Whether each thing has hooks, by its key. The provider is among them.
    pub fn hook_switches(&mut self) -> Vec<(String, &mut bool)> {
        let keys: Vec<_> = self.hookables().map(|thing| thing.key()).collect();
        let switches = (self.resources.iter_mut().map(|thing| &mut thing.hooks))
            .chain(self.data_sources.iter_mut().map(|thing| &mut thing.hooks))
            .chain(
                self.ephemeral_resources
                    .iter_mut()
                    .map(|thing| &mut thing.hooks),
            )
            .chain(self.actions.iter_mut().map(|thing| &mut thing.hooks));
        let provider = ("provider".to_owned(), &mut self.provider.hooks);
        keys.into_iter().zip(switches).chain([provider]).collect()
    }
}
