//! The parts of a parameter's name.

use crate::base::names::{attribute, snake};
use crate::base::words::endings;
use crate::infer::vocabulary::{BARE_KEY, ID};

/// The name inside any group: `page` for `pagination.page`, and `stage` for `filter[stage]`.
pub fn ungrouped(name: &str) -> &str {
    let mut parts = name.trim_end_matches(']').rsplit(['.', '[']);
    parts.next().unwrap_or(name)
}

/// What a body may call the value of a parameter, likeliest first: `type` for `rr_type`, and
/// `region` for `regionId`.
pub fn property_names(parameter: &str) -> Vec<String> {
    let name = snake(parameter);
    let stem = name
        .rsplit_once('_')
        .filter(|(_, last)| BARE_KEY.is(last))
        .map(|(stem, _)| stem);
    let endings = endings(&name).filter(|ending| !ID.is(ending));
    [&*name]
        .into_iter()
        .chain(stem)
        .chain(endings)
        .map(str::to_owned)
        .collect()
}

/// The attribute's name for a header: `tenant` for `X-Tenant`.
pub fn without_x(header: &str) -> String {
    attribute(header.trim_start_matches("X-").trim_start_matches("x-"))
}
