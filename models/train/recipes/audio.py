"""The listeners of the audio kind, and wav2vec2 for its audit."""

from typing import override

from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import Wav2Vec2ForCTC

from backprop import differentiate
from export import export_forward, finish, probe
from graph import Graph
from listeners import DIGITS, LISTENERS, PATCH, RATE
from recipe import WORK, Recipe, hub_weights, own_weights, pin, read_export, sample, save_weights
from train_listener import intercept, load, record, train

STEPS = 1200


def build_listener(name: str, retrain: bool) -> None:
    """Exports a listener whose loss is its scores, weighted by the target."""
    model, weights, takes = LISTENERS[name](), own_weights(name), WORK / "takes"
    if retrain:
        if not takes.exists():
            record(takes)
        train(model, load(takes), STEPS)
        if name == "listener-adaptive":
            train(model, intercept(read_export(sample("clips", "--kind audio --count 300"))), STEPS)
        save_weights(model, weights)
    model.load_state_dict(load_file(weights))
    g = Graph(weights)
    scores, pull = differentiate(g, model, "image", PATCH)
    nodes = {"output": scores, "loss": g.total(g.op("Mul", scores, "target"), 1), "gradient": pull("target")}
    image, target = probe(2, *PATCH).requires_grad_(), probe(2, DIGITS, 1, 1)
    output = model(image)
    finish(name, g, nodes, image, target, output, (output * target).sum(1))


class Letters(nn.Module):
    """Maps sound to the log-probability of each letter, fifty times a second."""

    def __init__(self, repository: str, commit: str) -> None:
        super().__init__()
        self.pretrained = Wav2Vec2ForCTC.from_pretrained(
            repository, revision=commit, attn_implementation="eager"
        )

    @override
    def forward(self, samples: Tensor) -> Tensor:
        logits: Tensor = self.pretrained(
            nn.functional.layer_norm(samples, samples.shape[1:], eps=1e-7)
        ).logits
        return logits.log_softmax(2)


def build_wav2vec2(name: str, _retrain: bool) -> None:
    export_forward(
        name, Letters(pin(name)["repository"], pin(name)["commit"]), hub_weights(name), (10 * RATE,)
    )


RECIPES: dict[str, Recipe] = {"wav2vec2-base": build_wav2vec2} | dict.fromkeys(LISTENERS, build_listener)
