"""What a module in recipes/ offers to build.py, and where its weights are."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from torch import nn

MODELS = Path(__file__).parent.parent
WORK = Path(__file__).parent / "work"

# A recipe module has RECIPES, a dict of these by model name. Each takes that name and whether to train anew.
Recipe = Callable[[str, bool], None]


type Sample = tuple[Path, str]


def sample(name: str, flags: str) -> Path:
    """Returns the folder of an export, which `gestalt sample` makes on first use."""
    folder = WORK / name
    if not (folder / "challenges.jsonl").exists():
        command = f"go run gestalt/cmd/gestalt sample --seed {name} {flags} --out"
        subprocess.run([*command.split(), folder], cwd=MODELS, check=True)
    return folder


def read_export(folder: Path) -> list[Sample]:
    lines = (folder / "challenges.jsonl").read_text().splitlines()
    return [(folder / row["file"], row["answer"]) for row in map(json.loads, lines)]


def pin(name: str) -> dict[str, str]:
    pinned: dict[str, str] = json.loads((MODELS / "hub" / f"{name}.json").read_text())
    return pinned


def hub_weights(name: str) -> Path:
    """Downloads the file that models/hub pins."""
    pinned = pin(name)
    return Path(hf_hub_download(pinned["repository"], pinned["file"], revision=pinned["commit"]))


def own_weights(name: str) -> Path:
    return MODELS / "weights" / f"{name}.safetensors"


def save_weights(model: nn.Module, path: Path) -> None:
    """Saves at half precision."""
    state = model.state_dict().items()
    save_file({key: value.half().contiguous() for key, value in state if value.is_floating_point()}, path)
