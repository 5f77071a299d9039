#include "fsee/search/dependence.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

// `sum` with `scratch` in the place of `parent`, and each of its shapes put through `shape_for`.
Sum replaced_in(Sum sum, int parent, int scratch, auto shape_for) {
  for (Term& term : sum) {
    const auto place = std::ranges::find(term, parent, &ShapedFeature::feature);
    if (place == term.end()) continue;
    const Shape shape = shape_for(place->shape);
    term.erase(place);
    term.push_back({scratch, shape});
  }
  return sum;
}

}  // namespace

Dependence::Dependence(Predictors predictors, Response response, Subset fixed, double spread)
    : predictors_(std::move(predictors)),
      response_(std::move(response)),
      fixed_(std::move(fixed)),
      found_{Regression(predictors_.variables, response_)},
      plain_error_(spread * found_.model.deviance()) {
  response_.tolerance = predictors_.tolerance * spread;
}

void Dependence::continue_from(Sum start, const Subset& candidates, InteractionProposer* proposer) {
  found_ = find_sum(predictors_.variables, response_,
                    {.candidates = joined(allowed_ ? common(candidates, *allowed_) : candidates,
                                          predictors_.confounders),
                     .start = std::move(start),
                     .fixed = fixed_,
                     .partners = fixed_,
                     .alpha = predictors_.alpha,
                     .threads = predictors_.threads,
                     .proposer = proposer,
                     .refine_start = true});
}

void Dependence::search(const Subset& candidates, InteractionProposer* proposer, Sum start) {
  for (const int input : fixed_)
    start = with(start, term_of(predictors_.variables, {input}, Shape::kLine));
  continue_from(start, candidates, proposer);
}

double Dependence::explained() const {
  return 1 - found_.model.deviance() / Regression(predictors_.variables, response_).deviance();
}

Subset Dependence::parents() const {
  return without(features_of(sum()), joined(fixed_, predictors_.confounders));
}

std::vector<Link> Dependence::links() const {
  return mapped(parents(), [&](int parent) { return found_.links.at(parent); });
}

// The regression's terms with `parent` replaced by its prediction from `others`. Nothing if that is
// too poor for `parent` to be redundant, unless it is a lag. The prediction is missing wherever
// `parent` is, since a lag may only have marked the start of an episode.
std::optional<Sum> Dependence::with_forecast_of(int parent, const Subset& others, bool is_lag) {
  const Variable& variable = predictors_.variables[parent];
  if (!variable.ordered() && variable.values() > (is_lag ? 3 : 2))
    return is_lag ? std::optional(without(sum(), parent)) : std::nullopt;
  const std::vector<double> values = variable.first_function(variable.resolve(Shape::kLine));
  std::vector<Row> rows = rows_up_to(std::min(variable.rows(), search::kForecastSteps));
  std::erase_if(rows, [&](Row r) { return variable.missing(r); });
  if (rows.empty()) return std::nullopt;
  const Response response = Response::of_numbers(values, std::move(rows));
  Sum curves;
  for (const int other : others) {
    curves = with(curves, term_of(predictors_.variables, {other}, Shape::kLine));
    if (others.size() <= search::kSmallState)
      curves = with(curves, term_of(predictors_.variables, {other}, Shape::kCurve4));
  }
  const Regression guess = Regression(predictors_.variables, response).refitted(curves);
  if (!is_lag && guess.deviance() > (1 - search::kPredictedShare) * response.rows())
    return std::nullopt;
  const Row last = response_.equations[0].rows.back();
  Matrix forecast = guess.predict(rows_up_to(last + 1));
  for (Row r = 0; r <= last; ++r) {
    if (variable.missing(r)) forecast[0][r] = NAN;
  }
  const int scratch = predictors_.variables.set_scratch(Variable(forecast[0]));
  const Shape curve = variable.values() > 3 ? Shape::kCurve4 : Shape::kLine;
  return replaced_in(sum(), parent, scratch,
                     [&](Shape shape) { return shape == Shape::kLevels ? curve : shape; });
}

Subset Dependence::known(const Subset& state) const {
  return without(joined(state, parents()), echoes_);
}

void Dependence::drop_echo(int parent, const Subset& state) {
  echoes_ = joined(echoes_, {parent});
  continue_from(without(sum(), parent), known(state), nullptr);
}

bool Dependence::drop_if_outdone(int parent, int rival, const Subset& state) {
  const Sum replaced = replaced_in(sum(), parent, rival, [&](Shape shape) {
    return predictors_.variables[rival].resolve(shape);
  });
  if (found_.model.refitted(replaced).deviance() >= found_.model.deviance()) return false;
  drop_echo(parent, state);
  return true;
}

bool Dependence::drop_echoes(const Subset& state, int width) {
  const double rows = response_.rows();
  // The deviance added by replacing a parent with its prediction, over the redundancy threshold.
  const auto worth = [&](int parent) -> double {
    const bool is_trace = contains(predictors_.traces, parent);
    // A trace sums past actions, so it is tested for redundancy against unlagged inputs only.
    const Subset others =
        is_trace ? common(known(state), first_features(width)) : without(known(state), {parent});
    const auto replaced = with_forecast_of(parent, others, parent >= width);
    if (!replaced) return search::kClearOfEchoes / 2;
    const double left = found_.model.deviance();
    return (is_trace ? search::kTraceWorth : 1) *
           (found_.model.refitted(*replaced).deviance() - left) /
           (std::max(search::kEchoShare, std::log(rows) / rows) * left +
            search::kEchoShareOfAll * plain_error_);
  };
  const size_t before = echoes_.size();
  for (Subset doubted = without(parents(), clear_); !doubted.empty();) {
    std::pair<double, int> faintest{1, -1};
    Subset passed;
    for (const int parent : doubted) {
      const double ratio = worth(parent);
      if (ratio >= search::kClearOfEchoes) clear_ = joined(clear_, {parent});
      if (ratio >= 1) passed.push_back(parent);
      faintest = std::min(faintest, {ratio, parent});
    }
    if (faintest.second < 0) break;
    drop_echo(faintest.second, state);
    doubted = without(without(parents(), clear_), passed);
  }
  return echoes_.size() > before;
}

void Dependence::drop_faint() {
  Subset order = parents();
  std::ranges::stable_sort(order, std::greater(), [&](int p) { return found_.links.at(p).log_p; });
  for (const int parent : order) {
    Regression rest = found_.model.refitted(without(sum(), parent));
    const double left = found_.model.deviance();
    if (rest.deviance() - left <
        search::kFaintShare * left + search::kEchoShareOfAll * plain_error_)
      found_.model = std::move(rest);
  }
}

}  // namespace fsee
