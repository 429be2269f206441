"""Progress bars."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(wanted: bool | None, description: str, total: float) -> Any:
    """Unless the caller has a wish, it shows where a person is likely to be watching."""
    if wanted is None:
        wanted = "ipykernel" in sys.modules or sys.stderr.isatty()
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    return tqdm(desc=description, total=total, disable=not wanted, bar_format=layout, smoothing=0)
