//! The life of many objects under Terraform, for each way in which a provider finds an object.

use anyhow::{Result, ensure};
use serde_json::json;

use super::server::Server;
use super::{Bench, api, measure, running, table};

const NAMED: &str = "name = \"n${count.index}\"\nnote = \"a note\"";
/// How the object is read, its type, its collection and its arguments.
const KINDS: [(&str, &str, &str, &str); 3] = [
    ("by id", "project", "/projects", NAMED),
    ("searched", "note", "/notes", NAMED),
    (
        "attached",
        "team_member",
        "/teams/1/members",
        "team_id = 1\nuser_id = count.index + 1",
    ),
];

pub fn run(bench: &Bench) -> Result<()> {
    let folder = bench.generate_text("objects", &api::listed_document().to_string())?;
    let binary = bench.serve(&folder)?;
    table::header(&["Read", "Objects", "Delay", "`apply`", "`plan`", "`destroy`"]);
    for (how, kind, collection, arguments) in KINDS {
        for (count, delay) in [(100, 0), (1_000, 0), (100, 50)] {
            let server = Server::start(delay)?;
            server.insert("/teams", 1, json!({ "name": "a team" }));
            let text = format!(
                "provider \"bench\" {{\nendpoint = {:?}\n}}\nresource \"bench_{kind}\" \"x\" {{\ncount = {count}\n{arguments}\n}}",
                server.url
            );
            let module = bench.path(&format!("{kind}{count}-{delay}"));
            let module = running::module(&module, "bench", &binary, &text)?;
            let mut cells = vec![how.to_owned(), count.to_string(), format!("{delay} ms")];
            for (command, expected) in [
                (["apply", "-auto-approve"], count),
                (["plan", "-detailed-exitcode"], count),
                (["destroy", "-auto-approve"], 0),
            ] {
                let seconds = table::seconds(measure::seconds(&mut module.command(&command))?);
                ensure!(
                    server.count(collection) == expected,
                    "{collection} does not have {expected} objects after {command:?}"
                );
                cells.push(format!("{seconds}, {} requests", server.take_requests()));
            }
            table::row(&cells);
        }
    }
    Ok(())
}
