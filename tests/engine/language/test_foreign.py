import pytest

from engine.language.foreign import is_foreign


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("El puente fue construido en 1998.", True),
        ("Die Bibliothek hat zwei Millionen Bücher.", True),
        ("Мост построен в 1998 году", True),
        ("Guillermo del Toro is Mexican.", False),
        ("Ludwig van Beethoven was born in Bonn.", False),
        ("two men skateboarding", False),
    ],
)
def test_other_languages_are_told_from_english_with_foreign_names(text, foreign):
    assert is_foreign(text) == foreign
