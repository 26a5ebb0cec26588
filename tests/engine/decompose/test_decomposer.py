import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch

from engine.decompose.decomposer import Decomposer
from engine.decompose.writers import ServerWriter, load_writer
from engine.domain.errors import FactdeskError
from engine.domain.progress import no_observer, silent
from engine.domain.settings import Settings
from engine.language.splits import ASK_PROMPT, SPLIT_PROMPT
from engine.models import hub
from engine.models.cache import ConvertedModelCache

CLAIM = "The mill opened in 1840 and employs 60 people."
HALVES = ["The mill opened in 1840.", "The mill employs 60 people."]


def test_the_decomposer_writes_a_padded_batch_through_transformers_too(tmp_path):
    model_cache = ConvertedModelCache(
        tmp_path, silent, full_precision=not torch.cuda.is_available()
    )
    base = hub.fetch(hub.DECOMPOSER, Settings().models, silent)
    writer = load_writer(base, Settings().weights / "decomposer", model_cache)
    prompts = [SPLIT_PROMPT + CLAIM, ASK_PROMPT + "Łódź has 12 mills."]
    assert writer.write(prompts, 60) == [" | ".join(HALVES), "How many mills does Łódź have?"]


def test_letters_outside_the_vocabulary_survive_a_split(checker):
    statements = checker.decomposer.split("Žofia Kovač lives in Łódź and owns a mill.")
    assert statements == ["Žofia Kovač lives in Łódź.", "Žofia Kovač owns a mill."]


@pytest.fixture
def server():
    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            splitting = asked["messages"][-1]["content"].startswith(SPLIT_PROMPT)
            self.send_response(200 if self.path == "/v1/chat/completions" else 404)
            self.end_headers()
            message = {"content": self.server.split if splitting else "What of the mill?"}
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        threading.Thread(target=chat.serve_forever, daemon=True).start()
        yield chat
        chat.shutdown()


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (HALVES, HALVES),
        ([*HALVES, "The mill is in Wales."], HALVES),
        ([HALVES[0]], []),
        ([HALVES[0], "The mill employs 80 people."], []),
        ([HALVES[0], "The mill does not employ 60 people."], []),
    ],
)
def test_only_a_faithful_split_is_kept_from_a_server(checker, server, written, kept):
    server.split = " | ".join(written)
    writer = ServerWriter(f"http://127.0.0.1:{server.server_port}/v1", "any")
    decomposer = Decomposer(writer, checker.decomposer.encoder)
    parts = decomposer.start(CLAIM, no_observer, may_split=True).parts.result()
    assert [part.statement for part in parts] == [CLAIM, *kept]


def test_a_server_on_another_computer_is_refused():
    with pytest.raises(FactdeskError, match="on this computer"):
        ServerWriter("https://models.example/v1", "any")
