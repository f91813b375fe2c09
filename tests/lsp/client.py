"""A small editor that drives a real server process. It speaks raw JSON and shares no code with it."""

import itertools
import json
import re
import shutil
import subprocess
import sysconfig
import threading
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

SERVER = shutil.which("mutemapr", path=sysconfig.get_path("scripts"))
PATIENCE = 240
INVOKED, AUTOMATIC = 1, 2


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Editor:
    def __init__(
        self, *folders, settings=None, encoding="utf-16", trusted=True, minimal=False, server=SERVER
    ):
        """A `minimal` editor declares no capabilities at all."""
        self.settings = settings or {}
        self.folder_settings = {}
        self.texts = {}
        self.diagnostics = {}
        self.notifications = []
        # The titles of the progress bars that have begun, and of those that have ended.
        self.begun = []
        self.finished = []
        self._titles = {}
        self._versions = {}
        self._responses = {}
        self._ids = itertools.count(1)
        self._codec, self._unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[encoding]
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self.process = subprocess.Popen(
            [server, "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True},
            "workspace": {
                "applyEdit": True,
                "configuration": True,
                "workspaceEdit": {"documentChanges": True},
                "didChangeWatchedFiles": {"dynamicRegistration": True},
            },
        }
        self.capabilities = self.request(
            "initialize",
            processId=None,
            rootUri=None,
            workspaceFolders=[{"uri": folder.as_uri(), "name": folder.name} for folder in folders],
            capabilities={} if minimal else capabilities,
            initializationOptions=None if trusted is None else {"trusted": trusted},
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None:
                self.result(self.send("shutdown", None))
                self._write({"method": "exit"})
                assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()
            self._reader.join()
            self.process.communicate()

    def notify(self, method, **params):
        self._write({"method": method, "params": params})

    def send(self, method, params):
        number = next(self._ids)
        self._write({"id": number, "method": method, "params": params})
        return number

    def result(self, number):
        self.wait_until(lambda: number in self._responses)
        response = self._responses.pop(number)
        if "error" in response:
            raise Refused(response["error"])
        return response["result"]

    def request(self, method, **params):
        return self.result(self.send(method, params))

    def has_answered(self, number):
        return number in self._responses

    def wait_until(self, condition):
        with self._news:
            assert self._news.wait_for(lambda: condition() or self.process.poll() is not None, PATIENCE)
            assert condition(), "the server has ended"

    def wait_for_progress(self, title, times=1):
        self.wait_until(lambda: self.finished.count(f"MuTemAPR: {title}") >= times)

    def messages(self, method="window/showMessage"):
        return [params["message"] for name, params in self.notifications if name == method]

    def progress_messages(self, token):
        updates = [params for name, params in self.notifications if name == "$/progress"]
        return [
            each["value"]["message"]
            for each in updates
            if each["token"] == token and "message" in each["value"]
        ]

    def configure(self, settings):
        self.settings = settings
        self.notify("workspace/didChangeConfiguration", settings={"mutemapr": settings})

    def open(self, file, text=None):
        """Takes a path, or a URI and a text. Returns the URI."""
        uri = file.as_uri() if isinstance(file, Path) else file
        self.texts[uri] = file.read_bytes().decode("utf-8-sig") if text is None else text
        self._versions[uri] = 1
        item = {"uri": uri, "languageId": "java", "version": 1, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument=item)
        return uri

    def close(self, uri):
        del self.texts[uri], self._versions[uri]
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def save(self, uri):
        _path_of(uri).write_bytes(self.texts[uri].encode())
        self.notify("textDocument/didSave", textDocument={"uri": uri})
        self.report_change(_path_of(uri))

    def report_change(self, path):
        self.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])

    def type(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.replace(uri, self.position(uri, start), self.position(uri, start + len(old)), new)

    def replace(self, uri, start, end, new):
        change = {"range": {"start": start, "end": end}, "text": new}
        self.texts[uri] = self.edited(self.texts[uri], [{"range": change["range"], "newText": new}])
        self.send_change(uri, change)

    def send_change(self, uri, change):
        self._versions[uri] += 1
        identifier = {"uri": uri, "version": self._versions[uri]}
        self.notify("textDocument/didChange", textDocument=identifier, contentChanges=[change])

    def position(self, uri, index):
        *above, line = re.split(r"\r\n|\r|\n", self.texts[uri][:index])
        return {"line": len(above), "character": len(line.encode(self._codec)) // self._unit}

    def start_actions(self, uri, at, **context):
        """`at` is a position, or the text that starts at the cursor."""
        cursor = self.position(uri, self.texts[uri].index(at)) if isinstance(at, str) else at
        params = {
            "textDocument": {"uri": uri},
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": [], **context},
        }
        return self.send("textDocument/codeAction", params)

    def actions(self, uri, at, **context):
        return self.result(self.start_actions(uri, at, **context))

    def lenses(self, uri):
        return self.request("textDocument/codeLens", textDocument={"uri": uri})

    def start_repair(self, path, token="repair", **options):
        arguments = [{"uri": path.as_uri(), **options}]
        params = {"command": "mutemapr.repair", "arguments": arguments, "workDoneToken": token}
        return self.send("workspace/executeCommand", params)

    def repair(self, path, **options):
        return self.result(self.start_repair(path, **options))

    def preview(self, edit):
        """The texts that a workspace edit would leave, by URI."""
        changes = dict(edit.get("changes", {}))
        for change in edit.get("documentChanges", ()):
            uri = change["textDocument"]["uri"]
            assert change["textDocument"].get("version") == self._versions.get(uri)
            changes[uri] = change["edits"]
        return {
            uri: self.edited(self.texts.get(uri) or _path_of(uri).read_bytes().decode("utf-8-sig"), edits)
            for uri, edits in changes.items()
        }

    def apply(self, edit):
        for uri, text in self.preview(edit).items():
            if uri not in self.texts:
                self.open(_path_of(uri))
            self.texts[uri] = text
            self.send_change(uri, {"text": text})

    def edited(self, text, edits):
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]

        def index(position):
            start = starts[position["line"]]
            before = text[start:].encode(self._codec)[: position["character"] * self._unit]
            return start + len(before.decode(self._codec))

        spans = [
            (index(edit["range"]["start"]), index(edit["range"]["end"]), edit["newText"]) for edit in edits
        ]
        for start, end, new in reversed(spans):
            text = text[:start] + new + text[end:]
        return text

    def _write(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        output = self.process.stdout
        while header := b"".join(itertools.takewhile(bytes.strip, output)):
            message = json.loads(output.read(int(re.search(rb"Content-Length: (\d+)", header)[1])))
            with self._news:
                self._receive(message)
                self._news.notify_all()
        self.process.wait()
        with self._news:
            self._news.notify_all()

    def _receive(self, message):
        method, params = message.get("method"), message.get("params")
        if method is None:
            self._responses[message["id"]] = message
        elif "id" in message:
            self._write({"id": message["id"], "result": self._answer(method, params)})
        else:
            self.notifications.append((method, params))
            if method == "textDocument/publishDiagnostics":
                self.diagnostics[params["uri"]] = params["diagnostics"]
            elif method == "$/progress" and params["value"]["kind"] == "begin":
                self._titles[params["token"]] = params["value"]["title"]
                self.begun.append(params["value"]["title"])
            elif method == "$/progress" and params["value"]["kind"] == "end":
                self.finished.append(self._titles.pop(params["token"]))

    def _answer(self, method, params):
        if method == "workspace/configuration":
            return [self.folder_settings.get(item.get("scopeUri"), self.settings) for item in params["items"]]
        if method == "workspace/applyEdit":
            self.apply(params["edit"])
            return {"applied": True}
        return None


def _path_of(uri):
    return Path(url2pathname(urlparse(uri).path))
