//! The arguments of the provider block.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use tfsmith_runtime::rest::table::CONTROL;

use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::{AttributeConfig, ProviderConfig, SettingConfig};
use crate::infer::fields::build;
use crate::infer::fields::sides::Sides;
use crate::infer::rule::Proposal;
use crate::infer::scope;
use crate::infer::vocabulary::is_secret;
use crate::openapi::load;
use crate::openapi::normalise::{Handle, summary};
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::walk;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::resolve::tags;
use crate::spec::settings::{DESCRIPTIONS, setting, standard};
use crate::spec::{Attribute, Flag, Mode, Provider, Setting, Spec, Type, controls};

pub(super) fn decide(
    stated: &Stated<ProviderConfig>,
    provider: &Provider,
    spec: &mut Spec,
) -> Vec<Setting> {
    let resolver = stated.resolver;
    let mut settings = standard(provider);
    let shared = shared_parameters(resolver, &settings, spec);
    let defaults = stated.about("defaults", |config| config.defaults.clone());
    let proposed = shared.as_ref().map_or(&[][..], |shared| &shared.value);
    let defaults = defaults.published(published_defaults(resolver, &settings, proposed, spec));
    for (index, name) in defaults
        .or(shared)
        .iter()
        .flat_map(|decided| &decided.value)
        .enumerate()
    {
        match stand_in(name, spec) {
            Ok(setting) => settings.push(setting),
            Err(fault) => resolver.reject(&["defaults", &index.to_string()], fault),
        }
    }
    let extra = of_hashicorp(resolver);
    settings.retain(|setting| extra.iter().all(|other| other.role != setting.role));
    settings.extend(extra);
    let added = [controls::standard(), tags::controls(resolver, spec)].concat();
    let configured = stated.only("settings", |config| &config.settings);
    // The other settings come first, since a control gives way to any that has its name.
    let (of_controls, of_others): (Vec<_>, Vec<_>) = configured
        .iter()
        .partition(|(key, config)| is_about_control(resolver, &settings, &added, key, config));
    let apply = |settings: &mut Vec<Setting>, key: &str, role: &str, config| {
        if let Err(fault) = configure(settings, role, config) {
            resolver.reject(&["settings", key], fault);
        }
    };
    for (key, config) in of_others {
        apply(&mut settings, key, key, config);
    }
    controls::add(&mut settings, added);
    for (key, config) in of_controls {
        let mut all = settings
            .iter()
            .filter(|setting| setting.control().is_some());
        let inferred = all.find(|control| control.attribute.name == *key);
        let role = inferred.map_or_else(
            || format!("{CONTROL}{}", key.trim_start_matches(controls::PREFIX)),
            |control| control.role.clone(),
        );
        apply(&mut settings, key, &role, config);
    }
    let mut seen = BTreeSet::new();
    for setting in &settings {
        let (name, role) = (
            &*setting.attribute.name,
            setting.control().unwrap_or(&setting.role),
        );
        let is_allowed =
            names::is_attribute_name(name) && !names::RESERVED_IN_PROVIDER.contains(&name);
        if !is_allowed || !seen.insert(name) {
            let message =
                format!("`{name}` is in use, reserved by Terraform, or not in snake_case");
            resolver.reject(
                &["settings", role],
                Fault::new(message, "choose another name"),
            );
        }
    }
    settings
}

/// Whether the entry `key` of `settings` in `tfsmith.yaml` changes a control. Under a control's name
/// it may also add a string for hooks, as it does under any name that no setting has.
fn is_about_control(
    resolver: &Resolver,
    settings: &[Setting],
    controls: &[Setting],
    key: &str,
    config: &SettingConfig,
) -> bool {
    let usual_name = key.trim_start_matches(controls::PREFIX);
    let is_named_so = |control: &Setting| control.control() == Some(usual_name);
    if !controls.iter().any(is_named_so) || settings.iter().any(|setting| setting.role == key) {
        return false;
    }
    let inputs = resolver.inputs;
    match inputs
        .facts
        .lock
        .settings
        .iter()
        .find(|old| old.name == key)
    {
        Some(published) => published.r#type != Type::String,
        None => {
            let needs_setting = config.default.is_some() || config.name.is_some() || config.ignore;
            needs_setting || inputs.config.hooks.is_empty()
        }
    }
}

