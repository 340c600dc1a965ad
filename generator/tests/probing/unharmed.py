#!/usr/bin/env python3
"""Checks that no case of a conformance suite passes without the probe and fails after it.

`cargo xtask outside-checks` runs it. The suites are not in this repository, so `--cases` names one.
"""

import argparse
import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="*", help="names of the cases to run (default: all)")
parser.add_argument("--tfsmith", type=Path, required=True)
parser.add_argument("--cli", required=True)
parser.add_argument("--cases", type=Path, required=True)
parser.add_argument("--keep", type=Path, help="work in this new folder and leave it behind")
options = parser.parse_args()
tfsmith = str(options.tfsmith.resolve())
sys.path.insert(0, str(options.cases.parent))

import api  # noqa: E402
import run  # noqa: E402
import workspace  # noqa: E402


def probe(folder):
    """Probes the whole suite's API, and gives the text of the facts."""
    families = run.load(options.cases)
    (folder / "openapi.json").write_text(json.dumps(api.document(families)))
    # Each case's own values are its samples, unless tfsmith refuses them.
    samples = {f"GET {family.item}": [{**family.parents, **family.first}, family.second] for family in families}
    while True:
        config = {"name": "awkward", "spec": "openapi.json", "samples": samples}
        lines = json.dumps(config, indent=0).splitlines()
        (folder / "tfsmith.yaml").write_text("\n".join(lines))
        errors = subprocess.run([tfsmith, "spec"], cwd=folder, capture_output=True, text=True).stderr
        places = [int(line) for line in re.findall(r"tfsmith\.yaml:(\d+)", errors)]
        if not places:
            break
        for place in places:
            samples.pop(next(line.split('"')[1] for line in lines[place - 1 :: -1] if line.startswith('"GET /')), None)
    server = api.serve(families)
    server.handle_error = lambda *_: None  # many cases crash on a value that is not their own
    settings = {"AWKWARD_ENDPOINT": families[0].origin, "AWKWARD_TOKEN": api.TOKEN}
    command = [tfsmith, "probe", "--yes", "--rate", "500", "--max-requests", "100000"]
    done = subprocess.run(command, cwd=folder, env={**os.environ, **settings}, capture_output=True, text=True)
    server.shutdown()
    (folder / "probe.log").write_text(done.stdout)
    if done.returncode != 0:
        sys.exit(done.stderr)
    observed = folder / "tfsmith.observed.yaml"
    return observed.read_text() if observed.exists() else ""


def failures(folder, names):
    """Generates the provider in the folder, runs these cases on a new server, and gives each failure by name."""
    families = [family for family in run.load(options.cases) if type(family).__name__ in names]
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as lines:
        provider = workspace.GeneratedProvider(tfsmith, folder / "openapi.json", "awkward", folder)
        run.judge(options.cli, provider, families, folder)
    return {line.split()[1]: line for line in lines.getvalue().splitlines() if line.startswith("FAIL ")}


def check(folder):
    probed, plain = folder / "probed", folder / "plain"
    for each in (probed, plain):
        each.mkdir(parents=True)
    facts = probe(probed)
    # A case about which nothing was learnt gets the same resource either way.
    families = run.load(options.cases)
    names = {type(family).__name__ for family in families if f'"GET /{family.collection.split("/")[1]}' in facts}
    names &= set(options.only or names)
    failed = failures(probed, names) if names else {}
    (plain / "openapi.json").write_text((probed / "openapi.json").read_text())
    failed_anyway = failures(plain, set(failed)) if failed else {}
    harmed = [line for name, line in failed.items() if name not in failed_anyway]
    print(*harmed, f"unharmed: facts about {len(names)} of {len(families)} cases, {len(harmed)} worse for them", sep="\n")
    return int(bool(harmed))


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(check((options.keep or Path(scratch)).resolve()))
