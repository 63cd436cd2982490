"""An instructor at one exercise, through Django's test client. What they type goes straight to the service."""

import html
from base64 import b64encode
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

from playground.course.format.archive import from_zip, to_zip
from playground.engine.studio.specs import spec_of
from playground.web.authoring.models import Exercise
from playground.web.learn.models import Attempt
from tests.support.attempts import apply

SHELF = "/en/teach/exercises/"


def text_of(response):
    return html.unescape(response.content.decode())


def zipped(files, name="mine"):
    return SimpleUploadedFile("lesson.zip", to_zip(name, files))


class Terminal:
    def __init__(self, attempt):
        self.id, self.attempt = attempt.id, attempt

    def send(self, **message):
        run = apply(self.attempt, **message).command
        self.output = "".join(chunk["text"] for chunk in run.entry.output if chunk["stream"] == "stdout")
        self.last_run, self.view = run, run.frames[-1].view
        return self

    def type(self, *lines):
        for line in lines:
            self.send(type="line", text=line)
        return self

    def save(self, text, *, close=True, **more):
        return self.send(type="editor-save", text=text, close=close, editor_id=self.view.terminal().editor.id, **more)

    def change(self, old, new):
        assert old in self.view.terminal().editor.text
        return self.save(self.view.terminal().editor.text.replace(old, new))

    def upload(self, name, content, **more):
        return self.send(type="upload", name=name, content=b64encode(content), **more)

    def go_back(self, **message):
        command_id = uuid4().hex
        apply(self.attempt, id=command_id, **message)
        assert self.attempt.journal.filter(command_id=command_id).exists(), "there was nowhere to go"
        return self

    def undo(self):
        return self.go_back(type="undo")

    def wait(self, seconds):
        return self.send(type="skip", seconds=seconds)


class Author:
    def __init__(self, client, **origin):
        self.client = client
        response = client.post(SHELF, origin or {"action": "new", "title": "Three replicas", "language": "en"})
        assert response.status_code == 302, text_of(response)
        self.slug = response.url.split("/")[4]
        self.path = f"{SHELF}{self.slug}/"

    @property
    def exercise(self):
        return Exercise.objects.get(slug=self.slug)

    @property
    def files(self):
        return from_zip(self.client.get(f"{self.path}download/").content)[1]

    @property
    def spec(self):
        return spec_of(self.files)

    def get(self, page):
        return text_of(self.client.get(self.path + page, follow=True))

    def send(self, page, /, **fields):
        return self.client.post(self.path + page, {"revision": self.exercise.revision} | fields, follow=True)

    def post(self, page, /, **fields):
        response = self.send(page, **fields)
        assert response.status_code == 200
        return text_of(response)

    def terminal(self, stage="start"):
        self.get(f"{stage}/")
        return Terminal(Attempt.objects.get(slug=f"{self.slug}_{stage}"))

    def capture(self, stage="start"):
        return self.post(f"{stage}/", action="capture")

    def mend(self, stage, *commands):
        return self.post(f"{stage}/", action="mend", script="\r\n".join(commands))

    def write(self, name, text):
        return self.send(f"files/?name={name}", text=text).json()

    def publish(self, **fields):
        return self.post("publish/", **fields)

    def finish(self):
        """A small exercise, ready to be published."""
        self.mend("start", "kubectl create deployment web --image=nginx")
        self.mend("solution", "kubectl scale deployment web --replicas=3")
        self.post("text/", body="Run three replicas of `web`.")
        return self
