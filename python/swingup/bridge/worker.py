"""Answers the requests of src/env/python/process.h, which describes them."""

import json
import os
import select
import socket
import struct
import time
from typing import Any

import numpy as np
from gymnasium import spaces

from .batches import Batch, SeparateSlots
from .description import arguments_of, describe, spaces_text
from .sources import find
from .spaces import action_maker, flattener, rebuild
from .start import Refusal

DESCRIBE, OPEN, RESET, STEP, BRISK_STEP, CLOSE = range(6)
HEADER = struct.Struct("=II")
SLOTS = 64
SPARE_STAGES = 4
SPIN_SECONDS = 200e-6


class Stage:
    """A batch, and what converts its arrays."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.source = find(request["source"])
        self.settings, self.drawn = request["settings"], request["drawn"]
        self.spaces, self.lasting = request["spaces"], request["lasting"]
        outlines = json.loads(self.spaces)
        self.flatten = flattener(outlines["observation"])
        self.actions = action_maker(outlines["action"])
        self.rows = np.empty((SLOTS, spaces.flatdim(rebuild(outlines["observation"]))))
        self.controls = len(outlines["action"]["low"])
        self.batch: Batch = SeparateSlots() if self.drawn else self.make({})

    def make(self, drawn: dict[str, float]) -> Batch:
        arguments = arguments_of(self.source, self.settings | drawn)
        if spaces_text(self.source.facts(arguments)) != self.spaces:
            raise Refusal(f"the environment has other spaces under the arguments {arguments}")
        return self.source.batch(arguments, self.flatten, self.lasting)

    def reset(self, body: bytes) -> bytes:
        table = np.frombuffer(body).reshape(-1, 2 + len(self.drawn))
        slots, seeds = table[:, :2].T.astype(np.int64).tolist()
        if isinstance(self.batch, SeparateSlots):
            for slot, values in zip(slots, table[:, 2:].tolist(), strict=True):
                self.batch.replace(slot, self.make(dict(zip(self.drawn, values, strict=True))))
        self.batch.reset(self.rows, slots, seeds)
        return self.rows[: len(slots)].tobytes()

    def step(self, body: bytes) -> bytes:
        table = np.frombuffer(body).reshape(-1, 1 + self.controls)
        slots = list(map(int, table[:, 0].tolist()))
        outcomes = self.batch.step(self.rows, slots, self.actions(table[:, 1:]))
        return struct.pack(f"={len(outcomes)}d", *outcomes) + self.rows[: len(slots)].tobytes()


def spin(channel: socket.socket) -> None:
    request, until = select.poll(), time.perf_counter() + SPIN_SECONDS
    request.register(channel, select.POLLIN)
    while not request.poll(0) and time.perf_counter() < until:
        os.sched_yield()


def serve(channel: socket.socket) -> None:
    # By the request that opened them, the latest last. Making environments can be slow.
    stages: dict[bytes, Stage] = {}
    read = open(channel.fileno(), "rb", closefd=False).read  # noqa: SIM115
    try:
        while header := read(HEADER.size):
            kind, size = HEADER.unpack(header)
            body = read(size)
            if kind == DESCRIBE:
                request = json.loads(body)
                reply = json.dumps(describe(find(request["source"]), request)).encode()
                channel.sendall(b"\0" + struct.pack("=I", len(reply)) + reply)
            elif kind == OPEN:
                key = body
                stage = stages[key] = stages.pop(key) if key in stages else Stage(json.loads(key))
            elif kind in (STEP, BRISK_STEP):
                channel.sendall(b"\0" + stage.step(body))
                if kind == BRISK_STEP:
                    spin(channel)
            elif kind == RESET:
                channel.sendall(b"\0" + stage.reset(body))
            elif stage.lasting or len(stages) > SPARE_STAGES:
                stages.pop(key if stage.lasting else next(iter(stages))).batch.close()
    finally:
        for stage in stages.values():
            stage.batch.close()
