//! What a page says, whether it comes from a specification or from a built provider's `--schema`.

use serde::Deserialize;

use super::prose::code;
use crate::output::sample::overlap;
use crate::spec::{
    Attribute, Flag, Mode, Provider, Resource, Section, Spec, Thing, Type, Validator, import_form,
};

/// The registries' name for a kind of page, such as `data-source`.
fn slug(kind: Section) -> String {
    kind.noun().replace(' ', "-")
}

pub fn example_path(kind: Section, type_name: &str) -> String {
    match kind {
        Section::Provider => "examples/provider/provider.tf".into(),
        Section::Lists => format!("examples/list-resources/{type_name}/list-resource.tfquery.hcl"),
        _ => format!("examples/{0}s/{type_name}/{0}.tf", slug(kind)),
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub kind: Section,
    pub name: String,
    pub description: String,
    pub category: String,
    /// The provider's, as Markdown.
    pub sign_in: String,
    /// The provider's sections on its controls, as Markdown.
    pub controls: String,
    pub deprecated: bool,
    pub rules: Vec<Validator>,
    pub members: Vec<Member>,
    pub identity: Vec<String>,
    pub import_id: Option<String>,
    /// A function's.
    pub signature: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub name: String,
    pub r#type: String,
    pub mode: Mode,
    pub flags: Vec<Flag>,
    /// As JSON text.
    pub default: Option<String>,
    pub description: String,
    pub rules: Vec<Validator>,
    pub members: Vec<Member>,
    /// The shared shape that it has. Only the first with each shape lists its members.
    pub shape: Option<String>,
}

impl Page {
    pub fn path(&self) -> String {
        match self.kind {
            Section::Provider => "docs/index.md".into(),
            kind => format!("docs/{}s/{}.md", slug(kind), self.name),
        }
    }

    pub fn type_name(&self, provider: &str) -> String {
        match self.kind {
            Section::Provider => provider.to_owned(),
            Section::Functions => self.name.clone(),
            _ => format!("{provider}_{}", self.name),
        }
    }

    pub fn example_path(&self, provider: &str) -> String {
        example_path(self.kind, &self.type_name(provider))
    }
}

pub fn all(spec: &Spec) -> Vec<Page> {
    let provider = &spec.provider;
    let mut pages: Vec<_> = spec.things().map(|thing| page(spec, thing)).collect();
    // The resources' pages come first.
    for (page, resource) in pages.iter_mut().zip(&spec.resources) {
        complete(spec, resource, page);
    }
    pages.push(Page {
        description: introduction(provider),
        sign_in: super::sign_in::explain(provider),
        controls: super::controls::explain(spec),
        members: members(spec, &provider.attributes(), &mut Vec::new()),
        ..Page::default()
    });
    pages
}

/// What the API is, and where the provider finds it.
fn introduction(provider: &Provider) -> String {
    let mut settings = provider.settings.iter();
    let setting = settings
        .find(|setting| setting.role == "endpoint")
        .map(|setting| {
            let (name, variable) = (&setting.attribute.name, provider.variable("endpoint"));
            format!("set `{name}` in the provider block, or `{variable}` in the environment")
        });
    let endpoint = match (provider.default_endpoint.as_deref().map(code), setting) {
        (Some(url), Some(setting)) => {
            format!("The default endpoint is {url}. To use another, {setting}.")
        }
        (Some(url), None) => format!("The endpoint is {url}."),
        (None, Some(setting)) => format!("There is no default endpoint, so {setting}."),
        (None, None) => String::new(),
    };
    format!("{}\n\n{endpoint}", provider.description)
        .trim()
        .to_owned()
}

fn page(spec: &Spec, thing: Thing) -> Page {
    let description = match thing.section {
        Section::Lists => format!(
            "Finds the objects of {}_{}, for `terraform query`.",
            spec.provider.name, thing.name
        ),
        _ => thing.description.to_owned(),
    };
    Page {
        kind: thing.section,
        name: thing.name.to_owned(),
        description,
        category: thing.category.to_owned(),
        deprecated: thing.deprecated,
        members: members(spec, thing.attributes, &mut Vec::new()),
        rules: thing.rules,
        ..Page::default()
    }
}

/// Adds what only a resource has.
fn complete(spec: &Spec, resource: &Resource, page: &mut Page) {
    page.members.push(timeouts());
    if let Some(overlap) = overlap(spec, resource) {
        page.description += &format!(
            "\n\nLeave `{}` of `{}_{}` unset, or list it in `ignore_changes`. Otherwise the two resources undo each other's changes.",
            overlap.argument.name, spec.provider.name, spec.resources[overlap.holder].name
        );
    }
    page.identity = identity(spec, resource);
    let form = import_form(&resource.import_id);
    page.import_id = Some(if form.is_empty() { "this".into() } else { form });
}

/// Named as the runtime names them. It gives no identity that would hold a secret.
fn identity(spec: &Spec, resource: &Resource) -> Vec<String> {
    let parts = resource.import_id.iter().map(|path| {
        let last = spec
            .attribute_at(&resource.attributes, path)
            .filter(|attribute| !attribute.has(Flag::Sensitive))?;
        let is_unique = resource
            .import_id
            .iter()
            .filter(|other| other.last() == path.last())
            .count()
            == 1;
        Some(if is_unique {
            last.name.clone()
        } else {
            path.join("_")
        })
    });
    parts.collect::<Option<_>>().unwrap_or_default()
}

fn timeouts() -> Member {
    let description = "How long `create`, `update` and `delete` (each 20 minutes by default) and `read` (5 minutes) may take, as in `\"90s\"`.";
    Member {
        name: "timeouts".into(),
        r#type: "block".into(),
        description: description.into(),
        ..Member::default()
    }
}

fn members<'a>(
    spec: &'a Spec,
    attributes: &'a [Attribute],
    shown: &mut Vec<&'a String>,
) -> Vec<Member> {
    let member = |attribute: &'a Attribute| {
        let shape = if let Type::Shape(name) = attribute.r#type.innermost() {
            Some(name)
        } else {
            None
        };
        let is_repeat = shape.is_some_and(|name| shown.contains(&name));
        shown.extend(shape.filter(|_| !is_repeat));
        Member {
            name: attribute.name.clone(),
            r#type: attribute.described_type(),
            mode: attribute.mode,
            flags: attribute.flags.iter().copied().collect(),
            default: default_of(attribute),
            description: attribute.description.clone(),
            rules: attribute.validators.clone(),
            members: if is_repeat {
                Vec::new()
            } else {
                members(spec, spec.attributes_of(&attribute.r#type), shown)
            },
            shape: shape.cloned(),
        }
    };
    attributes.iter().map(member).collect()
}

fn default_of(attribute: &Attribute) -> Option<String> {
    let own = (attribute.fallback.as_ref()).map(|text| match attribute.r#type {
        Type::Integer | Type::Number => text.clone(),
        _ => format!("{text:?}"),
    });
    let default = own.or(attribute.server_default.clone());
    default.filter(|text| attribute.mode == Mode::Optional && !["\"\"", "{}"].contains(&&**text))
}
