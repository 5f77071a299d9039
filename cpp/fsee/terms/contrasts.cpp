#include "fsee/terms/contrasts.hpp"

#include <bit>
#include <cmath>

#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

using namespace terms;

// How many times more a random walk's contrasts vary at twice the span. No errors drift faster.
constexpr double kWalkGrowth = 4;
// Where the variance changes with the span, a contrast correlates with those inside it. That adds
// the change to this power to a sum's variance: 1.65 times for two random walks.
constexpr double kOverlapPower = 0.36;
constexpr double kLeastFreedom = 0.25;
// One jump, as between two subjects, shows in a contrast of every span. An aligned stretch of this
// many rows holds nearly all of those in a series of changes.
constexpr size_t kStretchRows = 16;

double ratio_within(double above, double below, double low, double high) {
  return below > 0 ? std::clamp(above / below, low, high) : above > 0 ? high : 1;
}

}  // namespace

std::pair<double, double> Spectrum::of_sum(std::span<const double> energies) const {
  std::vector<double> parts(variances.size());
  for (size_t band = 0; band < parts.size(); ++band)
    parts[sources[band]] += energies[band] * variances[band];
  const double total = sum_of(parts);
  double noise = 0;
  for (size_t band = 0; band < parts.size(); ++band)
    noise += parts[band] * parts[band] / freedoms[band];
  return {total, noise > 0 ? total * total / noise : sum_of(freedoms)};
}

Contrasts::Contrasts(const Kinship& kinship, std::span<const Row> rows, View view)
    : chains_(kinship.chains.taken(rows)), view_(view), bands_(rows.size()) {
  for (size_t chain = 0; chain < chains_.count(); ++chain)
    spans_ =
        std::max<size_t>(spans_, std::bit_width(std::max<size_t>(rows_of(chain).size(), 1) - 1));
  sizes_.resize(2 * spans_ + 1);
  const auto place = [&](Row row, size_t band) {
    bands_[row] = static_cast<std::uint8_t>(band), ++sizes_[band];
  };
  for (size_t chain = 0; chain < chains_.count(); ++chain) {
    if (of_changes()) unseen_.push_back(chains_.chain(chain)[0]);
    const auto own = rows_of(chain);
    if (own.empty()) continue;
    size_t band = 0;
    for (size_t span = 1; span < own.size(); span *= 2, ++band) {
      for (size_t first = 0; first + span < own.size(); first += 2 * span) {
        const auto later = static_cast<double>(std::min(span, own.size() - first - span));
        const double share = later / (later + static_cast<double>(span));
        rotations_.push_back({own[first], own[first + span],
                              static_cast<float>(std::sqrt(1 - share)),
                              static_cast<float>(std::sqrt(share))});
        // A few rows against many vary as those few do.
        place(own[first + span], std::bit_width(static_cast<size_t>(later) - 1));
      }
    }
    // The sum of a series is one more wide span, since there are too few to compare with each
    // other.
    place(own[0], kinship.kind == Kinship::Kind::kSeries && band > 0 ? band - 1 : spans_ + band);
  }
  if (view != View::kSwings) return;
  const auto is_wide = [](double size) { return size < kFewestContrasts; };
  unseen_ = filtered(numbers_below<Row>(rows.size()),
                     [&](Row row) { return is_wide(sizes_[bands_[row]]); });
  std::ranges::replace_if(sizes_, is_wide, 0);
}

void Contrasts::add_previous(Floats& column, float sign) const {
  for (size_t chain = 0; chain < chains_.count(); ++chain) {
    const auto rows = chains_.chain(chain);
    for (size_t i = rows.size(); i-- > 1;) column[rows[i]] += sign * column[rows[i - 1]];
  }
}

void Contrasts::rotate(Floats& column) const {
  for (const auto [sum, difference, cosine, sine] : rotations_) {
    const float first = column[sum];
    column[sum] = cosine * first + sine * column[difference];
    column[difference] = sine * first - cosine * column[difference];
  }
  for (const Row row : unseen_) column[row] = 0;
}

std::vector<double> Contrasts::sums(const Floats& column) const {
  std::vector<double> totals(sizes_.size());
  for (size_t row = 0; row < bands_.size(); ++row) totals[bands_[row]] += column[row];
  return totals;
}

std::vector<double> Contrasts::energies(const Floats& column) const {
  std::vector<double> sums(sizes_.size());
  for (size_t row = 0; row < bands_.size(); ++row) sums[bands_[row]] += column[row] * column[row];
  return sums;
}

double Contrasts::sandwich(const Floats& column, const Floats& errors) const {
  double by_contrast = 0;
  double by_stretch = 0;
  double by_chain = 0;
  for (size_t chain = 0; chain < chains_.count(); ++chain) {
    const auto rows = rows_of(chain);
    double total = 0;
    for (size_t first = 0; first < rows.size(); first += kStretchRows) {
      double sum = 0;
      for (const Row row : rows.subspan(first, std::min(kStretchRows, rows.size() - first))) {
        const double score = column[row] * errors[row];
        sum += score, by_contrast += score * score;
      }
      total += sum, by_stretch += sum * sum;
    }
    by_chain += total * total;
  }
  return std::max({by_contrast, by_stretch, by_chain});
}

// Wide spans have too few contrasts to show their variance. So it is at least what the finer ones
// forecast, and the faster those grow, the less that forecast is trusted.
Spectrum Contrasts::spectrum(std::span<const double> energies, std::span<const double> leverages,
                             bool wander) const {
  Spectrum found{.sources = numbers_below<size_t>(sizes_.size())};
  auto& [variances, freedoms, sources] = found;
  for (size_t band = 0; band < sizes_.size(); ++band) {
    freedoms.push_back(std::max(sizes_[band] - leverages[band], kLeastFreedom));
    variances.push_back(energies[band] / freedoms[band]);
  }
  size_t known = 0;
  while (known + 1 < spans_ && freedoms[known + 1] >= kFewestContrasts) ++known;
  const size_t steps = std::min<size_t>(known, 2);
  const double rise = ratio_within(variances[known], variances[known - steps], 1, INFINITY);
  const double growth = std::min(wander ? kWalkGrowth : 1, std::pow(rise, steps == 2 ? 0.5 : 1));
  for (size_t band = known + 1; band < sizes_.size(); ++band) {
    if (freedoms[band] >= kFewestContrasts) continue;
    variances[band] = std::max(variances[band], variances[band - 1] * (band < spans_ ? growth : 1));
    if (band >= spans_) continue;
    sources[band] = known + 1;
    freedoms[band] = std::max(1.0, freedoms[known] / std::pow(growth, 3));
  }
  const std::vector<double> apart = variances;
  for (size_t band = 0; spans_ > 1 && band < spans_; ++band) {
    const auto [low, high] = std::minmax(apart[band], apart[band == 0 ? 1 : band - 1]);
    variances[band] *= std::pow(ratio_within(high, low, 1, kWalkGrowth), kOverlapPower);
  }
  return found;
}

}  // namespace fsee
