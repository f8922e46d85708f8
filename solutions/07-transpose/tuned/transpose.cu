// Takes the place of ../transpose.cu. Its blocks are over sooner: they move four floats with one
// instruction where the matrix allows, and find their tile without a division.
#include <cstdint>

#include "cuda_check.h"
#include "matrix.h"

constexpr unsigned kTile = 64;
constexpr unsigned kThreads = 512;
constexpr unsigned kLargestGridY = 65535;

// Neighbours in a row, which one instruction loads or stores.
template <unsigned kWidth>
struct alignas(kWidth * sizeof(float)) Run {
  float values[kWidth];
};

// Both sides of the matrix are multiples of kWidth, so a run lies wholly inside it or outside.
template <unsigned kWidth>
__global__ void transpose_runs(const Run<kWidth>* in, Run<kWidth>* out, unsigned rows,
                               unsigned columns) {
  constexpr unsigned kRowsPerTurn = kThreads * kWidth / kTile;
  constexpr unsigned kTurns = kTile / kRowsPerTurn;
  __shared__ float tile[kTile][kTile + 1];
  const unsigned x = threadIdx.x * kWidth % kTile;
  const unsigned y = threadIdx.x * kWidth / kTile;
  const unsigned top = blockIdx.x * kTile;
  const unsigned left = (blockIdx.z * gridDim.y + blockIdx.y) * kTile;

  Run<kWidth> loaded[kTurns] = {};
  for (unsigned k = 0; k < kTurns; ++k) {
    const unsigned row = top + y + k * kRowsPerTurn;
    if (row < rows && left + x < columns) {
      loaded[k] = in[(std::size_t(row) * columns + left + x) / kWidth];
    }
  }
  for (unsigned i = 0; i < kTurns * kWidth; ++i) {
    tile[y + i / kWidth * kRowsPerTurn][x + i % kWidth] = loaded[i / kWidth].values[i % kWidth];
  }
  __syncthreads();

  for (unsigned k = 0; k < kTurns; ++k) {
    Run<kWidth> turned;
    for (unsigned i = 0; i < kWidth; ++i) {
      turned.values[i] = tile[x + i][y + k * kRowsPerTurn];
    }
    const unsigned column = left + y + k * kRowsPerTurn;
    if (top + x < rows && column < columns) {
      out[(std::size_t(column) * rows + top + x) / kWidth] = turned;
    }
  }
}

template <unsigned kWidth>
void launch(const float* in, float* out, unsigned rows, unsigned columns) {
  const unsigned tiles_down = (rows + kTile - 1) / kTile;
  const unsigned tiles_across = (columns + kTile - 1) / kTile;
  const unsigned layers = (tiles_across + kLargestGridY - 1) / kLargestGridY;
  const dim3 grid(tiles_down, (tiles_across + layers - 1) / layers, layers);
  transpose_runs<<<grid, kThreads>>>(reinterpret_cast<const Run<kWidth>*>(in),
                                     reinterpret_cast<Run<kWidth>*>(out), rows, columns);
  CUDA_CHECK(cudaGetLastError());
}

// Whether every row of a matrix starts at a multiple of 16 bytes.
bool has_aligned_rows(const float* matrix, int columns) {
  return reinterpret_cast<std::uintptr_t>(matrix) % sizeof(Run<4>) == 0 && columns % 4 == 0;
}

void transpose(const float* in, float* out, int rows, int columns) {
  if (rows == 0 || columns == 0) {
    return;
  }
  if (has_aligned_rows(in, columns) && has_aligned_rows(out, rows)) {
    launch<4>(in, out, rows, columns);
  } else {
    launch<1>(in, out, rows, columns);
  }
}
