# shellcheck shell=bash disable=SC2034 # env.sh exports the results
# Finds nvcc and a g++ that works with it. Sourced by env.sh and by the set-up. It installs and
# compiles nothing: the set-up tries each pair on a kernel, and this file reads what came of it.
# Each find_* function sets its variables and returns 0, or sets `toolkit_problem` and returns 1.

toolkit_problem=""

# Sets `candidates` to every program on PATH with one of the names $@, leaving out the course's
# stand-ins. One that has several names or places, such as /bin and /usr/bin, comes once.
find_programs() {
  local program known
  candidates=()
  while IFS= read -r program; do
    for known in "${candidates[@]}"; do
      if [[ $program -ef $known ]]; then continue 2; fi
    done
    if [[ $program != */stand-ins/* ]]; then candidates+=("$program"); fi
  done < <(type -aP "$@")
}

# Sets CUDA_HOME, CUDA_INCLUDE and CUDA_LIB if the folder $1 holds a toolkit in the layout of
# NVIDIA's installer, of conda-forge or of Debian.
find_toolkit_folders() {
  local include lib
  for include in "$1/include" "$1"/targets/*-linux/include; do
    [[ -f $include/cuda_runtime_api.h ]] || continue
    for lib in "${include%/include}"/{lib64,lib,"lib/$HOSTTYPE-linux-gnu"}; do
      if [[ -e $lib/libcudart.so ]]; then
        CUDA_HOME=$1 CUDA_INCLUDE=$include CUDA_LIB=$lib
        return 0
      fi
    done
  done
  return 1
}

# Sets CUDA_LABS_NVCC, CUDA_VERSION and the toolkit's folders if the nvcc $1 can build the labs.
try_nvcc() {
  local nvcc=$1 home version
  home=$(readlink -f -- "$nvcc")
  if ! find_toolkit_folders "${home%/bin/nvcc}"; then
    # A wrapper script: with -v, nvcc itself says where it lives.
    home=$("$nvcc" -v no-input 2>&1 | sed -n 's/^#\$ _HERE_=//p') || true
    if ! find_toolkit_folders "${home%/bin}"; then
      toolkit_problem="$nvcc comes without the CUDA runtime (cuda_runtime_api.h and libcudart.so)"
      return 1
    fi
  fi
  version=$(sed -n '/^#define CUDART_VERSION/{s/[^0-9]//g;p;q}' "$CUDA_INCLUDE/cuda_runtime_api.h")
  CUDA_VERSION=$((version / 1000)).$((version % 1000 / 10))
  if ((version < 12000)); then
    toolkit_problem="$nvcc is CUDA $CUDA_VERSION, and the course needs CUDA 12.0 or newer"
    return 1
  fi
  CUDA_LABS_NVCC=$nvcc
}

# Takes the toolkit that TOOLKIT names (a version under .toolchain/, or a folder), else the first
# usable one on the machine. If a command "$@" is given, it must succeed with that toolkit.
find_nvcc() {
  local nvcc candidates=() refusal=""
  case ${TOOLKIT:-} in
    "")
      toolkit_problem="no CUDA compiler (nvcc) was found"
      find_programs nvcc
      candidates=("${CUDA_LABS_NVCC:-}" "${candidates[@]}" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"
        "$CUDA_LABS_TOOLCHAIN/cuda/bin/nvcc")
      ;;
    /*)
      toolkit_problem="TOOLKIT=$TOOLKIT holds no bin/nvcc"
      candidates=("${TOOLKIT%/}/bin/nvcc")
      ;;
    *)
      toolkit_problem="CUDA $TOOLKIT is not installed in $CUDA_LABS_TOOLCHAIN"
      candidates=("$CUDA_LABS_TOOLCHAIN/cuda-$TOOLKIT/bin/nvcc")
      ;;
  esac
  for nvcc in "${candidates[@]}"; do
    [[ -x $nvcc && ! -e ${nvcc%/bin/nvcc}.unfinished ]] || continue
    try_nvcc "$nvcc" || continue
    if "${@:-true}"; then return 0; fi
    refusal=$toolkit_problem
  done
  toolkit_problem=${refusal:-$toolkit_problem}
  return 1
}

# Sets `glibc` to N if the system's C headers are those of glibc 2.N, and to 0 if it has none.
find_glibc() {
  local header=""
  if [[ -r /usr/include/features.h ]]; then header=$(</usr/include/features.h); fi
  glibc=0
  if [[ $header =~ define[[:blank:]]+__GLIBC_MINOR__[[:blank:]]+([0-9]+) ]]; then
    glibc=${BASH_REMATCH[1]}
  fi
}

# Sets `pair` to all that the trial of CUDA_LABS_NVCC with the g++ $1 depends on, and `verdict` to
# its outcome: "works", the error, or nothing if it has not been made.
recall_trial() {
  local line glibc
  find_glibc
  pair="$CUDA_LABS_NVCC, $1, $CUDA_LABS_COMPILERS, glibc 2.$glibc" verdict=""
  # A sandbox may close the file, whatever its mode says. There the pair is chosen already.
  while IFS= read -r line; do
    if [[ $line == "$pair: "* ]]; then verdict=${line#"$pair: "}; fi
  done 2>/dev/null <"$CUDA_LABS_TOOLCHAIN/trials" || true
}

# Sets CUDA_LABS_CXX to a g++ that is new enough for the tools' C++20 and has not failed with nvcc:
# HOST_CXX if it is given, else the first such one on the machine. The command $1, if given, makes
# the trial of a pair that has had none. CUDA_LABS_COMPILERS names both compilers, for the keys of
# all that is kept between runs.
find_host_compiler() {
  local oldest=11 newest compiler version pair verdict candidates=()
  newest=$(sed -n '/^#if __GNUC__ > /{s/^[^0-9]*\([0-9]*\).*/\1/p;q}' \
    "$CUDA_INCLUDE/crt/host_config.h" 2>/dev/null) || true
  newest=${newest:-99}
  if [[ -n ${HOST_CXX:-} ]]; then
    toolkit_problem="HOST_CXX=$HOST_CXX is not a program"
    find_programs "$HOST_CXX"
  else
    toolkit_problem="no C++ compiler (g++) was found"
    find_programs g++ g++-{16,15,14,13,12,11}
    candidates=("${CUDA_LABS_CXX:-}" "${candidates[@]}" "$CUDA_LABS_TOOLCHAIN/host/bin/g++")
  fi
  for compiler in "${candidates[@]}"; do
    [[ -x $compiler && ! -e ${compiler%/bin/g++}.unfinished ]] || continue
    version=$("$compiler" -dumpfullversion -dumpversion 2>/dev/null) || continue
    CUDA_LABS_COMPILERS="CUDA $CUDA_VERSION, g++ $version"
    version=${version%%[!0-9]*}
    if ((version < oldest || version > newest)); then
      toolkit_problem="$compiler is version $version; with CUDA $CUDA_VERSION the course needs"
      toolkit_problem+=" g++ $oldest to $newest"
      continue
    fi
    recall_trial "$compiler"
    if [[ -z $verdict && -n ${1:-} ]]; then "$1" "$compiler"; fi
    if [[ ${verdict:-works} == works ]]; then
      CUDA_LABS_CXX=$compiler
      return 0
    fi
    toolkit_problem="CUDA $CUDA_VERSION cannot build a kernel with $compiler ($verdict)"
  done
  return 1
}

# Finds both compilers, passing over a toolkit with which no g++ works. $1 is as above.
# shellcheck disable=SC2120 # only the set-up gives one
find_compilers() { find_nvcc find_host_compiler "$@"; }

# Prints the path of the ptxas that goes with the nvcc found, or fails.
ptxas_path() { PATH=$CUDA_HOME/bin:${CUDA_LABS_NVCC%/*}:$PATH type -P ptxas; }

# Sets CUDA_LABS_TOOLCHAIN, the folder of installed packages, for the checkout $1.
find_toolchain() {
  CUDA_LABS_TOOLCHAIN=$(readlink -m -- "${CUDA_LABS_TOOLCHAIN:-$1/.toolchain}")
}
