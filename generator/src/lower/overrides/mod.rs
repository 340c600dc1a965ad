//! Applies what `tfsmith.yaml` says about attributes, and keeps all that refers to them in step.

mod change;

use indexmap::IndexMap;

use super::dotted;
use super::resource::reserved_renames;
use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::{
    AttributeConfig, CallConfig, ConfigFile, DataSourceConfig, ResourceConfig,
};
use crate::spec::{
    Action, Attribute, Constant, DataSource, Ephemeral, Flag, Mode, Names, Operation, Resource,
    Source, Type, Validator, plain_text,
};
use change::change;

/// A path in Terraform's names, given one in those or in the API's. The error is a remedy.
pub fn resolve(attributes: &[Attribute], path: &[String]) -> Result<Names, String> {
    let Some((step, rest)) = path.split_first() else {
        return Err("name an attribute".into());
    };
    let found = attributes
        .iter()
        .find(|a| a.name == *step)
        .or_else(|| attributes.iter().find(|a| a.wire_name() == step));
    let found = found.ok_or_else(|| {
        suggest(
            step,
            attributes.iter().map(|a| &a.name),
            "`tfsmith explain NAME` lists its attributes",
        )
    })?;
    let inner = if rest.is_empty() {
        Vec::new()
    } else {
        resolve(found.children(), rest)?
    };
    Ok([vec![found.name.clone()], inner].concat())
}

pub fn attribute_at<'a>(
    attributes: &'a mut [Attribute],
    names: &[String],
) -> Option<&'a mut Attribute> {
    let (name, rest) = names.split_first()?;
    let found = attributes
        .iter_mut()
        .find(|attribute| attribute.name == *name)?;
    if rest.is_empty() {
        Some(found)
    } else {
        attribute_at(found.children_mut()?, rest)
    }
}

pub fn apply_to_resource(file: &ConfigFile, config: &ResourceConfig, resource: &mut Resource) {
    let Resource {
        name,
        attributes,
        rules,
        key,
        import_id,
        create,
        read,
        update,
        delete,
        extras,
        ..
    } = resource;
    let groups = [
        (
            &config.rules.exactly_one_of,
            Validator::ExactlyOneOf as fn(Names) -> Validator,
        ),
        (&config.rules.at_least_one_of, Validator::AtLeastOneOf),
        (&config.rules.at_most_one_of, Validator::AtMostOneOf),
        (&config.rules.all_or_none_of, Validator::AllOrNoneOf),
    ];
    for (group, rule) in groups
        .iter()
        .flat_map(|(groups, rule)| groups.iter().map(move |group| (group, rule)))
    {
        let members = group.iter().filter_map(|member| {
            let found = resolve(attributes, std::slice::from_ref(member));
            found
                .map_err(|remedy| {
                    file.reject(
                        &["resources", name, "rules"],
                        format!("there is no attribute `{member}`"),
                        remedy,
                    )
                })
                .ok()
        });
        rules.push(rule(members.flatten().collect()));
    }
    let mut owner = Owner {
        file,
        section: "resources",
        name,
        attributes,
        rules,
        paths: Vec::new(),
        lists: Vec::new(),
        operations: Vec::new(),
    };
    owner.paths.extend([key].into_iter().chain(import_id));
    owner
        .operations
        .extend([create, update, read, delete].into_iter().flatten());
    for extra in extras {
        owner.lists.push(&mut extra.attributes);
        owner
            .operations
            .extend([&mut extra.write, &mut extra.read].into_iter().flatten());
    }
    owner.apply(&config.attributes, &names::RESERVED_IN_RESOURCE);
    resource.import_id.retain(|names| !names.is_empty());
}

pub fn apply_to_data_source(file: &ConfigFile, config: &DataSourceConfig, source: &mut DataSource) {
    let DataSource {
        name,
        attributes,
        read,
        ..
    } = source;
    let operations = read.iter_mut().collect();
    let mut owner = Owner {
        file,
        section: "data_sources",
        name,
        attributes,
        rules: &mut Vec::new(),
        paths: Vec::new(),
        lists: Vec::new(),
        operations,
    };
    owner.apply(&config.attributes, names::reserved_in_data_source());
}

pub fn apply_to_ephemeral(file: &ConfigFile, config: Option<CallConfig>, lease: &mut Ephemeral) {
    let Ephemeral {
        name,
        attributes,
        rules,
        open,
        renew,
        close,
        credential,
        lifetime,
        ..
    } = lease;
    let operations = [open].into_iter().chain(renew).chain(close).collect();
    let mut owner = Owner {
        file,
        section: "ephemeral_resources",
        name,
        attributes,
        rules,
        paths: vec![credential, lifetime],
        lists: Vec::new(),
        operations,
    };
    owner.apply(
        config
            .and_then(|config| config.attributes)
            .unwrap_or(&IndexMap::new()),
        names::reserved_in_data_source(),
    );
}

