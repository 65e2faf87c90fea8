"""The whole-project methods: routes, deadCode, hotspots, architecture and overview."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from lsp_client import Json
from project import PROGRAM, Project
from protocol import check_result


def ask(folder: Path, files: dict[str, str], method: str, **params: object) -> Json:
    Project(folder / "tree").write(files)
    env = {**os.environ, "CODEGRAPH_LS_STORE": str(folder / "store"), "CODEGRAPH_LS_DAEMON": "0"}
    command = [PROGRAM, "call", method, json.dumps(params)]
    result = json.loads(subprocess.check_output(command, cwd=folder / "tree", env=env))
    check_result(method, result)
    return result


FLASK = """
    from flask import Blueprint, Flask
    app = Flask(__name__)
    users = Blueprint("users", __name__, url_prefix="/users")
    @users.route("/<id>", methods=["GET", "PUT"])
    def user(id): return {}.get("/no")
    app.register_blueprint(users)
    """
SERVICES = {
    "flask": ({"a.py": FLASK}, ["GET /users/<id> user", "PUT /users/<id> user"]),
    "fastapi": (
        {
            "a.py": """
        from fastapi import APIRouter, FastAPI
        items = APIRouter(prefix="/items")
        @items.post("/{id}")
        def add(id): pass
        FastAPI().include_router(items, prefix="/v1")
        """
        },
        ["POST /v1/items/{id} add"],
    ),
    "django": (
        {
            "urls.py": """
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop"))]
        """,
            "shop.py": """
        from django.urls import path
        class Cart: pass
        urlpatterns = [path("cart/", Cart.as_view())]
        """,
        },
        ["ANY /shop/cart/ Cart"],
    ),
    "express": (
        {
            "a.js": """
        const app = require("express")();
        app.use("/api", require("./b"));
        app.get("env");
        """,
            "b.js": """
        const router = require("express").Router();
        function list() {}
        router.get("/pets", list);
        module.exports = router;
        """,
        },
        ["GET /api/pets list"],
    ),
    "nest": (
        {
            "a.ts": """
        import { Controller, Get } from "@nestjs/common";
        @Controller("cats") export class Cats { @Get(":id") one() {} }
        """
        },
        ["GET /cats/:id one"],
    ),
    "go": (
        {
            "a.go": """
        package main
        import ("net/http"; "github.com/gin-gonic/gin")
        func ping() {}
        func add(g *gin.RouterGroup) { g.POST("/ping", ping) }
        func main() { add(gin.Default().Group("/v1")); http.HandleFunc("GET /up", ping) }
        """
        },
        ["POST /v1/ping ping", "GET /up ping"],
    ),
    "spring": (
        {
            "A.java": """
        import org.springframework.web.bind.annotation.*;
        @RequestMapping("/a") class A {
            @GetMapping void all() {}
            @RequestMapping(value = "/b", method = RequestMethod.PUT) void put() {}
        }
        """
        },
        ["GET /a all", "PUT /a/b put"],
    ),
    "axum": (
        {
            "main.rs": """
        use axum::{routing::get, Router};
        fn show() {}
        fn api() -> Router { Router::new().route("/a", get(show).post(show)) }
        fn main() { let app = Router::new().nest("/x", api()); }
        """
        },
        ["GET /x/a show", "POST /x/a show"],
    ),
}


@pytest.mark.parametrize("name", SERVICES)
def test_routes_have_whole_paths_and_handlers(tmp_path: Path, name: str) -> None:
    files, expected = SERVICES[name]
    found = ask(tmp_path, files, "routes")["routes"]
    assert [f"{r['method']} {r['route']} {r['handler']['name']}" for r in found] == expected


def test_clients_reach_the_route_with_their_method(tmp_path: Path) -> None:
    files = {
        "a.py": FLASK,
        "b.py": 'import requests\ndef f(i): requests.get(f"http://users/users/{i}?a=1")\n',
        "c.js": "function f(i) { fetch(`/users/${i}`, { method: 'PUT' }); fetch('/users'); }\n",
    }
    found = ask(tmp_path, files, "routes")["routes"]
    assert [[client["path"] for client in r["clients"]] for r in found] == [["b.py"], ["c.js"]]


def test_clients_reach_the_most_specific_routes(tmp_path: Path) -> None:
    reached = {
        "/": ["/"],
        "/users/me": ["/users/me"],
        "/users/7": ["/users/<id>"],
        "/users/7/a/b": ["/users/<path:rest>"],
        "/users/posts": ["/users/<id>", "/<kind>/posts"],
        "/users": [],
        "/one/two": [],
    }
    served = ["/", "/<a>/<b>", "/users/<path:rest>", "/users/<id>", "/users/me", "/<kind>/posts"]
    app = 'from flask import Flask\napp = Flask("a")\n@app.put("/users/7")\ndef put(): pass\n'
    app += "".join(f'@app.get("{path}")\ndef h{n}(): pass\n' for n, path in enumerate(served))
    clients = {f"c{n}.py": url for n, url in enumerate(reached)}
    files = {name: f'import requests\nrequests.get("{url}")\n' for name, url in clients.items()}
    found: dict[str, list[str]] = {url: [] for url in reached}
    for route in ask(tmp_path, {"a.py": app, **files}, "routes")["routes"]:
        for client in route["clients"]:
            found[clients[client["path"]]].append(route["route"])
    assert found == reached


def test_dead_code_is_apart_from_unknown_and_spared(tmp_path: Path) -> None:
    files = {
        "a.py": """
        import lib
        def _dead(): _helper()
        def _helper(): pass
        def _by_name(): pass
        def _callback(): pass
        @lib.hook
        def _hook(): pass
        def api(x): lib.run(_callback, getattr(x, "_by_name"))
        """
    }
    result = ask(tmp_path, files, "deadCode")
    assert {s["name"]: s["verdict"] for s in result["symbols"]} == {
        "_dead": "unreachable",
        "_helper": "unreachable",
        "_by_name": "unknown",
    }
    assert result["public"] == 1


def test_what_may_be_reached_another_way_is_unknown(tmp_path: Path) -> None:
    files = {
        "a.py": """
        def pick(x):
            if x:
                def f(): pass
            else:
                def f(): pass
            def g(): pass
            g = wrap(g)
            return f, g
        """,
        "a.go": "package a\ntype Sealed interface{ mark() }\n",
        "page.js": "function onLoad() {}\n",
        "b.ts": """
        interface Sized { size: number }
        class Box implements Sized { get size() { return 1; } }
        export const box: Sized = new Box();
        """,
    }
    result = ask(tmp_path, files, "deadCode")
    assert result["unreachable"] == 0
    assert {"f", "onLoad"} <= {s["name"] for s in result["symbols"]}


@pytest.mark.parametrize("method", ["hotspots", "overview"])
def test_generated_files_hold_no_hotspots(tmp_path: Path, method: str) -> None:
    code = "function f(a) { if (a) return 1; }\n"
    files = {"a.js": code, "b.min.js": code, "c.js": "// @generated\n" + code}
    assert [h["path"] for h in ask(tmp_path, files, method)["hotspots"]] == ["a.js"]


def test_the_lightest_dependency_of_a_cycle_points_upward(tmp_path: Path) -> None:
    files = {
        "app/a.py": "from core.b import low\ndef top(): low(); low()\n",
        "core/b.py": "import app.a\ndef low(): pass\n",
        'o"dd/c.py': "",
    }
    result = ask(tmp_path, files, "architecture")
    assert [(d["from"], d["upward"]) for d in result["dependencies"]] == [
        ("app", False),
        ("core", True),
    ]
    assert result["layers"][0] == ["app"]
    assert result["cycles"] == result["clusters"] == [["app", "core"]]
    drawn = ask(tmp_path, files, "architecture", aspects=["mermaid", "dot"])
    assert '"o#34;dd"' in drawn["mermaid"] and '"o&#34;dd"' in drawn["dot"]


@pytest.mark.parametrize("method", ["overview", "architecture"])
def test_entry_points_are_paged(tmp_path: Path, method: str) -> None:
    files = {f"p{n:02}.c": "int main(void) { return 0; }\n" for n in range(12)}
    pages = [ask(tmp_path, files, method, offset=offset) for offset in (0, 10)]
    assert [(len(page["entryPoints"]), page["entryPointCount"]) for page in pages] == [
        (10, 12),
        (2, 12),
    ]
    assert [entry["path"] for page in pages for entry in page["entryPoints"]] == list(files)
