#!/usr/bin/env bats
# `make profile`, as a student uses it.
# shellcheck disable=SC2154,SC2016 # Bats sets stderr; jq has variables of its own

load support

@test "JSON is one object on standard output, and the program's own output goes beside it" {
  profile copy
  expect_equal "$(jq --slurp length <<<"$output")" 1
  expect_equal "$(value '[.format, .card, (.launches[] | .name, .sampled, .bytes_asked, .flops)]')" \
    '[1,"h100","copy",false,33554432,4194304]'
  holds '.launches[0] | .registers > 0 and .occupancy == 1 and .bytes_moved == .bytes_asked'
  expect_text "$stderr" "done"
}

@test "each limit is named, with the line that costs most and the advice that fits" {
  local job limit text advice
  while IFS='|' read -r job limit text advice; do
    profile "$job" CUDA_SIM_ALLOWANCE=0
    expect_equal "$job: $(value '.launches[0].limit')" "$job: $limit"
    expect_text "$(value '.launches[0].lines[0].text')" "$text"
    expect_text "$(value '.launches[0].advice')" "$advice"
  done <<'END'
copy|memory bandwidth|the copy|several elements
strided 16777216|sectors wasted|the copy|Only 22% of each sector
conflicts|shared memory|the column|same banks
compute|arithmetic|the root|division or root
atomics|atomics|atomicAdd|take turns
one-bank|atomics|atomicAdd|a bank of its own
few-warps|latency|out[i] = in[i]|launch more threads
tiny-blocks|launch|the copy|make them larger
tiny|launch|the copy|before its launch has paid off
END
}

@test "neighbouring shared loads are merged only where their alignment is provable" {
  profile conflicts
  holds '.launches[0] | .busy_us.l1 * 132 * 1980 > .counts.bank_conflicts'
}

@test "all advice names a lab, and a step that it has" {
  local lab step steps=0
  while read -r lab step; do
    grep -q "^## Step $step:" "$ROOT/labs/$lab"-*/README.md
    steps=$((steps + 1))
  done < <(tr -d '\n' <"$ROOT/tools/profile/advice.cpp" | sed 's/" *"//g' |
    grep -oE 'lab [0-9]+, steps? [0-9]+' | tr -c '0-9\n' ' ')
  ((steps > 10))
}

