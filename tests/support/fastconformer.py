"""Build a FastConformer of any size, a hybrid or a transducer alone, as NVIDIA's Parakeet is built."""

import re

import sentencepiece
from omegaconf import OmegaConf

from transcription.runtime.libraries import quiet_nemo

# Like NVIDIA's models, the vocabulary has capitals, punctuation and opening marks, but no digits.
MARKS = ".,?!¿¡"
MODULES = "nemo.collections.asr.modules"
DURATIONS = [0, 1, 2, 3, 4]
# Some of the tokens that parakeet-tdt-0.6b-v3 has before its word pieces.
SPECIAL = ["<|nospeech|>", "<pad>", "<|endoftext|>", "<|pnc|>", "<|en|>", "<|et|>", "<|spk0|>"]


def build(folder, sentences, vocabulary_size, layers, width, channels, **encoder):
    """A hybrid of TDT and CTC, with random weights."""
    learn_pieces(folder, sentences, vocabulary_size)
    config = configuration(folder, layers, width, channels, encoder)
    config["aux_ctc"] = {
        "decoder": {
            "_target_": f"{MODULES}.ConvASRDecoder",
            "feat_in": width,
            "num_classes": -1,
            "vocabulary": [],
        },
        "decoding": {"strategy": "greedy_batch"},
    }
    return quiet_nemo().models.EncDecHybridRNNTCTCBPEModel(OmegaConf.create(config))


def build_transducer(
    folder,
    sentences,
    vocabulary_size,
    layers,
    width,
    channels,
    hidden,
    durations=DURATIONS,
    **encoder,
):
    """A transducer like parakeet-tdt-0.6b-v3, with random weights. Without durations, an RNN-T."""
    learn_pieces(folder, sentences, vocabulary_size, [*SPECIAL, *"0123456789"])
    encoder |= {"feat_in": 128, "use_bias": False}
    config = configuration(folder, layers, width, channels, encoder, hidden, 2, durations)
    config["preprocessor"]["features"] = 128
    return quiet_nemo().models.EncDecRNNTBPEModel(OmegaConf.create(config))


def learn_pieces(folder, sentences, vocabulary_size, symbols=()):
    """Learn a BPE vocabulary from `sentences` without their digits."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(re.sub(r"\d", "", line) for line in [*sentences, " ".join(MARKS)]),
        model_prefix=folder / "tokenizer",
        model_type="bpe",
        vocab_size=vocabulary_size,
        character_coverage=1,
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
        user_defined_symbols=list(symbols),
    )
    (folder / "vocab.txt").write_text((folder / "tokenizer.vocab").read_text())


def configuration(
    folder, layers, width, channels, encoder, hidden=32, lstm_layers=1, durations=DURATIONS
):
    config = {
        "sample_rate": 16000,
        "model_defaults": {"enc_hidden": width, "pred_hidden": hidden, "joint_hidden": hidden},
        "tokenizer": {"dir": str(folder), "type": "bpe"},
        "preprocessor": {
            "_target_": f"{MODULES}.AudioToMelSpectrogramPreprocessor",
            "window_size": 0.025,
            "window_stride": 0.01,
            "features": 80,
            "n_fft": 512,
            "pad_to": 0,
        },
        "encoder": {
            "_target_": f"{MODULES}.ConformerEncoder",
            "feat_in": 80,
            "n_layers": layers,
            "d_model": width,
            "n_heads": 8,
            "subsampling": "dw_striding",
            "subsampling_factor": 8,
            "subsampling_conv_channels": channels,
            "conv_kernel_size": 9,
            "xscaling": False,
        }
        | encoder,
        "decoder": {
            "_target_": f"{MODULES}.RNNTDecoder",
            "prednet": {"pred_hidden": hidden, "pred_rnn_layers": lstm_layers},
        },
        "joint": {
            "_target_": f"{MODULES}.RNNTJoint",
            "num_extra_outputs": len(durations),
            "jointnet": {"joint_hidden": hidden, "activation": "relu", "dropout": 0.2},
        },
        "decoding": {
            "strategy": "greedy_batch",
            "model_type": "tdt",
            "durations": durations,
            "greedy": {"use_cuda_graph_decoder": False, "max_symbols": 10},
        },
        "loss": {"loss_name": "tdt", "tdt_kwargs": {"durations": durations}},
    }
    if not durations:
        config["decoding"] |= {"model_type": "rnnt", "durations": None}
        config["loss"] = {"loss_name": "pytorch"}
    return config


def fit(model, schedule, steps, next_loss):
    """Take `steps` steps of the schedule's optimiser, each on the loss that `next_loss` returns."""
    import torch

    # On a busy machine, threads that wait for each other make so small a model far slower.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for _ in range(steps):
        loss = next_loss()
        schedule.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        schedule.optimizer.step()
        schedule.step()
    torch.set_num_threads(threads)
