#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
umask 022 # students' code runs as other users, who must be able to read Python
root=${AUTOGRADER_ROOT:-/autograder}
runtime=$root/runtime

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip
fi

# The image's own Python may be too old. uv fetches the instructor's version if it is not there.
python3 -m pip install --quiet --upgrade --target "$runtime/uv" uv
export UV_PYTHON_INSTALL_DIR=$runtime/python UV_NO_CACHE=1
"$runtime/uv/bin/uv" venv --clear --python "$(<"$root/source/python-version")" "$runtime/venv"
# Students' code cannot store bytecode, so compiling its imports would use up its time limits.
"$runtime/uv/bin/uv" pip install --compile-bytecode --python "$runtime/venv/bin/python" \
    --requirement "$root/source/requirements.txt"

# An image that cannot grade fails now, and not when the first student submits.
bash "$root/source/run_autograder" --rehearse
