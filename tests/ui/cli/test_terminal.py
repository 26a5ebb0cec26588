from tests.workings import RISE, ROWS, WORKING, read, result_of
from ui.cli.terminal import result_lines


def test_a_working_is_printed_without_quotation_marks_above_its_inputs():
    assert list(result_lines(result_of("refuted", read(RISE, "refutes"))))[2:6] == [
        f"    Refutes, worked out by factdesk: {WORKING}",
        "      What the figures show: a rise of 50%",
        f"      From “{ROWS[0].text}” (Parking fines, row 2)",
        f"      From “{ROWS[1].text}” (Parking fines, row 3)",
    ]


def test_a_working_and_an_input_that_were_left_out_are_named_for_what_they_are():
    earlier = result_of("refuted", read(RISE, "refutes"))
    result = result_of("not_enough_evidence").without(earlier.evidence[:2])
    assert list(result_lines(result))[1:3] == [
        f"Left out (x1): Refutes: {WORKING} (worked out by factdesk) (Parking fines)",
        f"Left out (x2): Figures: “{ROWS[0].text}” (Parking fines)",
    ]
