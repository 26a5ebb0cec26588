"""Scores as text, and the reliability plot as a picture."""

from collections.abc import Iterator
from pathlib import Path

from training.evaluation.scores import Scores

BAR = 30


def report_lines(scores: Scores) -> Iterator[str]:
    """The figures, the confusion matrix and the reliability bars, as lines of text."""
    yield from (f"{name:<12}{value}" for name, value in scores.figures.items())
    yield from (f"veto, {name}: {count}" for name, count in scores.vetoes.items())
    if not scores.confusion:
        return
    columns = next(iter(scores.confusion.values()))
    yield "\nConfusion matrix: labels down, verdicts across"
    yield " " * 20 + "".join(f"  {name}" for name in columns)
    for label, counts in scores.confusion.items():
        yield f"{label:<20}" + "".join(f"  {count:>{len(name)}}" for name, count in counts.items())
    yield "\nReliability: the bar is accuracy, and | is confidence"
    for band in scores.reliability:
        bar = list(("#" * round(BAR * band.accuracy)).ljust(BAR + 1))
        bar[round(BAR * band.confidence)] = "|"
        yield f"{band.confidence:.2f}  {''.join(bar)}  {band.accuracy:.2f} of {band.claims}"


def save_plot(scores: Scores, path: Path) -> None:
    """Draws accuracy against confidence, in the format that the path's suffix gives."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect calibration")
    points = [(band.confidence, band.accuracy) for band in scores.reliability]
    axes.plot([x for x, _ in points], [y for _, y in points], "o-", label="measured")
    for band, point in zip(scores.reliability, points, strict=True):
        axes.annotate(str(band.claims), point, (4, -12), textcoords="offset points")
    axes.set(xlabel="confidence", ylabel="accuracy", title="Reliability, with claims in each band")
    axes.legend()
    figure.savefig(path)
