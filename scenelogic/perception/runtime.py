"""ONNX networks, loaded once per process, on a GPU where onnxruntime has one."""

import os
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import onnxruntime

from scenelogic.errors import ModelError
from scenelogic.perception.cache import stamp

GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


def one_thread() -> AbstractContextManager[Any]:
    """Keep numpy's products on one thread. They are small, and on busy cores waiting for a second costs far more."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def load_network(path: Path, remedy: str) -> Any:
    """An inference session for the file. `remedy` tells the user what to do if it is damaged."""
    try:
        return _session(path, stamp(path))
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(f"{path} cannot be loaded as an ONNX network. {remedy}") from error


@lru_cache(maxsize=8)
def _session(path: Path, version: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # Worker processes share the cores out by this variable, which onnxruntime does not read itself.
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Threads that spin between runs would take the cores from the mapper and the solver.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers = [name for name in GPU_PROVIDERS if name in onnxruntime.get_available_providers()]
    # The fallback that is switched off here prints to stdout.
    return onnxruntime.InferenceSession(path, options, [*providers, "CPUExecutionProvider"], enable_fallback=False)
