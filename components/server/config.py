"""What the person who runs a server may set."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from ...core.base.options import SAMPLED_ROWS
from ...core.base.threads import thread_count
from ...core.reading.choices import Limits

CORES = thread_count()
LOOPBACK = ("localhost", "127.0.0.1", "::1")
USUAL_EMBEDDING = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Config:
    host: str = "127.0.0.1"
    allow_host: tuple[str, ...] = ()
    prefix: str = "/"
    cache_dir: Path = field(default_factory=lambda: user_cache_path("separatrix"))
    keep_hours: float = 24
    cache_megabytes: int = 5000
    workers: int = min(CORES, max(2, CORES // 4))
    queue_size: int = 60
    job_minutes: float = 60
    job_megabytes: int = 4000
    sample_rows: int = SAMPLED_ROWS
    embedding: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)

    @property
    def sentence_models(self) -> tuple[str, ...]:
        """Those that visitors may use. A shared server has none unless its owner names them."""
        if self.embedding:
            return tuple(model for model in self.embedding if model != "none")
        is_private = self.host in LOOPBACK and not self.allow_host and self.prefix == "/"
        return (USUAL_EMBEDDING,) if is_private else ()

    @property
    def threads_per_job(self) -> int:
        # Matrix kernels spin while they wait, so more threads than cores is far slower than fewer.
        return max(1, CORES // self.workers)
