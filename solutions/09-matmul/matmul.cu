#include "matmul.h"

#include <cstdint>

#include "cuda_check.h"

// A block's tile of C, how far along k it goes in one round, and a thread's share of the tile.
constexpr unsigned kTileRows = 128;
constexpr unsigned kTileColumns = 256;
constexpr unsigned kDepth = 8;
constexpr unsigned kThreadRows = 16;
constexpr unsigned kThreadColumns = 8;
constexpr unsigned kBlocksAtOnce = 1;  // On one multiprocessor.
// The step by which a round's loads have arrived, and which leaves the stores time to finish.
constexpr unsigned kUnloadAt = kDepth - 2;

constexpr unsigned kThreadsDown = kTileRows / kThreadRows;
constexpr unsigned kThreadsAcross = kTileColumns / kThreadColumns;
constexpr unsigned kThreads = kThreadsDown * kThreadsAcross;
static_assert(kThreadsDown % 4 == 0 && kThreadsAcross % 8 == 0, "a warp is 4 x 8 threads");
static_assert(kDepth % 4 == 0 && kThreadRows % 4 == 0 && kThreadColumns % 4 == 0, "whole vectors");

// How many tiles it takes to cover `size` elements.
__host__ __device__ unsigned tiles_for(std::size_t size, unsigned tile) {
  return (size + tile - 1) / tile;
}

struct Matrix {
  const float* data;
  std::size_t rows;
  std::size_t columns;
};

// Outside the matrix this gives 0, which adds nothing to a sum.
__device__ float element(Matrix matrix, std::size_t row, std::size_t column) {
  const bool is_inside = row < matrix.rows && column < matrix.columns;
  return is_inside ? matrix.data[row * matrix.columns + column] : 0.0f;
}

// Whether every row starts at a multiple of 16 bytes.
__device__ bool has_aligned_rows(const float* data, std::size_t columns) {
  return reinterpret_cast<std::uintptr_t>(data) % 16 == 0 && columns % 4 == 0;
}

// One load and one store. Both addresses must be multiples of 16.
__device__ void copy_four(float* to, const float* from) {
  *reinterpret_cast<float4*>(to) = *reinterpret_cast<const float4*>(from);
}

// What one thread carries of a piece of a matrix, from global to shared memory. The piece is dealt
// out to the threads row by row, four floats at a time.
template <unsigned kRows, unsigned kColumns>
struct Cargo {
  static constexpr unsigned kTurns = kRows * kColumns / (4 * kThreads);
  static constexpr unsigned kRowsPerTurn = 4 * kThreads / kColumns;
  static_assert(kTurns * kRowsPerTurn == kRows, "all threads carry the same amount");

  alignas(16) float values[kTurns][4];

  __device__ unsigned row(unsigned turn) const {
    return turn * kRowsPerTurn + 4 * threadIdx.x / kColumns;
  }
  __device__ unsigned column() const { return 4 * threadIdx.x % kColumns; }

  // For a piece that lies wholly inside a matrix with aligned rows.
  __device__ void load_vectors(Matrix matrix, std::size_t top, std::size_t left) {
    const float* first = &matrix.data[(top + row(0)) * matrix.columns + left + column()];
#pragma unroll
    for (unsigned turn = 0; turn < kTurns; ++turn) {
      copy_four(values[turn], first + turn * kRowsPerTurn * matrix.columns);
    }
  }

  __device__ void load_floats(Matrix matrix, std::size_t top, std::size_t left) {
#pragma unroll
    for (unsigned i = 0; i < 4 * kTurns; ++i) {
      values[i / 4][i % 4] = element(matrix, top + row(i / 4), left + column() + i % 4);
    }
  }
};
using CargoOfA = Cargo<kTileRows, kDepth>;
using CargoOfB = Cargo<kDepth, kTileColumns>;

// The pieces of A and B that a block needs for one round. A's is transposed, so that a thread's
// values lie side by side. Its 4 spare floats spread the stores over all banks.
struct alignas(16) Tiles {
  float a[kDepth][kTileRows + 4];
  float b[kDepth][kTileColumns];
};

__device__ void unload(const CargoOfA& a, const CargoOfB& b, Tiles& tiles) {
#pragma unroll
  for (unsigned i = 0; i < 4 * CargoOfA::kTurns; ++i) {
    tiles.a[a.column() + i % 4][a.row(i / 4)] = a.values[i / 4][i % 4];
  }
#pragma unroll
  for (unsigned turn = 0; turn < CargoOfB::kTurns; ++turn) {
    copy_four(&tiles.b[b.row(turn)][b.column()], b.values[turn]);
  }
}

