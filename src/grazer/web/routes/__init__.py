"""The routes of each view: `api` gives its data, and `pages` sets that same data in a template."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Query, Request


async def _kb(request: Request) -> Path:
    path: Path = request.app.state.path
    return path


Kb = Annotated[Path, Depends(_kb)]
PageNumber = Annotated[int, Query(ge=1, le=10**9)]
