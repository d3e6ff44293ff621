"""A real Dask scheduler and workers on loopback, started with the ordinary commands."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import trustme


class DaskCluster:
    def __init__(self, folder, tls=False):
        self.folder, self._processes, self._options = folder, [], []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.address = f"{'tls' if tls else 'tcp'}://127.0.0.1:{self._port}"
        self.config = {"scheduler": self.address}
        if tls:
            files = write_certificates(folder)
            self.config |= files
            self._options = [f"--{key.replace('_', '-')}={path}" for key, path in files.items()]

    def start_scheduler(self):
        return self._start("scheduler", f"--host={self.address}", "--dashboard-address=127.0.0.1:0")

    def start_worker(self, name, *options):
        # A folder of its own, to show that it needs none of the server's.
        local = f"--local-directory={self.folder / name}"
        own = (
            f"--name={name}",
            "--nthreads=1",
            "--host=127.0.0.1",
            "--dashboard-address=127.0.0.1:0",
        )
        return self._start("worker", self.address, local, *own, *options)

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard", *self._options]
        with (self.folder / "dask.log").open("ab") as log:
            process = subprocess.Popen(command, stderr=log, cwd=self.folder, process_group=0)
        self._processes.append(process)
        return process

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            kill(process)


def kill(process):
    """With its nanny's child, but not the crawler, which must end by itself."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def write_certificates(folder):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    folder.mkdir(exist_ok=True)
    files = {key: str(folder / f"{key}.pem") for key in ("tls_ca_file", "tls_cert", "tls_key")}
    authority.cert_pem.write_to_path(files["tls_ca_file"])
    certificate.cert_chain_pems[0].write_to_path(files["tls_cert"])
    certificate.private_key_pem.write_to_path(files["tls_key"])
    return files
