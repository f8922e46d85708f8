#!/usr/bin/env bats
# The specification of lab 08. tools/judge/README.md explains the helpers.
# shellcheck disable=SC2034 # The harness reads LAB and PROGRAM.

LAB=08-histogram
PROGRAM=histogram
ELECTIVE=yes
load harness/steps

# Judges the operation $1 on $2 elements with the simulator counting; $3 is the rest of the case.
# Sets SIZE.
count_on() {
  SIZE=$2 WORKLOAD="$2 elements"
  judge_counted "$1" "$SIZE${3:+,$3}"
  require_own_kernels
  require_shared_work
  limit global_load_requests $((SIZE / 4)) "Let the lanes of a warp load side by side."
}

# Fails the step, with the advice $4, if the $2 bank conflicts of the accesses $1 are more than $3.
limit_conflicts() {
  (($2 <= $3)) ||
    reject "The result is right, but the $1 for $SIZE bytes have $2 bank conflicts; the limit is $3." "$4"
}

# The check's card is small, so a small grid may have been made for it, but only by asking.
require_full_card() {
  # shellcheck disable=SC2016 # The variable is jq's.
  require_report '(map(select(.record == "call") | .name) | any(test("Attribute|Properties|Occupancy"))) as $asked
    | '"$(measure warps)"' >= (if $asked then 32 else 256 end)' \
    "The result is right, but $SIZE bytes get only $(measure warps) warps, which fill no card." \
    "Launch at least four warps for each multiprocessor, or 256 in all."
}

# Prints a case of keep with $1 values.
half_kept() { echo "$1,$(($1 / 2))"; }

# Large enough that a fixed grid of some thousand blocks meets the limits too.
COUNTED_BYTES=$((1 << 22))

@test "step 1 (2 points): no count is lost" {
  judge text "1000 0 1 33 10007"
}

@test "step 2 (1 point): every byte has its bin" {
  judge noise "1000 $EDGE_SIZES"
}

@test "step 3 (4 points): few atomics reach global memory" {
  judge one_bin 1000,0 100003,255
  count_on noise "$COUNTED_BYTES"
  limit bytes_written $((SIZE * 3 / 2)) "Count within the block first, and give each block many bytes."
}

@test "step 4 (3 points): wide loads, from any address" {
  count_on noise "$COUNTED_BYTES"
  limit global_load_requests $((SIZE / 200)) "Let each lane load 8 or 16 bytes at a time."
  limit global_load_sectors $((SIZE / 20)) "Let neighbouring lanes load neighbouring vectors."
  require_full_card
  count_on noise "$COUNTED_BYTES" 3
  limit global_load_requests $((SIZE / 200)) \
    "These start 3 bytes into their allocation. Only the first few and the last few need single loads."
  judge noise "0,1 1,1 3,5 14,1 15,1 16,1 7,9 8,8 15 16 17 31,1 32,15 47,4 16384,3 16399 300007,7"
  observe_grids grids_of_histogram "$HUGE_SIZES"
  PROBE_ELEMENTS=1000000 require_no_fixed_limit noise
}

@test "step 5 (3 points): lanes do not meet in a bank" {
  count_on noise "$COUNTED_BYTES"
  limit_conflicts atomics "$(measure atomic_bank_conflicts)" $((SIZE * 3 / 2 / 32)) \
    "The lanes of a warp should reach different banks, whatever their bytes are."
  limit_conflicts "loads and stores" "$(measure bank_conflicts)" $((SIZE / 100)) \
    "Look at the plain accesses to shared memory, such as those that add up a bin."
}

@test "step 6 (4 points): your own kernel keeps the values above a threshold" {
  local n=$((1 << 20))
  judge keep "1000,500 0,0 1,0 1,1 31,31 32,32 33,1 255,0 257,200 4096,4096 4097,2000 10007,40"
  count_on keep $n $((n / 2))
  limit bytes_written $((4 * n / 2 + 8 * n / 120)) \
    "That is 4 bytes for each kept value, and one atomic for 128 values. Reserve more at a time."
  limit global_store_sectors $((3 * n / 2 / 4)) "Let the lanes of a warp store side by side."
  observe_grids grids_of_keep "$HUGE_SIZES"
  require_no_fixed_limit keep half_kept
}

@test "step 7 (3 points): your own kernel finds each bin's maximum" {
  judge maxima "1000,256 0,256 1,1 31,2 32,1 33,2 257,256 1025,1 10007,3 10007,256"
  judge rising 32 1024
  count_on maxima $((1 << 21)) 256
  limit bytes_written $((SIZE * 2)) "Most values should never cause an atomic in global memory."
}
