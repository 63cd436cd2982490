"""Turns a script into a flat list of steps, so that a position in it is one number.

Lists, conditions and loops become jumps. Whatever else there is stays text, which bashkit runs in one piece.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from tree_sitter import Node

from playground.host.bash import syntax
from playground.host.processes.state import Reach

SHELLS = ("sh", "bash", "ash", "dash")
WORDS = "_words"
"""The command that hands its expanded arguments back to us."""
_OURS = (*SHELLS, "wait", "trap", "exec", "timeout", "nohup", "setsid", "busybox", "env", ".", "source", "eval")
_COMPOUND = (
    "while_statement",
    "for_statement",
    "c_style_for_statement",
    "if_statement",
    "compound_statement",
    "subshell",
)
_MOST_STEPS = 5000
_DEEPEST = 40
_REDIRECTED_TO_FILE = re.compile(r">(?!&| ?/dev/(null|std))")
_ENDLESS = re.compile(r"(?:[({]\s*)?(?:while|until|for)\b.*\bsleep\b", re.DOTALL)
_LINE_FILTER = re.compile(r"(?:tee|[ef]?grep(?! -\w*[cqm])|tr|cut|cat|sed(?! -n)|awk(?!.*(?:END|NR))|while .*read)\b")
_PRINTS_NOTHING = re.compile(r"\w+=\S*$|\w+=[\"'$]|(?:sleep|cd|read|let|export|local|exit|set|shift|wait)\b|\(\(")
_TAKES_TIME = re.compile(r"\b(?:sleep|wait|trap|exec|tail|wget|curl|nc)\b|&\s*$", re.MULTILINE)
_PRINTING = {"echo", "printf", "date", "sleep", "hostname", "true", ":"}
_READING = _PRINTING | {"cat", "ls", "expr", "seq", "env", "printenv", "head", "grep", "wc", "cut", "tr", "awk", "sort"}
_READING |= {"test", "[", "let", "export", "whoami", "id", "pwd", "base64", "shuf", "false"}
_FILLS_DISK = re.compile(r"\bhead -c ?(\d+[MGmg]|\d{7})")
_LOCAL = _READING | {"touch", "rm", "mkdir", "cp", "mv", "tee", "sed"}


@dataclass
class ScriptStep:
    op: Literal["run", "call", "fork", "subshell", "jump", "if_ok", "if_failed", "not", "ok", "for", "next", "again"]
    text: str = ""
    target: int = 0
    is_test: bool = False
    """Its failure does not end a script under `set -e`."""
    endless: Reach = ""
    """Of `again`, in a loop with no way out."""
    line: int = 1
    is_simple: bool = False
    """One command, which can take the shell's place if it is the last."""
    words: str = ""
    """Of a simple command: the statement that expands its words."""
    name: str = ""
    redirects: str = ""
    """Of a simple command's output."""
    defines: tuple[str, str] | None = None
    """The name and the body of a function that takes time."""

    @property
    def may_start_script(self) -> bool:
        return bool(self.words) and (self.name in _OURS or bool(re.search(r"[/$]|\.sh$", self.name)))


@lru_cache(maxsize=256)
def compile_script(script: str) -> Sequence[ScriptStep]:
    # In this order, since tree-sitter can take seconds to recover from an error.
    if syntax.syntax_error(script) or (root := syntax.parse(script)).has_error:
        return [ScriptStep("run", script)]
    compiler = _Compiler(script.encode())
    compiler.block(root.children, _Context())
    return compiler.steps


@lru_cache(maxsize=1024)
def may_write(statement: str) -> bool:
    """Looking for changed files costs more than most statements do."""
    if _REDIRECTED_TO_FILE.search(statement) or syntax.syntax_error(statement):
        return True
    analysis = syntax.analyzer().analyze(f"{statement}\n")
    harmless = _READING | {"nslookup", "nc", "tail", WORDS}
    if not re.search(r"-[a-zA-Z]*[oO](?! ?-| ?/dev/null)|--output", statement):
        harmless |= {"curl", "wget"} if re.search("O ?-", statement) else {"curl"}
    return analysis.is_opaque or not set(analysis.command_names) <= harmless


@dataclass(frozen=True)
class _Context:
    is_test: bool = False
    redirects: str = ""
    """Those of the enclosing compound commands, as they apply to each command inside."""
    depth: int = 0
    pipe: str = ""
    """What an enclosing endless loop is piped into, which gets each command's output by itself."""

    def inner(self, *, is_test: bool = False, redirects: str = "") -> "_Context":
        return _Context(self.is_test or is_test, f"{self.redirects} {redirects}".strip(), self.depth + 1, self.pipe)


