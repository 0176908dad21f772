"""What a server says of a job that is running."""

from dataclasses import dataclass
from typing import Self

from ._api import Message, enum_word


@dataclass(frozen=True)
class JobStatus:
    """One of the jobs that `Client.jobs` lists."""

    id: int  # For `Client.cancel`.
    owner: str  # The name of the token that started it, if that has one.
    method: str  # "estimate", "sample" or "points".
    problem: str  # "pi" or "model", and empty for points.
    sampler: str
    device: str
    phase: str  # "checking", "compiling", "pilot", "sampling", or "sending" while it waits for its client.
    samples: int
    progress: float  # From 0 to 1.
    elapsed: float  # Seconds.

    @classmethod
    def _read(cls, job: Message) -> Self:
        return cls(
            id=job.id,
            owner=job.owner,
            method=job.method,
            problem=job.problem,
            sampler=job.sampler,
            device=job.device,
            phase=enum_word(job, "phase"),
            samples=job.samples,
            progress=job.progress,
            elapsed=job.elapsed_seconds,
        )
