import pytest

from engine.language.foreign import english_part, is_foreign


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("El puente fue construido en 1998.", True),
        ("Die Bibliothek hat zwei Millionen Bücher.", True),
        ("Мост построен в 1998 году", True),
        ("Guillermo del Toro is Mexican.", False),
        ("Ludwig van Beethoven was born in Bonn.", False),
        ("Aucune question.", True),
        ("Keine Fragen.", True),
        ("Sin comentarios.", True),
        ("Nessuna domanda.", True),
        ("EL PUENTE ESTÁ CERRADO.", True),
        ("Jambatan itu dibina pada tahun 1998.", True),
        ("Müller won.", False),
        ("Quarle decarbonised.", False),
        ("Certiorari granted.", False),
        ("Motion denied sua sponte, en banc.", False),
        ("Res ipsa loquitur.", False),
        ("Smith et al. v. De la Cruz", False),
        ("code,iso_a3,gdp_pc,pop\nDE,DEU,4,83\nES,ESP,3,47\nSE,SWE,5,10\nNA,NAM,1,3", False),
        ("Vendor: LA QUINTA INN; City: El Paso; Drug: atorvastatin, simvastatin", False),
        ("two men skateboarding", False),
    ],
)
def test_other_languages_are_told_from_english_with_foreign_names(text, foreign):
    assert is_foreign(text) == foreign


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("The vote was held. Aucune question. It passed.", "The vote was held. It passed."),
        ("It opened in 2011 这座博物馆有40名员工 and is free.", "It opened in 2011 and is free."),
        ("It opened.\n\n这座博物馆只有四十名员工。", "It opened."),
        ("Town: Quarle; Reply: Le pont est fermé depuis 2019", "Town: Quarle; Reply:"),
        ("博物馆每周一闭馆。", ""),
    ],
)
def test_only_the_english_of_a_passage_is_left(text, english):
    assert english_part(text).split() == english.split()


@pytest.mark.parametrize(
    "text",
    [
        "Beijing (北京) has 5 μg of TNF-α.",
        "Al Lee ([ˈæl ˈliː] born July 15, 1973) acts.",
        "Tolstoy, or Лев Толстой, wrote it in Ðà Nẵng.",
    ],
)
def test_names_and_symbols_stay(text):
    assert english_part(text) == text


def test_a_foreign_title_stays_where_the_claim_has_it_too():
    text = 'He directed "La vita è bella" in 1997.'
    assert english_part(text, "Benigni directed La vita è bella.") == text
