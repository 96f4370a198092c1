"""The app in Chinese. The samples are Chinese too, so any English on a page is ours."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.support import english_in, slow_but
from textgraph_core.data.catalogue import CATALOGUE
from textgraph_ui.learn.lessons import LESSONS
from textgraph_ui.learn.real_data import EXAMPLES

# What is drawn, in shadow roots and in a table's accessible copy too, and what pointing shows.
WORDS_ON_THE_PAGE = """() => {
  const found = [];
  const NOT_OURS = `style, script, noscript, code, pre, sub, .katex, [data-testid=stIconMaterial],
    [data-testid=stSkipToContent], [data-testid=stMainMenu], [data-testid=stElementToolbar],
    [data-testid=stStatusWidget]`;
  const read = (element) => {
    if (element.matches?.(NOT_OURS)) return;
    const style = element.tagName ? getComputedStyle(element) : {};
    if (style.display === "none" || style.fontSize === "0px") return;
    if (style.position === "absolute" && element.offsetWidth <= 1) return; // for screen readers
    found.push(element.getAttribute?.("title"));
    if (/text/.test(element.type)) found.push(element.value || element.placeholder);
    for (const child of element.childNodes) {
      child.nodeType === Node.TEXT_NODE ? found.push(child.data) : read(child);
    }
    if (element.shadowRoot) read(element.shadowRoot);
  };
  read(document.body);
  return found.filter((text) => typeof text === "string");
}"""
# The English datasets' examples and labels, and the names of those who made the catalogue's.
QUOTED = {
    "learn?lesson=real": " ".join(["what crude", *EXAMPLES["trec"], *EXAMPLES["r8"]]),
    "data?dataset=sample-chinese": " ".join(f"{e.name} {e.credit}" for e in CATALOGUE.values()),
}
PAGES = [
    "?",
    *(f"learn?lesson={lesson}" for lesson in LESSONS),
    "labels?",
    "errors?dataset=sample-chinese&run=sample-chinese-pdgcn",
    "data?dataset=sample-chinese",
    "train?",
    "compare?dataset=sample-chinese",
    "apply?",
]
MENUS = "summary, :is([data-testid=stPopoverButton], [role=combobox]):enabled"
SWITCHES = ".stElementContainer[class*=_widget]:has([data-testid=stButtonGroup])"


@pytest.fixture(scope="module")
def locale():
    return "zh-CN"


@pytest.fixture(scope="module")
def opened_menus():
    """By their captions. Many pages have the same ones."""
    return set()


def english_on(app, quoted=""):
    expect(app.page.get_by_test_id("stSkeleton")).to_have_count(0)  # a chart that is still loading
    texts = app.page.evaluate(WORDS_ON_THE_PAGE)
    return {text for text in texts if set(english_in(text)) - set(english_in(quoted))}


def every_view(app, done):
    """Presses each switch's buttons, and those of the switches that these bring up."""
    yield
    classes = app.page.locator(SWITCHES).evaluate_all("(all) => all.map((one) => one.className)")
    names = {re.search(r"st-key-\S+", one)[0] for one in classes} - done
    done |= names
    for name in sorted(names):
        first, *others = app.page.locator(f".{name}").get_by_role("radio").all()
        for button in others:
            button.click()
            app.settle()
            yield from every_view(app, done)
        first.click()
        app.settle()


def each_menu(app, opened):
    menus = app.page.locator(MENUS).filter(visible=True)
    while True:
        captions = menus.evaluate_all("(all) => all.map((one) => one.innerText || one.ariaLabel)")
        place = next((n for n, caption in enumerate(captions) if caption not in opened), None)
        if place is None:
            return
        opened.add(captions[place])
        menus.nth(place).click()
        app.settle()
        yield
        app.page.keyboard.press("Escape")
        app.settle()


@pytest.mark.parametrize(
    "page", slow_but({"?", "learn?lesson=message", "labels?", "train?"}, PAGES)
)
def test_no_view_has_english_of_ours(app, page, opened_menus, look):
    app.open(page)
    quoted = QUOTED.get(page, "")
    found = english_on(app, quoted)
    if "message" in page:
        expect(app.text("“精彩”起初倾向于")).to_be_visible()
    if "learn" in page:
        app.page.locator(".st-key-question button").first.click()
        expect(app.page.locator(".st-key-question")).to_contain_text(re.compile("[✓✗]"))
        app.settle()
    for number, _ in enumerate(every_view(app, {"st-key-lesson_widget"})):
        expect(app.page.locator(".tg-notice.error")).to_have_count(0)
        look(f"{PAGES.index(page)}-{number}")
        found |= english_on(app, quoted)
        for _ in each_menu(app, opened_menus):
            found |= english_on(app, quoted)
    assert sorted(found) == []


def test_nor_has_a_click_a_puzzle_or_a_job(app, look):
    found = set()

    def seen(step, words):
        expect(app.text(words)).to_be_visible()
        app.settle()
        look(step)
        found.update(english_on(app))

    app.open()
    app.press("剪断这条边")
    seen("cut", "撤销")
    app.click_node("精彩")
    seen("word", "去掉这个词")
    app.open("?dataset=puzzle-distance-zh")
    seen("puzzle", "逐个尝试窗口")

    app.open("train?dataset=sample-chinese&model=pdgcn")
    app.page.locator(".st-key-start_training button").click()
    seen("job", "已加入队列")
    app.open("?run=没有")
    seen("error", "当前工作区中没有实验“没有”")
    assert sorted(found) == []


def test_the_browser_chooses_and_a_switch_or_a_link_overrides_it(app, browser, address):
    english = driver.App(browser, address, locale="en-GB")
    app.open()
    english.open()
    expect(app.graph.locator(".text")).to_have_text("这部电影不精彩")
    expect(app.page.locator("html")).to_have_attribute("lang", "zh")
    expect(english.graph.locator(".text")).to_have_text("The film was not good")

    english.page.locator(".st-key-page_menu button").first.click()
    english.press("中文")
    expect(english.graph.locator(".edge-count")).to_have_text("5 条边")
    assert "lang=zh" in english.page.url
    english.page.keyboard.press("Escape")
    english.go("错误分析")
    assert "lang=zh" in english.page.url

    app.open("errors?lang=en")
    app.press("By label")
    english.press("按标签")
    expect(app.text("The weakest label first")).to_be_visible()
    expect(english.text("最弱的标签排在最前")).to_be_visible()
    english.page.close()


def test_a_form_keeps_its_values_when_the_language_changes(app):
    app.open("train?dataset=sample-news")
    app.type("窗口", "7")
    app.choose("词向量", "随机")
    app.page.locator(".st-key-page_menu button").first.click()
    app.press("English")
    expect(
        app.page.get_by_label("Window", exact=True).and_(app.page.locator("input"))
    ).to_have_value("7")
    expect(app.page.get_by_role("combobox", name="Word vectors")).to_have_value("random")
