//! Attributes as tables of the runtime's `Field`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::rust::{self, ident, names, number, when};
use crate::base::names::{Taken, rust_constant};
use crate::spec::{Attribute, Flag, Mode, Type, Undeclared, Validator};

/// Formats of which the empty text is an instance.
const FREE_FORMATS: [&str; 14] = [
    "base64",
    "binary",
    "byte",
    "html",
    "iri-reference",
    "json-pointer",
    "markdown",
    "password",
    "regex",
    "string",
    "text",
    "textarea",
    "uri-reference",
    "uri-template",
];

/// The field tables of one file, parents before their children.
pub struct Tables {
    pub items: Vec<TokenStream>,
    pub uses_shapes: bool,
    /// How this file reaches a shared shape.
    shapes: TokenStream,
    taken: Taken,
}

impl Tables {
    pub fn new(shapes: TokenStream, taken: Taken) -> Self {
        Self {
            items: Vec::new(),
            uses_shapes: false,
            shapes,
            taken,
        }
    }

    /// Adds `const NAME: &[Field]`. Tables for nested objects are named from `prefix`.
    pub fn table(
        &mut self,
        visibility: TokenStream,
        name: &str,
        prefix: &str,
        attributes: &[Attribute],
    ) {
        let place = self.items.len();
        let fields = rust::slice(
            attributes
                .iter()
                .map(|attribute| self.field(prefix, attribute))
                .collect::<Vec<_>>(),
        );
        let name = ident(&rust_constant(name));
        self.items
            .insert(place, quote!(#visibility const #name: &[Field] = #fields;));
    }

    pub fn field(&mut self, prefix: &str, attribute: &Attribute) -> TokenStream {
        let Attribute {
            name,
            flags,
            wire,
            read_as,
            reference,
            tag,
            server_default,
            default_from,
            equivalence,
            keyed_by,
            validators,
            description,
            ..
        } = attribute;
        let constructor = ident(&format!("{:?}", attribute.mode).to_lowercase());
        let kind = self.kind(
            format!("{prefix}_{}", name.trim_start_matches('_')).trim_start_matches('_'),
            &attribute.r#type,
        );
        let text = |method: &str, value: &Option<String>| {
            let (method, value) = (ident(method), value.iter());
            quote!(#(.#method(#value))*)
        };
        let list = |method: &str, values: &[String]| {
            let (method, tokens) = (ident(method), names(values));
            when(!values.is_empty(), || quote!(.#method(#tokens)))
        };
        let in_no_body = flags.contains(&Flag::NotInCreate) && flags.contains(&Flag::NotInUpdate);
        let flags = flags.iter().filter_map(|flag| match flag {
            Flag::Variant if tag.is_some() => None,
            Flag::HasTwins => None,
            Flag::NotInCreate if in_no_body => Some(ident("not_in_body")),
            Flag::NotInUpdate if in_no_body => None,
            _ => Some(ident(&format!("{flag:?}").to_snake_case())),
        });
        let tag = tag
            .iter()
            .map(|crate::spec::Tag { property, value }| quote!(.tagged(#property, #value)));
        let equivalence = equivalence.map(rust::variant).into_iter();
        let (rules, [twin, version]) = (rules(validators), attribute.twin_names());
        let undeclared = attribute.undeclared.map(undeclared).into_iter();
        let is_formatted = attribute.mode == Mode::Optional
            && attribute.r#type == Type::String
            && (attribute.format.as_deref()).is_some_and(|format| !FREE_FORMATS.contains(&format));
        let calls = [
            when(
                !attribute.has(Flag::WriteOnly) && !attribute.has(Flag::Local),
                || text("wire", wire),
            ),
            list("read_as", read_as),
            text("reference", reference),
            quote!(#(#tag)* #(.#flags())* #(.equivalence(Equivalence::#equivalence))*),
            when(
                attribute.has(Flag::HasTwins),
                || quote!(.twins(#twin, #version)),
            ),
            list("keyed_by", keyed_by),
            quote!(#(.undeclared(#undeclared))*),
            list("withheld", &attribute.withheld),
            when(is_formatted, || quote!(.formatted())),
            text("server_default", server_default),
            text("default_from", default_from),
            when(!validators.is_empty(), || quote!(.validate(#rules))),
            when(!description.is_empty(), || quote!(.describe(#description))),
        ];
        quote!(Field::#constructor(#name, #kind) #(#calls)*)
    }

    fn kind(&mut self, path: &str, of: &Type) -> TokenStream {
        match of {
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                let collection = ident(if matches!(of, Type::List(_)) {
                    "List"
                } else if matches!(of, Type::Set(_)) {
                    "Set"
                } else {
                    "Map"
                });
                let element = self.kind(path, element);
                quote!(Kind::#collection(&#element))
            }
            Type::Object(attributes) if attributes.is_empty() => quote!(Kind::Object(&[])),
            Type::Object(attributes) => {
                let name = self.taken.claim(path);
                self.table(quote!(), &name, &name, attributes);
                let name = ident(&rust_constant(&name));
                quote!(Kind::Object(#name))
            }
            Type::Shape(name) => {
                self.uses_shapes = true;
                let (module, name) = (&self.shapes, ident(&rust_constant(name)));
                quote!(Kind::Object(#module #name))
            }
            scalar => {
                let name = rust::variant(scalar);
                quote!(Kind::#name)
            }
        }
    }
}

pub fn undeclared(allowed: Undeclared) -> TokenStream {
    let name = rust::variant(allowed);
    quote!(Undeclared::#name)
}

pub fn rules(validators: &[Validator]) -> TokenStream {
    rust::slice(validators.iter().map(|validator| {
        let (name, argument) = match validator {
            Validator::OneOf(choices) => ("OneOf", names(choices)),
            Validator::AtLeast(bound) => ("AtLeast", quote!(#bound)),
            Validator::AtMost(bound) => ("AtMost", quote!(#bound)),
            Validator::Above(bound) => ("Above", quote!(#bound)),
            Validator::Below(bound) => ("Below", quote!(#bound)),
            Validator::MinLength(length) => (
                "MinLength",
                quote::ToTokens::into_token_stream(number(*length)),
            ),
            Validator::MaxLength(length) => (
                "MaxLength",
                quote::ToTokens::into_token_stream(number(*length)),
            ),
            Validator::Pattern(pattern) => ("Pattern", quote!(#pattern)),
            Validator::ExactlyOneOf(members) => ("ExactlyOneOf", names(members)),
            Validator::AtLeastOneOf(members) => ("AtLeastOneOf", names(members)),
            Validator::AtMostOneOf(members) => ("AtMostOneOf", names(members)),
            Validator::AllOrNoneOf(members) => ("AllOrNoneOf", names(members)),
            Validator::Each(inner) => ("Each", rules(inner)),
        };
        let name = ident(name);
        quote!(Validator::#name(#argument))
    }))
}
