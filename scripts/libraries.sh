# shellcheck shell=bash disable=SC2154
# Gathers clbench's libraries for a system other than this Debian 12, for scripts/package and
# scripts/cross-macos. The caller sets `work` and `prefix`, and defines `configure SOURCE BUILD [FLAG...]`.

# The Debian packages of which the build needs only headers.
header_packages=(libcli11-dev libkainjow-mustache-dev libkissfft-dev libutfcpp-dev nlohmann-json3-dev
  libtomlplusplus-dev opencl-c-headers opencl-clhpp-headers)

# from_conda PREFIX PACKAGE...
from_conda() {
  [[ -d $1 ]] || micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# fetch_source [APT-FLAG...] PACKAGE: puts a source package of Debian's in $work/sources. It needs no
# root, and leaves the system's lists of packages alone.
fetch_source() {
  local sources=$work/sources package=${*: -1}
  [[ ! -f $sources/$package.done ]] || return 0
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$sources/parts"
    -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources" -o APT::Sandbox::User=root)
  if ! compgen -G "$sources/lists/*Sources*" >/dev/null; then
    mkdir -p "$sources/"{lists/partial,parts}
    sed 's/^Types: deb$/Types: deb-src/; /^$/q' /etc/apt/sources.list.d/debian.sources \
      >"$sources/parts/debian.sources" 2>/dev/null ||
      sed -n '/security/!s/^deb /deb-src /p' /etc/apt/sources.list >"$sources/parts/debian.list"
    "${apt[@]}" update
  fi
  (cd "$sources" && "${apt[@]}" source "$@" >/dev/null)
  touch "$sources/$package.done"
}

# build_quietly BUILD TARGET...
build_quietly() {
  cmake --build "$1" --target "${@:2}" >"$1/log" || { cat "$1/log" >&2 && exit 1; }
}

# from_source PACKAGE FOLDER-IN-IT [FLAG...]: installs a static library in the prefix.
from_source() {
  local build=$prefix/builds/$1
  [[ ! -f $build/install_manifest.txt ]] || return 0
  fetch_source "$1"
  configure "$(echo "$work/sources/$1"-*/)$2" "$build" -DBUILD_SHARED_LIBS=OFF "${@:3}"
  build_quietly "$build" install
}

# These libraries are in C++, so they must be built with the same runtime as clbench.
build_cxx_libraries() {
  from_source benchmark . -DBENCHMARK_ENABLE_{TESTING,WERROR}=OFF -DGIT_VERSION=0.0.0 \
    -DHAVE_{STD_REGEX,STEADY_CLOCK}=ON -DHAVE_{{GNU_,}POSIX_REGEX,THREAD_SAFETY_ATTRIBUTES}=OFF
  from_source fmtlib . -DFMT_{TEST,DOC}=OFF
  from_source pugixml .
  from_source sqlitecpp . -DSQLITECPP_{INTERNAL_SQLITE,RUN_CPPLINT,RUN_CPPCHECK,USE_STACK_PROTECTION}=OFF
}

# describe_headers PACKAGE TARGET VERSION: what find_package needs of a library with nothing to link.
describe_headers() {
  mkdir -p "$prefix/lib/cmake/$1"
  printf 'add_library(%s INTERFACE IMPORTED)\ninclude_directories(SYSTEM "%s")\n' "$2" "$prefix/include" \
    >"$prefix/lib/cmake/$1/$1Config.cmake"
  printf 'set(PACKAGE_VERSION %s)\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n' "$3" \
    >"$prefix/lib/cmake/$1/$1ConfigVersion.cmake"
}

copy_headers() {
  dpkg -L "${header_packages[@]}" |
    sed -nE '\,^/usr/(include|share/cmake|lib/cmake)/,s,^/usr/,,p' |
    tar -C /usr --no-recursion -cT - | tar -C "$prefix" -x
  ln -sfn /usr/include/boost "$prefix/include/boost"
  describe_headers Boost Boost::headers 1.81.0
  describe_headers tomlplusplus tomlplusplus::tomlplusplus 3.3.0
}
