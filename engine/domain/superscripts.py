"""Raised text, written so that it cannot run into the figure before it."""

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ˒"
_RAISE = str.maketrans("0123456789+-=()abcdefghijklmnoprstuvwxyz,−–", RAISED + "⁻⁻")
ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def raised(text: str) -> str:
    """The text in superscript characters. The ending of "3rd" and a mark like "[2]" stay."""
    is_apart = text.strip().startswith("[") or text.strip().lower() in ORDINAL_ENDINGS
    return text if is_apart else text.translate(_RAISE)