// The row of the tile that is a thread's row `i`, and likewise for its column `j`. A thread has
// runs of four of each, and a warp is a patch of 4 x 8 threads. Every four lanes form a square:
// shared memory serves vectors twice as fast to lanes that ask for them in pairs.
constexpr unsigned kWarpsAcross = kThreadsAcross / 8;
__device__ unsigned row_of(unsigned i) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned y = threadIdx.x / 32 / kWarpsAcross * 4 + lane / 16 * 2 + lane % 2;
  return (i / 4 * kThreadsDown + y) * 4 + i % 4;
}
__device__ unsigned column_of(unsigned j) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned x = threadIdx.x / 32 % kWarpsAcross * 8 + lane % 16 / 2;
  return (j / 4 * kThreadsAcross + x) * 4 + j % 4;
}

// What a thread needs for one step along k.
struct Factors {
  alignas(16) float a[kThreadRows];
  alignas(16) float b[kThreadColumns];
};

__device__ Factors read_factors(const Tiles& tiles, unsigned d) {
  Factors factors;
#pragma unroll
  for (unsigned j = 0; j < kThreadColumns; j += 4) {
    copy_four(&factors.b[j], &tiles.b[d][column_of(j)]);
  }
#pragma unroll
  for (unsigned i = 0; i < kThreadRows; i += 4) {
    copy_four(&factors.a[i], &tiles.a[d][row_of(i)]);
  }
  return factors;
}

// Every other row runs backwards, so each term shares a factor with the one before. The
// multiprocessor then keeps that at hand, and has one register fewer to read.
__device__ void accumulate(const Factors& factors, float (&sums)[kThreadRows][kThreadColumns]) {
#pragma unroll
  for (unsigned i = 0; i < kThreadRows; ++i) {
#pragma unroll
    for (unsigned step = 0; step < kThreadColumns; ++step) {
      const unsigned j = i % 2 == 0 ? step : kThreadColumns - 1 - step;
      sums[i][j] += factors.a[i] * factors.b[j];
    }
  }
}

// Stores four neighbours in a row of C, as far as the row goes.
__device__ void store_four(float* c, std::size_t n, std::size_t row, std::size_t column,
                           const float* values) {
  if (has_aligned_rows(c, n) && column < n) {
    copy_four(&c[row * n + column], values);
  } else {
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      if (column + j < n) {
        c[row * n + column + j] = values[j];
      }
    }
  }
}

// A block computes one tile of C, and each thread keeps its share of that in registers.
__global__ void __launch_bounds__(kThreads, kBlocksAtOnce) multiply(Matrix a, Matrix b, float* c) {
  __shared__ Tiles tiles[2];
  const unsigned across = tiles_for(b.columns, kTileColumns);
  const std::size_t top = std::size_t{blockIdx.x / across} * kTileRows;
  const std::size_t left = std::size_t{blockIdx.x % across} * kTileColumns;

  // Most tests have the same outcome in every round, so the loop is left with one.
  const bool suits_vectors = has_aligned_rows(a.data, a.columns) && top + kTileRows <= a.rows &&
                             has_aligned_rows(b.data, b.columns) &&
                             left + kTileColumns <= b.columns;
  const std::size_t vectors_end = suits_vectors ? a.columns : 0;
  CargoOfA of_a;
  CargoOfB of_b;
  const auto load = [&](std::size_t start) {
    if (start + kDepth <= vectors_end) {
      of_a.load_vectors(a, top, start);
      of_b.load_vectors(b, start, left);
    } else {
      of_a.load_floats(a, top, start);
      of_b.load_floats(b, start, left);
    }
  };

  load(0);
  unload(of_a, of_b, tiles[0]);
  __syncthreads();

  // Global memory is read one round before the use, and shared memory one step before.
  alignas(16) float sums[kThreadRows][kThreadColumns] = {};
  unsigned current = 0;
  Factors factors = read_factors(tiles[current], 0);
  for (std::size_t start = 0; start < a.columns; start += kDepth) {
    load(start + kDepth);
#pragma unroll
    for (unsigned d = 1; d <= kDepth; ++d) {
      if (d == kUnloadAt) {
        unload(of_a, of_b, tiles[1 - current]);
      }
      if (d == kDepth) {
        __syncthreads();  // The other tiles are complete, and nobody reads these any more.
        current = 1 - current;
      }
      const Factors next = read_factors(tiles[current], d % kDepth);
      accumulate(factors, sums);
      factors = next;
    }
  }

#pragma unroll
  for (unsigned i = 0; i < kThreadRows; ++i) {
#pragma unroll
    for (unsigned j = 0; j < kThreadColumns; j += 4) {
      if (top + row_of(i) < a.rows) {
        store_four(c, b.columns, top + row_of(i), left + column_of(j), &sums[i][j]);
      }
    }
  }
}

void matmul(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  // The tiles are numbered row by row, since a grid's y ends at 65,535.
  const unsigned blocks = tiles_for(m, kTileRows) * tiles_for(n, kTileColumns);
  if (blocks > 0) {
    multiply<<<blocks, kThreads>>>(Matrix{a, m, k}, Matrix{b, k, n}, c);
    CUDA_CHECK(cudaGetLastError());
  }
}
