"""Holds the models suite's networks against torchvision's and transformers', in one run.

Each pair must have as many parameters, give the same output from the same weights, and run
within 5% of each other as the suite times them. An eager loop's rates, which depend on the CPU,
are shown beside that. It needs a GPU, torchvision and transformers.
"""

from __future__ import annotations

import statistics
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import torchvision
import transformers
from torch import nn

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "probes/internal/python/scripts"))

from matrix_probe import timing
from matrix_probe.suites.models import FULL, TOLERANCE
from matrix_probe.verify import expect_close, tensors

BATCH = 32
ROUNDS = 5
MARGIN = 0.05
ROW = "{:9} {:>11} {:>11} {:>8} {:>8} {:>6} {:>8} {:>8}  {}"


def bert() -> nn.Module:
    return transformers.BertModel(transformers.BertConfig(attn_implementation="sdpa"))


THEIRS: dict[str, Callable[[], nn.Module]] = {
    "resnet18": torchvision.models.resnet18,
    "resnet50": torchvision.models.resnet50,
    "vit": torchvision.models.vit_b_16,
    "bert128": bert,
    "bert512": bert,
}


def share_weights(ours: nn.Module, theirs: nn.Module) -> None:
    """Pairs the parameters of each shape in the order in which they are declared."""
    by_shape = defaultdict(list)
    for parameter in ours.parameters():
        by_shape[parameter.shape].append(parameter)
    for parameter in theirs.parameters():
        parameter.copy_(by_shape[parameter.shape].pop(0))


def queued(operation: timing.Operation) -> list[float]:
    """Times as the suite does: each pass is launched before the GPU reaches it."""
    return timing.cold(operation, timing.SAMPLES, timing.cache_flush(torch.device("cuda"), small=False))


def eager(operation: timing.Operation) -> list[float]:
    """Times as the suite does its plain loop, in which Python's launches count wherever the GPU waits for them."""
    return timing.back_to_back(operation, timing.SAMPLES, warmup=1)


def rates(method: Callable[[timing.Operation], list[float]], operations: list[timing.Operation]) -> list[float]:
    """Takes turns, so that a drift in the clocks falls on all alike."""
    rounds = [[statistics.median(method(each)) for each in operations] for _ in range(ROUNDS)]
    return [BATCH / statistics.median(seconds) for seconds in zip(*rounds)]


def compare(name: str) -> bool:
    with torch.device("cuda"):
        models = [FULL[name].build().eval().half(), THEIRS[name]().eval().half()]
    counts = [sum(parameter.numel() for parameter in model.parameters()) for model in models]
    share_weights(*models)
    batch = FULL[name].samples(BATCH).cuda()
    calls: list[timing.Operation] = [partial(model, batch) for model in models]
    for got, want in zip(tensors(calls[0]()), tensors(calls[1]())):
        expect_close(name, got, want, TOLERANCE)

    ours, theirs = rates(queued, calls)
    our_loop, their_loop = rates(eager, calls)
    met = counts[0] == counts[1] and abs(ours / theirs - 1) <= MARGIN
    figures = f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.3f}", f"{our_loop:.0f}", f"{their_loop:.0f}"
    print(ROW.format(name, *(f"{count:,}" for count in counts), *figures, "met" if met else "MISSED"))
    return met


def main() -> int:
    torch.set_grad_enabled(False)
    versions = (f"{library.__name__} {library.__version__}" for library in (torch, torchvision, transformers))
    print(torch.cuda.get_device_name(), *versions, sep=", ")
    print(ROW.format("", "parameters", "theirs", "items/s", "theirs", "ratio", "eager", "theirs", ""))
    met = [compare(name) for name in FULL]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
