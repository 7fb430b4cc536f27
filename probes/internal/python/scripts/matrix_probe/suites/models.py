"""Inference in FP16 with ResNet, ViT and BERT, checked against FP32 on the CPU."""

from __future__ import annotations

import copy
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import nn

from .. import attention, timing
from ..gpu import GPU
from ..networks.resnet import resnet
from ..networks.transformer import VOCABULARY, Attention, Bert, ViT
from ..stage import Metric, Stage, params
from ..verify import expect_close, tensors, two_kinds, use_threads
from ..worker import Timing, Worker


@dataclass
class Workload:
    build: Callable[[], nn.Module]
    dimension: str  # what size measures: "resolution" or "seq"
    size: int

    @property
    def unit(self) -> str:
        return "sequences/s" if self.dimension == "seq" else "images/s"

    def samples(self, count: int) -> torch.Tensor:
        if self.dimension == "seq":
            return torch.randint(VOCABULARY, (count, self.size))
        # Noise alone looks all the same to a network, so each image has a tint of its own.
        return (torch.randn(count, 3, self.size, self.size) + torch.randn(count, 3, 1, 1)).half()


FULL = {
    "resnet18": Workload(partial(resnet, (2, 2, 2, 2), False), "resolution", 224),
    "resnet50": Workload(partial(resnet, (3, 4, 6, 3), True), "resolution", 224),
    "vit": Workload(ViT, "resolution", 224),
    "bert128": Workload(Bert, "seq", 128),
    "bert512": Workload(Bert, "seq", 512),
}

SMALL = {
    "resnet18": Workload(partial(resnet, (2, 1), False, 8), "resolution", 35),
    "resnet50": Workload(partial(resnet, (2, 1), True, 8), "resolution", 35),
    "vit": Workload(partial(ViT, 48, 128, 2), "resolution", 48),
    "bert128": Workload(partial(Bert, 128, 2), "seq", 9),
    "bert512": Workload(partial(Bert, 128, 2), "seq", 33),
}

TOLERANCE = 3e-2
# An eager loop that is slower than this share of the GPU's rate gets a note.
KEEPS_UP = 0.8


def run(worker: Worker, gpu: GPU) -> None:
    use_threads(1 if worker.small else 4)
    workloads = SMALL if worker.small else FULL
    worker.measure({"models." + name: partial(prepare, worker, gpu, each) for name, each in workloads.items()})


def prepare(worker: Worker, gpu: GPU, workload: Workload, stage: Stage) -> Timing:
    batch = int(worker.params["models.batch"])
    worker.release()
    model, samples, kinds = workload.build().eval().half(), workload.samples(2), two_kinds(batch)
    if any(isinstance(module, Attention) for module in model.modules()):
        attention.require()
    wanted = tensors(copy.deepcopy(model).float()(samples.float() if samples.is_floating_point() else samples))

    # MIOpen compiles and tunes in this first call.
    worker.shared()
    infer = partial(model.to(gpu.device), gpu.copy(samples[kinds]))
    outputs, info = observed(model, infer)
    for got, want in zip(outputs, wanted):
        expect_close(stage.name, got, want[kinds], TOLERANCE)
    stage.verified = True

    def time() -> list[Metric]:
        shape = params(batch=batch, dtype="fp16", time="gpu", **{workload.dimension: workload.size})
        seconds = timing.cold(infer, timing.SAMPLES, timing.cache_flush(gpu.device, worker.small))
        eager = batch / statistics.median(timing.back_to_back(infer, timing.SAMPLES, warmup=1))
        metric = timing.rate(stage.name, shape, workload.unit, batch, seconds, eager=f"{eager:.6g}", **info)
        if eager < KEEPS_UP * metric.value:
            stage.note = f"a plain eager loop gave {eager / metric.value:.0%} of this rate"
        return [metric]

    return time


def observed(model: nn.Module, infer: Callable[[], object]) -> tuple[list[torch.Tensor], dict[str, str]]:
    """Runs the model once, and returns its outputs and the back end of its attention, if it has any."""
    info: dict[str, str] = {}

    def note(layer: Attention, inputs: tuple[torch.Tensor]) -> None:
        info["backend"] = attention.backend(*layer.project(*inputs))

    hooks = [layer.register_forward_pre_hook(note) for layer in model.modules() if isinstance(layer, Attention)]
    outputs = tensors(infer())
    for hook in hooks:
        hook.remove()
    return outputs, info
