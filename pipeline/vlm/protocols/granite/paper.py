"""Making a scan look like print. granite-docling takes grey, grainy paper for one large photograph."""

import numpy as np
from PIL import Image, ImageOps

from .....layout.pixels.raster import paper_colour

# Grey levels. Paper between the two is a slide's background, and may carry lighter text as well as darker.
DARK_PAPER = 90
LIGHT_PAPER = 160
GRAIN_PERCENTILE = 90  # of the pixels, which lies in the paper's lighter grain
GRAIN_REACH = 2.0  # times that much below the paper's shade still counts as paper
MAX_GRAIN = 40
INK_PERCENTILE = 0.1
MAX_INK_LEVEL = 90


def on_clean_paper(image: Image.Image) -> Image.Image:
    """Dark letters on white, with the paper's grain and show-through gone."""
    if max(paper_colour(image)) < DARK_PAPER:
        image = ImageOps.invert(image)
    paper = paper_colour(image)
    if min(paper) < LIGHT_PAPER or min(paper) == 255:
        return image
    grey = np.asarray(image.convert("L"))[::2, ::2]
    darkest, middle, light = np.percentile(grey, [INK_PERCENTILE, 50, GRAIN_PERCENTILE])
    grain = min(GRAIN_REACH * (light - middle), MAX_GRAIN)
    ink = min(darkest, MAX_INK_LEVEL)
    levels = [np.interp(np.arange(256), [ink, shade - grain], [0, 255]) for shade in paper]
    return image.point(np.concatenate(levels).round().astype(int).tolist())
