"""`mcpi-client ui`, and its page in Chromium, driven as a person would."""

import csv
import http.client
import io
import json
import os
import re
import signal
import sys
from urllib.parse import urlsplit

from harness import BIN, ROOT, last_json, run, tool, wait_for
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

ON_PATH = {"PATH": f"{BIN}:{os.environ['PATH']}"}

PRINT_VALUES = """
print(sorted(float(value) for run in getattr(result, "estimates", [result]) for value in run.values))
"""

DROP = """
const [target, name, bytes] = arguments;
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
"""


class Ui:
    """The program. It is ready once it has been made."""

    def __init__(self, client, *flags, **options):
        self.process = client.start("ui", *flags, **options)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        self.host = urlsplit(self.address).netloc
        self.token = self.address.partition("#token=")[2]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def open(self, path, body=None, method="POST", **headers):
        """A header that is None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        connection = http.client.HTTPConnection(self.host, timeout=60)
        given = {name: value for name, value in headers.items() if value is not None}
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, given)
        return connection.getresponse()

    def request(self, *words, **options):
        """The answer's status, headers and text."""
        with self.open(*words, **options) as reply:
            return reply.status, reply.headers, reply.read().decode()


def values_in(table):
    """The estimates of a CSV, in order of size."""
    rows = csv.DictReader(io.StringIO(table))
    return sorted(
        float(row["estimate"]) for row in rows if not row["result"].endswith(("[below]", "[above]"))
    )


def repeat_in_shell(command, folder, env=None):
    """The CSV of a copied command."""
    as_csv = re.sub(r"^mcpi-client \w+", r"\g<0> --csv", command)
    done = run("bash", "-c", as_csv, cwd=folder, env=ON_PATH | (env or {}))
    assert done.returncode == 0, done.stderr
    return done.stdout


def repeat_in_python(program, env=None):
    """The estimates of a copied program, in order of size."""
    env = ON_PATH | {"PYTHONPATH": str(ROOT / "client/python")} | (env or {})
    done = run(sys.executable, "-c", program + PRINT_VALUES, env=env)
    assert done.returncode == 0, done.stderr
    return last_json(done.stdout)


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium")
    # Its sandbox refuses root, and it finds no host but this one.
    flags = ["headless", "no-sandbox", "disable-dev-shm-usage", "no-proxy-server", "window-size=1400,1000"]
    for flag in [*flags, "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(options, webdriver.ChromeService(tool("chromedriver")))


class Page:
    """A tab with nothing saved from earlier ones."""

    def __init__(self, browser, address, downloads):
        self.browser = browser
        self.downloads = downloads
        origin = f"http://{urlsplit(address).netloc}"
        browser.switch_to.new_window("tab")
        self.devtools("Storage.clearDataForOrigin", origin=origin, storageTypes="local_storage")
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.devtools("Browser.grantPermissions", origin=origin, permissions=clipboard)
        browser.get(address)
        self.wait_until_loaded()

    def wait_until_loaded(self):
        wait_for(lambda: self.text("#where") or self.text("#failure"))

    def reload(self):
        self.browser.refresh()
        self.wait_until_loaded()

    def devtools(self, command, **parameters):
        return self.browser.execute_cdp_cmd(command, parameters)

    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        query = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
        return self.script(query, selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def click(self, selector):
        self.script("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def press(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def pick(self, example):
        self.browser.find_element(By.XPATH, f"//*[@id='examples']/button[.='{example}']").click()

    def write(self, model):
        """In place of what is there, as a paste would."""
        self.click(".CodeMirror")
        self.press("a", holding=Keys.CONTROL)
        self.devtools("Input.insertText", text=model)
        wait_for(lambda: self.model() == model)

    def model(self):
        return self.script("return document.querySelector('.CodeMirror').CodeMirror.getValue()")

    def fill(self, **fields):
        """Settings by their flags, and params by their names. True ticks a box."""
        for name, value in fields.items():
            selector = f"[name={name.replace('_', '-')}], #param-{name}"
            if value is True:
                self.click(selector)
            else:
                self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, value)

    def drop(self, name, content, on="body"):
        self.script(DROP, self.find(on), name, list(content))

    def start(self):
        self.click("#run")

    def wait_until_ended(self):
        wait_for(lambda: not self.text("#status").startswith(("Starting", "Running")))

    def run(self):
        self.start()
        self.wait_until_ended()

    def rows(self, table=1):
        query = """return [...document.querySelectorAll(arguments[0])]
            .map(row => [...row.cells].map(cell => cell.textContent))"""
        headings, *rows = self.script(query, f"#tables > :nth-child({table}) tr")
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def notes(self):
        texts = self.texts("#notes > *")
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def charts(self):
        """Each one's count of points, by its title and then by the labels of its legend."""
        query = """return [...document.querySelectorAll("canvas")].map(each => Chart.getChart(each))
            .map(({options, data}) =>
                [options.plugins.title.text, data.datasets.map(set => [set.label, set.data.length])])"""
        return {title: dict(sets) for title, sets in self.script(query)}

    def copied(self, what):
        self.click(f"#copy-{what}")
        wait_for(lambda: self.text(f"#copy-{what}") == "Copied")
        return self.script("return navigator.clipboard.readText()")

    def saved(self, button, name):
        self.click(button)
        wait_for(lambda: (self.downloads / name).exists() and not list(self.downloads.glob("*.crdownload")))
        return (self.downloads / name).read_bytes()

    def look(self, width, scheme):
        self.devtools(
            "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}]
        )
        self.devtools(
            "Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False
        )
