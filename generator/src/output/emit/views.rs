//! The typed names through which hooks reach a resource's attributes.

use proc_macro2::TokenStream;
use quote::quote;

use super::rust::{self, ident};
use crate::base::names::{Taken, rust_constant};
use crate::base::problem::Problem;
use crate::spec::{Attribute, Spec, Type};

pub fn view(spec: &Spec, name: &str, attributes: &[Attribute]) -> Result<String, Problem> {
    let mut models = Models {
        spec,
        owner: name,
        taken: Taken::default(),
        items: Vec::new(),
    };
    models.add(&[], attributes);
    let head = [
        quote!(#![allow(dead_code, unused_imports, clippy::type_complexity, clippy::upper_case_acronyms)]),
        quote!(
            use std::collections::BTreeMap;
        ),
        quote!(
            use tfsmith_runtime::{Attr, Maybe, Number, View};
        ),
    ];
    rust::file(head.into_iter().chain(models.items))
}

struct Models<'a> {
    spec: &'a Spec,
    owner: &'a str,
    taken: Taken,
    items: Vec<TokenStream>,
}

impl Models<'_> {
    /// Adds the model of the object at `path`, and returns its name.
    fn add(&mut self, path: &[&str], attributes: &[Attribute]) -> proc_macro2::Ident {
        let model = ident(
            &self
                .taken
                .claim_rust_type(&[&[self.owner], path].concat().join("_")),
        );
        let place = self.items.len();
        let constants = attributes.iter().map(|attribute| {
            let path = [path, &[&attribute.name]].concat();
            let (name, of) = (
                ident(&rust_constant(&attribute.name)),
                self.rust_type(&path, &attribute.r#type),
            );
            quote!(pub const #name: Attr<Self, #of> = Attr::new(&[#(#path),*]);)
        });
        let constants: Vec<_> = constants.collect();
        self.items.insert(
            place,
            quote!(pub struct #model; impl #model { #(#constants)* }),
        );
        model
    }

    fn rust_type(&mut self, path: &[&str], of: &Type) -> TokenStream {
        match of {
            Type::String | Type::DateTime | Type::Json => quote!(String),
            Type::Dynamic => quote!(tfsmith_runtime::Value),
            Type::Integer => quote!(i64),
            Type::Number | Type::Float32 | Type::Float64 => quote!(Number),
            Type::Bool => quote!(bool),
            Type::List(element) | Type::Set(element) => {
                let element = self.rust_type(path, element);
                quote!(Vec<Maybe<#element>>)
            }
            Type::Map(element) => {
                let element = self.rust_type(path, element);
                quote!(BTreeMap<String, Maybe<#element>>)
            }
            Type::Object(_) | Type::Shape(_) => {
                let model = self.add(path, self.spec.attributes_of(of));
                quote!(View<#model>)
            }
        }
    }
}
