"""Records what release 0.1.0 makes of the hand-written files in its folder. It compiles the hooks."""

import os
from typing import Any
from urllib.parse import parse_qs, urlsplit

from recorder import Object, Recorder, serve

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


def api(method: str, target: str, body: Object) -> tuple[int, Any]:
    found = answer(method, target, body)
    return (404, {"error": "not found"}) if found is None else (200, found)


def main() -> None:
    recorder = Recorder("0.1.0")
    target = os.environ.get("CARGO_TARGET_DIR", str(recorder.work / "target"))
    recorder.environment |= {"CARGO_TARGET_DIR": target, "DEPOT_ENDPOINT": serve(api)}
    overrides = [f'"example.com/tests/{name}" = "{target}/debug"\n' for name in ["depot", "ledger"]]
    (recorder.work / "cli.tfrc").write_text(
        "provider_installation {\ndev_overrides {\n" + "".join(overrides) + "}\n}\n"
    )
    recorder.record_states(
        install=lambda: recorder.run("cargo", "build", "--manifest-path", "provider/Cargo.toml"),
        imported=("depot_rack.found", "north/r1"),
    )
    recorder.keep_json("objects.json", OBJECTS)


if __name__ == "__main__":
    main()
