// Vectors that start on a cache line, so that no SIMD load straddles two lines.
#pragma once

#include <new>

#include "fsee/base/types.hpp"

namespace fsee {

// On Linux, asks that a large block be mapped 2 MB at a time, which saves most of its page faults.
void prefer_huge_pages(void* memory, size_t bytes);

template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    void* const memory = ::operator new(count * sizeof(T), kLine);
    prefer_huge_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* items, size_t /*count*/) { ::operator delete(items, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using Aligned = std::vector<T, LineAllocator<T>>;

}  // namespace fsee