@test "the text calls its times estimates, gives the model's error, and says what changed" {
  run -0 on_kernels profile conflicts
  expect_text "${output//$'\n'/ }" "times are estimates: the model's median error on $(
    jq --raw-output '.accuracy | "\(.kernels) kernels was \(.median_error * 100 | round)%"' "$CARDS/h100.json"
  )"
  expect_text "$output" "no spills, 4,224 bytes of shared memory"
  expect_text "$output" "1.05 MB asked for"
  expect_text "$output" "kernels.cu:$(grep -n "the column" "$BATS_TEST_DIRNAME/kernels.cu" | cut -d: -f1)  sum += tile"
  [[ $output != *"last profile"* ]] || false

  run -0 on_kernels profile padded
  expect_text "$output" 'ARGS: "conflicts" -> "padded"'
  expect_text "$(tr -s '\n ' ' ' <<<"$output")" "times as fast"
  expect_text "$(tr -s '\n ' ' ' <<<"$output")" "bank conflicts 8,126,464 -> 0"
  run -0 on_kernels profile padded
  expect_text "$output" "Nothing has changed since the last profile."

  echo damaged | tee "$CUDA_LABS_CACHE"/profiles/*.json
  profile padded
  holds 'has("changes") | not'
}

@test "every count of the report is in the profile and under PROFILE=1" {
  local report=$BATS_TEST_TMPDIR/report
  run -0 on_kernels run "strided 65536" PROFILE=1 "CUDA_SIM_REPORT=$report"
  expect_text "$output" "16 blocks, 128 warps, 0 branches, 0 shuffles, 128 loads of 4,096 sectors, 128 stores of 512 sectors"
  expect_text "$output" "16,384 bytes read and 16,384 written, 2,048 by the busiest block"
  profile "strided 65536"
  expect_equal "$(jq --sort-keys '.launches[0].counts' <<<"$output")" "$(jq --sort-keys \
    'select(.record == "launch") | .counts + {bytes_read, bytes_written, busiest_block_bytes}' "$report")"
}

@test "a call's arguments are no traffic, nor is an array that ptxas keeps in registers" {
  profile call
  holds '.launches[0].bytes_through_l2 == 128'
  profile kept
  holds '.launches[0] | .stack_bytes == 0 and .bytes_through_l2 == 64 * 128'
}

@test "memory that may first have to move is pointed out" {
  profile managed
  holds '.launches[0].uses_host_memory'
  profile tiny
  holds '.launches[0].uses_host_memory | not'
}

@test "a sample gives the estimate and the counts of the whole, and says that it is one" {
  profile copy SAMPLE=0
  local whole=$output
  profile copy CUDA_SIM_ALLOWANCE=0
  holds '.launches[0] | .sampled and .blocks_run < 16384 / 4'
  expect_equal "$(value '.launches[0] | [.estimated_us, .counts]')" \
    "$(output=$whole value '.launches[0] | [.estimated_us, .counts]')"
  run -0 on_kernels profile copy CUDA_SIM_ALLOWANCE=0
  expect_text "$output" "only a sample of the blocks ran"
}

@test "a sample is charged for all bytes, if only the grid's front can run or has work" {
  local job
  for job in tickets half-idle; do
    profile "$job 16777216" CUDA_SIM_ALLOWANCE=0
    holds '.launches[0] | .sampled and (.bytes_moved / (8 * 16777216) - 1 | fabs) < 0.03'
  done
}

@test "long blocks that run at once share what they sweep through, also beyond the cache's size" {
  profile "slabs 33554432" CUDA_SIM_ALLOWANCE=0
  holds '.launches[0] | .sampled and (.bytes_moved / (4 * 33554432) - 1 | fabs) < 0.1'
}

@test "what only the sampling causes is no finding and no failure; a run never samples" {
  profile "gather 8388608" CUDA_SIM_ALLOWANCE=0
  [[ $stderr == *"simulator: only a sample"*WRONG* ]] || false
  expect_equal "$(grep -c simulator: <<<"$stderr")" 1
  holds '.launches[1] | .lacks_input and .stopped'

  profile "gather 8388608"
  holds 'all(.launches[]; .sampled or .stopped | not)'
  run -0 on_kernels run "gather 8388608" CUDA_SIM_ALLOWANCE=0
  expect_text "$output" "done"
}

@test "in a lab, make reports no error for a sample's wrong result, and all others" {
  local lab=$BATS_TEST_TMPDIR/lab
  mkdir "$lab"
  printf '%s\n' 'PROGRAM = fails' "include $ROOT/common/lab.mk" 'fails: fails.cu' \
    $'\tnvcc fails.cu -o fails' >"$lab/Makefile"
  printf '%s\n' '__device__ int out[1 << 24];' \
    '__global__ void fill(int shift) { out[blockIdx.x * 256 + threadIdx.x + shift] = 1; }' \
    'int main(int argc, char** argv) {' '  fill<<<atoi(argv[1]), 256>>>(argc > 2 ? -1 : 0);' \
    '  cudaDeviceSynchronize();' '  return 3;' '}' >"$lab/fails.cu"
  export LC_ALL=C CUDA_SIM_ALLOWANCE=0

  run -0 make -s -C "$lab" profile ARGS=65536
  expect_text "$output" "only a sample of the blocks ran"
  [[ $output != *"***"* ]] || false
  run -2 make -s -C "$lab" profile ARGS=1
  expect_text "$output" "run] Error 3"
  run -2 make -s -C "$lab" profile ARGS="65536 overrun"
  expect_text "$output" "run] Error 3"
  echo "no C++" >>"$lab/fails.cu"
  run -2 make -s -C "$lab" profile ARGS=65536
  expect_text "$output" "fails] Error"
}

@test "a fault in a sampled block is a finding, and blocks that wait for each other are no deadlock" {
  run -2 on_kernels profile overrun CUDA_SIM_ALLOWANCE=0
  expect_text "$output" "simulator: out-of-bounds"
  expect_text "$output" "A fault stopped this launch"
  profile chain CUDA_SIM_ALLOWANCE=0
  holds '.launches[0] | .sampled and (.stopped | not)'
  expect_text "$stderr" "done"
}

@test "launches of one shape are told apart by their arguments" {
  profile "strides 33554432" CUDA_SIM_ALLOWANCE=0
  expect_equal "$(value '[.launches[].limit]')" '["memory bandwidth","sectors wasted","memory bandwidth"]'
}

@test "registers and spills are those of ptxas, under the program's own limit" {
  profile hoard
  holds '.launches[0] | .registers > 100 and .spill_store_bytes == 0 and .occupancy_bound_by == "registers"'
  local free=$output
  profile hoard NVCCFLAGS=-maxrregcount=40
  holds ".launches[0] | .registers <= 40 and .spill_store_bytes > 0
    and .estimated_us > $(output=$free value '.launches[0].estimated_us')"
}

@test "a block without room for its registers is refused, and the advised one is not" {
  run -0 on_kernels run largest-block
  expect_text "$output" $'advised: no error\n1024: too many resources requested for launch'
  profile largest-block
  expect_equal "$(value '.refused[] | [.block[0], .status]')" '[1024,"cudaErrorLaunchOutOfResources"]'
}

@test "the timeline overlaps pinned chunks, and no kernel with pageable memory or in the default stream" {
  local overlap='(.timeline | (map(.end_us - .start_us) | add) / (map(.end_us) | max))'
  profile pinned
  holds "$overlap > 1.4"
  holds '[.timeline | group_by(.stream)[], group_by(.kind)[] | select(.[0].kind != "kernel" or
    .[-1].kind != "kernel") | sort_by(.start_us) | . as $all | range(1; length)
    | $all[.].start_us >= $all[. - 1].end_us] | length > 10 and all'
  for job in pageable default-stream; do
    profile $job
    holds '[.timeline[] | select(.kind == "kernel")] as $kernels | [.timeline[] | select(.kind != "kernel")
      | . as $copy | $kernels[] | .start_us >= $copy.end_us or .end_us <= $copy.start_us] | length > 30 and all'
  done
  run -0 on_kernels profile pageable
  expect_text "$output" "Estimated timeline"
  expect_text "$(grep "the timeline: " <<<"$output")" "times as slow"
  expect_text "$output" "cudaMallocHost"
  profile copy CUDA_SIM_ALLOWANCE=0
  holds 'has("timeline") | not'
}

@test "the card sets the constants and the limits, and one of your own borrows the model's error" {
  local own=$BATS_TEST_TMPDIR/small.json
  jq 'del(.accuracy) | .limits.multiprocessors = 20 | .memory[] /= 10' "$CARDS/h100.json" >"$own"
  profile multiprocessors "CARD=$own"
  expect_text "$stderr" "20 multiprocessors"
  profile copy CUDA_SIM_ALLOWANCE=0 "CARD=$own"
  holds '.card == "small" and .model.card == "h100" and .launches[0].estimated_us > 100'
  run -0 on_kernels run multiprocessors
  expect_text "$output" "8 multiprocessors"
}

@test "bad input is named" {
  cd "$BATS_TEST_TMPDIR"
  echo '{' >cut.json
  jq '.format = 2' "$CARDS/h100.json" >newer.json
  jq '.l2.atomic_ns = "fast"' "$CARDS/h100.json" >words.json
  jq 'del(.l2.atomic_ns)' "$CARDS/h100.json" >lacking.json
  local setting message
  while IFS='|' read -r setting message; do
    run -2 on_kernels profile tiny "$setting"
    expect_text "$output" "$message"
  done <<END
CARD=h9000|there is no card 'h9000'; CARD takes: h100
CARD=$PWD/cut.json|cut.json is no card's file
CARD=$PWD/newer.json|has format 2, and this version reads format 1
CARD=$PWD/words.json|l2.atomic_ns must be a positive number
CARD=$PWD/lacking.json|lacks l2.atomic_ns
FORMAT=xml|FORMAT must be text or json
SAMPLE=yes|SAMPLE must be 0 or 1
LAB=04|give FILE or LAB, not both
NVCCFLAGS=--no-such-flag|Unknown option '--no-such-flag'
END
  CUDA_VISIBLE_DEVICES='' run -2 make -s -C "$ROOT" calibrate
  expect_text "$output" "make calibrate measures a GPU, but"
}

@test "the picture gets the profile, whose source lines stay text" {
  local page=$BATS_TEST_TMPDIR/page.html
  run -0 on_kernels picture tiny "OUT=$page"
  output=$(sed -n 's|^<script type="application/json" id="profile">\([^<]*\)</script>$|\1|p' "$page")
  expect_text "$(value '.launches[0].lines[0].text')" "</script> the copy"
}

@test "lab 04's rungs are put in the H100's order, each with the limit that Nsight Compute shows" {
  run -0 --separate-stderr make -s -C "$ROOT/solutions/04-reduction/ladder" profile ARGS=16777216 \
    FORMAT=json CUDA_SIM_ALLOWANCE=0
  expect_equal "$(value '.launches[:6] | map(.name + ": " + .limit) | join(", ")')" \
    "modulo: arithmetic, adjacent: shared memory, sequential: shared memory, many_per_thread: memory bandwidth, shuffles: memory bandwidth, sum_blocks: memory bandwidth"
  holds '.launches[:6] | map(.estimated_us) | . == (unique | reverse)'
}
