from tests.engine.ingest.pdf.sheets import HEIGHT, Sheets

UNTICKED = "its box is not ticked"


def entries(sheets):
    return [
        (block.text, block.caveat) for block in sheets.read().blocks if block.kind == "form_field"
    ]


def test_values_and_boxes_are_read_with_their_labels():
    sheets = Sheets()
    form = sheets.canvas.acroForm
    sheets.text(60, 100, "Donor:")
    form.textfield(value="Voss Ltd", x=160, y=HEIGHT - 105, width=150, height=18)
    sheets.text(60, 140, "Amount given")
    form.textfield(value="£9,000", x=60, y=HEIGHT - 163, width=150, height=18)
    sheets.text(60, 200, "Kind")
    options = [("A loan", "L"), ("A gift", "G")]
    form.choice(value="G", options=options, x=160, y=HEIGHT - 205, width=150, height=18)
    for y, label, is_ticked in ((240, "Paid in cash", True), (260, "Lives abroad", False)):
        form.checkbox(checked=is_ticked, x=60, y=HEIGHT - y - 2, size=12)
        sheets.text(80, y, label)
    assert entries(sheets) == [
        ("Donor: Voss Ltd", ""),
        ("Amount given: £9,000", ""),
        ("Kind: A gift", ""),
        ("☒ Paid in cash", ""),
        ("☐ Lives abroad", UNTICKED),
    ]
    assert len(sheets.texts()) == 5


def test_each_answer_carries_its_question():
    sheets = Sheets()
    sheets.text(60, 100, "The donor holds a public contract")
    for x, answer in ((300, "Yes"), (360, "No")):
        sheets.canvas.acroForm.radio(
            name="contract", value=answer, selected=answer == "No", x=x, y=HEIGHT - 102, size=12
        )
        sheets.text(x + 16, 100, answer)
    assert entries(sheets) == [
        ("The donor holds a public contract ☐ Yes", UNTICKED),
        ("The donor holds a public contract ☒ No", ""),
    ]
    assert len(sheets.texts()) == 2


def test_boxes_that_are_drawn_or_typed_are_read_too():
    sheets = Sheets()
    for y, label in ((100, "Guilty"), (120, "Not guilty")):
        sheets.box(60, y - 9, 70, y + 1)
        sheets.text(76, y, label)
    sheets.rule(60, 111, 70, 121)
    sheets.rule(60, 121, 70, 111)
    sheets.text(60, 160, "[ ] Fined\n[X] Warned")
    assert entries(sheets) == [
        ("☐ Guilty", UNTICKED),
        ("☒ Not guilty", ""),
        ("☐ Fined", UNTICKED),
        ("☒ Warned", ""),
    ]


def test_a_form_that_is_laid_out_in_a_ruled_table_keeps_its_labels():
    sheets = Sheets()
    sheets.rows([60, 260, 420], 100, ["Donor|", "Lives abroad|"], 24, ruled=True)
    sheets.canvas.acroForm.textfield(value="Voss Ltd", x=265, y=HEIGHT - 108, width=150, height=16)
    sheets.canvas.acroForm.checkbox(x=265, y=HEIGHT - 129, size=12)
    assert entries(sheets) == [("Donor: Voss Ltd", ""), ("☐ Lives abroad", UNTICKED)]


def test_a_label_that_wraps_is_unticked_to_its_end():
    sheets = Sheets()
    sheets.canvas.acroForm.checkbox(x=60, y=HEIGHT - 102, size=12)
    sheets.text(80, 100, "I declare that in the last five years I have been\nconvicted of fraud.")
    assert entries(sheets) == [
        ("☐ I declare that in the last five years I have been convicted of fraud.", UNTICKED)
    ]


def test_a_label_far_from_its_box_is_still_its_label():
    sheets = Sheets()
    sheets.canvas.acroForm.checkbox(x=60, y=HEIGHT - 102, size=12)
    sheets.text(140, 100, "The lender is a bank.")
    assert entries(sheets) == [("☐ The lender is a bank.", UNTICKED)]


def test_every_line_of_an_unticked_label_is_void():
    sheets = Sheets()
    sheets.canvas.acroForm.checkbox(x=60, y=HEIGHT - 102, size=12)
    sheets.text(80, 100, "The clerk has shares.\nThey are worth more than a year of his pay.")
    sheets.text(60, 200, "The tenant owes money to the\nHousing Office.")
    sheets.canvas.acroForm.checkbox(x=400, y=HEIGHT - 215, size=12)
    assert [block.caveat for block in sheets.read().blocks] == [UNTICKED, UNTICKED]


def test_labels_under_their_fields_are_read_with_them():
    sheets = Sheets()
    for y, label, value in ((100, "Payee", "Eva Lund"), (132, "Sum paid", "$700")):
        sheets.canvas.acroForm.textfield(value=value, x=60, y=HEIGHT - y, width=150, height=18)
        sheets.text(60, y + 9, label, 8)
    assert entries(sheets) == [("Payee: Eva Lund", ""), ("Sum paid: $700", "")]


def test_a_label_may_stand_anywhere_beside_a_tall_field():
    sheets = Sheets()
    sheets.canvas.acroForm.textfield(value="Voss Ltd", x=160, y=HEIGHT - 140, width=150, height=40)
    sheets.text(60, 138, "Lender:")
    assert entries(sheets) == [("Lender: Voss Ltd", "")]
