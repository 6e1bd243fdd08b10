"""The page, in headless Chromium. Screenshots are left in $HUBBLE_SCREENSHOTS, if that is set."""

import base64
import io
import os
import re
import shutil
import struct
import time

import numpy as np
import pytest
from conftest import Hubble
from diagrams import count_green, frame_of_diagram, limits_in
from PIL import Image
from planted import l1
from planted_clumps import plant_halos, write_table
from serving import SlowLink, served, start_chromium

pytest.importorskip("selenium")
if not (shutil.which("chromium") and shutil.which("chromedriver")):
    pytest.skip("needs chromium and chromedriver", allow_module_level=True)

from selenium.webdriver import ActionChains, Keys  # noqa: E402
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin  # noqa: E402

GALAXY = ("--sample", "galaxy", "--particles", 60000, "--outputs", 3, "--family", "all")


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Page:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, option, text):
        self.browser.find_element("xpath", f"//*[@data-option='{option}']//button[.='{text}']").click()

    def actions(self):
        return ActionChains(self.browser, duration=0)

    def type_command(self, line):
        self.find("#command").send_keys(line, Keys.ENTER, Keys.ESCAPE)

    def value(self, option):
        return self.server.state()["values"][option]

    def condition(self):
        return self.find("body").get_attribute("data-condition")

    def pixels(self, selector="#map"):
        script = """const [shown] = arguments, copy = document.createElement("canvas");
            [copy.width, copy.height] = [shown.naturalWidth ?? shown.width, shown.naturalHeight ?? shown.height];
            copy.getContext("2d").drawImage(shown, 0, 0);
            return copy.toDataURL();"""
        url = until(lambda: (url := self.browser.execute_script(script, self.find(selector))) != "data:," and url)
        return np.int16(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB"))

    def settled(self):
        """The picture on show, once it is the one that the server would save."""

        def is_exact():
            saved, shown = np.int16(Image.open(io.BytesIO(self.server.client.fetch("/api/picture.png")))), self.pixels()
            middle = np.s_[120:-140]  # The labels lie above and below, on a canvas of their own.
            return saved.shape == shown.shape and abs(saved[middle] - shown[middle]).max() <= 1

        until(lambda: self.condition() == "exact" and is_exact())
        return self.pixels()

    def screenshot(self, name):
        if folder := os.environ.get("HUBBLE_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as started:
        yield started


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with served(Hubble(tmp_path_factory.mktemp("served")), *GALAXY, "--size", "640x480", ranks=3) as server:
        yield server


@pytest.fixture
def page(browser, cluster):
    cluster.run("at 0\nmode project\nfamily gas\nrange auto\nno-plugin\ncenter 0,0,0\nwidth 40\nquat 0,0,0,1")
    if browser.current_url != cluster.url:
        browser.get(cluster.url)
    opened = Page(browser, cluster)
    opened.settled()
    # The last test's notices would lie over the picture.
    browser.execute_script("document.querySelectorAll('#notices .message').forEach((notice) => notice.remove())")
    yield opened
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_a_drag_turns_a_mode_arrives_and_the_download_is_the_saved_map(page, hubble):
    assert "3 ranks" in page.find("#facts").text
    before = page.settled()
    page.screenshot("start")
    drag = page.actions().click_and_hold(page.find("#picture"))
    for _ in range(8):
        drag.move_by_offset(0, -20)
    drag.release().perform()
    until(lambda: float(page.value("quat").split(",")[0]) < -0.2)
    turned = page.settled()
    assert abs(turned - before).mean() > 3

    page.click("mode", "los")
    until(lambda: page.value("mode") == "los")
    assert abs(page.settled() - turned).mean() > 3
    assert page.find("[data-option=mode] [aria-pressed=true]").text == "los"

    page.browser.execute_cdp_cmd("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(hubble.folder)})
    page.find("#download").click()
    page.screenshot("turned")
    page.find("[data-route='map.npy']").click()
    downloaded = until(lambda: next(hubble.folder.glob("galaxy.npy"), None))
    flags = ("--size", "640x480", "--mode", "los", "--family", "gas", "--center", "0,0,0", "--width", 40)
    saved = hubble.map(*GALAXY, *flags, f"--quat={page.value('quat')}", ranks=3)
    np.testing.assert_allclose(np.load(downloaded), saved, rtol=1e-6)


def test_the_wheel_a_double_click_the_cursor_and_the_keys(page):
    picture = page.find("#picture")
    page.actions().scroll_from_origin(ScrollOrigin.from_element(picture), 0, -200).perform()
    until(lambda: float(page.value("width")) < 30)
    page.actions().move_to_element_with_offset(picture, 80, 0).perform()
    until(lambda: "surface density" in page.find("#probe").text)
    page.actions().double_click().perform()
    until(lambda: float(page.value("center").split(",")[0]) > 2)
    page.actions().send_keys("p").perform()
    until(lambda: page.value("mode") == "slice")
    page.actions().send_keys("h").perform()
    assert "mode" in page.find("#keys").text
    page.screenshot("help")
    page.actions().send_keys("h").perform()
    assert not page.find("#help").is_displayed()


def test_the_log_leaves_the_colour_bar_in_sight(page):
    page.find("#command").send_keys("measure", Keys.ENTER)
    until(lambda: "mean velocity" in page.find("#log").text)
    page.screenshot("log")
    log, picture = page.find("#log").rect, page.find("#picture").rect
    assert log["x"] + log["width"] < picture["x"] + 0.44 * picture["width"]  # Where the widest bar's veil begins.
    page.actions().send_keys(Keys.ESCAPE).perform()


def test_a_ring_marks_the_sphere_that_it_outlines(page):
    page.find("#mark").click()
    page.actions().move_to_element_with_offset(page.find("#picture"), 80, 0).click_and_hold().move_by_offset(
        0, 32
    ).perform()
    assert page.find("#ring").size["width"] == 64
    page.actions().release().perform()
    ring = int(until(lambda: re.search(r"marked ([\d,]+)", page.find("#notices").text))[1].replace(",", ""))
    assert page.value("quat") == "0,0,0,1"

    # A pixel is 1/16 wide, so the ring has a radius of 2, and stands where a double click would centre.
    measured = page.server.run("marks alone\nmeasure 100\nmarks highlight\nunmark\ncenter-at 400,240\nmeasure 2")
    marked, inside = (int(count) for count in re.findall(r"^particles: (\d+)", measured, re.MULTILINE))
    assert ring == marked == pytest.approx(inside, rel=0.05) and ring > 100  # The pointer may be half a pixel off.


def test_panels_float_over_the_picture_until_they_are_turned_off(page):
    page.type_command('panels "x,z gas"')
    figure = page.find("#figure")
    until(figure.is_displayed)
    page.screenshot("panels")
    saved = Image.open(io.BytesIO(page.server.client.fetch("/api/picture.png")))
    assert np.abs(page.pixels("#figure") - np.int16(saved.convert("RGB"))).max() <= 1
    page.find("#command").send_keys("measure", Keys.ENTER)
    size = page.browser.get_window_size()
    for width, height in [(1366, 768), (1366, 560), (size["width"], size["height"])]:
        page.browser.set_window_size(width, height)
        for _ in ("small", "large"):
            page.find("#command").click()
            until(lambda: figure.is_displayed() and "mean velocity" in page.find("#log").text)
            assert page.find("#log").rect["y"] >= figure.rect["y"] + figure.rect["height"] - 1  # Heights are rounded.
            figure.click()
    page.type_command("panels off")
    until(lambda: not figure.is_displayed())


def test_the_switches_give_starlight_whose_range_is_dragged_in_magnitudes(page):
    starlight = page.browser.find_element("xpath", "//*[@id='switches']//button[.='starlight']")
    starlight.click()
    until(lambda: page.value("light") == "I,V,B" and starlight.get_attribute("aria-pressed") == "true")
    page.settled()
    page.screenshot("starlight")
    brightest, faintest = page.server.state()["map"]["range"]
    left_handle = page.browser.find_elements("css selector", ".histogram .handle")[1]
    page.actions().click_and_hold(left_handle).move_by_offset(30, 0).release().perform()
    until(lambda: page.value("range") != "auto")
    low, high = map(float, page.value("range").split(","))
    assert low == pytest.approx(brightest) and faintest - 5 < high < faintest
    starlight.click()
    until(lambda: page.value("light") == "off" and page.value("range") == "auto")


def test_a_box_on_the_phase_diagram_cuts_or_marks_the_picture(page, hubble):
    def diagram():
        return page.pixels("#figure")

    def picture():
        """The values of the picture on show."""
        page.server.run("no-phase")
        page.settled()
        shown, values = page.pixels(), np.load(io.BytesIO(page.server.client.fetch("/api/map.npy")))
        page.server.run("phase n_H,temperature")
        until(figure.is_displayed)
        return shown, values

    def drag(levels):
        left, right, top, bottom = until(lambda: frame_of_diagram(diagram()))
        (height, width, _), scale = diagram().shape, figure.size["width"] / diagram().shape[1]
        x = (left + levels[0] * (right - left) - width / 2) * scale
        y = (bottom - levels[1] * (bottom - top) - height / 2) * scale
        start, end = zip(x.round().tolist(), y.round().tolist(), strict=True)
        pressed = page.actions().move_to_element_with_offset(figure, *start).click_and_hold()
        pressed.move_by_offset(9, -9).move_to_element_with_offset(figure, *end).release().perform()

    figure, levels = page.find("#figure"), np.array([[0.5, 0.9], [0.05, 0.35]])
    page.server.run("phase-range 1e-3,1e3,1e2,1e8")
    whole, _ = picture()
    stage = page.find("#stage").rect
    assert figure.rect["x"] >= stage["x"] + stage["width"]
    drag(levels)
    decades = [[-3], [2]] + 6 * levels
    until(lambda: (box := limits_in(page.value("where"))) and np.allclose(np.log10(box), decades, atol=0.05))
    until(lambda: page.condition() == "exact" and abs(page.pixels() - whole).mean() > 1)
    page.screenshot("phase")
    cut = "{}<=n_H<{} and {}<=temperature<{}".format(*np.ravel(limits_in(page.value("where"))))
    view = ("--family", "gas", "--mode", "project", "--center", "0,0,0", "--width", 40, "--size", page.value("size"))
    assert l1(picture()[1], hubble.map(*GALAXY, *view, "--where", cut)) < 1e-2

    page.find("#unselect").click()
    until(lambda: page.value("where") == "off")
    page.find("#as-marks").click()
    drag(levels)
    until(lambda: count_green(diagram()) > 100 and count_green(page.pixels()) > 100)
    before = diagram()
    page.server.run("at 2")
    until(lambda: not np.array_equal(diagram(), before) and count_green(diagram()) > 100)
    page.screenshot("phase-marks")
    page.server.run("unmark\nno-phase\nno-phase-range")
    until(lambda: not figure.is_displayed())


def test_two_fingers_zoom(page):
    for kind, gap in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", 0)):
        fingers = [{"x": 500 + side * gap, "y": 400, "id": side + 1} for side in (-1, 1) if gap]
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    until(lambda: float(page.value("width")) == pytest.approx(20, rel=0.02))


def test_the_quantity_can_be_typed_as_an_expression(page):
    before = page.pixels()
    page.find("[data-option=quantity] input").send_keys("n_H*temperature", Keys.ENTER)
    until(lambda: page.value("quantity") == "n_H*temperature")
    assert not np.array_equal(page.settled(), before)
    page.screenshot("expression")
    page.server.run("no-quantity")


def test_the_panel_has_the_table_and_its_controls_work(page):
    shown = page.browser.execute_script("return [...document.querySelectorAll('[data-option]')].length")
    assert shown > 0.75 * len(page.server.state()["options"])  # Keys and gestures stand for the rest.

    low, high = page.server.state()["map"]["range"]
    chart = page.find(".histogram")
    page.actions().move_to_element_with_offset(chart, -140, -10).click_and_hold().move_by_offset(
        180, 0
    ).release().perform()
    until(lambda: page.server.state()["map"]["range"][0] > 2 * low)
    assert page.server.state()["map"]["range"][1] == pytest.approx(high)

    page.find("#timeline input").click()
    until(lambda: page.value("at") == "1")

    page.find("#search").send_keys("width")
    field = page.find("[data-option=width] input")
    field.click()
    field.send_keys("12", Keys.ENTER)
    until(lambda: page.value("width") == "12")
    page.find("#search").send_keys(Keys.BACKSPACE * 5, "plugin")
    page.click("plugin", "+ lens")
    radius = until(lambda: page.browser.find_elements("xpath", "//*[@class='plugin']//label[.='radius']/../input"))[0]
    radius.send_keys("3", Keys.ENTER)
    until(lambda: "radius=3" in page.value("plugin"))
    page.find("#search").send_keys(Keys.BACKSPACE * 6)

    page.type_command("profile 10")
    until(lambda: page.browser.find_elements("css selector", "#plot .curve"))
    page.type_command("width nonsense")
    until(lambda: "nonsense" in page.find("#notices").text)
    page.screenshot("panel")


def test_a_rotation_curve_and_contours_are_drawn(page):
    def ink():
        url = page.browser.execute_script("return document.getElementById('decorations').toDataURL()")
        return np.count_nonzero(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).getchannel("A"))

    before = ink()
    page.server.run("contour star\narrows velocity\nshells 20,linear,cylinder\nprofile 15")
    try:
        until(lambda: "v_circ" in page.find("#plot").text and "surface density" in page.find("#plot").text)
        until(lambda: ink() > before + 10000)
        page.screenshot("disc")
    finally:
        page.server.run("no-contour\nno-arrows\nshells 32")


def test_a_reload_a_second_tab_and_a_dropped_link_come_back_to_the_view(page):
    page.server.run("rotate y,40")
    picture = page.settled()
    page.browser.refresh()
    assert np.array_equal(page.settled(), picture)

    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    link = SlowLink(page.server.url, 50e6, 0.01)
    page.browser.get(link.url)
    assert np.array_equal(page.settled(), picture)
    link.drop()
    until(lambda: page.condition() == "offline")
    page.screenshot("dropped")
    page.server.run("rotate x,40")
    link.is_up = True
    picture = page.settled()
    page.browser.close()
    link.close()
    page.browser.switch_to.window(first)
    assert np.array_equal(page.settled(), picture)


def test_names_stay_text_and_the_picture_fits_the_window(browser, hubble):
    name, quantity = "<img src=x>&amp;", "<b>bold"
    particles = np.random.default_rng(1).uniform(0.5, 1, (50, 9)).astype(">f4")
    (hubble.folder / name).write_bytes(struct.pack(">d6i", 0, 50, 3, 0, 50, 0, 0) + particles.tobytes())
    (hubble.folder / f"{name}.{quantity}").write_text("50\n" + "2\n" * 50)
    with served(hubble, name, "--quantity", quantity) as server:
        browser.get(server.url)
        page = Page(browser, server)
        until(lambda: page.value("size") == "{width:.0f}x{height:.0f}".format(**page.find("#stage").size))
        page.settled()
        assert page.find("#title").text == name
        assert quantity in page.find("[data-option=quantity]").text
        assert quantity in page.find("[data-option=range]").text
        assert browser.find_elements("css selector", "aside b, img[src=x]") == []
    until(lambda: "ended" in page.find("#veil").text)


def test_the_list_of_haloes_sorts_scrolls_and_flies(browser, hubble):
    flags = plant_halos(hubble.folder)
    many = 3000
    centers = np.random.default_rng(1).uniform(-0.5, 0.5, (many, 3))
    write_table(hubble.folder / "halos.csv", range(many), centers, [0.05] * many, np.arange(many) + 1.0)
    with served(hubble, *flags, "--size", "320x240", "--mode", "los") as server:
        browser.get(server.url)
        page = Page(browser, server)

        def numbers():
            return browser.execute_script(
                "return [...document.querySelectorAll('#halos td:first-child')].map((cell) => +cell.textContent)"
            )

        def is_at(number):
            center = np.array(page.value("center").split(","), float)
            return np.allclose(center, centers[number], atol=1e-7) and float(page.value("width")) < 0.3

        until(lambda: numbers()[:2] == [0, 1])
        page.find("#halos th:nth-child(2) button").click()
        until(lambda: numbers()[:2] == [many - 1, many - 2])
        browser.execute_script("document.querySelector('#halos .scroller').scrollTop = 1e9")
        until(lambda: numbers()[-2:] == [1, 0])
        page.find("#halos tbody tr:last-child").click()
        until(lambda: is_at(0))
        page.actions().send_keys("J").perform()
        until(lambda: is_at(1))
        until(lambda: page.find("#halos [aria-selected=true] td").text == "1")
        page.screenshot("halos")
        browser.get("about:blank")


def test_the_first_page_says_that_the_dark_matter_is_hidden(browser, hubble):
    with served(hubble, "--sample", "galaxy", "--particles", 4000, "--size", "320x240") as server:
        browser.get(server.url)
        until(lambda: "the dark matter is hidden" in Page(browser, server).find("#notices").text)
        browser.get("about:blank")
