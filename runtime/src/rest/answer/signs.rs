//! What a body says of itself, whatever was asked: the words of errors, gateways and receipts.

use serde_json::Value as Json;

use crate::rest::client::url;
use crate::rest::wire;
use crate::text::squash;

/// Squashed names of the properties in which an error explains itself.
const EXPLANATIONS: [&str; 17] = [
    "code",
    "detail",
    "details",
    "err",
    "errcode",
    "errmsg",
    "error",
    "errorcode",
    "errordescription",
    "errormessage",
    "errors",
    "message",
    "messages",
    "msg",
    "ok",
    "reason",
    "success",
];
/// Those of the properties that errors and objects both have.
const COMMON: [&str; 21] = [
    "apiversion",
    "correlationid",
    "description",
    "id",
    "instance",
    "kind",
    "loginurl",
    "name",
    "path",
    "redirect",
    "requestid",
    "result",
    "retryafter",
    "state",
    "status",
    "statuscode",
    "timestamp",
    "title",
    "traceid",
    "type",
    "url",
];
const FAILURES: [&str; 5] = ["error", "err", "fail", "failed", "failure"];
const AFFIRMATIONS: [&str; 20] = [
    "accepted",
    "added",
    "complete",
    "completed",
    "created",
    "deleted",
    "deleting",
    "done",
    "ok",
    "pending",
    "queued",
    "removed",
    "saved",
    "scheduled",
    "started",
    "succeeded",
    "success",
    "successfully",
    "true",
    "updated",
];
const NEGATIONS: [&str; 5] = ["not", "cannot", "t", "unable", "failed"];
const REFUSALS: [&str; 14] = [
    "access denied",
    "authentication required",
    "for maintenance",
    "forbidden",
    "log in",
    "login required",
    "not authenticated",
    "please login",
    "service unavailable",
    "session expired",
    "sign in",
    "unauthenticated",
    "unauthorized",
    "under maintenance",
];
const LOGIN_PATHS: [&str; 6] = ["authorize", "login", "logon", "signin", "signon", "sso"];
/// No notice is longer than this, so a longer text is not searched for words.
pub const LONGEST_NOTICE: usize = 64 << 10;

fn properties(json: &Json) -> impl Iterator<Item = (String, &Json)> {
    let all = json.as_object().into_iter().flatten();
    all.map(|(name, value)| (squash(name), value))
}

fn words(text: &str) -> Vec<String> {
    if text.len() > LONGEST_NOTICE {
        return Vec::new();
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

pub fn is_explanation(name: &str) -> bool {
    EXPLANATIONS.contains(&&*squash(name))
}

/// Whether an error might have a property of this name.
pub fn is_common(name: &str) -> bool {
    is_explanation(name) || COMMON.contains(&&*squash(name))
}

/// Whether a body is a sentence, or has nothing that an error would not have.
pub fn is_notice(json: &Json) -> bool {
    json.is_string() || json.is_object() && properties(json).all(|(name, _)| is_common(&name))
}

/// The sentence in which an error explains itself.
pub fn sentence(json: &Json) -> Option<&str> {
    let mut explanations =
        properties(json).filter(|(name, _)| is_explanation(name) && !name.ends_with("code"));
    explanations.find_map(|(_, value)| {
        let first = value.get(0).unwrap_or(value);
        first.as_str().or_else(|| sentence(first))
    })
}

pub fn has_identity(json: &Json) -> bool {
    properties(json).any(|(name, value)| matches!(&*name, "id" | "name") && !value.is_null())
}

/// Whether a body gives the id of something, such as an object or a job.
pub fn names_something(json: &Json) -> bool {
    properties(json).any(|(name, value)| {
        let is_id = name.ends_with("id") && !is_common(&name) || name == "id";
        is_id && !value.is_null()
    })
}

pub fn reports_failure(json: &Json) -> bool {
    properties(json).any(|(name, value)| {
        let word = wire::text(value).unwrap_or_default().to_lowercase();
        match &*name {
            "success" | "ok" => word == "false",
            "status" | "state" | "result" | "code" | "statuscode" => {
                FAILURES.contains(&&*word) || matches!(word.parse(), Ok(400..600_u16))
            }
            "err" | "errcode" | "error" | "errorcode" | "errormessage" | "errors" => {
                // Some APIs always send the property, with an empty record in it.
                let mut parts = value.as_object().into_iter().flat_map(|all| all.values());
                match value.is_object() {
                    true => !parts.all(is_no_error),
                    false => !is_no_error(value),
                }
            }
            _ => false,
        }
    })
}

fn is_no_error(value: &Json) -> bool {
    let word = wire::text(value).unwrap_or_default().to_lowercase();
    wire::is_blank(value) || matches!(&*word, "0" | "200" | "false" | "none" | "ok" | "success")
}

/// Whether a text asks to sign in, or says that the service is down.
pub fn turns_away(text: &str) -> bool {
    let text = format!(" {} ", words(text).join(" "));
    REFUSALS
        .iter()
        .any(|phrase| text.contains(&format!(" {phrase} ")))
}

/// Whether a text says that the request was carried out.
pub fn affirms(text: &str) -> bool {
    let words = words(text);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&&**word));
    (has(&AFFIRMATIONS) || words == ["no", "content"]) && !has(&NEGATIONS)
}

pub fn is_affirmation(json: &Json) -> bool {
    json.as_str().is_some_and(affirms)
        || properties(json).any(|(name, value)| match wire::text(value) {
            Some(_) if value.is_boolean() => value == true,
            Some(text) if matches!(&*name, "code" | "status" | "statuscode" | "errcode") => {
                matches!(text.parse(), Ok(0 | 200..300_u16)) || affirms(&text)
            }
            Some(text) => affirms(&text) || AFFIRMATIONS.contains(&&*name),
            None => false,
        })
}

pub fn is_login(link: &str) -> bool {
    url::last_segment(link).is_some_and(|segment| {
        let stem = segment.split('.').next().unwrap_or_default();
        LOGIN_PATHS.contains(&&*squash(stem))
    })
}
