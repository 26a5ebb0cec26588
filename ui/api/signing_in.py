"""The page on which people sign in: with an account, or on a desk without any with its secret."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from engine.domain.errors import FactdeskError
from storage.accounts import SESSION
from ui.api.common import Injected
from ui.api.guard import COOKIE, SIGN_IN, admitted, admitted_owner
from ui.views.render import render, style_sheet

routes = APIRouter(include_in_schema=False)
Field = Annotated[str, Form()]
Wanted = Annotated[str, Query(alias="next")]


@routes.get(SIGN_IN)
def form(request: Request) -> Response:
    """Shows the sign-in form."""
    return _page(request, "", 200)


@routes.post(SIGN_IN)
def sign_in(
    services: Injected,
    request: Request,
    name: Field = "",
    password: Field = "",
    wanted: Wanted = "",
) -> Response:
    """Lets the browser in, or shows the form again with the reason."""
    if not request.scope["has_accounts"]:
        if services.secret.matches(password.strip()):
            return admitted_owner(request, services.secret, wanted)
        return _page(request, "That is not this desk's secret.", 403)
    try:
        token = services.accounts.sign_in(name.strip(), password)
    except FactdeskError as error:
        return _page(request, str(error), 403)
    return admitted(request, COOKIE, token, SESSION, wanted)


@routes.post("/sign-out")
def sign_out(services: Injected, request: Request) -> Response:
    """Ends the browser's session."""
    services.accounts.end_token(request.cookies.get(COOKIE, ""))
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    return response


def _page(request: Request, problem: str, status: int) -> Response:
    values = {"problem": problem, "has_accounts": request.scope["has_accounts"]}
    return HTMLResponse(render("sign_in", **values, style=style_sheet()), status)
