//! `tfsmith export` on accounts of several sizes.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use super::server::Server;
use super::{Bench, api, measure, table};

pub fn run(bench: &Bench) -> Result<()> {
    let folder = bench.generate_text("account", &api::listed_document().to_string())?;
    let out = folder.join("exported");
    table::header(&["Objects", "Delay", "Time", "CPU", "Memory", "Requests"]);
    for (objects, delay) in [(1_000, 0), (10_000, 0), (1_000, 50)] {
        let server = Server::start(delay)?;
        let projects = fill(&server, objects);
        let mut export = bench.command(&folder, &["export", "--no-gen", "team", "project"])?;
        export.env("BENCH_ENDPOINT", &server.url);
        let cost = measure::best(&mut export, || {
            _ = fs::remove_dir_all(&out);
            server.take_requests();
        })?;
        ensure!(
            occurrences(&out.join("imports.tf"), "import {")? == objects
                && occurrences(&out.join("bench_project.tf"), "= bench_team.")? == projects,
            "the export lacks objects or references"
        );
        table::row(&[
            objects.to_string(),
            format!("{delay} ms"),
            table::seconds(cost.seconds),
            table::seconds(cost.cpu),
            table::megabytes(cost.megabytes),
            server.take_requests().to_string(),
        ]);
    }
    Ok(())
}

/// A tenth of the objects are teams, and the others are their projects, whose number it returns.
/// Names collide, and the projects refer to each other in one long cycle.
fn fill(server: &Server, objects: usize) -> usize {
    let (teams, projects) = (objects / 10, objects - objects / 10);
    let named = |id: usize| json!({ "name": format!("Name {}", id % 50), "note": "A note." });
    for id in 1..=teams {
        server.insert("/teams", id, named(id));
    }
    for id in 1..=projects {
        let mut project: Json = named(id);
        project["team_id"] = json!(1 + id % teams);
        project["parent_id"] = json!(1 + id % projects);
        server.insert("/projects", id, project);
    }
    projects
}

fn occurrences(file: &Path, text: &str) -> Result<usize> {
    Ok(fs::read_to_string(file)?.matches(text).count())
}
