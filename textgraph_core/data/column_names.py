"""What people call their columns."""

import re

Names = frozenset[str]


def _names(text: str) -> Names:
    return frozenset(text.split())


TEXT = _names(
    "text texts sentence document doc content contents body review comment comments message tweet "
    "description abstract article post question query utterance feedback sms feed narrative "
    "文本 内容 正文 评论 句子 摘要 评价 テキスト 本文 텍스트 "
    "texto texte testo tekst inhalt kommentar nachricht commentaire comentario contenu contenido "
    "текст отзыв النص نص"
)
TITLE = _names("title headline subject 标题 標題 タイトル titel titre título titulo заголовок")
LABEL = _names(
    "label labels class target gold y 标签 標籤 ラベル 라벨 "
    "etiqueta étiquette etichetta метка klasse"
)
CATEGORY = _names(
    "category categories sentiment topic intent polarity emotion stance classification "
    "类别 類別 分类 分類 情感 主题 カテゴリ "
    "kategorie catégorie categorie categoría categoria classe clase thema "
    "категория класс التصنيف الفئة"
)
# These may name the label, but never win against another column that could be it.
PERHAPS_LABEL = _names("answer type tag tags genre rating stars score 类型 类 评分")
GUESS = _names("predicted prediction pred confidence 预测")
SPLIT = _names("split set subset partition fold 划分 数据集")
ID = _names("id index idx no nr row uid uuid key hash url date time 编号 序号 日期")
# The columns that a dataset's own download adds. They are read before any other.
OWN_TEXT, OWN_LABEL = "textgraph_text", "textgraph_label"
OWN_SPLIT, OWN_CHANGE = "textgraph_split", "textgraph_change"
OWN = (OWN_TEXT, OWN_LABEL, OWN_SPLIT, OWN_CHANGE)
ONLY_OURS = (OWN_SPLIT, "runner_up")  # a CSV with one of these was written here
NEVER_LABELS = (
    "runner_up",
    "needs_review",
    "confidence",
)  # how a labelled file's other columns start
LEFT_OUT = "left out"  # as a split
KNOWN = TEXT | TITLE | LABEL | CATEGORY | PERHAPS_LABEL | SPLIT | ID


def is_one_of(name: str, names: Names) -> bool:
    return "".join(_words(name)) in names


def holds_one_of(name: str, names: Names) -> bool:
    """As "ReviewText", "review_text" and "评论内容" do."""
    unspaced = any(not known.isascii() and len(known) > 1 and known in name for known in names)
    return unspaced or not names.isdisjoint(_words(name))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
