from dataclasses import replace

import pytest

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import ReasonerChoice, Verdict
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER, Person
from storage.library.details import Details
from ui.services.parallel import check_all, in_threads

CLAIM = "The Quarle dock has two cranes."


def check(desk, request, **options):
    return desk.checks.check(desk.checks.claim_of(request), **options)


def check_among_many(desk, request):
    with in_threads(desk.checks) as submit:
        (result,) = check_all(desk.checks, [request], submit)
    if isinstance(result, FactdeskError):
        raise result
    return result


def test_a_check_is_stored_under_its_makers_name(desk):
    by = Person("maria", is_admin=False)
    result = check(desk, CheckRequest(CLAIM, [CLAIM]), choice=ReasonerChoice.GAT, by=by)
    assert (result.verdict, result.made_by, result.reasoner) == (Verdict.SUPPORTED, "maria", "gat")
    assert (result.model_version, result.seconds > 0) == (desk.versions.active().name, True)
    assert desk.history.search() == [result]


@pytest.mark.parametrize("run", [check, check_among_many])
def test_pasted_evidence_stands_alone_unless_the_library_or_a_collection_is_chosen(desk, run):
    for name in ("Port", "Gossip"):
        file = File(f"{name}.txt", f"{CLAIM[:-1]}, says {name}.".encode())
        desk.library.add_files([file], Details(name, collection=name))

    def titles(**options):
        result = run(desk, CheckRequest(CLAIM, [{"text": CLAIM, "title": "Pasted"}], **options))
        return {quote.title for quote in result.evidence}

    assert titles() == {"Pasted"}
    assert titles(collection="Port") == {"Pasted", "Port"}
    assert titles(library=True) == {"Pasted", "Port", "Gossip"}


@pytest.mark.parametrize("run", [check, check_among_many])
@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (CheckRequest(CLAIM, [CLAIM], collection="Gone"), 'no collection named "Gone"'),
        (CheckRequest("Der Hafen hat seit dem letzten Jahr zwei neue Kräne."), "in English"),
        (CheckRequest("Up " + " ".join(str(n * 37) for n in range(200))), "mostly figures"),
        (CheckRequest(CLAIM, pictures=[File("dock.png", b"No picture.")]), "dock.png"),
    ],
    ids=["collection", "language", "figures", "picture"],
)
def test_a_bad_request_is_refused_before_a_model_is_loaded(desk, monkeypatch, run, asked, cause):
    monkeypatch.setattr(desk.checks.models, "checker", lambda *_: pytest.fail("It was loaded."))
    with pytest.raises(FactdeskError, match=cause):
        run(desk, asked)
    assert desk.history.count() == 0


def test_an_earlier_check_of_the_same_claim_is_shown_with_its_flag(desk):
    earlier = check(desk, request := CheckRequest(CLAIM))
    desk.reviews.flag(earlier.check_id, OWNER, Verdict.REFUTED)
    check(desk, replace(request, claim="The pear harvest was late."))
    (past,) = check(desk, request).seen_before
    assert (past.check_id, past.same, past.flag.verdict) == (earlier.check_id, True, "refuted")
