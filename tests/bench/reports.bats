#!/usr/bin/env bats
# What the GPU benchmark does without a GPU: its refusals, its tables and its charts.

setup() {
  ROOT=$(cd -- "$BATS_TEST_DIRNAME/../.." && pwd)
  BENCH=$ROOT/tools/bench/gpu
  RECORDED=$ROOT/tools/bench/results/h100.csv
  # The answer of an earlier env.sh would be inherited.
  unset LAB OUT WORKS REHEARSE CUDA_LABS_GPU_NOTE
  cd -- "$BATS_TEST_TMPDIR" || return
}

assert_line() { grep -Fx -- "$1" <<<"$output"; }

@test "without a GPU it says so, writes nothing and succeeds" {
  CUDA_VISIBLE_DEVICES='' OUT=results run "$BENCH/run"
  [ "$status" -eq 0 ]
  grep -F "skipped: no usable GPU" <<<"$output"
  [ ! -e results ]
}

@test "LAB=04 without a GPU points to the counts, and a lab or work that has none is refused" {
  CUDA_VISIBLE_DEVICES='' LAB=04 run "$BENCH/run"
  [ "$status" -eq 0 ]
  grep -F "PROFILE=1" <<<"$output"
  LAB=01 run "$BENCH/run"
  [ "$status" -eq 2 ]
  grep -F "these labs have one: 04-reduction 07-transpose" <<<"$output"
  LAB=09 WORKS=softmax run "$BENCH/run"
  [ "$status" -eq 2 ]
  assert_line "error: there is no benchmark 'softmax' for 09-matmul; WORKS takes: matmul matmul-half"
}

@test "the tables in docs/performance.md are those of the recorded data" {
  "$BENCH/tables" "$RECORDED" | sed '/^| Work | Target /,$d' | grep '^|' >rows
  [ "$(wc -l <rows)" -gt 50 ]
  run grep -Fxv -f "$ROOT/docs/performance.md" rows
  [ "$output" = "" ]
}

@test "the ladders of the second week show the recorded time of every rung" {
  local work lab time rungs=0
  while read -r work lab _; do
    while read -r time; do
      grep -qF -e "| $time |" -e "| $time (" "$ROOT/labs/$lab/README.md" || { echo "$work lacks $time" && false; }
      rungs=$((rungs + 1))
    done < <(awk -F, -v work="$work" '
      $1 != work && $1 != work "-one-bin" || $3 ~ /^(copy|read-only)$/ || $1 $3 == "transposecublas" { next }
      work != "softmax" || $2 ~ /^(128|4096|32768|262144)$/ {
        printf work == "pipeline" ? "%.1f\n" : "%.0f\n", work == "pipeline" ? $4 / 1000 : $4
      }' "$RECORDED" | sed -E 's/([0-9])([0-9]{3})$/\1,\2/')
  done < <(grep ' ours$' "$BENCH/works")
  [ "$rungs" -gt 50 ]
}

@test "a target is met at its ratio, missed just under it, and never met unmeasured" {
  head -n 1 "$RECORDED" >few.csv
  printf '%s,1,2,0,card,1,13.0,1\n' saxpy,16777216,ours,100 saxpy,16777216,thrust,100 \
    saxpy,16777216,cublas,111.99 >>few.csv
  run "$BENCH/tables" few.csv
  [ "$status" -eq 0 ]
  assert_line "| saxpy, 2^24 to 2^28 | 1.00 × thrust | 1.000 | met |"
  assert_line "| saxpy, 2^24 to 2^28 | 1.12 × cublas | 1.120 | missed at 2^24 |"
  assert_line "| scan, 2^13 | 1.20 × cub | - | not measured |"
}

@test "results that are missing, empty, damaged or newer are refused with the reason" {
  head -n 1 "$RECORDED" >empty.csv
  sed '3s/,1048576,/,many,/' "$RECORDED" >damaged.csv
  sed '2,$s/,1$/,2/' "$RECORDED" >newer.csv
  for refusal in "missing.csv cannot be read" "empty.csv holds no measurement" \
    "damaged.csv is damaged in line 3" "newer.csv has format 2, and this version reads format 1"; do
    run "$BENCH/tables" "${refusal%% *}"
    [ "$status" -eq 1 ]
    [ "$output" = "error: $refusal" ]
  done
}

@test "the charts are drawn, from a file of any name, with a student's kernel on them" {
  command -v gnuplot >/dev/null || skip "gnuplot is missing: tools/setup/ensure bench installs it"
  local name="it's \$(my) data.csv"
  sed '/^\(sum\|ladder\),.*,cub,/{p;s/,cub,/,yours,/}' "$RECORDED" >"$name"
  run "$BENCH/charts" "$name" "my charts"
  [ "$status" -eq 0 ]
  [ "${#lines[@]}" -eq 12 ]
  grep -q '>yours<' "my charts/sum.svg"
  grep -q '>yours<' "my charts/ladder.svg"
  grep -q '>cublas<' "my charts/saxpy.svg"
}
