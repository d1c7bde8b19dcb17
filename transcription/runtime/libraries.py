"""Import the large libraries, which is slow, and keep their chatter out of our output."""

import logging
from typing import Any


def quiet_transformers() -> Any:
    import transformers
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def quiet_nemo() -> Any:
    """NeMo's speech collection. Its log would otherwise go to stdout, among our results."""
    from nemo.utils import logging as nemo_log

    nemo_log.remove_stream_handlers()
    nemo_log.set_verbosity(logging.ERROR)
    logging.getLogger("nv_one_logger").setLevel(logging.ERROR)
    from nemo.collections import asr

    return asr
