#!/usr/bin/env bats
# The simulator's interface: exit statuses, CUDA_SIM_* settings, the report and the counts.
# shellcheck disable=SC2154 # run sets stderr

load support

setup_file() { build probe; }

@test "the program keeps its output and its exit status" {
  run -0 --separate-stderr simulate probe two_arrays
  expect_equal "$output" "last: 1024"
  run -2 simulate probe no_such_case
  run -3 simulate probe finding_and_own_status
  expect_text "$output" "simulator: unchecked-error: "
}

@test "a missing program, or none, is an error that says so" {
  run ! "$SIMULATOR" "$BATS_TEST_TMPDIR/not there"
  expect_text "$output" "not there"
  run ! "$SIMULATOR"
  expect_text "${output,,}" "usage"
}

@test "the simulator and the program may live in folders with spaces, in any locale" {
  local folder="$BATS_TEST_TMPDIR/a folder"
  mkdir -- "$folder"
  find "${SIMULATOR%/*}" -maxdepth 1 -type f -exec cp -t "$folder" {} +
  cp -- "$PROGRAMS/probe" "$folder/a program"
  LC_ALL=C.UTF-8 run -0 --separate-stderr "$folder/cuda-sim" "$folder/a program" two_arrays
  expect_equal "$output" "last: 1024"
}

@test "the report lists the run from its start to its end" {
  run -0 simulate probe two_arrays
  expect_equal "$(report '.[0] | [.record, .format, .toolkit]')" "[\"start\",1,\"$CUDA_VERSION\"]"
  expect_equal "$(report 'all_of("kernel") | length')" "$(grep -c ^__global__ "$BATS_TEST_DIRNAME/programs/probe/probe.cu")"
  expect_text "$(report 'all_of("kernel")[].name')" "add_one(int const*, int*, int)"
  expect_equal "$(report 'all_of("call") | map(select(.name == "cudaMalloc") | .bytes)')" "[4096,4096]"
  expect_equal "$(report 'all_of("call") | map(.direction // empty)')" \
    '["HostToDevice","HostToDevice","DeviceToHost"]'
  expect_equal "$(report 'all_of("launch")[] | [.grid, .block, .shared_bytes, .depth, .tail]')" \
    '[[8,1,1],[128,1,1],0,0,false]'
  expect_equal "$(report 'all_of("launch")[] | [.status, .bytes_read, .bytes_written, .counts]')" \
    '["cudaSuccess",4096,4096,null]'
  expect_equal "$(report '.[-1] | [.record, .findings, .leaked_allocations]')" '["end",0,0]'
}

@test "CUDA_SIM_ORDER adds what each command and the host have waited for" {
  run -0 simulate probe two_streams
  expect_equal "$(report 'map(select(.record == "command" or has("unfinished")))')" '[]'
  CUDA_SIM_ORDER=1 run -0 simulate probe two_streams
  expect_equal "$(report 'all_of("command") | map([.kind, .bytes, .pageable, .stream, .after])')" \
    '[["copy-in",4096,false,1,[0,1]],["",0,false,2,[0,1,1]]]'
  expect_equal "$(report 'all_of("call") | map(select(.name | test("Async|Launch|Synch")).unfinished)')" \
    '[1,2,1,0]'
}

@test "the report ends with the most memory that was held at one time" {
  run -0 simulate probe two_streams
  expect_equal "$(report '.[-1] | [.peak_device_bytes, .peak_pinned_bytes]')" '[4096,8192]'
}

@test "a second run appends to the report" {
  run -0 simulate probe two_arrays
  CUDA_SIM_REPORT=$REPORT CUDA_SIM_SEED=5 run -0 "$SIMULATOR" "$PROGRAMS/probe" two_arrays
  expect_equal "$(report 'all_of("start") | [length, .[1].seed]')" "[2,5]"
}

@test "a report that cannot be written is an error that names the file" {
  CUDA_SIM_REPORT=$BATS_TEST_TMPDIR/missing/report run ! "$SIMULATOR" "$PROGRAMS/probe" two_arrays
  expect_text "$output" "missing/report"
}

@test "a full disk under the report is the machine's fault" {
  CUDA_SIM_REPORT=/dev/full run -125 "$SIMULATOR" "$PROGRAMS/probe" two_arrays
  expect_text "${lines[-1]}" "cannot write the report (No space left on device)"
}

