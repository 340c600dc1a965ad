//! Many objects at once, on a server that throttles, hangs up and stalls, with a Ctrl-C on the way.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::support::Run;
use crate::support::mock::{Mock, Reply};

const OBJECTS: usize = 500;

/// The names of the objects whose creates were reported to have an unknown outcome.
fn uncertain(output: &[u8]) -> BTreeSet<String> {
    let messages = serde_json::Deserializer::from_slice(output)
        .into_iter::<Json>()
        .map(Result::unwrap);
    let warned = messages.filter(|message| {
        message["diagnostic"]["detail"]
            .as_str()
            .is_some_and(|detail| detail.contains("may have taken effect"))
    });
    warned
        .map(|message| {
            message["diagnostic"]["address"]
                .as_str()
                .unwrap()
                .replace(|c: char| !c.is_ascii_digit(), "")
        })
        .collect()
}

#[test]
fn applying_again_converges_and_nothing_is_duplicated_unreported() {
    let (mut run, mock) = (Run::served_snapshot("lab"), Mock::start());
    run.module.set("LAB_ENDPOINT", &mock.url);
    let (mut rng, mut faults) = (fastrand::Rng::with_seed(7), 0);
    mock.script(move |request, store| {
        let fault = rng.u8(..40);
        faults += usize::from(fault < 5);
        match fault {
            _ if faults > 120 => None,
            0 | 1 => Some(Reply::new(429, "").header("Retry-After", "1")),
            2 => Some(Reply::hang_up()),
            3 => {
                store.serve(request);
                Some(Reply::hang_up())
            }
            4 => Some(store.serve(request).after(2)),
            _ => None,
        }
    });
    run.write(&format!(
        r#"resource "lab_merge" "m" {{; count = {OBJECTS}; name = count.index; }}"#
    ));
    let apply = || {
        let output = std::fs::File::create(run.module.folder.join("output")).unwrap();
        run.module
            .command(&["apply", "-auto-approve", "-parallelism=50", "-json"])
            .process_group(0)
            .stdout(output)
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };

    let mut running = apply();
    // No single request is sure to come: an object whose create lost its answer is never read.
    mock.await_that(&mut running, "200 objects", || {
        mock.state().store.objects.len() >= 200
    });
    xtask::run(Command::new("kill").args(["-INT", "--", &format!("-{}", running.id())])).unwrap();
    let mut reports = Vec::new();
    while !running.wait().unwrap().success() {
        reports.push(uncertain(run.read("output").as_bytes()));
        assert!(reports.len() < 10, "it does not converge");
        running = apply();
    }
    run.assert_settled();

    let state = run.state();
    let managed: BTreeSet<_> = state["resources"][0]["instances"]
        .as_array()
        .unwrap()
        .iter()
        .map(|instance| instance["attributes"]["id"].to_string())
        .collect();
    let held = mock.state().store.objects.clone();
    let strays: Vec<_> = held
        .values()
        .filter(|object| !managed.contains(&object["id"].to_string()))
        .map(|object| object["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        (managed.len(), held.len() - strays.len()),
        (OBJECTS, OBJECTS)
    );
    assert!(
        !strays.is_empty(),
        "the server was meant to lose some answers"
    );
    for name in &strays {
        let reported = reports.iter().filter(|names| names.contains(*name)).count();
        assert!(
            strays.iter().filter(|other| *other == name).count() <= reported,
            "object {name} is on the server unreported"
        );
    }
}
