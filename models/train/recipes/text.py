"""The CTC readers of the text kind."""

from safetensors.torch import load_file

from export import export_forward, export_reader
from readers import ALPHABET, PICTURE, READERS, primer
from recipe import WORK, Recipe, own_weights, read_export, sample, save_weights
from train_reader import filtered, roughen, train

WITH_GRADIENT = {"reader-strided", "reader-residual", "reader-pooled", "reader-seasoned"}
# These go on to learn from hardened pictures. Training them again is one more turn of that loop.
SEASONED = {"reader-seasoned", "reader-dense"}


def build(name: str, retrain: bool) -> None:
    model, weights = READERS[name](), own_weights(name)
    if retrain:
        looks = read_export(sample("looks", "--kind text --every-look --no-perturb --count 60000"))
        train(model, looks, ALPHABET, 5000, WORK / f"{name}.pt", filtered)
        if name in SEASONED:
            hardened = read_export(sample("hardened", "--kind text --every-look --count 5000"))
            train(model, hardened, ALPHABET, 700, WORK / f"{name}.pt", filtered)
        save_weights(model, weights)
    model.load_state_dict(load_file(weights))
    if name in WITH_GRADIENT:
        export_reader(name, model, weights)
    else:
        export_forward(name, model, weights, PICTURE)


def build_primer(name: str, retrain: bool) -> None:
    """The adaptive audit's warm start sees none of Gestalt's looks. Only Python runs it, so it has no graph."""
    if retrain:
        plain = read_export(sample("plain", "--kind text --every-look --plain --count 8000"))
        train(model := primer(), plain, ALPHABET, 2000, WORK / f"{name}.pt", roughen)
        save_weights(model, own_weights(name))


RECIPES: dict[str, Recipe] = dict.fromkeys(READERS, build) | {"reader-primer": build_primer}
