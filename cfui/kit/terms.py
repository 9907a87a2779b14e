"""Every symbol and term, defined once: for the Glossary page and for the tooltips."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Term:
    name: str
    korean: str
    meaning: str
    formula: str  # LaTeX
    page: str  # where its live example is
    settings: dict[str, Any] = field(default_factory=dict)  # how that example differs from the default lesson


_PAIR = {"tab": "pair"}
_SGD = {"solver": "sgd"}

SECTIONS: dict[str, dict[str, Term]] = {
    "The problem": {
        "collaborative filtering": Term(
            "Collaborative filtering",
            "협업 필터링",
            "Predicting what someone will like from the ratings of many people, knowing nothing else about the items.",
            r"\hat r_{ui} = \mu + \beta_u + \beta_i + \text{what}",
            "predictions",
        ),
        "interaction matrix": Term(
            "Interaction matrix, r",
            "사용자-아이템 상호작용 행렬",
            "A row for each of M users and a column for each of N items. A missing rating is typed as −1; it is not 0.",
            r"r_{ui},\quad u \le M,\ i \le N",
            "ratings",
        ),
        "counts": Term(
            "Iᵤ, nᵤ and mᵢ",
            "평가한 아이템 집합과 평점 개수",
            "The items that u rated, their number, and the number of users who rated i.",
            r"n_u = |I_u|,\quad m_i = |\{u : i \in I_u\}|",
            "baseline",
        ),
        "matrix completion": Term(
            "Matrix completion, r̂",
            "행렬 완성",
            "Filling every blank of the matrix with a prediction r̂.",
            r"\hat r_{ui}\ \text{for every}\ i \notin I_u",
            "predictions",
        ),
        "clipping": Term(
            "Clipping",
            "범위 제한",
            "A prediction beyond the scale is shown at the scale's end. Rankings use the unclipped value.",
            r"\min(\max(\hat r, \text{lowest}), \text{highest})",
            "predictions",
        ),
        "fallback": Term(
            "Fallback",
            "대체 예측값",
            "What a method answers when it has nothing to go on, such as no peer. It is always marked.",
            r"\hat r_{ui} = b_{ui}\ \text{or}\ \bar r_u",
            "predictions",
            {"knn.k": 1},
        ),
    },
    "Baseline": {
        "μ": Term(
            "Global mean, μ",
            "전체 평균",
            "The mean of all known ratings.",
            r"\mu = \dfrac{\sum r_{ui}}{\text{number of ratings}}",
            "baseline",
        ),
        "β_u": Term(
            "User bias, βᵤ",
            "사용자 편향",
            "How generously a user rates: how far the user's mean r̄ᵤ is above μ.",
            r"\beta_u = \bar r_u - \mu",
            "baseline",
        ),
        "β_i": Term(
            "Item bias, βᵢ",
            "아이템 편향",
            "How well an item is liked: how far the item's mean r̄ᵢ is above μ.",
            r"\beta_i = \bar r_i - \mu",
            "baseline",
        ),
        "baseline": Term(
            "Baseline, b",
            "베이스라인",
            "A prediction from the biases alone. Least squares fits them together, and shrinks those with few ratings.",
            r"b_{ui} = \mu + \beta_u + \beta_i",
            "baseline",
            {"knn.baseline.method": "least_squares"},
        ),
        "what": Term(
            "What",
            "상호작용 항",
            "The part of a prediction that is about this user and this item together. Neighbors or factors supply it.",
            r"\text{what} = \hat r_{ui} - b_{ui}",
            "neighbors",
        ),
    },
    "Neighbors": {
        "memory-based": Term(
            "Memory-based, k-NN",
            "메모리 기반",
            "Predicting straight from the stored ratings of similar users or items, with no training.",
            r"\text{avg}(t) = \dfrac{\sum_v \text{sim}(u,v)\, t_v}{\sum_v |\text{sim}(u,v)|}",
            "neighbors",
        ),
        "user-based": Term(
            "User-based and item-based",
            "사용자 기반 / 아이템 기반",
            "User-based asks how similar users rated this item. Item-based asks how this user rated similar items.",
            r"\text{sim}(u,v)\ \text{or}\ \text{sim}(i,j)",
            "neighbors",
            {"knn.by": "item"},
        ),
        "overlap": Term(
            "Overlap, S",
            "공통 평가 아이템",
            "The items that both users rated. A similarity rests on these alone.",
            r"S = I_u \cap I_v",
            "neighbors",
            _PAIR,
        ),
        "similarity": Term(
            "Similarity, x and y",
            "유사도",
            "How alike two users rate, from −1 to 1. Pearson first subtracts each user's mean; cosine subtracts "
            "nothing.",
            r"\text{sim}(u,v) = \dfrac{\sum_{j \in S} x_j y_j}{\|x\|\,\|y\|}",
            "neighbors",
            _PAIR,
        ),
        "pearson": Term(
            "Pearson correlation",
            "피어슨 상관계수",
            "Compares how two users deviate from their own means, so that harsh and generous raters can agree.",
            r"x_j = r_{uj} - \bar r_u",
            "neighbors",
            _PAIR,
        ),
        "cosine": Term(
            "Cosine similarity",
            "코사인 유사도",
            "The cosine of the angle between two users' rows of raw ratings.",
            r"x_j = r_{uj}",
            "neighbors",
            {**_PAIR, "knn.similarity.measure": "cosine"},
        ),
        "undefined": Term(
            "Undefined similarity",
            "정의되지 않은 유사도",
            "With a norm of 0 there is nothing to divide by. That is not a similarity of 0, and it never makes a "
            "neighbor.",
            r"\|x\|\,\|y\| = 0",
            "neighbors",
            {"knn.by": "item"},
        ),
        "k": Term(
            "Number of neighbors, k",
            "이웃의 수",
            "How many of the most similar users, or items, are consulted.",
            r"|\text{peer group}| \le k",
            "neighbors",
            {"tab": "vary"},
        ),
        "peer group": Term(
            "Peer group",
            "피어 그룹",
            "The nearest neighbors who rated the item. Only they enter the prediction.",
            r"\{v \in k\ \text{nearest} : i \in I_v\}",
            "neighbors",
        ),
        "discounted similarity": Term(
            "Discounted similarity, β",
            "유사도 할인",
            "Few shared items are weak evidence, so a similarity on fewer than β is scaled down. This β is not a bias.",
            r"\text{sim} \cdot \dfrac{\min(|S|, \beta)}{\beta}",
            "neighbors",
            {**_PAIR, "knn.similarity.significance": 5, "pair": 1},
        ),
        "discounted importance": Term(
            "Discounted importance, wⱼ",
            "중요도 할인",
            "Agreeing on what everyone rated says little, so popular items weigh less in the similarity.",
            r"w_j = \ln(M / m_j)",
            "neighbors",
            {**_PAIR, "knn.similarity.measure": "cosine", "knn.similarity.importance": "ratings"},
        ),
        "convention": Term(
            "Convention",
            "계산 방식",
            "One book's choices for the details of k-NN. Each is only a set of switches.",
            r"\bar r_u + \text{avg}(r_{vi} - \bar r_v)\ \text{or}\ \text{avg}(r_{vi}),\ \ldots",
            "neighbors",
            {"tab": "conventions"},
        ),
    },
    "Factors": {
        "latent factor model": Term(
            "Latent factor model, P and Q",
            "잠재요인 모형",
            "Each user has a short vector pᵤ and each item one qᵢ, learned so that their dot products match the "
            "ratings.",
            r"\hat r_{ui} = p_u \cdot q_i",
            "factors",
            {"tab": "prediction"},
        ),
        "K": Term(
            "Number of factors, K",
            "잠재요인의 수",
            "How many numbers describe each user and each item.",
            r"p_u = (p_{u1}, \ldots, p_{uK})",
            "factors",
            {"sgd.factors": 3},
        ),
        "J": Term(
            "Objective, J",
            "목적 함수",
            "What training lowers: the squared error on the known ratings, plus a penalty on large factors.",
            r"J = \sum (r - \hat r)^2 + \lambda (\sum \|p_u\|^2 + \sum \|q_i\|^2)",
            "factors",
        ),
        "λ": Term(
            "Regularization, λ",
            "정규화",
            "The price of large factors. It keeps the model from memorizing the known ratings.",
            r"\lambda \|p_u\|^2",
            "factors",
            {"sgd.reg": 3.0},
        ),
        "ALS": Term(
            "Alternating least squares, ALS",
            "교대최소제곱법",
            "One iteration solves every user exactly with Q frozen, then every item with P frozen.",
            r"p_u \leftarrow (Q^\top Q + \lambda I)^{-1} Q^\top r_u",
            "factors",
        ),
        "SGD": Term(
            "Stochastic gradient descent, SGD",
            "확률적 경사하강법",
            "For each rating in turn, nudge both vectors so as to shrink its error e = r − r̂.",
            r"p_u \leftarrow p_u + \eta\,(e\, q_i - \lambda_u p_u)",
            "factors",
            _SGD,
        ),
        "η": Term(
            "Learning rate, η",
            "학습률",
            "The size of SGD's steps. Too small is slow; too large overshoots and diverges.",
            r"\text{step} = \eta \cdot \text{direction}",
            "factors",
            {**_SGD, "sgd.learning_rate": 0.01},
        ),
        "epoch": Term(
            "Epoch",
            "에포크",
            "One pass of SGD over every known rating.",
            r"\textstyle\sum_u n_u\ \text{updates}",
            "factors",
            _SGD,
        ),
        "divergence": Term(
            "Divergence",
            "발산",
            "Training that blows up, because each step overshoots by more than the one before.",
            r"J > 1000\, J_{\text{start}}",
            "factors",
            {**_SGD, "sgd.learning_rate": 0.5},
        ),
        "SVD++": Term(
            "SVD++, zᵤ and yⱼ",
            "암묵적 피드백을 쓰는 SVD++",
            "Which items a user rated says something too, so each of them pulls on the user's vector. It needs SGD.",
            r"z_u = p_u + \dfrac{1}{\sqrt{|R|}} \sum_{j \in R} (q_j\ \text{or}\ y_j)",
            "factors",
            {**_SGD, "sgd.implicit": "shared", "tab": "svdpp"},
        ),
    },
    "Evaluation": {
        "overfitting": Term(
            "Overfitting and held-out ratings",
            "과적합",
            "Fitting the known ratings better while predicting others worse. Ratings hidden from training reveal it.",
            r"\text{RMSE}_{\text{held out}} \gg \text{RMSE}_{\text{training}}",
            "factors",
            {"tab": "overfitting", "held_out": ((0, 1), (2, 3), (3, 4), (5, 0))},
        ),
        "cross-validation": Term(
            "k-fold cross-validation",
            "교차 검증",
            "Split the ratings into folds, and test on each fold a model that was trained on the others.",
            r"\text{mean over folds of the test error}",
            "compare",
        ),
        "RMSE": Term(
            "RMSE",
            "평균 제곱근 오차",
            "The root of the mean squared error, in rating points. Large misses count extra.",
            r"\sqrt{\text{mean}\,(r - \hat r)^2}",
            "compare",
        ),
        "MAE": Term(
            "MAE",
            "평균 절대 오차",
            "The mean size of the error, in rating points.",
            r"\text{mean}\,|r - \hat r|",
            "compare",
        ),
        "coverage": Term(
            "Coverage",
            "커버리지",
            "The share of predictions that are not fallbacks.",
            r"1 - \dfrac{\text{fallbacks}}{\text{predictions}}",
            "compare",
        ),
        "precision": Term(
            "Precision and recall at N",
            "정밀도 / 재현율",
            "A hit is a recommended item that the user liked. Precision counts hits per item listed, recall per item "
            "liked.",
            r"\dfrac{\text{hits}}{N},\quad \dfrac{\text{hits}}{\text{liked items}}",
            "compare",
        ),
        "nDCG": Term(
            "nDCG at N",
            "정규화 할인 누적 이득",
            "Counts hits near the top of the list more, as a share of the best possible list's count.",
            r"\dfrac{\sum_{\text{hits}} 1 / \log_2(1 + \text{place})}{\text{the same for the best list}}",
            "compare",
        ),
        "support": Term(
            "Minimum support",
            "최소 평점 수",
            "The fewest ratings that an item needs to be recommended. One 5-star rating is not evidence.",
            r"m_i \ge \text{minimum}",
            "recommend",
        ),
    },
}
TERMS = {key: term for section in SECTIONS.values() for key, term in section.items()}


def tooltip(key: str) -> str | None:
    return f"{TERMS[key].meaning} ({TERMS[key].korean})" if key else None
