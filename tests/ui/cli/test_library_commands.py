"""Speakers, notes and excerpts on the command line, and an older library that is read again."""

import json

from tests.storage.folders import old_folder


def test_an_older_library_is_read_again_by_a_check_and_not_by_a_listing(factdesk, tmp_path):
    old_folder(tmp_path / "home", "0003-tables")
    listed = factdesk("history", '"anne\'s cafe" clerk')
    assert (listed.stderr, listed.stdout.count("«Anne’s café»")) == ("", 1)
    assert "The «clerk» miscounted." in listed.stdout

    checked = factdesk("check", "The lido opened in 1935.", "--json")
    assert "Reading stored files again" in checked.stderr
    assert json.loads(checked.stdout)["evidence"][0]["text"] == "The lido opened in 1935."

    (lido,) = json.loads(factdesk("documents", '"opened in 1935"', "--json").stdout)
    assert lido["excerpt"] == {"text": "The lido opened in 1935.", "marks": [[9, 23]]}
    assert (lido["speaker"], lido["notes"], lido["trust"]) == ("", [], "primary")
    factdesk("edit", lido["id"], "--speaker", "Zoë Tarn")
    first, second = factdesk("documents", "zoe").stdout.splitlines()
    assert f"lido.rtf, spoken by Zoë Tarn, primary, attached to {lido['parent']}" in first
    assert second == "    «Zoë» Tarn"
