#!/usr/bin/env bats
# The GPU benchmarks of the labs, rehearsed on the simulator: what they build, verify and report.

bats_require_minimum_version 1.5.0
load ../coach/scratch_course

setup_file() {
  "$REPO/tools/provide" cuda-judge cuda-sim
  enter_real_course "$BATS_FILE_TMPDIR"
  take_own_tools
  export REHEARSE=1 WORKS=""
}

setup() { cd "$COURSE" || return; }

# The contenders of the work $1 in the last rehearsal.
measured() { awk -F, -v work="$1" '$1 == work && !seen[$3]++ { print $3 }' build/bench/rehearsal/gpu.csv | xargs; }

says() { grep -F -- "$1" <<<"$output"; }

@test "every rung of the second week is right beside its peer" {
  run -0 make bench WORKS='transpose blur histogram matmul matmul-half softmax pipeline'
  says "A rehearsal on the simulator (its times mean nothing)"
  [ "$(measured transpose)" = "cublas copy step-1 step-2 step-3 step-4 step-5 step-6 ours" ]
  [ "$(measured blur)" = "copy step-7 tile-alone strides-and-cache ours" ]
  [ "$(measured histogram)" = "cub read-only step-2 step-3 step-4 ours" ]
  [ "$(measured histogram-one-bin)" = "$(measured histogram)" ]
  [ "$(measured matmul)" = "cublas step-1 step-2 step-3 step-4 step-5 ours" ]
  [ "$(measured matmul-half)" = "cublas step-9 ours" ]
  [ "$(measured softmax)" = "copy step-4 step-5 step-6 step-7 ours" ]
  [ "$(measured pipeline)" = "serial pageable step-5 ours" ]
  cp build/bench/rehearsal/gpu.csv week.csv
}

@test "each work of the second week gets its chart" {
  command -v gnuplot >/dev/null || skip "gnuplot is missing: tools/setup/ensure bench installs it"
  run -0 tools/bench/gpu/charts week.csv charts
  [ "${#lines[@]}" -eq 6 ]
  [ "$(grep -l '>ours<' charts/*.svg | wc -l)" -eq 6 ]
  grep -q histogram-one-bin charts/histogram.svg
  grep -q matmul-half charts/matmul.svg
}

@test "one wrong element keeps a version from being timed, in every work" {
  local programs chosen line work lab
  programs=$(make -s -C tools/bench/gpu folder)
  nvcc -std=c++17 -shared -Xcompiler -fPIC -Itools "$BATS_TEST_DIRNAME/spoiled.cpp" -o spoiled.so
  mapfile -t chosen < <(grep -E '^[a-z].* ours$' tools/bench/gpu/works)
  [ "${#chosen[@]}" -eq 7 ]
  for line in "${chosen[@]}"; do
    read -r work lab _ <<<"$line"
    OURS=$programs/$lab/ours.so DEVICE=cpu run -1 common/run "$programs/$work" "$programs/$lab/ours.so" ./spoiled.so
    grep -E "^error: $work of size [0-9]+: 'spoiled' is wrong" <<<"$output"
  done
}

@test "code that does not build, or lacks the function, is sent to the check" {
  run -2 make bench LAB=07
  says "To find out what is wrong, run: make check LAB=07"
  echo 'void transpose(const float*, float*, long, long) {}' >labs/07-transpose/transpose.cu
  run -2 make bench LAB=07 WORKS=transpose
  says "error: 'yours' has no function transpose with the parameters of the lab's header"
}

@test "a result that comes only once, or after the function has returned, is not timed" {
  rm -r labs/07-transpose labs/11-streams
  tests/harness/stage 07-transpose 6 labs/07-transpose
  sed -i 's/^void transpose(.*/& static int calls; if (calls++) return;/' labs/07-transpose/transpose.cu
  run -2 make bench LAB=07 WORKS=transpose
  says "'yours' is wrong"
  tests/harness/stage 11-streams 3 labs/11-streams
  run -2 make bench LAB=11
  says "not measured, for the reason above: pipeline"
}

@test "without the solutions, half a lab is measured as far as it goes, also if it prints" {
  rm -r labs/07-transpose labs/11-streams
  tests/harness/stage 07-transpose 6 labs/07-transpose
  tests/harness/stage 11-streams 7 labs/11-streams
  tests/harness/stage 11-streams 0 .starters/11-streams
  fix 04-reduction 1 2 3 4 5 6 7
  sed -i 's/^void transpose(.*/& printf("a,line,of,mine\\n");/' labs/07-transpose/transpose.cu
  grep -q 'of,mine' labs/07-transpose/transpose.cu
  echo 'int main() {}' >labs/07-transpose/try.cu
  rm -r solutions build/bench/gpu/*/11-streams

  run -2 make bench LAB=transpose
  says "error: not measured, for the reason above: blur"
  [ "$(measured transpose)" = "cublas copy yours" ]
  run -0 make bench WORKS=pipeline
  [ "$(measured pipeline)" = "serial pageable yours" ]
  run -0 make bench BENCH=gpu
  [ "$(measured sum)" = "yours cub thrust read-only" ]
}
