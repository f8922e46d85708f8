# shellcheck shell=bash disable=SC2154 # Bats's run sets status and output.
# The bodies of the tests that `generate` writes for the lab $LAB. All sources come from solutions/,
# so a student's work in labs/ changes nothing; only the lab's README is read there.
# CONTRIBUTING.md states these rules for authors.

ROOT=$(cd -- "${BASH_SOURCE[0]%/*}/../.." && pwd)
SOLUTION=$ROOT/solutions/$LAB
README=$ROOT/labs/$LAB/README.md
# shellcheck source=excerpts.bash
source "$ROOT/tests/course/excerpts.bash"

setup_file() {
  # shellcheck source=../../common/env.sh
  source "$ROOT/common/env.sh"
  unset MAKEFLAGS MFLAGS MAKELEVEL ARGS PROFILE LAB_DIR SANDBOX
  "$ROOT/tests/harness/prepare" "$LAB"
  export HARNESS_PREPARED=1 LC_ALL=C CUDA_SIM=$ROOT/build/sim/$CUDA_VERSION/cuda-sim
}

fail() {
  printf '%s\n' "$@"
  return 1
}

# Runs the lab's Bats file on the folder $1. The verdict stays in the folder $2. All tests
# of a file build in one place, so that a file which no step changed is compiled once.
judge_folder() {
  # shellcheck disable=SC2016 # The inner bash expands it.
  LAB_DIR=$1 WORK_DIR=$BATS_FILE_TMPDIR/work VERDICT_DIR=$2/verdict \
    bash -c 'unset "${!BATS_@}"; exec "$@"' bash "$BATS_ROOT/bin/bats" --tap \
    "$ROOT/tests/$LAB.bats" 3>&- || true
}

# Asserts of the verdict in the folder $1 that the steps from $2 to $3 have the status $4.
assert_steps() {
  local step actual
  for ((step = $2; step <= $3; step++)); do
    actual=$(<"$1/verdict/$step.status")
    [[ $actual == "$4" ]] || fail "step $step: expected $4, got $actual"
  done
}

require_readme() { [[ -f $README ]] || skip "labs/$LAB/README.md has been removed"; }

steps() { "$ROOT/build/bin/cuda-judge" "$ROOT" steps "$LAB"; }
count_steps() { steps | wc -l; }

# Puts the real main.cpp of the folder $1 back into the check's tree, and goes there. The
# other objects were built from the very same sources, so make reuses them.
enter_with_real_main() {
  cd -- "$BATS_FILE_TMPDIR/work/tree/labs/$LAB" || return
  cmp -s -- "$1/main.cpp" main.cpp || cp -- "$1/main.cpp" main.cpp
}

check_parts() {
  local step hints listed
  listed=$(steps)
  require_readme
  while IFS=$'\t' read -r step hints _; do
    grep -q "^## Step $step: " "$README" || fail "the README has no section for step $step"
    [[ $hints == "hints: question idea diff" ]] ||
      fail "step $step needs a Question and an Idea in hints.md, and a reason above its patch's diff"
  done <<<"$listed"
  run grep -c '^## Step [0-9]' "$README"
  [ "$output" -eq "$(count_steps)" ]
}

check_stage() {
  local fixed=$1 next=$(($1 + 1)) here=$BATS_TEST_TMPDIR
  "$ROOT/tests/harness/stage" "$LAB" "$fixed" "$here/source"
  SEED=1 judge_folder "$here/source" "$here"
  assert_steps "$here" 1 "$fixed" pass
  assert_steps "$here" "$next" "$next" fail
  assert_steps "$here" $((next + 1)) "$(count_steps)" blocked
  require_readme
  enter_with_real_main "$here/source"
  assert_documented_output "$next" "$here"
}

check_solution_steps() {
  local on_gpu=$CUDA_LABS_GPU
  case ${DEVICE:-auto} in
    cpu) on_gpu= ;;
    gpu) [[ -n $on_gpu ]] || fail "DEVICE=gpu, but $CUDA_LABS_GPU_NOTE" ;;
  esac
  ALSO_ON_GPU=$on_gpu judge_folder "$SOLUTION" "$BATS_FILE_TMPDIR"
  assert_steps "$BATS_FILE_TMPDIR" 1 "$(count_steps)" pass
}

# Builds the solution's own program, and goes to its folder.
enter_solution() {
  [[ -d $BATS_FILE_TMPDIR/verdict ]] || judge_folder "$SOLUTION" "$BATS_FILE_TMPDIR"
  enter_with_real_main "$SOLUTION"
  make
}

check_solution_runs() {
  local expected size
  expected=$(<"$ROOT/tests/harness/$LAB/expected-output")
  enter_solution
  run make run
  [ "$status" -eq 0 ]
  [[ -n $expected && $'\n'$output$'\n' == *$'\n'"$expected"$'\n'* ]] ||
    fail "no line of the output is: $expected"
  for size in 1 1000; do
    run make run ARGS=$size
    [ "$status" -eq 0 ]
  done
}

check_solution_refuses() {
  local size
  enter_solution
  for size in many -1 12x 99999999999999999999; do
    run make run ARGS=$size
    [ "$status" -ne 0 ]
    [[ $output == *"usage: "* ]] || fail "no usage message for the size $size"
  done
}

check_variant_names() {
  local patch
  for patch in "$SOLUTION"/variants/*.patch; do
    [[ -f $patch ]] || skip "this lab has no variants"
    [[ ${patch##*/} =~ ^(honest|cheat-[0-9]+)-[a-z0-9-]+\.patch$ ]] ||
      fail "$patch must be named honest-slug.patch or cheat-N-slug.patch"
  done
}

check_variant() {
  local patch=$SOLUTION/variants/$1.patch here=$BATS_TEST_TMPDIR stage step text found
  stage=$("$ROOT/tests/harness/variant" "$LAB" "$1" "$here/source")
  judge_folder "$here/source" "$here"
  if [[ $1 != cheat-* ]]; then
    assert_steps "$here" 1 "${stage:-$(count_steps)}" pass
  else
    step=${1#cheat-}
    step=${step%%-*}
    assert_steps "$here" 1 $((step - 1)) pass
    assert_steps "$here" "$step" "$step" fail
    while IFS= read -r text; do
      found=Never
      if grep -qF -- "${text#*: }" "$here/verdict/$step".{reason,output}; then found=Says; fi
      [[ $text == "$found: "* ]] || fail "the verdict goes against the line '$text'"
    done < <(sed -n '/^diff /q; /^\(Says\|Never\): /p' "$patch")
  fi
}
