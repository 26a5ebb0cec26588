import json

from training.generate.invented import KINDS, invent


def test_train_builds_weights_that_check_a_claim(factdesk, tmp_path):
    (folder := tmp_path / "sets" / "own").mkdir(parents=True)
    rows = [
        {
            "claim": example.claim.text,
            "label": example.label,
            "evidence": [{"text": item.text} for item in example.claim.evidence],
        }
        for example in invent(300, 9, KINDS)
    ]
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cache = {"FACTDESK_CACHE": str(tmp_path / "cache")}
    trained = factdesk("train", "sets", "--out", "weights", "--share", "0.01", **cache)
    assert trained.returncode == 0, trained.stderr
    assert "Training the encoder: 100%" in trained.stderr
    arguments = ["check", "It rained.", "--evidence", "It rained.", "--json"]
    result = json.loads(factdesk(*arguments, FACTDESK_WEIGHTS="weights", **cache).stdout)
    assert result["model_version"].startswith("own-")
    assert result["evidence"][0]["text"] == "It rained."
