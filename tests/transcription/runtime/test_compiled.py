"""Choosing, compiling and checking models."""

import numpy as np
import pytest
import torch

from transcription.runtime.compiled import CompiledNetwork
from transcription.runtime.network import Blueprint, load_networks
from transcription.runtime.plain import PlainNetwork


class Layer(torch.nn.Module):
    def __init__(self, traces_wrongly):
        super().__init__()
        self.linear, self.traces_wrongly = torch.nn.Linear(32, 32), traces_wrongly

    def forward(self, x):
        sign = -1 if self.traces_wrongly and torch.jit.is_tracing() else 1
        return (sign * self.linear(x),)


@pytest.mark.parametrize("precision", ["f32", ""])
@pytest.mark.parametrize(("faulty", "kind"), [(False, CompiledNetwork), (True, PlainNetwork)])
def test_a_compiled_network_is_used_only_if_it_agrees(
    tmp_path, monkeypatch, precision, faulty, kind
):
    monkeypatch.setenv("BNSITE_PRECISION", precision)
    torch.manual_seed(0)
    layer, x = Layer(faulty).eval(), torch.randn(4, 32)
    blueprint = Blueprint(layer, [x], [(-1, 32)], inputs=1, outputs=1)

    (network,) = load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})

    assert isinstance(network, kind)
    assert np.allclose(network([x.numpy()])[0][0], layer(x)[0].detach(), atol=0.05)