@dataclass
class _Compiler:
    source: bytes
    steps: list[ScriptStep] = field(default_factory=list)
    functions: dict[str, Node] = field(default_factory=dict)
    loops: list[dict[str, list[ScriptStep]]] = field(default_factory=list)
    """For each enclosing loop, the jumps of its `break`s and `continue`s."""
    line: int = 1

    def block(self, nodes: Sequence[Node], context: _Context) -> None:
        for node in nodes:
            if not node.is_named or node.type == "comment":
                continue
            if node.next_sibling and node.next_sibling.type == "&":
                self._add(ScriptStep("fork", _redirected(self._text(node), context)))
            else:
                self._statement(node, context.inner())

    def _statement(self, node: Node, context: _Context, tail: str = "") -> None:
        """`tail` holds the redirections that follow the node."""
        first, last = (node.children or [node])[0], (node.children or [node])[-1]
        self.line = node.start_point[0] + 1
        if context.depth > _DEEPEST or len(self.steps) > _MOST_STEPS:
            self._run(self._text(node) + tail, context)
        elif node.type == "redirected_statement" and first.type in ("list", "negated_command", *_COMPOUND):
            self._statement(first, context, self.source[first.end_byte : node.end_byte].decode() + tail)
        elif node.type == "list":
            self._statement(first, context.inner(is_test=True))
            skip = self._add(ScriptStep("if_failed" if node.children[1].type == "&&" else "if_ok"))
            self._statement(last, context.inner(), tail)
            self._land(skip)
        elif node.type == "negated_command":
            self._statement(last, context.inner(is_test=True), tail)
            self._add(ScriptStep("not"))
        elif tail and node.type in _COMPOUND and "<" not in tail:
            self._run(f":{tail}", context)
            self._statement(node, context.inner(redirects=re.sub(r">>?(?!&)", ">>", tail)))
        elif (
            node.type == "pipeline"
            and first.type.endswith("_statement")
            and _ENDLESS.match(self._text(first))
            and (pipe := self._line_filter(node, tail))
        ):
            self._statement(first, replace(context.inner(), pipe=pipe))
        elif tail or first.type == "((" or node.type == "redirected_statement":
            self._run(self._text(node) + tail, context)
            command = first if node.type == "redirected_statement" else node
            redirects = self.source[command.end_byte : node.end_byte].decode() + tail
            if command.type == "command" and not re.search("[<$`]", redirects):
                self._describe(command, f"{redirects} {context.redirects}".strip())
        else:
            self._plain(node, context)

    def _plain(self, node: Node, context: _Context) -> None:
        match node.type:
            case "compound_statement":
                self.block(node.children, context)
            case "subshell":
                inside = self.source[node.start_byte + 1 : node.end_byte - 1].decode()
                self._add(ScriptStep("subshell", _redirected(inside, context), is_test=context.is_test))
            case "if_statement":
                self._if(node, context)
            case "case_statement":
                self._case(node, context)
            case "while_statement":
                self._while(node, context)
            case "for_statement" if node.children[0].type == "for":
                self._for(node, context)
            case "c_style_for_statement":
                self._counting_for(node, context)
            case "command":
                self._command(node, context)
            case _:
                if node.type == "function_definition" and not re.search(r"\b(return|local)\b", self._text(node)):
                    self.functions[self._text(node.named_children[0])] = node.named_children[-1]
                self._run(self._text(node), context)
                if node.type == "function_definition" and _TAKES_TIME.search(self._text(node)):
                    self.steps[-1].defines = self._text(node.named_children[0]), self._text(node.named_children[-1])

    def _line_filter(self, pipeline: Node, tail: str) -> str:
        """The rest of the pipeline, if it may be given a few lines at a time. What it would empty is emptied now."""
        rest = self.source[pipeline.children[1].start_byte : pipeline.end_byte].decode() + tail
        if not all(_LINE_FILTER.match(self._text(it)) for it in pipeline.named_children[1:]):
            return ""
        self._run(f": {rest}", _Context(is_test=True))
        return re.sub(r"\btee (?!-a)", "tee -a ", re.sub(r"(?<= )>(?![>&])", ">>", rest))

    def _describe(self, command: Node, redirects: str) -> None:
        """Say more of the last step, which is this simple command."""
        word, step = command.child_by_field_name("name") or command, self.steps[-1]
        prefix = self.source[command.start_byte : word.start_byte].decode()
        step.is_simple, step.name, step.redirects = True, self._text(word), redirects
        step.words = f"{prefix}{WORDS} {self._text(command).removeprefix(prefix)}"

    def _command(self, node: Node, context: _Context) -> None:
        word, text = node.child_by_field_name("name") or node, self._text(node)
        name = self._text(word)
        if (leaving := re.fullmatch(r"(break|continue)(?:\s+([1-9]))?", text)) and self.loops:
            self._add(ScriptStep("ok"))
            self.loops[-min(int(leaving[2] or 1), len(self.loops))][leaving[1]].append(self._add(ScriptStep("jump")))
        elif text in self.functions:
            self._statement(self.functions[text], context.inner())
        elif (name in _OURS or re.search("[/$]", name)) and not context.redirects:
            prefix = self.source[node.start_byte : word.start_byte].decode()
            self._add(ScriptStep("call", f"{prefix}{WORDS} {text.removeprefix(prefix)}", is_test=context.is_test))
            self._describe(node, "")
        else:
            self._run(text, context)
            self._describe(node, context.redirects)

    def _if(self, node: Node, context: _Context) -> None:
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        ends = []
        for parts in ([child for child in node.children if child not in clauses], *(each.children for each in clauses)):
            then = next((at for at, part in enumerate(parts) if part.type == "then"), 0)
            self.block(parts[:then], context.inner(is_test=True))
            otherwise = [self._add(ScriptStep("if_failed"))] if then else []
            self.block(parts[then:], context)
            ends.append(self._add(ScriptStep("jump")))
            self._land(*otherwise)
        self._add(ScriptStep("ok"))
        self._land(*ends)

    def _case(self, node: Node, context: _Context) -> None:
        subject, ends = self._text(node.children[1]), []
        for item in (child for child in node.children if child.type == "case_item"):
            close = next(at for at, part in enumerate(item.children) if part.type == ")")
            patterns = self.source[item.start_byte : item.children[close].end_byte].decode()
            self._run(f"case {subject} in {patterns} :;; *) false;; esac", context.inner(is_test=True))
            otherwise = self._add(ScriptStep("if_failed"))
            self.block(item.children[close:], context)
            ends.append(self._add(ScriptStep("jump")))
            self._land(otherwise)
        self._add(ScriptStep("ok"))
        self._land(*ends)

    def _while(self, node: Node, context: _Context) -> None:
        start, is_while = len(self.steps), node.children[0].type == "while"
        test = self.source[node.children[0].end_byte : node.children[-1].start_byte].decode().strip("; \n\t")
        self.block(node.children[1:-1], context.inner(is_test=True))
        leave = self._add(ScriptStep("if_failed" if is_while else "if_ok"))
        always = r"true|:|\[ (1|true) \]|sleep [\d.]+" if is_while else "false"
        self._loop(node, context, start, leave, is_endless=bool(re.fullmatch(always, test)))
        self._add(ScriptStep("ok"))

    def _for(self, node: Node, context: _Context) -> None:
        words = " ".join(map(self._text, node.children_by_field_name("value"))) or '"$@"'
        self._add(ScriptStep("for", f"{WORDS} {words}", is_test=True))
        start = len(self.steps)
        self._loop(node, context, start, self._add(ScriptStep("next", self._text(node.children[1]))))

    def _counting_for(self, node: Node, context: _Context) -> None:
        header = self.source[node.children[1].end_byte : node.children[-1].start_byte].decode().rpartition("))")[0]
        first, test, update = (f"(({part.strip() or 1}))" for part in header.split(";", 2))
        testing = context.inner(is_test=True)
        self._run(first, testing)
        skip = self._add(ScriptStep("jump"))
        start = len(self.steps)
        self._run(update, testing)
        self._land(skip)
        self._run(test, testing)
        self._loop(node, context, start, self._add(ScriptStep("if_failed")), is_endless=test == "((1))")
        self._add(ScriptStep("ok"))

    def _loop(self, node: Node, context: _Context, start: int, leave: ScriptStep, *, is_endless: bool = False) -> None:
        self.loops.append({"break": [], "continue": []})
        self.block(node.children[-1].children, context)
        jumps, again = self.loops.pop(), ScriptStep("again", target=start)
        self._land(*jumps["continue"])
        self._add(again)
        self._land(leave, *jumps["break"])
        text = _redirected(self._text(node), context) + context.pipe
        if is_endless and not re.search(r"\b(break|exit|return|kill)\b", text):
            analysis = syntax.analyzer().analyze(text)
            names, writes = set(analysis.command_names), bool(_REDIRECTED_TO_FILE.search(text))
            if analysis.is_opaque or not names <= _LOCAL or "sleep" not in names or _FILLS_DISK.search(text):
                again.endless = "open"
            else:
                again.endless = (
                    "local" if writes or not names <= _READING else "printing" if names <= _PRINTING else "reading"
                )

    def _run(self, text: str, context: _Context) -> None:
        if context.pipe and not context.is_test and not _PRINTS_NOTHING.match(text):
            text = f"{{ {text}\n}} {context.pipe}"
        self._add(ScriptStep("run", _redirected(text, context), is_test=context.is_test))

    def _add(self, step: ScriptStep) -> ScriptStep:
        step.line = self.line
        self.steps.append(step)
        return step

    def _land(self, *jumps: ScriptStep) -> None:
        for jump in jumps:
            jump.target = len(self.steps)

    def _text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()


def _redirected(text: str, context: _Context) -> str:
    return f"{{ {text}\n}} {context.redirects}" if context.redirects else text
