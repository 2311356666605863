"""Steps 1 to 3: a CNN over weekly behaviour, whose last layer is split into concepts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from courselight.analytics.warnings.logistic import Floats
from courselight.analytics.warnings.sequences import CHANNELS, WEEKS

Sequences = NDArray[np.float32]  # learners by channels by weeks

_UNITS = 32
_EPOCHS, _LEAST_STEPS, _BATCH = 5, 100, 256
_LEARNING_RATE, _WEIGHT_DECAY = 6e-3, 0.1
_PROBE_ROWS = 20_000
_SLICE = 2048  # learners at a time, which bounds memory

torch.set_num_threads(1)  # as with LightGBM, more threads only take time from other workers


@dataclass(frozen=True)
class Decomposition:
    """Each learner's logit is `baseline`, plus their `concepts`, plus their `residual`."""

    concepts: Floats  # learners by channels
    residual: Floats
    baseline: float  # the logit of the training set's average learner


class Dnna(nn.Module):
    centre: Tensor  # the training set's mean of the last hidden layer
    concept_vectors: Tensor  # the paper's C, with a unit column for each channel

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv1d(len(CHANNELS), _UNITS, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(_UNITS, _UNITS, 3, padding=1),
            nn.ReLU(),
        )
        # Each unit pools over a memory of its own, which starts between one week and many.
        self.memory = nn.Parameter(
            -torch.logspace(0.2, -1.5, _UNITS)[:, None] * torch.arange(WEEKS)
        )
        self.head = nn.Linear(_UNITS, 1)
        self.register_buffer("centre", torch.zeros(_UNITS))
        self.register_buffer("concept_vectors", torch.zeros(_UNITS, len(CHANNELS)))

    @classmethod
    def fit(cls, sequences: Sequences, failed: Floats, *, seed: int = 0) -> Self:
        inputs, labels = torch.from_numpy(sequences), torch.tensor(failed, dtype=torch.float32)
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            network = cls()
            # A kind of activity that training never meets keeps these weights, and so has no say.
            network.convolutions[0].get_parameter("weight").data[:, ~inputs.any(dim=(0, 2))] = 0
            network._descend(inputs, labels)
            network._find_concepts(inputs[torch.randperm(len(inputs))[:_PROBE_ROWS]])
        # In single precision, a learner's logit would depend on who shares their batch.
        return network.double().requires_grad_(False)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        network = cls().double().requires_grad_(False)
        network.load_state_dict(safetensors.torch.load(content))
        return network

    def to_bytes(self) -> bytes:
        state = self.state_dict()
        return safetensors.torch.save({name: state[name].contiguous() for name in state})

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.head(self._pool(self.convolutions(inputs)))
        return logits.squeeze(1)

    def logits(self, sequences: Sequences) -> Floats:
        """Step 1."""
        return torch.cat([self(part) for part in _slices(sequences)]).numpy()

    def decompose(self, sequences: Sequences) -> Decomposition:
        """Step 2: with w = Cs + r, a concept contributes s·qᵀa and the residual rᵀa."""
        hidden = torch.cat([self._pool(self.convolutions(part)) for part in _slices(sequences)])
        hidden -= self.centre
        parts = self._concept_weights()
        return Decomposition(
            concepts=(hidden @ parts).numpy(),
            residual=(hidden @ (self.head.weight[0] - parts.sum(dim=1))).numpy(),
            baseline=self.head(self.centre).item(),
        )

    def heat_maps(self, sequences: Sequences) -> Floats:
        """Step 3: each concept's contribution, spread over the weeks by back-propagation.

        The gradient of its score at the last convolution, times that layer's activation. Learners
        by channels by weeks; the weeks sum to the contribution.
        """
        with torch.enable_grad():
            # Pooling and the head are linear, so the gradient is the same for every learner.
            layer = torch.zeros_like(self.memory, requires_grad=True)
            scores = self._pool(layer) @ self._concept_weights()
            slopes = torch.stack(
                [torch.autograd.grad(score, layer, retain_graph=True)[0] for score in scores]
            )
        maps = [
            torch.einsum("luw,cuw->lcw", self.convolutions(part) - self.centre[:, None], slopes)
            for part in _slices(sequences)
        ]
        return torch.cat(maps).numpy()

    def _pool(self, activations: Tensor) -> Tensor:
        return (activations * self.memory.softmax(dim=1)).sum(dim=-1)

    def _concept_weights(self) -> Tensor:
        """A column s·q for each concept, where s = C⁺w."""
        # Concepts that point almost the same way would get huge shares that cancel out.
        inverse: Tensor = torch.linalg.pinv(self.concept_vectors, rtol=0.1)
        shares = inverse @ self.head.weight[0]
        return self.concept_vectors * shares

    def _descend(self, inputs: Tensor, labels: Tensor) -> None:
        steps = max(_EPOCHS * len(inputs) // _BATCH, _LEAST_STEPS)
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=_WEIGHT_DECAY)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, steps)
        for _ in range(steps):
            batch = torch.randint(len(inputs), (_BATCH,))
            loss = nn.functional.binary_cross_entropy_with_logits(
                self(inputs[batch]), labels[batch]
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()

    @torch.no_grad()
    def _find_concepts(self, inputs: Tensor) -> None:
        """A concept's vector is the direction from which its channel's level is best read."""
        hidden = self._pool(self.convolutions(inputs))
        self.centre = hidden.mean(dim=0)
        hidden = (hidden - self.centre).double()
        levels = inputs.double() @ self.memory.softmax(dim=1).mean(dim=0).double()
        spread = hidden.T @ hidden
        ridge = (spread.diagonal().mean() + 1e-9) * torch.eye(_UNITS)
        probes = torch.linalg.solve(spread + ridge, hidden.T @ levels)
        self.concept_vectors = nn.functional.normalize(probes, dim=0)


def _slices(sequences: Sequences) -> Iterator[Tensor]:
    return (part.double() for part in torch.split(torch.from_numpy(sequences), _SLICE))
