//! Which operation a request is for, and the values of its parameters.

use std::collections::HashMap;

use super::Refusal;
use super::http::Request;
use crate::infer::family::Op;
use crate::openapi::normalise::Api;
use crate::spec::Place;

pub struct Call<'d> {
    pub operation: Op<'d>,
    pub values: HashMap<(Place, String), String>,
}

impl Call<'_> {
    pub fn value(&self, place: Place, name: &str) -> Option<&String> {
        self.values.get(&(place, name.to_owned()))
    }
}

/// An operation is served at the root, and below its server's base path too.
pub fn find<'d>(api: &'d Api<'d>, request: &Request) -> Result<Call<'d>, Refusal> {
    let server = api.server().unwrap_or_default();
    let mut fitting: Vec<_> = (api.operations.iter())
        .flat_map(|operation| {
            let base = base_path(operation.server.as_deref().unwrap_or(&server));
            // One with a server of its own may be below the document's, which is at the root too.
            let within = base.strip_prefix(base_path(&server));
            let paths = ["", base].into_iter().chain(within);
            let path = paths.filter_map(|base| request.path.strip_prefix(base));
            path.filter_map(move |path| Some((operation, fit(operation.path, path)?)))
        })
        .collect();
    if fitting.is_empty() {
        return Err((
            404,
            format!("the document has no path like {}", request.path),
        ));
    }
    fitting.retain(|(operation, _)| operation.method.as_str() == request.method);
    let best = fitting.into_iter().min_by_key(|(_, values)| {
        (
            values.len(),
            values.iter().map(|(_, value)| value.len()).sum::<usize>(),
        )
    });
    let (operation, in_path) = best.ok_or((
        405,
        format!("the document has no {} on this path", request.method),
    ))?;
    let mut values: HashMap<_, _> = in_path
        .into_iter()
        .map(|(name, value)| ((Place::Path, name.to_owned()), value))
        .collect();
    values.extend(
        request
            .query
            .iter()
            .map(|(name, value)| ((Place::Query, name.clone()), value.clone())),
    );
    let headers = operation
        .parameters
        .iter()
        .filter(|parameter| parameter.place == Place::Header);
    values.extend(headers.filter_map(|parameter| {
        Some((
            (Place::Header, parameter.name.to_owned()),
            request.header(parameter.name)?.to_owned(),
        ))
    }));
    Ok(Call { operation, values })
}

fn base_path(server: &str) -> &str {
    let after_scheme = server.split_once("//").map_or(server, |(_, rest)| rest);
    after_scheme
        .find('/')
        .map_or("", |start| &after_scheme[start..])
}

fn fit<'d>(template: &'d str, mut path: &str) -> Option<Vec<(&'d str, String)>> {
    let mut pieces = template.split(['?', '#']).next()?.split('{');
    let mut values = Vec::new();
    path = path.strip_prefix(pieces.next()?)?;
    for piece in pieces {
        let (name, after) = piece.split_once('}')?;
        let segment = &path[..path.find('/').unwrap_or(path.len())];
        let suffix = after.split('/').next()?;
        let value = Some(&segment[..segment.rfind(suffix)?]).filter(|value| !value.is_empty())?;
        values.push((
            name,
            percent_encoding::percent_decode_str(value)
                .decode_utf8_lossy()
                .into_owned(),
        ));
        path = path[value.len()..].strip_prefix(after)?;
    }
    path.is_empty().then_some(values)
}
