# The steps that platforms/arm and platforms/windows share. Each sets `site_packages` for them.
set -euo pipefail
cd "$(dirname "$0")/.."

python_version=3.12
work=$(realpath -m "${AUROCS_PLATFORMS_DIR:-build/platforms}")
tools=$work/tools
platform=$(basename "$0")
prefix=$work/$platform/python$python_version
python=$prefix/bin/emulated-python # a script that starts the platform's Python

step() { printf '\n== %s: %s (at %d s)\n' "$platform" "$1" "$SECONDS"; }

# install_debian_packages NAME...: needs root only if one is missing.
install_debian_packages() {
  set -- cmake ninja-build rsync "$@"
  if [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  fi
}

# install_tools NAME...: Python packages that run on this machine, beside those that build aurocs.
install_tools() {
  [[ -x $tools/bin/uv ]] || { "${PYTHON:-python3}" -m venv "$tools" && "$tools/bin/pip" install --quiet uv; }
  "$tools/bin/python" -c "
import tomllib
print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')" |
    "$tools/bin/uv" pip install --quiet --python "$tools" --requirements - "$@"
}

# install_python CONDA_PLATFORM WHEEL_PLATFORM: with the dependencies and the tests' packages.
install_python() {
  if [[ ! -e $prefix/.complete ]]; then
    # micromamba would lay out pip for this machine, not for that one, so pip comes with the wheels.
    MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY=false micromamba create --quiet --yes --prefix "$prefix" \
      --override-channels --channel conda-forge --platform "$1" "python=$python_version"
    touch "$prefix/.complete"
  fi
  "$tools/bin/uv" pip install --quiet --python "$tools" --target "$site_packages" --only-binary :all: \
    --python-platform "$2" --python-version "$python_version" --requirements pyproject.toml --group test pip
}

# write_script PATH: from standard input.
write_script() { { echo '#!/usr/bin/env bash' && cat; } | install -D /dev/stdin "$1"; }

# build_kernel CMAKE_ARGUMENTS...: from a copy in which only changed files are newer, so that clones can share a build.
build_kernel() {
  rsync --recursive --checksum --delete CMakeLists.txt native "$work/$platform/source"
  cmake -S "$work/$platform/source" -B "$work/$platform/build" -G Ninja --log-level WARNING \
    -D CMAKE_BUILD_TYPE=Release -D Python_EXECUTABLE="$python" \
    -D nanobind_DIR="$("$tools/bin/python" -m nanobind --cmake_dir)" "$@"
  cmake --build "$work/$platform/build" --parallel "$(nproc)"
}

install_aurocs() {
  "$tools/bin/uv" build --quiet --python "$tools" --wheel --no-build-isolation --config-setting wheel.cmake=false \
    --clear --out-dir "$work/$platform/wheel"
  # The platform's own pip, since that is what makes the `aurocs` command.
  "$python" -m pip install --quiet --no-index --no-deps --no-compile --force-reinstall \
    --no-warn-script-location --root-user-action ignore "$work/$platform"/wheel/*.whl
  cmake --install "$work/$platform/build" --prefix "$site_packages"
  "$python" -m aurocs --version | grep "(native kernel)"
}

run_tests() {
  AUROCS_REQUIRE_ALL=1 "$python" -m pytest -q -p no:cacheprovider -m "not slow" "$@"
}
