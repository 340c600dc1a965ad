//! Which resources to test, how each refers to its parents, and what its update changes.

use std::path::Path;

use super::{Case, Verdict};
use crate::base::problem::{Problem, Result, suggest};
use crate::openapi::normalise::{Route, Segment};
use crate::output::docs::Kind;
use crate::output::sample::{Sampler, hcl};
use crate::spec::{
    Attribute, Creation, Flag, Mode, Names, Operation, Resource, Source, Spec, Type, Validator,
};

/// Free text that an API is unlikely to act on or to refuse.
const PROSE: [&str; 9] = [
    "description",
    "comment",
    "comments",
    "note",
    "notes",
    "title",
    "display_name",
    "full_name",
    "summary",
];

pub fn cases<'a>(
    spec: &'a Spec,
    folder: &Path,
    names: &[String],
    is_live: bool,
) -> Result<Vec<Case<'a>>> {
    let mut cases = Vec::new();
    for name in names {
        let is_named = |resource: &&Resource| {
            [
                resource.name.clone(),
                format!("{}_{}", spec.provider.name, resource.name),
            ]
            .contains(name)
        };
        let unknown = || {
            Problem::new(
                "the command line",
                format!("no resource is named `{name}`"),
                suggest(
                    name,
                    spec.resources.iter().map(|r| &r.name),
                    "`tfsmith explain` lists the names",
                ),
            )
        };
        add(
            spec,
            folder,
            spec.resources.iter().find(is_named).ok_or_else(unknown)?,
            &mut Vec::new(),
            &mut cases,
        )?;
    }
    for resource in spec.resources.iter().filter(|_| names.is_empty()) {
        add(spec, folder, resource, &mut Vec::new(), &mut cases)?;
    }
    for case in cases.iter_mut().filter(|case| {
        is_live && !names.contains(&case.resource.name) && !names.contains(&case.type_name)
    }) {
        if case.resource.creation == Creation::Adopt || case.resource.delete.is_none() {
            case.verdict =
                Verdict::Skipped("it could not be undone; name it to test it all the same".into());
        }
    }
    Ok(cases)
}

/// Adds a resource after its parents, and gives its position. `within` keeps out cycles.
fn add<'a>(
    spec: &'a Spec,
    folder: &Path,
    resource: &'a Resource,
    within: &mut Vec<&'a str>,
    cases: &mut Vec<Case<'a>>,
) -> Result<usize> {
    if let Some(index) = cases
        .iter()
        .position(|case| case.resource.name == resource.name)
    {
        return Ok(index);
    }
    let type_name = format!("{}_{}", spec.provider.name, resource.name);
    let path = folder.join(Kind::Resource.example_path(&type_name));
    let example = std::fs::read_to_string(&path).map_err(|error| {
        Problem::new(
            path.display(),
            format!("cannot be read: {error}"),
            "run `tfsmith gen` to write it",
        )
    })?;
    let mut case = Case {
        resource,
        type_name,
        example,
        parents: Vec::new(),
        links: Vec::new(),
        update: Vec::new(),
        verdict: Verdict::Open,
        findings: Vec::new(),
    };
    within.push(&resource.name);
    for (argument, parent, attribute) in parents(spec, resource)
        .into_iter()
        .filter(|_| !case.stands_alone())
        .collect::<Vec<_>>()
    {
        if within.contains(&&*parent.name) || case.links.iter().any(|(other, _)| *other == argument)
        {
            continue;
        }
        let index = add(spec, folder, parent, within, cases)?;
        if !cases[index].stands_alone() {
            case.links.push((
                argument,
                format!("{}.{}", cases[index].address(), attribute.join(".")),
            ));
            case.parents.push(index);
        }
    }
    within.pop();
    case.update = update(spec, &case);
    if !case
        .example
        .contains(&format!("resource \"{}\" \"example\"", case.type_name))
    {
        case.verdict = Verdict::Skipped("its example has no such resource named `example`".into());
    }
    cases.push(case);
    Ok(cases.len() - 1)
}

impl Case<'_> {
    /// Whether the user has given its example blocks of its own, which might clash with others'.
    pub(super) fn stands_alone(&self) -> bool {
        self.example
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
            .count()
            > 1
    }
}

