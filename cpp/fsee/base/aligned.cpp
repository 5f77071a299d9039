#include "fsee/base/aligned.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace fsee {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{1} << 21;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace fsee
