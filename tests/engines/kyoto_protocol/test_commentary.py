import pytest

from engines.kyoto_protocol.commentary import narrate


@pytest.mark.parametrize(
    ("discarded", "sentence"),
    [
        (["coal", "coal", "coal"], "Round 1 ends, discarding 3 coal from the offer."),
        (["oil", "gas", "oil"], "Round 1 ends, discarding 2 oil and 1 gas from the offer."),
        ([], "Round 1 ends."),
    ],
)
def test_a_rounds_end_counts_what_is_left_of_the_offer(discarded, sentence):
    assert narrate({"type": "round_end", "round": 1, "discarded": discarded}) == sentence
