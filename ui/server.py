"""Puts the pages together and serves them."""

import logging
import os
import signal
import socket
import sys
import tempfile
import webbrowser
from pathlib import Path
from threading import Thread

import gradio as gr
import uvicorn
from fastapi import FastAPI

from engine.domain.errors import FactdeskError
from engine.domain.hosts import is_loopback
from engine.ingest.files import MAX_FILE_BYTES
from ui.api.app import build_api
from ui.pages.panel import caller, listen, panel, script
from ui.pages.startup import Startup
from ui.pages.tabs.check import check_tab
from ui.pages.tabs.history import history_tab
from ui.pages.tabs.library import library_tab
from ui.pages.tabs.model import model_tab
from ui.pages.tabs.sheet import sheet_tab
from ui.pages.tabs.sources import sources_tab
from ui.pages.tabs.stories import stories_tab
from ui.services.bundle import Services
from ui.views.render import STORY_STYLE, STYLE, render

USUAL_PORT = 7860
UPLOADS_KEPT_SECONDS = 3600
HEAD_SCRIPTS = "address.js", "offline.js", "paste.js"


def build_page(services: Services, startup: Startup) -> gr.Blocks:
    """Builds the page with all its tabs."""
    sweeping = UPLOADS_KEPT_SECONDS // 4, UPLOADS_KEPT_SECONDS
    page = gr.Blocks(
        title="factdesk", analytics_enabled=False, fill_width=True, delete_cache=sweeping
    )
    with page:
        masthead = panel(render("masthead", person=None))
        startup.banner(page)
        with gr.Tabs(overflow_behavior="wrap"):
            with _tab("Stories") as tab:
                stories_tab(services, page, tab)
            with _tab("Check") as tab:
                check_tab(services, page, tab)
            with _tab("Sheet") as tab:
                sheet_tab(services, tab)
            with _tab("Library") as tab:
                library_tab(services, tab)
            with _tab("History") as tab:
                history_tab(services, tab)
            with _tab("Model") as tab:
                model_tab(services, tab)
            with _tab("Sources") as tab:
                sources_tab(services, tab)

        def greet(request: gr.Request) -> str:
            return render("masthead", person=caller(request))

        listen([page.load], greet, None, masthead)
        page.load(None, js="() => factdesk.showTab()")
    return page


def _tab(label: str) -> gr.Tab:
    """A tab that the address names while it is open."""
    tab = gr.Tab(label, id=label.lower())
    tab.select(None, js=f"() => factdesk.enter('{tab.id}')")
    return tab


def build_app(services: Services, startup: Startup, *, is_exposed: bool) -> FastAPI:
    """Builds the API, with the page mounted on it behind the same guard."""
    app, page = build_api(services, is_exposed=is_exposed), build_page(services, startup)
    # The system's own fonts, because Gradio's come from another host.
    theme = gr.themes.Default(
        primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]
    )
    gr.mount_gradio_app(
        app,
        page,
        "/",
        theme=theme,
        css_paths=[STYLE, STORY_STYLE],
        head="".join(f"<script>{script(name)}</script>" for name in HEAD_SCRIPTS),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        max_file_size=MAX_FILE_BYTES,
    )
    return app


def serve_desk(services: Services, host: str, port: int | None, *, open_browser: bool) -> None:
    """Serves the desk until it is stopped. Without a port it takes the usual one, or a free one."""
    if not (is_loopback(host) or any(person.is_admin for person in services.accounts.all())):
        raise FactdeskError(
            f"To listen on {host} the desk needs accounts: run factdesk accounts add NAME --admin."
        )
    listener = _listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    if not services.accounts.all():
        address += f"/?token={services.secret.read()}"
    # Uploads may be confidential, so they go to a private folder that ends with the desk.
    with tempfile.TemporaryDirectory(prefix="factdesk-", ignore_cleanup_errors=True) as uploads:
        os.environ["GRADIO_TEMP_DIR"] = uploads
        startup = Startup(services.checks)
        app = build_app(services, startup, is_exposed=not is_loopback(host))
        startup.begin()
        print(f"The desk is at {address}\nPress Ctrl+C to stop it.", file=sys.stderr, flush=True)
        if open_browser:
            Thread(target=_open_browser, args=[address, Path(uploads)], daemon=True).start()
        # uvicorn raises the signal again once it has stopped, which would skip the clean-up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        # An open page never hangs up, so uvicorn would complain of it at every stop.
        logging.getLogger("uvicorn.error").addFilter(lambda log: "graceful" not in str(log.msg))
        config = uvicorn.Config(
            app, log_config=None, log_level="error", timeout_graceful_shutdown=2
        )
        services.worker.begin()
        try:
            uvicorn.Server(config).run([listener])
        finally:
            services.worker.stop()


def _open_browser(address: str, private: Path) -> None:
    """By way of a file, since other users can read the address in a browser's command line."""
    (page := private / "open.html").write_text(render("open", address=address), encoding="utf-8")
    webbrowser.open(page.as_uri() if "?" in address else address)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise FactdeskError(
            f"Port {port} on {host} cannot be used: choose another with --port."
        ) from error
    # Or a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
