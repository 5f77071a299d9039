#include "fsee/offline/dependence.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {

Dependence::Dependence(Inputs& inputs, Response response, Subset fixed, double spread, int threads)
    : variables_(inputs.variables()),
      response_(std::move(response)),
      fixed_(std::move(fixed)),
      confounders_(inputs.confounders()),
      traces_(inputs.traces()),
      threads_(threads),
      found_{Regression(variables_, response_)},
      plain_error_(spread * found_.model.deviance()) {
  response_.tolerance = offline::kTolerance * spread;
}

void Dependence::continue_from(Sum start, const Subset& candidates, InteractionProposer* proposer) {
  found_ = find_sum(
      variables_, response_,
      {.candidates = joined(allowed_ ? common(candidates, *allowed_) : candidates, confounders_),
       .start = std::move(start),
       .fixed = fixed_,
       .partners = fixed_,
       .alpha = offline::kParentAlpha,
       .threads = threads_,
       .proposer = proposer,
       .refine_start = true});
}

void Dependence::search(const Subset& candidates, InteractionProposer* proposer, Sum start) {
  for (const int input : fixed_) start = with(start, term_of(variables_, {input}, Shape::kLine));
  continue_from(start, candidates, proposer);
}

double Dependence::explained() const {
  return 1 - found_.model.deviance() / Regression(variables_, response_).deviance();
}

Subset Dependence::parents() const {
  return without(features_of(sum()), joined(fixed_, confounders_));
}

std::vector<Link> Dependence::links() const {
  std::vector<Link> all;
  for (const int parent : parents()) {
    all.push_back(found_.links.at(parent));
    if (traces_.contains(parent)) all.back().feature = traces_.at(parent);
  }
  return all;
}

// The regression's terms with `parent` replaced by its prediction from `others`. Nothing if that is
// too poor for `parent` to be redundant, unless it is a lag. The prediction is missing wherever
// `parent` is, since a lag may only have marked the start of an episode.
std::optional<Sum> Dependence::with_forecast_of(int parent, const Subset& others, bool is_lag) {
  const Variable& variable = variables_[parent];
  if (!variable.ordered() && variable.values() > (is_lag ? 3 : 2))
    return is_lag ? std::optional(without(sum(), parent)) : std::nullopt;
  const std::vector<double> values = variable.first_function(variable.resolve(Shape::kLine));
  std::vector<Row> rows = rows_up_to(std::min(variable.rows(), offline::kForecastSteps));
  std::erase_if(rows, [&](Row r) { return variable.missing(r); });
  if (rows.empty()) return std::nullopt;
  const Response response = Response::of_numbers(values, std::move(rows));
  Sum curves;
  for (const int other : others) {
    curves = with(curves, term_of(variables_, {other}, Shape::kLine));
    if (others.size() <= offline::kSmallState)
      curves = with(curves, term_of(variables_, {other}, Shape::kCurve4));
  }
  const Regression guess = Regression(variables_, response).refitted(curves);
  if (!is_lag && guess.deviance() > (1 - search::kPredictedShare) * response.rows())
    return std::nullopt;
  const Row last = response_.equations[0].rows.back();
  Matrix forecast = guess.predict(rows_up_to(last + 1));
  for (Row r = 0; r <= last; ++r) {
    if (variable.missing(r)) forecast[0][r] = NAN;
  }
  const int scratch = variables_.set_scratch(Variable(forecast[0]));

  Sum replaced = sum();
  for (Term& term : replaced) {
    const auto place = std::ranges::find(term, parent, &ShapedFeature::feature);
    if (place == term.end()) continue;
    const Shape curve = variable.values() > 3 ? Shape::kCurve4 : Shape::kLine;
    const Shape shape = place->shape == Shape::kLevels ? curve : place->shape;
    term.erase(place);
    term.push_back({scratch, shape});
  }
  return replaced;
}

bool Dependence::drop_echoes(const Subset& state, int width) {
  const double rows = response_.rows();
  const auto known = [&] { return without(joined(state, parents()), echoes_); };
  // The deviance added by replacing a parent with its prediction, over the redundancy threshold.
  const auto worth = [&](int parent) -> double {
    const bool is_trace = traces_.contains(parent);
    // A trace sums past actions, so it is tested for redundancy against unlagged inputs only.
    const Subset others =
        is_trace ? common(known(), first_features(width)) : without(known(), {parent});
    const auto replaced = with_forecast_of(parent, others, parent >= width);
    if (!replaced) return offline::kClearOfEchoes / 2;
    const double left = found_.model.deviance();
    return (is_trace ? offline::kTraceWorth : 1) *
           (found_.model.refitted(*replaced).deviance() - left) /
           (std::max(offline::kEchoShare, std::log(rows) / rows) * left +
            offline::kEchoShareOfAll * plain_error_);
  };
  const size_t before = echoes_.size();
  for (Subset doubted = without(parents(), clear_); !doubted.empty();) {
    std::pair<double, int> faintest{1, -1};
    Subset passed;
    for (const int parent : doubted) {
      const double ratio = worth(parent);
      if (ratio >= offline::kClearOfEchoes) clear_ = joined(clear_, {parent});
      if (ratio >= 1) passed.push_back(parent);
      faintest = std::min(faintest, {ratio, parent});
    }
    if (faintest.second < 0) break;
    echoes_ = joined(echoes_, {faintest.second});
    continue_from(without(sum(), faintest.second), known(), nullptr);
    doubted = without(without(parents(), clear_), passed);
  }
  return echoes_.size() > before;
}

void Dependence::drop_faint(double share) {
  Subset order = parents();
  std::ranges::stable_sort(order, std::greater(), [&](int p) { return found_.links.at(p).log_p; });
  for (const int parent : order) {
    Regression rest = found_.model.refitted(without(sum(), parent));
    const double left = found_.model.deviance();
    if (rest.deviance() - left < share * left + offline::kEchoShareOfAll * plain_error_)
      found_.model = std::move(rest);
  }
}

}  // namespace fsee
