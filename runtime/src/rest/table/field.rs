use super::{Names, Validator};

/// One attribute, and how it travels.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub mode: Mode,
    pub description: &'static str,
    pub validators: &'static [Validator],
    pub wire: &'static str,
    pub read_as: Names,
    pub within: Names,
    pub links_to: Option<&'static str>,
    pub issued_at: Names,
    pub fallback: Option<&'static str>,
    pub reference: Option<&'static str>,
    pub default: Option<&'static str>,
    pub setting: Option<&'static str>,
    pub equivalence: Option<Equivalence>,
    pub mirrors: Option<&'static str>,
    pub keyed_by: Names,
    pub undeclared: Undeclared,
    pub withheld: Names,
    pub replacement_doubt: Option<&'static str>,
    pub twins: Option<(&'static str, &'static str)>,
    pub write_only: bool,
    pub local: bool,
    pub variant: bool,
    pub tag: Option<(&'static str, &'static str)>,
    pub in_create: bool,
    pub in_update: bool,
    pub always_sent: bool,
    pub sent_if_changed: bool,
    pub sent_if_set: bool,
    pub takes_text: bool,
    pub parameter: bool,
    pub unread: bool,
    pub nullable: bool,
    pub emptiable: bool,
    pub formatted: bool,
    pub null_removes_keys: bool,
    pub rest: bool,
    pub unordered: bool,
    pub unique: bool,
    pub forces_replacement: bool,
    pub stable: bool,
    pub volatile: bool,
    pub kept_if_omitted: bool,
    pub sensitive: bool,
    pub deprecated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Required,
    Optional,
    Computed,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    String,
    DateTime,
    Integer,
    Number,
    Float32,
    Float64,
    Bool,
    /// A string of JSON in Terraform, and that JSON in the API.
    Json,
    List(&'static Kind),
    Set(&'static Kind),
    Map(&'static Kind),
    Object(&'static [Field]),
    /// Any value inside a [`Kind::Json`]. Tables do not use it.
    Any,
}

/// Which of an object's undeclared properties an update may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undeclared {
    Allowed,
    Forbidden,
    Strings,
    Numbers,
    Booleans,
    Arrays,
    Objects,
}

/// A further way in which two strings mean the same.
#[derive(Clone, Copy, Debug)]
pub enum Equivalence {
    /// None: they must be the same text.
    Exact,
    /// They differ in case.
    Case,
    /// They differ in surrounding space or in line endings.
    Space,
    /// They differ in case, or in surrounding space or punctuation.
    Spelling,
    /// `1h`, `3600`, `PT1H` and `01:00:00`.
    Duration,
    /// `12.5` and `12.50`.
    Decimal,
    /// `1024Mi` and `1Gi`, or `0.5` and `500m`.
    Quantity,
    /// `10.0.0.1/32` and `10.0.0.1`, or `2001:DB8:0::1` and `2001:db8::1`.
    Address,
    /// They hold the same JSON.
    Json,
}

impl Field {
    pub const fn required(name: &'static str, kind: Kind) -> Self {
        Self {
            mode: Mode::Required,
            ..Self::optional(name, kind)
        }
    }

    pub const fn computed(name: &'static str, kind: Kind) -> Self {
        Self {
            mode: Mode::Computed,
            ..Self::optional(name, kind)
        }
    }

    pub const fn optional(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            mode: Mode::Optional,
            description: "",
            validators: &[],
            wire: name,
            read_as: &[],
            within: &[],
            links_to: None,
            issued_at: &[],
            fallback: None,
            reference: None,
            default: None,
            setting: None,
            equivalence: None,
            mirrors: None,
            keyed_by: &[],
            undeclared: Undeclared::Allowed,
            withheld: &[],
            replacement_doubt: None,
            twins: None,
            write_only: false,
            local: false,
            variant: false,
            tag: None,
            in_create: true,
            in_update: true,
            always_sent: false,
            sent_if_changed: false,
            sent_if_set: false,
            takes_text: false,
            parameter: false,
            unread: false,
            nullable: false,
            emptiable: false,
            formatted: false,
            null_removes_keys: false,
            rest: false,
            unordered: false,
            unique: false,
            forces_replacement: false,
            stable: false,
            volatile: false,
            kept_if_omitted: false,
            sensitive: false,
            deprecated: false,
        }
    }

    setters! {
        describe(text: &'static str) => description = text;
        validate(rules: &'static [Validator]) => validators = rules;
        /// The property's name in the API.
        wire(name: &'static str) => wire = name;
        /// Where responses hold it, if not under the same name.
        read_as(names: Names) => read_as = names;
        /// The objects that a request holds it in.
        within(names: Names) => within = names;
        /// It is the id, or the ids, in a JSON:API relationship to objects of this type.
        links_to(target: &'static str) => links_to = Some(target);
        /// Where the create's whole response holds it, outside the object.
        issued_at(names: Names) => issued_at = names;
        /// The text that stands in when the configuration and the provider's settings are silent.
        fallback(text: &'static str) => fallback = Some(text);
        /// Only a configured value is sent, and never the server's own.
        sent_if_set() => sent_if_set = true;
        /// In its string of JSON, text that is not JSON stands for itself.
        takes_text() => takes_text = true;
        /// Responses give a whole object, and this property of it is the value.
        reference(property: &'static str) => reference = Some(property);
        /// The JSON that the server is documented to use when given none.
        server_default(json: &'static str) => default = Some(json);
        /// The provider setting that stands in when the configuration is silent.
        default_from(role: &'static str) => setting = Some(role);
        equivalence(rule: Equivalence) => equivalence = Some(rule);
        /// The attribute beside it that holds the same value under another name.
        mirrors(attribute: &'static str) => mirrors = Some(attribute);
        /// The attributes that identify an element of this list.
        keyed_by(names: Names) => keyed_by = names;
        undeclared(allowed: Undeclared) => undeclared = allowed;
        /// Properties of this object that are not attributes, and that no update may hold.
        withheld(properties: Names) => withheld = properties;
        /// The write-only attribute that may stand in for this one, and the one that versions it.
        twins(value: &'static str, version: &'static str) => twins = Some((value, version));
        /// It is in the configuration alone.
        write_only() => write_only = true, in_create = false, in_update = false;
        /// It is in the configuration and in state, and the API knows nothing of it.
        local() => local = true, parameter = true, in_create = false, in_update = false;
        /// One alternative of a union. Its properties lie directly in the parent's JSON.
        variant() => variant = true;
        /// A variant that is told by a property with this JSON value.
        tagged(property: &'static str, json: &'static str) => variant = true, tag = Some((property, json));
        not_in_create() => in_create = false;
        not_in_update() => in_update = false;
        /// Every write needs it, changed or not; as null, if it is nullable and has no value.
        always_sent() => always_sent = true;
        /// Not even an update of the whole object holds it while it is unchanged.
        sent_if_changed() => sent_if_changed = true;
        /// It addresses the object, and is never taken from a response.
        parameter() => parameter = true;
        /// Responses hold something under its name that cannot be compared with it.
        opaque() => parameter = true;
        /// Neither the create's body nor the update's holds it.
        not_in_body() => in_create = false, in_update = false;
        /// Reads are not documented to return it.
        unread() => unread = true;
        nullable() => nullable = true;
        /// The document offers the empty text in place of a value of its type.
        emptiable() => emptiable = true;
        /// Text in a format, such as a URL's, that the empty text does not have.
        formatted() => formatted = true;
        /// A map whose entries are documented as nullable, which is how a patch removes one.
        null_removes_keys() => null_removes_keys = true;
        /// A map of the object's further properties, which lie directly in its JSON. The names in
        /// `withheld` are not among them.
        rest() => rest = true;
        unordered() => unordered = true;
        /// A list that the server may permute, although the order that it is sent may count.
        unique() => unique = true;
        forces_replacement() => forces_replacement = true;
        /// Why it may be wrong that a change replaces the object.
        replacement_doubt(reason: &'static str) => replacement_doubt = Some(reason);
        /// No update changes it, whatever else changes.
        stable() => stable = true;
        /// Any update may change it.
        volatile() => volatile = true;
        /// An update that replaces the object keeps this secret if the request leaves it out.
        kept_if_omitted() => kept_if_omitted = true;
        sensitive() => sensitive = true;
        deprecated() => deprecated = true;
    }
}

impl Kind {
    /// The fields of an object, or of the objects in a collection.
    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Object(fields) => fields,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.fields(),
            _ => &[],
        }
    }
}