@test "a simulator that was built for a newer processor says so, and make rebuilds it" {
  grep -q '^flags' /proc/cpuinfo || skip "only x86-64 builds depend on the processor"
  local folder=$BATS_TEST_TMPDIR/sim
  mkdir -p -- "$folder/objects"
  find "${SIMULATOR%/*}" -maxdepth 1 -type f -exec cp -t "$folder" {} +
  echo "sse2 avx9000" | tee "$folder/objects/processor-features" >"$folder/processor-features"
  run -125 "$folder/cuda-sim" "$PROGRAMS/probe" two_arrays
  expect_equal "${#lines[@]}" 1
  expect_text "$output" "lacks avx9000; run 'make -C tools/sim'"

  cp -a -- "$ROOT/build/sim/objects"/executor.o "$folder/objects"
  touch -d 2000-01-01 -- "$folder/objects/processor-features"
  run -0 make -n -C "$ROOT/tools/sim" unlocked BUILD="$BATS_TEST_TMPDIR"
  expect_text "$output" "-o $folder/objects/executor.o"
  expect_equal "$(grep -c -e -march <<<"$output")" 0
}

@test "a bad setting is an error that names it" {
  local setting
  for setting in SEED=x THREADS=0 THREADS=-1 LIMIT=1e6 MAX_BLOCKS=0 MEMORY=lots FAIL=cudaMalloc:0; do
    run ! env "CUDA_SIM_$setting" "$SIMULATOR" "$PROGRAMS/probe" two_arrays
    expect_text "$output" "CUDA_SIM_${setting%%=*}"
  done
}

@test "leaks are a note, which CUDA_SIM_QUIET drops along with the banner" {
  run -0 --separate-stderr simulate probe leaks
  expect_text "$stderr" "freed"
  expect_equal "$(report '.[-1] | [.findings, .leaked_allocations, .leaked_heap_allocations]')" "[0,1,1]"
  CUDA_SIM_QUIET=1 run -0 --separate-stderr simulate probe leaks
  expect_equal "$stderr" ""
}

@test "CUDA_SIM_FAIL fails the chosen call, and no other" {
  CUDA_SIM_FAIL=cudaMalloc:2 run -1 simulate probe two_arrays
  expect_equal "$(report 'all_of("call") | map(select(.name == "cudaMalloc") | .status)')" \
    '["cudaSuccess","cudaErrorMemoryAllocation"]'
  expect_equal "$(report '.[-1].findings')" 0
  CUDA_SIM_FAIL=launch run -1 simulate probe two_arrays
  expect_text "$output" "cudaGetLastError() failed"
  CUDA_SIM_FAIL=cudaDeviceSynchronize run -1 simulate probe two_arrays
  expect_text "$output" "cudaDeviceSynchronize() failed"
  CUDA_SIM_FAIL=device-malloc run -0 simulate probe leaks
  expect_text "$output" "the heap refused"
  CUDA_SIM_FAIL=cudaMalloc:3 run -0 simulate probe two_arrays
}

@test "an injected failure that the program never reads is a finding" {
  local call
  run -0 simulate probe nothing_checked
  for call in cudaMalloc launch cudaDeviceSynchronize; do
    CUDA_SIM_FAIL=$call run -86 simulate probe nothing_checked
    expect_equal "$(report 'all_of("finding") | map(.kind)')" '["unchecked-error"]'
  done
}

@test "CUDA_SIM_MAX_BLOCKS cuts the grid, which a grid-stride loop survives" {
  CUDA_SIM_MAX_BLOCKS=3 CUDA_SIM_COUNTS=1 run -0 --separate-stderr simulate probe two_arrays
  expect_equal "$output" "last: 1024"
  expect_equal "$(report 'all_of("launch")[].grid')" "[3,1,1]"
}

@test "CUDA_SIM_SKIP_KERNELS accepts launches and runs nothing" {
  CUDA_SIM_SKIP_KERNELS=1 run -0 --separate-stderr simulate probe two_arrays
  expect_equal "$output" "last: 0"
}

@test "CUDA_SIM_SKIP_COPIES checks and reports copies, and moves nothing" {
  CUDA_SIM_SKIP_COPIES=1 CUDA_SIM_SKIP_KERNELS=1 run -86 simulate probe a_gigabyte
  expect_text "$output" "OK: usage.ru_maxrss"
  expect_equal "$(report 'all_of("launch")[].grid')" "[1048576,1,1]"
  expect_equal "$(report 'all_of("call") | map(select(.direction) | .bytes) | unique')" "[1073741824]"
  expect_equal "$(report 'all_of("finding") | map(.kind)')" '["out-of-bounds"]'
}

@test "CUDA_SIM_LIMIT stops a kernel, and the finding states it" {
  CUDA_SIM_MAX_BLOCKS=1 CUDA_SIM_LIMIT=20 run -1 simulate probe two_arrays
  expect_text "$output" "simulator: runaway: "
  expect_text "$output" "CUDA_SIM_LIMIT"
}

@test "an allocation past the card's memory gives cudaErrorMemoryAllocation" {
  run -0 simulate probe fill_the_card
  CUDA_SIM_MEMORY=64 run -0 --separate-stderr simulate probe fill_the_card
  expect_equal "${lines[0]}" "64 MiB"
}

