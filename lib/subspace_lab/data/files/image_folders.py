"""A folder of images, with one subfolder per class or the class in each file's name."""

import hashlib
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from subspace_lab.data.dataset import Array, DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.reading import Contents, Options, clean, listed, natural

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM", "WEBP", "JPEG2000", "AVIF", "TGA")
SUFFIXES = {suffix for suffix, name in Image.registered_extensions().items() if name in FORMATS}
MAX_PIXELS = 64_000_000  # of one file, before it is resized
RESIZE = "--size 64x64 (height x width) brings all images to one smaller size."


@contextmanager
def _opened(folder: Path, file: Path) -> Iterator[Image.Image]:
    """The image, of which only the header has been read."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            (folder / file).open("rb") as stream,  # given a path, Pillow maps a rotated TIFF with its sides swapped
            Image.open(stream, formats=FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise DataError(f"{str(file)!r} has more than the limit of {MAX_PIXELS:,} pixels.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = "its format is not recognised" if isinstance(error, Image.UnidentifiedImageError) else error
        raise DataError(f"The image {str(file)!r} is broken ({cause}). Replace or remove it.") from error


def _is_image(folder: Path, file: Path) -> bool:
    """By its suffix, or else by its first bytes: Yale's GIFs are named like subject01.happy."""
    if not (folder / file).is_file():
        return False
    if file.suffix.lower() in SUFFIXES:
        return True
    try:
        with _opened(folder, file):
            return True
    except DataError:
        return False


def _find(folder: Path, options: Options) -> tuple[list[Path], list[Path]]:
    """The images and all else, as paths within the folder."""

    def refuse(error: OSError) -> None:
        raise error

    images, others, seen = list[Path](), list[Path](), set[Path]()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(Path(parent).resolve())
        here = Path(parent).relative_to(folder)
        unwanted = [n for n in folders if n.startswith((".", "__MACOSX")) or Path(parent, n).resolve() in seen]
        folders[:] = sorted(set(folders) - set(unwanted))
        others += [here / name for name in unwanted]
        for name in files:
            (images if not name.startswith(".") and _is_image(folder, here / name) else others).append(here / name)
            if len(images) > reading.MAX_SAMPLES and not options.subsample:
                raise reading.too_many_samples()
    return sorted(images, key=lambda file: [natural(part) for part in file.parts]), others


def _classes_in_names(files: list[Path]) -> list[str]:
    """What comes before a closing number (M-001-01), or else the first word (subject01.happy), or letters (cat7)."""
    stems = [file.stem if file.suffix.lower() in SUFFIXES else file.name for file in files]
    for pattern in (r"(.+?)[-_. ]+\(?\d+\)?", r"([^-_. ]+)[-_. ].*", r"(\D+)\d+"):
        found = [match[1] for stem in stems if (match := re.fullmatch(pattern, stem))]
        if len(set(found)) < len(found) == len(stems):
            return found
    raise DataError(
        f"The classes cannot be told from file names like {listed(stems, 3)}. Put each class in a subfolder, or name "
        "the files like anna_01.png."
    )


def _classes(files: list[Path], label: str) -> dict[Path, str]:
    """The class of each file that has one. `label` is "name", or the level of folders that holds the classes."""
    if label not in ("", "name") and not re.fullmatch(r"[1-9]", label):
        raise DataError(f"--label {label!r} is not possible for images: use 'name', or a level of folders such as 1.")
    nested = [file for file in files if len(file.parts) > 1]
    if not label and len(nested) < len(files) / 2:
        files, label = [file for file in files if len(file.parts) == 1], "name"
    levels = [str(i) for i, names in enumerate(zip(*(f.parts[:-1] for f in nested)), 1) if len(set(names)) > 1]
    if not label and len(levels) > 1:
        ways = ", or ".join(f"--label {level} if it is {nested[0].parts[int(level) - 1]!r}" for level in levels)
        raise DataError(f"The class of {str(nested[0])!r} is ambiguous. Use {ways}, or --label name for its file name.")
    if (label := label or next(iter(levels), "name")) == "name":
        return dict(zip(files, _classes_in_names(files)))
    if not (classes := {file: file.parts[int(label) - 1] for file in files if len(file.parts) > int(label)}):
        raise DataError(f"--label {label} is not possible: no image lies that many folders deep.")
    return classes


def _grey(image: Image.Image, shape: tuple[int, int] | None) -> Array:
    """Upright, and from 0 to 1 unless the file holds floating-point or 32-bit values, which have no fixed white."""
    deep = image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM")
    image = ImageOps.exif_transpose(image)
    if deep or image.mode in ("I", "F"):
        white, image = 65535 if deep else 1, Image.fromarray(np.asarray(image, dtype=np.float32))
    else:
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        white, image = 255, image.convert("L")
    if shape and image.size != shape[::-1]:
        image = image.convert("F").resize(shape[::-1], Image.Resampling.BILINEAR)
    return np.asarray(image, dtype=float) / white


def _check_alike(files: list[Path], shapes: list[tuple[int, ...]]) -> None:
    usual = Counter(shapes).most_common(1)[0][0]
    if odd := [str(file) for file, shape in zip(files, shapes) if shape != usual]:
        raise DataError(f"The images differ in size: most are {usual[0]}x{usual[1]}, but not {listed(odd)}. {RESIZE}")


def read_folder(folder: Path, options: Options) -> Contents:
    found, others = _find(folder, options)
    if not found:
        raise DataError(f"It holds no images{f', only {listed(sorted(map(str, others)))}' if others else ''}.")
    classes = _classes(found, options.label)
    files = list(classes)
    notes = [f"Classes come from the paths: {str(files[0])!r} is of the class {classes[files[0]]!r}."]
    if others:
        notes.append(f"Skipped what is hidden or not an image: {listed(sorted(map(str, others)), 50)}.")
    if loose := [str(file) for file in found if file not in classes]:
        notes.append(f"Skipped images that lie apart from the classes: {listed(loose, 50)}.")
    labels = [re.sub(r"(?i)^unlabell?ed$", "", clean(name)) for name in classes.values()]
    rows = reading.chosen_rows(labels, options, notes)
    files, labels = [files[i] for i in rows], [labels[i] for i in rows]

    sizes, colour = [], 0
    for file in files:
        with _opened(folder, file) as image:
            sizes.append((image.height, image.width))
            colour += image.mode in ("RGB", "RGBA", "CMYK", "YCbCr")
    if not options.shape and len({tuple(sorted(size)) for size in sizes}) > 1:  # EXIF may yet swap the sides
        _check_alike(files, list(sizes))
    height, width = options.shape or sizes[0]
    reading.check_size(len(files), height * width, options, RESIZE)

    pixels, shapes, checksums = np.empty((len(files), height * width)), [], {}
    for row, file in zip(pixels, files):
        with _opened(folder, file) as image:
            grey = _grey(image, options.shape)
        if not np.isfinite(grey).all():
            raise DataError(f"The image {str(file)!r} has pixels that are not numbers.")
        row[:] = grey.ravel()
        shapes.append(grey.shape)
        checksums[clean(file.as_posix())] = hashlib.sha256((folder / file).read_bytes()).hexdigest()
    _check_alike(files, shapes)
    notes += [f"{colour:,} colour images were turned to grey."] * bool(colour)
    notes += [f"All images were resized to {height}x{width}."] * bool(options.shape)
    return Contents(reading.as_brightness(pixels).reshape(-1, *shapes[0]), labels, notes, checksums=checksums)
