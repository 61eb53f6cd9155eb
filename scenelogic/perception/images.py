"""Image files as people have them, read into upright sRGB pixels."""

import io
import re
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from scenelogic.errors import SourceError, install_hint
from scenelogic.files import ImageFile, file_stamp
from scenelogic.scenes.scene import Box

MAX_PIXELS = 120_000_000
# No network looks at more than this many pixels along a side.
WORKING_SIDE = 1333
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")
# In levels of chroma. An old print has stains, and a snowy scene little colour: at this strength, either is as likely.
_STAINS, _STRONGEST_TINT = 9, 40
# A box of the type "ftyp" that lists one of HEIC's brands, each of four bytes.
_HEIC_HEAD = re.compile(rb"....ftyp(....)*?he(ic|ix|im|is|vc|vx)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Picture:
    """`pixels` may be a reduced copy. Boxes always refer to `size`, that of the whole image when upright."""

    pixels: Image.Image
    size: tuple[int, int]

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """The box in whole pixels for edges given as shares of the width and height, cut to the image."""
        width, height = self.size
        x, y = min(max(round(left * width), 0), width - 1), min(max(round(top * height), 0), height - 1)
        return x, y, max(min(round(right * width), width) - x, 1), max(min(round(bottom * height), height) - y, 1)

    def is_greyscale(self) -> bool:
        """Judged by the pixels, since most black-and-white images are stored as RGB."""
        return bool(np.abs(self._luma_and_chroma()[1]).max() <= 1)

    def chance_of_monochrome(self) -> float:
        """That it is greyscale, or tinted like a sepia print: colour is faint and follows from brightness."""
        luma, chroma = self._luma_and_chroma()
        curve = np.vander(luma, 4)
        residual = chroma - curve @ np.linalg.lstsq(curve, chroma, rcond=None)[0]
        if np.hypot(*chroma.T).max() >= _STRONGEST_TINT:
            return 0.0
        return float(1 / (1 + (np.quantile(np.hypot(*residual.T), 0.998) / _STAINS) ** 6))

    def _luma_and_chroma(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        pixels = np.asarray(self.pixels.resize((96, 64), Image.Resampling.BOX).convert("YCbCr"), dtype=float)
        return pixels[..., 0].ravel() / 255, pixels[..., 1:].reshape(-1, 2) - 128


class _Ahead:
    """Decodes a collection's next image while the networks work on this one, unless the cache spares this one."""

    def __init__(self) -> None:
        self.upcoming: ImageFile | None = None
        self._begun: dict[tuple[ImageFile, object], Future[Picture]] = {}

    def read(self, path: ImageFile) -> Picture:
        begun = self._begun.pop((path, file_stamp(path)), None)
        picture = begun.result() if begun else _decode(path)
        upcoming, self.upcoming = self.upcoming, None
        if upcoming:
            thread = ThreadPoolExecutor(1)
            self._begun = {(upcoming, file_stamp(upcoming)): thread.submit(_decode, upcoming)}
            thread.shutdown(wait=False)
        return picture


AHEAD = _Ahead()


def read_picture(path: ImageFile) -> Picture:
    """Decode an image file, or say in one line why it cannot be used."""
    return AHEAD.read(path)


def _decode(path: ImageFile) -> Picture:
    too_large = f"{path} has more than {MAX_PIXELS // 10**6} megapixels, which is the limit. Scale it down."
    try:
        # Pillow warns of odd metadata and of large images; the limit here is checked from the header.
        with (
            warnings.catch_warnings(action="ignore"),
            path.open("rb") as stream,
            Image.open(stream, formats=_formats(str(path), stream)) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise SourceError(too_large)
            ImageOps.exif_transpose(image, in_place=True)
            pixels = _flatten(image)
    except Image.DecompressionBombError as error:
        raise SourceError(too_large) from error
    except UnidentifiedImageError as error:
        raise SourceError(
            f"{path} is neither an image nor a scene file. Give a JSON scene file or an image ({', '.join(FORMATS)})."
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise SourceError(f"{path} is a truncated or damaged image. Copy or export it again.") from error
    size = pixels.size
    pixels.thumbnail((WORKING_SIDE, WORKING_SIDE), reducing_gap=2)
    return Picture(pixels, size)


def _formats(name: str, stream: IO[bytes]) -> list[str]:
    """The formats that the file may have. Pillow can be built without some, and needs a plugin for HEIC."""
    head = stream.read(64)
    stream.seek(0)
    if _HEIC_HEAD.match(head):
        try:
            import pillow_heif
        except ModuleNotFoundError as error:
            raise SourceError(
                f"{name} is a HEIC image. Export it as a JPEG, or add a reader. {install_hint('heic')}"
            ) from error
        pillow_heif.register_heif_opener()
        return ["HEIF"]
    Image.init()
    return [name for name in FORMATS if name in Image.OPEN]


def _flatten(image: Image.Image) -> Image.Image:
    """Eight-bit sRGB, with what is transparent shown on white."""
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep pixels where it should scale them.
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
        peak = levels.max()
        white = 65535 if image.mode.startswith("I;16") or peak > 255 else 255 if peak > 1 else 1
        return Image.fromarray((levels * (255 / white)).round().clip(0, 255).astype(np.uint8)).convert("RGB")
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    if profile:
        from PIL import ImageCms

        # A profile that is damaged or does not fit the pixels is ignored, as viewers do.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image.convert("RGB")
