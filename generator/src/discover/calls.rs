//! POSTs that manage no object: those that issue a credential, and those that act on an item.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::configured::{Pins, check_name, find_operation};
use super::naming::{Candidate, Number};
use super::{Call, Family, Op};
use crate::base::names::{self, snake, squash};
use crate::base::problem::suggest;
use crate::facts::config::{CallConfig, ConfigFile};
use crate::history::{Lock, Published};
use crate::openapi::normalise::Api;

const SIGN_IN: [&str; 4] = ["signin", "login", "logon", "authenticate"];
const CREDENTIALS: [&str; 5] = ["token", "session", "credential", "lease", "key"];
const CLOSE: [&str; 4] = ["signout", "logout", "logoff", "revoke"];
/// Not `refresh`, which gives a new value where Terraform can only keep the old.
const RENEW: [&str; 4] = ["renew", "extend", "keepalive", "heartbeat"];
const READS: [&str; 6] = ["search", "query", "list", "count", "lookup", "preview"];

fn is_named(operation: Op, words: &[&str]) -> bool {
    operation.route.own_parameter().is_none()
        && words.contains(&&*squash(operation.route.last_literal()))
}

/// The ephemeral resources and the actions.
pub fn infer<'d>(
    api: &'d Api<'d>,
    file: &'d ConfigFile,
    lock: &Lock,
    operations: &[Op<'d>],
    families: &[Family<'d>],
) -> [Vec<Call<'d>>; 2] {
    let mut used: HashSet<_> = families
        .iter()
        .flat_map(Family::operations)
        .map(ToString::to_string)
        .collect();
    let owners: HashMap<_, _> = families
        .iter()
        .filter_map(|family| Some((family.item()?.route.key(), &family.name)))
        .collect();
    let posts = || {
        operations.iter().copied().filter(|post| {
            post.method == "POST"
                && post.route.own_parameter().is_none()
                && post
                    .request
                    .as_ref()
                    .is_none_or(|body| body.encoding.is_some())
        })
    };

    let mut leases = Vec::new();
    for open in posts().filter(|open| shows_secret(api, open)) {
        let noun = names::singular(&snake(open.route.last_literal()));
        let family = families.iter().find(|family| {
            family
                .create
                .is_some_and(|create| std::ptr::eq(create, open))
        });
        let signs_in = is_named(open, &SIGN_IN);
        if !signs_in && !CREDENTIALS.iter().any(|word| noun.ends_with(word)) {
            continue;
        }
        let (key, parent) = (open.route.key(), open.route.parent_key());
        let is_own = |other: Op| {
            [key.clone(), format!("{key}/{{}}")].contains(&other.route.parent_key())
                || signs_in && other.route.parent_key() == parent
        };
        let find = |words| {
            operations
                .iter()
                .copied()
                .find(|other| other.method != "GET" && is_named(other, words) && is_own(other))
        };
        let delete = || {
            operations.iter().copied().find(|other| {
                other.method == "DELETE"
                    && other.route.own_parameter().is_some()
                    && other.route.parent_key() == key
            })
        };
        let close = family
            .and_then(|family| family.delete)
            .or_else(|| find(&CLOSE))
            .or_else(delete);
        // Every plan would leave one more behind, and a key does not expire by itself.
        if close.is_none() && (family.is_some() || noun.ends_with("key")) {
            continue;
        }
        let candidate = match family {
            Some(family) => Candidate::settled(family.name.clone(), ""),
            None if signs_in => Candidate::settled("token".into(), &noun),
            None => Candidate::of(&open.route, Number::One, None),
        };
        leases.push((
            Call {
                renew: find(&RENEW),
                close,
                ..Call::new(open)
            },
            candidate,
        ));
    }
    used.extend(
        leases
            .iter()
            .flat_map(|(call, _)| call.operations())
            .map(ToString::to_string),
    );

    let actions = posts()
        .filter(|post| !used.contains(&post.to_string()) && !is_named(post, &READS))
        .filter_map(|post| {
            let segments = &post.route.0;
            let item = segments
                .iter()
                .rposition(|segment| segment.literal().is_none())?;
            let words: Vec<_> = segments[item + 1..]
                .iter()
                .filter_map(|segment| Some(snake(segment.literal()?)))
                .collect();
            let verb = match &words[..] {
                [verb] => names::singular(verb),
                [group, verb] if names::singular(group) == "action" => verb.clone(),
                [group, verb] => format!("{group}_{verb}"),
                _ => return None,
            };
            let noun = || {
                Some(names::singular(&snake(
                    segments[..item]
                        .iter()
                        .rev()
                        .find_map(|segment| segment.literal())?,
                )))
            };
            let owner = owners
                .get(&post.route.key_of(item + 1))
                .map(|name| (*name).clone())
                .or_else(noun)?;
            Some((
                Call::new(post),
                Candidate::settled(
                    Some(snake(&format!("{owner}_{verb}"))).filter(|name| !name.is_empty())?,
                    "",
                ),
            ))
        });
    let ephemeral = file
        .config
        .ephemeral_resources
        .iter()
        .map(|(name, config)| (name, CallConfig::from(config)));
    let configured = file
        .config
        .actions
        .iter()
        .map(|(name, config)| (name, CallConfig::from(config)));
    [
        name(
            api,
            file,
            ["ephemeral_resources", "open"],
            leases,
            ephemeral,
            &lock.ephemeral_resources,
        ),
        name(
            api,
            file,
            ["actions", "invoke"],
            actions.collect(),
            configured,
            &lock.actions,
        ),
    ]
}

fn shows_secret<'d>(api: &Api<'d>, open: Op<'d>) -> bool {
    let is_secret = |name: &str| crate::lower::is_credential(&names::attribute(name));
    super::bodies::object(api, open).is_some_and(|body| {
        let inner = |name: &str| {
            body.inside(api, name).is_some_and(|part| {
                api.all_properties(&part.schema)
                    .keys()
                    .any(|name| is_secret(name))
            })
        };
        api.all_properties(&body.schema)
            .keys()
            .any(|name| is_secret(name) || inner(name))
    })
}

