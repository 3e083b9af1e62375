"""A real server and a real browser. Every test also fails on a console error or a request to another host."""

from urllib.parse import urlsplit

import pytest
from driving import missing, player, serving, settle
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import QUIET, find_chromium

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    path = find_chromium() or missing("Chromium, Chrome or Edge")
    return playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as url:
        yield url


@pytest.fixture
def visit(browser, server):
    """`visit("xor?lang=zh")` opens a page as a new visitor. Keywords go to the browser's context."""
    contexts, faults = [], []

    def watch_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    def open_page(path="", has_player=True, may_disconnect=False, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 720}, "locale": "en"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("request", watch_request)
        page.on("pageerror", lambda error: faults.append(error.stack))
        if not may_disconnect:
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path if "://" in path else server + path)
        (player(page).first if has_player else page.locator("h1")).wait_for()
        settle(page)
        return page

    yield open_page
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_text_contents() if context.pages else []
        context.close()
    assert not faults