/// The parameters of every path for which a setting could stand in.
fn shared_parameters(
    resolver: &Resolver,
    settings: &[Setting],
    spec: &mut Spec,
) -> Option<Proposal<Vec<String>>> {
    let inputs = resolver.inputs;
    let mut shared = scope::settings(&inputs.inference).filter(|_| !inputs.is_hashicorp())?;
    (shared.value).retain(|name| is_free_parameter(resolver, settings, spec, name));
    (!shared.value.is_empty()).then_some(shared)
}

/// The proposed parameters and those that a published setting stands in for, if that is more.
fn published_defaults(
    resolver: &Resolver,
    settings: &[Setting],
    proposed: &[String],
    spec: &mut Spec,
) -> Option<Vec<String>> {
    let inputs = resolver.inputs;
    let published = inputs
        .facts
        .lock
        .settings
        .iter()
        .filter(|_| inputs.facts.adopted != Some(&[]));
    let mut lost: Vec<_> = published.map(|old| old.wire_name().to_owned()).collect();
    lost.retain(|name| {
        !proposed.contains(name) && is_free_parameter(resolver, settings, spec, name)
    });
    (!lost.is_empty()).then(|| [proposed, &lost].concat())
}

/// Whether a required parameter has this name, and no setting does.
fn is_free_parameter(
    resolver: &Resolver,
    settings: &[Setting],
    spec: &mut Spec,
    name: &str,
) -> bool {
    let mut attributes = spec.attribute_lists().flat_map(|(_, all)| all);
    let mut published = resolver.inputs.facts.lock.settings.iter();
    settings
        .iter()
        .all(|setting| setting.attribute.name != name)
        && !published.any(|old| old.name == name && old.wire_name().starts_with(CONTROL))
        && !resolver.inputs.config.provider.settings.contains_key(name)
        && attributes.any(|attribute| attribute.name == name && can_stand_in(attribute))
}

fn can_stand_in(attribute: &Attribute) -> bool {
    let is_needed = attribute.mode == Mode::Required || attribute.fallback.is_some();
    attribute.has(Flag::Parameter) && is_needed
}

/// Makes the parameters of this name optional, and gives the setting that stands in for them.
fn stand_in(name: &str, spec: &mut Spec) -> Result<Setting, Fault> {
    let attributes = spec
        .attribute_lists()
        .flat_map(|(_, attributes)| attributes);
    let parameters = attributes.filter(|attribute| can_stand_in(attribute));
    let (named, others): (Vec<_>, Vec<_>) =
        parameters.partition(|attribute| attribute.name == name);
    if named.is_empty() {
        let otherwise = "use the name of the attribute that holds a parent's parameter";
        return Err(Fault::new(
            format!("no required parameter is named `{name}`"),
            suggest(
                name,
                others.iter().map(|attribute| &attribute.name),
                otherwise,
            ),
        ));
    }
    for attribute in named {
        (attribute.mode, attribute.default_from) = (Mode::Optional, Some(name.to_owned()));
    }
    let mut new = setting(name);
    new.attribute.flags.clear();
    new.attribute.description =
        format!("The default `{name}`, for resources and data sources that do not set their own.");
    Ok(new)
}

