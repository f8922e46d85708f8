#include "histogram.h"

#include "cuda_check.h"

constexpr unsigned kBlockSize = 1024;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kLoadsAtOnce = 2;
constexpr unsigned kWordBytes = sizeof(unsigned);

using Counter = unsigned long long;
static_assert(sizeof(Counter) == sizeof(std::size_t));

// A bin is a row of 32 counters, one in each bank, and a lane uses only the one in its own bank.
// The block's warps share the rows, so the addition is still an atomic.
__device__ void count_byte(unsigned* bins, unsigned byte) {
  const unsigned lane = threadIdx.x % kWarpSize;
  // This is &bins[byte * kWarpSize + lane]. Worked out in bytes, it takes fewer instructions.
  const unsigned offset = byte * kWarpSize * kWordBytes + lane * kWordBytes;
  atomicAdd(reinterpret_cast<unsigned*>(reinterpret_cast<char*>(bins) + offset), 1);
}

// Neighbouring threads add up neighbouring rows, so each starts in another bank.
__device__ Counter sum_of_bin(const unsigned* bins, unsigned bin) {
  Counter sum = 0;
  for (unsigned k = 0; k < kWarpSize; ++k) {
    sum += bins[bin * kWarpSize + (bin + k) % kWarpSize];
  }
  return sum;
}

__device__ void count_vector(unsigned* bins, uint4 vector) {
  const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
  for (const unsigned word : words) {
    for (unsigned k = 0; k < 4; ++k) {
      // Byte k of the word and three bytes of the 0, in one instruction.
      count_byte(bins, __byte_perm(word, 0, 0x4440 + k));
    }
  }
}

// Counts this thread's share of the bytes.
__device__ void count_share(unsigned* bins, const std::uint8_t* bytes, std::size_t n) {
  // Up to 15 bytes before the first multiple of 16, whole vectors, and up to 15 bytes after them.
  const std::size_t head = min(n, -reinterpret_cast<std::uintptr_t>(bytes) % sizeof(uint4));
  const std::size_t vector_count = (n - head) / sizeof(uint4);
  const std::size_t tail = (n - head) % sizeof(uint4);
  const uint4* vectors = reinterpret_cast<const uint4*>(bytes + head);
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;

  for (std::size_t i = first; i < vector_count; i += kLoadsAtOnce * stride) {
    // All loads start before the first is used, so that their waits overlap.
    uint4 loaded[kLoadsAtOnce];
    for (unsigned k = 0; k < kLoadsAtOnce; ++k) {
      loaded[k] = i + k * stride < vector_count ? __ldcs(&vectors[i + k * stride]) : uint4{};
    }
    for (unsigned k = 0; k < kLoadsAtOnce; ++k) {
      if (i + k * stride < vector_count) {
        count_vector(bins, loaded[k]);
      }
    }
  }
  if (first < head) {
    count_byte(bins, bytes[first]);
  }
  if (first < tail) {
    count_byte(bins, bytes[n - 1 - first]);
  }
}

__global__ void count_bytes(const std::uint8_t* bytes, std::size_t n, Counter* counts) {
  __shared__ unsigned bins[kBins * kWarpSize];
  for (unsigned i = threadIdx.x; i < kBins * kWarpSize; i += blockDim.x) {
    bins[i] = 0;
  }
  __syncthreads();

  count_share(bins, bytes, n);
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    const Counter sum = sum_of_bin(bins, bin);
    if (sum != 0) {
      atomicAdd(&counts[bin], sum);
    }
  }
}

// Each block pays for clearing and merging its bins, so there are only enough to fill the card.
unsigned blocks_for(std::size_t n) {
  int device = 0;
  int multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  return min(n / (kBlockSize * sizeof(uint4)) + 1, std::size_t{2} * multiprocessors);
}

void histogram(const void* data, std::size_t n, std::size_t* counts) {
  const unsigned blocks = blocks_for(n);
  CUDA_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof *counts));
  count_bytes<<<blocks, kBlockSize>>>(static_cast<const std::uint8_t*>(data), n,
                                      reinterpret_cast<Counter*>(counts));
  CUDA_CHECK(cudaGetLastError());
}