/// The attribute that fills each of a path's parameters, by segment.
fn bound(operation: &Operation) -> Vec<Option<&Names>> {
    let route = Route::new(&operation.path);
    let source = |segment: &Segment| {
        let Segment::Parameter(name) = segment else {
            return None;
        };
        let Source::Attribute(names) = &operation
            .parameters
            .iter()
            .find(|parameter| parameter.name == *name)?
            .source
        else {
            return None;
        };
        Some(names)
    };
    route.0.iter().map(source).collect()
}

/// Each argument that names another resource's object, with that resource and its attribute.
fn parents<'a>(spec: &'a Spec, child: &Resource) -> Vec<(String, &'a Resource, Names)> {
    let Some(create) = &child.create else {
        return Vec::new();
    };
    let (route, arguments) = (Route::new(&create.path), bound(create));
    let others = || {
        spec.resources
            .iter()
            .filter(|other| other.name != child.name && !other.key.is_empty())
    };
    let mut found = Vec::new();
    for length in (1..route.0.len())
        .rev()
        .filter(|length| arguments[length - 1].is_some())
    {
        let item = |other: &'a Resource| {
            [&other.read, &other.delete]
                .into_iter()
                .flatten()
                .find(|item| Route::new(&item.path).key() == route.key_of(length))
        };
        let Some((parent, item)) = others().find_map(|other| Some((other, item(other)?))) else {
            continue;
        };
        let pairs = arguments
            .iter()
            .zip(bound(item))
            .filter_map(|(own, theirs)| Some(((*own)?, theirs?)));
        found.extend(
            pairs
                .filter(|(own, _)| own.len() == 1)
                .map(|(own, theirs)| (own[0].clone(), parent, theirs.clone())),
        );
    }
    for attribute in child
        .attributes
        .iter()
        .filter(|attribute| attribute.mode == Mode::Required && attribute.validators.is_empty())
    {
        let is_referred_to = |other: &&Resource| {
            attribute.name == format!("{}_{}", other.name, other.key.join("_"))
                && spec
                    .attribute_at(&other.attributes, &other.key)
                    .is_some_and(|key| key.r#type == attribute.r#type)
        };
        found.extend(
            others()
                .find(is_referred_to)
                .map(|parent| (attribute.name.clone(), parent, parent.key.clone())),
        );
    }
    found
}

/// All of its prose, or else the one argument that is likeliest to take another value.
fn update(spec: &Spec, case: &Case) -> Vec<(String, String)> {
    let resource = case.resource;
    let is_free = |attribute: &&Attribute| {
        let is_ruled = resource.rules.iter().any(|rule| matches!(rule, Validator::ExactlyOneOf(names) | Validator::AtMostOneOf(names) | Validator::AllOrNoneOf(names) if names.contains(&attribute.name)));
        let flags = [
            Flag::ForcesReplacement,
            Flag::Parameter,
            Flag::NotInUpdate,
            Flag::WriteOnly,
            Flag::Local,
            Flag::Stable,
            Flag::Deprecated,
        ];
        let is_address = resource
            .import_id
            .iter()
            .any(|names| names.first() == Some(&attribute.name))
            || case.links.iter().any(|(name, _)| *name == attribute.name);
        attribute.mode != Mode::Computed
            && !flags.iter().any(|flag| attribute.has(*flag))
            && (!is_ruled || attribute.has(Flag::HasTwins))
            && !is_address
    };
    let sample = |attribute: &Attribute, edition| {
        Sampler::new(spec, &resource.name, edition).attribute(attribute, &[])
    };
    let mut free: Vec<_> = resource
        .attributes
        .iter()
        .filter(is_free)
        .filter(|attribute| sample(attribute, 0) != sample(attribute, 1))
        .collect();
    let is_prose = |attribute: &Attribute| {
        PROSE.contains(&&*attribute.name) && attribute.r#type == Type::String
    };
    free.sort_by_key(|a| {
        (
            !is_prose(a),
            a.name != "name",
            a.mode != Mode::Required,
            a.has(Flag::Sensitive),
            a.r#type.element().is_some() || a.r#type.is_object(),
        )
    });
    free.truncate(
        free.iter()
            .filter(|attribute| is_prose(attribute))
            .count()
            .max(1),
    );
    free.into_iter()
        .map(|attribute| {
            (
                attribute.name.clone(),
                hcl::expression(&sample(attribute, 1), 1),
            )
        })
        .collect()
}
