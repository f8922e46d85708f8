// Takes the place of ../matmul_half.cu, with tiles that are shuffled rather than padded. wmma
// cannot read those, so this names the instructions behind it, in PTX. They need sm_80 or newer.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

#include "cuda_check.h"
#include "matmul.h"

namespace {

constexpr unsigned kTileRows = 128;
constexpr unsigned kTileColumns = 128;
constexpr unsigned kDepth = 64;
constexpr unsigned kStages = 3;
constexpr unsigned kBlocksAtOnce = 2;

constexpr unsigned kSide = 16;      // Of a fragment.
constexpr unsigned kVector = 8;     // Halves in 16 bytes.
constexpr unsigned kFragments = 4;  // Of a warp, both down and across.
constexpr unsigned kWarpSide = kFragments * kSide;
constexpr unsigned kWarpsAcross = kTileColumns / kWarpSide;
constexpr unsigned kThreads = 32 * kWarpsAcross * (kTileRows / kWarpSide);

struct Matrix {
  const __half* data;
  std::size_t rows;
  std::size_t columns;
};

// Eight rows each keep their vectors in another order, so a column lies in all 32 banks.
template <unsigned kRows, unsigned kColumns>
struct Tile {
  static_assert(kColumns % (8 * kVector) == 0, "a row fills the banks evenly");
  alignas(128) __half values[kRows][kColumns];

  // The vector's address in shared memory, as PTX wants it.
  __device__ unsigned address(unsigned row, unsigned column) const {
    return __cvta_generic_to_shared(&values[row][column ^ (row % 8 * kVector)]);
  }

  // Outside the matrix a copy takes 0 bytes, and fills its place with zeros. That needs no branch.
  __device__ void start_copy(Matrix matrix, std::size_t top, std::size_t left) {
    constexpr unsigned kRowsPerTurn = kThreads * kVector / kColumns;
    static_assert(kRows % kRowsPerTurn == 0 && kRowsPerTurn % 8 == 0, "turns are all alike");
    const unsigned row = threadIdx.x * kVector / kColumns;
    const unsigned column = threadIdx.x * kVector % kColumns;
    const __half* from = &matrix.data[(top + row) * matrix.columns + left + column];
    const bool is_inside = top + row < matrix.rows && left + column < matrix.columns;
    const unsigned rows_inside = is_inside ? min(matrix.rows - top - row, std::size_t{kRows}) : 0;
#pragma unroll
    for (unsigned i = 0; i < kRows; i += kRowsPerTurn) {
      const unsigned to = address(row, column) + i * sizeof values[0];
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to),
                   "l"(from + i * matrix.columns), "r"(i < rows_inside ? 16 : 0));
    }
  }
};

struct Tiles {
  Tile<kTileRows, kDepth> a;
  Tile<kDepth, kTileColumns> b;
};

// What a warp needs for 16 steps along k. A lane has 8 halves of each fragment, in 4 registers.
struct Factors {
  unsigned a[kFragments][4];
  unsigned b[kFragments][4];
};

// Each lane names one vector of a fragment, and ldmatrix deals the values out as mma wants them.
__device__ Factors read_factors(const Tiles& tiles, unsigned y, unsigned x, unsigned d) {
  const unsigned row = threadIdx.x % kSide;
  const unsigned column = threadIdx.x % 32 / kSide * kVector;
  Factors factors;
#pragma unroll
  for (unsigned i = 0; i < kFragments; ++i) {
    unsigned* const a = factors.a[i];
    unsigned* const b = factors.b[i];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                 : "r"(tiles.b.address(d + row, x + i * kSide + column)));
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(tiles.a.address(y + i * kSide + row, d + column)));
  }
  return factors;
}

// One mma makes 16 rows of 8 sums. A lane has two neighbours of them, and the two 8 rows below.
using Sums = float4[kFragments][2 * kFragments];

__device__ void accumulate(const Factors& factors, Sums& sums) {
#pragma unroll
  for (unsigned i = 0; i < kFragments; ++i) {
#pragma unroll
    for (unsigned step = 0; step < 2 * kFragments; ++step) {
      const unsigned j = i % 2 == 0 ? step : 2 * kFragments - 1 - step;  // As in matmul.cu.
      const unsigned* const a = factors.a[i];
      const unsigned* const b = &factors.b[j / 2][j % 2 * 2];
      float4& sum = sums[i][j];
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
          " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    }
  }
}

// Stores a warp's sums, which begin at (top, left) of C. __stcs lets the cache drop them first.
__device__ void store(const Sums& sums, std::size_t top, std::size_t left, float* c, std::size_t m,
                      std::size_t n) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (unsigned i = 0; i < kFragments; ++i) {
#pragma unroll
    for (unsigned j = 0; j < 2 * kFragments; ++j) {
      const std::size_t row = top + i * kSide + lane / 4;
      const std::size_t column = left + j * 8 + lane % 4 * 2;
      if (row < m && column < n) {
        const float4 sum = sums[i][j];
        __stcs(reinterpret_cast<float2*>(&c[row * n + column]), {sum.x, sum.y});
        __stcs(reinterpret_cast<float2*>(&c[(row + 8) * n + column]), {sum.z, sum.w});
      }
    }
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksAtOnce)
    multiply_shuffled(Matrix a, Matrix b, float* c, unsigned across) {
  extern __shared__ Tiles stages[];
  const std::size_t top = std::size_t{blockIdx.x / across} * kTileRows;
  const std::size_t left = std::size_t{blockIdx.x % across} * kTileColumns;
  const unsigned y = threadIdx.x / 32 / kWarpsAcross * kWarpSide;
  const unsigned x = threadIdx.x / 32 % kWarpsAcross * kWarpSide;

  const auto start_round = [&](std::size_t start, Tiles& tiles) {
    tiles.a.start_copy(a, top, start);
    tiles.b.start_copy(b, start, left);
    __pipeline_commit();
  };
  for (unsigned stage = 0; stage < kStages; ++stage) {
    start_round(stage * kDepth, stages[stage]);
  }
  __pipeline_wait_prior(kStages - 1);
  __syncthreads();

  Sums sums = {};
  unsigned current = 0;
  Factors factors = read_factors(stages[current], y, x, 0);
  for (std::size_t start = 0; start < a.columns; start += kDepth) {
#pragma unroll
    for (unsigned d = kSide; d < kDepth; d += kSide) {
      const Factors next = read_factors(stages[current], y, x, d);
      accumulate(factors, sums);
      factors = next;
    }
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();  // The next tiles are complete, and nobody reads these any more.
    Tiles& spare = stages[current];
    current = (current + 1) % kStages;
    const Factors next = read_factors(stages[current], y, x, 0);
    start_round(start + kStages * kDepth, spare);
    accumulate(factors, sums);
    factors = next;
  }
  __pipeline_wait_prior(0);
  store(sums, top + y, left + x, c, a.rows, b.columns);
}

}  // namespace

void matmul_half(const __half* a, const __half* b, float* c, std::size_t m, std::size_t n,
                 std::size_t k) {
  const unsigned across = (n + kTileColumns - 1) / kTileColumns;
  const unsigned blocks = (m + kTileRows - 1) / kTileRows * across;
  constexpr int kSharedBytes = kStages * sizeof(Tiles);
  if (blocks > 0) {
    CUDA_CHECK(cudaFuncSetAttribute(multiply_shuffled, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    kSharedBytes));
    multiply_shuffled<<<blocks, kThreads, kSharedBytes>>>(Matrix{a, m, k}, Matrix{b, k, n}, c,
                                                          across);
    CUDA_CHECK(cudaGetLastError());
  }
}
