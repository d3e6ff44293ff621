"""Looking at processes."""

import psutil


def is_alive(process):
    """An orphan that has ended stays a zombie where nothing reaps it, as in a container."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
