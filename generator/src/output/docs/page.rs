//! What a page says, whether it comes from a specification or from a built provider's `--schema`.

use serde::Deserialize;

use crate::output::sample::overlap;
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Spec, Type, Validator};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageKind {
    #[default]
    Provider,
    Resource,
    DataSource,
    EphemeralResource,
    ListResource,
    Action,
    Function,
}

impl PageKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Provider => "Provider",
            Self::Resource => "Resource",
            Self::DataSource => "Data Source",
            Self::EphemeralResource => "Ephemeral Resource",
            Self::ListResource => "List Resource",
            Self::Action => "Action",
            Self::Function => "Function",
        }
    }

    fn slug(self) -> String {
        self.title().to_lowercase().replace(' ', "-")
    }

    pub fn example_path(self, type_name: &str) -> String {
        match self {
            Self::Provider => "examples/provider/provider.tf".into(),
            Self::ListResource => {
                format!("examples/list-resources/{type_name}/list-resource.tfquery.hcl")
            }
            _ => format!("examples/{0}s/{type_name}/{0}.tf", self.slug()),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub kind: PageKind,
    pub name: String,
    pub description: String,
    pub category: String,
    /// The provider's, as Markdown.
    pub sign_in: String,
    pub deprecated: bool,
    pub rules: Vec<Validator>,
    pub members: Vec<Member>,
    pub identity: Vec<String>,
    pub import_id: Option<String>,
    /// A function's.
    pub signature: Option<String>,
}

#[derive(Default, Deserialize)]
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
            PageKind::Provider => "docs/index.md".into(),
            kind => format!("docs/{}s/{}.md", kind.slug(), self.name),
        }
    }

    pub fn type_name(&self, provider: &str) -> String {
        match self.kind {
            PageKind::Provider => provider.to_owned(),
            PageKind::Function => self.name.clone(),
            _ => format!("{provider}_{}", self.name),
        }
    }

    pub fn example_path(&self, provider: &str) -> String {
        self.kind.example_path(&self.type_name(provider))
    }
}

pub fn all(spec: &Spec) -> impl Iterator<Item = Page> {
    let provider = &spec.provider;
    let settings: Vec<_> = provider
        .settings
        .iter()
        .map(|s| s.attribute.clone())
        .collect();
    let index = Page {
        sign_in: super::sign_in::explain(provider),
        ..page(
            spec,
            PageKind::Provider,
            "",
            &provider.description,
            &settings,
        )
    };
    let resources = spec.resources.iter().map(|r| resource_page(spec, r));
    let lists = spec.resources.iter().filter_map(|r| list_page(spec, r));
    let sources = spec.data_sources.iter().map(|s| Page {
        category: s.category.clone(),
        deprecated: s.deprecated,
        rules: s.rules(),
        ..page(
            spec,
            PageKind::DataSource,
            &s.name,
            &s.description,
            &s.attributes,
        )
    });
    let leases = spec.ephemeral_resources.iter().map(|e| Page {
        category: e.category.clone(),
        deprecated: e.deprecated,
        rules: e.rules.clone(),
        ..page(
            spec,
            PageKind::EphemeralResource,
            &e.name,
            &e.description,
            &e.attributes,
        )
    });
    let actions = spec.actions.iter().map(|a| Page {
        category: a.category.clone(),
        deprecated: a.deprecated,
        rules: a.rules.clone(),
        ..page(
            spec,
            PageKind::Action,
            &a.name,
            &a.description,
            &a.attributes,
        )
    });
    let pages = [index].into_iter().chain(resources).chain(lists);
    pages.chain(sources).chain(leases).chain(actions)
}

fn page(
    spec: &Spec,
    kind: PageKind,
    name: &str,
    description: &str,
    attributes: &[Attribute],
) -> Page {
    Page {
        kind,
        name: name.to_owned(),
        description: description.to_owned(),
        members: members(spec, attributes, &mut Vec::new()),
        ..Page::default()
    }
}

fn resource_page(spec: &Spec, r: &Resource) -> Page {
    let mut page = page(
        spec,
        PageKind::Resource,
        &r.name,
        &r.description,
        &r.attributes,
    );
    page.members.push(timeouts());
    if let Some(own) = overlap(spec, r) {
        page.description += &format!(
            "\n\nLeave `{}` of `{}_{}` unset, or list it in `ignore_changes`. Otherwise each undoes the other.",
            own.argument.name, spec.provider.name, spec.resources[own.holder].name
        );
    }
    Page {
        category: r.category.clone(),
        deprecated: r.deprecated,
        rules: r.rules.clone(),
        identity: identity(spec, r),
        import_id: Some(import_id(&r.import_id)),
        ..page
    }
}

fn list_page(spec: &Spec, r: &Resource) -> Option<Page> {
    let arguments = &r.list.as_ref()?.arguments;
    let description = format!(
        "Finds the objects of {}_{}, for `terraform query`.",
        spec.provider.name, r.name
    );
    Some(Page {
        category: r.category.clone(),
        deprecated: r.deprecated,
        ..page(
            spec,
            PageKind::ListResource,
            &r.name,
            &description,
            arguments,
        )
    })
}

fn import_id(parts: &[Names]) -> String {
    let parts: Vec<_> = parts
        .iter()
        .map(|names| names.join(".").to_uppercase())
        .collect();
    if parts.is_empty() {
        "this".into()
    } else {
        parts.join("/")
    }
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
    let own = attribute.fallback.as_ref().map(|text| format!("{text:?}"));
    let default = own.or(attribute.server_default.clone());
    default.filter(|text| attribute.mode == Mode::Optional && !["\"\"", "{}"].contains(&&**text))
}
