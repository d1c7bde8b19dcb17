"""A model's tokens: letters with a mark between words, or SentencePiece's word pieces."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from transcription.languages.base import without_accents

WORD_MARK = "▁"
OPENING_MARKS = "¿¡([„"
# Each of these opens in one language and closes in another, so only the spaces around it tell.
QUOTES = "\"'“”‘’«»"
# So may these stand before an amount or after it.
CURRENCIES = "$£€"


class Spelling(NamedTuple):
    tokens: list[int]
    # Each word's text and its number of tokens.
    words: list[tuple[str, int]]


def save_vocabulary(folder: Path, tokens: Sequence[str], pieces: bytes | None = None) -> None:
    """Write a vocabulary to `folder`.

    `tokens` leaves out the blank, which is the last score of every frame.
    """
    (folder / "tokens.json").write_text(json.dumps(list(tokens)))
    if pieces:
        (folder / "pieces.model").write_bytes(pieces)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.tokens: list[str] = json.loads((folder / "tokens.json").read_text())
        self.blank = len(self.tokens)
        self._numbers = {token: number for number, token in enumerate(self.tokens)}
        self._spelt = ["" if _is_special(t) else t.replace(WORD_MARK, "") for t in self.tokens]
        self._characters = set("".join(self._spelt))
        letters = "".join(filter(str.isalpha, self._characters))
        self.has_pieces = sum(token.startswith(WORD_MARK) for token in self.tokens) > 1
        self._upper = letters.isupper()
        self.cased = not self._upper and letters != letters.lower()
        self.punctuated = "." in self._characters and "," in self._characters
        self.has_digits = any(map(str.isdecimal, self._characters))
        self._sounds = [any(map(str.isalnum, spelt)) for spelt in self._spelt]
        # A letter takes a fifth of a word, a piece about half of one.
        self.ngram_order = 6 if self.has_pieces else 10
        self.encode = lru_cache(100_000)(self._encode)

    def words(self, tokens: Sequence[int]) -> list[tuple[str, int]]:
        """Group tokens into words. Return each word's text and its number of tokens."""
        sounds = [index for index, token in enumerate(tokens) if self.is_sound(token)]
        if not sounds:
            return []
        starts = (self._word_start(tokens, before, after) for before, after in pairwise(sounds))
        spans = pairwise([0, *filter(None, starts), len(tokens)])
        return [(self._text(tokens[first:last]), last - first) for first, last in spans]

    def spell(self, texts: Sequence[str]) -> Spelling | None:
        """Return the tokens of some words, or None if the model cannot write one of them."""
        spellings = [self.encode(text) for text in texts]
        tokens = [token for spelling in spellings for token in spelling]
        words = list(zip(texts, map(len, spellings), strict=True))
        return Spelling(tokens, words) if all(spellings) else None

    def starts_word(self, tokens: Sequence[int]) -> bool:
        """Tell whether none of these tokens would be part of a word that came before them."""
        written = [self.tokens[token] for token in tokens if not self.is_special(token)]
        return (
            not written or not self.has_pieces or written[0].startswith((WORD_MARK, *OPENING_MARKS))
        )

    def is_special(self, token: int) -> bool:
        """Tell whether a token is one such as <unk> or <|en|>, which is never written."""
        return _is_special(self.tokens[token])

    def is_sound(self, token: int) -> bool:
        return self._sounds[token]

    def styled(self, word: str) -> str:
        """Return the word as this model would write it, which may be several words or none."""
        word = word if self.cased else word.upper() if self._upper else word.lower()
        return "".join(map(self._writable, word)).strip()

    def _word_start(self, tokens: Sequence[int], before: int, after: int) -> int | None:
        """Return where a new word starts between two tokens with letters, if one does."""
        between = range(before + 1, after + 1)
        spaces = [n for n in between if self.tokens[tokens[n]].startswith(WORD_MARK)]
        starts = [n for n in between if self._spelt[tokens[n]].startswith(tuple(OPENING_MARKS))]
        if spaces:
            marks, either = range(spaces[-1], after), tuple(QUOTES + CURRENCIES)
            starts += [n for n in marks if self._spelt[tokens[n]].startswith(either)]
            starts.append(after)
        if not starts:
            return None
        start = min(starts)
        return start - (self.has_pieces and self.tokens[tokens[start - 1]] == WORD_MARK)

    def _text(self, tokens: Sequence[int]) -> str:
        # At the very end, an opening mark has no word to open.
        text = "".join(self._spelt[token] for token in tokens).rstrip(OPENING_MARKS)
        return text if self.cased else text.lower()

    def _writable(self, character: str) -> str:
        plain = without_accents(character)
        for option in (character, plain, plain.swapcase(), character.replace("!", ".")):
            if option in self._characters:
                return option
        return " " if character in "- " else ""

    def _encode(self, word: str) -> tuple[int, ...]:
        parts = self.styled(word).split()
        if self.has_pieces:
            return tuple(self._piece_encoder(" ".join(parts)))
        spelling = "".join(part + WORD_MARK for part in parts)
        return tuple(self._numbers[letter] for letter in spelling if letter in self._numbers)

    @cached_property
    def _piece_encoder(self) -> Callable[[str], list[int]]:
        if (self._folder / "pieces.model").exists():
            from sentencepiece import SentencePieceProcessor

            return SentencePieceProcessor(model_file=str(self._folder / "pieces.model")).encode
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        return lambda text: tokenizer.encode(text, add_special_tokens=False).ids


def _is_special(token: str) -> bool:
    return len(token) > 2 and token[0] + token[-1] in ("<>", "[]")
