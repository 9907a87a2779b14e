"""Every symbol and term, defined once: for the Glossary page and for the tooltips."""

from dataclasses import dataclass, field
from typing import Any

from cfcore import Moment
from cfcore.messages import Message, joined, say


@dataclass(frozen=True)
class Term:
    name: str
    korean: str
    meaning: str
    formula: str  # LaTeX
    page: str  # where its live example is
    settings: dict[str, Any] = field(default_factory=dict)  # how that example differs from the default lesson
    chapter: str = field(kw_only=True)  # of the course, by id
    synonyms: str = field(default="", kw_only=True)  # other names under which the search finds it


def _worded(*parts: str) -> str:
    """A formula with words in it, from LaTeX and messages. Only the words are translated."""
    return joined((joined([r"\text{", part, "}"], "") if isinstance(part, Message) else part for part in parts), "")


_PAIR = {"tab": "pair"}
_SGD = {"solver": "sgd"}

SECTION_TITLES = {
    "problem": say("The problem"),
    "baseline": say("Baseline"),
    "neighbors": say("Neighbors"),
    "factors": say("Factors"),
    "evaluation": say("Evaluation"),
}
SECTIONS: dict[str, dict[str, Term]] = {
    "problem": {
        "collaborative filtering": Term(
            say("Collaborative filtering"),
            "협업 필터링",
            say(
                "Predicting what someone will like from the ratings of many people, knowing nothing else about the "
                "items."
            ),
            r"\hat r_{ui} = \mu + \beta_u + \beta_i + \text{what}",
            "predictions",
            chapter="blank",
            synonyms=say("CF, recommender system, recommendation"),
        ),
        "interaction matrix": Term(
            say("Interaction matrix, r"),
            "사용자-아이템 상호작용 행렬",
            say(
                "A row for each of M users and a column for each of N items. A missing rating is typed as −1; it is "
                "not 0."
            ),
            r"r_{ui},\quad u \le M,\ i \le N",
            "ratings",
            chapter="blank",
            synonyms=say("user-item matrix, rating matrix, utility matrix, blank, missing rating"),
        ),
        "counts": Term(
            say("Iᵤ, nᵤ and mᵢ"),
            "평가한 아이템 집합과 평점 개수",
            say("The items that u rated, their number, and the number of users who rated i."),
            r"n_u = |I_u|,\quad m_i = |\{u : i \in I_u\}|",
            "baseline",
            chapter="averages",
            synonyms=say("I_u, n_u, m_i, number of ratings"),
        ),
        "matrix completion": Term(
            say("Matrix completion, r̂"),
            "행렬 완성",
            say("Filling every blank of the matrix with a prediction r̂."),
            _worded(r"\hat r_{ui}\ ", say("for every"), r"\ i \notin I_u"),
            "predictions",
            chapter="blank",
            synonyms=say("prediction, r hat, estimate, imputation"),
        ),
        "sparsity": Term(
            say("Sparsity"),
            "희소성",
            say("The share of the matrix that is blank. In real data it is nearly all of it."),
            _worded(r"1 - \dfrac{", say("number of ratings"), "}{M N}"),
            "compare",
            chapter="real",
            synonyms=say("sparse, density"),
        ),
        "long tail": Term(
            say("Long tail"),
            "롱테일",
            say("A few items have many ratings each, and most items have very few."),
            _worded(r"m_i \ll M\ ", say("for most items")),
            "compare",
            chapter="real",
            synonyms=say("popularity bias, head, niche items"),
        ),
        "cold start": Term(
            say("Cold start"),
            "콜드 스타트",
            say("A new user or item has no ratings yet, so collaborative filtering has nothing to go on."),
            _worded(r"n_u = 0\ ", say("or"), r"\ m_i = 0"),
            "recommend",
            chapter="real",
            synonyms=say("new user, new item"),
        ),
        "clipping": Term(
            say("Clipping"),
            "범위 제한",
            say("A prediction beyond the scale is shown at the scale's end. Rankings use the unclipped value."),
            _worded(r"\min(\max(\hat r, ", say("lowest"), "), ", say("highest"), ")"),
            "predictions",
            chapter="neighbors",
            synonyms=say("clamping, rating scale"),
        ),
        "fallback": Term(
            say("Fallback"),
            "대체 예측값",
            say("What a method answers when it has nothing to go on, such as no peer. It is always marked."),
            _worded(r"\hat r_{ui} = b_{ui}\ ", say("or"), r"\ \bar r_u"),
            "predictions",
            {"knn.k": 1},
            chapter="neighbors",
            synonyms=say("default prediction"),
        ),
    },
    "baseline": {
        "μ": Term(
            say("Global mean, μ"),
            "전체 평균",
            say("The mean of all known ratings."),
            _worded(r"\mu = \dfrac{\sum r_{ui}}{", say("number of ratings"), "}"),
            "baseline",
            chapter="averages",
            synonyms=say("average, overall mean"),
        ),
        "β_u": Term(
            say("User bias, βᵤ"),
            "사용자 편향",
            say("How generously a user rates: how far the user's mean r̄ᵤ is above μ."),
            r"\beta_u = \bar r_u - \mu",
            "baseline",
            chapter="averages",
            synonyms=say("user mean, r bar, offset, generosity"),
        ),
        "β_i": Term(
            say("Item bias, βᵢ"),
            "아이템 편향",
            say("How well an item is liked: how far the item's mean r̄ᵢ is above μ."),
            r"\beta_i = \bar r_i - \mu",
            "baseline",
            chapter="averages",
            synonyms=say("item mean, offset, appeal"),
        ),
        "baseline": Term(
            say("Baseline, b"),
            "베이스라인",
            say(
                "A prediction from the biases alone. Least squares fits them together, and shrinks those with few "
                "ratings."
            ),
            r"b_{ui} = \mu + \beta_u + \beta_i",
            "baseline",
            {"knn.baseline.method": "least_squares"},
            chapter="averages",
            synonyms=say("b_ui, baseline predictor"),
        ),
        "what": Term(
            say("The personal part, “what”"),
            "상호작용 항",
            say(
                "The part of a prediction that is about this user and this item together. Neighbors or factors "
                "supply it."
            ),
            r"\text{what} = \hat r_{ui} - b_{ui}",
            "neighbors",
            chapter="averages",
            synonyms=say("interaction term, residual"),
        ),
    },
    "neighbors": {
        "memory-based": Term(
            say("Memory-based, k-NN"),
            "메모리 기반",
            say("Predicting straight from the stored ratings of similar users or items, with no training."),
            r"\text{avg}(t) = \dfrac{\sum_v \text{sim}(u,v)\, t_v}{\sum_v |\text{sim}(u,v)|}",
            "neighbors",
            chapter="neighbors",
            synonyms=say("k-nearest neighbors, neighborhood method, weighted average"),
        ),
        "user-based": Term(
            say("User-based and item-based"),
            "사용자 기반 / 아이템 기반",
            say(
                "User-based asks how similar users rated this item. Item-based asks how this user rated similar items."
            ),
            _worded(r"\text{sim}(u,v)\ ", say("or"), r"\ \text{sim}(i,j)"),
            "neighbors",
            {"knn.by": "item"},
            chapter="sideways",
            synonyms=say("user-user, item-item, transpose"),
        ),
        "overlap": Term(
            say("Overlap, S"),
            "공통 평가 아이템",
            say("The items that both users rated. A similarity rests on these alone."),
            r"S = I_u \cap I_v",
            "neighbors",
            _PAIR,
            chapter="evidence",
            synonyms=say("co-rated items, shared items, common items"),
        ),
        "similarity": Term(
            say("Similarity, x and y"),
            "유사도",
            say(
                "How alike two users rate, from −1 to 1. Pearson first subtracts each user's mean; cosine subtracts "
                "nothing."
            ),
            r"\text{sim}(u,v) = \dfrac{\sum_{j \in S} x_j y_j}{\|x\|\,\|y\|}",
            "neighbors",
            _PAIR,
            chapter="alike",
            synonyms=say("sim, norm, length"),
        ),
        "pearson": Term(
            say("Pearson correlation"),
            "피어슨 상관계수",
            say("Compares how two users deviate from their own means, so that harsh and generous raters can agree."),
            r"x_j = r_{uj} - \bar r_u",
            "neighbors",
            _PAIR,
            chapter="alike",
            synonyms=say("PCC, centered cosine, mean centering, deviation"),
        ),
        "cosine": Term(
            say("Cosine similarity"),
            "코사인 유사도",
            say("The cosine of the angle between two users' rows of raw ratings."),
            r"x_j = r_{uj}",
            "neighbors",
            {**_PAIR, "knn.similarity.measure": "cosine"},
            chapter="alike",
            synonyms=say("angle, vector similarity"),
        ),
        "undefined": Term(
            say("Undefined similarity"),
            "정의되지 않은 유사도",
            say(
                "With a norm of 0 there is nothing to divide by. That is not a similarity of 0, and it never makes "
                "a neighbor."
            ),
            r"\|x\|\,\|y\| = 0",
            "neighbors",
            {"knn.by": "item"},
            chapter="alike",
            synonyms=say("NaN, division by zero"),
        ),
        "k": Term(
            say("Number of neighbors, k"),
            "이웃의 수",
            say("How many of the most similar users, or items, are consulted."),
            _worded("|", say("peer group"), r"| \le k"),
            "neighbors",
            {"tab": "vary"},
            chapter="neighbors",
            synonyms=say("neighborhood size, kNN"),
        ),
        "peer group": Term(
            say("Peer group"),
            "피어 그룹",
            say("The nearest neighbors who rated the item. Only they enter the prediction."),
            _worded(r"\{v \in k\ ", say("nearest"), r" : i \in I_v\}"),
            "neighbors",
            chapter="neighbors",
            synonyms=say("neighborhood, peers"),
        ),
        "discounted similarity": Term(
            say("Discounted similarity, β"),
            "유사도 할인",
            say(
                "Few shared items are weak evidence, so a similarity on fewer than β is scaled down. This β is not "
                "a bias."
            ),
            r"\text{sim} \cdot \dfrac{\min(|S|, \beta)}{\beta}",
            "neighbors",
            {**_PAIR, "knn.similarity.significance": 5, "pair": 1},
            chapter="evidence",
            synonyms=say("significance weighting, shrinkage, threshold"),
        ),
        "discounted importance": Term(
            say("Discounted importance, wⱼ"),
            "중요도 할인",
            say("Agreeing on what everyone rated says little, so popular items weigh less in the similarity."),
            r"w_j = \ln(M / m_j)",
            "neighbors",
            {**_PAIR, "knn.similarity.measure": "cosine", "knn.similarity.importance": "ratings"},
            chapter="evidence",
            synonyms=say("inverse user frequency, IUF, IDF, popularity"),
        ),
        "convention": Term(
            say("Convention"),
            "계산 방식",
            say("One book's choices for the details of k-NN. Each is only a set of switches."),
            _worded(r"\bar r_u + \text{avg}(r_{vi} - \bar r_v)\ ", say("or"), r"\ \text{avg}(r_{vi}),\ \ldots"),
            "neighbors",
            {"tab": "conventions"},
            chapter="neighbors",
            synonyms=say("textbook, variant"),
        ),
    },
    "factors": {
        "latent factor model": Term(
            say("Latent factor model, P and Q"),
            "잠재요인 모형",
            say(
                "Each user has a short vector pᵤ and each item one qᵢ, learned so that their dot products match the "
                "ratings."
            ),
            r"\hat r_{ui} = p_u \cdot q_i",
            "factors",
            {"tab": "prediction"},
            chapter="factors",
            synonyms=say("matrix factorization, MF, SVD, embedding, model-based, low rank"),
        ),
        "dot product": Term(
            say("Dot product"),
            "내적",
            say(
                "Multiply two vectors entry by entry, and add up. It is large when both are long and point the "
                "same way."
            ),
            r"p_u \cdot q_i = p_{u1} q_{i1} + \ldots + p_{uK} q_{iK}",
            "factors",
            chapter="factors",
            synonyms=say("inner product, scalar product, vector"),
        ),
        "K": Term(
            say("Number of factors, K"),
            "잠재요인의 수",
            say("How many numbers describe each user and each item."),
            r"p_u = (p_{u1}, \ldots, p_{uK})",
            "factors",
            {"sgd.factors": 3},
            chapter="factors",
            synonyms=say("rank, dimensions, latent features"),
        ),
        "J": Term(
            say("Objective, J"),
            "목적 함수",
            say("What training lowers: the squared error on the known ratings, plus a penalty on large factors."),
            r"J = \sum (r - \hat r)^2 + \lambda (\sum \|p_u\|^2 + \sum \|q_i\|^2)",
            "factors",
            chapter="turns",
            synonyms=say("loss function, cost function, objective function"),
        ),
        "λ": Term(
            say("Regularization, λ"),
            "정규화",
            say("The price of large factors. It keeps the model from memorizing the known ratings."),
            r"\lambda \|p_u\|^2",
            "factors",
            {"sgd.reg": 3.0},
            chapter="turns",
            synonyms=say("penalty, L2, ridge, weight decay"),
        ),
        "ALS": Term(
            say("Alternating least squares, ALS"),
            "교대최소제곱법",
            say("One iteration solves every user exactly with Q frozen, then every item with P frozen."),
            r"p_u \leftarrow (Q^\top Q + \lambda I)^{-1} Q^\top r_u",
            "factors",
            chapter="turns",
            synonyms=say("iteration, solver, optimization"),
        ),
        "SGD": Term(
            say("Stochastic gradient descent, SGD"),
            "확률적 경사하강법",
            say("For each rating in turn, nudge both vectors so as to shrink its error e = r − r̂."),
            r"p_u \leftarrow p_u + \eta\,(e\, q_i - \lambda_u p_u)",
            "factors",
            _SGD,
            chapter="downhill",
            synonyms=say("slope, Funk SVD, solver, optimization"),
        ),
        "η": Term(
            say("Learning rate, η"),
            "학습률",
            say("The size of SGD's steps. Too small is slow; too large overshoots and diverges."),
            _worded(say("step"), r" = \eta \cdot ", say("direction")),
            "factors",
            {**_SGD, "sgd.learning_rate": 0.01},
            chapter="downhill",
            synonyms=say("step size"),
        ),
        "seed": Term(
            say("Seed"),
            "난수 시드",
            say("Picks the random numbers that training starts from. The same seed always gives the same run."),
            r"p_u \approx 0,\quad q_i \approx 0",
            "factors",
            {"moment": Moment(0)},
            chapter="turns",
        ),
        "epoch": Term(
            say("Epoch"),
            "에포크",
            say("One pass of SGD over every known rating."),
            _worded(r"\textstyle\sum_u n_u\ ", say("updates")),
            "factors",
            _SGD,
            chapter="downhill",
            synonyms=say("pass"),
        ),
        "convergence": Term(
            say("Convergence"),
            "수렴",
            say("Training has settled: a further step changes J by less than a millionth of it."),
            r"|\Delta J| < 10^{-6} J",
            "factors",
            chapter="turns",
            synonyms=say("converge, local minimum"),
        ),
        "divergence": Term(
            say("Divergence"),
            "발산",
            say("Training that blows up, because each step overshoots by more than the one before."),
            _worded(r"J > 1000\, J_{", say("start"), "}"),
            "factors",
            {**_SGD, "sgd.learning_rate": 0.5},
            chapter="downhill",
            synonyms=say("diverge, exploding, instability"),
        ),
        "SVD++": Term(
            say("SVD++, zᵤ and yⱼ"),
            "암묵적 피드백을 쓰는 SVD++",
            say(
                "Which items a user rated says something too, so each of them pulls on the user's vector. It needs SGD."
            ),
            _worded(r"z_u = p_u + \dfrac{1}{\sqrt{|R|}} \sum_{j \in R} (q_j\ ", say("or"), r"\ y_j)"),
            "factors",
            {**_SGD, "sgd.implicit": "shared", "tab": "svdpp"},
            chapter="watched",
            synonyms=say("SVD plus plus, SVDpp, implicit feedback"),
        ),
    },
    "evaluation": {
        "overfitting": Term(
            say("Overfitting and held-out ratings"),
            "과적합",
            say(
                "Fitting the known ratings better while predicting others worse. Ratings hidden from training "
                "reveal it."
            ),
            _worded(r"\text{RMSE}_{", say("held out"), r"} \gg \text{RMSE}_{", say("training"), "}"),
            "factors",
            {"tab": "overfitting", "held_out": ((0, 1), (2, 3), (3, 4), (5, 0))},
            chapter="testing",
            synonyms=say("test set, training set, validation set, holdout, generalization"),
        ),
        "cross-validation": Term(
            say("k-fold cross-validation"),
            "교차 검증",
            say("Split the ratings into folds, and test on each fold a model that was trained on the others."),
            _worded(say("mean over folds of the test error")),
            "compare",
            chapter="testing",
            synonyms=say("CV, train-test split"),
        ),
        "RMSE": Term(
            "RMSE",
            "평균 제곱근 오차",
            say("The root of the mean squared error, in rating points. Large misses count extra."),
            _worded(r"\sqrt{", say("mean"), r"\,(r - \hat r)^2}"),
            "compare",
            chapter="testing",
            synonyms=say("root mean square error, MSE, accuracy"),
        ),
        "MAE": Term(
            "MAE",
            "평균 절대 오차",
            say("The mean size of the error, in rating points."),
            _worded(say("mean"), r"\,|r - \hat r|"),
            "compare",
            chapter="testing",
            synonyms=say("mean absolute error, accuracy"),
        ),
        "coverage": Term(
            say("Coverage"),
            "커버리지",
            say("The share of predictions that are not fallbacks."),
            _worded(r"1 - \dfrac{", say("fallbacks"), "}{", say("predictions"), "}"),
            "compare",
            chapter="real",
        ),
        "precision": Term(
            say("Precision and recall at N"),
            "정밀도 / 재현율",
            say(
                "A hit is a recommended item that the user liked. Precision counts hits per item listed, recall per "
                "item liked."
            ),
            _worded(r"\dfrac{", say("hits"), r"}{N},\quad \dfrac{", say("hits"), "}{", say("liked items"), "}"),
            "compare",
            chapter="real",
            synonyms=say("top-N, hit rate, ranking"),
        ),
        "nDCG": Term(
            say("nDCG at N"),
            "정규화 할인 누적 이득",
            say("Counts hits near the top of the list more, as a share of the best possible list's count."),
            _worded(
                r"\dfrac{\sum_{",
                say("hits"),
                r"} 1 / \log_2(1 + ",
                say("place"),
                ")}{",
                say("the same for the best list"),
                "}",
            ),
            "compare",
            chapter="real",
            synonyms=say("normalized discounted cumulative gain, ranking"),
        ),
        "support": Term(
            say("Minimum support"),
            "최소 평점 수",
            say("The fewest ratings that an item needs to be recommended. One 5-star rating is not evidence."),
            _worded(r"m_i \ge ", say("minimum")),
            "recommend",
            chapter="real",
            synonyms=say("minimum number of ratings"),
        ),
    },
}
TERMS = {key: term for section in SECTIONS.values() for key, term in section.items()}


def tooltip(key: str) -> str | None:
    return joined([TERMS[key].meaning, f"({TERMS[key].korean})"]) if key else None
