"""Records what a released tfsmith makes of the hand-written files in one folder here.

usage: record.py FOLDER TFSMITH RUNTIME TERRAFORM

TFSMITH and RUNTIME are that release's program and its runtime's folder.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

Object = dict[str, Any]

RUNTIME = "../../../../runtime"
KEPT = [
    "tfsmith.lock",
    "provider/Cargo.toml",
    "provider/provider_code_spec.json",
    "provider/src/main.rs",
    "provider/tfsmith.files",
]
OBJECTS: dict[str, Object] = {
    "/policy": {"audited": False},
    "/sites/north/shelves/r1": {"code": "r1", "height": 2, "width": 5, "aisles": ["east", "west"]},
}


def respelled(bin: Object) -> Object:
    changed = {"name": bin["name"].upper(), "grade": "dry"}
    if "tags" in bin:
        changed |= {
            "tags": bin["tags"][::-1],
            "slots": bin["slots"][::-1],
            "labels": bin["labels"] | {"origin": "server"},
            "combination": "********",
            "checkedAt": "2026-01-02T03:00:00Z",
            "lid": {"colour": "red", "locked": False},
        }
    return {key: value for key, value in bin.items() if key != "password"} | changed


def answer(method: str, target: str, body: Object) -> Any:
    url = urlsplit(target)
    bins = [held for path, held in OBJECTS.items() if path.startswith("/bins/")]
    match method, url.path:
        case "POST", "/session":
            return {"token": "a-session-token"}
        case "GET", "/bins":
            return bins if parse_qs(url.query).get("page", ["1"]) == ["1"] else []
        case "POST", "/bins":
            key = f"b{len(bins) + 1}"
            return OBJECTS.setdefault(f"/bins/{key}", respelled(body) | {"id": key})
        case "POST", "/vans":
            van = body["van"] | {"id": "v1", "status": "parked", "rest": "1h30m0s", "fuel": "?"}
            return OBJECTS.setdefault("/vans/v1", {"van": van})
        case "PUT", path:
            OBJECTS[path] = body
    return OBJECTS.get(url.path)


class Handler(BaseHTTPRequestHandler):
    def serve(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        found = answer(self.command, self.path, json.loads(sent) if sent[:1] == b"{" else {})
        body = json.dumps({"error": "not found"} if found is None else found).encode()
        self.send_response(404 if found is None else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = serve


def commands(tfsmith: str) -> str:
    """One line for each command, and for each of its arguments and flags with any choices."""

    def help_of(*words: str) -> str:
        return subprocess.check_output([tfsmith, *words, "-h"], text=True)

    lines = []
    for command in re.findall(r"^  ([a-z]+)  ", help_of(), re.M):
        if command == "help":
            continue
        lines.append(command)
        for line in help_of(command).splitlines():
            if found := re.match(r" +(?:-\w, )?(--[\w-]+(?: <\S+>)?|[<\[]\S+)(?:  |$)", line):
                choices = re.search(r"\[possible values: (.*?)\]", line)
                values = choices[1].split(", ") if choices else []
                lines.append(" ".join([command, found[1], *values]))
    return "\n".join(lines) + "\n"


def record(folder: Path, tfsmith: str, runtime: str, terraform: str, work: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    target = Path(os.environ.get("CARGO_TARGET_DIR", work / "target"))
    environment = os.environ | {
        "CARGO_TARGET_DIR": str(target),
        "CHECKPOINT_DISABLE": "1",
        "DEPOT_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "TF_CLI_CONFIG_FILE": str(work / "cli.tfrc"),
    }

    def run(*words: str) -> None:
        subprocess.run(words, cwd=work, env=environment, check=True)

    def publish(config: str, module: str) -> None:
        (work / "tfsmith.yaml").write_text(config.replace(RUNTIME, runtime))
        (work / "main.tf").write_text(module)
        run(tfsmith, "gen", "--accept-breaking")
        run("cargo", "build", "--manifest-path", "provider/Cargo.toml")

    def settle(state: str) -> None:
        run(terraform, "apply", "-auto-approve", "-parallelism=1")
        run(terraform, "plan", "-detailed-exitcode")
        shutil.copy(work / "terraform.tfstate", folder / state)

    shutil.copytree(folder, work, dirs_exist_ok=True)
    for name in KEPT:
        (work / name).unlink(missing_ok=True)
    overrides = [f'"example.com/tests/{name}" = "{target}/debug"\n' for name in ["depot", "ledger"]]
    (work / "cli.tfrc").write_text(
        "provider_installation {\ndev_overrides {\n" + "".join(overrides) + "}\n}\n"
    )
    config, module = [(folder / name).read_text() for name in ["tfsmith.yaml", "main.tf"]]

    publish(re.sub(r".*# since schema version 1\n", "", config), module.replace("  title ", "  name "))
    run(terraform, "import", "depot_rack.found", "north/r1")
    settle("earlier.state.json")
    publish(config, module)
    settle("current.state.json")

    # Once more with the relative path, so that no kept file names this machine's.
    (work / "tfsmith.yaml").write_text(config)
    run(tfsmith, "gen")
    for name in KEPT:
        shutil.copy(work / name, folder / name)
    (folder / "objects.json").write_text(json.dumps(OBJECTS, indent=2) + "\n")
    (folder / "commands.txt").write_text(commands(tfsmith))


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    fixtures, *programs = [os.path.abspath(argument) for argument in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(fixtures), programs[0], programs[1], programs[2], Path(scratch))
