use crate::rest::table::{Field, Kind, Mode};
use crate::value::Value;

/// A place in a resource's type: a field, or an element or JSON value inside one.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub field: &'static Field,
    pub kind: Kind,
    /// These two hold if they do for any enclosing field.
    pub sensitive: bool,
    pub fixed: bool,
}

/// How the rules treat a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Leaf,
    /// A tree of no declared type, whether it is dynamic or in a string.
    Json,
    Object,
    Map,
    List,
}

impl Shape {
    pub fn root(fields: &'static [Field]) -> Self {
        static ROOT: Field = Field::required("", Kind::Any);
        Self {
            field: &ROOT,
            kind: Kind::Object(fields),
            sensitive: false,
            fixed: false,
        }
    }

    /// A field by itself, without what it inherits from those around it.
    pub(super) fn of(field: &'static Field) -> Self {
        Self {
            field,
            kind: field.kind,
            sensitive: field.sensitive,
            fixed: field.forces_replacement,
        }
    }

    /// Inside JSON no type is declared, so the value decides.
    pub(super) fn form(self, value: &Value) -> Form {
        match (self.kind, value) {
            (Kind::Json | Kind::Dynamic, _) => Form::Json,
            (Kind::Object(_), _) => Form::Object,
            (Kind::Map(_), _) | (Kind::Any, Value::Object(_)) => Form::Map,
            (Kind::List(_) | Kind::Set(_), _) | (Kind::Any, Value::List(_)) => Form::List,
            _ => Form::Leaf,
        }
    }

    /// As [`Self::form`], but JSON that came back as another type is compared whole.
    pub(super) fn form_against(self, value: &Value, answer: &Value) -> Form {
        let form = self.form(value);
        if answer.is_null() || self.form(answer) == form {
            form
        } else {
            Form::Leaf
        }
    }

    /// Write-only fields are left out: no plan, state or answer has them.
    pub fn fields(self) -> impl Iterator<Item = Shape> {
        let fields = if let Kind::Object(fields) = self.kind {
            fields
        } else {
            &[]
        };
        fields
            .iter()
            .filter(|field| !field.write_only)
            .map(move |field| Self {
                field,
                kind: field.kind,
                sensitive: self.sensitive || field.sensitive,
                fixed: self.fixed || field.forces_replacement,
            })
    }

    pub fn element(self) -> Self {
        match self.kind {
            Kind::List(kind) | Kind::Set(kind) | Kind::Map(kind) => Self {
                kind: *kind,
                ..self
            },
            _ => Self {
                kind: Kind::Any,
                ..self
            },
        }
    }

    /// An object's attribute or a map's entry.
    pub fn child(self, name: &str) -> Self {
        self.fields()
            .find(|child| child.name() == name)
            .unwrap_or_else(|| self.element())
    }

    /// Whether an answer can show the entry of this name.
    pub(super) fn shows(self, name: &str) -> bool {
        !matches!(self.kind, Kind::Object(_))
            || self
                .fields()
                .any(|child| child.name() == name && !child.field.parameter)
    }

    pub fn name(self) -> &'static str {
        self.field.name
    }

    pub fn is_computed(self) -> bool {
        self.field.mode == Mode::Computed
    }

    pub(super) fn is_unordered(self) -> bool {
        self.field.unordered || !self.field.keyed_by.is_empty() || matches!(self.kind, Kind::Set(_))
    }

    /// Whether another order in an answer is no drift.
    pub(super) fn may_be_permuted(self) -> bool {
        self.field.unique || self.is_unordered()
    }

    /// Whether Terraform sees attributes inside this value, rather than one plain value.
    pub(super) fn has_attributes(self) -> bool {
        matches!(self.kind, Kind::Object(_)) || matches!(self.element().kind, Kind::Object(_))
    }

    /// The variant that `object` is, preferring that of `known` where a response fits several.
    pub(super) fn variant_of(self, object: &Value, known: &Value) -> Option<&'static str> {
        let variants = self
            .fields()
            .filter(|child| child.field.variant)
            .map(Self::name);
        variants
            .filter(|name| !object.get(name).is_null())
            .min_by_key(|name| known.get(name).is_null())
    }
}
