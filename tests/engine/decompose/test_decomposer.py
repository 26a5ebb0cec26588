import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch

from engine.decompose.decomposer import Decomposer
from engine.decompose.server import ServerWriter
from engine.decompose.writers import load_writer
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


def says(content, finish_reason="stop", **thought):
    return 200, {"message": {"content": content, **thought}, "finish_reason": finish_reason}


@pytest.fixture
def server():
    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, choice = self.server.reply(asked)
            self.send_response(status if self.path == "/v1/chat/completions" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        threading.Thread(target=chat.serve_forever, daemon=True).start()
        chat.url = f"http://127.0.0.1:{chat.server_port}/v1"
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
    def reply(asked):
        is_splitting = asked["messages"][-1]["content"].startswith(SPLIT_PROMPT)
        return says(" | ".join(written) if is_splitting else "What of the mill?")

    server.reply = reply
    decomposer = Decomposer(ServerWriter(server.url, "any"), checker.decomposer.encoder)
    parts = decomposer.start(CLAIM, no_observer, may_split=True).parts.result()
    assert [part.statement for part in parts] == [CLAIM, *kept]


def test_a_server_on_another_computer_is_refused():
    with pytest.raises(FactdeskError, match="on this computer"):
        ServerWriter("https://models.example/v1", "any")


THINKING = [
    says("", "length", reasoning="The user wants"),
    says(None, "length", reasoning_content="The user wants"),
    says("<think>The user wants", "length"),
    says("<think>Two facts.</think>It rai", "length"),
    says("", "length"),
]


@pytest.mark.parametrize("thinking", THINKING)
def test_a_model_that_thinks_is_told_not_to(server, thinking):
    told = []

    def reply(asked):
        told.append(asked.get("reasoning_effort") == "none")
        return says("It rained.") if told[-1] else thinking

    server.reply = reply
    assert ServerWriter(server.url, "any").write(["a", "b"], 9) == ["It rained."] * 2
    assert told == [False, True, True]


@pytest.mark.parametrize("when_told", [THINKING[0], (400, {})])
def test_a_model_that_will_only_think_is_named(server, when_told):
    server.reply = lambda asked: when_told if "reasoning_effort" in asked else THINKING[0]
    with pytest.raises(FactdeskError, match="slow-1 spends its tokens on thinking"):
        ServerWriter(server.url, "slow-1").write(["a"], 9)


def test_a_finished_thought_is_no_part_of_the_answer(server):
    server.reply = lambda _: says("<think>One fact.</think>\n\nIt rained.")
    assert ServerWriter(server.url, "any").write(["a"], 9) == ["It rained."]


def test_a_model_that_the_server_lacks_is_named(server):
    server.reply = lambda _: (404, {})
    with pytest.raises(FactdeskError, match="has no model lama3"):
        ServerWriter(server.url, "lama3").write(["a"], 9)
