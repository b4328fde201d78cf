"""The pictures that the stylist and the denoiser learn from."""

import subprocess
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn import functional

from recipe import WORK
from training import DEVICE

# Each folder's pictures are brought to one size. All but the paintings are made on first use.
SIZES = {"textures": (160, 160), "things": (304, 304), "text": (240, 80), "paintings": (288, 288)}
COMMANDS = {
    "textures": "go run ./textures 1500 160",
    "things": "go run ../../cmd/gestalt sample --kind grid --no-perturb --count 150 --seed 1 --out",
    "text": "go run ../../cmd/gestalt sample --kind text --no-perturb --count 400 --seed 1 --out",
}


def pictures(name: str) -> Tensor:
    folder: Path = WORK / "material" / name
    if not folder.exists():
        if name not in COMMANDS:
            raise SystemExit(f"put some dozens of public-domain paintings, as .jpg files, in {folder}")
        subprocess.run([*COMMANDS[name].split(), folder], cwd=WORK.parent, check=True)
    fitted = [ImageOps.fit(Image.open(path).convert("RGB"), SIZES[name]) for path in folder.glob("*.jpg")]
    return torch.from_numpy(np.stack(fitted)).to(DEVICE).permute(0, 3, 1, 2) / 255


def uniform(count: int, low: float = 0, high: float = 1) -> Tensor:
    """Returns one random number for each picture."""
    return low + (high - low) * torch.rand(count, 1, 1, 1, device=DEVICE)


def crops(source: Tensor, count: int, side: int, zoom: tuple[float, float]) -> Tensor:
    """Returns random squares, enlarged by a factor within zoom. Beyond its edge a picture is mirrored."""
    chosen = source[torch.randint(len(source), (count,), device=DEVICE)]
    reach = side / uniform(count, *zoom) / torch.tensor(source.shape[:1:-1], device=DEVICE)
    line = torch.linspace(-1, 1, side, device=DEVICE)
    centre = (1 - reach).abs() * (2 * torch.rand_like(reach) - 1)
    grid = torch.stack(torch.meshgrid(line, line, indexing="xy"), -1) * reach + centre
    return functional.grid_sample(chosen, grid, padding_mode="reflection", align_corners=False)
