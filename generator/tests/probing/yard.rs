//! The depot's cranes and trucks, whose writes take time and ignore things.

use axum::http::Uri;
use serde_json::{Value as Json, json};

use crate::server::Depot;

/// None for a request about something else.
pub fn answer(depot: &mut Depot, method: &str, uri: &Uri, body: &Json) -> Option<(u16, Json)> {
    let path = uri.path();
    let answer = match (method, path) {
        ("GET", "/cranes") => page(depot, uri.query().unwrap_or_default()),
        ("POST", "/cranes") => {
            let crane = json!({"status": "creating", "has_light": true, "model": "tower", "slogan": "", "light_tone": ""});
            create(depot, path, crane, body, "slogan")
        }
        ("PATCH", _) if path.starts_with("/cranes") => {
            return Some(change_crane(depot.objects.get_mut(path)?, body));
        }
        ("GET", _) if path.starts_with("/cranes") => {
            let crane = depot.objects.get_mut(path)?;
            let shown = crane.clone();
            crane["status"] = "standing".into();
            shown
        }
        ("POST", "/trucks") => {
            let mut truck = create(depot, path, json!({}), body, "motto");
            truck["task_id"] = 7.into();
            truck
        }
        // It answers with the id of something that was there before.
        ("POST", "/docks") => json!({"id": 1}),
        // It overwrites the bay of that number.
        ("POST", "/bays") => {
            let path = format!("/bays/{}", body["number"]);
            depot.objects.insert(path, body.clone());
            body.clone()
        }
        // It wants one of two arguments, and says so only in words.
        ("POST", "/gates") => {
            let message = match [&body["code"], &body["badge"]].map(Json::is_null) {
                [true, true] => "give a code or a badge",
                [false, false] => "code and badge cannot go together",
                _ => return Some((200, create(depot, path, json!({}), body, ""))),
            };
            return Some((400, json!({ "message": message })));
        }
        // No update shows, which may be a read that lags.
        ("PATCH", _) if path.starts_with("/gates") => depot.objects.get(path)?.clone(),
        ("GET", "/tasks/7") => json!({"id": 7, "status": "completed"}),
        _ => return None,
    };
    Some((200, answer))
}

fn create(depot: &mut Depot, path: &str, mut object: Json, body: &Json, ignored: &str) -> Json {
    depot.serial += 1;
    object["id"] = depot.serial.into();
    store(&mut object, body, ignored);
    let path = format!("{path}/{}", depot.serial);
    depot.objects.insert(path, object.clone());
    object
}

/// The model and the maker are fixed, and the light's tone counts only beside `has_light`.
fn change_crane(crane: &mut Json, body: &Json) -> (u16, Json) {
    if body
        .get("model")
        .is_some_and(|model| *model != crane["model"])
    {
        return (
            422,
            json!({"message": "model cannot be changed after creation"}),
        );
    }
    let ignored = match body["has_light"] == true {
        true => "",
        false => "light_tone",
    };
    let mut body = body.clone();
    body.as_object_mut().unwrap().remove("maker");
    store(crane, &body, ignored);
    (200, crane.clone())
}

/// A block of one host loses its `/32`.
fn store(object: &mut Json, body: &Json, ignored: &str) {
    for (name, value) in body.as_object().unwrap() {
        if name != ignored {
            object[name] = value.to_string().replace("/32", "").parse().unwrap();
        }
    }
}

/// One crane on each page, by an offset that the document does not have.
fn page(depot: &Depot, query: &str) -> Json {
    let mut pairs = query.split('&');
    let offset = pairs.find_map(|pair| pair.strip_prefix("offset="));
    let start = offset.map_or(0, |number| number.parse().unwrap());
    let all = depot.objects.iter();
    let cranes: Vec<_> = all
        .filter(|(path, _)| path.starts_with("/cranes"))
        .collect();
    let items = Vec::from_iter(cranes.get(start).map(|(_, crane)| crane));
    json!({ "items": items })
}
