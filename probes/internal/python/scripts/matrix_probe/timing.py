"""Timing with GPU events. Call it under the exclusive lease."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

from .stage import Metric

Operation = Callable[[], object]

# Clocks take this long to rise.
WARM_SECONDS = 0.2
BURST_SECONDS = 1e-4
REST_SECONDS = 1e-2
SAMPLES = 10
# A timing whose second half is this much faster than its first shows that the clocks were still rising.
RISE = 1.02
# Twice the largest last-level cache, the 256 MB of MI300X and MI355X.
FLUSH_BYTES = 512 << 20
MOST_FLUSHES = 256


def wake(operation: Operation, seconds: float = WARM_SECONDS) -> float:
    """Raises the clocks, and returns the seconds that one iteration takes.

    Bursts alternate with rests, as in the Go suites. Unbroken work would take a large GPU to its power
    limit, and with long bursts the next cell would be timed on a chip that this one has heated.
    """
    awake, count = time.perf_counter() + seconds, 1
    while True:
        busy = _waited(operation, count)
        if busy >= BURST_SECONDS:
            time.sleep(max(0, min(max(busy, REST_SECONDS), awake - time.perf_counter())))
        if time.perf_counter() >= awake:
            return busy / count
        if busy < BURST_SECONDS:
            count *= 2


def repeat(operation: Operation, count: int) -> None:
    for _ in range(count):
        operation()


def back_to_back(operation: Operation, iterations: int, warmup: int) -> list[float]:
    """Returns the seconds for one iteration, in each of up to ten groups that follow the warm-up without a pause."""
    groups = min(SAMPLES, iterations)
    sizes = [(iterations + i) // groups for i in range(groups)]
    marks = _events(groups + 1)
    repeat(operation, warmup)
    marks[0].record()
    for size, mark in zip(sizes, marks[1:]):
        repeat(operation, size)
        mark.record()
    torch.cuda.synchronize()
    return [marks[i].elapsed_time(marks[i + 1]) / 1e3 / size for i, size in enumerate(sizes)]


def settled(operation: Operation, iterations: int, warmup: int) -> list[float]:
    """Times back to back, and again while the clocks are seen to rise, for up to WARM_SECONDS of such warm-up."""
    enough = time.perf_counter() + WARM_SECONDS
    while True:
        last = time.perf_counter() > enough
        seconds = back_to_back(operation, iterations, warmup)
        if last or not _rising(seconds):
            return seconds


def for_about(seconds: float, operation: Operation) -> list[float]:
    """Warms up, then times as many iterations as fit in seconds, and at least ten."""
    each = wake(operation)
    return settled(operation, max(SAMPLES, int(seconds / each)), warmup=3)


def cold(operation: Operation, iterations: int, flush: Operation, warm_seconds: float = WARM_SECONDS) -> list[float]:
    """Returns the GPU's own seconds for each iteration, on a flushed cache.

    The flush is repeated until it outlasts Python's launches, which so stay out of the time. An iteration
    that the GPU reached too early is timed again, since a busy CPU can slow the launches at any moment.
    """
    wake(operation, warm_seconds)
    flushing = max(min(one_by_one(flush, 2, flush)), 1e-6)
    flushes = 1
    marks: list[list[Any]] = []
    while len(marks) < iterations:
        start, end = _events(2)
        repeat(flush, flushes)
        began = time.perf_counter()
        start.record()
        operation()
        end.record()
        launching = time.perf_counter() - began
        # An operation that waits for the GPU is always caught up with, so the flushes have a limit.
        if (not marks or start.query()) and flushes < min(launching / flushing, MOST_FLUSHES):
            flushes = min(math.ceil(2 * launching / flushing), MOST_FLUSHES)
        else:
            marks.append([start, end])
    torch.cuda.synchronize()
    return [start.elapsed_time(end) / 1e3 for start, end in marks]


def one_by_one(operation: Operation, iterations: int, before: Operation) -> list[float]:
    """Returns the seconds of each iteration. Each follows a call of before, which is not timed."""
    starts, ends = _events(iterations), _events(iterations)
    for start, end in zip(starts, ends):
        before()
        start.record()
        operation()
        end.record()
    torch.cuda.synchronize()
    return [start.elapsed_time(end) / 1e3 for start, end in zip(starts, ends)]


def cache_flush(device: torch.device, small: bool, size: int = FLUSH_BYTES) -> Operation:
    """Returns an operation that pushes everything else out of the GPU's caches."""
    # A GPU with little memory has little cache too.
    size = min(size, torch.cuda.get_device_properties(0).total_memory // 16)
    return torch.empty(1024 if small else size // 8, dtype=torch.int64, device=device).zero_


def rate(name: str, params: dict[str, str], unit: str, work: float, seconds: list[float], **info: str) -> Metric:
    """Returns the metric of work per second: the median of the samples."""
    samples = [work / each if each > 0 else 0 for each in seconds]
    return Metric(name, params, unit, "higher", statistics.median(samples), samples, info)


def latency(name: str, params: dict[str, str], seconds: list[float], **info: str) -> Metric:
    """Returns the metric of microseconds per call: the median of the samples."""
    samples = [each * 1e6 for each in seconds]
    return Metric(name, params, "µs", "lower", statistics.median(samples), samples, info)


def _rising(seconds: list[float]) -> bool:
    """Compares the fastest sample of each half, because a disturbance only slows a sample."""
    half = (len(seconds) + 1) // 2
    return len(seconds) > 1 and min(seconds[:half]) > RISE * min(seconds[half:])


def _waited(operation: Operation, count: int) -> float:
    began = time.perf_counter()
    repeat(operation, count)
    torch.cuda.synchronize()
    return time.perf_counter() - began


def _events(count: int) -> list[Any]:
    return [torch.cuda.Event(enable_timing=True) for _ in range(count)]
