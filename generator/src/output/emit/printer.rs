//! The [`Code`] of tables as tokens, with a constant for each part that stands by itself.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::rust::{ident, when};
use crate::base::names::{Taken, rust_constant, rust_module};
use crate::output::tables::{Code, Path};

/// Gathers the constants of one file.
pub struct Printer<'a> {
    pub uses_shapes: bool,
    /// How this file reaches a shared shape.
    shapes: TokenStream,
    taken: Taken,
    constants: Vec<TokenStream>,
    /// Top-level fields, which wait until the names of all other constants are taken.
    waiting: Vec<(&'a str, &'a str, &'a [Code])>,
    /// Parents come before their children.
    fields: Vec<TokenStream>,
}

impl<'a> Printer<'a> {
    pub fn new(shapes: TokenStream, taken: Taken) -> Self {
        Self {
            uses_shapes: false,
            shapes,
            taken,
            constants: Vec::new(),
            waiting: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// The constants that the expressions so far refer to.
    pub fn constants(&mut self) -> Vec<TokenStream> {
        for (name, prefix, fields) in std::mem::take(&mut self.waiting) {
            self.add_fields(quote!(), name, prefix, fields);
        }
        self.constants
            .drain(..)
            .chain(self.fields.drain(..))
            .collect()
    }

    /// Adds `const NAME: &[Field]`. Constants for nested objects are named from `prefix`.
    pub fn add_fields(
        &mut self,
        visibility: TokenStream,
        name: &str,
        prefix: &str,
        fields: &'a [Code],
    ) {
        let place = self.fields.len();
        let (name, fields) = (constant(name), self.list(prefix, fields));
        self.fields.insert(
            place,
            quote!(#visibility const #name: &[Field] = &[#fields];),
        );
    }

    pub fn expression(&mut self, prefix: &str, code: &'a Code) -> TokenStream {
        match code {
            Code::Path(names) => path(names),
            Code::Text(text) => quote!(#text),
            Code::Number(number) => {
                let number = Literal::u64_unsuffixed(*number);
                quote!(#number)
            }
            Code::Call(function, arguments) => {
                let (function, arguments) = (path(function), self.list(prefix, arguments));
                quote!(#function(#arguments))
            }
            Code::Method(receiver, method, arguments) => {
                let mut chain = self.expression(prefix, receiver);
                let (method, arguments) = (ident(method), self.list(prefix, arguments));
                chain.extend(quote!(.#method(#arguments)));
                chain
            }
            Code::Struct {
                name,
                members,
                has_defaults,
            } => {
                let name = path(name);
                let members = members.iter().map(|(member, value)| {
                    let (member, value) = (ident(member), self.expression(prefix, value));
                    quote!(#member: #value,)
                });
                let rest = when(*has_defaults, || quote!(..#name::DEFAULT));
                quote!(#name { #(#members)* #rest })
            }
            Code::Reference(inner) => {
                let inner = self.expression(prefix, inner);
                quote!(&#inner)
            }
            Code::Slice(items) => {
                let items = self.list(prefix, items);
                quote!(&[#items])
            }
            Code::Pair(both) => {
                let both = self.list(prefix, &**both);
                quote!((#both))
            }
            Code::Constant(name, of, value) => {
                self.taken.reserve(name);
                let (name, value) = (constant(name), self.expression(prefix, value));
                let of: TokenStream = of.parse().unwrap_or_default();
                self.constants.push(quote!(const #name: #of = #value;));
                name
            }
            Code::Fields {
                name,
                prefix,
                fields,
            } => {
                self.taken.reserve(name);
                self.waiting.push((name, prefix, fields));
                constant(name)
            }
            Code::Nested(attribute, fields) => {
                let name = format!("{prefix}_{}", attribute.trim_start_matches('_'));
                let name = self.taken.claim(name.trim_start_matches('_'));
                self.add_fields(quote!(), &name, &name, fields);
                constant(&name)
            }
            Code::Shape(name) => {
                self.uses_shapes = true;
                let (module, name) = (&self.shapes, constant(name));
                quote!(#module #name)
            }
            Code::Table(section, name) => {
                let (section, module) = (ident(section), ident(&rust_module(name)));
                quote!(#section::#module::TABLE)
            }
        }
    }

    fn list(&mut self, prefix: &str, items: &'a [Code]) -> TokenStream {
        let items = items.iter().map(|item| self.expression(prefix, item));
        quote!(#(#items),*)
    }
}

pub fn path(names: Path) -> TokenStream {
    let names = names.iter().map(|name| ident(name));
    quote!(#(#names)::*)
}

fn constant(name: &str) -> TokenStream {
    let name = ident(&rust_constant(name));
    quote!(#name)
}
