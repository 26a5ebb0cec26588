"""A made-up screenshot of a post, for the benchmarks and the tests."""

import io

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from engine.domain.pictures import Picture

NOTICE = "From 1 March, bus fares will rise to 3.20\nfor a single ticket."


def saved(image: Image.Image, name: str = "picture.png", **options: object) -> Picture:
    """The image as a picture file, in the format that its name gives."""
    data = io.BytesIO()
    image.save(data, Image.registered_extensions()["." + name.rpartition(".")[2]], **options)
    return Picture(name, data.getvalue())


def post(text: str = NOTICE, dark: bool = False) -> Image.Image:
    """Draws a post with this text, in a light or a dark theme."""
    paper, ink = ("#15202b", "#f0f0f0") if dark else ("white", "#111111")
    image = Image.new("RGB", (900, 420), paper)
    draw, face = ImageDraw.Draw(image), font_manager.findfont("DejaVu Sans")
    draw.ellipse((30, 30, 100, 100), "#3b82f6")
    draw.text((120, 32), "Quarle Transit", ink, ImageFont.truetype(face, 28))
    draw.text((120, 70), "@quarletransit", "#8899a6", ImageFont.truetype(face, 24))
    draw.multiline_text((30, 140), text, ink, ImageFont.truetype(face, 34), spacing=12)
    draw.text((30, 340), "580 Reposts     1,204 Likes", "#8899a6", ImageFont.truetype(face, 22))
    return image
