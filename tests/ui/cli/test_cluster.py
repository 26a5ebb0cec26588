import json
import threading
import time

from benchmarks.servers import RAY_ON_LOOPBACK, ray_cluster
from engine.domain.claims import Claim
from engine.domain.settings import Settings
from tests.ui.filling import add_path
from training.generate.world import World


def test_a_node_installed_elsewhere_gives_what_one_process_does_though_a_worker_is_killed(
    open_desk, factdesk, installed_elsewhere, tmp_path
):
    world, out, killed = World(1), tmp_path / "out.jsonl", []
    facts = [world.fact() for _ in range(40)]
    for name, key, field in (("corpus", "text", "proof"), ("claims", "claim", "statement")):
        rows = [{"id": n, key: getattr(fact, field)} for n, fact in enumerate(facts)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def kill_a_worker(head):
        deadline = time.monotonic() + 300
        while not (out.exists() and out.read_bytes()) and time.monotonic() < deadline:
            time.sleep(0.02)
        workers = [
            child
            for child in head.children(recursive=True)
            if child.name().startswith("ray::Worker")
        ]
        killed.append(len(workers))
        workers[0].kill()

    node = {"PYTHONPATH": str(installed_elsewhere), "FACTDESK_CACHE": str(Settings().cache)}
    node["PYTHONDONTWRITEBYTECODE"] = ""  # Its bytecode shows which copy the workers ran.
    with ray_cluster(workers=2, **node) as (address, head):
        settings = RAY_ON_LOOPBACK | {"FACTDESK_RAY_ADDRESS": address}
        assert factdesk("add", "corpus.jsonl", **settings).stdout.startswith("40 documents added")
        threading.Thread(target=kill_a_worker, args=[head], daemon=True).start()
        done = factdesk("batch", "claims.jsonl", "--out", out, **settings)
    assert (done.returncode, killed) == (0, [2]), done.stderr
    assert any(installed_elsewhere.glob("engine/__pycache__/check.*"))
    alone = open_desk("alone")
    add_path(alone, tmp_path / "corpus.jsonl")
    expected = [alone.checks.check(Claim(fact.statement)).as_json() for fact in facts]
    results = [json.loads(line) for line in out.read_text().splitlines()]
    for field in ("probabilities", "evidence"):
        assert [row[field] for row in results] == [row[field] for row in expected]
