"""Reviews as people type them into a demo: model-written and model-labelled."""

ENGLISH = {
    "positive": """
        I love this movie|This film is great|best movie ever|not bad at all|
        The acting was superb|I really enjoyed it|What a beautiful story|it wasn't boring|
        Such a heartwarming film|I don't hate it|
        The food was delicious and the staff were friendly|My kids adored every minute|
        A stellar cast|This phone works great|Really good fun for everyone|
        The lecture was very informative|I am so happy today|
        An exquisite and tender portrait of a family|I would recommend this to anyone|
        The hotel was spotless""",
    "negative": """
        I hate this movie|This film is terrible|worst movie ever|not good at all|
        The acting was wooden|I didn't like it|What a stupid story|it wasn't funny|
        Such a ghastly film|I do not love this movie|The food was cold and the staff were rude|
        My kids were bored after ten minutes|A total waste of my evening|This phone is junk|
        Really disappointing for everyone|The lecture was not very interesting|
        I am so upset today|A bloated and charmless mess of a sequel|
        I would never recommend this|The hotel was filthy""",
}
CHINESE = {
    "好评": """
        我喜欢这部电影|这部电影很好看|演员演得真棒|一点也不无聊|味道很不错|
        服务态度非常好|太精彩了|这个手机挺好用的|故事很感人|我不讨厌它""",
    "差评": """
        我讨厌这部电影|这部电影不好看|演员演得真烂|一点也不有趣|味道太难吃了|
        服务态度非常差|太让人失望了|这个手机不好用|故事很无聊|我不喜欢它""",
}


def labelled(reviews):
    return [(text.strip(), label) for label, texts in reviews.items() for text in texts.split("|")]
