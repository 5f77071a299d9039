#include "fsee/base/types.hpp"

#include <sstream>

namespace fsee {

void require_memory(double bytes, double budget, const char* what) {
  if (bytes <= budget) return;
  constexpr double kMebibyte = 1 << 20;
  std::ostringstream message;
  message.precision(4);
  message << what << " would need " << bytes / kMebibyte << " MiB, past the memory budget of "
          << budget / kMebibyte << " MiB";
  throw OverBudget(message.str());
}

}  // namespace fsee