pub fn apply_to_action(file: &ConfigFile, config: Option<CallConfig>, action: &mut Action) {
    let Action {
        name,
        attributes,
        rules,
        invoke,
        ..
    } = action;
    let mut owner = Owner {
        file,
        section: "actions",
        name,
        attributes,
        rules,
        paths: Vec::new(),
        lists: Vec::new(),
        operations: vec![invoke],
    };
    owner.apply(
        config
            .and_then(|config| config.attributes)
            .unwrap_or(&IndexMap::new()),
        &[],
    );
}

/// Anything that has attributes, with everything in it that names an attribute.
struct Owner<'a> {
    file: &'a ConfigFile,
    section: &'a str,
    name: &'a str,
    attributes: &'a mut Vec<Attribute>,
    rules: &'a mut Vec<Validator>,
    paths: Vec<&'a mut Names>,
    /// Lists of top-level attributes.
    lists: Vec<&'a mut Names>,
    operations: Vec<&'a mut Operation>,
}

impl Owner<'_> {
    fn apply(&mut self, configs: &IndexMap<String, AttributeConfig>, reserved: &[&str]) {
        for (old, new) in reserved_renames(self.name, self.attributes, reserved) {
            self.rename(&[old], new);
        }
        // Paths are in the inferred names, so all are resolved first and the deepest changed first.
        let mut changes: Vec<_> = configs
            .iter()
            .filter_map(|(path, config)| Some((self.locate(path, config)?, path, config)))
            .collect();
        changes.sort_by_key(|(names, ..)| std::cmp::Reverse(names.len()));
        for (names, path, config) in changes {
            if config.ignore || config.constant.is_some() {
                self.remove(&names, path, config);
                continue;
            }
            let Some(attribute) = attribute_at(self.attributes, &names) else {
                continue;
            };
            if let Err(fault) = change(attribute, config) {
                self.reject(
                    path,
                    fault,
                    "`tfsmith explain NAME` shows each attribute's type",
                );
            }
            let Some(new) = config
                .name
                .as_ref()
                .filter(|new| Some(*new) != names.last())
            else {
                continue;
            };
            let is_free = self
                .siblings(&names)
                .is_some_and(|siblings| siblings.iter().all(|other| other.name != *new));
            if is_free
                && names::is_attribute_name(new)
                && !(names.len() == 1 && reserved.contains(&&**new))
            {
                self.rename(&names, new.clone());
            } else {
                self.reject(
                    path,
                    format!("`{new}` is in use, reserved by Terraform, or not in snake_case"),
                    "choose another name",
                );
            }
        }
    }

    fn reject(&self, path: &str, message: impl ToString, remedy: impl ToString) {
        self.file.reject(
            &[self.section, self.name, "attributes", path],
            message,
            remedy,
        );
    }

    /// Finds the attribute, or adds it if the configuration gives enough to make one.
    fn locate(&mut self, path: &str, config: &AttributeConfig) -> Option<Names> {
        let mut steps = dotted(path);
        // HashiCorp's paths start inside a list data source's one attribute.
        let whole = self
            .operations
            .iter()
            .find_map(|operation| operation.returns_only.clone())
            .filter(|_| self.file.config.hashicorp.is_some());
        let inside =
            whole.and_then(|whole| resolve(self.attributes, &[&[whole], &steps[..]].concat()).ok());
        let remedy = match resolve(self.attributes, &steps).or_else(|remedy| inside.ok_or(remedy)) {
            Ok(names) => return Some(names),
            Err(remedy) => remedy,
        };
        let wire = steps.pop()?;
        let mut names = if steps.is_empty() {
            Some(Vec::new())
        } else {
            resolve(self.attributes, &steps).ok()
        };
        names
            .iter_mut()
            .for_each(|names| names.push(names::attribute(&wire)));
        let is_new = config.constant.is_some() || config.r#type.is_some() && config.mode.is_some();
        let siblings = names
            .as_ref()
            .filter(|_| is_new)
            .and_then(|names| self.siblings(names));
        let Some(siblings) = siblings else {
            if self.file.config.hashicorp.is_none() {
                self.reject(
                    path,
                    format!("`{}` has no attribute `{path}`", self.name),
                    format!("{remedy} (to add one, give its `type` and `mode`)"),
                );
            }
            return None;
        };
        siblings.push(Attribute::new(&wire, Type::String, Mode::Optional));
        siblings.last_mut()?.rename(names::attribute(&wire));
        names
    }

    fn siblings(&mut self, names: &[String]) -> Option<&mut Vec<Attribute>> {
        match names.split_last()?.1 {
            [] => Some(self.attributes),
            parent => attribute_at(self.attributes, parent)?.children_mut(),
        }
    }

    fn remove(&mut self, names: &[String], path: &str, config: &AttributeConfig) {
        let source = Source::Attribute(names.to_vec());
        let parameters = self
            .operations
            .iter_mut()
            .flat_map(|operation| &mut operation.parameters);
        match &config.constant {
            Some(constant) => {
                parameters
                    .filter(|p| p.source == source)
                    .for_each(|p| p.source = Source::Constant(plain_text(constant)));
                self.paths
                    .iter_mut()
                    .filter(|own| own[..] == *names)
                    .for_each(|own| own.clear());
                self.send_constant(names, path, constant.to_string());
            }
            None if self.paths.iter().any(|own| own.starts_with(names))
                || parameters
                    .into_iter()
                    .any(|p| p.source == source && p.place == crate::spec::Place::Path) =>
            {
                if self.file.config.hashicorp.is_none() {
                    self.reject(
                        path,
                        format!("`{path}` addresses the object, so it cannot be ignored"),
                        "give it a `constant` instead",
                    );
                }
                return;
            }
            None => self
                .operations
                .iter_mut()
                .for_each(|operation| operation.parameters.retain(|p| p.source != source)),
        }
        self.withhold(names);
        self.each_mention(names, &mut |list, name| list.retain(|other| other != name));
        self.siblings(names)
            .into_iter()
            .for_each(|siblings| siblings.retain(|other| Some(&other.name) != names.last()));
    }

    /// An update sends back what is no attribute, so it must know which of that it may not write.
    fn withhold(&mut self, names: &[String]) {
        let Some(attribute) = attribute_at(self.attributes, names).filter(|attribute| {
            self.section == "resources"
                && (attribute.mode == Mode::Computed || attribute.has(Flag::NotInUpdate))
        }) else {
            return;
        };
        let wire = attribute.read_as.first().cloned();
        let wire = wire.unwrap_or_else(|| attribute.wire_name().to_owned());
        match attribute_at(self.attributes, &names[..names.len() - 1]) {
            Some(parent) => parent.withheld.push(wire),
            None => self
                .operations
                .iter_mut()
                .filter(|operation| operation.encoding.is_some())
                .for_each(|operation| operation.withheld.push(wire.clone())),
        }
    }

    fn send_constant(&mut self, names: &[String], path: &str, value: String) {
        let (mut at, mut flags) = (Vec::new(), Vec::new());
        for depth in 1..=names.len() {
            let Some(attribute) = attribute_at(self.attributes, &names[..depth]) else {
                return;
            };
            if depth < names.len()
                && (!attribute.r#type.is_object() || attribute.has(Flag::Variant))
            {
                return self.reject(
                    path,
                    "a constant cannot be inside a list, a map or a variant",
                    "set it in a `before_request` hook",
                );
            }
            at.push(attribute.wire_name().to_owned());
            flags.extend(attribute.flags.iter().copied());
        }
        // The create comes first among the operations, and the update second.
        let writes = self
            .operations
            .iter_mut()
            .take(2)
            .filter(|operation| operation.encoding.is_some() && operation.sends_only.is_none());
        for (operation, absent) in writes.zip([Flag::NotInCreate, Flag::NotInUpdate]) {
            operation
                .constants
                .extend((!flags.contains(&absent)).then(|| Constant {
                    at: at.clone(),
                    value: value.clone(),
                }));
        }
    }

    /// Visits each list of sibling names that may hold the last of `names`.
    fn each_mention(&mut self, names: &[String], visit: &mut dyn FnMut(&mut Names, &String)) {
        let Some((name, parent)) = names.split_last() else {
            return;
        };
        let mut lists = Vec::new();
        if parent.is_empty() {
            lists.extend(self.rules.iter_mut().flat_map(Validator::names_mut));
            lists.extend(
                self.lists.iter_mut().map(|list| &mut **list).chain(
                    self.operations
                        .iter_mut()
                        .map(|operation| &mut operation.sends),
                ),
            );
        } else if let Some(Attribute {
            validators,
            keyed_by,
            ..
        }) = attribute_at(self.attributes, parent)
        {
            lists.extend(
                validators
                    .iter_mut()
                    .flat_map(Validator::names_mut)
                    .chain([keyed_by]),
            );
        }
        lists.into_iter().for_each(|list| visit(list, name));
    }

    fn rename(&mut self, names: &[String], new: String) {
        self.each_mention(names, &mut |list, old| {
            list.iter_mut()
                .filter(|name| *name == old)
                .for_each(|name| name.clone_from(&new))
        });
        let mend = |path: &mut Names| {
            if path.starts_with(names) {
                path[names.len() - 1].clone_from(&new);
            }
        };
        self.paths.iter_mut().for_each(|path| mend(path));
        for operation in &mut self.operations {
            for parameter in &mut operation.parameters {
                if let Source::Attribute(path) = &mut parameter.source {
                    mend(path);
                }
            }
            let only = [&mut operation.sends_only, &mut operation.returns_only]
                .into_iter()
                .flatten();
            only.filter(|name| std::slice::from_ref(*name) == names)
                .for_each(|name| name.clone_from(&new));
        }
        if let Some(attribute) = attribute_at(self.attributes, names) {
            attribute.rename(new);
        }
    }
}

pub fn each_descendant(attribute: &mut Attribute, visit: &mut dyn FnMut(&mut Attribute)) {
    for child in attribute.children_mut().into_iter().flatten() {
        visit(child);
        each_descendant(child, visit);
    }
}
