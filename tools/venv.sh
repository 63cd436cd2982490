#!/bin/sh
# Makes .venv unless a working one is there. The argument is the Python to use; if it is empty, one is looked for.
set -eu

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

is_new_enough() {
  "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# Its scripts hold their own path, so they break when the folder is moved.
has_moved() {
  [ -f .venv/made-in ] && [ "$(cat .venv/made-in)" != "$(pwd -P)" ]
}

if is_new_enough .venv/bin/python && .venv/bin/python -c 'import pip' 2>/dev/null && ! has_moved; then
  exit 0
fi

python=${1:-}
if [ -z "$python" ]; then
  python=python3
  for name in python3 python3.13 python3.12 python3.11; do
    if is_new_enough "$name"; then
      python=$name
      break
    fi
  done
fi

if ! is_new_enough "$python"; then
  found=$("$python" --version 2>&1) || found="missing"
  fail "kube-playground needs Python 3.11 or later, but $python is $found." \
    "Install a newer Python and run make again. To choose one: make run PYTHON=/path/to/python3.11"
fi

if ! "$python" -c 'import ensurepip, venv' 2>/dev/null; then
  version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  fail "$python lacks the modules venv and ensurepip, which set up .venv." \
    "On Debian or Ubuntu, run: sudo apt install python$version-venv" \
    "Then run make again."
fi

echo "Setting up .venv with $("$python" --version)"
"$python" -m venv --clear .venv
pwd -P >.venv/made-in
