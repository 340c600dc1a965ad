"""What the scripts that record a release have in common.

Each takes three arguments: that release's program, its runtime's folder, and Terraform.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Object = dict[str, Any]
# From a method, a target and a body to a status and a body.
Api = Callable[[str, str, Object], tuple[int, Any]]

RUNTIME = "../../../../runtime"
KEPT = [
    "tfsmith.lock",
    "provider/Cargo.toml",
    "provider/provider_code_spec.json",
    "provider/src/main.rs",
    "provider/tfsmith.files",
]


def serve(api: Api) -> str:
    """Starts a server on loopback, and returns its URL."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, found = api(self.command, self.path, json.loads(sent) if sent[:1] == b"{" else {})
            body = b"" if status == 204 else json.dumps(found).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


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


class Recorder:
    """Works in a copy of a release's folder, and copies back what the release stores."""

    def __init__(self, version: str) -> None:
        if len(sys.argv) != 4:
            sys.exit(f"usage: {sys.argv[0]} TFSMITH RUNTIME TERRAFORM")
        self.tfsmith, self.runtime, self.terraform = [os.path.abspath(path) for path in sys.argv[1:]]
        self.folder = Path(__file__).resolve().parent / version
        self.scratch = tempfile.TemporaryDirectory()
        self.work = Path(self.scratch.name)
        self.environment = os.environ | {
            "CHECKPOINT_DISABLE": "1",
            "TF_CLI_CONFIG_FILE": str(self.work / "cli.tfrc"),
        }
        self.config = (self.folder / "tfsmith.yaml").read_text()
        self.module = (self.folder / "main.tf").read_text()
        shutil.copytree(self.folder, self.work, dirs_exist_ok=True)
        for name in KEPT:
            (self.work / name).unlink(missing_ok=True)

    def run(self, *words: str) -> None:
        subprocess.run(words, cwd=self.work, env=self.environment, check=True)

    def keep(self, name: str, kept_as: str = "") -> None:
        destination = self.folder / (kept_as or name)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.work / name, destination)

    def keep_json(self, name: str, value: Object) -> None:
        (self.folder / name).write_text(json.dumps(value, indent=2) + "\n")

    def generate(self, config: str, module: str) -> None:
        (self.work / "tfsmith.yaml").write_text(config.replace(RUNTIME, self.runtime))
        (self.work / "main.tf").write_text(module)
        self.run(self.tfsmith, "gen", "--accept-breaking")

    def settle(self, state: str) -> None:
        self.run(self.terraform, "apply", "-auto-approve", "-parallelism=1")
        self.run(self.terraform, "plan", "-detailed-exitcode")
        self.keep("terraform.tfstate", state)

    def record_states(self, install: Callable[[], None], imported: tuple[str, str]) -> None:
        """Applies the module before and after a rename, and keeps both states and the project."""
        earlier = re.sub(r".*# since schema version 1\n", "", self.config)
        self.generate(earlier, self.module.replace("  title ", "  name "))
        install()
        self.run(self.terraform, "import", *imported)
        self.settle("earlier.state.json")
        self.generate(self.config, self.module)
        install()
        self.settle("current.state.json")

        # Once more with the relative path, so that no kept file names this machine's.
        (self.work / "tfsmith.yaml").write_text(self.config)
        self.run(self.tfsmith, "gen")
        for name in KEPT:
            self.keep(name)
        (self.folder / "commands.txt").write_text(commands(self.tfsmith))
