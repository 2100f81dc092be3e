"""One stretch of a crawl: from what the folder holds, through the loop, to a commit."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from grazer.crawl.documents import read_document
from grazer.crawl.ranking import Ranking
from grazer.errors import UnreadableError
from grazer.jobs.crawl.agenda import Agenda
from grazer.jobs.crawl.crawler import Crawler
from grazer.jobs.crawl.display import live_display
from grazer.jobs.crawl.ledger import Ledger
from grazer.jobs.crawl.options import Options
from grazer.pages.reading import media_of
from grazer.store.captures import latest_capture
from grazer.store.crawls import Spent, commit_lightly
from grazer.store.folder import Folder
from grazer.store.frontier import State
from grazer.store.runs import Run
from grazer.store.visits import latest_visits
from grazer.store.warc import read_response

# How many of the frontier's best links a strategy with a memory scores afresh.
RECALLED_LINKS = 20_000


def crawl_round(
    folder: Folder, run: Run, spent: Spent, options: Options, ranking: Ranking, pages: int
) -> str:
    """Crawl until `pages` documents are stored in all, and say what ended it."""
    commit_lightly(folder)
    ledger = Ledger(folder, run, spent)
    crawler = Crawler(folder, options, ranking, ledger)
    if ranking.memory and spent.stored < pages:
        _remind(folder, ranking, crawler.agenda)
    with live_display(ledger, crawler.agenda.hosts, options.max_pages) as show:
        stopped = asyncio.run(crawler.run(pages, show))
    ledger.commit(running=False)
    crawler.agenda.frontier.requeue(State.TAKEN)
    return stopped


def _remind(folder: Folder, ranking: Ranking, agenda: Agenda) -> None:
    """A strategy's state is never stored. It is learned again from the archive, under today's topic."""
    for url in latest_visits(folder, ranking.memory):
        with suppress(UnreadableError, FileNotFoundError):
            response = read_response(capture) if (capture := latest_capture(folder, url)) else None
            if response and media_of(response.content_type, response.body) != "pdf":
                document = read_document(response)
                ranking.read(replace(document, links=agenda.frontier.waiting(document.links)), 0)
    ranking.recall(agenda.frontier.leaders(RECALLED_LINKS))
