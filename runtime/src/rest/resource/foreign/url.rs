//! The parameters in a URL that another provider stored.

use super::source;
use crate::rest::client::url::decode;
use crate::rest::table::{Names, Operation, ResourceTable, Source};

/// How a URL fits a path of a resource.
pub struct Fit {
    /// How many of the path's fixed segments the URL has.
    pub fixed: usize,
    pub parameters: Vec<(Names, String)>,
}

/// The URL from which a provider for any REST API read the object.
pub fn stored(source: &source::Source) -> Option<String> {
    let text = |name| source.text(&[name]);
    let id = text("id")?;
    Some(match text("read_path").filter(|_| !id.starts_with('/')) {
        Some(path) => path.replace("{id}", &id),
        None if id.starts_with('/') => id,
        None => format!("{}/{id}", text("path")?.trim_end_matches('/')),
    })
}

/// The best fit among the paths at which the resource has one object.
pub fn fit(table: &ResourceTable, url: &str) -> Option<Fit> {
    let operations = [&table.read, &table.update, &table.delete];
    let fits = operations.into_iter().flatten().filter_map(|operation| {
        let (list, key) = match operation.paging {
            Some(_) if !table.key.is_empty() => url.trim_end_matches('/').rsplit_once('/')?,
            _ => return fit_path(operation, url),
        };
        let mut fit = fit_path(operation, list)?;
        fit.parameters.push((table.key, decode(key)));
        Some(fit)
    });
    fits.max_by_key(|fit| (fit.fixed, fit.parameters.len()))
}

/// It compares from the end, since either side may have left its start to the endpoint.
fn fit_path(operation: &Operation, url: &str) -> Option<Fit> {
    let segments = |path: &str| -> Vec<String> {
        let path = path.split('?').next().unwrap_or_default();
        let segments = path.rsplit('/').filter(|segment| !segment.is_empty());
        segments.map(str::to_owned).collect()
    };
    let (mut fixed, mut parameters) = (0, Vec::new());
    for (ours, theirs) in segments(operation.path).into_iter().zip(segments(url)) {
        let Some((before, rest)) = ours.split_once('{') else {
            fixed += (ours == theirs).then_some(1)?;
            continue;
        };
        let (name, after) = rest.split_once('}')?;
        let value = theirs.strip_prefix(before)?.strip_suffix(after)?;
        let parameter = operation.parameters.iter().find(|own| own.name == name)?;
        if let Source::Attribute(names) = parameter.source {
            parameters.push((names, decode(value)));
        }
    }
    (fixed > 0).then_some(Fit { fixed, parameters })
}
