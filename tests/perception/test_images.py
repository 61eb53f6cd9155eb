"""Image files as people have them read like a clean copy, and bad ones are refused in one line."""

import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from scenelogic.errors import SourceError
from scenelogic.perception import perceive
from scenelogic.perception.images import Picture, read_picture

COFFEE = Path(__file__).parents[2] / "examples" / "coffee.jpg"


@pytest.fixture(autouse=True)
def temporary_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SCENELOGIC_CACHE", str(tmp_path / "cache"))


def save_sideways(image: Image.Image, path: Path) -> None:
    exif = Image.Exif()
    exif[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, "JPEG", quality=95, exif=exif)


def difference(first: Image.Image, second: Image.Image) -> float:
    return float(np.abs(np.asarray(first, dtype=float) - np.asarray(second)).mean())


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
COPIES: dict[str, Callable[[Image.Image, Path], None]] = {
    "exif": save_sideways,
    "alpha": lambda image, path: image.convert("RGBA").save(path, "PNG"),
    "webp": lambda image, path: image.save(path, "WEBP", quality=95),
    "cmyk": lambda image, path: image.convert("CMYK").save(path, "JPEG", quality=95),
    "profile": lambda image, path: image.save(path, "PNG", icc_profile=SRGB),
    "damaged profile": lambda image, path: image.save(path, "PNG", icc_profile=b"nonsense"),
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_reads_like_the_original(kind: str, tmp_path: Path) -> None:
    original = read_picture(COFFEE)
    COPIES[kind](original.pixels, tmp_path / "copy")
    copy = read_picture(tmp_path / "copy")
    assert copy.size == original.size
    assert difference(copy.pixels, original.pixels) < 3


def test_a_palette_image_reads_as_the_colours_of_its_palette(tmp_path: Path) -> None:
    # How much a palette loses is up to Pillow's release, so the original is no measure.
    indexed = read_picture(COFFEE).pixels.quantize()
    indexed.save(tmp_path / "copy", "PNG")
    colours = np.reshape(indexed.getpalette(), (-1, 3))[np.asarray(indexed)]
    assert np.array_equal(read_picture(tmp_path / "copy").pixels, colours)


def test_a_phones_sideways_heic_reads_like_the_original(tmp_path: Path) -> None:
    pillow_heif = pytest.importorskip("pillow_heif")
    original, exif = read_picture(COFFEE), Image.Exif()
    exif[0x0112] = 6
    sideways = pillow_heif.from_pillow(original.pixels.transpose(Image.Transpose.ROTATE_90))
    sideways.save(tmp_path / "IMG_0001.HEIC", quality=90, exif=exif.tobytes())
    copy = read_picture(tmp_path / "IMG_0001.HEIC")
    assert copy.size == original.size
    assert difference(copy.pixels, original.pixels) < 3


def test_heic_without_its_reader_says_how_to_go_on(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "renamed.jpg").write_bytes(b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic")
    with pytest.raises(SourceError, match=r"is a HEIC image\. Export it as a JPEG.*pip install"):
        read_picture(tmp_path / "renamed.jpg")


def test_sixteen_bits_are_scaled_not_clipped(tmp_path: Path) -> None:
    grey = Image.open(COFFEE).convert("L")
    Image.fromarray(np.asarray(grey, dtype=np.uint16) * 257).save(tmp_path / "deep.png")
    assert difference(read_picture(tmp_path / "deep.png").pixels, grey.convert("RGB")) == 0


def test_what_is_transparent_shows_as_white(tmp_path: Path) -> None:
    Image.new("RGBA", (4, 4), (255, 0, 0, 0)).save(tmp_path / "clear.png")
    assert read_picture(tmp_path / "clear.png").pixels.getpixel((0, 0)) == (255, 255, 255)


def test_boxes_in_a_large_image_refer_to_its_full_size(tmp_path: Path) -> None:
    Image.new("RGB", (6000, 4000)).save(tmp_path / "large.jpg")
    picture = read_picture(tmp_path / "large.jpg")
    assert picture.pixels.width < 2000
    assert picture.box(0.5, -0.1, 1.2, 0.5) == (3000, 0, 3000, 2000)


def test_grey_and_sepia_prints_are_monochrome() -> None:
    photo = Image.open(COFFEE)
    sepia = ImageOps.colorize(photo.convert("L"), "#20150a", "#fff2dd")
    prints = [photo, photo.convert("L").convert("RGB"), sepia]
    stained = sepia.copy()
    stained.paste(ImageOps.colorize(photo.convert("L"), "#20190a", "#fff7d5").crop((0, 0, 99, 99)))
    chances = [Picture(image, image.size).chance_of_monochrome() for image in (*prints, stained)]
    assert chances == pytest.approx([0, 1, 1, 1], abs=0.1)


def png_header(side: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT"]
    packed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


BAD_FILES = {
    "empty": (b"", "is neither an image nor a scene file"),
    "text": (b"Dear reader,\n", "is neither an image nor a scene file"),
    "cut JPEG": (COFFEE.read_bytes()[:20_000], "truncated"),
    "cut PNG": (png_header(100), "truncated"),
    "large": (png_header(12_000), "more than 120 megapixels"),
    "huge": (png_header(90_000), "more than 120 megapixels"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_refused_in_one_line(kind: str, tmp_path: Path) -> None:
    content, cause = BAD_FILES[kind]
    (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(SourceError, match=cause) as refusal:
        perceive(tmp_path / "bad.jpg")
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(SourceError, match=r"absent\.png"):
        perceive(tmp_path / "absent.png")
