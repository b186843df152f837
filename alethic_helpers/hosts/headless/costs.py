"""`costs.jsonl` in a session's folder: a line for each model call, finished or not. It only grows."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from alethic_helpers.sessions import files

COSTS = "costs.jsonl"


class Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens


class TaskCost(Usage):
    at: str
    task: str
    role: str
    model: str
    ending: str
    seconds: float


class Spent(NamedTuple):
    tokens: int
    cost_usd: float


def record_cost(session: Path, cost: TaskCost) -> None:
    with files.locked(session / ".lock"):
        files.append_line(session / COSTS, cost.model_dump_json())


def read_costs(session: str | Path) -> list[TaskCost]:
    """Empty for a session that ran in the chat. A torn line is passed over."""
    costs = []
    with suppress(FileNotFoundError), open(Path(session, COSTS), "rb") as lines:
        for line in lines:
            with suppress(ValueError):
                costs.append(TaskCost.model_validate_json(line))
    return costs


def spent_on(session: Path) -> Spent:
    costs = read_costs(session)
    return Spent(sum(cost.tokens for cost in costs), round(sum(cost.cost_usd for cost in costs), 6))
