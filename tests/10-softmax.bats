#!/usr/bin/env bats
# The specification of lab 10. tools/judge/README.md explains the helpers.
# shellcheck disable=SC2034 # The harness reads LAB and PROGRAM.

LAB=10-softmax
PROGRAM=softmax
ELECTIVE=yes
load harness/steps

# Judges the operation $1 on $2 rows of $3 values, with the simulator counting. Sets ROWS, LENGTH
# and VALUES.
count_on() {
  ROWS=$2 LENGTH=$3 VALUES=$(($2 * $3)) WORKLOAD="$2 rows of $3"
  judge_counted "$1" "$2,$3"
  # Whether atomics change a sum on one run is luck. Whether there are any is not.
  limit atomics 0 "Atomics come in any order, and another order gives other bits. Fix the order."
}

# Demands that loads and stores together touch at most $1 sectors for every 8 values, that lanes
# work side by side, and that the work is spread over a grid.
require_parallel() {
  local sectors most=$((VALUES * $1 / 8))
  sectors=$(($(measure global_load_sectors) + $(measure global_store_sectors)))
  ((sectors <= most)) ||
    reject "The result is right, but $ROWS rows of $LENGTH take $sectors sectors; the limit is $most." \
      "The lanes of a warp should touch neighbouring values, and each value should have one lane."
  require_at_least lanes_per_instruction 8 \
    "The result is right, but on average only {} of a warp's 32 lanes are at work; the least is 8."
  limit launches 4 "Let one launch work on all the rows."
  require_blocks_share
}

require_blocks_share() {
  require_report 'map(select(.record == "launch"))
    | 4 * (map(.busiest_block_bytes) | add) <= (map(.bytes_read + .bytes_written) | add)' \
    "The result is right, but one block moves more than a quarter of the bytes." \
    "A block runs on one multiprocessor and leaves the others idle. Share the rows among many."
}

# Demands at most $1 reads and one write for each value, and a quarter to spare. $2 is the advice.
limit_passes() {
  limit bytes_read $((VALUES * (4 * $1 + 1))) "$2"
  limit bytes_written $((VALUES * 5)) "Write nothing but the results."
}

# Demands that no warp moves a third of a row's bytes. Four that share a row move a quarter each.
require_warps_share() {
  require_report 'map(select(.record == "launch"))
    | '$((3 * ROWS))' * (map(.busiest_warp_bytes) | add) < (map(.bytes_read + .bytes_written) | add)' \
    "The result is right, but one warp moves a third or more of the bytes that a row takes." \
    "A warp that only waits hides no latency. Give each of a row's warps its part of the values."
}

# Demands that arrays in local memory move no more bytes than the rows have. ptxas finds registers for
# some arrays that the PTX has there, so before it rejects them, it asks ptxas in a second run.
require_no_local_rows() {
  local bytes ptxas most=$((4 * VALUES))
  (($(report_value 'map(.local_bytes) | add') > most)) || return 0
  # shellcheck source=../common/toolkit/compilers.sh
  source "$ROOT/common/toolkit/compilers.sh"
  ptxas=$(ptxas_path) || return 0
  CUDA_SIM_PTXAS=$ptxas CUDA_SIM_COUNTS=1 observe mixed "$ROWS,$LENGTH"
  bytes=$(report_value 'map(select(.unspilled_stack_bytes > 0) | .local_bytes) | add // 0')
  ((bytes <= most)) ||
    reject "The result is right, but $ROWS rows of $LENGTH move $bytes bytes in local memory; the limit is $most." \
      "An array stays in registers only if each loop over it counts up to a constant, under" \
      "#pragma unroll, and the build has no -G. Test for the row's end inside the loop."
}

# Prints the rows and columns of a matrix of more than $1 values.
matrix_of() { echo "$(($1 / 128 + 1)),128"; }

@test "step 1 (1 point): the kernel compiles and runs" {
  judge small 3,100 1,1 130,3 0,5 5,0
  require_launches_checked small 3,100
}

@test "step 2 (1 point): large values give no NaN" {
  judge large 3,4 3,1 6,33 3,1000
}

@test "step 3 (1 point): negative and masked values give no NaN" {
  judge negative 3,4 3,1 6,33 3,1000
}

@test "step 4 (2 points): a long sum does not drift, and has a fixed order" {
  count_on peaked 2 32768
}

@test "step 5 (3 points): loads and stores use whole sectors" {
  count_on mixed 128 1024
  require_parallel 6
  judge mixed 7,2 6,31 9,32 6,65 37,127 6,129 6,256 6,257 6,513 6,1023
  observe_grids grids 245760,128 262144,128
  require_at_most failed_launches 0 \
    "The launch for 262144 rows is refused. Only a grid's x may be above 65535."
  require_no_fixed_limit small matrix_of
}

@test "step 6 (2 points): long rows keep the card busy" {
  count_on mixed 6 32768
  require_at_least warps $((4 * ROWS)) \
    "The result is right, but $ROWS rows of $LENGTH have only {} warps; the least is $((4 * ROWS))."
  require_parallel 6
  if (($(measure launches) == 1)); then
    require_at_least barriers $((4 * ROWS)) \
      "The result is right, but fewer than four warps of a row wait for each other's results."
  fi
  require_warps_share
  count_on mixed 512 128
  limit warps $((VALUES / 32)) "That is more threads than values. Give a short row fewer."
  judge mixed 6,1025 3,2049 3,4097
}

@test "step 7 (4 points): a row that fits is read once" {
  local shape
  for shape in "128 1024" "512 128" "8 8192"; do
    # shellcheck disable=SC2086 # A shape is two arguments.
    count_on mixed $shape
    limit_passes 1 "Keep the values that you have read."
    require_parallel 3
    require_no_local_rows
  done
  judge large 3,128,1 3,128,2 2,4096 2,4100,1 2,8191 2,8193 2,16384,2 2,16388 2,32769
}

@test "step 8 (2 points): a longer row is read twice" {
  count_on mixed 2 131072
  limit_passes 2 "Which two of the three passes could be one?"
  judge mixed 5,65539 1,65540,1
}

@test "step 9 (4 points): your own kernel normalises rows" {
  judge norm 4,100 0,5 5,0 5,1 4,2 37,33 4,257 4,1025 4,128,{1,2,3,4} 2,8193 1,16385 1,40000
  require_launches_checked norm 4,100
  local shape
  for shape in "128 512" "8 8192"; do
    # shellcheck disable=SC2086 # A shape is two arguments.
    count_on norm $shape
    limit_passes 3 "That allows for one read of a value, of its gain and of its bias."
    require_parallel 6
  done
}

@test "step 10 (extra): attention stores no scores" {
  judge attention 4,5 0,3 3,0 1,1 33,31 5,65 4,600
  require_launches_checked attention 4,5
  CUDA_SIM_COUNTS=1 judge attention 512,96
  require_at_most bytes_written $((512 * 64 * 5)) \
    "The result is right, but kernels write {} bytes; the limit is $((512 * 64 * 5))." \
    "Write nothing but the results, and those once."
  require_at_most bytes_read $((512 * 96 * 128)) \
    "The result is right, but kernels read {} bytes; the limit is $((512 * 96 * 128))." \
    "Let the queries of a block share the rows of k and v that it loads."
  require_at_least lanes_per_instruction 8 \
    "The result is right, but on average only {} of a warp's 32 lanes are at work; the least is 8."
  require_blocks_share
}
