"""Puts the pages together and serves them on this computer alone."""

import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import gradio as gr
import uvicorn
from fastapi import FastAPI

from engine.errors import FactdeskError
from engine.loopback import is_loopback
from engine.readers.files import MAX_FILE_BYTES
from ui.commands.terminal import ProgressLine
from ui.desk import Desk
from ui.pages.check import check_page
from ui.pages.guard import LocalOnly
from ui.pages.history import history_page
from ui.pages.library import library_page
from ui.pages.panel import panel
from ui.pages.startup import Startup

USUAL_PORT = 7860
MASTHEAD = (
    '<header class="masthead"><h1>factdesk</h1>'
    '<p class="quiet">Checks claims against your documents. Nothing leaves this computer.</p>'
    "</header>"
)


def build_app(desk: Desk, startup: Startup) -> FastAPI:
    with gr.Blocks(title="factdesk", analytics_enabled=False, fill_width=True) as page:
        panel(MASTHEAD)
        startup.banner(page)
        with gr.Tab("Check") as tab:
            check_page(desk, page, tab)
        with gr.Tab("Library") as tab:
            library_page(desk, tab)
        with gr.Tab("History") as tab:
            history_page(desk, tab)
    app = FastAPI(openapi_url=None)
    app.add_middleware(LocalOnly)
    # The system's own fonts, because Gradio's come from another host.
    theme = gr.themes.Default(
        primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]
    )
    gr.mount_gradio_app(
        app,
        page,
        "/",
        theme=theme,
        css_paths=Path(__file__).with_name("style.css"),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        max_file_size=MAX_FILE_BYTES,
    )
    return app


def serve_desk(desk: Desk, host: str, port: int | None, *, open_browser: bool) -> None:
    if not is_loopback(host):
        raise FactdeskError(
            f"The desk has no accounts, so it listens on 127.0.0.1 only, not on {host}."
        )
    _ = desk.library  # A data folder that cannot be used is reported before the page opens.
    listener = _listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    # Uploads may be confidential, so they go to a private folder that ends with the desk.
    with tempfile.TemporaryDirectory(prefix="factdesk-", ignore_cleanup_errors=True) as uploads:
        os.environ["GRADIO_TEMP_DIR"] = uploads
        startup = Startup(desk, ProgressLine())
        app = build_app(desk, startup)
        startup.begin()
        print(f"The desk is at {address}. Press Ctrl+C to stop it.", file=sys.stderr, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # uvicorn raises the signal again once it has stopped, which would skip the clean-up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise FactdeskError(
            f"Port {port} on {host} cannot be used: choose another with --port."
        ) from error
