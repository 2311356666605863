"""CRM-SLIE (doi:10.1038/s41598-025-95729-w): how a student's interest moves towards a course."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.history import HABIT_BANDS, History, Places, Values
from courselight.analytics.courses.network import CourseVectors, SequenceNetwork

_NEGATIVES = 3  # drawn evenly, and as many again by popularity
_HABIT_SIZE = 4


@dataclass(frozen=True)
class Design:
    """What the paper's ablations vary."""

    size: int = 32
    length: int = 10
    position_codes: bool = True
    inner: bool = True
    hadamard: bool = True


class AttentionGatedGru(nn.Module):
    """A GRU whose update gate is the attention that a candidate pays to each step."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size, bias=False)
        self.from_step = nn.Linear(size, 2 * size)
        self.from_state = nn.Linear(size, 2 * size, bias=False)

    def forward(self, interests: Tensor, candidates: Tensor) -> Tensor:
        attention = (interests @ self.query(candidates).transpose(1, 2)).softmax(1)
        steps = self.from_step(interests)[:, :, None].unbind(1)
        state = torch.zeros_like(candidates)
        for step, gate in zip(steps, attention[..., None].unbind(1), strict=True):
            reset, proposal = step.chunk(2, -1)
            held_reset, held = self.from_state(state).chunk(2, -1)
            proposed = torch.addcmul(proposal, (reset + held_reset).sigmoid(), held).tanh()
            state = state.lerp(proposed, gate)
        return state


class CrmSlie(SequenceNetwork):
    batch, rate, most_examples = 256, 0.01, 400_000

    def __init__(self, catalogue: Catalogue, design: Design) -> None:
        super().__init__()
        self.design, self.length, size = design, design.length, design.size
        self.vectors = CourseVectors(catalogue, size)
        self.habits = nn.Embedding(2 * HABIT_BANDS, _HABIT_SIZE)
        self.codes = _position_codes(design.length, size) * design.position_codes
        self.extraction = nn.GRU(size, size, batch_first=True)
        self.evolution = AttentionGatedGru(size)
        crossed = 2 * (design.inner + design.hadamard * size)
        self.judge = nn.Sequential(
            nn.Linear(2 * size + crossed + 2 * _HABIT_SIZE, 64),
            nn.PReLU(),
            nn.Linear(64, 32),
            nn.PReLU(),
            nn.Linear(32, 1),
        )

    def forward(self, history: History, rows: Places, courses: Tensor) -> Tensor:
        """A logit for each of `courses` after the stretch of history in the same line of `rows`."""
        taken, candidates = (
            self.vectors(torch.from_numpy(history.course[rows])),
            self.vectors(courses),
        )
        interests = self.extraction(taken + self.codes[-rows.shape[1] :])[0]
        habits = self.habits(torch.from_numpy(history.habits[rows[:, -1]] + [0, HABIT_BANDS]))
        profile = habits.flatten(1)[:, None].expand(-1, courses.shape[1], -1)
        parts = [self.evolution(interests, candidates), candidates, profile]
        for summary in (taken.mean(1), interests[:, -1]):
            product = summary[:, None] * candidates
            parts += [product.sum(-1, keepdim=True)] * self.design.inner
            parts += [product] * self.design.hadamard
        logits: Tensor = self.judge(torch.cat(parts, -1))
        return logits[..., 0]

    def examples(self, history: History) -> tuple[Places, Places]:
        lasts = np.flatnonzero(history.position > 0)
        return lasts, np.minimum(history.position[lasts], self.length) + 1

    def loss(self, history: History, rows: Places) -> Tensor:
        shape = (len(rows), _NEGATIVES)
        chosen = torch.from_numpy(history.course[rows[:, -1:]])
        popular = torch.from_numpy(history.course[torch.randint(len(history.course), shape)])
        courses = torch.cat([chosen, popular, torch.randint(history.courses, shape)], 1)
        return nn.functional.binary_cross_entropy_with_logits(
            self(history, rows[:, :-1], courses), (courses == chosen).float(), reduction="sum"
        )

    @torch.no_grad()
    def scores(self, history: History, learners: Places, candidates: Places) -> Values:
        """Zero for a learner without a history."""
        logits = torch.zeros(candidates.shape)
        for places, rows in self.recent(history, learners):
            logits[places] = self(history, rows, torch.from_numpy(candidates[places]))
        return logits.numpy()


def _position_codes(length: int, size: int) -> Tensor:
    """Sines and cosines of the distance from the latest course, scaled like the course vectors."""
    angles = torch.arange(length).flip(0)[:, None] / 10_000 ** (torch.arange(0, size, 2) / size)
    return 0.2 * torch.cat([angles.sin(), angles.cos()], 1)
