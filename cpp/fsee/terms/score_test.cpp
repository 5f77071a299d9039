#include "fsee/terms/score_test.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/moments.hpp"

namespace fsee {
namespace {

using namespace terms;

// Tests the `added` terms, residualised on the `given` terms as well as on the model.
struct Hypothesis {
  Sum given, added;
  KnownProducts::Entry* known = nullptr;
};

void test_batch(const Regression& model, std::span<const Hypothesis> terms, bool screening,
                std::span<Significance> results) {
  const bool remembered = std::ranges::all_of(terms, &Hypothesis::known);
  Sum wanted = screening ? Sum() : model.sum();
  if (remembered) wanted = model.known_products()->lacking(mapped(terms, &Hypothesis::known));
  Panel panel(model.variables());
  const Basis basis = screening ? Basis() : panel.add_with_constant(wanted);
  std::vector<Basis> bases;
  std::vector<size_t> given;
  for (const Hypothesis& term : terms) {
    bases.push_back(screening ? panel.add_with_constant(term.given) : panel.add(term.given));
    given.push_back(bases.back().size());
    for (const Strip* strip : panel.add(term.added)) bases.back().push_back(strip);
  }
  for (const EquationFit& fit : model.fits()) {
    std::vector<Moments> moments;
    moments.reserve(bases.size());
    for (const Basis& functions : bases) moments.emplace_back(functions, basis.size());
    accumulate(fit, panel, basis, moments);
    for (size_t t = 0; t < terms.size(); ++t) {
      if (remembered)
        moments[t].cross =
            model.known_products()->completed(*terms[t].known, wanted, moments[t].cross);
      const Cholesky information = residualise(fit, model.response().logistic, moments[t]);
      for (size_t i = given[t]; i < information.size(); ++i) {
        results[t].statistic += moments[t].score[i] * moments[t].score[i];
        results[t].expected += static_cast<double>(information.kept(i));
      }
    }
  }
  for (Significance& result : results) result = model.test(result.statistic, result.expected);
}

std::vector<Significance> test_all(const Regression& model, const Sum& terms, bool screening,
                                   int threads) {
  KnownProducts* known = screening ? nullptr : model.known_products();
  if (known != nullptr) known->follow(model.sum());
  std::vector<Hypothesis> all;
  std::vector<size_t> starts;
  size_t filled = kBatchWidth;
  for (const Term& term : terms) {
    if (filled >= kBatchWidth) starts.push_back(all.size()), filled = 0;
    Hypothesis test{screening ? parts_of(term) : Sum(), new_parts(model.sum(), term)};
    for (const Term& part : test.added) std::erase(test.given, part);
    if (known != nullptr && term.size() == 1 && !test.added.empty())
      test.known = known->entry(term[0]);
    filled += width(model.variables(), test.given) + width(model.variables(), test.added);
    all.push_back(std::move(test));
  }
  starts.push_back(terms.size());
  std::vector<Significance> results(terms.size());
  parallel_for(starts.size() - 1, threads, [&](size_t batch, int) {
    const size_t first = starts[batch];
    const size_t count = starts[batch + 1] - first;
    test_batch(model, std::span(all).subspan(first, count), screening,
               std::span(results).subspan(first, count));
  });
  return results;
}

}  // namespace

std::vector<Significance> score_tests(const Regression& model, const Sum& terms, int threads) {
  return test_all(model, terms, false, threads);
}

std::vector<Significance> screening_tests(const Regression& model, const Sum& terms, int threads) {
  return test_all(model, terms, true, threads);
}

Significance score_test_after(const Regression& model, const Term& first, const Term& term) {
  const Hypothesis test{new_parts(model.sum(), first), new_parts(with(model.sum(), first), term)};
  Significance result;
  test_batch(model, {&test, 1}, false, {&result, 1});
  return result;
}

}  // namespace fsee
