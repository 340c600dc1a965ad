"""Records what release 0.2.0 makes of the hand-written files in its folder. It compiles nothing."""

import itertools
import subprocess
import threading
from typing import Any
from urllib.parse import urlsplit

from recorder import Object, Recorder, serve

COLLECTIONS = ["/boats", "/berths", "/flags", "/buoys"]
OBJECTS: dict[str, Object] = {
    "/boats/theirs": {"id": "theirs", "name": "Skua", "hull": "wood", "port": "home"},
    "/flags/theirs": {"id": "theirs", "name": "quarantine", "colour": "yellow"},
}
NUMBERS = itertools.count(1)
# Once `STALLS` is set, a change to a boat gets no answer, and sets `STALLED`.
STALLS, STALLED = threading.Event(), threading.Event()


def respelled(sent: Object) -> Object:
    """What the server stores of a boat's properties."""
    stored = dict(sent)
    if sent.get("note"):
        stored["note"] = sent["note"].strip()
    if sent.get("tags"):
        stored["tags"] = sorted(sent["tags"], reverse=True)
    if sent.get("password"):
        stored["password"] = "********"
    if sent.get("engines"):
        stored["engines"] = [{"power": 50} | engine for engine in sent["engines"]]
    return stored


def members(collection: str) -> list[Object]:
    return [held for path, held in OBJECTS.items() if path.rpartition("/")[0] == collection]


def create(collection: str, body: Object) -> Object:
    number = next(NUMBERS)
    made = body | {"id": f"n{number}"}
    if collection == "/boats":
        made = {"port": "home"} | respelled(made)
    if collection == "/berths":
        made["slug"] = f"berth-{number}"
    OBJECTS[f"{collection}/{made.get('slug', made['id'])}"] = made
    return made


def api(method: str, target: str, body: Object) -> tuple[int, Any]:
    path = urlsplit(target).path
    if method == "POST":
        return 201, create(path, body)
    if method == "GET" and (path in COLLECTIONS or path.endswith("/sailors")):
        return 200, members(path)
    if method == "PUT" and "/sailors/" in path:
        OBJECTS[path] = {"username": path.rpartition("/")[2]}
        return 204, None
    if path not in OBJECTS:
        is_boat = path.startswith("/boats/")
        return (400, {"error": "no such boat"}) if is_boat else (404, {"error": "not found"})
    match method:
        case "DELETE":
            del OBJECTS[path]
            return 204, None
        case "PATCH" if STALLS.is_set():
            STALLED.set()
            threading.Event().wait()
        case "PATCH":
            OBJECTS[path] |= {name: value for name, value in respelled(body).items() if name != "hull"}
        case "PUT":
            OBJECTS[path] |= body
    return 200, OBJECTS[path]


def answers() -> Object:
    """What each GET answers now."""
    sailors = [f"/boats/{boat['id']}/sailors" for boat in members("/boats")]
    return OBJECTS | {path: members(path) for path in COLLECTIONS + sailors}


def record_journal(recorder: Recorder) -> None:
    """Kills a probe that has made a boat, and keeps its journal and the objects that it left."""
    before = set(OBJECTS)
    STALLS.set()
    command = [recorder.tfsmith, "probe", "boat", "--yes"]
    with subprocess.Popen(command, cwd=recorder.work, env=recorder.environment) as probe:
        has_stalled = STALLED.wait(timeout=120)
        probe.kill()
    if not has_stalled:
        raise SystemExit("the probe changed no boat")
    recorder.keep(".tfsmith.probe.json", "journal.json")
    recorder.keep_json("journal.objects.json", {path: OBJECTS[path] for path in set(OBJECTS) - before})


def main() -> None:
    recorder = Recorder("0.2.0")
    recorder.environment |= {
        "HARBOUR_ENDPOINT": serve(api),
        "HARBOUR_TOKEN": "a-token",
        "TF_CLI_CONFIG_FILE": str(recorder.work / "provider/target/tfsmith/dev.tfrc"),
    }
    (recorder.work / "tfsmith.observed.yaml").unlink(missing_ok=True)
    recorder.run(recorder.tfsmith, "probe", "--yes")
    recorder.keep("tfsmith.observed.yaml")
    recorder.record_states(
        install=lambda: recorder.run(recorder.tfsmith, "dev", "--no-gen"),
        imported=("harbour_boat.found", "theirs"),
    )
    recorder.keep_json("objects.json", answers())
    record_journal(recorder)


if __name__ == "__main__":
    main()
