"""How long the app takes to answer, measured in a real browser."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks import driver, report
from benchmarks.driver import App
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.samples import NEWS
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.training import train
from textgraph_ui.learn.lessons import LESSONS

Row = list[object]
READING_MS = 5_000  # over Train's form
PAGES = ("Learn", "Label graph", "Errors", "Data", "Train", "Compare", "Apply", "Document graph")

# From the user's last press to the frame after the rerun that it caused.
_WATCH = """() => {
  const app = document.querySelector("[data-testid=stApp]");
  window.timing?.stop();
  const timing = (window.timing = { stop: () => watcher.disconnect() });
  const watcher = new MutationObserver(() => {
    if (app.dataset.testScriptState !== "notRunning") return;
    const stop = () => (timing.took = performance.now() - window.pressed);
    requestAnimationFrame(() => setTimeout(stop));
  });
  watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
  const start = () => (window.pressed = performance.now());
  for (const kind of ["mouseup", "keydown"]) addEventListener(kind, start, true);
}"""
# Each step of a drag, until the canvas is painted.
_DRAG = """({ panel }) => {
  const { low, high } = panel.scene.slider;
  const levels = Array.from({ length: high - low + 1 }, (_, step) => low + step);
  return [...levels, ...levels.toReversed()].map((level) => {
    const started = performance.now();
    panel.drag(level);
    panel.network.network.redraw();
    return performance.now() - started;
  });
}"""


def answer_ms(app: App, act: Callable[[], object]) -> float:
    app.settle()
    app.page.evaluate(_WATCH)
    act()
    app.page.wait_for_function("window.timing.took")
    app.settle()
    return float(app.page.evaluate("window.timing.took"))


def spread(title: str, times: list[float]) -> Row:
    return [title, f"{median(times):.0f} ms", f"{max(times):.0f} ms"]


def document_actions(app: App) -> list[float]:
    times = []
    for _ in range(4):
        times.append(answer_ms(app, app.page.locator(".st-key-step1 button").first.click))
        times.append(answer_ms(app, lambda: app.click_node(next(iter(app.boxes())))))
        times.append(answer_ms(app, app.control("Remove this word").click))
    return times


def teaching(app: App) -> Iterator[Row]:
    switches = ("Cut this edge", "Undo", "Round 1", "kNN", "Both", "Window")
    times = [answer_ms(app, app.control(name).click) for name in switches]
    yield spread("Cutting an edge, a round or another graph; the first screen", times)
    app.go("Learn")
    tabs = [f"{number} {lesson.tab}" for number, lesson in enumerate(LESSONS.values(), 1)]
    times = [answer_ms(app, app.control(tab).click) for tab in tabs[1:]]
    yield spread("First visit to a lesson", times)
    times = []
    for name in ("puzzle-distance", "puzzle-negation-zh", "puzzle-order"):
        app.open(f"?dataset={name}")
        points = app.page.locator(".st-key-curve .scatterlayer .point")
        for count, window in enumerate((2, 8, 20), 2):
            app.hold_slider_at(window)
            started = time.perf_counter()
            app.page.mouse.up()
            points.nth(count - 1).wait_for()
            times.append(1000 * (time.perf_counter() - started))
            app.settle()
    yield spread("A puzzle's new window to its point on the curve", times)


def small_data(browser: Browser, home: Path) -> Iterator[Row]:
    started = time.perf_counter()
    with driver.server(home) as address:
        app = App(browser, address)
        app.page.goto(address)
        app.graph.wait_for()
        yield [
            "Start of the server to the first graph",
            f"{time.perf_counter() - started:.1f} s",
            "",
        ]
        yield from teaching(app)
        app.open(f"?dataset={NEWS}")
        yield spread("New document, word click or what-if; a sample", document_actions(app))
        longest = Workspace().dataset(NEWS).frame.text.str.len().idxmax()
        for title, shown in (("as it opens", 40), ("widened to 150 words", 150)):
            app.open(f"?dataset={NEWS}&doc={longest}&shown={shown}")
            yield spread(f"Redraw in a drag; a long story {title}", app.graph.evaluate(_DRAG))
        chinese = App(browser, address, locale="zh-CN")
        chinese.open()
        links = chinese.page.get_by_test_id("stTopNavLink").all()
        times = [answer_ms(chinese, link.click) for link in reversed(links)]
        yield spread("Page switch, first visit; the app in Chinese", times)
        chinese.page.close()
        app.open(f"train?dataset={NEWS}")
        app.page.wait_for_timeout(READING_MS)
        started = time.perf_counter()
        app.page.locator(".st-key-start_training button").click()
        card = app.page.locator(".st-key-run_card", has_text="Device:", has_not_text="as requested")
        card.wait_for()
        yield [
            "Click on Train to the result; a sample, `texting`",
            f"{time.perf_counter() - started:.1f} s",
            "",
        ]


def heavy_views(app: App, dataset: Dataset, run_id: str) -> Iterator[Row]:
    app.open(f"?run={run_id}&doc={dataset.frame.text.str.split().map(len).idxmax()}")
    actions = (
        lambda: app.click_node(next(iter(app.boxes()))),
        lambda: app.control("Remove this word").click(),
    )
    yield spread(
        "Word click or what-if; 20NG's longest post",
        [answer_ms(app, act) for act in actions],
    )
    app.save_menu()
    yield download(app, "PNG", "Saving that graph as PNG")
    app.open(f"errors?run={run_id}")
    yield download(app, "Report", "The report; 20NG")


def download(app: App, button: str, title: str) -> Row:
    started = time.perf_counter()
    with app.page.expect_download():
        app.page.get_by_role("button", name=button).first.click()
    return [title, f"{time.perf_counter() - started:.1f} s", ""]


def first_visits(app: App, run_id: str) -> dict[str, str]:
    seconds = {}
    for page, views in (
        ("errors", ("Causes", "Edges", "Map", "Doubtful labels")),
        ("compare", ("Graph sizes",)),
    ):
        app.open(f"{page}?run={run_id}")
        for view in views:
            seconds[view] = f"{answer_ms(app, app.control(view).click) / 1000:.1f} s"
    return seconds


def review(app: App, run_id: str) -> Iterator[Row]:
    app.open(f"errors?run={run_id}&errors=doubtful&more=1")
    presses = [answer_ms(app, partial(app.page.keyboard.press, key)) for key in "akd2" * 5]
    yield spread("A key in the review list, twenty times; 20NG", presses)


def large_data(browser: Browser, home: Path, datasets: dict[str, Dataset]) -> Iterator[Row]:
    workspace, runs = Workspace(home), {}
    for name, dataset in datasets.items():
        workspace.add_dataset(dataset)
        for model in ("tfidf", "pdgcn", "texting"):
            runs[name] = train(dataset, Request(model=model, settings={"epochs": 1}))
            workspace.add_run(runs[name])
    datasets["20NG"].frame[["split", "label", "text"]].to_csv(home / "upload.csv", index=False)
    with driver.server(home) as address:
        app = App(browser, address)
        for name, run in runs.items():
            app.open(f"?run={run.info.id}")
            yield spread(f"New document, word click or what-if; {name}", document_actions(app))
            for visit in ("first", "later"):
                links = (app.page.get_by_role("link", name=page, exact=True) for page in PAGES)
                yield spread(
                    f"Page switch, {visit} visit; {name}",
                    [answer_ms(app, link.click) for link in links],
                )
            app.go("Errors")
            points = app.page.locator(".scatterlayer .point")
            clicks = [
                answer_ms(app, partial(app.click_point, points.nth(place))) for place in (1, 5, 9)
            ]
            yield spread(f"Confusion-matrix click; {name}", clicks)

        unprepared = first_visits(app, runs["20NG"].info.id)
        yield from heavy_views(app, datasets["20NG"], runs["20NG"].info.id)
        yield from review(app, runs["20NG"].info.id)

        app.open("data?data=upload")
        started = time.perf_counter()
        app.upload(home / "upload.csv")
        app.text("18,846 documents").wait_for()
        yield ["Upload of 20NG to its preview", f"{time.perf_counter() - started:.1f} s", ""]

        queue = JobQueue(workspace)
        app.open("train")
        job = queue.add(
            datasets["Banking77"].info.id,
            Request(model="texting", settings={"epochs": 999, "patience": 999}),
        )
        app.open("train")  # the server starts the worker, and ends it too
        app.text("of 999").wait_for()
        app.open(f"?run={runs['20NG'].info.id}")
        yield spread(
            "New document, word click or what-if while a job trains; 20NG",
            document_actions(app),
        )
        queue.stop(job.id)

    with driver.server(home) as address:  # a new one, which has only what is stored
        prepared = first_visits(App(browser, address), runs["20NG"].info.id)
    rows = ([view, prepared[view], unprepared[view]] for view in prepared)
    report.write_table("views", ["First visit, 20NG", "Prepared", "Not prepared"], rows)


def main() -> None:
    options = report.parser(__doc__).parse_args()
    datasets = {
        "20NG": report.dataset("20ng", options.data),
        "Banking77": report.dataset("banking77", options.data),
    }
    with tempfile.TemporaryDirectory() as scratch, driver.browser() as browser:
        rows = [
            *small_data(browser, Path(scratch, "small")),
            *large_data(browser, Path(scratch, "large"), datasets),
        ]
    report.write_table("app", ["Action", "Median", "Slowest"], rows)


if __name__ == "__main__":
    main()
