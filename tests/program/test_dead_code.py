"""`unreachable` means that deleting is safe.

In each project exactly the symbols with "dead" in their names are unreachable. Every case has one,
so none passes by giving up."""
import re

import pytest
from daemons import ask
from project import Project
from protocol import check_result

PRIVATE = {"package.json": '{"private": true}'}
UNPUBLISHED = {"pyproject.toml": '[project]\nclassifiers = ["Private :: Do Not Upload"]\n'}
CRATE = {"Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n'}
MODULE = {"go.mod": "module demo\n"}

CASES = {
    "C: included under another condition": {
        "main.c": '#ifdef FAST\n#include "fast.c"\n#else\n#include "os/slow.c"\n#endif\n'
        "int main(void) { return start(); }\n",
        "fast.c": "static int start(void) { return 1; }\nstatic void dead(void) {}\n",
        "os/slow.c": "static int start(void) { return 2; }\n",
    },
    "C: named by attributes, macros and tables": {
        "a.c": """
        typedef int handler(int);
        static handler on_open;
        static int on_open(int x) { return x; }
        static void release(int *p) {}
        static void logged(void) {}
        static void listed(void) {}
        static void target(void) {}
        static void dead(void) {}
        static void cmd_quit(void) {}
        static void disk_init(void) {}
        #define LOG() logged()
        #define RUN(command, part) (cmd_##command(), part##_init())
        void other(void) __attribute__((alias("target")));
        __attribute__((constructor)) static void setup(void) {}
        __attribute__((used)) static void kept(void) {}
        int main(void) {
            __attribute__((cleanup(release))) int x = on_open(1);
            LOG();
            RUN(quit, disk);
        #include "table.inc"
        }
        """,
        "table.inc": "listed();\n",
    },
    "C++: called by the language": {
        "a.cpp": """
        namespace {
        struct Range { int *begin(); int *end(); void dead() {} };
        int *Range::begin() { return 0; }
        int *Range::end() { return 0; }
        struct Task : Outside { void run() {} };
        template <class T> struct Traits { static void use() {} };
        template <> struct Traits<int> { static void use() {} };
        }
        int main() { Task t; for (int x : Range()) Traits<int>::use(); }
        """
    },
    "Go: internal packages and programs": {
        **MODULE,
        "main.go": 'package main\nimport "demo/internal/p"\n'
        "func main() { println(p.New().Greet()) }\n",
        "internal/p/p.go": """
        package p
        type Greeter interface{ Greet() string }
        type Options struct{}
        type polite struct{}
        func (p *polite) Greet() string { return "hi" }
        func (p *polite) MarshalText() ([]byte, error) { return nil, nil }
        func (p *polite) DeadMethod(o Options) {}
        func New() Greeter { _ = Options{}; return &polite{} }
        func Dead() { deadHelper() }
        func deadHelper() {}
        func Pulled() {}
        """,
        "open/open.go": "package open\nfunc Offered() {}\n"
        "//go:linkname pulled demo/internal/p.Pulled\nfunc pulled()\n",
    },
    "Go: an internal type in a public interface": {
        **MODULE,
        "a.go": 'package a\nimport "demo/internal/p"\nfunc Open() *p.File { return nil }\n',
        "internal/p/p.go": """
        package p
        type File struct{ Info Info }
        type Info struct{}
        func (i Info) Of(f *File) {}
        func Dead() {}
        """,
    },
    "Go: other builds, assertions and templates": {
        **MODULE,
        "main.go": """
        package main
        type page struct{}
        type link struct{}
        func (page) flush() {}
        func (page) Home() link { return link{} }
        func (page) Next() link { return link{} }
        func (page) dead() {}
        func main() {
            open()
            render("{{.Home}}", page{})
            any(page{}).(interface{ flush() }).flush()
        }
        """,
        "open_linux.go": "package main\nfunc open() {}\n",
        "open_windows.go": "package main\nfunc open() { wide() }\nfunc wide() {}\n",
        "page.tmpl": "{{ .Next }}\n",
    },
    "Java: a module's own packages": {
        "src/module-info.java": "module m { exports api; provides api.Api with impl.Provided; }\n",
        "src/api/Api.java": "package api;\npublic class Api extends Base { void dead() {} }\n",
        "src/api/Base.java": "package api;\nclass Base { public void inherited() {} }\n",
        "src/impl/Provided.java": "package impl;\n"
        "public class Provided { public Provided() { new Cell(); } }\n",
        "src/impl/Cell.java": "package impl;\n"
        "public class Cell { public int getSize() { return 1; } public void deadToo() {} }\n",
        "src/impl/Dead.java": "package impl;\npublic class Dead {}\n",
        "src/impl/Bean.java": "package impl;\npublic class Bean { public void start() {} }\n",
        "beans.xml": '<bean class="impl.Bean"/>\n',
    },
    "Java: used by what Lombok generates": {
        "A.java": """
        import lombok.*;
        public class A {
            @Builder private A(int size) { check(size); }
            private void check(int size) { new Row().getCell().fill(); }
            @Getter private static class Row { private Cell cell; }
            private static class Cell { void fill() {} }
            @lombok.extern.java.Log private static class Dead {}
        }
        """
    },
    "Java: named by a string": {
        "A.java": """
        public class A {
            @Retry(fallbackMethod = "fallback") public void get() {}
            @Check("@a.allows(#id)") public void put() {}
            public void load() { Class.forName("A$Nested"); }
            private static class Nested {}
            private void fallback() {}
            boolean allows(int id) { return true; }
            private void dead() {}
        }
        """
    },
    "JavaScript: returned, or stored on an outside object": {
        "a.js": """
        const Pool = require("some-library");
        function pick(neg) { return neg ? function down(x) { return -x; } : function up(x) {}; }
        function setup() { Pool.prototype.open = function () {}; String.prototype.pad = () => 1; }
        function dead() {}
        setup(); console.log(pick(true)(1));
        """
    },
    "JavaScript: named expressions": {
        "a.mjs": """
        import "lib";
        const made = (function make() { return 1; })();
        (function tick() { setTimeout(tick); })();
        (function start() {}).call(made);
        new (class Once {})();
        function dead() {}
        """
    },
    "JavaScript: reached by dispatch": {
        "a.js": """
        import lib from "lib";
        class Plugin { apply() {} #dead() {} }
        class Commands { run(name) { this[name](); } _stop() {} }
        class Result { read() {} }
        class Plain { use() { this.use.bind(this); } deadToo() {} }
        lib({ plugins: [new Plugin()] });
        new Commands().run(lib.name);
        new Plain().use();
        export function make() { return new Result(); }
        """
    },
    "TypeScript: passed as another class": {
        "a.ts": """
        import "lib";
        class File { size() {} }
        class Blob { size() {} dead() {} }
        function measure(file: File) { file.size(); }
        measure(new Blob());
        """
    },
    "JavaScript: a private package": {
        "package.json": '{"private": true, "main": "dist/index.js"}',
        "src/index.ts": 'export * from "./api";\nimport { used } from "./util";\nused();\n',
        "src/api.ts": "export function offered() {}\n",
        "src/util.ts": "export function used() {}\nexport function dead() {}\n"
        "declare global { interface Window { a: 1 } }\n",
        "src/dead-card.tsx": "export function DeadCard() {}\n",
        "src/app/route.ts": "export function GET() {}\n",
        "packages/lib/package.json": "{}",
        "packages/lib/lib.ts": "export function lib() {}\n",
    },
    "JavaScript: an application's lazy and whole modules": {
        "package.json": '{"scripts": {"start": "node main.js"}}',
        "main.js": """
        import * as handlers from "./all.js";
        import { a } from "./lazy.js";
        import { b } from "./plain.js";
        handlers[process.argv[2]]();
        load(() => import("./lazy.js"));
        import(`./plugins/${process.argv[3]}.js`);
        """,
        "all.js": 'export * from "./handlers.js";\n',
        "handlers.js": "export function list() {}\n",
        "lazy.js": "export function a() {}\nexport function Page() {}\n",
        "plain.js": "export function b() {}\nexport function dead() {}\n",
        "plugins/zip.js": "export function zip() {}\n",
    },
    "JavaScript: used through its compiled twin": {
        **PRIVATE,
        "main.js": 'const { flip, Log } = require("./util");\nflip(new Log().info());\n',
        "view.ts": 'import { pad } from "./util";\nfunction dead() {}\n',
        "util.ts": "export function flip() {}\nexport function pad() {}\n"
        "export class Log { info() {} }\n",
        "util.js": "function flip() {}\nclass Log { info() {} }\n"
        "exports.flip = flip;\nexports.Log = Log;\n",
    },
    "JavaScript: used by a component that is not read": {
        **PRIVATE,
        "main.js": 'import { a } from "./util.js";\n',
        "util.js": "export function a() {}\nexport function format() { pad(); }\n"
        "function pad() {}\nexport function dead() {}\nexport default function () {}\n",
        "App.vue": '<script>import other, { format as f } from "./util.js";</script>\n',
    },
    "Python: named by a manifest or a template": {
        "pyproject.toml": '[project.scripts]\ntool = "tool:_main"\n',
        "tool.py": "def _main(): _run()\ndef _run(): pass\ndef _row(): pass\ndef _dead(): pass\n",
        "templates/a.html": "{{ _row() }}\n",
        "README.md": "`_dead()` is of no use.\n",
    },
    "Python: a project that is not published": {
        **UNPUBLISHED,
        "main.py": "import lib, util, commands\ngetattr(commands, lib.name)()\n"
        "lib.copy(util.Sink())\nutil.Plain()\nMIDDLEWARE = ['util.Guard']\n",
        "commands.py": "def run(): pass\n",
        "util.py": """
        import lib
        class Sink:
            def write(self): pass
        class Plain:
            def dead_method(self): pass
        class Guard:
            def process_view(self): pass
        class Row(lib.Model): pass
        class DeadError(ValueError): pass
        def dead(): pass
        def __getattr__(name): pass
        """,
        "gunicorn.conf.py": "def on_starting(server): pass\n",
    },
    "Python: left out of __all__": {
        "a.py": "__all__ = ['api']\ndef api(): pass\ndef helper(): pass\ndef _dead(): pass\n"
    },
    "Python: a Django site": {
        "manage.py": "import site_.util\n",
        "site_/util.py": "def dead(): pass\n",
        "site_/management/commands/sync.py": "class Command:\n    def handle(self): pass\n",
    },
    "Python: names that are put together": {
        "a.py": "def _on_open(): pass\ndef _zip_reader(): pass\ndef _dead(): pass\n"
        "def api(m, x): getattr(m, '_on_' + x), getattr(m, f'{x}_reader')\n"
    },
    "Python: a private method by its mangled name": {
        "a.py": "class Box:\n    def __peek(self): pass\n    def __dead(self): pass\n"
        "def api(): Box()._Box__peek()\n"
    },
    "Python: names that only dead code uses": {
        "a.py": "def _dead(x): x._dead_too()\ndef _dead_too(): raise Exception('_dead_too()')\n"
    },
    "Rust: a program": {
        **CRATE,
        "src/main.rs": """
        mod util;
        #[cfg(unix)] #[path = "unix.rs"] mod os;
        #[cfg(windows)] #[path = "windows/mod.rs"] mod os;
        #[derive(Parser, Deserialize)]
        struct Args {
            #[arg(value_parser = util::port)] port: u16,
            #[validate(custom(function = "util::check"))] name: String,
            #[serde(default = "util::usual")] retries: u32,
        }
        #[pymethods] impl Args { fn show(&self) {} }
        #[instrument(fields(user = user()))] fn traced() {}
        fn user() {}
        fn main() { Args::parse(); os::open(); }
        """,
        "src/util.rs": "pub fn port() {}\npub fn check() {}\npub fn usual() {}\npub fn dead() {}\n",
        "src/unix.rs": "pub fn open() {}\n",
        "src/windows/mod.rs": "pub fn open() {}\n",
    },
    "Rust: libraries": {
        "a/Cargo.toml": '[package]\nname = "a"\n',
        "a/src/lib.rs": "pub fn offered() {}\n",
        "a/src/main.rs": "pub fn dead() {}\nfn main() {}\n",
        "b/Cargo.toml": '[package]\nname = "b"\npublish = false\n',
        "b/src/lib.rs": "pub fn dead_too() {}\n#[no_mangle] pub fn exported() {}\n",
    },
}


def verdicts(project: Project) -> dict[str, str]:
    result = ask("dead-code", "--include-public", "--limit=100", cwd=project.root)
    check_result("deadCode", result)
    return {each["name"]: each["verdict"] for each in result["symbols"]}


@pytest.mark.parametrize("case", CASES)
def test_only_what_can_be_deleted_is_unreachable(project: Project, case: str) -> None:
    project.write(CASES[case])
    sources = "".join(CASES[case].values())
    expected = set(re.findall(r"[#\w]*[dD]ead\w*", sources))
    found = {name for name, verdict in verdicts(project).items() if verdict == "unreachable"}
    assert found == expected and expected


def test_a_method_that_is_called_through_its_interface_is_not_listed(project: Project) -> None:
    project.write(CASES["Go: internal packages and programs"])
    found = verdicts(project)
    assert "Greet" not in found
    assert (found["MarshalText"], found["Offered"]) == ("public", "public")


def test_every_answer_heeds_a_mention(project: Project) -> None:
    project.write({"a.py": "def _row(): pass\ndef api(): _row()\n"})
    project.commit()
    project.write({"a.py": "def _row(): pass\ndef api(): pass\n"})

    def claims() -> list[bool]:
        audit = ask("audit", "--dimensions=deadCode", cwd=project.root)
        return [
            verdicts(project)["_row"] == "unreachable",
            bool(audit["dimensions"][0]["worst"]),
            bool(ask("review", "--fail-on=error", cwd=project.root)["newlyDead"]),
            ask("file-context", "a.py", cwd=project.root)["functions"][0]["dead"],
        ]

    assert all(claims())
    project.write({"page.html": "{{ _row() }}\n"})
    assert not any(claims())


def test_mentions_and_what_was_not_searched_are_named(project: Project) -> None:
    project.write(CASES["Python: named by a manifest or a template"])
    project.write({"big.html": "x " * (5 << 20)})
    result = ask("dead-code", cwd=project.root)
    check_result("deadCode", result)
    assert {(each["name"], each["path"]) for each in result["mentions"]["places"]} == {
        ("_main", "pyproject.toml"),
        ("_row", "templates/a.html"),
    }
    assert [each["kind"] for each in result["blindSpots"]] == ["unsearched"]
