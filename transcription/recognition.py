"""The result of recognition: a recording's words, its gaps and its other languages."""

from dataclasses import dataclass, field

from transcription.audio.gaps import LONGEST_GAP, gaps_in, shortened
from transcription.languages import Language, get_language
from transcription.languages.sentence_ends import ends_sentence
from transcription.recognisers.output import AcousticOutput, FixedOutput
from transcription.words import Hypothesis, Seconds, Stretch, in_strict_order, within

# Gaps that are closer than this are shown as one.
JOINED: Seconds = 2


@dataclass
class Recognition:
    words: Hypothesis = field(default_factory=list)
    # Speech that has no words.
    gaps: list[Stretch] = field(default_factory=list)
    # Speech in another language than the main one, with or without words.
    foreign: list[Stretch] = field(default_factory=list)
    # For each language that needed another model, which.
    models: dict[str, str] = field(default_factory=dict)
    # For each language whose model did not load, why not.
    faults: dict[str, str] = field(default_factory=dict)
    # The gathered names that its words hold, with their weights.
    names: dict[str, float] = field(default_factory=dict)
    _language: str = ""

    def add(self, output: AcousticOutput, words: Hypothesis, main: Language) -> None:
        """Add the next output's chosen words, which are on its chunk's clock, and note its gaps."""
        timeline, language = output.timeline, ""
        if isinstance(output, FixedOutput) and (language := output.language):
            words = [word._replace(language=language) for word in words]
            start = self.foreign.pop().start if language == self._language else timeline.start
            self.foreign.append(Stretch(round(start, 3), round(timeline.end, 3), language))
            if output.model:
                self.models[language] = output.model
            if output.fault:
                self.faults[language] = output.fault
        self._language = language
        # A recogniser that starts afresh does not know that a sentence has just ended.
        if words and self.words and words[0].text.islower():
            last, first = self.words[-1], words[0]
            if ends_sentence(last.text, first.text, get_language(last.language or main.code)):
                words = [first._replace(text=first.text.capitalize()), *words[1:]]
        gaps = gaps_in(words, timeline, language)
        if isinstance(output, FixedOutput) and not (words or gaps):
            # However short, it had words that were thrown out, or that no model could make.
            gaps = [Stretch(round(timeline.start, 3), round(timeline.end, 3), language)]
        self.words += in_strict_order(timeline.place([*map(shortened, words)] if gaps else words))
        for gap in gaps:
            self.gaps.append(gap._replace(start=self.gaps.pop().start) if self._joins(gap) else gap)

    def _joins(self, gap: Stretch) -> bool:
        """Tell whether the last gap has the same language, and ends nearby with no word between."""
        if not self.gaps or self.gaps[-1].language != gap.language:
            return False
        end = self.gaps[-1].end
        is_near = gap.start - end < JOINED and gap.end - self.gaps[-1].start < LONGEST_GAP
        return is_near and not self.words[within(self.words, end, gap.start)]
