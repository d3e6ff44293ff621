"""`corpuscore serve`."""

import logging
import signal
import threading
from typing import Annotated

from corpuscore.cli.app import app
from corpuscore.cli.options import ConfigFile, option
from corpuscore.config import Config, load_config, overridden

logger = logging.getLogger(__name__)
Port = Annotated[int | None, option("N", "The port; 0 takes a free one.", min=0, max=65535)]


@app.command("serve")
def serve(
    config: ConfigFile = None,
    host: Annotated[str | None, option("ADDRESS", "The address to listen on.")] = None,
    port: Port = None,
) -> None:
    """Run the server: the browser UI at /, and JSON-RPC at /rpc."""
    serve_until_stopped(overridden(load_config(config), "server", host=host, port=port))


def serve_until_stopped(config: Config) -> None:
    """Until Ctrl-C or SIGTERM."""
    # Imported here, so that commands which only call a server start quickly.
    from corpuscore.api.process import tune_interpreter

    tune_interpreter()
    from corpuscore.api.monitoring import start_logging
    from corpuscore.api.serving import running

    start_logging(config.server.log_format)
    stopped = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped.set())
    with running(config) as url:
        logger.info("Serving %s at %s", config.directory, url)
        while not stopped.wait(1):  # a signal that reaches another thread does not end a wait
            pass
        logger.info("Stopping")
