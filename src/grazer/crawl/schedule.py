"""Which host to call next: the one with the best link, among those that have had their pause."""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import count

from grazer.crawl.hosts import Host

# A host that will not be ready within about this long does not hold the others back.
WORTH_WAITING_SECONDS = 5.0


class Schedule:
    """`best` gives the worth of a host's best link, or None if it has none.

    A link is held back while it is worth less than `patience` times the best link of a host that is
    busy or resting. Without that, every idle host would get its turn, whatever it has to offer.
    """

    def __init__(self, best: Callable[[str], float | None], *, patience: float, per_host: int) -> None:
        self._best = best
        self._patience = patience
        self._per_host = per_host
        self._order = count()
        self._ready: list[tuple[float, int, Host]] = []
        self._offers: dict[Host, float] = {}
        """For each ready host, its live entry in the heap, which is never below its true worth."""
        self._resting: dict[Host, float] = {}
        self._requests = Counter[Host]()
        self._called: dict[Host, float] = {}

    def offer(self, host: Host, priority: float = 1.0) -> None:
        """Note that the host has a link of up to this priority."""
        worth = self._worth(host, priority)
        is_free = host not in self._resting and self._requests[host] < self._per_host
        if is_free and not host.closed and worth > self._offers.get(host, -1.0):
            self._offers[host] = worth
            heapq.heappush(self._ready, (-worth, next(self._order), host))
            if len(self._ready) > 2 * len(self._offers) + 64:
                self._ready = sorted(e for e in self._ready if self._offers.get(e[2]) == -e[0])

    def choose(self, now: float) -> Host | None:
        """The host to call, or None if it is better to wait."""
        for host in [host for host, until in self._resting.items() if until <= now]:
            del self._resting[host]
            self.offer(host)
        while self._ready:
            negated, _, host = self._ready[0]
            is_live = self._offers.get(host) == -negated
            best = self._best(host.name) if is_live and not host.closed else None
            if best is not None and self._worth(host, best) >= -negated:
                return host if self._is_worth_it(-negated, now) else None
            heapq.heappop(self._ready)
            if is_live:
                del self._offers[host]
                if best is not None:
                    self.offer(host, best)
        return None

    def begin(self, host: Host, now: float, pause: float) -> None:
        """A request goes out. With several to a host, `pause` parts it from the next."""
        self._requests[host] += 1
        self._called[host] = now
        if self._requests[host] >= self._per_host:
            self._offers.pop(host, None)
        elif pause:
            self.rest(host, now + pause)

    def end(self, host: Host, now: float, pause: float) -> None:
        self._requests[host] -= 1
        if not self._requests[host]:
            del self._requests[host], self._called[host]
        self.rest(host, now + pause)

    def rest(self, host: Host, until: float) -> None:
        self._offers.pop(host, None)
        if not host.closed:
            self._resting[host] = max(until, self._resting.get(host, until))

    def seconds_to_wait(self, now: float) -> float | None:
        """Until a resting host is ready; None if no resting host has a link."""
        waits = sorted((until - now, host.name) for host, until in self._resting.items() if not host.closed)
        return next((max(0.0, wait) for wait, name in waits if self._best(name) is not None), None)

    def _worth(self, host: Host, priority: float) -> float:
        return priority * host.spread if self._patience else priority

    def _is_worth_it(self, worth: float, now: float) -> bool:
        if worth >= self._patience:
            return True
        soon = [host for host, until in self._resting.items() if until - now < WORTH_WAITING_SECONDS]
        soon += [host for host, since in self._called.items() if now - since < WORTH_WAITING_SECONDS]
        return all(
            host.closed or worth >= self._patience * self._worth(host, self._best(host.name) or 0.0)
            for host in soon
        )
