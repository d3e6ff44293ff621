"""Settings for a process that is mostly a server."""

import ctypes
import gc
import os
import platform
import resource
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h
_OPEN_FILES = 10_240  # the most that macOS allows


def tune_interpreter() -> None:
    """Call it before any thread starts. It imports the server, faster than a plain import."""
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it keeps a heap for each of many threads, each at its highest size ever.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # An open corpus holds over a dozen files, and a shell's limit may be 256.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here is worth its threads
    # A call waits this long for a busy thread each time it comes back from SQLite or a socket.
    sys.setswitchinterval(0.0005)
    # Importing and indexing make many objects and no cycles.
    gc.set_threshold(50_000, 20, 100)
    from corpuscore.api.registry import all_routes

    all_routes()
    gc.freeze()
