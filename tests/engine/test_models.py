import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoModelForSequenceClassification

from engine.decompose import split_into_parts
from engine.errors import FactdeskError
from engine.method import Method
from engine.models import hub, quantise
from engine.models.deberta import PairNetwork
from engine.models.embedder import E5Embedder, MeanPooled
from engine.models.encoder import build_network, label_order
from engine.models.gathering import Gathered
from engine.models.loading import load_vit
from engine.models.prepared import Workshop
from engine.models.runners import TorchRunner, load_tokenizer
from engine.models.writers import ServerWriter, load_writer
from engine.progress import silent
from engine.reasoning.panel import load_panel
from engine.settings import Settings
from engine.text.splits import ASK_PROMPT, SPLIT_PROMPT
from engine.types import Claim, Document
from training.generate.world import World
from ui.desk import Desk
from ui.work.many import check_all, in_threads

CLAIM = "The mill opened in 1840 and employs 60 people."
HALVES = ["The mill opened in 1840.", "The mill employs 60 people."]
PAIRS = [
    ("Geese flew by. " * 150 + "The mill is shut.", "The mill is open."),
    ("Rain fell.", "It rained."),
]
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
places = pytest.mark.parametrize(
    "place", [("cpu", torch.float32), pytest.param(("cuda", torch.float16), marks=no_gpu)]
)


def base(model):
    return hub.fetch(model, Settings().models, silent)


def test_the_lean_pass_equals_the_stock_model_past_512_tokens():
    stock = AutoModelForSequenceClassification.from_pretrained(
        base(hub.ENCODER), dtype=torch.float32
    )
    tokens = [load_tokenizer(base(hub.ENCODER)).encode(*pair).ids for pair in PAIRS]
    with torch.inference_mode():
        expected = np.concatenate([stock(torch.tensor([row])).logits for row in tokens])
    assert len(tokens[0]) > 512
    assert np.allclose(TorchRunner(PairNetwork(stock).freeze())(tokens)[:, :3], expected, atol=1e-3)


@places
def test_the_pair_encoder_agrees_between_number_types(loaded, place):
    folder = base(hub.ENCODER)
    network = build_network(folder, Settings().weights / "encoder").to(*place)
    exact = TorchRunner(network)([load_tokenizer(folder).encode(*pair).ids for pair in PAIRS])
    fast = loaded.checker().researcher.encoder.read(PAIRS)
    assert np.allclose(fast[:, :3], exact[:, label_order(folder)], atol=0.6)
    assert fast[:, :3].argmax(1).tolist() == [1, 0]


@places
def test_the_embedder_agrees_between_number_types(loaded, place):
    folder, texts = base(hub.EMBEDDER), ["query: mills", f"passage: {CLAIM}"]
    tokens = [load_tokenizer(folder).encode(text).ids for text in texts]
    exact = TorchRunner(MeanPooled(folder).to(*place))(tokens)
    assert (exact * loaded.models.embedder().embed(texts)).sum(1).min() > 0.99


def test_the_picture_model_agrees_with_full_precision(loaded):
    exact = load_vit(Settings(full_precision=True), silent)
    picture, texts = Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 30), ["a fractal"]
    assert loaded.models.eyes.vit.see(picture) @ exact.see(picture) > 0.98
    assert (loaded.models.eyes.vit.embed(texts) * exact.embed(texts)).sum() > 0.98


def test_the_8_bits_for_processors_without_vnni_agree_too(loaded, tmp_path, monkeypatch):
    texts = [f"passage: {CLAIM}"]
    usual = loaded.models.embedder().embed(texts)
    monkeypatch.setattr(quantise, "has_vnni", lambda: False)
    blocks = E5Embedder(base(hub.EMBEDDER), Workshop(tmp_path, silent)).embed(texts)
    assert (usual * blocks).sum() > 0.99


def test_the_decomposer_writes_a_padded_batch_through_transformers_too(tmp_path):
    workshop = Workshop(tmp_path, silent, full_precision=not torch.cuda.is_available())
    writer = load_writer(base(hub.DECOMPOSER), Settings().weights / "decomposer", workshop)
    prompts = [SPLIT_PROMPT + CLAIM, ASK_PROMPT + "Łódź has 12 mills."]
    assert writer.write(prompts, 60) == [" | ".join(HALVES), "How many mills does Łódź have?"]


def test_calls_that_arrive_during_a_batch_run_together_and_get_their_own_answers():
    batches, may_end = [], threading.Event()

    def invert(numbers):
        batches.append(len(numbers))
        may_end.wait()
        return [1 / number for number in numbers]

    gathered = Gathered(invert)
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(gathered, [1])]
        while not batches:
            time.sleep(0.01)
        jobs += [pool.submit(gathered, numbers) for numbers in ([2, 4], [], [5])]
        while len(gathered._waiting) < 3:
            time.sleep(0.01)
        may_end.set()
    assert [job.result() for job in jobs] == [[1], [0.5, 0.25], [], [0.2]]
    assert batches == [1, 3]
    with pytest.raises(ZeroDivisionError):
        gathered([0])
    assert gathered([10]) == [0.1]


@pytest.mark.parametrize("full_precision", [False, True])
def test_claims_checked_together_get_the_verdicts_that_they_get_alone(
    desk, tmp_path, full_precision
):
    """In full precision, or on a GPU, that is with padding and with other claims in the batch."""
    world = World(3)
    claims = [
        Claim(fact.statement, (Document(id="given", text=text),))
        for fact in (world.fact() for _ in range(4))
        for text in (fact.proof, world.fact().proof)
    ]
    other = Desk(Settings(home=tmp_path / "other", full_precision=True)) if full_precision else desk
    with in_threads(other) as submit:
        together = list(check_all(other, claims, submit))
    for claim, result in zip(claims, together, strict=True):
        alone = desk.check(claim)
        assert result.verdict is alone.verdict
        assert result.confidence == pytest.approx(alone.confidence, abs=0.1)
    assert len({result.verdict for result in together}) > 1


def test_letters_outside_the_vocabulary_survive_a_split(loaded):
    models = loaded.checker().researcher
    parts = split_into_parts(
        "Žofia Kovač lives in Łódź and owns a mill.", models.writer, models.encoder, Method()
    )
    assert [one.statement for one in parts[1:]] == [
        "Žofia Kovač lives in Łódź.",
        "Žofia Kovač owns a mill.",
    ]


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
def test_only_a_faithful_split_is_kept_from_a_server(loaded, server, written, kept):
    server.split = " | ".join(written)
    writer = ServerWriter(f"http://127.0.0.1:{server.server_port}/v1", "any")
    parts = split_into_parts(CLAIM, writer, loaded.checker().researcher.encoder, Method())
    assert [part.statement for part in parts] == [CLAIM, *kept]


def test_a_server_on_another_computer_is_refused():
    with pytest.raises(FactdeskError, match="on this computer"):
        ServerWriter("https://models.example/v1", "any")


def test_untrained_reasoners_give_no_verdict(tmp_path):
    with pytest.raises(FactdeskError, match="missing or damaged"):
        load_panel(tmp_path)
