# shellcheck shell=bash disable=SC2034
# The packages that ./dev needs, from Debian, conda-forge and npm, and how it gets them.

BUILD_PACKAGES=(gcc libc6-dev make autoconf automake pkgconf git check libgit2-dev libjson-c-dev
    liblz4-dev libsqlite3-dev libstemmer-dev libuv1-dev libxxhash-dev)
TEST_PACKAGES=(python3-pytest python3-pytest-xdist python3-jsonschema strace)
FORMAT_PACKAGES=(clang-format black)
LINT_PACKAGES=("${FORMAT_PACKAGES[@]}" "${TEST_PACKAGES[@]}" clang-tidy shellcheck flake8 mypy
    lua-check)
FUZZ_PACKAGES=(python3 clang libclang-rt-dev llvm)
PACKAGING_PACKAGES=(dpkg-dev)
BENCH_PACKAGES=(python3 time clangd)
ESLINT_PACKAGE=eslint@9.39.5
TYPESCRIPT_PACKAGE=typescript@5.9.3

# The system's packages are for the system's Python, whichever comes first on the PATH.
export PYTHON=${PYTHON:-/usr/bin/python3}

# one_at_a_time LOCK COMMAND...: commands of ./dev may run side by side, but not where both write.
one_at_a_time() (
    flock 9
    "${@:2}" 9<&-
) 9<"$1"

# Installs those of the named packages that are missing. Without apt it names them, once.
need_packages() {
    local missing=() package as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "dev: no apt here; if a step fails, install your system's equivalents of: $*" >&2
        return
    fi
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "dev: installing ${missing[*]}"
    one_at_a_time /etc/apt "${as_root[@]}" apt-get update -qq
    one_at_a_time /etc/apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
} >&2

# Installs NAME=VERSION from conda-forge into a cache folder, and puts its program on the PATH.
# A second argument names the program, if that is not NAME.
need_conda_program() {
    local name=${2:-${1%%=*}} home=${XDG_CACHE_HOME:-$HOME/.cache}/codegraph-ls-dev/${1/=/-}
    if [ ! -x "$home/bin/$name" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "dev: $1 comes from conda-forge, which takes micromamba: install that, then try again"
            exit 1
        fi
        echo "dev: installing $1 into $home"
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge "$1"
    fi
    PATH=$home/bin:$PATH
} >&2

# Installs NAME@VERSION from npm into a cache folder, where require() and the PATH then find it.
need_npm_library() {
    local home=${XDG_CACHE_HOME:-$HOME/.cache}/codegraph-ls-dev/${1//\//-}
    if [ ! -f "$home/package-lock.json" ]; then
        command -v npm >/dev/null || need_packages npm
        echo "dev: installing $1 into $home"
        npm install --silent --ignore-scripts --prefix "$home" "$1"
    fi
    export NODE_PATH=$home/node_modules${NODE_PATH:+:$NODE_PATH}
    PATH=$home/node_modules/.bin:$PATH
} >&2

# Installs the dependencies of the npm package in FOLDER, as its lock file pins them.
need_npm_dependencies() {
    one_at_a_time "$1" install_npm_dependencies "$1"
}

install_npm_dependencies() {
    [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] && return
    command -v npm >/dev/null || need_packages npm
    echo "dev: installing the dependencies of $1"
    npm ci --silent --ignore-scripts --prefix "$1"
} >&2
