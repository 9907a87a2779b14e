"""The usual names of columns and rows. Each must match a whole label: "Mean Girls" is a film."""

import re
import unicodedata
from functools import lru_cache

_PERSON = (
    "user|reviewer|rater|student|pupil|respondent|participant|person|people|customer|member|viewer|critic|reader"
    "|listener|player|judge|voter|who|(be)?nutzer|schuler|teilnehmer|utilisateur|eleve|usuario|alumno|utente"
    "|사용자|유저|학생|ユーザー|用户|学生|пользователь"
)
_THING = (
    "item|movie|film|title|product|book|song|track|album|artist|game|show|series|anime|restaurant|business|joke"
    "|course|recipe|dish|isbn|asin|filme|titel|titre|titulo|titolo|pelicula|artikel|produkt|produit|producto"
    "|영화|제목|아이템|상품|映画|作品|电影|物品|фильм|название"
)
_SUFFIX = "s?( ?(id|no|nr|number|code|idx|name|title|명))?"
_YOUR = "(please )?((what is|what s|enter|type|write) )?(your )?"
_STATISTIC = "mean|average|avg|median|total|sum|count|std( ?dev)?|st ?dev|sd|standard deviation|variance"
_MEASURED = rf"{_PERSON}|{_THING}|ratings?|scores?|points|votes|stars|row|column|class|overall|grand|all|of|per|by"

# The first pattern that matches gives a label its role.
_PATTERNS = {
    "first name": rf"{_YOUR}((first|given|fore) ?name|first|vorname|prenom|名)",
    "last name": rf"{_YOUR}((last|family|sur) ?name|last|nachname|nom de famille|apellidos?|cognome|성|姓|фамилия)",
    "name": rf"{_YOUR}((full |nick ?)?names? ?\d?|nom|nombre|nome|naam|이름|성명|名前|氏名|姓名|имя)"
    r"( optional| or \w+)?",
    "user": rf"{_YOUR}({_PERSON}){_SUFFIX}|uid|학번",
    "item": rf"({_THING}){_SUFFIX}|iid",
    "rating": rf"((your|my|star|{_PERSON}|{_THING}) ?)?(ratings?|scores?|stars?|rate|grade|vote)( value)?"
    r"( \d+ (to )?\d+| out of \d+)?|value|note"
    "|bewertung|calificacion|puntuacion|nota|voto|평점|별점|점수|評価|评分|оценка",
    "index": r"#|id|no|nr|number|index|row|unnamed \d+|response ?id|번호",
    "summary": rf"(({_MEASURED})s? )*({_STATISTIC})s?( ({_MEASURED})s?)*( \d+ (to )?\d+| n \d+)?|overall"
    r"|(#|n|no|num|number) (of )?(ratings|rated|votes)|minimum|maximum|mittelwert|durchschnitt|summe|gesamt|moyenne"
    "|somme|promedio|media|평균|합계|平均|合計|合计|среднее|итого",
    "aside": r"(.* )?(time ?stamp|e ?mail( address)?|comments?|remarks?|feedback)( .*)?"
    r"|((start|end|completion|submission|last modified|unix|review) ?)?(time|date)( time)?|datetime|ts"
    r"|submitted( at| on)?|notes|review( text)?"
    r"|(created|updated|rated) at|points .+|age|gender|sex|year|genres?|class|section|group|zeitstempel|datum"
    "|kommentare?|horodateur|commentaires?|marca temporal|fecha|comentarios?|타임스탬프|이메일( 주소)?|비고|의견"
    "|タイムスタンプ|时间戳记?|отметка времени|комментарий",
}
_ROLES = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
_RULE = re.compile(r":?-{3,}:?|```\w*")  # pasted along with a Markdown table
_CORNER = re.compile(r"\s*[/\\]\s*")  # "Movie / User" names the rows first

# A form's grid: "Rate each film [Alien]", or even "Rate each film [Alien [1979]]".
QUESTION = re.compile(r"(?!')(|.*?\s)\[((?:[^][]|\[[^][]*\])+)\]", re.DOTALL)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@lru_cache(maxsize=4096)
def role_of(label: str) -> str | None:
    """What a label says about its column or row, or None for an ordinary name."""
    if label.startswith("'") or len(label) > 100 or QUESTION.fullmatch(label):
        return None
    if _RULE.fullmatch(label):
        return "rule"
    parts = [_role(part) for part in _CORNER.split(label)]
    return parts[0] if len(parts) == 2 and all(parts) else _role(label)


def _role(label: str) -> str | None:
    words = " ".join(words_in(label))
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(words)), None)


def is_own(label: str) -> bool:
    """Whether a column says whose it is, as "My Rating" does."""
    return words_in(label)[:1] in (["my"], ["your"])


def words_in(label: str) -> list[str]:
    plain = re.sub("[\u0300-\u0305\u0307-\u036f]", "", unicodedata.normalize("NFKD", label))  # é is e
    plain = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", plain)).casefold()  # userId is user id
    plain = re.sub(":(token|float)$", "", plain)  # RecBole's files give each column a type
    return re.findall(r"[^\W_]+|^#$|^#(?= of| ratings)", plain)


def is_reserved(name: str) -> bool:
    """Whether the reader would change this name or mistake it. An export then puts an apostrophe before it."""
    bare = name.lstrip("'")
    return bool(
        role_of(bare)
        or QUESTION.fullmatch(bare)
        or not unicodedata.is_normalized("NFC", bare)
        or bare.startswith("<r>")  # the xlsx library takes this for its own markup
        or (bare != name and bare.startswith(FORMULA_STARTS))
    )


def name_in(cell: str) -> str:
    """A name on one line, less the apostrophe that an export gave it. That of "'Til Death" stays."""
    name = re.sub(r"\s*[\r\n]\s*", " ", cell)
    if name.startswith("'") and is_reserved(name):
        return name[1:]
    return unicodedata.normalize("NFC", name)  # é may be stored as one character or as two
