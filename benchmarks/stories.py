"""Measures the check of whole drafts: planted errors caught, and true sentences let through."""

import json
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from benchmarks.common import Row, factdesk, print_figures
from benchmarks.interfaces import through_the_api
from benchmarks.servers import scratch_folder

DRAFTS = Path(__file__).with_name("drafts")


def draft_text(sentences: list[Row]) -> str:
    """The draft as its writer would paste it."""
    gaps = ("\n\n" if sentence.get("opens_paragraph") else " " for sentence in sentences)
    return "".join(gap + row["text"] for gap, row in zip(gaps, sentences, strict=True)).strip()


def outcomes(sentences: list[Row], story: Row) -> Iterator[tuple[Row, str]]:
    """Each labelled sentence with its verdict. One that was cut in two has the worse of theirs."""
    order = "refuted", "conflicting", "not_enough_evidence", "supported"
    position = 0
    for sentence in sentences:
        start = story["draft"].index(sentence["text"], position)
        position = start + len(sentence["text"])
        within = {
            claim["standing_verdict"]
            for claim in story["claims"]
            if claim["start"] < position and start < claim["start"] + len(claim["sentence"])
        }
        yield sentence, next((verdict for verdict in order if verdict in within), "unchecked")


def figures(counts: Counter[tuple[str, str]]) -> dict[str, object]:
    """The counts of each label and outcome, as shares in words."""

    def share(labels: tuple[str, ...], *verdicts: str) -> str:
        of = {key: count for key, count in counts.items() if key[0] in labels}
        return f"{sum(n for key, n in of.items() if key[1] in verdicts)} of {sum(of.values())}"

    return {
        "errors refuted": share(("error",), "refuted"),
        "errors supported": share(("error",), "supported"),
        "factual sentences not checked": share(("error", "true"), "unchecked"),
        "true sentences refuted": share(("true",), "refuted"),
        "true sentences supported": share(("true",), "supported"),
        "opinions and questions passed over": share(("opinion", "question"), "unchecked"),
    }


def first_verdict(home: Path, text: str) -> dict[str, object]:
    """How long a warm desk takes to give a draft's first verdict, through the API."""
    with through_the_api(home) as api:
        started = time.perf_counter()
        story = api.client.post("stories", json={"draft": {"text": text}}).json()
        while story["is_running"] and not any(story["progress"]["verdicts"].values()):
            time.sleep(0.1)
            story = api.client.get(f"stories/{story['id']}").json()
        seconds = time.perf_counter() - started
        api.client.post(f"stories/{story['id']}/cancel").raise_for_status()
    return {f"the first verdict of {len(text.split())} words (s)": round(seconds, 1)}


def main(
    documents: Path, drafts: Path = DRAFTS, set_aside: bool = False, show: bool = False
) -> None:
    """DOCUMENTS holds the drafts' sources, which make one library. --show lists what went wrong."""
    read: list[dict[str, Any]] = [
        tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(drafts.glob("*.toml"))
    ]
    chosen, counts = [draft for draft in read if draft["set_aside"] == set_aside], Counter[Any]()
    with scratch_folder() as work:
        home, path = work / "home", work / "draft.txt"
        factdesk(home, "add", *(documents / name for one in chosen for name in one["documents"]))
        for draft in chosen:
            path.write_text(draft_text(draft["sentences"]), encoding="utf-8")
            sources = (
                part for name in draft["documents"] for part in ("--source", documents / name)
            )
            run = factdesk(home, "article", path, "--date", draft["date"], *sources, "--json")
            story_id = json.loads(run.stdout)[0]["story_id"]
            story = json.loads(factdesk(home, "story", story_id, "--json").stdout)
            for sentence, verdict in outcomes(draft["sentences"], story):
                counts[sentence["label"], verdict] += 1
                wanted = {"true": "supported", "error": "refuted"}.get(
                    sentence["label"], "unchecked"
                )
                if show and verdict != wanted:
                    print(sentence["label"], verdict, sentence["text"])
        print_figures(figures(counts))
        print_figures(
            first_verdict(home, "\n\n".join(draft_text(d["sentences"]) for d in chosen[:2]))
        )


if __name__ == "__main__":
    typer.run(main)
