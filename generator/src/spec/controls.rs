//! The controls: arguments of the provider block that steer the provider, and that the API never sees.

use tfsmith_runtime::rest::table::CONTROL;

use super::{Attribute, Mode, Provider, Setting, Type, Validator};

/// What a control's name starts with if another setting has its usual name.
pub const PREFIX: &str = "provider_";

/// The controls that every provider has.
pub fn standard() -> Vec<Setting> {
    let limit = |name, of, least, description| {
        let mut setting = control(name, of, description);
        setting.attribute.validators.push(least);
        setting
    };
    vec![
        limit(
            "requests_per_second",
            Type::Number,
            Validator::Above("0".into()),
            "The most requests that the provider starts in a second.",
        ),
        limit(
            "max_concurrent_requests",
            Type::Integer,
            Validator::AtLeast("1".into()),
            "The most requests that the provider has in flight at once.",
        ),
        limit(
            "max_retries",
            Type::Integer,
            Validator::AtLeast("0".into()),
            "How often a failed request is sent again, where that is safe.",
        ),
        control(
            "allow_replacement",
            Type::List(Type::String.into()),
            "The resource types, as `TYPE` or `TYPE.ATTRIBUTE`, whose objects may be destroyed and created again although the API may be able to change them in place.",
        ),
    ]
}

pub fn control(name: &str, of: Type, description: &str) -> Setting {
    Setting {
        role: format!("{CONTROL}{name}"),
        attribute: Attribute {
            description: description.to_owned(),
            ..Attribute::new(name, of, Mode::Optional)
        },
    }
}

/// Adds controls, each under a name that no other setting has.
pub fn add(settings: &mut Vec<Setting>, controls: Vec<Setting>) {
    for mut control in controls {
        let name = &mut control.attribute.name;
        while settings.iter().any(|other| other.attribute.name == *name) {
            name.insert_str(0, PREFIX);
        }
        settings.push(control);
    }
}

impl Setting {
    /// The usual name of the control that this is.
    pub fn control(&self) -> Option<&str> {
        self.role.strip_prefix(CONTROL)
    }

    /// Whether it is a control that takes a number.
    pub fn is_limit(&self) -> bool {
        self.control().is_some() && matches!(self.attribute.r#type, Type::Number | Type::Integer)
    }
}

impl Provider {
    /// The argument of the control whose usual name this is.
    pub fn control(&self, name: &str) -> Option<&Attribute> {
        let mut settings = self.settings.iter();
        let found = settings.find(|setting| setting.control() == Some(name));
        found.map(|setting| &setting.attribute)
    }
}
