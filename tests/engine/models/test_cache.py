import os

from engine.domain.progress import silent
from engine.models.cache import ConvertedModelCache


def test_only_the_three_latest_used_forms_of_a_model_are_kept(tmp_path):
    cache = ConvertedModelCache(tmp_path, silent)

    def prepared(name, variant):
        return cache.prepared(name, [], lambda folder: (folder / "model").touch(), variant)

    other = prepared("large reading model", "first")
    forms = [prepared("reading model", variant) for variant in "abc"]
    for age, folder in enumerate([other, *forms]):
        os.utime(folder, (age, age))
    prepared("reading model", "a")
    newest = prepared("reading model", "d")
    assert set(filter(os.path.isdir, tmp_path.iterdir())) == {other, forms[0], forms[2], newest}
