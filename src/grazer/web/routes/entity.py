from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from grazer.jobs.views.entity import EntityView, entity_view
from grazer.jobs.views.names import Name, suggest_names
from grazer.web.rendering import render
from grazer.web.routes import Kb, PageNumber
from grazer.web.routes.review import Done

api, pages = APIRouter(tags=["Facts"]), APIRouter()


@api.get("/entities/{name:path}")
def entity(
    kb: Kb,
    name: str,
    attribute: Annotated[str | None, Query(description="Only this one, with all its sources.")] = None,
    q: Annotated[str, Query(description="Looked for in the attributes and values.")] = "",
    page: PageNumber = 1,
) -> EntityView:
    """The facts of the entity with this id or name, with their rivals and sources."""
    return entity_view(kb, name, attribute=attribute, search=q, page=page)


@api.get("/names")
def names(kb: Kb, kind: Literal["entity", "attribute"], q: str = "") -> list[Name]:
    """A few entities or attributes whose names hold these words."""
    return suggest_names(kb, kind, q)


@pages.get("/entities/{name:path}")
def show_entity(request: Request, view: Annotated[EntityView, Depends(entity)], done: Done) -> Response:
    return render(request, "entity.html", view=view, done=done)
