"""Bad input gets its proper answer and the server lives on; every way of ending is clean."""
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from lsp_client import TIMEOUT_SECONDS, Client, Json, Starter, encode, frame, read_message, spawn
from project import Project, confine

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED = -32002, -32800

FILES = {"a.py": "def run(): pass\n"}

BAD_INPUT = {
    "no header": (b'{"jsonrpc":"2.0"}\r\n', PARSE_ERROR, "Content-Length"),
    "no length": (b"Content-Type: text\r\n\r\n{}", PARSE_ERROR, "missing"),
    "negative length": (b"Content-Length: -2\r\n\r\n{}", PARSE_ERROR, "not a number"),
    "a gigabyte": (b"Content-Length: 1073741824\r\n\r\n{", PARSE_ERROR, "limit of 33554432"),
    "overflow": (b"Content-Length: " + b"9" * 40 + b"\r\n\r\n", PARSE_ERROR, "limit"),
    "endless header": (b"x" * 200_000, PARSE_ERROR, "limit of 4096"),
    "empty": (frame(b""), PARSE_ERROR, "invalid JSON"),
    "cut short": (frame(b'{"id":1,'), PARSE_ERROR, "invalid JSON"),
    "trailing text": (frame(b"{} x"), PARSE_ERROR, "invalid JSON"),
    "trailing NUL": (frame(b"{}\0{}"), PARSE_ERROR, "invalid JSON"),
    "binary": (frame(bytes(range(128, 256))), PARSE_ERROR, "invalid JSON"),
    "deep": (frame(b"[" * 20_000 + b"]" * 20_000), PARSE_ERROR, "limit of 128"),
    "many values": (frame(b"[" + b"{}," * 1_000_000 + b"0]"), PARSE_ERROR, "limit of 1000000"),
    "number": (frame(b"42"), INVALID_REQUEST, "one object"),
    "null": (frame(b"null"), INVALID_REQUEST, "one object"),
    "batch": (frame(b"[{}]"), INVALID_REQUEST, "one object"),
    "no version": (frame(b'{"method":"x"}'), INVALID_REQUEST, "jsonrpc"),
    "no method": (encode(params={}), INVALID_REQUEST, "method"),
    "list as id": (encode(id=[], method="shutdown"), INVALID_REQUEST, "id"),
}


@pytest.mark.parametrize("case", BAD_INPUT)
def test_bad_input_is_refused_once(start: Starter, case: str) -> None:
    data, code, cause = BAD_INPUT[case]
    client = start(FILES)
    confine(client.process.pid)
    client.send(data)
    error = client.answer(None)["error"]
    assert error["code"] == code and cause in error["message"]
    assert client.outline("a.py") == ["run"]
    assert client.inbox == []


def test_an_invalid_request_is_answered_under_its_id(start: Starter) -> None:
    client = start(FILES)
    client.send(encode(id='a "name"', method=7))
    assert client.answer('a "name"')["error"]["code"] == INVALID_REQUEST


def test_headers_come_in_any_case_order_and_pieces(start: Starter) -> None:
    client = start(FILES)
    body = b'{"jsonrpc":"2.0","id":"x","method":"workspace/symbol","params":{"query":"run"}}'
    for byte in b"Content-Type: a/b\r\ncontent-length:%d\nX-Y: z\r\n\r\n%s" % (len(body), body):
        client.send(bytes([byte]))
    assert client.answer("x")["result"][0]["name"] == "run"


def test_what_needs_no_answer_gets_none(start: Starter) -> None:
    client = start(FILES)
    client.notify("no/such/notification", {})
    client.notify("$/cancelRequest", {"id": 1})
    client.notify("$/cancelRequest", "nonsense")
    client.send(encode(id=99, result=None) + encode(id=None, error={"code": 1, "message": ""}))
    assert client.outline("a.py") == ["run"]
    assert client.inbox == []


def test_an_unknown_method_is_named_without_its_escapes(start: Starter) -> None:
    error = start(FILES).refusal("no/\x1b[31msuch")
    assert error == {"code": METHOD_NOT_FOUND, "message": 'there is no method "no/such"'}


@pytest.mark.parametrize(
    "position", [None, {}, {"line": -1, "character": 0}, {"line": 0, "character": "1"}, [0, 0]]
)
def test_a_wrong_position_is_named(start: Starter, position: Json) -> None:
    client = start(FILES)
    params = {"textDocument": client.document("a.py"), "position": position}
    error = client.refusal("textDocument/hover", params)
    assert error["code"] == INVALID_PARAMS and '"position"' in error["message"]


@pytest.mark.parametrize("params", [None, [], 3, {"textDocument": {"uri": 1}, "item": []}])
def test_every_request_checks_its_parameters(start: Starter, params: Json) -> None:
    client = start(FILES)
    features = """hover definition declaration typeDefinition implementation references inlayHint
        documentHighlight documentSymbol codeLens diagnostic prepareCallHierarchy
        prepareTypeHierarchy""".split()
    others = """workspace/symbol codeLens/resolve callHierarchy/incomingCalls
        callHierarchy/outgoingCalls typeHierarchy/supertypes typeHierarchy/subtypes""".split()
    for method in [f"textDocument/{feature}" for feature in features] + others:
        assert client.refusal(method, params)["code"] == INVALID_PARAMS, method


