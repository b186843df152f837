"""Cuts prose into sentences and words, and gives a sense to each word that formatting must keep."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from alethic_helpers.compare_math.plain_values import FUNCTIONS, GREEK
from alethic_helpers.compare_math.respell import plain_scripts
from alethic_helpers.notation.markdown import find_formulas

# The spellings of one sense may stand for each other.
_LOGIC = {
    "not": r"no|cannot|never|none|nothing|nowhere|neither|nor|without|\neg|\ne|\neq|\notin|≠|!="
    "|不|没有|没|未|无|非|并非|沒有|無",
    "all": r"every|each|any|always|everywhere|whatever|\forall|∀|所有|任意|任何|任一|每|全部|一切|总是|始终|恒",
    "some": r"sometimes|there exists|there exist|\exists|∃|存在|某|有些|有的|有时",
    "both": "两者|二者",
    "most": "usually|almost|大多|多数|几乎|通常",
    "many": "several|许多|很多|若干",
    "few": "rarely|少数",
    "only": "solely|merely|unique|uniquely|只有|只|仅|唯一|僅",
    "or": r"\lor|\vee|或者|或",
    "if": "when|whenever|provided|assuming|as long as|如果|假如|假若|若|只要|当",
    "iff": r"if and only if|exactly when|\iff|<=>|⇔|当且仅当|充要",
    "unless": "except|除非|除了",
    "although": "though|despite|虽然|尽管",
    "exactly": "precisely|恰好|正好",
    "approximately": r"about|roughly|nearly|\approx|≈|大约|约",
    "otherwise": "否则",
    "because": "since|因为|由于",
    "so": r"therefore|thus|hence|consequently|accordingly|it follows|as a result|implies|\implies|\Rightarrow|=>|⇒"
    "|所以|因此|因而|于是|从而|故|由此可知|由此可得|由此",
    "then": "则|那么",
    "and": r"but|\land|并且|而且|且|和|与|及|但是|但",
    "at least": r"\ge|\geq|≥|>=|至少",
    "at most": r"\le|\leq|≤|<=|至多|最多",
    "more": "greater|larger|bigger|higher|exceeds|>|大于|高于|超过",
    "less": "smaller|fewer|lower|<|小于|低于",
    "positive": "正",
    "negative": "负",
    "increases": "increase|increasing|grows|rises|增大|增加|递增",
    "decreases": "decrease|decreasing|shrinks|falls|减小|减少|递减",
    "necessary": "必要",
    "sufficient": "充分",
    # These only look like the words above.
    "": "all together|first of all|so far|so-called|not only|不妨|不难|不仅|不过|非常|十分|当然|正是",
}
_NUMERALS = "zero 零,one 一,two twice 二 两 兩,three 三,four 四,five 五,six 六,seven 七,eight 八,nine 九,ten 十,eleven,twelve"
_MORE_NUMERALS = (
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand million billion half third quarter double triple 百 千 万 亿 半"
)
_UNITS = (
    "s second sec 秒,min minute 分钟,h hour hr 小时,d day 天,yr year 年,m metre meter 米,g gram 克,N newton 牛顿 牛,"
    "J joule 焦耳 焦,W watt 瓦特 瓦,V volt 伏特 伏,A ampere amp 安培 安,K kelvin 开尔文 开,Hz hertz 赫兹 赫,"
    "Pa pascal 帕斯卡 帕,eV electronvolt 电子伏,mol mole 摩尔,L litre liter 升,T tesla 特斯拉,Ω ohm Omega 欧姆 欧,"
    "C coulomb celsius 库仑 摄氏度,F farad fahrenheit 华氏度,rad radian 弧度,° degree deg circ 度,% percent,"
    "ft foot feet 英尺,yd yard,mi mile 英里,lb pound 磅,oz ounce,atm,bar,cal calorie 卡,Å angstrom 埃,au AU,pc parsec,"
    "ly 光年,dB decibel 分贝,H henry 亨利,Wb weber 韦伯,G gauss 高斯,week 周,month 个月,"
    "/ per 每,2 squared square 平方,3 cubed cubic 立方"
)
_PREFIXES = "k kilo 千,c centi 厘,m milli 毫,μ micro u 微,n nano 纳,p pico 皮,M mega 兆,G giga 吉"

_SENSES = {word: sense for sense, words in _LOGIC.items() for word in (sense, *words.split("|")) if word}
_SENSES |= {word: str(value) for value, words in enumerate(_NUMERALS.split(",")) for word in words.split()}
_SENSES |= {word: word for word in _MORE_NUMERALS.split()}
_UNIT_SENSES = {
    prefix + name: prefixes.split(" ")[0] + names.split()[0]
    for prefixes in [*_PREFIXES.split(","), ""]
    for prefix in prefixes.split(" ")
    for names in _UNITS.split(",")
    for name in names.split()
    if not prefix or names[0].isalpha()
} | {"公里": "km", "公斤": "kg"}
_PHRASES = sorted(
    (word for word in (*_SENSES, *_UNIT_SENSES) if not (word.isascii() and word.lstrip("\\").isalnum())),
    key=len,
    reverse=True,
)
_FORMULA = "\0"
_WORD = re.compile(
    r"(?P<number>(?:(?<![A-Za-zα-ω\d)}\]\0-])-)?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+))|"
    + "|".join(
        re.escape(phrase) + "(?![a-z])" * phrase[-1].isalpha() * phrase.isascii() for phrase in _PHRASES
    )
    + r"|[\u3400-\u9fff\0]|\\?[^\W\d_\u3400-\u9fff]+",
    re.IGNORECASE,
)
# What is hidden, and the numbers of steps, items and named equations, which formatting may change.
_UNREAD = re.compile(
    r"<!--(?s:.*?)-->|~~.+?~~|^[ \t>]*(?:#+ )?\**\d+(?:\.\d+)*(?:[.)]\**\s|、)|^[ \t]*[(（]\d+[)）]"
    r"|\b(?:step|eqs?\.?|equation|section|part|case) \d+(?:\.\d+)*|(?:步骤|式|情形) ?\d+|第 ?[\d一二三四五六七八九十]+ ?[步节部]"
    r"|^[ \t]*>[ \t>]*|^[ \t]*[-+*] ",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_]*\s+|(?<=[。！？])|\n\s*\n|\n(?=#)")
_NO_UNIT = re.compile(
    "that|than|then|with|from|into|over|gives|yields|leads|which|where|this|will|have|were|does|times"
)


@dataclass(frozen=True)
class Word:
    text: str
    sense: str = ""  # empty for a word that may be changed
    is_formula: bool = False
    is_unit: bool = False


@dataclass(frozen=True)
class Sentence:
    text: str
    words: tuple[Word, ...]
    is_heading: bool


def read_sentences(document: str, tags: set[str]) -> list[Sentence]:
    """One of `tags` in brackets names an equation, which may be renumbered."""
    document = document.replace(_FORMULA, "")
    formulas, parts, done = find_formulas(document), [], 0
    for number, formula in enumerate(formulas):
        parts += [document[done : formula.start], f"{_FORMULA}{number}{_FORMULA}"]
        done = formula.end
    prose = re.sub(r"(?m)^(#+ .*)", "\\1\n", "".join(parts) + document[done:])
    prose = _UNREAD.sub(lambda match: "# " if match[0].lstrip().startswith("#") else " ", prose)
    prose = re.sub(
        r"(?<![A-Za-z\d^_/])[(（]([\w.]+)[)）]", lambda cited: " " if cited[1] in tags else cited[0], prose
    )
    sentences = []
    for text in _SENTENCE_END.split(re.sub(r"(?m)^#+ .*", lambda line: line[0].replace(". ", " "), prose)):
        pieces = text.split(_FORMULA)
        latex = [formulas[int(number)].latex for number in pieces[1::2]]
        if words := tuple(_words(_FORMULA.join(pieces[::2]), iter(latex))):
            pieces[1::2] = (f"${formula}$" for formula in latex)
            sentences.append(Sentence("".join(pieces), words, text.lstrip().startswith("#")))
    return sentences


def words_of_formula(latex: str) -> list[Word]:
    """All that prose may have become in it. A run of letters may be one unit, or a product."""
    upright = " ".join(re.findall(r"\\(?:text|mathrm) ?\{([^{}]*)", latex))
    latex = re.sub(r"\\tag\*?\{.*?\}|\\(?:text|math)[a-z]*", " ", latex)
    latex = re.sub(r"(?<=\d)(?:\\,|\{,\})(?=\d{3})", "", latex)
    latex = re.sub(r"frac ?(\d)(\d)", r"frac \1/\2", latex).replace("\\mu ", "μ")
    words = []
    for word in _words(latex, iter(())):
        name = word.text.lstrip("\\")
        words += [word, Word(name, _unit(name))]
        words += [
            Word(letter, _unit(letter) or letter)
            for letter in name
            if 1 < len(name) < 4 and name.isalpha() and name not in upright
        ]
        words += [Word(name, word.sense[1:])] * (word.sense.startswith("-") and latex.strip()[0] != "-")
    return words


def _words(text: str, formulas: Iterator[str]) -> Iterator[Word]:
    text = plain_scripts(text).replace("−", "-").replace("µ", "μ").replace("**", "")
    text = re.sub(r"(?i)\b(?:ca|wo)n['’]t|n['’]t\b", " not", re.sub(r"[ \t\n]+", " ", text))
    text = re.sub(r"(?<=\d)[, ](?=\d{3}(?!\d))", "", text)
    text = re.sub(r"(?<=\d)[eE]\+?(?=-?\d)", " 10^", text)
    after, end = "", 0  # what the word before was, where a unit may follow it
    for match in _WORD.finditer(text):
        word, gap, end = match[0], text[end : match.start()], match.end()
        lower = word.lower()
        after = after if re.fullmatch(r"[ ~*·^()-]*", gap) else ""
        if word == _FORMULA:
            yield Word(" ".join(next(formulas).split()), is_formula=True)
            after = "formula"
        elif match["number"]:
            yield Word(word, word)
            after = "number"
        elif after and (unit := _unit(word)) and (after != "in" or len(word) > 3):
            yield Word(
                word, "" if unit == "/" else unit, is_unit=unit != "/"
            )  # a slash may become a negative power
            after = "unit"
        elif (sense := _SENSES.get(word, _SENSES.get(lower))) is not None:
            yield Word(lower, sense)
            after = "numeral" if sense.isdigit() or sense in _MORE_NUMERALS.split() else ""
        else:
            # Any other noun that is counted may be a unit too.
            is_counted = after == "number" and gap == " " and len(word) > 3 and not _is_no_unit(lower)
            is_lack = lower.endswith("less") and not lower.endswith(("theless", "regardless"))
            yield Word(lower if len(word) > 1 else word, lower.removesuffix("s") * (is_counted or is_lack))
            after = "in" if lower == "in" else ""


def _unit(word: str) -> str:
    name = word.lower().removesuffix("s") if len(word) > 3 else word
    return _UNIT_SENSES.get(word) or _UNIT_SENSES.get(name, "")


def _is_no_unit(word: str) -> bool:
    return word in GREEK or word in FUNCTIONS or bool(_NO_UNIT.fullmatch(word))
