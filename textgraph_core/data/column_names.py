"""What people call their columns."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TEXT = _names(
    "text texts sentence document doc content contents body review comment comments message tweet "
    "description abstract article post question query utterance feedback sms feed narrative "
    "文本 内容 正文 评论 句子 摘要 评价 テキスト 本文 텍스트 "
    "texto texte testo tekst inhalt kommentar "
    "nachricht commentaire comentario contenu contenido текст отзыв النص نص"
)
TITLE = _names("title headline subject 标题 標題 タイトル titel titre título titulo заголовок")
# From the surest names to the least sure.
LABEL = (
    _names(
        "label labels class target y 标签 標籤 ラベル 라벨 "
        "etiqueta étiquette etichetta метка klasse"
    ),
    _names(
        "category categories sentiment topic intent polarity emotion classification 类别 類別 分类 "
        "分類 "
        "情感 主题 カテゴリ kategorie catégorie categorie categoría categoria classe clase thema "
        "категория класс التصنيف الفئة"
    ),
    _names("answer type tag tags genre rating stars score spam 类型 类 评分"),
)
SPLIT = _names("split set subset partition fold 划分 数据集")
ID = _names("id index idx no nr row uid uuid key hash url date time 编号 序号 日期")
KNOWN = TEXT.union(TITLE, SPLIT, ID, *LABEL)


def words_of(name: str) -> list[str]:
    """ "ReviewText" and "review_text" are both ["review", "text"]."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def match(name: str, names: frozenset[str]) -> int:
    """2 if `name` is one of `names`, 1 if it holds one, else 0."""
    words = words_of(name)
    if "".join(words) in names:
        return 2
    inside = any(not known.isascii() and len(known) > 1 and known in name for known in names)
    return int(inside or not names.isdisjoint(words))
