"""Batches of examples, made on every core while the network learns."""

import random
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Floats = NDArray[np.float32]
ExampleWriter = Callable[[int, Floats, Floats], None]  # writes the example with a seed into its features and targets
Batch = tuple[Tensor, Tensor]
REMEMBERED = 200  # batches


def batches(
    write_example: ExampleWriter, shapes: tuple[tuple[int, ...], ...], first: int, threads: int, gpu: bool
) -> Generator[Batch, None, None]:
    """A GPU can outrun the processor. While it waits it goes over recent batches again, but not more than twice."""

    def make(number: int) -> Batch:
        features, targets = (torch.empty(shape, pin_memory=gpu) for shape in shapes)
        for slot, arrays in enumerate(zip(features.numpy(), targets.numpy(), strict=True)):
            write_example(number * len(features) + slot, *arrays)
        return features, targets

    pool, numbers, recent = ThreadPoolExecutor(threads), count(first), deque[Batch](maxlen=REMEMBERED)
    coming = deque(pool.submit(make, next(numbers)) for _ in range(threads + 2))
    try:
        while True:
            features, targets = coming.popleft().result()
            coming.append(pool.submit(make, next(numbers)))
            if not gpu:
                yield features, targets
                continue
            recent.append((features.cuda(non_blocking=True), targets.cuda(non_blocking=True)))
            yield recent[-1]
            for _ in range(2):
                if len(recent) == REMEMBERED and not any(batch.done() for batch in coming):
                    yield random.choice(recent)
            coming = deque(sorted(coming, key=lambda batch: not batch.done()))
    finally:
        pool.shutdown(cancel_futures=True)
