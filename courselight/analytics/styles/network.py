"""The paper's network, with the settings that it states."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

_WIDTH, _HIDDEN_LAYERS = 12, 3
_EPOCHS, _BATCH, _LEARNING_RATE = 30, 30, 1e-4


def train_network(
    features: NDArray[np.float64], labels: NDArray[np.bool_]
) -> Callable[[NDArray[np.float64]], NDArray[np.float64]]:
    """Four dense layers, ReLU and a sigmoid output, He uniform weights, Adam, cross-entropy."""
    random = torch.Generator().manual_seed(0)
    layers: list[nn.Module] = []
    for sizes in pairwise([features.shape[1], *[_WIDTH] * _HIDDEN_LAYERS, labels.shape[1]]):
        dense = nn.Linear(*sizes, dtype=torch.float64)
        nn.init.kaiming_uniform_(dense.weight, nonlinearity="relu", generator=random)
        nn.init.zeros_(dense.bias)
        layers += [dense, nn.ReLU()]
    network = nn.Sequential(*layers[:-1])

    inputs = torch.tensor(features)
    targets = torch.tensor(labels, dtype=torch.float64)
    optimiser = torch.optim.Adam(network.parameters(), _LEARNING_RATE, fused=True)
    for _ in range(_EPOCHS):
        for batch in torch.split(torch.randperm(len(inputs), generator=random), _BATCH):
            optimiser.zero_grad()
            logits = network(inputs[batch])
            torch.autograd.backward(
                nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])
            )
            optimiser.step()

    def predict(unseen: NDArray[np.float64]) -> NDArray[np.float64]:
        with torch.inference_mode():
            return torch.sigmoid(network(torch.from_numpy(unseen))).numpy()

    return predict
