"""Serving the example app, and playing it in a page."""

import socket
from threading import Thread

import uvicorn

import service
from sapiens_rules.bots import random_bot

NEXT = ".next, #buttons button"


class Server:
    """The app on a port that stays the same when it restarts."""

    def __init__(self, path):
        self.path, self.port, self.server = path, 0, None

    def start(self, rules, language="en", bot=random_bot):
        self.games = service.Games(self.path, rules, bot, seed=3)
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        app = service.make_app(self.games, language)
        self.server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
        self.thread = Thread(target=self.server.run, args=([listener],))
        self.thread.start()
        return f"http://127.0.0.1:{self.port}/"

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def record(self, page):
        return self.games.visit(page.url.partition("game=")[2]).record


def visit(page, address):
    page.goto(address)
    page.wait_for_selector(".board")


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def click(page, selector, rng=None):
    targets = page.locator(selector)
    targets.nth(rng.randrange(targets.count()) if rng else 0).click()
    settle(page)


def choose(page, rng=None):
    while page.is_disabled("#play"):
        click(page, NEXT, rng)


def move(page, rng=None):
    choose(page, rng)
    click(page, "#play")


def is_over(page):
    return page.is_visible("#replay")


def log(page):
    return page.inner_text("#log")
