"""The backbones that photos are hardened against."""

from export import TILE, export_resnet
from recipe import Recipe, hub_weights, read_export, sample
from train_reader import load


def build(name: str, _retrain: bool) -> None:
    grids = load(read_export(sample("grids", "--kind grid --count 4"))).cpu()
    side, pitch = TILE[1], TILE[1] + 4
    tiles = grids.unfold(2, side, pitch).unfold(3, side, pitch).permute(0, 2, 3, 1, 4, 5).reshape(-1, *TILE)
    export_resnet(name, hub_weights(name), tiles)


RECIPES: dict[str, Recipe] = dict.fromkeys(("resnet18", "resnet50"), build)
