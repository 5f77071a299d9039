// Views of arrays that Python owns. Strides are in bytes, and need not be aligned or positive.
#pragma once

#include <cstring>
#include <ranges>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

template <class T>
struct Strided {
  const std::byte* data = nullptr;
  size_t size = 0;
  std::ptrdiff_t stride = sizeof(T);

  static Strided of(std::span<const T> values) {
    return {std::as_bytes(values).data(), values.size()};
  }

  T operator[](size_t i) const {
    T value;
    std::memcpy(&value, data + static_cast<std::ptrdiff_t>(i) * stride, sizeof value);
    return value;
  }
  std::vector<T> to_vector() const { return gathered(*this, std::views::iota(size_t{0}, size)); }
};

}  // namespace fsee