/// Changes the setting that has this role, or adds one for hooks.
fn configure(settings: &mut Vec<Setting>, role: &str, config: &SettingConfig) -> Result<(), Fault> {
    let index = match settings.iter().position(|setting| setting.role == role) {
        Some(index) => index,
        None if config.ignore || config.name.is_some() => {
            let otherwise = "to add a setting, list it under the name it should have";
            return Err(Fault::new(
                format!("the provider has no setting `{role}`"),
                suggest(
                    role,
                    settings
                        .iter()
                        .map(|setting| setting.control().unwrap_or(&setting.role)),
                    otherwise,
                ),
            ));
        }
        None => {
            let mut new = setting(role);
            new.attribute.set(Flag::Sensitive, is_secret(role, ""));
            if DESCRIPTIONS.iter().all(|(known, _)| *known != role) {
                new.attribute.description.clear();
            }
            let before_tls = settings
                .iter()
                .position(|setting| setting.role == "ca_certificate");
            let index = before_tls.unwrap_or(settings.len());
            settings.insert(index, new);
            index
        }
    };
    if let Some(number) = config.default {
        settings[index].attribute.fallback = Some(default_of(&settings[index], number, config)?);
    }
    let attribute = &mut settings[index].attribute;
    if let Some(name) = &config.name {
        attribute.name.clone_from(name);
    }
    if let Some(text) = &config.description {
        attribute.description = summary(text);
    }
    if let Some(is_sensitive) = config.sensitive {
        attribute.set(Flag::Sensitive, is_sensitive);
    }
    if config.ignore {
        settings.remove(index);
    }
    Ok(())
}

/// The text of a setting's `default`, if the setting can have that value.
fn default_of(setting: &Setting, number: f64, config: &SettingConfig) -> Result<String, Fault> {
    let name = &setting.attribute.name;
    if !setting.is_limit() || config.ignore {
        let message = format!("`{name}` cannot have a default");
        let remedy = "only `requests_per_second`, `max_concurrent_requests` and `max_retries` accept `default`, and not together with `ignore`";
        return Err(Fault::new(message, remedy));
    }
    let is_whole = number.fract() == 0.0;
    let (is_valid, remedy) = match setting.control() {
        Some("requests_per_second") => (number > 0.0, "give a number above 0"),
        Some("max_retries") => (is_whole && number >= 0.0, "give a whole number, 0 or more"),
        _ => (is_whole && number >= 1.0, "give a whole number, 1 or more"),
    };
    let message = format!("`{name}` cannot be {number}");
    Fault::unless(is_valid && number.is_finite(), message, remedy)?;
    Ok(number.to_string())
}

/// The settings that `schema_ref` in HashiCorp's configuration adds.
fn of_hashicorp(resolver: &Resolver) -> Vec<Setting> {
    let inputs = resolver.inputs;
    let config = inputs.config.hashicorp.as_ref();
    let Some((config, reference)) =
        config.and_then(|hashicorp| Some((hashicorp, hashicorp.provider_schema.as_ref()?)))
    else {
        return Vec::new();
    };
    let Some(node) = load::target(&inputs.api.document.tree, reference) else {
        let message = format!("`{reference}` refers to nothing in the document");
        resolver.reject(
            &["schema_ref"],
            Fault::new(message, "write it as `#/components/schemas/NAME`"),
        );
        return Vec::new();
    };
    let sides = Sides::of_response(inputs.api.schema(&Handle::of(node)));
    let mut object = build::of_object(&inputs.inference, "", &sides);
    let mut configured = IndexMap::<String, AttributeConfig>::new();
    for field in &object.fields {
        configured.entry(field.name.clone()).or_default().mode = Some(Mode::Optional);
    }
    for path in &config.provider_ignores {
        configured.entry(path.clone()).or_default().ignore = true;
    }
    let owner = Owner {
        configured: Some(&configured),
        ..Owner::of(OwnerKind::Provider)
    };
    let attributes = walk::resolve(resolver, &owner, &mut object).attributes;
    let settings = attributes.into_iter().map(|mut attribute| {
        attribute.name = names::unreserved(&attribute.name, "api", &names::RESERVED_IN_PROVIDER);
        Setting {
            role: attribute.name.clone(),
            attribute,
        }
    });
    settings.collect()
}
