"""Many clients check at once on one desk, while the command line adds and retrains."""

import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import typer

from benchmarks.common import factdesk, print_figures, sample, spread
from benchmarks.kills import flag_some
from benchmarks.servers import desk_server
from engine.environment import set_up_libraries
from engine.settings import Settings
from training.generate.world import World
from ui.desk import Desk


def main(folder: Path, other_corpus: Path, clients: int = 20, seconds: int = 300) -> None:
    """FOLDER is a set with a corpus. OTHER_CORPUS is added meanwhile."""
    claims = [row["claim"] for row in sample(folder, 10_000)]
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(Settings(home=Path(scratch)))
        factdesk(desk.home, "add", folder / "corpus.jsonl")
        flag_some(desk, World(0))
        desk.accounts.put("reporter", "a long password", is_admin=False)
        token = {"Authorization": f"Bearer {desk.accounts.new_token('reporter')}"}
        with desk_server(desk.home) as (address, _), ThreadPoolExecutor(clients + 2) as pool:
            deadline = time.monotonic() + seconds

            def keep_checking(first: int) -> list[httpx.Response]:
                with httpx.Client(headers=token, timeout=120, trust_env=False) as client:
                    return [
                        client.post(f"{address}/api/checks", json={"claim": claim})
                        for claim in (claims * 5)[first::clients]
                        if time.monotonic() < deadline
                    ]

            beside = [
                pool.submit(factdesk, desk.home, *one)
                for one in (["add", other_corpus], ["retrain"])
            ]
            replies = [one for own in pool.map(keep_checking, range(clients)) for one in own]
        print(factdesk(desk.home, "doctor").printed)
        stored = {one.check_id for one in desk.history.search()}
        print_figures(
            {
                "statuses": dict(Counter(reply.status_code for reply in replies)),
                "checks lost": sum(reply.json().get("check_id") not in stored for reply in replies),
                **spread([reply.elapsed.total_seconds() for reply in replies]),
                "seconds to add, and to retrain": [round(job.result().seconds) for job in beside],
            }
        )


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)
