"""Many clients check at once on one desk, while the command line adds and retrains."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.common import factdesk, open_desk, print_figures, run_with_models, sample, spread
from benchmarks.kills import flag_some
from benchmarks.servers import desk_server, scratch_folder
from training.generate.world import World


def main(folder: Path, other_corpus: Path, clients: int = 20, seconds: int = 300) -> None:
    """FOLDER is a set with a corpus. OTHER_CORPUS is added meanwhile."""
    claims = [row["claim"] for row in sample(folder, 10_000)]
    with scratch_folder() as home:
        desk = open_desk(home)
        factdesk(home, "add", folder / "corpus.jsonl")
        flag_some(desk, World(0))
        desk.accounts.put("reporter", "a long password", is_admin=False)
        token = {"Authorization": f"Bearer {desk.accounts.new_token('reporter')}"}
        with desk_server(home) as (address, _), ThreadPoolExecutor(clients + 2) as pool:
            deadline = time.monotonic() + seconds

            def keep_checking(first: int) -> list[httpx.Response]:
                with httpx.Client(headers=token, timeout=120, trust_env=False) as client:
                    return [
                        client.post(f"{address}/api/checks", json={"claim": claim})
                        for claim in (claims * 5)[first::clients]
                        if time.monotonic() < deadline
                    ]

            commands: list[list[object]] = [["add", other_corpus], ["retrain"]]
            jobs = [pool.submit(factdesk, home, *command) for command in commands]
            replies = [reply for sent in pool.map(keep_checking, range(clients)) for reply in sent]
        print(factdesk(home, "doctor").stdout)
        stored = {result.check_id for result in desk.history.search()}
    figures = {
        "statuses": dict(Counter(reply.status_code for reply in replies)),
        "checks lost": sum(reply.json().get("check_id") not in stored for reply in replies),
        **spread([reply.elapsed.total_seconds() for reply in replies]),
        "seconds to add, and to retrain": [round(job.result().seconds) for job in jobs],
    }
    print_figures(figures)


if __name__ == "__main__":
    run_with_models(main)
