"""TPNet's network: Mixer blocks over each end's latest events, which know how near each partner is to both ends."""

import numpy as np
import torch
from torch import nn

from bench.core.arrays import Array

from . import time_code
from .event_model import Decoder, EventModel, two_layers
from .history import History, known
from .mixer import Mixer
from .training_settings import Training
from .walk_sketches import ENTRIES, ENTRY_STEPS, WalkSketches


class WalkMixer(EventModel):
    in_order = True

    def __init__(
        self,
        history: History,
        settings: Training,
        rng: np.random.Generator,
        dim: int,
        neighbours: int,
        layers: int,
        fading: float,
    ) -> None:
        super().__init__(history, settings)
        self.rng, self.neighbours, self.rate = rng, neighbours, fading / history.stream.period
        self.pair_code = two_layers(ENTRIES, 4 * ENTRIES, ENTRIES)
        # One layer in two parts, since an event's own part is the same in every pair.
        self.from_event = nn.Linear(time_code.WIDTH + history.event_width + 2 * history.node_width, 2 * dim)
        self.from_pairs, self.tokens = nn.Linear(2 * ENTRIES, 2 * dim, bias=False), nn.Linear(2 * dim, dim)
        self.mixer, self.decoder = (
            Mixer(neighbours, dim, layers),
            Decoder(2 * dim + ENTRIES, dim, settings.dropout, rng),
        )
        # Longer walks are far more, and would drown the entry that says that two nodes are the same.
        self.register_buffer("scales", torch.tensor(3 / (1 + ENTRY_STEPS) ** 1.5).float())
        self.forget()

    def forget(self) -> None:
        width = 10 * max(1, int(np.log(2 * len(self.history.stream.training))))
        self.sketches = WalkSketches(self.history, width, self.rate, self.rng.spawn(1)[0])

    def catch_up(self, stop: int) -> None:
        self.sketches.catch_up(stop)

    def forward(self, source: Array, target: Array, time: Array) -> torch.Tensor:
        history, pairs = self.history, len(time)
        ends, others, times = np.append(source, target), np.append(target, source), np.append(time, time)
        recent = history.latest(ends, times, self.neighbours)
        # The last column is the end itself, which gives the pair's own feature.
        grams = self.sketches.grams(np.column_stack([recent.partners, ends]), np.column_stack([ends, others]), times)
        nearness = self.tensor(grams).clamp_(0, 1e38).add_(1).log_().mul_(self.scales)
        ages = recent.ages.T
        # A logarithm stays below about 20, over which lower frequencies would be constant.
        code = time_code.time_code(np.log1p(ages, out=ages, where=ages > 0), decades=1)
        own = history.node_features(np.broadcast_to(known(ends, recent), ages.shape))
        partners = history.node_features(recent.partners.T)
        events = self.tensor(code, history.event_features(recent.events.T), own, partners)
        hidden = self.from_event(events) + self.from_pairs(self.pair_code(nearness[:-1]).flatten(2))
        vectors = self.mixer(self.tokens(hidden.relu_()))
        return self.decoder(vectors[:pairs], vectors[pairs:], self.pair_code(nearness[-1, :pairs, 1]))
