"""Write tests/policy/from-python.safetensors with Python's safetensors package."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

TENSORS = {
    "obs_shift": [1, 0],
    "obs_scale": [0.5, 2],
    "layers.0.weight": [[1, 0], [0, 1], [-1, -1]],
    "layers.0.bias": [0, 0, 0.25],
    "layers.1.weight": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "layers.1.bias": [0, 0, 0],
    "controls": [[-1, 10], [0, 20], [1, 30]],
}
METADATA = {
    "format": "swingup-policy/1",
    "task": "Größe-v0",
    "activation": "relu",
    "head": "argmax",
    "mass": "1.5",
}

save_file(
    {name: np.array(values, np.float32) for name, values in TENSORS.items()},
    Path(__file__).parent.parent / "policy" / "from-python.safetensors",
    METADATA,
)
