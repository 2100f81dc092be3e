"""What to fetch next: the frontier on disk, behind the hosts' schedule and the crawl's limits."""

from collections.abc import Iterable

from grazer.crawl.hosts import Host
from grazer.crawl.ranking import Ranking
from grazer.crawl.repeats import Shapes
from grazer.crawl.schedule import Schedule
from grazer.crawl.scope import Scope
from grazer.crawl.urls import host_of, is_endless
from grazer.jobs.crawl.ledger import Ledger
from grazer.jobs.crawl.options import Options
from grazer.store.crawls import load_hosts
from grazer.store.folder import Folder
from grazer.store.frontier import Frontier, Kind, Lead, State

# What is left of the priority of a link that goes to the back of the queue.
BACK_OF_THE_QUEUE = 1e-6
# Most links lead to pages that were fetched already, and the frontier need not be asked about those.
REMEMBERED_URLS = 100_000


class Agenda:
    def __init__(self, folder: Folder, options: Options, ranking: Ranking, ledger: Ledger) -> None:
        self.frontier = Frontier(folder.db)
        self.schedule = Schedule(self.frontier.best, patience=ranking.patience, per_host=options.per_host)
        self.shapes = Shapes()
        self.hosts = {host.name: host for host in load_hosts(folder)}
        self._max_hops = options.max_hops
        self._scope = Scope(options.scope)
        self._ranking = ranking
        self._ledger = ledger
        self._taken: set[str] = set()
        self.frontier.requeue(State.TAKEN)
        for name, priority in self.frontier.best_by_host():
            self.schedule.offer(self.host(name), priority)

    def host(self, name: str) -> Host:
        return self.hosts.get(name) or self.hosts.setdefault(name, Host(name))

    def admits(self, url: str) -> bool:
        """Whether a link is worth a place in the frontier. Links out of scope are too many to record."""
        if url not in self._scope:
            return False
        if is_endless(url):
            self._ledger.skip(url[:500], "endless URL space", "too long, or one folder again and again")
            return False
        return True

    def add(self, leads: Iterable[Lead]) -> None:
        leads = [lead for lead in leads if lead.hops <= self._max_hops and lead.url not in self._taken]
        self.frontier.add(leads)
        for name in dict.fromkeys(lead.host for lead in leads):
            self.schedule.offer(self.host(name))

    def revise(self) -> None:
        if revisions := self._ranking.revisions():
            self.frontier.revise(revisions)
            for name in dict.fromkeys(host_of(url) for _, url in revisions):
                self.schedule.offer(self.host(name))

    def take(self, host: Host) -> Lead | None:
        """The host's best lead, or None if that turned out not to be worth a request now."""
        if (lead := self.frontier.take(host.name)) is None:
            return None
        if len(self._taken) > REMEMBERED_URLS:
            self._taken.clear()
        if lead.kind == Kind.LISTED and lead.hops == lead.redirects == 0:
            return lead
        shape = self.shapes.of(lead.url)
        if lead.url not in self._scope:
            self.drop(lead, "out of scope", state=State.LATER)
        elif lead.hops > self._max_hops:
            self.drop(lead, "too many hops", state=State.LATER)
        elif lead.kind == Kind.LINK and self.shapes.is_useless(shape):
            self.drop(lead, "like many useless URLs", shape.partition("#")[0], State.LATER)
        elif lead.kind != Kind.SITEMAP and lead.discount > BACK_OF_THE_QUEUE and self.shapes.is_poor(shape):
            # A listed page stays ahead of the links of its shape, which may all be dead.
            self.frontier.put_back(lead._replace(discount=BACK_OF_THE_QUEUE / (1 if lead.kind else 1000)))
            self._ranking.missed(lead.url, blamed=False)
        else:
            self._taken.add(lead.url)
            return lead
        return None

    def drop(self, lead: Lead, reason: str, detail: str = "", state: State = State.DONE) -> None:
        self._ledger.skip(lead.url, reason, detail)
        self._ledger.settle(lead.url, state)
        self._ranking.missed(lead.url, blamed=False)
