import pytest

from courselight.analytics.search import features


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("MITOCHONDRION", "mitochondria"),
        ("nuclei", "nucleus"),
        ("hypotheses", "hypothesis"),
        ("dividing cells", "divided cell"),
        ("distribution", "distributed"),
        ("schrodinger", "Schrödinger\u2019s"),
        ("Schro\u0308dinger", "Schrödinger"),
        ("celula", "células"),
        ("Zelle", "Zellen"),
        ("GROSSE", "Größe"),
        ("sorensen", "Sørensen"),
        ("клетки", "Клетка"),
        ("h2o", "H₂O"),
        ("what is the median?", "median"),
    ],
)
def test_case_accents_and_word_forms_make_no_difference(typed, written):
    assert features(typed) == features(written) != []


@pytest.mark.parametrize("pair", ["mean median", "mitosis meiosis", "cation cat", "ion iron"])
def test_different_words_stay_apart(pair):
    assert len(features(pair)) == 2


def test_a_word_is_found_inside_text_without_spaces():
    assert set(features("细胞核")) < set(features("什么是细胞核的功能"))
