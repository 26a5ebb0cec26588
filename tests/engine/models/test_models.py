import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoModelForSequenceClassification

from engine.domain.progress import silent
from engine.domain.settings import Settings
from engine.loading import Models
from engine.models import hub, quantise
from engine.models.batching import DynamicBatcher
from engine.models.cache import ConvertedModelCache
from engine.models.deberta import PairNetwork
from engine.models.embedder import E5Embedder, MeanPooled
from engine.models.encoder import build_network, label_order
from engine.models.runners import TorchRunner, load_tokenizer

CLAIM = "The mill opened in 1840 and employs 60 people."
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
def test_the_pair_encoder_agrees_between_number_types(models, place):
    folder = base(hub.ENCODER)
    network = build_network(folder, Settings().weights / "encoder").to(*place)
    exact = TorchRunner(network)([load_tokenizer(folder).encode(*pair).ids for pair in PAIRS])
    fast = np.stack([read.logits for read in models.adapted(Settings().weights)[1].read(PAIRS)])
    assert np.allclose(fast, exact[:, label_order(folder)], atol=0.6)
    assert fast.argmax(1).tolist() == [1, 0]


@places
def test_the_embedder_agrees_between_number_types(models, place):
    folder, texts = base(hub.EMBEDDER), ["query: mills", f"passage: {CLAIM}"]
    tokens = [load_tokenizer(folder).encode(text).ids for text in texts]
    exact = TorchRunner(MeanPooled(folder).to(*place))(tokens)
    assert (exact * models.embedder().embed(texts)).sum(1).min() > 0.99


def test_the_picture_model_agrees_with_full_precision(models):
    exact = Models(Settings(full_precision=True)).analyzer.vit
    picture, texts = Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 30), ["a fractal"]
    assert models.analyzer.vit.see(picture) @ exact.see(picture) > 0.98
    assert (models.analyzer.vit.embed(texts) * exact.embed(texts)).sum() > 0.98


@pytest.mark.parametrize("lacks", ["has_vnni", "is_x86"])
def test_the_8_bits_for_other_processors_agree_too(models, tmp_path, monkeypatch, lacks):
    texts = [f"passage: {CLAIM}"]
    usual = models.embedder().embed(texts)
    monkeypatch.setattr(quantise, lacks, lambda: False)
    other = E5Embedder(base(hub.EMBEDDER), ConvertedModelCache(tmp_path, silent)).embed(texts)
    assert (usual * other).sum() > 0.99


def test_calls_that_arrive_during_a_batch_run_together_and_get_their_own_answers():
    batches, may_end = [], threading.Event()

    def invert(numbers):
        batches.append(len(numbers))
        may_end.wait()
        return [1 / number for number in numbers]

    batcher = DynamicBatcher(invert)
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(batcher, [1])]
        while not batches:
            time.sleep(0.01)
        jobs += [pool.submit(batcher, numbers) for numbers in ([2, 4], [], [5])]
        while len(batcher._waiting) < 3:
            time.sleep(0.01)
        may_end.set()
    assert [job.result() for job in jobs] == [[1], [0.5, 0.25], [], [0.2]]
    assert batches == [1, 3]
    with pytest.raises(ZeroDivisionError):
        batcher([0])
    assert batcher([10]) == [0.1]
