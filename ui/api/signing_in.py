"""The page on which people sign in to a desk that has accounts."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from engine.errors import FactdeskError
from storage.accounts import SESSION
from ui.api.guard import COOKIE, SIGN_IN
from ui.api.shapes import TheDesk
from ui.pages.render import render, style_sheet

routes = APIRouter(include_in_schema=False)
Field = Annotated[str, Form()]


@routes.get(SIGN_IN)
def form(check: str = "") -> Response:
    return _page(check, "", 200)


@routes.post(SIGN_IN)
def sign_in(
    desk: TheDesk, request: Request, name: Field = "", password: Field = "", check: Field = ""
) -> Response:
    try:
        token = desk.accounts.sign_in(name.strip(), password)
    except FactdeskError as error:
        return _page(check, str(error), 403)
    response = RedirectResponse(f"/?check={quote(check)}" if check else "/", 303)
    is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        COOKIE, token, int(SESSION.total_seconds()), secure=is_secure, httponly=True
    )
    return response


@routes.post("/sign-out")
def sign_out(desk: TheDesk, request: Request) -> Response:
    desk.accounts.end_token(request.cookies.get(COOKIE, ""))
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    return response


def _page(check: str, problem: str, status: int) -> Response:
    return HTMLResponse(
        render("sign_in", check=check, problem=problem, style=style_sheet()), status
    )
