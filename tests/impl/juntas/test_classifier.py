import numpy as np
import pytest

pytest.importorskip("sklearn")

import sklearn
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from impl.juntas import JuntaClassifier, best_junta

X = np.random.default_rng(0).integers(2, size=(300, 6))
Y = np.array(["no", "yes"])[X[:, 1] ^ X[:, 4]]


@pytest.mark.filterwarnings("ignore:k=2 is greater")
@parametrize_with_checks(
    [JuntaClassifier(), JuntaClassifier(many="cut"), JuntaClassifier(many="keep", missing="encode")]
)
def test_scikit_learn_checks(estimator, check):
    if sklearn.__version__.startswith("1.6.") and "sample_weight_equivalence" in check.func.__name__:
        pytest.skip("before 1.7, this check gives its two fits of a binary classifier different labels")
    check(estimator)


@pytest.mark.parametrize("data", [X, 2 * X - 1, X + 1, X * 1e-300, X == 1, sparse.csr_array(X)])
def test_two_valued_features_give_the_exact_optimum(data):
    noisy = np.where(np.arange(300) % 7, Y, "no")
    model, exact = JuntaClassifier(3, binarize=None).fit(data, noisy), best_junta(X, noisy, 3)
    assert (tuple(model.features_), model.errors_) == (exact.features, exact.errors)
    assert model.predict(data).tolist() == exact.predict(X).tolist()


def test_grid_search_finds_k():
    assert GridSearchCV(JuntaClassifier(), {"k": [0, 1, 2]}).fit(X, Y).best_params_ == {"k": 2}


def test_selects_named_features_in_a_pipeline():
    colours = np.array(["red", "green", "blue"])[X[:, :2] + X[:, 2:4]]
    y = (colours[:, 0] == "red") & (colours[:, 1] == "green")
    pipeline = make_pipeline(OneHotEncoder(), JuntaClassifier(2), LogisticRegression()).fit(colours, y)
    assert pipeline[:-1].get_feature_names_out(["hat", "coat"]).tolist() == ["hat_red", "coat_green"]
    assert pipeline.score(colours, y) == 1


def test_names_come_from_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abcdef"))
    model = JuntaClassifier(2).set_output(transform="pandas").fit(frame, Y)
    assert model.transform(frame).columns.tolist() == ["b", "e"]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[list("fedcba")])


def test_many_valued_features_are_cut_or_refused():
    data, y = np.array([[0.0], [1], [2], [2], [2]]), [0, 0, 1, 1, 1]
    assert JuntaClassifier(1).fit(data, y).errors_ == 0
    assert JuntaClassifier(1, binarize=0.5).fit(data, y).errors_ == 1
    with pytest.raises(ValueError, match="feature 0 has more than two values"):
        JuntaClassifier(1, binarize=None, many="cut").fit(data, y)
    with pytest.raises(ValueError, match="binarize must be"):
        JuntaClassifier(1, binarize="mean").fit(data, y)


def test_the_likelier_class_is_predicted_even_in_tied_and_unseen_cells():
    model = JuntaClassifier(2).fit([[0, 0], [0, 0], [0, 1], [1, 0]], [0, 1, 0, 1])
    cells = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert model.predict_proba(cells).argmax(axis=1).tolist() == model.predict(cells).tolist() == [1, 0, 1, 1]


def genotypes():
    rng = np.random.default_rng(1)
    codes = rng.binomial(2, 0.5, size=(600, 6))
    noise = rng.random(600) < 0.1
    return codes, (codes[:, 1] == 1) ^ (codes[:, 4] == 1) ^ noise, noise.sum()


@pytest.mark.parametrize("spell", [np.asarray, sparse.csr_array, np.array(["AA", "AG", "GG"]).__getitem__])
@pytest.mark.parametrize("options", [{}, {"many": "keep"}, {"binarize": 50}, {"binarize": None}])
def test_genotypes_are_kept_whole(spell, options):
    codes, y, flipped = genotypes()
    model = JuntaClassifier(2, **options).fit(spell(codes), y)
    assert (model.features_.tolist(), model.errors_) == ([1, 4], flipped)
    assert (model.predict(spell(codes)) != y).sum() == flipped


def test_an_unseen_number_counts_as_the_nearest_seen():
    model = JuntaClassifier(1).fit([[0], [1], [2], [2]], [0, 1, 0, 0])
    assert model.predict([[-3], [0.9], [1.2], [7]]).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("many", ["auto", "keep"])
def test_a_frame_of_text_measurements_and_gaps(many):
    pandas = pytest.importorskip("pandas")
    codes, _, _ = genotypes()
    age = np.arange(600.0)
    frame = pandas.DataFrame({"snp": np.array(["AA", "AG", None])[codes[:, 0]], "age": age, "other": codes[:, 1]})
    y = (codes[:, 0] == 2) ^ (age > 299.5)
    model = JuntaClassifier(2, many=many, missing="encode", top=2).fit(frame, y)
    assert (model.get_feature_names_out().tolist(), model.score(frame, y)) == (["snp", "age"], 1)
    assert len(model.junta_.runners_up) == 1
    assert 2 in model.set_params(include=["other"]).fit(frame, y).features_
    with pytest.raises(ValueError, match="NaN"):
        model.set_params(missing="refuse").fit(frame, y)


@pytest.mark.parametrize("kind", ["bool", "Int8"])
def test_a_frame_of_categories_and_flags(kind):
    pandas = pytest.importorskip("pandas")
    codes, y, flipped = genotypes()
    frame = pandas.DataFrame(np.array(["AA", "AG", "GG"])[codes], columns=list("abcdef"), dtype="category")
    frame["smoker"] = pandas.Series(np.arange(600) % 2).astype(kind)
    model = JuntaClassifier(2).fit(frame, y)
    assert (model.get_feature_names_out().tolist(), (model.predict(frame) != y).sum()) == (["b", "e"], flipped)
    assert model.set_output(transform="pandas").transform(frame).equals(frame[["b", "e"]])


@pytest.mark.parametrize("class_weight", ["balanced", {"yes": 30}, None])
def test_weights_reach_the_search(class_weight):
    rng = np.random.default_rng(2)
    rare, weights = np.where((Y == "yes") & (rng.random(300) < 0.2), "yes", "no"), rng.random(300) / 100
    model = JuntaClassifier(2, class_weight=class_weight).fit(X, rare, sample_weight=weights)
    exact = best_junta(X, rare, 2, class_weight=class_weight, sample_weight=weights)
    assert (tuple(model.features_), model.predict(X).tolist()) == (exact.features, exact.predict(X).tolist())
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == model.predict(X).tolist()
