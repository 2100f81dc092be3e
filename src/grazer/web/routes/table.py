from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from grazer.errors import UsageError
from grazer.jobs.views.table import TableView, save_table, table_view
from grazer.jobs.views.table_query import Filter, Only, TableQuery, Test
from grazer.web.downloads import SheetFormat, download
from grazer.web.rendering import render
from grazer.web.routes import Kb, PageNumber

api, pages = APIRouter(tags=["Facts"]), APIRouter()


async def _asked(
    q: Annotated[str, Query(description="Looked for in names, aliases and the columns shown.")] = "",
    column: Annotated[tuple[str, ...], Query(description="Repeat it for each attribute to show.")] = (),
    sort: Annotated[str, Query(description="An attribute; by default, the entity's name.")] = "",
    descending: bool = False,
    only: Only = "all",
    min_confidence: Annotated[float, Query(ge=0, le=1, description="Hides the values below it.")] = 0,
    where: Annotated[tuple[str, ...], Query(description="Each filter's attribute.")] = (),
    test: Annotated[tuple[Test, ...], Query(description="Each filter's test.")] = (),
    value: Annotated[tuple[str, ...], Query(description="Each filter's value, which may be empty.")] = (),
) -> TableQuery:
    if not len(where) == len(test) == len(value):
        raise UsageError("A filter is incomplete.\nGive `where`, `test` and `value` once for each.")
    filters = [each for each in map(Filter, where, test, value) if each.attribute]
    return TableQuery(q, column, sort, descending, only, min_confidence, filters)


Asked = Annotated[TableQuery, Depends(_asked)]


@api.get("/table")
def table(kb: Kb, asked: Asked, page: PageNumber = 1) -> TableView:
    """Entities by attributes, with the best value of each cell."""
    return table_view(kb, asked, page)


@api.get("/table.{format}", response_class=Response)
def download_table(kb: Kb, asked: Asked, format: SheetFormat) -> Response:
    """The same columns and rows, from all pages, as a spreadsheet."""
    return download(f"{kb.name}.{format}", lambda out: save_table(kb, asked, out))


@pages.get("/")
def show_home() -> Response:
    return RedirectResponse("/table")


@pages.get("/table")
def show_table(request: Request, asked: Asked, view: Annotated[TableView, Depends(table)]) -> Response:
    return render(request, "table.html", view=view, asked=asked, tests=get_args(Test))
