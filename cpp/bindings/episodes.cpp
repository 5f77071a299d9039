#include "fsee/data/episodes.hpp"

#include "common.hpp"

namespace fsee::bindings {

void bind_episodes(py::module_& module) {
  using Keys = const Array<std::int64_t>&;
  using Flags = const Array<bool>&;
  module.def(
      "link_rows",
      [](Keys episodes, Keys times, Flags acted, Flags terminated, Flags truncated,
         const Array<double>& rewards, std::optional<bool> autoreset) {
        const StepRows rows{view(episodes),   view(times),     view(acted),
                            view(terminated), view(truncated), view(rewards)};
        const LinkedRows linked = without_gil([&] { return link_rows(rows, autoreset); });
        return std::tuple(copied(linked.steps), copied(linked.following), copied(linked.endings),
                          linked.may_be_resets);
      },
      "episodes"_a.noconvert(), "times"_a.noconvert(), "acted"_a.noconvert(),
      "terminated"_a.noconvert(), "truncated"_a.noconvert(), "rewards"_a.noconvert(),
      "autoreset"_a);
}

}  // namespace fsee::bindings
