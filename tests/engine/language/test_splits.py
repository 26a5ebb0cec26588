from engine.language.splits import tidy


def test_a_statement_that_makes_two_people_of_one_name_is_dropped():
    claim = "The mayor, Ines Okonedo, chaired the committee."
    written = ["The mayor of Ines Okonedo is Ines Okonedo.", "Ines Okonedo chaired the committee."]
    assert tidy(claim, written) == written[1:]
