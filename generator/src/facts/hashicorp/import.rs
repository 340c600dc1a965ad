//! HashiCorp's specification as ours. It names no operations, so each resource gets a hook file.

use serde_json::Value as Json;

use crate::base::names;
use crate::base::problem::{Problem, Problems, Result};
use crate::openapi::load::Text;
use crate::spec::{
    self, Attribute, DataSource, Flag, Mode, Provider, Resource, Scheme, Setting, Spec, Type,
};

pub fn import(text: &Text, tree: &Json, name: &str, warnings: &mut Vec<Problem>) -> Result<Spec> {
    if tree["version"] != "0.1" {
        let message = format!(
            "is version {} of HashiCorp's specification",
            tree["version"]
        );
        return Err(Problem::new(
            text.place(&["version"]),
            message,
            "tfsmith reads version \"0.1\"",
        )
        .into());
    }
    let mut reader = Reader {
        text,
        errors: Vec::new(),
        warnings,
        is_in_collection: false,
    };
    let mut spec = Spec {
        version: spec::FORMAT_VERSION,
        ..Spec::default()
    };
    for entry in list(&tree["resources"]) {
        let (name, description, mut attributes) = reader.entry(entry, &names::RESERVED_IN_RESOURCE);
        let id = attributes
            .iter_mut()
            .find(|attribute| attribute.name == "id" && attribute.r#type.can_be_key());
        let import_id = Vec::from_iter(id.map(|id| {
            id.flags.insert(Flag::Stable);
            vec![id.name.clone()]
        }));
        spec.resources.push(Resource {
            name,
            description,
            attributes,
            import_id,
            hooks: true,
            ..Resource::default()
        });
    }
    for entry in list(&tree["datasources"]) {
        let (name, description, attributes) = reader.entry(entry, names::reserved_in_data_source());
        spec.data_sources.push(DataSource {
            name,
            description,
            attributes,
            hooks: true,
            ..DataSource::default()
        });
    }
    let (_, description, declared) = reader.entry(&tree["provider"], &names::RESERVED_IN_PROVIDER);
    let bearer = Scheme::Key {
        setting: "token".into(),
        place: spec::Place::Header,
        name: "Authorization".into(),
        prefix: "Bearer ".into(),
    };
    let mut provider = Provider {
        name: name.to_owned(),
        description,
        hooks: true,
        security: vec![vec!["bearer".into()]],
        ..Provider::default()
    };
    provider.schemes.insert("bearer".into(), bearer);
    provider.settings = spec::settings::standard(&provider);
    provider.settings.retain(|setting| {
        declared
            .iter()
            .all(|attribute| attribute.name != setting.role)
    });
    provider
        .settings
        .extend(declared.into_iter().map(|attribute| Setting {
            role: attribute.name.clone(),
            attribute,
        }));
    spec::controls::add(&mut provider.settings, spec::controls::standard());
    Problems::check(reader.errors)?;
    Ok(Spec { provider, ..spec })
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn text_of(json: &Json) -> String {
    json.as_str().unwrap_or_default().to_owned()
}

struct Reader<'a> {
    text: &'a Text,
    errors: Vec<Problem>,
    warnings: &'a mut Vec<Problem>,
    /// A list, set or map is above the attribute at hand.
    is_in_collection: bool,
}

impl Reader<'_> {
    fn entry(&mut self, entry: &Json, reserved: &[&str]) -> (String, String, Vec<Attribute>) {
        let name = names::snake(&text_of(&entry["name"]));
        let mut attributes = self.attributes(&name, &entry["schema"], Mode::Optional);
        attributes.iter_mut().for_each(|attribute| {
            attribute.rename(names::unreserved(&attribute.name, &name, reserved))
        });
        (name, text_of(&entry["schema"]["description"]), attributes)
    }

    /// `mode` is for those that state none, as the attributes of a plain object do.
    fn attributes(&mut self, owner: &str, holder: &Json, mode: Mode) -> Vec<Attribute> {
        if list(&holder["blocks"]).next().is_some() {
            self.warn(
                owner,
                "has blocks, which become nested attributes",
                "configurations write them as `name = { ... }`",
            );
        }
        let members = ["attributes", "attribute_types", "blocks"]
            .into_iter()
            .flat_map(|key| list(&holder[key]));
        members
            .map(|member| self.attribute(owner, member, mode))
            .collect()
    }

    fn attribute(&mut self, owner: &str, member: &Json, mode: Mode) -> Attribute {
        let name = text_of(&member["name"]);
        let owner = format!("{owner}.{name}");
        let body = kind_of(member).map_or(&Json::Null, |(_, body)| body);
        let mode = match body["computed_optional_required"]
            .as_str()
            .or(body["optional_required"].as_str())
        {
            Some("required") => Mode::Required,
            Some("computed") => Mode::Computed,
            Some(_) => Mode::Optional,
            None => mode,
        };
        let mut attribute = Attribute::new(&name, self.type_of(&owner, member, mode), mode);
        attribute.description = text_of(&body["description"]);
        attribute.server_default = body["default"].get("static").map(Json::to_string);
        attribute.set(Flag::TakesText, attribute.r#type == Type::Dynamic);
        attribute.set(Flag::Sensitive, body["sensitive"] == true);
        attribute.set(Flag::Deprecated, body["deprecation_message"].is_string());
        // The rest is Go source, of which only the two standard plan modifiers can be recognised.
        let modifiers = body["plan_modifiers"].to_string();
        attribute.set(
            Flag::ForcesReplacement,
            modifiers.contains("RequiresReplace"),
        );
        attribute.set(Flag::Stable, modifiers.contains("UseStateForUnknown"));
        if list(&body["validators"]).next().is_some() || !body["default"].is_null() {
            self.warn(
                &owner,
                "has validators or a default, which are not carried over",
                "apply them in its `validate` or `plan` hook",
            );
        }
        attribute
    }

    fn type_of(&mut self, owner: &str, member: &Json, mode: Mode) -> Type {
        let (kind, body) = kind_of(member).unwrap_or(("", &Json::Null));
        let inner_mode = if mode == Mode::Computed {
            mode
        } else {
            Mode::Optional
        };
        let is_in_collection = self.is_in_collection;
        let mut element = || {
            self.is_in_collection = true;
            let of = match kind.ends_with("_nested") {
                true => Type::Object(self.attributes(owner, &body["nested_object"], inner_mode)),
                false => self.type_of(owner, &body["element_type"], mode),
            };
            self.is_in_collection = is_in_collection;
            Box::new(of)
        };
        match kind.trim_end_matches("_nested") {
            "string" => Type::String,
            "bool" => Type::Bool,
            "int64" | "int32" => Type::Integer,
            "float64" => Type::Float64,
            "float32" => Type::Float32,
            "number" => Type::Number,
            "dynamic" if is_in_collection => Type::Json,
            "dynamic" => Type::Dynamic,
            "list" => Type::List(element()),
            "set" => Type::Set(element()),
            "map" => Type::Map(element()),
            "single" | "object" => Type::Object(self.attributes(owner, body, inner_mode)),
            _ => {
                self.errors.push(Problem::new(
                    &self.text.location,
                    format!("`{owner}` has no known kind"),
                    "give it one, such as `string` or `list_nested`",
                ));
                Type::String
            }
        }
    }

    fn warn(&mut self, owner: &str, message: &str, remedy: &str) {
        self.warnings.push(Problem::new(
            &self.text.location,
            format!("`{owner}` {message}"),
            remedy,
        ));
    }
}

/// The one key beside `name`, and what it holds.
fn kind_of(member: &Json) -> Option<(&str, &Json)> {
    member
        .as_object()?
        .iter()
        .find(|(key, _)| *key != "name")
        .map(|(key, body)| (&**key, body))
}
