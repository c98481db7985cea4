"""Serving the example site, and playing it in pages."""

import socket
from threading import Thread

import uvicorn

import web_site
from support import EXAMPLES

NEXT = ".next, #buttons button"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


class Site:
    """The site on a port that stays the same when it restarts, and the people who visit it."""

    def __init__(self, path, browser):
        self.path, self.browser, self.port, self.errors = path, browser, 0, []

    def start(self, *examples):
        self.games = web_site.Games(self.path, [EXAMPLES / f"{name}.py" for name in examples], seed=3)
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.home = f"http://127.0.0.1:{self.port}/"
        config = uvicorn.Config(web_site.make_app(self.games), log_level="error", timeout_graceful_shutdown=1)
        self.server = uvicorn.Server(config)
        self.thread = Thread(target=self.server.run, args=([listener],))
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def visitor(self, address=None, device=DESKTOP, locale="en"):
        """A page in a browser of its own, at the start screen or in a game."""
        context = self.browser.new_context(**device, locale=locale, permissions=["clipboard-read"])
        page = context.new_page()
        page.on("pageerror", self.errors.append)
        page.goto(address or self.home)
        page.wait_for_selector(".board" if address else "#plugins label", state="attached")
        return page

    def record(self, page):
        with self.games.visit(page.url.partition("game=")[2]) as visit:
            return visit.record


def begin(page, *seats, plugins=(), minutes=""):
    """From the start screen to the game. Each seat is a name, and one that starts with "Bot" is a bot."""
    page.select_option("#count", str(len(seats)))
    for row, name in zip(page.locator("#seats > div").all(), seats, strict=True):
        row.locator("input").first.fill(name)
        row.locator("input").last.set_checked(name.startswith(("Bot", "ボット")))
    page.fill("#minutes", str(minutes))
    if plugins:
        page.click("summary")
    for name in plugins:
        page.check(f"[name={name}]")
    page.click("#begin")
    page.wait_for_selector(".board")
    return page


def links(page):
    """Each link by its label, as it is copied from the open dialog."""
    found = {}
    for row in page.locator("#addresses > div").all():
        row.locator("button").click()
        found[row.locator("b").inner_text()] = page.evaluate("navigator.clipboard.readText()")
    page.click("#links form button")
    return found


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def click(page, selector, rng=None):
    """A tap, on a phone."""
    targets = page.locator(selector)
    target = targets.nth(rng.randrange(targets.count()) if rng else 0)
    if page.viewport_size["width"] < 500 and page.evaluate("navigator.maxTouchPoints"):
        target.tap()
    else:
        target.click()
    settle(page)


def choose(page, rng=None):
    page.wait_for_selector(f"{NEXT}, #play:enabled")
    while page.is_disabled("#play"):
        click(page, NEXT, rng)


def move(page, rng=None):
    choose(page, rng)
    click(page, "#play")


def finish_turn(page, rng=None):
    label = ""
    while not label.startswith("discard"):
        choose(page, rng)
        label = page.inner_text("#prompt")
        click(page, "#play")


def is_over(page):
    return page.is_visible("#replay")


def log(page):
    return page.inner_text("#log")


_FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const boxes = (selector) => all(selector).map((e) => e.getBoundingClientRect()).filter((b) => b.width);
    const [next, [bar], [status]] = [boxes(".next"), boxes("#controls"), boxes("#status")];
    const least = innerWidth < 340 ? 41 : 44;
    return {
        small: boxes("#game button").some((box) => Math.min(box.width, box.height) < least),
        tiny: all(".face").some((element) => parseFloat(getComputedStyle(element).fontSize) < 11),
        next_is_hidden: next.length && !next.some((box) => box.top >= 0 && box.bottom <= bar.top),
        news_is_hidden: boxes("#news li").some((box) => box.bottom > status.bottom + 1),
        too_wide: document.documentElement.scrollWidth > screen.width,
        cut_off: all(".board").some((board) => board.scrollWidth > board.clientWidth),
    };
}"""


def faults_on_a_phone(page):
    return {fault for fault, is_so in page.evaluate(_FAULTS).items() if is_so}
