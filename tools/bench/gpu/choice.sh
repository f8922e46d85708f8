# shellcheck shell=bash
# What a run measures, by LAB, WORKS and the file `works`. Paths are relative to the top folder.

refuse() {
  echo "error: $*" >&2
  exit 2
}

list_works() { grep -v '^#' tools/bench/gpu/works; }

# Sets `yours` to the lab whose code in labs/ is measured, if any. A handout has nothing else.
choose_lab() {
  local measured implied
  yours=""
  [[ -n ${LAB:-} || ! -d solutions ]] || return 0
  implied=$(list_works | FIRST=${WORKS:-} awk 'index(ENVIRON["FIRST"] " ", $1 " ") == 1 { print $2 }')
  tools/provide cuda-judge
  yours=$(build/bin/cuda-judge . labs "${LAB:-${implied:-04}}") || exit 2
  measured=$(list_works | awk '$2 && !seen[$2]++ { printf " %s", $2 }')
  [[ "$measured " == *" $yours "* ]] ||
    refuse "LAB=$LAB has no benchmark for your own code; these labs have one:$measured"
}

# Sets `works` to the names of the programs to run.
choose_works() {
  local known work
  known=$(list_works | awk -v lab="$yours" 'lab == "" || $2 == lab { printf " %s", $1 }')
  read -ra works <<<"${WORKS:-$known}"
  for work in "${works[@]}"; do
    [[ "$known " == *" $work "* ]] ||
      refuse "there is no benchmark '$work'${yours:+ for $yours}; WORKS takes:$known"
  done
}

# Exports TORCH, the folder of Python's PyTorch, if that can use the GPU.
find_torch() {
  TORCH=$(python3 -c 'import torch; assert torch.cuda.is_available(); print(torch.__path__[0])' 2>/dev/null) &&
    export TORCH
}

# Prints what the work $1 needs, as files of the build folder: its program, then its versions.
files_of() {
  local work lab versions version
  read -r work lab versions < <(list_works | grep -E "^$1( |$)")
  echo "$work"
  for version in $versions ${yours:+yours}; do
    case $version in
      torch) [[ -n ${with_torch:-} ]] ;;
      starter | yours) ;;
      *) [[ -d solutions ]] ;;
    esac || continue
    echo "$lab/$version.so"
  done
}
