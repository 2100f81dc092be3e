import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.datastructures import URL
from fastapi.responses import RedirectResponse

from grazer.jobs import correct as correcting
from grazer.jobs.correct import Correction
from grazer.jobs.views.review import ReviewView, Trouble, review_view
from grazer.web.rendering import render
from grazer.web.routes import Kb, PageNumber

api, pages = APIRouter(tags=["Review"]), APIRouter()

Action = Literal["accept", "reject", "merge", "split", "undo"]

# A form may send the browser back to a path of this site, and nowhere else.
_OWN_PATH = re.compile(r"/\w")


@dataclass(frozen=True, slots=True)
class NewCorrection:
    """The arguments of `grazer correct`."""

    action: Action
    targets: tuple[str, ...] = ()
    attributes: bool = False
    note: str = ""


@api.get("/review")
def review(kb: Kb, only: Trouble = "all", attribute: str = "", page: PageNumber = 1) -> ReviewView:
    """The cells that are in conflict or in doubt, and have no verdict yet."""
    return review_view(kb, only=only, attribute=attribute, page=page)


@api.get("/corrections")
def corrections(kb: Kb) -> list[Correction]:
    """The log of corrections, oldest first."""
    return correcting.corrections(kb)


@api.post("/corrections")
def correct(kb: Kb, new: NewCorrection) -> Correction:
    """Accept, reject, merge, split or undo, as `grazer correct` does."""
    return correcting.correct(kb, new.action, *new.targets, attributes=new.attributes, note=new.note)


def _done(kb: Kb, done: int | None = None) -> Correction | None:
    """The correction that a form has just made, to be reported on the page that it came from."""
    return None if done is None else next((each for each in corrections(kb) if each.id == done), None)


Done = Annotated[Correction | None, Depends(_done)]


@pages.get("/review")
def show_review(request: Request, view: Annotated[ReviewView, Depends(review)], done: Done) -> Response:
    return render(request, "review.html", view=view, done=done)


@pages.get("/corrections")
def show_corrections(request: Request, kb: Kb, done: Done) -> Response:
    return render(request, "corrections.html", log=corrections(kb), done=done)


@pages.post("/corrections")
def submit_correction(
    kb: Kb,
    action: Annotated[Action, Form()],
    target: Annotated[tuple[str, ...], Form()] = (),
    attributes: Annotated[bool, Form()] = False,
    back: Annotated[str, Form()] = "",
) -> Response:
    done = correct(kb, NewCorrection(action, target, attributes))
    origin = URL(back if _OWN_PATH.match(back) else "/corrections")
    return RedirectResponse(origin.include_query_params(done=done.id), HTTPStatus.SEE_OTHER)
