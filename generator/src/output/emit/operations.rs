//! Operations as the runtime's `Operation`.

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::undeclared;
use super::rust::{self, ident, names, slice, when};
use crate::spec::{Constant, Encoding, Media, Names, Operation, Paging, Parameter, Place, Source};

pub fn operation(operation: &Operation) -> TokenStream {
    let Operation { method, path, .. } = operation;
    let call = |method: &str, argument: Option<TokenStream>| {
        let (method, argument) = (ident(method), argument.into_iter());
        quote!(#(.#method(#argument))*)
    };
    let list = |values: &Names| (!values.is_empty()).then(|| names(values));
    let text = |value: &Option<String>| value.as_ref().map(|value| quote!(#value));
    let constants = operation.constants.iter().map(|Constant { at, value }| {
        let at = names(at);
        quote!((#at, #value))
    });
    let body = operation
        .encoding
        .map(|encoding| match (encoding, &operation.media) {
            (Encoding::Json, Some(media)) => quote!(Body::Json(#media)),
            (Encoding::Json, None) => quote!(Body::JSON),
            (other, _) => {
                let name = rust::variant(other);
                quote!(Body::#name)
            }
        });
    let calls = [
        call(
            "parameters",
            (!operation.parameters.is_empty())
                .then(|| slice(operation.parameters.iter().map(parameter))),
        ),
        call("body", body),
        call("request_envelope", list(&operation.request_envelope)),
        call("sends", list(&operation.sends)),
        call("sends_only", text(&operation.sends_only)),
        call(
            "constants",
            (!operation.constants.is_empty()).then(|| slice(constants)),
        ),
        call("undeclared", operation.undeclared.map(undeclared)),
        call("withheld", list(&operation.withheld)),
        call("response_envelope", list(&operation.response_envelope)),
        call("returns_only", text(&operation.returns_only)),
        when(operation.returns_other, || quote!(.returns_other())),
        call("accept", text(&operation.accept)),
        call("answers", operation.answers.map(media)),
        call("not_found", operation.not_found.map(media)),
        call("not_found_has", list(&operation.not_found_has)),
        when(operation.always_listed, || quote!(.always_listed())),
        call("list", operation.paging.as_ref().map(paging)),
        call("security", operation.security.as_deref().map(name_lists)),
    ];
    quote!(Operation::new(#method, #path) #(#calls)*)
}

pub fn name_lists(lists: &[Names]) -> TokenStream {
    slice(lists.iter().map(|list| names(list)))
}

fn parameter(
    Parameter {
        name,
        place,
        source,
        separator,
    }: &Parameter,
) -> TokenStream {
    let general = |source: TokenStream| {
        let place = rust::variant(place);
        quote!(Parameter::new(Place::#place, #name, Source::#source))
    };
    let made = match source {
        Source::Attribute(path) => match (place, names(path)) {
            (Place::Path, path) => quote!(Parameter::path(#name, #path)),
            (Place::Query, path) => quote!(Parameter::query(#name, #path)),
            (_, path) => general(quote!(Attribute(#path))),
        },
        Source::Constant(text) => general(quote!(Constant(#text))),
        other => general(quote::ToTokens::into_token_stream(rust::variant(other))),
    };
    let separator = separator.iter();
    quote!(#made #(.separator(#separator))*)
}

fn media(media: Media) -> TokenStream {
    let name = rust::variant(media);
    quote!(Media::#name)
}

fn paging(paging: &Paging) -> TokenStream {
    match paging {
        Paging::LinkHeader => quote!(Paging::LinkHeader),
        Paging::NextUrl(at) => quote!(Paging::NextUrl(&[#(#at),*])),
        Paging::Cursor { parameter, next } => {
            quote!(Paging::Cursor { parameter: #parameter, next: &[#(#next),*] })
        }
        Paging::After {
            parameter,
            property,
        } => quote!(Paging::After { parameter: #parameter, property: #property }),
        Paging::Page { parameter } => quote!(Paging::Page { parameter: #parameter }),
        Paging::Offset { parameter } => quote!(Paging::Offset { parameter: #parameter }),
    }
}
