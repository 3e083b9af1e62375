"""Accessibility, by axe-core, and Firefox."""

import shutil
import subprocess
from pathlib import Path

import pytest
from driving import COMMAND, at_step, inside, missing, player, press, settle
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
OURS = ".player, .message, .share"


def serious_findings(page, within=OURS):
    page.evaluate(AXE.read_text("utf-8") if AXE.exists() else missing("axe-core (npm install)"))
    found = page.evaluate("within => axe.run(within).then(results => results.violations)", within)
    return [
        (rule["id"], node["html"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(
    "path",
    [
        "?step=3",
        "geometry",
        "dual?step=5",
        "xor?data=lifted",
        "practice",
        "lab?data=drawn&points=1,1,1,2,3,-1&algorithm=averaged&eta=x",
    ],
)
def test_axe_finds_nothing_serious(visit, path, theme):
    page = visit(path, color_scheme=theme)
    expect(player(page)).to_have_attribute("data-theme", theme)
    assert serious_findings(page) == []


def test_a_mistake_can_be_picked_and_a_plane_turned_by_keyboard(visit):
    page = visit()
    page.locator("[data-control=pick-1]").focus()
    press(page, "Tab")
    press(page, " ")
    at_step(page, 1)
    assert "picks=2" in page.url
    expect(page.locator("[data-control=pick-2]")).to_be_focused()

    page = visit("xor?data=lifted")
    page.locator("[data-control=keys]").focus()
    before = inside(page, "player.kept.camera.yaw")
    press(page, "Tab")
    press(page, "ArrowRight")
    assert inside(page, "player.kept.camera.yaw") != before
    at_step(page, 0)


def test_the_player_its_formulas_and_an_export_work_in_firefox(playwright, server, tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    (tmp_path / "points.csv").write_text("a,b,y\n3,3,1\n4,3,1\n1,1,-1\n")
    subprocess.run([*COMMAND, "export", "points.csv", "-o", "run.html"], cwd=tmp_path, check=True)
    firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    try:
        unemulated = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
        page = firefox.new_page(viewport={"width": 1280, "height": 720}, **unemulated)
        for url in ((tmp_path / "run.html").as_uri(), server + "?lang=en"):
            page.goto(url)
            player(page).wait_for()
            settle(page)
            press(page, "ArrowRight", 3)
            at_step(page, 3)
            expect(page.locator("[data-block=update]")).to_contain_text("= (2, 2) + 1×(−1)×(1, 1)= (1, 1)")
            expect(page.locator(".plot .xtick").first).to_be_visible()
            assert player(page).bounding_box()["height"] > 500
        expect(page.locator(".katex").first).to_be_attached()
    finally:
        firefox.close()
