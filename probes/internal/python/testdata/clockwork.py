"""Runs matrix_probe.timing against a made-up queue and clock, and prints what it reads as JSON.

A pass is 100 kernels of 20 µs. The arguments are the µs that the CPU takes to launch one, at first
and from the sixth timed pass on, and then "blocking" if each launch waits for its kernel,
or "lagging" if an event never says that it has been reached.
"""

import json
import sys
from types import SimpleNamespace


class Machine:
    def __init__(self, blocking):
        self.blocking = blocking
        self.now = self.idle_at = self.busy = 0.0

    def launch(self, cpu, gpu):
        self.now += cpu
        self.idle_at = max(self.idle_at, self.now) + gpu
        self.busy += gpu
        if self.blocking:
            self.synchronize()

    def synchronize(self):
        self.now = max(self.now, self.idle_at)

    def sleep(self, seconds):
        self.now += seconds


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


machine = Machine("blocking" in sys.argv)
at_first, later = map(float, sys.argv[1:3])
sys.modules["torch"] = SimpleNamespace(cuda=SimpleNamespace(Event=Event, synchronize=machine.synchronize))
from matrix_probe import timing  # noqa: E402

timing.time = SimpleNamespace(perf_counter=lambda: machine.now, sleep=machine.sleep)
timing.wake(one_pass)
awake = {"waking": machine.now, "busy": machine.busy}
print(json.dumps({**awake, "passes": timing.cold(one_pass, 10, lambda: machine.launch(5e-6, 120e-6), 0)}))
