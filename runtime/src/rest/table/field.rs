use super::{Names, Seq, Text, Validator};

/// Declares an attribute. The static form passes the members that its flags add.
#[doc(hidden)]
#[macro_export]
macro_rules! attribute_records {
    ($form:ident $(, $flag:ident)*) => { $crate::declare_records! { $form;
        /// One attribute, and how it is sent to the API and read from it.
        chain Attribute as Field {
            required name: Text,
            required spec_only r#type: Type,
            table_only kind: Kind = Kind::String,
            required mode: Mode = Mode::Optional,
            spec_only flags: BTreeSet<Flag>,
            /// The property's name in the API, if it is not `name`.
            wire: Option<Text> = "",
            /// Where responses hold it, if not under the same name.
            read_as: Names,
            /// The objects that a request holds it in.
            within: Names,
            /// It is the id, or the ids, in a JSON:API relationship to objects of this type.
            links_to: Option<Text>,
            /// Where the create's whole response holds it, outside the object.
            issued_at: Names,
            /// The text to use if neither the configuration nor a provider setting gives a value.
            fallback: Option<Text>,
            /// Responses give a whole object, and this property of it is the value.
            reference: Option<Text>,
            /// What tells this variant from the others.
            spec_only tag: Option<Tag>,
            table_only tag: Option<(Text, Text)> => tag_and_flags,
            /// What the server uses when it is given no value, as JSON text.
            spec_only server_default: Option<Text>,
            /// The role of the provider setting to use if the configuration gives no value.
            spec_only default_from: Option<Text>,
            equivalence: Option<Equivalence>,
            table_only twins: Option<(Text, Text)> => twins,
            /// The attribute beside it that holds the same value under another name.
            mirrors: Option<Text>,
            /// The attributes that identify an element of this list.
            keyed_by: Names,
            /// Which of the properties that this object does not declare an update may hold.
            undeclared: Option<Undeclared> = Undeclared::Allowed,
            /// Properties of this object that are not attributes, and that no update may hold.
            withheld: Names,
            /// Why it may be wrong that a change replaces the object. The provider then refuses to.
            replacement_doubt: Option<Text>,
            /// The one JSON value that a call can give it. A change to another needs a new object.
            only_to: Option<Text>,
            table_only formatted: bool => formatted,
            table_only default: Option<Text> => defaults,
            table_only setting: Option<Text>,
            validators: Seq<Validator> as validate,
            description: Text as describe,
            /// The document's example, as JSON text.
            spec_only example: Option<Text>,
            /// The document's `format` for a string, to make an example from.
            spec_only format: Option<Text>,
            table_only in_create: bool = true,
            table_only in_update: bool = true,
            table_only write_only: bool,
            table_only local: bool,
            $(table_only $flag: bool,)*
        }

        #[derive(Default)]
        enum Mode {
            Required,
            /// If the user does not set the attribute, the server chooses its value.
            #[default]
            Optional,
            Computed,
        }

        /// Which of an object's undeclared properties an update may hold.
        enum Undeclared {
            Allowed,
            Forbidden,
            Strings,
            Numbers,
            Booleans,
            Arrays,
            Objects,
        }

        /// A further way in which two strings mean the same.
        enum Equivalence {
            /// The strings must be identical.
            Exact,
            /// Strings that differ only in case.
            Case,
            /// Strings that differ only in surrounding whitespace or in line endings.
            Space,
            /// Strings that differ only in case, or in surrounding whitespace or punctuation.
            Spelling,
            /// The same length of time, such as `1h`, `3600`, `PT1H` and `01:00:00`.
            Duration,
            /// The same number, such as `12.5` and `12.50`.
            Decimal,
            /// The same amount in different units, such as `1024Mi` and `1Gi`, or `0.5` and `500m`.
            Quantity,
            /// The same IP address, such as `10.0.0.1/32` and `10.0.0.1`, or `2001:DB8:0::1` and `2001:db8::1`.
            Address,
            /// Strings that hold the same JSON value.
            Json,
        }
    } };
}

/// Declares `Field`, with a member and a setter for each flag that asks for them.
macro_rules! field_with_flags {
    ($(#[$doc:meta] $flag:ident $(=> $member:ident $((key $key:ident))?)?,)*) => {
        attribute_records!(static_form $($(, $member)?)*);

        impl Field {
            setters! { $($(#[$doc] $member() => $member = true;)?)* }
        }
    };
}

crate::attribute_flags!(field_with_flags);

impl Field {
    pub const fn required(name: Text, kind: Kind) -> Self {
        Self {
            mode: Mode::Required,
            ..Self::optional(name, kind)
        }
    }

    pub const fn computed(name: Text, kind: Kind) -> Self {
        Self {
            mode: Mode::Computed,
            ..Self::optional(name, kind)
        }
    }

    pub const fn optional(name: Text, kind: Kind) -> Self {
        Self {
            name,
            kind,
            wire: name,
            ..Self::DEFAULT
        }
    }

    /// Whether a string in this dynamic attribute is JSON text, as it is where the API takes no string.
    pub(crate) fn reads_strings_as_json(&self) -> bool {
        !self.takes_text && self.mode != Mode::Computed
    }

    setters! {
        server_default(json: Text) => default = Some(json);
        default_from(role: Text) => setting = Some(role);
        /// A variant that is recognised by a property with this JSON value.
        tagged(property: Text, json: Text) => variant = true, tag = Some((property, json));
        /// The write-only attribute that may stand in for this one, and the one that versions it.
        twins(value: Text, version: Text) => twins = Some((value, version));
        /// A string in a format, such as a URL's, that the empty string does not have.
        formatted() => formatted = true;
        opaque() => parameter = true;
        not_in_create() => in_create = false;
        not_in_update() => in_update = false;
        not_in_body() => in_create = false, in_update = false;
        write_only() => write_only = true, in_create = false, in_update = false;
        local() => local = true, parameter = true, in_create = false, in_update = false;
    }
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
    /// Any value, with the type that it is written in. No collection may be above it.
    Dynamic,
    List(&'static Kind),
    Set(&'static Kind),
    Map(&'static Kind),
    Object(Seq<Field>),
    /// Any value inside a [`Kind::Json`] or a [`Kind::Dynamic`]. Tables do not use it.
    Any,
}

impl Kind {
    /// The fields of an object, or of the objects in a collection.
    pub fn fields(self) -> Seq<Field> {
        match self {
            Self::Object(fields) => fields,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.fields(),
            _ => &[],
        }
    }
}
