"""What the two sequence networks share: course vectors, batches and the training loop."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.history import History, Places


class CourseVectors(nn.Module):
    """A course's own vector plus those of its traits, so that a new course is not a blank."""

    def __init__(self, catalogue: Catalogue, size: int) -> None:
        super().__init__()
        codes = [np.arange(catalogue.size), *catalogue.traits.values()]
        codes = codes[:1] + [column for column in codes[1:] if column.any()]
        firsts = np.cumsum([0, *(column.max() + 1 for column in codes)])
        self.codes = torch.from_numpy(np.stack(codes, axis=1) + firsts[:-1])
        self.table = nn.Parameter(torch.randn(int(firsts[-1]), size) * 0.1)

    def forward(self, courses: Tensor) -> Tensor:
        distinct, places = courses.unique(return_inverse=True)  # type: ignore[no-untyped-call]
        vectors = nn.functional.embedding(self.codes[distinct], self.table).sum(1)
        return nn.functional.embedding(places, vectors)


class SequenceNetwork(nn.Module):
    length: int  # of the history that it reads
    batch: int
    rate: float
    most_examples: int  # in a full training, however large the site

    def examples(self, history: History) -> tuple[Places, Places]:
        """The last row of each stretch to learn from, and how many rows it has."""
        raise NotImplementedError

    def loss(self, history: History, rows: Places) -> Tensor:
        raise NotImplementedError

    def learn(
        self, history: History, epochs: int, effort: float, random: np.random.Generator
    ) -> None:
        """Goes on from what it has learnt before, for the share `effort` of a full training."""
        lasts, lengths = self.examples(history)
        total = int(effort * min(epochs * len(lasts), self.most_examples))
        if not total:
            return
        batches = []
        for done in range(0, total, len(lasts)):
            drawn = random.permutation(len(lasts))[: total - done]
            alike = [rows for _, rows in stretches(lasts[drawn], lengths[drawn], self.batch)]
            batches += [alike[place] for place in random.permutation(len(alike))]
        optimiser = torch.optim.AdamW(self.parameters(), self.rate, weight_decay=0.05, fused=True)
        self.train()
        for step, rows in enumerate(batches):
            optimiser.param_groups[0]["lr"] = self.rate * min(1, 2 - 2 * step / len(batches))
            optimiser.zero_grad()
            torch.autograd.backward(self.loss(history, rows) / self.batch)
            optimiser.step()
        self.eval()

    def recent(self, history: History, learners: Places) -> Iterator[tuple[Places, Places]]:
        lengths = np.minimum(history.lengths[learners], self.length)
        return stretches(history.ends[learners] - 1, lengths, 128)


def stretches(lasts: Places, lengths: Places, batch: int) -> Iterator[tuple[Places, Places]]:
    """Batches of one length each, which need no padding: places in `lasts`, and their rows."""
    for length in np.unique(lengths[lengths > 0]):
        alike = np.flatnonzero(lengths == length)
        for places in np.array_split(alike, -(-len(alike) // batch)):
            yield places, lasts[places, None] + np.arange(1 - length, 1)
