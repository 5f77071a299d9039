// Picks the build of the SIMD kernels to use, from the processor's features or FSEE_SIMD.
#include <atomic>
#include <cstdlib>
#include <string>

#include "fsee/bits/kernels.hpp"

namespace fsee {

extern const Kernels kPortableKernels, kAvx2Kernels, kAvx512Kernels, kNeonKernels;

namespace {

std::atomic<const Kernels*> chosen{nullptr};

}  // namespace

std::vector<const Kernels*> supported_kernels() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
    return {&kAvx512Kernels, &kAvx2Kernels, &kPortableKernels};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return {&kAvx2Kernels, &kPortableKernels};
#elif defined(__aarch64__)
  return {&kNeonKernels, &kPortableKernels};
#endif
  return {&kPortableKernels};
}

void use_kernels(std::string_view name) {
  std::string names;
  for (const Kernels* build : supported_kernels()) {
    if (name.empty() || name == build->name) {
      chosen = build;
      return;
    }
    names += (names.empty() ? "" : ", ") + std::string(build->name);
  }
  throw std::invalid_argument("FSEE_SIMD is '" + std::string(name) +
                              "', but this processor runs only: " + names);
}

const Kernels& kernels() {
  if (chosen.load() == nullptr) {
    const char* forced = std::getenv("FSEE_SIMD");
    use_kernels(forced != nullptr ? forced : "");
  }
  return *chosen;
}

}  // namespace fsee
