"""Run by the Go tests, which provide the installed package, a workbench with --allow-cdp and the shop."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pitwall
from pitwall import Chrome

SHOP = os.environ["SHOP"]


class PageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.chrome = Chrome.connect(auto_start=False)
        self.addCleanup(self.chrome.close)
        self.page = self.chrome.new_page(isolated=True)
        self.page.navigate(SHOP + "/login")

    def test_signs_in_and_extracts(self) -> None:
        self.page.type('textbox "Email"', "demo@shop.example")
        self.page.fill({'textbox "Password"': os.environ["SHOP_PASSWORD"]})
        self.assertIn("demo@shop.example", [e.value for e in self.page.elements()])
        button = next(e for e in self.page.elements() if (e.role, e.name) == ("button", "Sign in"))
        self.assertIn('heading "Orders"', self.page.click(button.ref).text)
        self.page.wait_for("#orders")
        rows = self.page.evaluate("[...orders.tBodies[0].rows].map(r => [r.cells[0].innerText, r.cells[1].innerText])")
        self.assertIn(["Beta", "12.00"], rows)

    def test_values_are_whole(self) -> None:
        self.assertEqual(self.page.evaluate("'é'.repeat(100000)"), "é" * 100000)
        self.assertIsNone(self.page.evaluate("undefined"))
        self.assertTrue(self.page.call("capture_image", format="png").image.startswith(b"\x89PNG"))

    def test_elements_go_beyond_one_view(self) -> None:
        self.page.evaluate("document.body.innerHTML = '<button>Row</button>'.repeat(600), 0")
        self.assertEqual(len({e.ref for e in self.page.elements()}), 600)

    def test_cdp(self) -> None:
        self.assertEqual(self.page.cdp.send("Runtime.evaluate", {"expression": "6*7"})["result"]["value"], 42)

    def test_download(self) -> None:
        (report,) = self.page.download(SHOP + "/static/shop.css")
        self.assertEqual(report["state"], "completed")
        self.assertIn("{", Path(report["path"]).read_text())

    def test_codes_are_exceptions(self) -> None:
        self.assertRaises(pitwall.NotFound, self.page.click, "#nothing")
        self.assertRaises(pitwall.ScriptError, self.page.evaluate, "nothing.here")
        self.assertRaises(pitwall.InvalidArgs, self.page.call, "no_such_tool")
        with self.assertRaises(pitwall.ScriptError) as failed:
            self.page.call("run_plan", steps=[{"tool": "evaluate", "args": {"expression": e}} for e in ("1", "no")])
        self.assertEqual([step["status"] for step in failed.exception.data["steps"]], ["ok", "script_error"])
        self.assertRaises(pitwall.TooLarge, self.page.evaluate, "1" * (9 << 20))
        self.assertRaises(pitwall.Unauthorized, Chrome.connect, token="wrong")
        self.page.close()
        self.assertRaises(pitwall.UnknownSession, self.page.evaluate, "1")

    def test_threads_keep_to_their_pages(self) -> None:
        def visit(n: int) -> str:
            with self.chrome.new_page() as page:
                page.navigate(f"{SHOP}/login?{n}")
                return page.evaluate("location.search") + str(self.page.evaluate(str(n)))

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(visit, range(4))), ["?00", "?11", "?22", "?33"])


class ConnectTest(unittest.TestCase):
    def test_two_scripts_start_one_workbench(self) -> None:
        self.addCleanup(subprocess.run, ["pitwall", "stop", "--name", "pair"], check=True)
        code = "import pitwall; print(pitwall.Chrome.connect(name='pair').url)"
        scripts = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in range(2)]
        first, second = (script.communicate()[0] for script in scripts)
        self.assertIn(b"http://127.0.0.1:", first)
        self.assertEqual(first, second)

    def test_another_program_on_the_port_never_gets_the_token(self) -> None:
        seen: list[str | None] = []

        class Other(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                seen.append(self.headers["Authorization"])
                self.send_error(404)

        server = HTTPServer(("127.0.0.1", 0), Other)
        self.addCleanup(server.server_close)
        threading.Thread(target=server.handle_request).start()
        home = Path(os.environ["PITWALL_HOME"])
        stale = home / "workbenches" / "stale" / "workbench.json"
        stale.parent.mkdir()
        stale.write_text(
            json.dumps({"url": f"http://127.0.0.1:{server.server_port}", "token_file": str(home / "token")})
        )
        with self.assertRaisesRegex(pitwall.BrowserUnavailable, "server_path"):
            Chrome.connect(name="stale", server_path=home / "missing")
        self.assertEqual(seen, [None])


if __name__ == "__main__":
    unittest.main()