@test "sectors and bank conflicts follow the stride" {
  CUDA_SIM_COUNTS=1 run -0 simulate probe strides
  counts_of() { report "all_of(\"launch\") | map(select(.kernel | contains(\"$1\")) | .counts.$2)"; }
  expect_equal "$(counts_of strided_load global_load_requests)" "[1,1,1,1,1]"
  expect_equal "$(counts_of strided_load global_load_sectors)" "[1,4,8,32,32]"
  expect_equal "$(counts_of strided_load global_store_sectors)" "[4,4,4,4,4]"
  expect_equal "$(counts_of strided_shared shared_requests)" "[1,1,1,1,1]"
  expect_equal "$(counts_of strided_shared bank_conflicts)" "[0,0,1,31,0]"
}

@test "atomics in shared memory have conflicts of their own count, and one word has none" {
  cd "$BATS_TEST_TMPDIR"
  printf '%s\n' '__global__ void add(int stride) {' '  __shared__ int words[1024];' \
    '  atomicExch(&words[threadIdx.x * stride], 1);' '}' \
    'int main() { for (int stride : {0, 1, 2, 32}) add<<<1, 32>>>(stride); }' >add.cu
  nvcc -include initializer_list add.cu -o add
  CUDA_SIM_REPORT=$REPORT CUDA_SIM_COUNTS=1 run -0 "$SIMULATOR" ./add
  expect_equal "$(report 'all_of("launch") | map(.counts | [.atomic_bank_conflicts, .bank_conflicts])')" \
    "[[0,0],[0,0],[1,0],[31,0]]"
}

@test "what printf reads is not counted as the program's" {
  CUDA_SIM_COUNTS=1 run -0 simulate probe printing
  expect_text "$output" "t 31"
  expect_equal "$(report 'all_of("launch") | map([.bytes_read, .counts.global_load_requests])')" \
    "[[128,1],[128,1]]"
}

@test "nor are the parameters of a launch from a kernel" {
  cd "$BATS_TEST_TMPDIR"
  printf '%s\n' '__global__ void child(long, long) {}' \
    '__global__ void parent() { child<<<1, 1>>>(1, 2); }' \
    'int main() { parent<<<1, 1>>>(); return cudaDeviceSynchronize(); }' >launch.cu
  nvcc -rdc=true launch.cu -o launch
  CUDA_SIM_REPORT=$REPORT CUDA_SIM_COUNTS=1 run -0 "$SIMULATOR" ./launch
  expect_equal "$(report 'all_of("launch") | map([.bytes_written, .counts.global_store_requests])')" \
    "[[0,0],[0,0]]"
}

@test "the report gives the bytes of local arrays, and whether ptxas leaves them in memory" {
  cd "$BATS_TEST_TMPDIR"
  printf '%s\n' '__device__ int out[32];' '__global__ void pick(int k) {' \
    '  int values[8] = {};' '  values[threadIdx.x % 8] = 1;' '  out[threadIdx.x] = values[k];' '}' \
    '__global__ void plain() { out[threadIdx.x] = 1; }' \
    'int main() { pick<<<1, 32>>>(3); plain<<<1, 32>>>(); }' >pick.cu
  nvcc pick.cu -o pick
  CUDA_SIM_PTXAS=$(ptxas_path) \
  CUDA_SIM_REPORT=$REPORT CUDA_SIM_COUNTS=1 run -0 "$SIMULATOR" ./pick
  expect_equal "$(report 'all_of("launch") | map([.local_bytes, .unspilled_stack_bytes])')" \
    "[[$((32 * (8 + 2) * 4)),32],[0,null]]"
}

@test "the report gives the bytes of the busiest block and warp, on any number of cores" {
  local threads
  for threads in 1 4; do
    CUDA_SIM_THREADS=$threads run -0 simulate probe uneven_blocks
    expect_equal "$(report 'all_of("launch")[].busiest_block_bytes')" $(((128 + 10) * 8))
    expect_equal "$(report 'all_of("launch")[].busiest_warp_bytes')" $(((32 + 10) * 8))
  done
}

@test "barriers, shuffles, atomics and divergent branches are counted per warp" {
  CUDA_SIM_COUNTS=1 run -0 simulate probe cooperation
  expect_equal "$(report 'all_of("launch") | map(.counts | [.barriers, .shuffles, .atomics, .divergent_branches])')" \
    "[[2,2,1,0],[2,2,2,1]]"
  expect_equal "$(report 'all_of("launch") | map(.counts | .active_lanes == 32 * .instructions)')" \
    "[true,false]"
}

@test "CUDA_SIM_PROFILE prints the counts by kernel and line" {
  CUDA_SIM_PROFILE=1 run -0 --separate-stderr simulate probe strides
  expect_text "$stderr" "strided_shared_store"
  expect_text "$stderr" "probe.cu:$(grep -n 'tile\[threadIdx' "$BATS_TEST_DIRNAME/programs/probe/probe.cu" | cut -d: -f1)"
}
