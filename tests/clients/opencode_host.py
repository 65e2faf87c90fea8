"""Real OpenCode, 1 or 2, in a scratch home and with a scripted model as its only provider.

opencode/needs.sh installs both, and names their folders in OPENCODE_1_BIN and OPENCODE_2_BIN.
"""
import json
import os
import secrets
import subprocess
from base64 import b64encode
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Callable, Iterator
from urllib.parse import urlsplit

from lsp_client import Json
from project import PROGRAM, Project
from scripted_model import ScriptedModel

CONTEXT_TOKENS = 100_000

# Only there to end a test that hangs.
TIMEOUT_SECONDS = 300

# Whatever would reach for the network, or for the files of other agents.
SWITCHED_OFF = (
    "AUTOUPDATE MODELS_FETCH FREE_MODELS LSP_DOWNLOAD DEFAULT_PLUGINS CLAUDE_CODE EXTERNAL_SKILLS"
).split()


class OpenCode:
    """It lives in $HOME, which the tests' `private_home` makes a scratch folder."""

    def __init__(self, version: int, project: Project, model: ScriptedModel) -> None:
        self.version, self.project, self.model = version, project, model
        self.bin = Path(os.environ[f"OPENCODE_{version}_BIN"])
        self.configure()

    def configure(self, **entries: Json) -> None:
        """Writes the user's configuration: the scripted model, and these entries."""
        model = {"tool_call": True, "limit": {"context": CONTEXT_TOKENS, "output": 4000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": self.model.url, "apiKey": "unused"},
            # For a model named as OpenAI's are, OpenCode offers `apply_patch` in place of `edit`.
            "models": {"m": model, "gpt-5": model},
        }
        config = {
            "autoupdate": False,
            "share": "disabled",
            "snapshot": False,
            "enabled_providers": ["mock"],
            "model": "mock/m",
            "small_model": "mock/m",
            "provider": {"mock": provider},
        }
        path = Path.home() / ".config/opencode/opencode.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(config | entries))

    def environment(self) -> dict[str, str]:
        """With this `opencode`, and the built `codegraph-ls`, first on the PATH."""
        return {
            **os.environ,
            **{f"OPENCODE_DISABLE_{name}": "1" for name in SWITCHED_OFF},
            "npm_config_offline": "true",
            "PATH": f"{self.bin}:{Path(PROGRAM).parent}:{os.environ['PATH']}",
            "PWD": str(self.project.root),
        }

    def run(self, *args: str, **environment: str) -> "subprocess.CompletedProcess[str]":
        """`opencode run ARGS`, to its end."""
        # Otherwise version 2 leaves a service running.
        alone = ["--standalone"] if self.version == 2 else []
        done = subprocess.run(
            [self.bin / "opencode", "run", *alone, *args],
            cwd=self.project.root,
            env=self.environment() | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def run_command(self, name: str, *words: str, **environment: str) -> None:
        """A slash command in a new conversation, to its end. Version 2's `run` calls none."""
        if self.version == 1:
            self.run("--command", name, *words, **environment)
            return
        with self._serving(environment) as post:
            session = post("session", {"location": {"directory": str(self.project.root)}})["data"]
            post(f"session/{session['id']}/command", {"name": name, "text": " ".join(words)})
            post(f"experimental/session/{session['id']}/wait", {})

    @contextmanager
    def _serving(self, environment: dict[str, str]) -> Iterator[Callable[[str, Json], Json]]:
        """Version 2's server, on loopback. Gives a function that posts to its API."""
        password = secrets.token_hex()
        headers = {
            "Authorization": f"Basic {b64encode(f'opencode:{password}'.encode()).decode()}",
            "Content-Type": "application/json",
        }
        # With --stdio it prints its address, and ends when its input does.
        with subprocess.Popen(
            [self.bin / "opencode", "serve", "--stdio", "--hostname", "127.0.0.1", "--port", "0"],
            cwd=self.project.root,
            env=self.environment() | environment | {"OPENCODE_PASSWORD": password},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as server:
            address = urlsplit(json.loads(server.stdout.readline())["url"]).netloc

            def post(path: str, body: Json) -> Json:
                with closing(HTTPConnection(address, timeout=TIMEOUT_SECONDS)) as connection:
                    connection.request("POST", f"/api/{path}", json.dumps(body), headers)
                    response = connection.getresponse()
                    answer = response.read()
                assert response.status < 300, answer
                return json.loads(answer or "null")

            yield post
            server.communicate(timeout=TIMEOUT_SECONDS)
