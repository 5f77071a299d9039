#include "fsee/related/pilot.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/related/constants.hpp"
#include "fsee/search/stepwise.hpp"
#include "fsee/terms/rotated_fit.hpp"

namespace fsee {
namespace {

using namespace related;

// A number's ranks, which no outlier sways, or the commonest class against the rest.
Response first_response(const Sample& sample) {
  Response response =
      response_of(sample.table, sample.target, sample.target.real ? Scale::kRanks : Scale::kClasses,
                  rows_up_to(sample.table.rows()));
  response.equations.resize(1);
  return response;
}

// The errors' sum of squares and degrees of freedom in the bands from `first` on.
Average errors_from(size_t first, const Contrasts& contrasts, std::span<const double> energies,
                    std::span<const double> leverages) {
  return {sum_of(energies.subspan(first)),
          sum_of(std::span(contrasts.sizes()).subspan(first)) - sum_of(leverages.subspan(first))};
}

}  // namespace

Pilot::Pilot(const Table& table, const Target& target, Subset features, std::vector<Row> rows,
             size_t most)
    : features_(std::move(features)),
      rows_(std::move(rows)),
      sample_(table, target, rows_, features_),
      variables_(variables_of(sample_.table, first_features(features_.size()), 1, 1)),
      response_(first_response(sample_)),
      model_(find_sum(variables_, response_,
                      {.candidates = first_features(features_.size()),
                       .grow_only = true,
                       .most_features = most})
                 .model) {}

Subset Pilot::kept() const { return gathered(features_, features_of(model_.sum())); }

double Pilot::design_effect(const Kinship& kinship, const Subset& slow) const {
  const Contrasts contrasts(kinship, rows_, View::kLevels);
  const RotatedFit fit(model_, model_.fits()[0], contrasts);
  const std::vector<double> energies = fit.energies();
  const std::vector<double> leverages = fit.leverages();
  const auto from = [&](size_t band) { return errors_from(band, contrasts, energies, leverages); };
  const Average all = from(0);
  if (model_.exact() || all.count < 1) return 1;
  // The F test of whether errors vary more in the bands from `band` on than in the finer ones.
  const auto rise_at = [&](size_t band, double alpha) {
    const Average wide = from(band);
    const double left = all.count - wide.count;
    if (wide.count < 1 || left < 1) return false;
    const double share = std::min(wide.sum / all.sum, 1 - 1e-12);
    // Paulson's approximation makes the cube root of F normal.
    const double root = std::cbrt(share / (1 - share) * left / wide.count);
    const double a = 2 / (9 * wide.count);
    const double b = 2 / (9 * left);
    const double z = ((1 - b) * root - (1 - a)) / std::sqrt(a + b * root * root);
    return z > 0 && chi_squared(z * z, 1).log_p < std::log(2 * alpha);
  };
  if (kinship.kind != Kinship::Kind::kSeries) {
    const Average between = from(contrasts.spans());
    const double units = sum_of(std::span(contrasts.sizes()).subspan(contrasts.spans()));
    const bool is_named =
        kinship.kind == Kinship::Kind::kBatches && within(kinship.columns, kept());
    if (!is_named && between.count < (1 - kSpentShare) * units) return all.count / units;
    return rise_at(contrasts.spans(), kAlikeAlpha) ? between.mean() / all.mean() : 1;
  }
  const auto spans = numbers_below<size_t>(contrasts.spans());
  const double alpha = kAlikeAlpha / static_cast<double>(spans.size());
  // As for units, errors say nothing of the widest spans if the fit has spent too much on those.
  const auto is_spent = [&](size_t band) {
    const double count = sum_of(std::span(contrasts.sizes()).subspan(band));
    return count >= kFewestBatches && from(band).count < (1 - kSpentShare) * count;
  };
  if (std::ranges::none_of(spans, [&](size_t band) { return rise_at(band, alpha); }))
    return std::ranges::any_of(spans, is_spent) ? kNotableEffect : 1;
  const Spectrum spectrum = contrasts.spectrum(energies, leverages, true);
  double effect = 1;
  for (const int feature : common(sorted(slow), features_)) {
    const Variable& variable =
        variables_[std::ranges::find(features_, feature) - features_.begin()];
    const std::vector<double> values = variable.first_function(variable.resolve(Shape::kRank));
    Floats column(values.size());
    const double mean = mean_of(values);
    for (size_t i = 0; i < values.size(); ++i) column[i] = static_cast<float>(values[i] - mean);
    contrasts.rotate(column);
    const std::vector<double> shares = contrasts.energies(column);
    effect = std::max(effect, spectrum.of_sum(shares).first / sum_of(shares) / all.mean());
  }
  return effect;
}

bool Pilot::links_across(const Chains& chains, const Chains& units) const {
  const Chains sampled = chains.taken(rows_);
  const std::vector<Row> unit_of = units.taken(rows_).numbers();
  const auto error = [&](Row row) {
    return model_.fits()[0].residual(row / kStripRows).value[row % kStripRows];
  };
  double sum = 0;
  double squares = 0;
  for (size_t number = 0; number < sampled.count(); ++number) {
    const auto rows = sampled.chain(number);
    for (size_t i = 1; i < rows.size(); ++i) {
      const double product =
          unit_of[rows[i]] == unit_of[rows[i - 1]] ? 0 : error(rows[i]) * error(rows[i - 1]);
      sum += product, squares += product * product;
    }
  }
  return sum > kLikenessErrors * std::sqrt(squares);
}

std::vector<Row> pilot_rows(const Chains& chains) {
  if (chains.rows.size() <= kPilotRows) return rows_up_to(chains.rows.size());
  const size_t each = std::max(kPilotRows / chains.count(), kPilotRows / kMostTies);
  std::vector<Row> numbers = rows_up_to(chains.count());
  Random(0).shuffle(std::span(numbers));
  std::vector<Row> rows;
  for (size_t i = 0; i < numbers.size() && rows.size() < kPilotRows; ++i) {
    const auto chain = chains.chain(numbers[i]);
    std::ranges::copy(chain.first(std::min(each, chain.size())), std::back_inserter(rows));
  }
  return sorted(std::move(rows));
}

}  // namespace fsee
