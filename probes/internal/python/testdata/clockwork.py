"""Runs matrix_probe.timing against a made-up queue and clock, and prints what it reads as JSON.

A pass is 100 kernels of 20 µs. The arguments are the µs that the CPU takes to launch one, at first
and from the sixth timed pass on, and then "blocking" if each launch waits for its kernel,
or "lagging" if an event never says that it has been reached. A GEMM is one kernel of 200 µs. With "ramping",
the GPU runs at half speed until it has worked for 41 ms with no rest.
"""

import json
import sys
from types import SimpleNamespace


class Machine:
    def __init__(self, blocking):
        self.blocking = blocking
        self.now = self.idle_at = self.busy = self.unbroken = 0.0

    def launch(self, cpu, gpu):
        if "ramping" in sys.argv and self.unbroken < 41e-3:
            gpu *= 2
        self.unbroken += gpu
        self.now += cpu
        self.idle_at = max(self.idle_at, self.now) + gpu
        self.busy += gpu
        if self.blocking:
            self.synchronize()

    def synchronize(self):
        self.now = max(self.now, self.idle_at)

    def sleep(self, seconds):
        self.now += seconds
        self.unbroken = 0.0


class Event:
    made = 0

    def __init__(self, enable_timing):
        Event.made += 1

    def record(self):
        self.at = max(machine.idle_at, machine.now)

    def query(self):
        return "lagging" not in sys.argv and self.at <= machine.now

    def elapsed_time(self, end):
        return (end.at - self.at) * 1e3


def one_pass():
    for _ in range(100):
        machine.launch((later if Event.made > 14 else at_first) * 1e-6, 20e-6)


def gemm():
    machine.launch(5e-6, 200e-6)


machine = Machine("blocking" in sys.argv)
at_first, later = map(float, sys.argv[1:3])
sys.modules["torch"] = SimpleNamespace(cuda=SimpleNamespace(Event=Event, synchronize=machine.synchronize))
from matrix_probe import timing  # noqa: E402

timing.time = SimpleNamespace(perf_counter=lambda: machine.now, sleep=machine.sleep)
passes = timing.cold(one_pass, 10, lambda: machine.launch(5e-6, 120e-6))
machine.now = machine.idle_at = machine.busy = machine.unbroken = 0.0
timing.wake(gemm)
waking, busy = machine.now, machine.busy
gemms = timing.settled(gemm, 100, 10)
print(json.dumps({"passes": passes, "waking": waking, "busy": busy, "gemms": gemms, "timing": machine.busy - busy}))
