#include "softmax.h"

#include <cfloat>
#include <cmath>

#include "cuda_check.h"
#include "rows.cuh"

// Values for each thread. The small share gives a short row more lanes, whose loads then lie closer
// together. The large one is for rows that would take a very large block.
constexpr unsigned kSmallShare = 8;
constexpr unsigned kShare = 16;
constexpr unsigned kLargeShare = 32;

// Keeps the row in its threads' registers, so it reads and writes each value once.
template <unsigned kCount>
__global__ void __launch_bounds__(kLargestBlock)
    softmax_in_registers(const float* in, std::size_t rows, unsigned columns, bool vectors,
                         float* out) {
  // Threads past the last row have no values, but their warp needs them for its shuffles.
  const unsigned length = my_row() < rows ? columns : 0;
  const std::size_t start = my_row() * length;

  float share[kCount];
  load_share(in + start, length, vectors, -INFINITY, share);
  const float largest = join_row<Max>(join_share<Max>(share));
#pragma unroll
  for (unsigned k = 0; k < kCount; ++k) {
    share[k] = expf(share[k] - largest);
  }
  const float scale = 1 / join_row<Add>(join_share<Add>(share));
#pragma unroll
  for (unsigned k = 0; k < kCount; ++k) {
    share[k] *= scale;
  }
  store_share(share, length, vectors, out + start);
}

// A block for each row, of any length. It reads the row twice, a piece at a time.
__global__ void __launch_bounds__(kLargestBlock)
    softmax_long_rows(const float* in, std::size_t columns, bool vectors, float* out) {
  const float* x = in + blockIdx.x * columns;
  float* y = out + blockIdx.x * columns;
  const std::size_t piece = kShare * blockDim.x;
  float share[kShare];

  // The sum is that of exp(value - largest) over this thread's values so far. The maximum starts
  // finite, because the first values may be -INFINITY, and -INFINITY minus itself is NaN.
  float largest = -FLT_MAX;
  CompensatedSum sum;
  for (std::size_t start = 0; start < columns; start += piece) {
    load_share(x + start, min(piece, columns - start), vectors, -INFINITY, share);
    const float before = largest;
    largest = fmaxf(largest, join_share<Max>(share));
#pragma unroll
    for (float& value : share) {
      value = expf(value - largest);
    }
    sum.multiply(expf(before - largest));
    sum.add(join_share<Add>(share));
  }
  const float row_largest = join_row<Max>(largest);
  const float scale = 1 / join_row<Add>(sum.total * expf(largest - row_largest));

  for (std::size_t start = 0; start < columns; start += piece) {
    const unsigned length = min(piece, columns - start);
    load_share(x + start, length, vectors, -INFINITY, share);
#pragma unroll
    for (float& value : share) {
      value = expf(value - row_largest) * scale;
    }
    store_share(share, length, vectors, y + start);
  }
}

template <unsigned kCount>
void launch_in_registers(const float* in, std::size_t rows, unsigned columns, bool vectors,
                         float* out) {
  const dim3 block = block_for(columns, kCount);
  softmax_in_registers<kCount><<<grid_for(rows, block), block>>>(in, rows, columns, vectors, out);
}

void softmax(const float* in, std::size_t rows, std::size_t columns, float* out) {
  if (rows == 0 || columns == 0) {
    return;
  }
  const bool vectors = suits_vectors(in, columns) && suits_vectors(out, columns);
  if (columns <= kSmallShare * kWarpSize) {
    launch_in_registers<kSmallShare>(in, rows, columns, vectors, out);
  } else if (columns <= kShare * kLargestBlock / 4) {
    launch_in_registers<kShare>(in, rows, columns, vectors, out);
  } else if (columns <= kLargeShare * kLargestBlock) {
    launch_in_registers<kLargeShare>(in, rows, columns, vectors, out);
  } else {
    softmax_long_rows<<<rows, kLargestBlock>>>(in, columns, vectors, out);
  }
  CUDA_CHECK(cudaGetLastError());
}