/// Applies the configuration, and gives each its name.
fn name<'d>(
    api: &'d Api<'d>,
    file: &ConfigFile,
    [section, main]: [&str; 2],
    mut calls: Vec<(Call<'d>, Candidate)>,
    configs: impl Iterator<Item = (&'d String, CallConfig<'d>)>,
    published: &BTreeMap<String, Published>,
) -> Vec<Call<'d>> {
    let names_for = |calls: &[(Call<'d>, Candidate)], mut pins: Pins| {
        pins.add_published(
            published,
            &calls
                .iter()
                .map(|(call, _)| Some(call.main))
                .collect::<Vec<_>>(),
        );
        pins.complete(calls.iter().map(|(_, candidate)| candidate.clone()))
    };
    let (inferred, mut pins) = (names_for(&calls, Pins::default()), Pins::default());
    for (name, config) in configs.filter(|(name, _)| check_name(file, section, name)) {
        let find = |key, text: &str| {
            (text != "none")
                .then(|| find_operation(api, file, &[section, name, key], text))
                .flatten()
        };
        let index = match config.main.map(|text| find(main, text)) {
            Some(None) => continue,
            Some(Some(operation)) => (0..calls.len())
                .find(|index| {
                    !pins.0.contains_key(index) && std::ptr::eq(calls[*index].0.main, operation)
                })
                .unwrap_or_else(|| {
                    calls.push((Call::new(operation), Candidate::settled(name.clone(), "")));
                    calls.len() - 1
                }),
            None => match inferred.iter().position(|other| other == name) {
                Some(index) => index,
                None => {
                    let remedy =
                        suggest(name, &inferred, &format!("to add one, give its `{main}`"));
                    file.reject(
                        &[section, name],
                        format!("nothing here is named `{name}`"),
                        remedy,
                    );
                    continue;
                }
            },
        };
        let call = &mut calls[index].0;
        call.renew = config.renew.map_or(call.renew, |text| find("renew", text));
        call.close = config.close.map_or(call.close, |text| find("close", text));
        call.config = Some(config);
        pins.0.insert(index, name.clone());
    }
    let names = names_for(&calls, pins);
    let mut calls: Vec<_> = calls
        .into_iter()
        .zip(names)
        .map(|((call, _), name)| Call { name, ..call })
        .collect();
    calls.sort_by(|a, b| a.name.cmp(&b.name));
    calls
}
