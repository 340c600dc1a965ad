//! The commands that take each resource through its life: `probe` and `test`.

use std::fs;

use anyhow::{Result, ensure};

use super::measure::{self, Cost};
use super::server::Server;
use super::{Bench, api, table};

/// High enough that the probe's own limits are not what is measured.
const NO_LIMITS: [&str; 4] = ["--rate", "100000", "--max-requests", "1000000"];

pub fn run(bench: &Bench) -> Result<()> {
    let print = |command: &str, resources: usize, delay: u64, cost: Cost, requests: String| {
        table::row(&[
            format!("`{command}`"),
            resources.to_string(),
            format!("{delay} ms"),
            table::seconds(cost.seconds),
            table::seconds(cost.cpu),
            requests,
        ]);
    };
    table::header(&["Command", "Resources", "Delay", "Time", "CPU", "Requests"]);
    for (resources, delay) in [(20, 0), (200, 0), (20, 50)] {
        let folder = bench.generate_text("probed", &api::document(resources))?;
        let project = folder.with_file_name("");
        let server = Server::start(delay)?;
        let mut probe = bench.command(&project, &["probe", "--yes"])?;
        probe.args(NO_LIMITS).env("BENCH_ENDPOINT", &server.url);
        let (cost, output) = measure::once(&mut probe)?;
        ensure!(
            output.matches(" works ").count() >= resources - 1,
            "the probe failed: {output}"
        );
        let requests = server.take_requests().to_string();
        print("probe", resources, delay, cost, requests);
        fs::remove_dir_all(project)?;
    }
    for resources in [20, 200] {
        let folder = bench.generate_text(&format!("test{resources}"), &api::document(resources))?;
        let mut test = bench.command(&folder.with_file_name(""), &["test", "--no-gen"])?;
        let (cost, _) = measure::once(&mut test)?;
        print("test", resources, 0, cost, "not counted".into());
    }
    Ok(())
}
