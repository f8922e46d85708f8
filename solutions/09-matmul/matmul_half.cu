#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include <algorithm>

#include "cuda_check.h"
#include "matmul.h"

namespace {

namespace wmma = nvcuda::wmma;

// A block's tile of C, how far along k it goes in one round, and a warp's share of the tile.
constexpr unsigned kTileRows = 128;
constexpr unsigned kTileColumns = 256;
constexpr unsigned kDepth = 32;
constexpr unsigned kWarpRows = 64;
constexpr unsigned kWarpColumns = 64;
// One round's tiles are in use while the others are filled. Before sm_80 there is room for two.
constexpr unsigned kStages = std::min({__CUDA_ARCH_LIST__}) >= 800 ? 3 : 2;

constexpr unsigned kSide = 16;   // Of a fragment.
constexpr unsigned kVector = 8;  // Halves in 16 bytes.
constexpr unsigned kFragmentsDown = kWarpRows / kSide;
constexpr unsigned kFragmentsAcross = kWarpColumns / kSide;
constexpr unsigned kWarpsAcross = kTileColumns / kWarpColumns;
constexpr unsigned kThreads = 32 * kWarpsAcross * (kTileRows / kWarpRows);

using FromA = wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major>;
using FromB = wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>;

struct Matrix {
  const __half* data;
  std::size_t rows;
  std::size_t columns;
};

// The spare vector in each row puts the rows of a fragment into different banks.
struct alignas(32) Tiles {
  __half a[kTileRows][kDepth + kVector];
  __half b[kDepth][kTileColumns + kVector];
};

// Starts to copy a piece of a matrix into a tile. Outside the matrix the tile gets zeros.
template <unsigned kRows, unsigned kPitch>
__device__ void start_copy(Matrix matrix, std::size_t top, std::size_t left,
                           __half (&tile)[kRows][kPitch]) {
  constexpr unsigned kColumns = kPitch - kVector;
  constexpr unsigned kRowsPerTurn = kThreads * kVector / kColumns;
  static_assert(kRows % kRowsPerTurn == 0, "all threads copy the same amount");
  const unsigned row = threadIdx.x * kVector / kColumns;
  const unsigned column = threadIdx.x * kVector % kColumns;
  const std::size_t first = (top + row) * matrix.columns + left + column;

  // The whole block takes the same branch, so the usual case pays for one test.
  if (top + kRows <= matrix.rows && left + kColumns <= matrix.columns) {
#pragma unroll
    for (unsigned i = 0; i < kRows; i += kRowsPerTurn) {
      __pipeline_memcpy_async(&tile[row + i][column], &matrix.data[first + i * matrix.columns], 16);
    }
    return;
  }
  for (unsigned i = 0; i < kRows; i += kRowsPerTurn) {
    if (top + row + i < matrix.rows && left + column < matrix.columns) {
      __pipeline_memcpy_async(&tile[row + i][column], &matrix.data[first + i * matrix.columns], 16);
    } else {
      *reinterpret_cast<int4*>(&tile[row + i][column]) = int4{};
    }
  }
}

// What a warp needs for 16 steps along k.
struct Factors {
  FromA a[kFragmentsDown];
  FromB b[kFragmentsAcross];
};

// The warp's sums begin at row `y` and column `x` of the tile.
__device__ Factors read_factors(const Tiles& tiles, unsigned y, unsigned x, unsigned d) {
  Factors factors;
#pragma unroll
  for (unsigned j = 0; j < kFragmentsAcross; ++j) {
    wmma::load_matrix_sync(factors.b[j], &tiles.b[d][x + j * kSide], kTileColumns + kVector);
  }
#pragma unroll
  for (unsigned i = 0; i < kFragmentsDown; ++i) {
    wmma::load_matrix_sync(factors.a[i], &tiles.a[y + i * kSide][d], kDepth + kVector);
  }
  return factors;
}

__device__ void accumulate(const Factors& factors, Sums (&sums)[kFragmentsDown][kFragmentsAcross]) {
#pragma unroll
  for (unsigned i = 0; i < kFragmentsDown; ++i) {
#pragma unroll
    for (unsigned j = 0; j < kFragmentsAcross; ++j) {
      wmma::mma_sync(sums[i][j], factors.a[i], factors.b[j], sums[i][j]);
    }
  }
}

// A block computes one tile of C, and each warp keeps its share of that in fragments.
__global__ void __launch_bounds__(kThreads)
    multiply_halves(Matrix a, Matrix b, float* c, unsigned across) {
  extern __shared__ Tiles stages[];
  const std::size_t top = std::size_t{blockIdx.x / across} * kTileRows;
  const std::size_t left = std::size_t{blockIdx.x % across} * kTileColumns;
  const unsigned y = threadIdx.x / 32 / kWarpsAcross * kWarpRows;
  const unsigned x = threadIdx.x / 32 % kWarpsAcross * kWarpColumns;

  // Each call commits one batch, even past the end of k, so that waiting can count batches.
  const auto start_round = [&](std::size_t start, Tiles& tiles) {
    start_copy(a, top, start, tiles.a);
    start_copy(b, start, left, tiles.b);
    __pipeline_commit();
  };
  for (unsigned stage = 0; stage < kStages - 1; ++stage) {
    start_round(stage * kDepth, stages[stage]);
  }

  Sums sums[kFragmentsDown][kFragmentsAcross];
#pragma unroll
  for (unsigned i = 0; i < kFragmentsDown * kFragmentsAcross; ++i) {
    wmma::fill_fragment(sums[i / kFragmentsAcross][i % kFragmentsAcross], 0.0f);
  }

  const auto await_round = [] {
    __pipeline_wait_prior(kStages - 2);  // This thread's copies for the next round have arrived.
    __syncthreads();                     // So have everybody's, and nobody reads the last round's.
  };
  await_round();
  unsigned current = 0;
  unsigned spare = kStages - 1;
  Factors factors = read_factors(stages[current], y, x, 0);
  for (std::size_t start = 0; start < a.columns; start += kDepth) {
    start_round(start + (kStages - 1) * kDepth, stages[spare]);
#pragma unroll
    for (unsigned d = kSide; d <= kDepth; d += kSide) {
      if (d == kDepth) {
        await_round();
        spare = current;
        current = (current + 1) % kStages;
      }
      const Factors next = read_factors(stages[current], y, x, d % kDepth);
      accumulate(factors, sums);
      factors = next;
    }
  }

#pragma unroll
  for (unsigned i = 0; i < kFragmentsDown; ++i) {
#pragma unroll
    for (unsigned j = 0; j < kFragmentsAcross; ++j) {
      const std::size_t row = top + y + i * kSide;
      const std::size_t column = left + x + j * kSide;
      if (row < a.rows && column < b.columns) {
        wmma::store_matrix_sync(&c[row * b.columns + column], sums[i][j], b.columns,
                                wmma::mem_row_major);
      }
    }
  }
}

}  // namespace

void matmul_half(const __half* a, const __half* b, float* c, std::size_t m, std::size_t n,
                 std::size_t k) {
  const unsigned across = (n + kTileColumns - 1) / kTileColumns;
  const unsigned blocks = (m + kTileRows - 1) / kTileRows * across;
  constexpr int kSharedBytes = kStages * sizeof(Tiles);
  if (blocks > 0) {
    CUDA_CHECK(cudaFuncSetAttribute(multiply_halves, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    kSharedBytes));
    multiply_halves<<<blocks, kThreads, kSharedBytes>>>(Matrix{a, m, k}, Matrix{b, k, n}, c,
                                                        across);
    CUDA_CHECK(cudaGetLastError());
  }
}
