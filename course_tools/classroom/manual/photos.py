"""Making photos of handwriting small enough for a whole class's to fit in one page."""

import base64
import io
from contextlib import suppress

from PIL import Image, ImageOps

_SMALL_ENOUGH = 400_000
_LONGEST_SIDE = 1600


def shrunk(uri: str) -> str:
    """A picture's data URI. One that cannot be opened is left for the browser to try."""
    if len(uri) <= _SMALL_ENOUGH:
        return uri
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        data = io.BytesIO(base64.b64decode(uri.partition(",")[2]))
        photo = Image.open(data, formats=["PNG", "JPEG", "WEBP"])
        photo.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        upright = ImageOps.exif_transpose(photo).convert("RGBA")
        # JPEG has no transparency, and black ink would be lost on black.
        on_paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
        on_paper.convert("RGB").save(small := io.BytesIO(), "JPEG")
        return min(
            uri, f"data:image/jpeg;base64,{base64.b64encode(small.getvalue()).decode()}", key=len
        )
    return uri
