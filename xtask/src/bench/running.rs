//! A release build under Terraform.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::module::Module;
use xtask::tools::TERRAFORM;

use super::measure::{self, Cost};
use super::server::Server;
use super::{Bench, api, table};

const FIELDS: &str = "name = \"n${count.index}\"\nnote = \"a note\"\nsize = count.index\nenabled = true\nowner = \"someone\"";

pub fn release_build(folder: &Path) -> Result<PathBuf> {
    xtask::run(&mut xtask::provider_cargo(
        folder,
        &["build", "--quiet", "--release"],
    ))?;
    Ok(xtask::providers_target().join("release/terraform-provider-bench"))
}

fn forty_resources(bench: &Bench) -> Result<PathBuf> {
    let folder = bench.generate_text("forty", &api::document(40))?;
    bench.prepare_to_build(&folder, serde_json::json!({}))?;
    release_build(&folder)
}

/// A module whose provider `name` is `binary`, with each of its processes measured.
pub fn module(folder: &Path, name: &str, binary: &Path, text: &str) -> Result<Module> {
    let address = format!("hashicorp/{name}");
    let module = Module::new(&TERRAFORM.get()?, folder, &address)?;
    module.use_binaries_in(folder, &address)?;
    measure::wrap(binary, folder, name)?;
    fs::write(folder.join("main.tf"), text)?;
    Ok(module)
}

struct Figures {
    /// Of validate, apply and plan.
    seconds: [f64; 3],
    provider: Vec<Cost>,
}

/// Each is a module's name, its provider's name and binary, and its text.
fn exercise(bench: &Bench, subjects: [(&str, &str, &Path, String); 3]) -> Result<Vec<Figures>> {
    let (mut modules, mut figures) = (Vec::new(), Vec::new());
    for (folder, name, binary, text) in subjects {
        let module = module(&bench.path(folder), name, binary, &text)?;
        let apply = measure::seconds(&mut module.command(&["apply", "-auto-approve"]))?;
        measure::seconds(&mut module.command(&["plan", "-detailed-exitcode"]))?;
        figures.push(Figures {
            seconds: [f64::MAX, apply, f64::MAX],
            provider: measure::costs(&module.folder.join("costs")).unwrap_or_default(),
        });
        // Measuring a process slows its start, which is most of what `validate` does.
        let wrapper = module.folder.join(format!("terraform-provider-{name}"));
        fs::remove_file(&wrapper)?;
        fs::copy(binary, wrapper)?;
        modules.push(module);
    }
    // They take turns, so that a busy moment is not one's alone.
    for (index, arguments, runs) in [
        (0, &["validate"][..], 20),
        (2, &["plan", "-detailed-exitcode"], 3),
    ] {
        for _ in 0..runs {
            for (module, figures) in modules.iter().zip(&mut figures) {
                let seconds = measure::seconds(&mut module.command(arguments))?;
                figures.seconds[index] = figures.seconds[index].min(seconds);
            }
        }
    }
    Ok(figures)
}

pub fn against_peer(bench: &Bench) -> Result<()> {
    let programs = xtask::conda::programs(&["terraform-provider-restapi=3.0.0"])?;
    let found = xtask::servers::output(
        std::process::Command::new("find")
            .arg(programs.with_file_name(""))
            .args([
                "-type",
                "f",
                "-name",
                "terraform-provider-restapi*",
                "-size",
                "+1M",
            ]),
    )?;
    let binaries = [
        forty_resources(bench)?,
        found
            .lines()
            .next()
            .context("the peer's package has no binary")?
            .into(),
    ];
    let server = Server::start(0)?;
    let url = &server.url;
    let ours = format!(
        "provider \"bench\" {{\nendpoint = {url:?}\n}}\nresource \"bench_kind1\" \"x\" {{\ncount = 1000\n{FIELDS}\n}}"
    );
    let peers = format!(
        "provider \"restapi\" {{\nuri = {url:?}\nwrite_returns_object = true\n}}\nresource \"restapi_object\" \"x\" {{\ncount = 1000\npath = \"/kind1s\"\nignore_server_additions = true\ndata = jsonencode({{\n{FIELDS}\n}})\n}}"
    );
    let floor =
        format!("resource \"terraform_data\" \"x\" {{\ncount = 1000\ninput = {{\n{FIELDS}\n}}\n}}");
    let subjects = [
        ("ours", "bench", &*binaries[0], ours),
        ("peer", "restapi", &binaries[1], peers),
        ("floor", "bench", &binaries[0], floor),
    ];
    let figures = exercise(bench, subjects)?;
    compare(&figures[0], &figures[1], &figures[2], &binaries)
}

fn compare(ours: &Figures, peer: &Figures, floor: &Figures, binaries: &[PathBuf; 2]) -> Result<()> {
    table::header(&["", "tfsmith", "Peer", "Floor", "Share of the peer"]);
    for (index, name) in ["`validate`", "`apply`", "`plan`"].into_iter().enumerate() {
        let seconds = [ours, peer, floor].map(|figures| figures.seconds[index]);
        let [ours, peer, floor] = seconds.map(table::seconds);
        let share = format!("{:.2}", seconds[0] / seconds[1]);
        table::row(&[name.to_owned(), ours, peer, floor, share]);
    }
    let cpu = [ours, peer].map(|figures| figures.provider.iter().map(|cost| cost.cpu).sum::<f64>());
    let memory = [ours, peer].map(|figures| {
        figures
            .provider
            .iter()
            .map(|cost| cost.megabytes)
            .fold(0.0, f64::max)
    });
    let size = [fs::metadata(&binaries[0])?, fs::metadata(&binaries[1])?]
        .map(|file| file.len() as f64 / 1e6);
    for (name, [ours, peer], [ours_text, peer_text]) in [
        ("The provider's CPU time", cpu, cpu.map(table::seconds)),
        (
            "The provider's peak memory",
            memory,
            memory.map(table::megabytes),
        ),
        ("The provider's size", size, size.map(table::megabytes)),
    ] {
        let share = format!("{:.3}", ours / peer);
        table::row(&[name, &ours_text, &peer_text, "", &share]);
    }
    Ok(())
}

pub fn long_lists(bench: &Bench) -> Result<()> {
    let (binary, server) = (forty_resources(bench)?, Server::start(0)?);
    let url = &server.url;
    let plan = |hundreds: usize| -> Result<(f64, f64)> {
        let rules = format!(
            "[for pair in setproduct(range({hundreds}), range(100)) : {{ port = pair[0] * 100 + pair[1] }}]"
        );
        let text = format!(
            "provider \"bench\" {{\nendpoint = {url:?}\n}}\nresource \"bench_firewall\" \"x\" {{\nrules = {rules}\n}}"
        );
        let module = module(
            &bench.path(&format!("list{hundreds}")),
            "bench",
            &binary,
            &text,
        )?;
        measure::seconds(&mut module.command(&["apply", "-auto-approve"]))?;
        fs::remove_file(module.folder.join("costs"))?;
        let whole = measure::seconds(&mut module.command(&["plan", "-detailed-exitcode"]))?;
        Ok((
            measure::costs(&module.folder.join("costs"))?
                .iter()
                .map(|cost| cost.cpu)
                .sum(),
            whole,
        ))
    };
    table::header(&["Elements", "`plan`", "The provider's CPU time"]);
    for hundreds in [5, 50] {
        let (cpu, whole) = plan(hundreds)?;
        let elements = (hundreds * 100).to_string();
        table::row(&[elements, table::seconds(whole), table::seconds(cpu)]);
    }
    Ok(())
}
