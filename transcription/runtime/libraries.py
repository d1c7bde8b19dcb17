"""Import the large libraries, which is slow, and keep their chatter out of our output."""

import logging
from typing import Any

from transcription.runtime.privacy import switch_off_nemo_telemetry

# It warns of having no GPU, which `bnsite doctor` says better.
logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)


def quiet_transformers() -> Any:
    """Import Transformers, with its warnings and progress bars off."""
    import transformers
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def quiet_nemo() -> Any:
    """Import NeMo's speech collection, with its log off. That would go to stdout, among results."""
    from nemo.utils import logging as nemo_log

    nemo_log.remove_stream_handlers()
    nemo_log.set_verbosity(logging.ERROR)
    switch_off_nemo_telemetry()
    from nemo.collections import asr

    return asr
