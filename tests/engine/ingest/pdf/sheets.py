"""Draws PDFs for the tests, in points from the top left of an A4 page."""

import io

from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.ingest.content import NO_OCR
from engine.ingest.files import File
from engine.ingest.pdf.document import read_pdf

WIDTH, HEIGHT = 595, 842
BOLD = "Helvetica-Bold"


class Sheets:
    def __init__(self, **options):
        self._data = io.BytesIO()
        self.canvas = Canvas(self._data, (WIDTH, HEIGHT), **options)

    def text(self, x, y, lines, size=10, font="Helvetica", leading=1.25, mode=0):
        """Draws lines, and returns where the last one ends."""
        for number, line in enumerate(lines.split("\n")):
            self.canvas.saveState()
            self.canvas.setFont(font, size)
            self.canvas.drawString(x, HEIGHT - y - number * size * leading, line, mode=mode)
            self.canvas.restoreState()
        return x + self.canvas.stringWidth(line, font, size)

    def rule(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)

    def box(self, left, top, right, bottom, grey=None):
        self.canvas.saveState()
        self.canvas.setFillGray(grey or 0)
        is_filled = grey is not None
        size = right - left, bottom - top
        self.canvas.rect(left, HEIGHT - bottom, *size, fill=is_filled, stroke=not is_filled)
        self.canvas.restoreState()

    def rows(self, xs, y, rows, step=14, *, ruled=False, font="Helvetica"):
        """Draws rows whose cells are parted by "|". `xs` ends with the table's right edge."""
        for number, row in enumerate(rows):
            for x, cell in zip(xs, row.split("|"), strict=False):
                self.text(x + 3, y + number * step, cell, font=font)
        if ruled:
            ys = [y - 10 + number * step for number in range(len(rows) + 1)]
            self.canvas.grid(xs, [HEIGHT - y for y in ys])

    def picture(self, image):
        self.canvas.drawImage(ImageReader(image), 0, 0, WIDTH, HEIGHT)

    def turn(self):
        self.canvas.showPage()

    def data(self):
        if not self._data.getvalue():
            self.canvas.save()
        return self._data.getvalue()

    def read(self, context=NO_OCR):
        return read_pdf(File("a.pdf", self.data()), context)

    def texts(self, context=NO_OCR):
        return [block.text for block in self.read(context).blocks]

    def tables(self):
        return [block.table for block in self.read().blocks if block.table]


def cells(table):
    return ["|".join(cell.text for cell in row.cells) for row in table.rows]
