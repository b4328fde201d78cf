"""The loop that trains every model."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def fit(
    model: nn.Module,
    loss_of_batch: Callable[[float], Tensor],
    steps: int,
    rate: float,
    checkpoint: Path | None = None,
) -> None:
    """Trains in place, and tells loss_of_batch what share is done. A run goes on from its checkpoint."""
    model.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, betas=(0.9, 0.98), fused=True)
    first, started, losses = 0, time.monotonic(), []
    if checkpoint and checkpoint.exists():
        weights, moments, first = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in range(first + 1, steps + 1):
        done = step / steps
        optimiser.param_groups[0]["lr"] = rate * min(done / 0.05, 1, (1.01 - done) / 0.6)
        loss = loss_of_batch(done)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        losses.append(loss.detach())
        if checkpoint and step % 250 == 0:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            mean, elapsed = torch.stack(losses[-250:]).mean(), time.monotonic() - started
            print(f"{checkpoint.stem} step {step} of {steps}: loss {mean:.3f}, {elapsed:.0f} s", flush=True)
            torch.save((model.state_dict(), optimiser.state_dict(), step), checkpoint)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    model.eval()
