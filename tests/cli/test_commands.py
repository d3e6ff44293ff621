import json
import subprocess
import sys
import threading

import pytest

from corpuscore.client import connect
from corpuscore.errors import Unavailable
from corpuscore.shapes.entities import NewPage
from tests.support.servers import run_cli, wait_until, write_config


def test_commands_find_the_server_that_holds_the_directory(serve):
    client = serve(server={"token": "secret"})

    def run(*words):
        done = run_cli(*words, "--config", client.config)
        assert done.returncode == 0, done.stderr
        return done.stdout

    client.add_pages([NewPage("a.test/x", html="<title>\x1b[2J[bold]Hi</title>")])
    run("tags", "set", "a.test", "kind=press", "kind=ngo")
    run("rules", "add", "a.test", '{"regex": "(.*p:y)"}')
    (entity,) = json.loads(run("entities", "list", "--tag", "kind=ngo", "--json"))
    assert entity["tags"] == {"kind": ["press", "ngo"]}
    listed = run("pages", "list", "a.test")
    assert "[bold]Hi" in listed and "\x1b" not in listed
    assert "consistent" in run("check")
    failed = run_cli("pages", "list", "b.test", "--server", client.url, "--token", "secret")
    assert (failed.returncode, failed.stderr) == (
        1,
        "Error: No web entity has the prefix 'b.test'.\n",
    )


def test_a_private_server_runs_when_none_does(tmp_path):
    config = write_config(tmp_path)
    with connect(config) as client:
        client.declare_web_entity("a.test")
        assert "a.test" in run_cli("entities", "list", "--config", config).stdout
    with pytest.raises(Unavailable):
        client.get_rules()
    assert "Declared a.test" in run_cli("history", "--config", config).stdout


def test_every_command_has_help():
    script = """
import typer, sys
from corpuscore.cli.running import build
def walk(command, path):
    assert command.help, path
    for name, child in getattr(command, "commands", {}).items():
        walk(child, [*path, name])
    print(*path)
walk(typer.main.get_command(build(None)), [])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "entities list" in done.stdout.splitlines() and done.returncode == 0, done.stderr


def test_a_bad_configuration_stops_the_start(tmp_path):
    done = run_cli("serve", "--config", write_config(tmp_path, crawl={"dealy": 1}))
    assert done.returncode == 1 and "dealy" in done.stderr and "Traceback" not in done.stderr


def test_every_answered_call_survives_kill_9(serve_process):
    server, answered = serve_process(), []

    def keep_writing():
        with pytest.raises(Unavailable):
            for n in range(100_000):
                server.client.add_pages([NewPage(f"site{n}.test", ["http://hub.test/"])])
                server.client.set_status(f"site{n}.test", "IN")
                answered.append(f"site{n}.test")

    writer = threading.Thread(target=keep_writing)
    writer.start()
    wait_until(lambda: len(answered) > 30)
    server.kill()
    writer.join()
    server.start()
    assert set(answered) <= {entity.name for entity in server.client.get_web_entities("IN")}
    assert server.client.check_corpus() == []


def test_logs_as_json_and_stops_cleanly_on_sigterm(serve_process):
    server = serve_process(server={"log_format": "json"})
    server.client.declare_web_entity("a.test")
    assert server.stop() == 0
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert {"message": "declareWebEntity", "corpus": "default"}.items() <= lines[1].items()
    assert not list(server.directory.rglob("*-wal"))
