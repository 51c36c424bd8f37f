# Sourced by scripts/start and scripts/test, with $root set. `install_environment run|dev` fills $root/.venv from
# requirements/run.txt or dev.txt, and does nothing if nothing has changed since the last time.

venv="$root/.venv"

fail() {
    echo "Error: $*" >&2
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        is_recent "$candidate" && echo "$candidate" && return
    done
    fail "labelapp needs Python 3.11 or newer. Install one, or set PYTHON to its path."
}

ensure_venv() {
    # Programs in an environment name it by its path, so one that was moved or copied is no use.
    is_recent "$venv/bin/python" && grep -qF "$venv" "$venv/bin/activate" && return
    python=$(find_python)
    echo "Making a Python environment in $venv" >&2
    "$python" -m venv --clear --without-pip "$venv"
}

ensure_pip() {
    "$venv/bin/python" -c 'import pip' 2>/dev/null && return
    "$venv/bin/python" -m ensurepip >/dev/null 2>&1 && return
    # Debian and Ubuntu leave ensurepip out of their Python.
    "$(find_python)" -m pip --python "$venv/bin/python" install --quiet pip && return
    fail "This Python cannot put pip into $venv. On Debian or Ubuntu, install python3-venv."
}

install_packages() {
    ensure_pip
    # uv is several times faster; pip is the one that knows of a mirror in pip.conf.
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --constraint requirements/build.txt uv
    # Where Python may not save what it compiles, every start would take three times as long.
    "$venv/bin/uv" pip install --quiet --python "$venv/bin/python" ${PYTHONDONTWRITEBYTECODE:+--compile-bytecode} \
        --build-constraint requirements/build.txt --reinstall-package labelapp "$@" ||
        "$venv/bin/python" -m pip install --disable-pip-version-check "$@" >&2
}

install_environment() (
    cd "$root"
    ensure_venv
    wanted=$(cat pyproject.toml requirements/*.txt package-lock.json hatch_build.py | cksum)
    stamp="$venv/installed-$1"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || [ ! -d static/vendor/katex ] || [ ! -d node_modules ]; then
        echo "Installing labelapp and the packages of requirements/$1.txt" >&2
        install_packages --requirement "requirements/$1.txt" --editable .
        echo "$wanted" >"$stamp"
        # The packages for development include the others.
        echo "$wanted" >"$venv/installed-run"
    fi
    [ -z "${PYTHONDONTWRITEBYTECODE:-}" ] || "$venv/bin/python" -m compileall -q annotation labelapp
)
