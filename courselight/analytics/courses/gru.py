"""A plain GRU that predicts the next course. It scores a whole catalogue in one product."""

import numpy as np
import torch
from torch import Tensor, nn

from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.history import History, Places, Values
from courselight.analytics.courses.network import CourseVectors, SequenceNetwork

_SAMPLED = 512  # courses to tell the right ones from, where the catalogue has more


class PlainGru(SequenceNetwork):
    length, batch, rate, most_examples = 20, 96, 0.01, 150_000

    def __init__(self, catalogue: Catalogue, size: int = 64) -> None:
        super().__init__()
        self.taken = CourseVectors(catalogue, size)
        self.offered = CourseVectors(catalogue, size)
        self.bias = nn.Parameter(torch.zeros(catalogue.size))
        self.gru = nn.GRU(size, size, batch_first=True)
        self.dropout = nn.Dropout(0.25)

    def examples(self, history: History) -> tuple[Places, Places]:
        lasts = np.flatnonzero((history.steps_back % self.length == 0) & (history.position > 0))
        return lasts, np.minimum(history.position[lasts], self.length) + 1

    def loss(self, history: History, rows: Places) -> Tensor:
        courses = torch.from_numpy(history.course[rows])
        drawn = torch.randperm(history.courses)[:_SAMPLED]
        rivals, places = torch.cat([courses.flatten(), drawn]).unique(return_inverse=True)  # type: ignore[no-untyped-call]
        places = places[: courses.numel()].view_as(courses)
        logits = self._states(courses[:, :-1]) @ self.offered(rivals).T + self.bias[rivals]
        taken = torch.zeros_like(logits).scatter_(2, places[:, :-1, None], -1e4).cumsum(1)
        return nn.functional.cross_entropy(
            (logits + taken).flatten(0, 1), places[:, 1:].flatten(), reduction="sum"
        )

    @torch.no_grad()
    def chances(self, history: History, learners: Places, allowed: np.ndarray) -> Values:
        """Of each allowed course coming next."""
        states = torch.zeros(len(learners), self.gru.hidden_size)
        for places, rows in self.recent(history, learners):
            states[places] = self._states(torch.from_numpy(history.course[rows]))[:, -1]
        logits = torch.addmm(self.bias, states, self.offered(torch.arange(history.courses)).T)
        return logits.masked_fill_(torch.from_numpy(~allowed), -1e4).softmax(1).numpy()

    def _states(self, courses: Tensor) -> Tensor:
        vectors = self.dropout(self.taken(courses))
        states: Tensor = self.dropout(self.gru(vectors)[0]) + vectors
        return states
