import random

import pytest

from corpuscore.text.search.matching import Matcher
from corpuscore.text.search.sentences import split_sentences
from corpuscore.text.search.words import fold, fold_in_place, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’eau, c'est H2O_ok", ["l", "eau", "c", "est", "h2o", "ok"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("東京タワーとＡＢＣ", ["東", "京", "タ", "ワ", "ー", "と", "abc"]),
        ("한국어 문장", ["한국어", "문장"]),
        (
            "Silben\u00adtrennung ❤\ufe0flove Apple™ note²",
            ["silbentrennung", "love", "apple", "note"],
        ),
        ("İSTANBUL Straße ﬁn", ["istanbul", "strasse", "fin"]),
    ],
)
def test_words(text, words):
    assert words_of(fold(text)) == words


@pytest.mark.parametrize(
    ("text", "word", "found"),
    [
        ("😀 İİ ßß Cat, cats, CAT", "cat", ["Cat", "CAT"]),
        ("ß cafe\u0301 and CAFÉ, not cafe", "café", ["cafe\u0301", "CAFÉ"]),
        ("cafe\u0301", "cafe", []),
        ("Die Stra\u00adße", "STRASSE", ["Stra\u00adße"]),
        ("ΟΔΟΣ οδος", "οδος", ["ΟΔΟΣ", "οδος"]),
        ("C++ and C#", "c++", ["C++"]),
        ("aujourd’hui", "aujourd'hui", ["aujourd’hui"]),
        ("新しいiPhoneです", "iphone", ["iPhone"]),
        ("भारतीय भारत", "भारत", ["भारत"]),
        ("か\u3099き", "がき", ["か\u3099き"]),
    ],
)
def test_a_word_is_found_as_it_is_written(text, word, found):
    assert [text[start:end] for start, end in Matcher([fold(word)]).spans(text)] == found


def test_the_longest_of_overlapping_forms_wins_if_it_is_whole():
    matcher = Matcher(["new", "new york", "york"])
    assert matcher.spans("New York, New Yorker") == [(0, 8), (10, 13)]


def test_folding_in_place_keeps_track_of_every_character():
    chance = random.Random(1)
    alphabet = "aEßİıﬁ ǰΐ\u0958😀’Ａ東\u00ad\u0301\u0307\u3099かI\u1112\u1161\u11ab"
    for _ in range(5000):
        text = "".join(chance.choices(alphabet, k=chance.randint(1, 6)))
        folded, starts, ends = fold_in_place(text)
        assert folded == fold(text)
        for place, character in enumerate(folded):
            source = text[starts[place] : ends[place]] if starts else text[place]
            assert character in fold(source), text


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Smith paid $3.50, e.g. for tea.", "Really?"]),
        ("fr", ["M. Dupont est là !", "Il part."]),
        ("cs", ["Např. dne 3. ledna pršelo.", "Pak ne."]),
        ("ja", ["猫が好き。", "犬も！"]),
    ],
)
def test_sentences(language, sentences):
    text = " ".join(sentences) + "\nA heading\tA cell"
    assert split_sentences(text, language) == [*sentences, "A heading", "A cell"]


@pytest.mark.parametrize(("opening", "closing"), ['""', "“”", ("« ", " »")])
def test_only_a_long_quotation_is_cut(opening, closing):
    short = f"She said {opening}Stop. Go.{closing} and left."
    assert split_sentences(short, "en") == [short]
    said = [f"This is the sentence with the number {n} in it." for n in range(10)]
    said[0], said[-1] = opening + said[0], f"That is all,{closing} she said."
    assert split_sentences(" ".join(said), "en") == said
