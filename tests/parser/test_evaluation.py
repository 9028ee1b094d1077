from dataclasses import replace

import numpy as np
import pytest

from parser.calibration import Calibration, calibration_error, fit_curve, fit_temperature, softmax
from parser.evaluation import paired_bootstrap, parent_errors
from sayso.scoring import score
from tests.parser.corpus import articles


def with_lost_quotations(count):
    documents = articles()
    for document in documents[:count]:
        document.nodes[3] = replace(document.nodes[3], parent="author")
    return documents


def test_errors_are_counted_by_where_the_parent_stands():
    table = parent_errors(articles(), with_lost_quotations(5))
    assert table["same_sentence"] == {"instances": 12, "errors": 0}
    assert table["different_sentence"] == {"instances": 12, "errors": 5}


@pytest.mark.parametrize(("spoilt", "significant"), [(0, False), (1, False), (9, True)])
def test_the_bootstrap_tells_a_steady_gain_from_luck(spoilt, significant):
    worse = score(articles(), with_lost_quotations(spoilt))
    test = paired_bootstrap(score(articles(), articles()), worse)
    assert test["difference"] == pytest.approx(100 * spoilt / 60, abs=0.01)
    assert (test["p_value"] < 0.05) == significant


def test_the_calibration_error_weighs_each_bin_by_its_size():
    assert calibration_error([(1.0, True)] * 3 + [(0.4, False)]) == pytest.approx(0.1)


def test_a_temperature_undoes_overconfidence():
    random = np.random.default_rng(0)
    scores = 2 * random.normal(size=(4000, 3))
    truth = random.multinomial(1, softmax(scores)).argmax(1)
    assert fit_temperature([(2 * scores, truth)]) == pytest.approx(2, rel=0.1)


def test_a_curve_corrects_confidence_that_is_too_high():
    random = np.random.default_rng(0)
    said = random.uniform(0.5, 1, 4000)
    outcomes = list(zip(said, random.random(4000) < said**2, strict=True))
    calibration = Calibration(curves={"parent": fit_curve(outcomes)})
    corrected = [(calibration.confidence("parent", chance), right) for chance, right in outcomes]
    assert calibration_error(corrected) < 0.03 < calibration_error(outcomes)
