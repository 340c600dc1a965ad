//! Finds the field that each statement about an attribute is for.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::owner::{Owner, OwnerKind};
use crate::base::names;
use crate::facts::config::{AttributeConfig, matches};
use crate::infer::fields::field::{self, Field, Use};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::paths::{dotted, locate};
use crate::resolve::resolver::stated::{Layer, Voice};
use crate::spec::Names;

type Layers<'a> = Vec<Layer<'a, AttributeConfig>>;

/// By path, in inferred names.
pub struct Statements<'a>(HashMap<Names, Vec<(&'a AttributeConfig, Voice<'a>)>>);

impl<'a> Statements<'a> {
    /// Also adds the fields that the document lacks and a statement describes.
    pub fn place(resolver: &Resolver, owner: &Owner<'a>, fields: &mut Vec<Field>) -> Self {
        let (inputs, mut all) = (resolver.inputs, HashMap::<_, Vec<_>>::new());
        let mut keep = |path: Names, says, voice| all.entry(path).or_default().push((says, voice));
        for (path, says) in owner.configured.into_iter().flatten() {
            let steps = dotted(path);
            // HashiCorp's paths start inside a list data source's one attribute.
            let inside = inside(owner, &steps).filter(|_| inputs.is_hashicorp());
            let found = find(resolver, owner.kind, fields, &steps)
                .or_else(|remedy| {
                    inside
                        .and_then(|path| locate(fields, &path).ok())
                        .ok_or(remedy)
                })
                .or_else(|remedy| add(fields, &steps, says).ok_or(remedy));
            match found {
                Ok(found) => keep(
                    found,
                    says,
                    Voice::Own(resolver.steps(&["attributes", path])),
                ),
                Err(_) if inputs.is_hashicorp() => {}
                Err(remedy) => resolver.reject(
                    &["attributes", path],
                    Fault::new(
                        format!("`{}` has no attribute `{path}`", resolver.name),
                        format!("{remedy} (to add one, give its `type` and `mode`)"),
                    ),
                ),
            }
        }
        for fact in owner.inherited.iter().flat_map(|facts| &facts.attributes) {
            let is_listed = owner.whole.is_some() || owner.kind == OwnerKind::List;
            let at_top = Some(fact.path.clone()).filter(|_| fact.addresses || !is_listed);
            for path in at_top.into_iter().chain(inside(owner, &fact.path)) {
                let found = locate(fields, &path).ok();
                let found = found.or_else(|| add(fields, &path, &fact.says));
                if let Some(found) = found {
                    keep(found, &fact.says, Voice::Inherited(fact.origin.clone()));
                }
            }
        }
        if let Some(seen) = owner.observed {
            for (path, says) in &seen.facts.attributes {
                let steps = dotted(path);
                let found = locate(fields, &steps).ok();
                let found = found.or_else(|| add(fields, &steps, says));
                if let Some(found) = found {
                    keep(found, says, Voice::Observed(seen));
                }
            }
        }
        // A field that a statement adds is not merely left over from what was published.
        for (path, statements) in &all {
            let field = field::at_mut(fields, path).filter(|field| field.has(Use::OnlyPublished));
            if let Some(field) =
                field.filter(|_| statements.iter().any(|(says, _)| is_addition(says)))
            {
                *field = Field::bare(&field.wire, field.name.clone(), field::FieldKind::Added);
            }
        }
        Self(all)
    }

    /// Whether any statement is about something inside the field at this path.
    pub fn reach_into(&self, path: &[&str]) -> bool {
        let is_inside = |other: &Names| other.len() > path.len() && other[..path.len()] == *path;
        self.0.keys().any(is_inside)
    }

    /// All that is stated about a field, by its path and by `defaults`.
    pub fn layers<'d: 'a>(
        &self,
        resolver: &Resolver<'_, 'd>,
        path: &[&str],
        field: &Field,
    ) -> Layers<'a> {
        let mut layers = Vec::new();
        if !self.0.is_empty() {
            let path: Names = path.iter().copied().map(str::to_owned).collect();
            let found = self.0.get(&path).into_iter().flatten().cloned();
            layers.extend(found.map(|(says, voice)| Layer { says, voice }));
        }
        let defaults = &resolver.inputs.config.defaults;
        let by_name = defaults
            .attributes
            .iter()
            .filter(|(pattern, _)| matches(pattern, &field.name) || matches(pattern, &field.wire));
        let by_format = defaults
            .formats
            .iter()
            .filter(|(format, _)| field.levels().any(|sides| sides.has_format(format)));
        let by_name = by_name.map(|entry| ("attributes", entry));
        let mut fitting: Vec<_> = by_name
            .chain(by_format.map(|entry| ("formats", entry)))
            .collect();
        fitting.sort_by_key(|(key, (entry, _))| Reverse(specificity(key, entry)));
        for (key, (entry, says)) in fitting {
            let voice = Voice::Default(vec!["defaults".into(), key.into(), entry.clone()]);
            layers.push(Layer { says, voice });
        }
        layers
    }
}

/// A whole name comes first, then patterns by how much of a name they spell, then a format, and
/// last a bare `*`.
fn specificity(key: &str, entry: &str) -> (bool, usize, bool) {
    match key {
        "formats" => (false, 0, true),
        _ => (!entry.contains('*'), entry.replace('*', "").len(), false),
    }
}

fn inside(owner: &Owner, path: &[String]) -> Option<Names> {
    Some([&[owner.whole?.to_owned()], path].concat())
}

/// A path may also start with the prefixed name that a reserved one gets.
fn find(
    resolver: &Resolver,
    kind: OwnerKind,
    fields: &[Field],
    path: &[String],
) -> Result<Names, String> {
    locate(fields, path).or_else(|remedy| {
        let mut reserved = kind.reserved().iter();
        let prefixed = |word: &str| names::unreserved(word, resolver.name, kind.reserved());
        match reserved.find(|word| path.first() == Some(&prefixed(word))) {
            Some(word) => locate(fields, &[&[(*word).to_owned()], &path[1..]].concat()),
            None => Err(remedy),
        }
    })
}

fn is_addition(says: &AttributeConfig) -> bool {
    says.constant.is_some() || says.r#type.is_some() && says.mode.is_some()
}

/// Adds a field, if the statement gives enough to make one and its parent is an object.
fn add(fields: &mut Vec<Field>, path: &[String], says: &AttributeConfig) -> Option<Names> {
    let (wire, parent) = path.split_last().filter(|_| is_addition(says))?;
    let (mut names, siblings) = match parent {
        [] => (Vec::new(), fields),
        _ => {
            let names = locate(fields, parent).ok()?;
            let parent = field::at_mut(fields, &names)?;
            parent
                .r#type
                .innermost()
                .is_object()
                .then_some((names, &mut *parent.children))?
        }
    };
    let name = field::free_name(siblings, &names::attribute(wire));
    siblings.push(Field::bare(wire, name.clone(), field::FieldKind::Added));
    names.push(name);
    Some(names)
}
