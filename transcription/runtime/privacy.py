"""Keep our dependencies from reporting usage: the only network calls are model downloads."""

import os
import sys


def switch_off_telemetry() -> None:
    """Stop the libraries' usage reports. This must run before they are imported."""
    # OpenVINO and NNCF send an event on import. Their own opt-out is a file in the user's home
    # folder, which is not ours to write; without this module they use a silent stand-in.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    os.environ.setdefault("WANDB_MODE", "disabled")
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
