"""Build a speaker model of any size, as NVIDIA's TitaNet is built, with random weights."""

from omegaconf import OmegaConf

from transcription.runtime.libraries import quiet_nemo


def speaker_model(folder, blocks, width):
    """Each block is its filters, repeats and kernel. Returns the path of the .nemo file."""
    modules = "nemo.collections.asr.modules"
    same = {"stride": [1], "dilation": [1], "dropout": 0.0, "separable": True, "se": True}
    layers = [
        same | {"filters": f, "repeat": r, "kernel": [k], "residual": r > 1} for f, r, k in blocks
    ]
    decoder = {
        "feat_in": blocks[-1][0],
        "num_classes": 2,
        "emb_sizes": width,
        "pool_mode": "attention",
    }
    config = {
        "preprocessor": {
            "_target_": f"{modules}.AudioToMelSpectrogramPreprocessor",
            "features": 80,
        },
        "encoder": {
            "_target_": f"{modules}.ConvASREncoder",
            "feat_in": 80,
            "activation": "relu",
            "jasper": layers,
        },
        "decoder": {"_target_": f"{modules}.SpeakerDecoder", **decoder},
    }
    path = str(folder / "speakers.nemo")
    quiet_nemo().models.EncDecSpeakerLabelModel(OmegaConf.create(config)).save_to(path)
    return path
