# shellcheck shell=bash disable=SC2154 # tools/run/from-make sets root, program, subject and scratch
# Carries out `make profile`, for the command `program` that builds and runs what was asked for.

readonly shipped_cards=$root/tools/profile/cards own_cards=$root/.cuda-labs/cards

# Sets `card` to the file that CARD names: a calibrated card's name, or a path.
find_card() {
  local wanted=${CARD:-h100} file known=()
  for card in "$own_cards/${wanted,,}.json" "$shipped_cards/${wanted,,}.json" "$wanted"; do
    if [[ -f $card ]]; then
      card=$(realpath -- "$card")
      return
    fi
  done
  for file in "$shipped_cards"/*.json "$own_cards"/*.json; do
    if [[ -f $file ]]; then known+=("$(basename -- "$file" .json)"); fi
  done
  fail "there is no card '$wanted'; CARD takes: ${known[*]}. With a GPU, make calibrate adds yours"
}

# Sets `constants` to those of `card`.
provide_profiler() {
  "$root/tools/provide" cuda-profile cuda-sim-meter || fail "the profiler could not be built"
  constants=$("$root/build/bin/cuda-profile" constants "$card") || exit
}

# Runs the program on the simulator, measured for `card`, into $scratch/report.
measure_program() {
  DEVICE=cpu CUDA_SIM_CARD=$constants CUDA_SIM_REPORT=$scratch/report \
    CUDA_LABS_PROFILER=$root/build/bin/cuda-profile "${program[@]}"
}

# Runs it once more on the GPU, with each launch timed into $scratch/times.
time_program() {
  local library
  echo "Timing the launches on the GPU ($CUDA_LABS_GPU_NOTE)." >&2
  library=$(make -s -C "$root/tools/profile/gpu" launch-times) &&
    DEVICE=gpu PROFILE=0 CUDA_LABS_LAUNCH_TIMER=$library CUDA_LABS_LAUNCH_TIMES=$scratch/times \
      "${program[@]}" </dev/null &>/dev/null
}

# A lab's Makefile has no place for flags, and must not keep what was built with them.
build_lab_with_flags() {
  export NVCC_APPEND_FLAGS+=" $NVCCFLAGS"
  make -s -C "$subject" clean >&2
  trap 'rm -rf -- "$scratch"; make -s -C "$subject" clean >&2' EXIT
}

profile_program() {
  local format=${FORMAT:-text} status=0 sampled=0 last
  [[ $format == text || $format == json ]] || fail "FORMAT must be text or json, not '$format'"
  [[ ${SAMPLE:-1} == [01] ]] || fail "SAMPLE must be 0 or 1, not '$SAMPLE'"
  [[ ${DEVICE:-auto} == @(auto|gpu|cpu) ]] || fail "DEVICE must be auto, gpu or cpu, not '$DEVICE'"
  [[ ${DEVICE:-} != gpu || -n $CUDA_LABS_GPU ]] || fail "DEVICE=gpu, but $CUDA_LABS_GPU_NOTE"
  if [[ ${SAMPLE:-1} == 0 ]]; then export CUDA_SIM_WHOLE=1; fi
  find_card
  provide_profiler
  if [[ -z ${FILE:-} && -n ${NVCCFLAGS:-} ]]; then build_lab_with_flags; fi
  if [[ $format == json ]]; then measure_program >&2; else measure_program; fi || status=$?
  # A program that does not build has said why.
  [[ -s $scratch/report ]] || ((status == 0)) || exit "$status"
  touch -- "$scratch/report"
  if [[ -n $CUDA_LABS_GPU && ${DEVICE:-} != cpu ]] && ! time_program; then
    echo "On the GPU the program failed, so later launches have no measured time." >&2
  fi

  last=$(printf '%s\0' "$card" "$subject" | sha256sum)
  "$root/build/bin/cuda-profile" "$format" "$card" "$scratch/report" "$scratch/times" \
    "${CUDA_LABS_CACHE:-$root/build}/profiles/${last:0:24}.json" || sampled=$?
  # A program that checks its results is bound to fail once blocks are left out.
  ((sampled == 1)) || exit $((sampled == 0 ? status : sampled))
}

# Gives the picture $1 its roofline and timeline, from a second run that nobody sees.
add_profile_to() {
  local place='^ *<script type="application.json" id="profile">null<.script>$'
  # The simulator that CUDA_SIM names may be one whose page has no such place.
  grep -q "$place" -- "$1" || return 0
  provide_profiler
  measure_program </dev/null &>/dev/null || true
  "$root/build/bin/cuda-profile" json "$card" "$scratch/report" >"$scratch/profile" || (($? == 1))
  # No text of the user's may end the script element.
  sed 's|<|\\u003c|g; s|^|<script type="application/json" id="profile">|; s|$|</script>|' \
    -i "$scratch/profile"
  sed -i -e "/$place/{r /dev/stdin" -e 'd}' "$1" <"$scratch/profile"
}
