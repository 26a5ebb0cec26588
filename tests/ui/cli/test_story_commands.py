"""The commands of stories, in this process and on the stand-in models."""

import json
from pathlib import Path

import docx
import pytest
from typer.testing import CliRunner

from app import build_services
from engine.domain.errors import FactdeskError
from tests.making import write
from tests.stand_ins import StandInModels
from tests.ui.services.drafting import (
    BOATS,
    CRANES,
    DRAFT,
    FARM,
    FERRY,
    MARIA,
    PEARS,
    PORT,
    REFUTED,
    SENTENCES,
    SUPPORTED,
    UNSETTLED,
    without_libraries,
)
from ui.cli.main import commands
from ui.cli.program import Program


@pytest.fixture
def build(monkeypatch):
    without_libraries(monkeypatch)
    return lambda settings: build_services(settings, StandInModels(settings))


@pytest.fixture
def run(desk, tmp_path, monkeypatch):
    """Runs a command beside the draft and its sources. With --json it gives what was printed."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "draft.txt", f"{DRAFT} Why is that so?")
    for file in (PORT, BOATS, FARM):
        (tmp_path / file.name).write_bytes(file.data)
    models = desk.checks.models
    program = Program(models.settings, models, desk.versions, lambda: desk, build_services)

    def run(*arguments):
        done = CliRunner().invoke(
            commands, [*map(str, arguments)], obj=program, catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.output

    return run


@pytest.fixture
def story_id(run):
    return run("article", "draft.txt", "--source", "port.txt", "--json")[0]["story_id"]


def verdicts(story):
    return [claim["standing_verdict"] for claim in story["claims"]]


def test_an_article_is_a_story_under_the_fixed_names(run):
    assert "No stories yet" in run("stories")
    sources = ["--source", "port.txt", "--source", "boats.txt"]
    results = run("article", "draft.txt", *sources, "--title", "Harbour", "--json")
    (listed,) = run("stories", "--json")
    assert (listed["title"], {result["story_id"] for result in results}) == (
        "Harbour",
        {listed["id"]},
    )
    run("flag", results[2]["check_id"], "--verdict", "refuted")
    story = run("story", listed["id"], "--json")
    assert [(claim["sentence"], claim["check_id"]) for claim in story["claims"]] == [
        (sentence, result["check_id"]) for sentence, result in zip(SENTENCES, results, strict=True)
    ]
    assert verdicts(story) == [SUPPORTED, REFUTED, REFUTED]
    assert "Harbour (1 supported, 2 refuted, 3 of 3 open)" in run("stories")

    for form in ("docx", "html"):
        run("story", listed["id"], "--export", form, "--out", f"out.{form}")
    assert len(docx.Document("out.docx").comments) == 3
    assert PEARS in Path("out.html").read_text(encoding="utf-8")


def test_an_article_prints_every_sentence_and_fails_on_a_source_that_it_cannot_read(run, desk):
    lines = run("article", "draft.txt", "--source", "port.txt").splitlines()
    assert [line.rpartition(": ")[2] for line in lines[1:5]] == [*SENTENCES, "Why is that so?"]
    assert (lines[1][:11], lines[4][:8]) == ("✓ Supported", "Question")
    write(Path("torn.pdf"), "Torn")
    with pytest.raises(FactdeskError, match=r"torn\.pdf"):
        run("article", "draft.txt", "--source", "torn.pdf")
    assert desk.stories.store.count() == 2


def test_a_change_to_a_story_is_checked_before_the_command_ends(run, story_id, desk):
    write(Path("next.txt"), f"{PEARS} {CRANES}")
    story = run("story", story_id, "--draft", "next.txt", "--source", "farm.txt", "--json")
    assert (story["version"], verdicts(story)) == (2, [SUPPORTED] * 2)
    port, farm = (document["id"] for document in story["documents"])
    story = run("story", story_id, "--is-copy", port, "--select", "harvest was late", "--json")
    assert verdicts(story) == [SUPPORTED, SUPPORTED, UNSETTLED]
    changes = ["--is-source", port, "--drop-source", farm, "--only-sources", "--again"]
    assert verdicts(run("story", story_id, *changes, "--json")) == [UNSETTLED] * 2 + [SUPPORTED]
    assert run("story", story_id, "--version", 1) == f"{DRAFT} Why is that so?\n"

    desk.stories.save(story_id, FERRY, MARIA)
    assert "--resume does the rest" in run("story", story_id, "--cancel")
    assert verdicts(run("story", story_id, "--resume", "--json")) == [UNSETTLED]
    run("story", story_id, "--delete")
    assert run("stories", "--json") == run("history", "--json") == []


def test_a_claim_is_read_discussed_and_signed(run, story_id):
    story = run("story", story_id, "--json")
    pears, question = story["claims"][2]["id"], story["passed_over"][0]["id"]
    assert run("claim", story_id, question, "--check", "--json")["check_id"]
    asked = ["--reading", CRANES, "--comment", "I rang\x1b[2J them.", "--sign-off"]
    printed = run("claim", story_id, pears, *asked)
    assert printed.startswith(f"{pears}. ✓ Supported")
    assert ("Comment by a person: I rang" in printed, "\x1b" in printed) == (True, False)
    assert "Signed off." in run("story", story_id)
    assert run("claim", story_id, pears, "--reopen", "--json")["is_open"]


def test_bad_input_is_refused_in_a_sentence(run, story_id):
    for arguments, cause in [
        (["story", "gone"], "no story with the id"),
        (["story", story_id, "--export", "docx"], "together"),
        (["story", story_id, "--export", "docx", "--out", "gone/a.docx"], "cannot be written"),
        (["story", story_id, "--version", 10**30], "no version"),
        (["story", story_id, "--version", 1, "--json"], "prints a text"),
        (["story", story_id, "--select", "Zanzibar"], "not in the draft"),
        (["story", story_id, "--source", "gone.txt"], "no file at"),
        (["story", story_id, "--is-source", "gone"], "no document"),
        (["claim", story_id, 10**30, "--check"], "no sentence"),
        (["claim", story_id, 1, "--take-newer"], "no newer check"),
    ]:
        with pytest.raises(FactdeskError, match=cause):
            run(*arguments)


def test_the_newsroom_is_asked_for_until_it_is_named(run):
    export = "export", run("check", PEARS, "--json")["check_id"], "--format", "claimreview"
    assert "factdesk newsroom NAME" in run(*export)
    run("newsroom", "Quarle Post")
    assert run("newsroom", "--url", "https://post.example") == "Quarle Post https://post.example\n"
    assert json.loads(run(*export))["author"]["name"] == "Quarle Post"
