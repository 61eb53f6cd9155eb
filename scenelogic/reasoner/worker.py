"""Solve in a process that can be killed, since clingo cannot interrupt grounding."""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from scenelogic.reasoner import solver

MAX_MEMORY = 4 * 1024**3
# clingo never frees its symbols, so a worker is replaced now and then.
_CHARACTERS_PER_WORKER = 6_000_000


class Overrun(Exception):
    """Solving ended at the time limit, the memory limit or an error. The message says which."""

    def __init__(self, message: str, expired: bool = False) -> None:
        super().__init__(message)
        self.expired = expired


class Worker:
    """One child process, started when first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._solved = 0
        self._lock = threading.Lock()
        atexit.register(self.close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._disown)

    def _disown(self) -> None:
        """A forked process must not talk to its parent's worker, or end it."""
        self._process, self._lock = None, threading.Lock()

    def solve(self, function: Callable[..., list[str]], texts: Sequence[str], timeout: float) -> list[str]:
        """Call one of the solver module's functions."""
        with self._lock:
            # A Ctrl-C that the caller survived has ended it too.
            if self._process and self._process.poll() is not None:
                self.close()
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            timer = threading.Timer(timeout, process.kill)
            timer.start()
            reply = b""
            try:
                with suppress(BrokenPipeError):
                    process.stdin.write(json.dumps([function.__name__, *texts]).encode() + b"\n")
                    process.stdin.flush()
                reply = process.stdout.readline()
                expired = timer.finished.wait(0 if reply else 0.05)
            finally:
                timer.cancel()
                self._solved += sum(map(len, texts))
                if not reply or self._solved > _CHARACTERS_PER_WORKER:
                    self.close()
        if not reply.endswith(b"\n"):
            limit = f"the time limit of {timeout:g} s" if expired else f"the memory limit of {MAX_MEMORY >> 30} GiB"
            raise Overrun(limit, expired)
        models: list[str] | str = json.loads(reply)
        if isinstance(models, str):
            raise Overrun(models)
        return models

    def close(self) -> None:
        self._solved = 0
        if self._process:
            self._process.kill()
            with suppress(BrokenPipeError), self._process:
                self._process = None


def _start() -> subprocess.Popen[bytes]:
    # -P keeps modules in the user's current folder from shadowing ours.
    code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import serve; serve()"
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert process.stdout
    # Starting up does not count against the time limit.
    process.stdout.readline()
    return process


def serve() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the user's own limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    print(flush=True)
    for line in sys.stdin.buffer:
        function, *texts = json.loads(line)
        try:
            reply = getattr(solver, function)(*texts)
        except RuntimeError as error:  # clingo's own; running out of memory ends the process
            reply = f"an error in clingo ({error})"
        print(json.dumps(reply), flush=True)
