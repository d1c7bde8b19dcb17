"""Choosing, compiling and checking models."""

import os
import weakref

import numpy as np
import pytest
import torch

from transcription.runtime.cache import SIZES
from transcription.runtime.compiled import OLD_REJECTION, CompiledNetwork
from transcription.runtime.memory import widen_on_use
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


@pytest.mark.parametrize("has_sizes", [True, False])
@pytest.mark.parametrize("name", ["layer.bin", "layer.xml"])
def test_a_compiled_network_that_is_cut_short_is_compiled_again(tmp_path, name, has_sizes):
    layer, x = Layer(False).eval(), torch.randn(4, 32)
    blueprint = Blueprint(layer, [x], [(-1, 32)], inputs=1, outputs=1)
    load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})
    (path,) = tmp_path.rglob(name)
    os.truncate(path, path.stat().st_size // 2)
    if not has_sizes:
        path.with_name(SIZES).unlink()

    (network,) = load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})

    assert isinstance(network, CompiledNetwork)
    assert np.allclose(network([x.numpy()])[0][0], layer(x)[0].detach(), atol=0.05)


def test_a_network_that_an_earlier_check_rejected_is_tried_again(tmp_path):
    blueprint = Blueprint(Layer(False).eval(), [torch.randn(4, 32)], [(-1, 32)], 1, 1)
    load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})
    (path,) = tmp_path.rglob("layer.xml")
    path.with_name(OLD_REJECTION).write_text("It disagrees.")

    (network,) = load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})

    assert isinstance(network, CompiledNetwork)
    assert not path.with_name(OLD_REJECTION).exists()


def test_sixteen_bit_weights_stay_narrow_and_compute_in_full_precision(tmp_path):
    layer, x = Layer(False).half().eval(), 1e6 * torch.randn(4, 32)
    expected = x @ layer.linear.weight.detach().float().T
    widen_on_use(layer)
    blueprint = Blueprint(layer, [x], [(-1, 32)], inputs=1, outputs=1)

    (compiled,) = load_networks(tmp_path, ["layer"], lambda: {"layer": blueprint})

    assert {weight.dtype for weight in layer.parameters()} == {torch.float16}
    assert isinstance(compiled, CompiledNetwork)
    for network in (compiled, PlainNetwork(blueprint, "cpu")):
        assert np.allclose(network([x.numpy()])[0][0], expected, atol=5e4)


def test_the_originals_are_freed_before_the_compiled_networks_are_loaded(tmp_path, monkeypatch):
    originals, alive = weakref.WeakSet(), []

    def blueprints():
        originals.add(layer := Layer(False).eval())
        return {"layer": Blueprint(layer, [torch.randn(4, 32)], [(-1, 32)], 1, 1)}

    def counting(*arguments):
        alive.append(len(originals))
        return CompiledNetwork(*arguments)

    monkeypatch.setattr("transcription.runtime.conversion.CompiledNetwork", counting)
    load_networks(tmp_path, ["layer"], blueprints)

    assert alive == [0]
