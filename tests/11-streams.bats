#!/usr/bin/env bats
# The specification of lab 11. tools/judge/README.md explains the helpers.
# shellcheck disable=SC2034 # The harness reads LAB, PROGRAM and ELECTIVE.

LAB=11-streams
PROGRAM=smooth
ELECTIVE=yes
load harness/steps

SIZE=65536
BYTES=$((4 * SIZE))
BUDGET=8192
# A size and a window. With a window of 1 no chunk needs another, so steps 3 to 6 see no edge's race.
EDGE_CASES="20011,17 0,5 1,5 33,40 1000,100 1100,1024"
# The driver's work(), read() and write() each leave this call in the report.
MARKS='map(select(.record == "call" and .name == "cudaDriverGetVersion"))'

# Smooths SIZE samples with the window $1, and records the order. Steps share the last such run.
smooth_in_order() {
  STEP_OUTPUT=/dev/null
  if [[ -e $STATE/ordered-$1 ]]; then return; fi
  CUDA_SIM_ORDER=1 judge smooth "$SIZE,$1"
  require_copies
  : >"$STATE/ordered-$1"
}

# Kernels that reach into the host's memory would leave no copy to overlap.
require_copies() {
  local way
  for way in in out; do
    require_at_least "bytes_copied_$way" "$BYTES" \
      "The results are right, but only {} of the $BYTES bytes are copied $way." \
      "Keep the copies, and let the kernel work on device memory."
  done
}

# Fails the step, with the advice $2..., if more than $1 per cent of the work cannot overlap.
limit_chain() {
  local chain share
  chain=$(measure longest_chain)
  # Edges that are copied twice can make a chain longer than the work.
  share=$(((100 * chain + 3 * BYTES - 1) / (3 * BYTES))) share=$((share > 100 ? 100 : share))
  ((share <= $1)) ||
    reject "The results are right, but $share% of the work is in one chain; the limit is $1%." "${@:2}"
}

limit_memory() {
  require_at_most "peak_$1_bytes" $((4 * BUDGET)) \
    "The results are right, but $SIZE samples take {} bytes of $1 memory; the budget is $((4 * BUDGET))."
}

require_all_freed() {
  require_at_most leaked_allocations 0 "The results are right, but {} allocations are never freed."
}

require_busy_device() {
  local idle all
  read -r idle all < <(report_value "$MARKS | [map(select(.unfinished == 0)), .] | map(length) | @tsv")
  ((all <= SIZE / 128)) ||
    reject "The results are right, but $SIZE samples take $all calls of $1; the limit is $((SIZE / 128))." \
      "Each piece costs microseconds, however small it is. Make them as large as the budget allows."
  ((4 * idle <= all)) ||
    reject "The results are right, but the device has nothing to do during $idle of $all calls of $1." \
      "The limit is a quarter. Wait only for the buffer that you need next."
}

@test "step 1 (1 point): events time the work" {
  judge device-time 1
  require_report 'any(.name == "cudaEventElapsedTime" and .status == "cudaSuccess")' \
    "The time does not come from events. Keep cudaEventElapsedTime."
  require_report 'map(select(.record == "call") | if .status == "cudaErrorNotReady" then "Query" else .name end)
    | join(" ")
    | test("cudaEventRecord(?:(?! \\w*(Synchronize|Query|Memcpy\\b)).)* cudaEventElapsedTime") | not' \
    "Nothing waits for the second event. A GPU may not have reached it yet, even when it is idle."
}

@test "step 2 (1 point): the host's clock times the work" {
  CUDA_SIM_ORDER=1 judge host-time 1
  require_report "$MARKS | all(.unfinished == 0)" \
    "Work that was queued earlier may still be running when work() is called, and would count."
  require_report 'all(.kind != "clock-without-wait")' \
    "The host reads its clock while the work may still be running."
  require_report 'all(.name != "cudaEventElapsedTime")' \
    "The time comes from events. Keep the host's clock."
}

@test "step 3 (2 points): the copies need no help from the host" {
  CUDA_SIM_ORDER=1 judge --allow race smooth "1000,1 0,1"
  require_at_most pageable_bytes 0 \
    "The results are right, but 1000 samples take {} bytes of copies from or to pageable memory."
  require_at_least peak_pinned_bytes 8000 "The results are right, but the samples are not pinned."
  require_all_freed
}

@test "step 4 (2 points): the results have arrived when smooth() returns" {
  judge smooth "20011,1 1,1"
}

@test "step 5 (3 points): copies in overlap copies out" {
  judge --allow race smooth "$EDGE_CASES"
  smooth_in_order 1
  limit_chain 75 "Let one chunk's results leave while the next chunk arrives."
}

@test "step 6 (1 point): kernels overlap copies" {
  smooth_in_order 1
  limit_chain 60 "Look at the timeline: what runs beside a kernel? And are there eight chunks or more?"
}

@test "step 7 (3 points): a kernel waits for all that it reads" {
  judge smooth "$EDGE_CASES"
  smooth_in_order 9
  limit_chain 60 "Make each kernel wait for the copies that it needs, and for no more." \
    "A host that waits for a kernel queues the next copy too late."
}

@test "step 8 (3 points): the host reads while the device copies" {
  judge upload "10007,1000 0,8 1,8 8,8 9,8 37,9"
  CUDA_SIM_ORDER=1 judge upload "$SIZE,$BUDGET"
  # The driver's own copy of the result is pageable.
  require_at_most pageable_bytes "$BYTES" \
    "The results are right, but the samples are copied from pageable memory, which holds up the host."
  limit_memory pinned
  require_all_freed
  require_busy_device "read()"
}

@test "step 9 (4 points): a pipeline within a budget" {
  CUDA_SIM_ORDER=1 judge pipeline "$SIZE,9,$BUDGET"
  limit_memory device
  limit_memory pinned
  require_all_freed
  require_copies
  require_at_most pageable_bytes 0 \
    "The results are right, but {} bytes are copied from or to pageable memory."
  limit_chain 60 "Let one chunk's copies overlap another chunk's kernel."
  require_busy_device "read() and write()"
  judge frugal "10007,17,2001 0,5,40 1,5,40 7,1,8 8,1,8 100,5,40 1000,100,800"
}

@test "step 10 (extra): many kernels from few calls" {
  judge repeat 256,2,400
  local calls
  calls=$(report_value 'map(select(.record == "call" and (.name | test("Launch|AddKernelNode")))) | length')
  ((calls <= 100)) ||
    reject "The results are right, but 400 rounds take $calls calls that launch or record; the limit is 100."
  require_at_least launches 400 \
    "The results are right, but 400 rounds run only {} kernels. Keep a kernel for each round."
  require_report 'any(.name == "cudaGraphExecDestroy")' "The results are right, but the graph is never freed."
  judge repeat "300,3,126 0,2,50 1,2,2 33,2,0"
}
