"""Makes the PDFs that the viewer's tests open."""

import io

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def pdf_of(sentences):
    """A PDF with one sentence low on each page."""
    with PdfPages(saved := io.BytesIO()) as pdf:
        for sentence in sentences:
            (figure := Figure((8.5, 11))).text(0.1, 0.25, sentence)
            pdf.savefig(figure)
    return saved.getvalue()
