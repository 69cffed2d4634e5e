"""What can become of a task that was given to a worker process."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from arbiter.referee.plan import Pace

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progressed:
    """The task goes on."""

    pace: Pace


@dataclass(frozen=True)
class Returned(Generic[Result]):
    """The task has ended well."""

    result: Result


@dataclass(frozen=True)
class Raised:
    """The task has ended with an error, and its worker lives on."""

    error: Exception


@dataclass(frozen=True)
class WorkerDied:
    """The task's worker is gone."""

    cause: str
    is_restarted: bool = False
    """Whether a cluster has already begun the task again elsewhere."""
    has_kept_games: bool = True
    """Whether its transcript was saved, and so shows how far it had come."""


@dataclass(frozen=True)
class Paused:
    """The unit waits between two games, with its bots frozen, and has left its cores."""


class Request(Enum):
    """What a unit can be told while it is being played. It acts on it between two games."""

    PAUSE = auto()
    GO_ON = auto()
    STOP = auto()


TaskEvent = Progressed | Paused | Returned[Result] | Raised | WorkerDied
