"""Keep our dependencies from reporting usage: the only network calls are model downloads."""

import os
import sys
from types import ModuleType


def switch_off_telemetry() -> None:
    """Stop the libraries' usage reports. This must run before they are imported."""
    # OpenVINO and NNCF send an event on import. Their own opt-out is a file in the user's home
    # folder, which is not ours to write; without this module they use a silent stand-in.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def switch_off_nemo_telemetry() -> None:
    """Give NeMo a callback that does nothing, in place of NVIDIA's, which is not installed."""
    from nemo.lightning.base_callback import BaseCallback

    silent = ModuleType("nemo.lightning.one_logger_callback")
    vars(silent)["OneLoggerNeMoCallback"] = BaseCallback
    sys.modules.setdefault(silent.__name__, silent)
