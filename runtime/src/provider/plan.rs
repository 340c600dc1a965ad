use crate::schema::{Attribute, AttributePlan, Nesting, Schema};
use crate::value::{NULL, Path, Value};

/// The change that Terraform will show for one object.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The state before the change; null in a create.
    pub prior: Value,
    /// The state after it. Configured values must stay as configured, or as they were before.
    pub planned: Value,
    /// The attributes whose change replaces the object.
    pub replace: Vec<Path>,
}

impl Plan {
    /// Applies defaults; then, if anything changes, makes computed values unknown and finds what
    /// forces replacement.
    pub(crate) fn from_schema(
        schema: &Schema,
        prior: Value,
        config: &Value,
        proposed: Value,
    ) -> Self {
        let mut planned = schema.without_write_only(proposed);
        let attributes = &schema.attributes;
        each_unconfigured(
            attributes,
            &mut planned,
            config,
            &prior,
            &|attribute, value, _| {
                if let Some(default) = &attribute.default {
                    *value = default.clone();
                }
            },
        );
        let mut replace = Vec::new();
        modify(
            attributes,
            &mut planned,
            config,
            &prior,
            &Path::ROOT,
            &mut replace,
        );
        if planned != prior {
            each_unconfigured(
                attributes,
                &mut planned,
                config,
                &prior,
                &|attribute, value, prior| {
                    if attribute.is_computed()
                        && attribute.default.is_none()
                        && (attribute.modifiers.is_empty() || value.is_null())
                    {
                        *value = prior
                            .filter(|_| attribute.stable)
                            .cloned()
                            .unwrap_or(Value::Unknown);
                    }
                },
            );
            if !prior.is_null() {
                find_replacements(attributes, &planned, &prior, &Path::ROOT, &mut replace);
            }
        }
        Self {
            prior,
            planned,
            replace,
        }
    }
}

/// Runs the plan modifiers. Members of a set have no place to be matched by, and are left out.
fn modify(
    attributes: &[Attribute],
    planned: &mut Value,
    config: &Value,
    prior: &Value,
    path: &Path,
    replace: &mut Vec<Path>,
) {
    let Value::Object(entries) = planned else {
        return;
    };
    for attribute in attributes
        .iter()
        .filter(|attribute| attribute.children().is_some() || !attribute.modifiers.is_empty())
    {
        let Some(planned) = entries.get_mut(&*attribute.name) else {
            continue;
        };
        let (config, prior, path) = (
            config.get(&attribute.name),
            prior.get(&attribute.name),
            path.attribute(&attribute.name),
        );
        match (attribute.children(), &mut *planned) {
            (Some((Nesting::Single, children)), object) => {
                modify(children, object, config, prior, &path, replace)
            }
            (Some((Nesting::List, children)), Value::List(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let [config, prior] =
                        [config, prior].map(|list| list.items().get(index).unwrap_or(&NULL));
                    modify(children, item, config, prior, &path.index(index), replace);
                }
            }
            (Some((Nesting::Map, children)), Value::Object(entries)) => {
                for (key, entry) in entries {
                    modify(
                        children,
                        entry,
                        config.get(key),
                        prior.get(key),
                        &path.key(key),
                        replace,
                    );
                }
            }
            _ => {}
        }
        let mut plan = AttributePlan {
            config,
            prior,
            planned,
            replace: false,
        };
        attribute
            .modifiers
            .iter()
            .for_each(|modifier| modifier(&mut plan));
        replace.extend(plan.replace.then_some(path));
    }
}

/// Visits each attribute that the configuration leaves null, with its prior value if its object
/// existed before.
fn each_unconfigured(
    attributes: &[Attribute],
    planned: &mut Value,
    config: &Value,
    prior: &Value,
    visit: &dyn Fn(&Attribute, &mut Value, Option<&Value>),
) {
    let Value::Object(planned) = planned else {
        return;
    };
    for attribute in attributes {
        let Some(value) = planned.get_mut(&*attribute.name) else {
            continue;
        };
        let (configured, before) = (config.get(&attribute.name), prior.get(&attribute.name));
        if configured.is_null() {
            visit(attribute, value, (!prior.is_null()).then_some(before));
            continue;
        }
        let Some((nesting, children)) = attribute.children() else {
            continue;
        };
        match (nesting, value) {
            (Nesting::Single, value) => {
                each_unconfigured(children, value, configured, before, visit)
            }
            (Nesting::Map, Value::Object(entries)) => {
                for (key, entry) in entries {
                    each_unconfigured(children, entry, configured.get(key), before.get(key), visit);
                }
            }
            (Nesting::List | Nesting::Set, Value::List(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    // A position says nothing about which element stood there before.
                    let before = before
                        .items()
                        .get(index)
                        .filter(|b| *b == item)
                        .unwrap_or(&NULL);
                    let configured = match nesting {
                        Nesting::List => configured.items().get(index),
                        _ => configured.items().iter().find(|c| is_part_of(c, item)),
                    };
                    each_unconfigured(
                        children,
                        item,
                        configured.unwrap_or(&Value::Unknown),
                        before,
                        visit,
                    );
                }
            }
            _ => {}
        }
    }
}

/// Whether `proposed` could be the set member `configured` with computed values added.
fn is_part_of(configured: &Value, proposed: &Value) -> bool {
    match configured {
        Value::Null => true,
        Value::Object(entries) => entries.iter().all(|(k, v)| is_part_of(v, proposed.get(k))),
        Value::List(items) => items
            .iter()
            .all(|item| proposed.items().iter().any(|other| is_part_of(item, other))),
        _ => configured == proposed,
    }
}

fn find_replacements(
    attributes: &[Attribute],
    planned: &Value,
    prior: &Value,
    path: &Path,
    found: &mut Vec<Path>,
) {
    for attribute in attributes {
        let (new, old) = (planned.get(&attribute.name), prior.get(&attribute.name));
        let path = path.attribute(&attribute.name);
        let mut inner = Vec::new();
        match attribute.children() {
            _ if new == old || attribute.forces_replacement => {}
            Some((Nesting::Single, children)) => {
                find_replacements(children, new, old, &path, &mut inner)
            }
            Some((Nesting::Map, children)) => {
                for key in new.entries().keys().chain(old.entries().keys()) {
                    find_replacements(children, new.get(key), old.get(key), &path, &mut inner);
                }
            }
            Some((_, children)) => {
                for index in 0..new.items().len().max(old.items().len()) {
                    let [new, old] =
                        [new, old].map(|list| list.items().get(index).unwrap_or(&NULL));
                    find_replacements(children, new, old, &path, &mut inner);
                }
            }
            None => {}
        }
        if (attribute.forces_replacement && new != old) || !inner.is_empty() {
            found.push(path);
        }
    }
}
