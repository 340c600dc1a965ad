//! Which operation a request is for, and the values of its parameters.

use std::collections::HashMap;

use super::Refusal;
use super::http::Request;
use crate::infer::family::Op;
use crate::infer::parameters::fill::in_path;
use crate::openapi::normalise::Api;
use crate::spec::Place;

pub struct Call<'d> {
    pub operation: Op<'d>,
    pub values: HashMap<(Place, String), String>,
    /// As it was sent.
    pub path: String,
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
            path.filter_map(move |path| Some((operation, fit(operation, path)?)))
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
    Ok(Call {
        operation,
        values,
        path: request.path.clone(),
    })
}

fn base_path(server: &str) -> &str {
    let after_scheme = server.split_once("//").map_or(server, |(_, rest)| rest);
    after_scheme
        .find('/')
        .map_or("", |start| &after_scheme[start..])
}

fn fit<'d>(operation: Op<'d>, mut path: &str) -> Option<Vec<(&'d str, String)>> {
    let template = operation.path.split(['?', '#']).next()?;
    let mut texts = template
        .split('{')
        .map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after));
    let mut values = Vec::new();
    path = path.strip_prefix(texts.next()?)?;
    for (parameter, after) in in_path(operation).zip(texts) {
        let pattern = parameter.pattern.as_deref().unwrap_or("*");
        let end = match pattern.contains("**") {
            true => path.rfind(after)?,
            false => {
                let last = path.match_indices('/').nth(pattern.matches('/').count());
                let segments = last.map_or(path, |(at, _)| &path[..at]);
                segments.rfind(after.split('/').next()?)?
            }
        };
        let value = &path[..end];
        let mut given = value.split('/');
        let mut fixed = pattern.split('/').take_while(|word| *word != "**");
        if value.is_empty()
            || !fixed.all(|word| {
                given
                    .next()
                    .is_some_and(|segment| word == "*" || word == segment)
            })
        {
            return None;
        }
        let value = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        values.push((
            parameter.name,
            match after.starts_with('\'') {
                true => value.replace("''", "'"),
                false => value.into_owned(),
            },
        ));
        path = path[end..].strip_prefix(after)?;
    }
    path.is_empty().then_some(values)
}
