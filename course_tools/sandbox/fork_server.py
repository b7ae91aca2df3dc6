"""Runs inside bubblewrap: imports everything once, then forks a fresh worker on request.

Each request comes with a socket, which becomes the worker's pipes. When the grader hangs up, the
worker is killed, with every process that it started.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from . import namespaces, worker

_NOBODY = 65534


def main() -> None:
    if os.getuid() == 0:
        # Root is exempt from the limit on processes.
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
    worker.prepare()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    grader = socket.socket(fileno=0)
    while True:
        message, channels, *_ = socket.recv_fds(grader, 4096, 1)
        if not message:
            return
        preload, scratch_mb = json.loads(message)
        for name in preload:
            with suppress(ImportError):
                import_module(name)
        gc.freeze()
        _fork(_supervise, channels[0], scratch_mb)
        os.close(channels[0])


def _fork(job: Callable[..., None], *arguments: int) -> int:
    if child := os.fork():
        return child
    try:
        job(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _supervise(channel: int, scratch_mb: int) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # This replaces the server's own socket, which no submission may reach.
    os.dup2(channel, 0)
    os.dup2(channel, 1)
    namespaces.enter_new()
    first = _fork(_be_first_process, scratch_mb)
    events = select.poll()
    events.register(channel, select.POLLRDHUP)
    events.register(os.pidfd_open(first), select.POLLIN)
    events.poll()
    # When process 1 dies, Linux kills the rest of its tree.
    os.kill(first, signal.SIGKILL)
    os.waitpid(first, 0)


def _be_first_process(scratch_mb: int) -> None:
    os.setsid()
    namespaces.hide_other_processes()
    scratch = sys.argv[1]
    for folder in (scratch, "/dev/shm"):
        namespaces.mount_empty(folder, scratch_mb)
    os.mkdir(f"{scratch}/work")
    os.chdir(f"{scratch}/work")
    namespaces.drop_capabilities()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    child = _fork(worker.serve)
    while os.wait()[0] != child:
        pass


if __name__ == "__main__":
    main()