def test_a_position_past_the_end_names_nothing(start: Starter) -> None:
    client = start(FILES)
    for line, character in [(0, 500), (500, 0), (2**40, 2**40)]:
        assert (
            client.about("hover", "a.py", position={"line": line, "character": character}) is None
        )


def test_a_wrong_notification_is_logged_and_changes_nothing(start: Starter) -> None:
    client = start(FILES)
    client.change("a.py", [])
    assert "is not open" in client.heard("window/logMessage")["message"]
    client.open("a.py")
    client.change("a.py", [{"text": "def other(): pass"}, {"range": {}, "text": ""}])
    assert "range.start" in client.heard("window/logMessage")["message"]
    assert client.outline("a.py") == ["run"]


def test_requests_keep_to_the_life_cycle(client: Client) -> None:
    assert client.refusal("workspace/symbol", {"query": ""})["code"] == NOT_INITIALIZED
    assert client.refusal("initialize", {})["code"] == INVALID_PARAMS
    client.initialize()
    assert client.refusal("initialize", {"capabilities": {}})["code"] == INVALID_REQUEST
    assert client.ask("shutdown") is None
    assert client.refusal("workspace/symbol", {"query": ""})["code"] == INVALID_REQUEST


def test_a_waiting_request_can_be_cancelled(start: Starter) -> None:
    """Both arrive in one read, behind a request that has a large file to parse."""
    client = start(FILES)
    client.open("a.py", "".join(f"def f{n}(): f{n + 1}()\n" for n in range(30_000)))
    hover = client.at("a.py", "f0")
    client.send(
        encode(id="slow", method="textDocument/hover", params=hover)
        + encode(id="next", method="textDocument/hover", params=hover)
        + encode(method="$/cancelRequest", params={"id": "next"})
    )
    assert client.answer("next")["error"]["code"] == CANCELLED
    assert client.answer("slow")["result"]


def test_exit_without_shutdown_fails(start: Starter) -> None:
    client = start(FILES)
    client.notify("exit")
    assert client.process.wait(TIMEOUT_SECONDS) == 1
    assert "shutdown" in client.errors()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, None])
def test_a_signal_or_the_end_of_input_ends_it(start: Starter, ending: int | None) -> None:
    client = start(FILES)
    client.open("a.py")
    client.heard("textDocument/publishDiagnostics")
    assert client.process.stdin
    if ending:
        client.process.send_signal(ending)
    else:
        client.process.stdin.close()
    assert (client.process.wait(TIMEOUT_SECONDS), client.errors()) == (0, "")


def session(project: Project, requests: int) -> bytes:
    opening = {"rootUri": project.uri(), "capabilities": {}}
    outline = {"textDocument": {"uri": project.uri("a.py")}}
    return encode(id=0, method="initialize", params=opening) + b"".join(
        encode(id=n + 1, method="textDocument/documentSymbol", params=outline)
        for n in range(requests)
    )


def test_input_and_output_may_be_files(project: Project, tmp_path: Path) -> None:
    project.write(FILES)
    (tmp_path / "in").write_bytes(session(project, 2000) + b"Content-Length: 9\r\n\r\n{")
    with open(tmp_path / "in") as source, open(tmp_path / "out", "w+b") as sink:
        assert spawn(stdin=source, stdout=sink, stderr=None).wait(TIMEOUT_SECONDS) == 0
        sink.seek(0)
        answers: Json = list(iter(lambda: read_message(sink), None))
    assert [answer["id"] for answer in answers] == list(range(2001))
    assert answers[-1]["result"][0]["name"] == "run"


def flood(project: Project, requests: int) -> "subprocess.Popen[bytes]":
    """Each answer is about a megabyte, far more than a pipe holds."""
    project.write({"a.py": "".join(f"{'x' * 1000}{n} = 1\n" for n in range(900))})
    server = spawn(bufsize=0)
    confine(server.pid)
    assert server.stdin
    with suppress(BrokenPipeError):
        server.stdin.write(session(project, requests))
    return server


def test_a_client_that_never_reads_is_dropped(project: Project) -> None:
    with flood(project, 100) as server:
        assert server.wait(TIMEOUT_SECONDS) == 1
        assert server.stderr and b"more than 67108864 bytes unread" in server.stderr.read()


def test_unread_answers_do_not_hold_up_a_signal(project: Project) -> None:
    with flood(project, 3) as server:
        assert server.stdout and read_message(server.stdout)["id"] == 0
        server.stdout.read(1)
        server.terminate()
        assert server.wait(TIMEOUT_SECONDS) == 0


def test_it_ends_when_nobody_is_left_to_read(project: Project) -> None:
    with flood(project, 3) as server:
        assert server.stdout
        server.stdout.close()
        assert server.wait(TIMEOUT_SECONDS) == 0
