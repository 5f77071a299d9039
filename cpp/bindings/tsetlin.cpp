#include "common.hpp"
#include "fsee/tsetlin/clauses.hpp"

namespace fsee::bindings {

void bind_tsetlin(py::module_& module) {
  module.def(
      "evaluate_clauses",
      [](const Array<std::uint8_t>& include, const Array<std::uint8_t>& bits) {
        require(include.ndim() == 2 && bits.ndim() == 2 && bits.shape(1) > 0 &&
                    include.shape(1) == 2 * bits.shape(1),
                "include needs two columns for each column of X");
        Array<bool> holds({bits.shape(0), include.shape(0)});
        const std::span out(holds.mutable_data(), holds.size());
        const size_t features = bits.shape(1);
        without_gil([&] {
          evaluate(Clauses::from_mask(view(include), 2 * features), Samples(view(bits), features),
                   out);
        });
        return holds;
      },
      "include"_a.noconvert(), "bits"_a.noconvert());
}

}  // namespace fsee::bindings
