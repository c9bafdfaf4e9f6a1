"""Multithreaded evaluation of an expensive element-wise function on a large array."""

import os
from collections.abc import Callable
from contextvars import copy_context
lazy from concurrent.futures import ThreadPoolExecutor

lazy import numpy as np

from pyoctave.values.types import NDArray

# Below this many elements, starting threads costs more than it saves.
MIN_PARALLEL_ELEMENT_COUNT = 200_000
_MAX_THREAD_COUNT = 8


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def apply_in_parallel(ufunc: Callable[..., NDArray], data: NDArray) -> NDArray:
    """Return `ufunc(data)`, for a `ufunc` whose result has the dtype of its argument."""
    if (
        data.size < MIN_PARALLEL_ELEMENT_COUNT
        or (thread_count := min(count_cores(), _MAX_THREAD_COUNT)) == 1
    ):
        return ufunc(data)

    flat = data.ravel("F")
    result = np.empty_like(flat)
    with ThreadPoolExecutor(thread_count) as pool:
        parts = zip(np.array_split(flat, thread_count), np.array_split(result, thread_count))
        # The context carries NumPy's error state, which a new thread would not have.
        for future in [pool.submit(copy_context().run, ufunc, *part) for part in parts]:
            future.result()
    return result.reshape(data.shape, order="F")
