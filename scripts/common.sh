# shellcheck shell=bash
# What the scripts share: where things are, and how missing packages get installed.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=$(readlink -m "${HUBBLE_BUILD_DIR:-$root/build}")
venv=$build/venv

say() { printf '%s: %s\n' "$(basename "$0")" "$*" >&2; }

has() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the calling script, if its first argument asks for help.
offer_help() {
  case ${1:-} in
    -h | --help) sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" && exit ;;
  esac
}

# One job a core, and at most one for each 1.5 GB of free memory.
job_count() {
  local cores fit
  cores=$(env -u OMP_NUM_THREADS nproc)
  fit=$(awk '/^MemAvailable/ { print int($2 / 1500000) }' /proc/meminfo)
  echo "${HUBBLE_JOBS:-$((fit < 1 ? 1 : fit < cores ? fit : cores))}"
}

# Whether the user has chosen where the libraries come from: a conda environment other than base, or loaded modules.
libraries_are_provided() {
  [[ ${CONDA_DEFAULT_ENV:-base} != base || -n ${LOADEDMODULES:-} ]]
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif has sudo && [[ -t 0 ]]; then
    sudo "$@"
  else
    has sudo && sudo --non-interactive "$@"
  fi
}

# Installs those of the named Debian packages that are missing. Where it cannot, it says so and goes on: CMake then
# names what it really lacks.
install_packages() {
  [[ ${HUBBLE_INSTALL:-yes} != no ]] && ! libraries_are_provided && has apt-get || return 0
  local package missing=() offered=()
  for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      grep -qsx -- "$package" "$build/packages-not-offered" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing ${missing[*]}"
  if ! as_root true; then
    say "cannot install packages without root; going on with what is here (docs/install.md has other ways)"
    return 0
  fi
  local updated=yes
  as_root apt-get update -qq >&2 || updated=no
  mkdir -p "$build"
  for package in "${missing[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") == *"Candidate: "[0-9]* ]]; then
      offered+=("$package")
    else
      say "this system offers no $package; going on without it"
      [[ $updated == no ]] || echo "$package" >>"$build/packages-not-offered"
    fi
  done
  ((${#offered[@]})) || return 0
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
    "${offered[@]}" >&2 || say "apt-get failed; going on with what is here"
}

# The packages of the named sections of scripts/packages.txt.
install_sections() {
  local section packages
  read -r -d '' -a packages < <(for section; do
    sed -n "/^\[$section\]/,/^$/{/^\[/d;s/#.*//;p}" "$root/scripts/packages.txt"
  done) || true
  install_packages "${packages[@]}"
}

# Installs a requirements file into the Python environment $venv, and puts that first on the PATH.
use_python_packages() {
  local stamp
  stamp=$venv/$(basename "$1")
  if [[ ${HUBBLE_INSTALL:-yes} != no ]] && ! cmp -s "$1" "$stamp"; then
    say "installing the Python packages of ${1#"$root"/} into $venv"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1" >&2
    cp "$1" "$stamp"
  fi
  [[ ! -d $venv ]] || export PATH=$venv/bin:$PATH
}

# Runs CMake with these options. With none, it leaves a configured build as it is.
configure() {
  has cmake || { say "cmake is missing; docs/install.md lists what the build needs" && exit 1; }
  local options=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    options+=(-DHUBBLE_TESTS=OFF)
    ! has ninja || options+=(-G Ninja)
  fi
  if (($#)) || [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    cmake -S "$root" -B "$build" "${options[@]}" "$@" >&2
  fi
}

# The same, for the Python on the PATH. CMake would keep the headers that it found for an earlier one.
configure_for_python() {
  local python
  python=$(command -v python3)
  grep -qs "^HUBBLE_PYTHON:[A-Z]*=$python$" "$build/CMakeCache.txt" ||
    set -- -U '_Python_*' -U nanobind_DIR -DHUBBLE_PYTHON="$python" "$@"
  configure "$@"
}

compile() { cmake --build "$build" --parallel "$(job_count)" --target "$@" >&2; }

install_test_tools() {
  local sections=(build run python test)
  # Ubuntu ships Chromium only as a snap; the browser's tests are skipped where it is absent.
  grep -qsx ID=ubuntu /etc/os-release || sections+=(browser-test)
  install_sections "${sections[@]}"
  if ! libraries_are_provided || ! python3 -c 'import nanobind, numpy, pytest' 2>/dev/null; then
    use_python_packages "$root/tests/requirements.txt"
    use_python_packages "$root/scripts/wheel-requirements.txt"
  fi
}

install_lint_tools() {
  install_sections lint
  use_python_packages "$root/scripts/lint-requirements.txt"
}
