"""The settings of a crawl, checked before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from grazer.crawl.fetching import checked_proxy
from grazer.crawl.scope import Scope
from grazer.errors import UsageError

Strategy = Literal["focused", "perplexity", "breadth-first"]


@dataclass(frozen=True, slots=True)
class Options:
    strategy: Strategy
    max_pages: int
    max_minutes: float | None
    max_megabytes: float | None
    max_hops: int
    scope: Sequence[str]
    language: str | None
    delay: float
    timeout: float
    per_host: int
    proxy: str | None
    contact: str | None
    allow_private: bool
    refresh: bool

    def __post_init__(self) -> None:
        if self.strategy not in get_args(Strategy):
            raise UsageError(
                f"There is no strategy {self.strategy}.\nChoose from {', '.join(get_args(Strategy))}."
            )
        for name in ("max_pages", "max_minutes", "max_megabytes", "timeout", "per_host", "max_hops", "delay"):
            value, may_be_zero = getattr(self, name), name in ("max_hops", "delay")
            if value is not None and not (value > 0 or (value == 0 and may_be_zero)):
                wanted = "0 or more" if may_be_zero else "more than 0"
                raise UsageError(f"--{name.replace('_', '-')} is {value}.\nGive {wanted}.")
        Scope(self.scope)
        if self.proxy:
            checked_proxy(self.proxy)
