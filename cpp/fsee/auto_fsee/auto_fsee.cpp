#include "fsee/auto_fsee/auto_fsee.hpp"

#include "fsee/auto_fsee/change_point.hpp"
#include "fsee/auto_fsee/constants.hpp"
#include "fsee/auto_fsee/derived.hpp"
#include "fsee/auto_fsee/planner_choice.hpp"
#include "fsee/auto_fsee/real_change_point.hpp"
#include "fsee/auto_fsee/steering.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/fitted_planner.hpp"
#include "fsee/plan/parts.hpp"

namespace fsee {

using namespace auto_fsee;

std::unique_ptr<AutoFsee::Control> AutoFsee::make_control(const Log& coded, Focus& focus,
                                                          const WeakCauses& causes) const {
  const auto model_with = [&](const WeakCauses& some) {
    return std::make_unique<LearnedMdp>(learn_mdp(coded, focus.network, focus.features, some));
  };
  auto model = model_with(causes);
  auto planner = tabular_planner(*model, discount_);
  // Noisy-ORs widen an exact backup. An exact plan without them beats fitted values with them.
  if (!planner && !causes.empty()) {
    auto plain = model_with({});
    planner = tabular_planner(*plain, discount_);
    if (planner) model = std::move(plain);
  }
  if (!planner && focus.features != focus.fallback) {
    focus.features = focus.fallback;
    return make_control(coded, focus, causes);
  }
  if (!planner) planner = std::make_unique<FittedPlanner>(*model, discount_);
  ExplorationBonus bonus(*model, focus.seeking, discount_);
  return std::make_unique<Control>(Control{std::move(model), bonus, std::move(planner)});
}

std::unique_ptr<AutoFsee::OnReals> AutoFsee::make_on_reals(const Coding& coding,
                                                           const Focus& focus) const {
  Subset amounts = coding.amounts();
  const Subset necessary = select_ ? focus.network.necessary() : focus.features;
  if (amounts.empty() || (!necessary.empty() && common(necessary, amounts).empty()) ||
      static_cast<double>(log_.steps()) < kFirstRealStep || log_.has_parts() ||
      log_.actions() > continuous::kMaxActions || log_.features() > continuous::kMaxFeatures)
    return nullptr;
  const auto differences = select_ ? telling_differences(log_, amounts) : std::vector<Subset>();
  AgentLog wider = log_.with_differences(differences);
  amounts =
      joined(amounts, without(first_features(wider.features()), first_features(log_.features())));
  std::map<int, Subset> operands;
  for (int feature = log_.features(); const Subset& pair : differences) operands[feature++] = pair;
  RealStructure structure = find_real_structure(wider, select_, operands);
  if (common(sorted(keys_of(structure.explored.dynamics)), amounts).empty()) return nullptr;
  const int lags = furthest_real_lag(wider, structure.explored);
  if (lags > 0)
    wider = wider.with_lags(lags), structure = find_real_structure(wider, select_, operands);
  auto plan = RealPlan::of(wider, structure, discount_);
  return std::make_unique<OnReals>(
      OnReals{std::move(structure), std::move(plan), differences, lags});
}

AutoFsee::AutoFsee(AgentLog& log, bool select, double discount, std::uint64_t seed)
    : log_(log), select_(select), discount_(discount), seed_(seed) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
}

bool AutoFsee::learn() {
  const auto is_unscaled = [&] { return control_ && control_->model->reward_deviation() == 0; };
  const bool was_unscaled = is_unscaled();
  if (catch_up()) schedule_.novel_at = log_.steps();
  // Until the reward varies, a plan's values have an arbitrary scale, so they make no warm start.
  if (was_unscaled && !is_unscaled()) schedule_.plans = {};
  if (!search_is_due()) return false;
  forget_old_rules();
  search();
  return true;
}

size_t AutoFsee::first_step_of_new_rules() const {
  const std::vector<size_t> splits = possible_changes(log_, searched_at_);
  if (on_reals_) {
    const AgentLog wider = log_.with_differences(on_reals_->differences).with_lags(on_reals_->lags);
    return real_change_point(wider, on_reals_->plan->features(), splits);
  }
  // A value unseen at the last search is coded as its neighbour, which would look like a change.
  if (!control_ || !common(uncoded_, focus_.features).empty()) return 0;
  return change_point(*coded_, network().necessary(), splits);
}

void AutoFsee::forget_old_rules() {
  const size_t first = first_step_of_new_rules();
  if (first == 0) return;
  control_ = nullptr, on_reals_ = nullptr, coded_ = nullptr;
  coding_ = {}, focus_ = {.seeking = true}, schedule_ = {}, searched_at_ = 0;
  log_.forget(first);
  forgotten_ += first;
}

bool AutoFsee::catch_up() {
  if (coded_) uncoded_ = joined(uncoded_, coding_.extend(log_, *coded_));
  if (!control_) return false;
  const Row joint_visits = control_->planner->catch_up();
  const auto [cell_visits, reward_range_grew] = control_->model->catch_up();
  const bool covers = focus_.seeking || planner() == Planner::Kind::kGraph;
  return reward_range_grew ||
         std::min(cell_visits, covers ? joint_visits : kNoVisit) <= kNovelVisits;
}

double AutoFsee::search_gap() const {
  const double replanning = control_ && planner() != Planner::Kind::kFitted ? steps_a_plan() : 0;
  const double share = std::min(1.0, std::sqrt(static_cast<double>(log_.steps()) / kDoublingSteps));
  return std::max({kMinGap, share * static_cast<double>(searched_at_), replanning});
}

bool AutoFsee::search_is_due() const {
  const auto now = static_cast<double>(log_.steps());
  const auto last = static_cast<double>(searched_at_);
  if (on_reals_) return now - last >= std::max(kFirstRealStep, kRealGapShare * last);
  const double hastened_gap = std::ceil(kHastenedGapShare * search_gap());
  if (now - last >= search_gap()) return true;
  if (now - last < hastened_gap) return false;
  // The model cannot represent a new value until the next search, so search early if it may matter.
  if (!(focus_.seeking ? uncoded_ : common(uncoded_, focus_.features)).empty()) return true;
  return control_ && std::fmod(now - last, hastened_gap) == 0 &&
         reward_fell(coded_->total_rewards(), searched_at_, control_->model->reward_deviation());
}

void AutoFsee::search_deeply() {
  schedule_.deep_search_at = 0;
  schedule_.plans = {};
  search();
}

// While the plan is on real values, the tabular search only decides whether to leave it, so it
// waits for a deep search. It is skipped then too if an amount ends episodes: bins blur that
// threshold, and the tables would credit a clock instead.
bool AutoFsee::stays_on_reals(bool deep) {
  const Subset all = first_features(log_.features());
  if (deep && !on_reals_->structure.ends_by(coding_.updated(log_, all).amounts())) return false;
  auto fresh = make_on_reals(coding_, focus_);
  if (!fresh) return false;
  on_reals_ = std::move(fresh), searched_at_ = log_.steps();
  return true;
}

void AutoFsee::search() {
  const auto now = static_cast<double>(log_.steps());
  const bool is_due = now >= kDeepSearchGrowth * static_cast<double>(schedule_.deep_search_at);
  catch_up();
  if (on_reals_ && stays_on_reals(is_due)) return;
  const bool deep = is_due || on_reals_;
  const double earned = kWorkPerStep * (deep ? now : now / kShallowSearchDivisor);
  const Subset stale = deep ? first_features(log_.features()) : uncoded_;
  Coding coding = stale.empty() ? coding_ : coding_.updated(log_, stale);
  std::unique_ptr<Log> recoded;
  const auto searched = [&](Network network) {
    if (recoded || coding != coding_) {
      recoded = std::make_unique<Log>(coding.coded(log_));
      network.forget_oversized(*recoded);
    }
    return refocus(recoded ? *recoded : *coded_, std::move(network),
                   std::min(kMaxSearchWork, earned), select_, log_.features());
  };
  Focus focus = searched(focus_.network);
  if (!on_reals_ && (deep || !coding.dead_ends.hold(log_))) {
    const Log& coded = recoded ? *recoded : *coded_;
    const auto lacking = lacking_features(log_, coding, coded, focus.network);
    const Subset movable = common(movable_features(coded, focus.network, focus.features),
                                  first_features(log_.features()));
    const Coding before = coding;
    coding.features.insert(coding.features.end(), lacking.begin(), lacking.end());
    coding.dead_ends = coding.dead_ends.updated(log_, coding.sources(movable), discount_);
    if (coding != before) focus = searched({});  // afresh, as outcomes or columns changed
  }
  const Log& coded = recoded ? *recoded : *coded_;
  auto on_reals = make_on_reals(coding, focus);
  auto control =
      on_reals ? nullptr : make_control(coded, focus, weak_causes_of(coded, focus.network));
  // Fitted weights can warm-start a plan on other features, but tabular state values cannot.
  const Planner::Kind kind = on_reals ? on_reals->plan->kind() : control->planner->kind();
  const auto is_recoded = [&](int f) {
    return f < std::ssize(coding_.features) && (coding.features[f] != coding_.features[f] ||
                                                coded.arities()[f] != coded_->arities()[f]);
  };
  if (coding.features.size() != coding_.features.size() || kind != planner() ||
      coding.dead_ends != coding_.dead_ends ||
      (kind != Planner::Kind::kFitted &&
       (focus.features != focus_.features || std::ranges::any_of(focus.features, is_recoded))))
    schedule_.plans = {};
  control_ = std::move(control);
  on_reals_ = std::move(on_reals);
  if (recoded) coded_ = std::move(recoded);
  coding_ = std::move(coding);
  uncoded_.clear();
  focus_ = std::move(focus);
  searched_at_ = log_.steps();
  if (deep) schedule_.deep_search_at = searched_at_;
}

double AutoFsee::steps_a_plan() const {
  return kExploringBackups * control_->planner->operations() / kWorkPerStep;
}

bool AutoFsee::plan_is_due(const DatedPlan& last) const {
  if (last.made_at < searched_at_) return true;
  const auto now = static_cast<double>(log_.steps());
  double wait = steps_a_plan();
  if (schedule_.novel_at <= last.made_at)
    wait = kIdleWaitFactor * wait + std::min(std::sqrt(now), kHastenedGapShare * search_gap());
  return now - static_cast<double>(last.made_at) > wait;
}

std::vector<double> AutoFsee::with_derived(std::span<const double> state,
                                           AgentLog::Earlier earlier) const {
  std::vector<double> whole(state.begin(), state.end());
  for (const Subset& pair : on_reals_->differences)
    whole.push_back(state[pair[1]] - state[pair[0]]);
  whole.insert(whole.end(), earlier.begin(), earlier.begin() + on_reals_->lags);
  return whole;
}

std::vector<Code> AutoFsee::prepare(std::span<const double> state, AgentLog::Earlier earlier,
                                    Mask& mask) {
  log_.require_earlier(earlier);
  log_.require_state(state);
  if (!mask.empty()) log_.masks().validate(mask);
  catch_up();
  std::vector<Code> codes(coded_ ? coded_->features() : 0);
  Subset uncoded;
  coding_.encode(state, earlier, codes, uncoded);
  if (mask.empty() && control_) control_->model->legality().predict(codes, mask);
  if (mask.empty() && on_reals_)
    mask = on_reals_->structure.predict_mask(with_derived(state, earlier));
  if (mask.empty()) mask.assign(log_.masks().choices(), 1);
  return codes;
}

bool AutoFsee::acts_at_random(Random& random, double half_life) const {
  return random.uniform() < half_life / (half_life + static_cast<double>(log_.steps()));
}

// Whether only the next step gets an exploration bonus. It does if plans are slow and the reward is
// informative, since a stale plan keeps leading to cells that are no longer uncertain.
bool AutoFsee::bonus_is_myopic() const {
  return !focus_.seeking && planner() == Planner::Kind::kExact &&
         control_->planner->operations() > kEarlyExactOperations;
}

const ValueFunction& AutoFsee::fresh_plan(bool explore) {
  DatedPlan& plan = schedule_.plans[explore ? 1 : 0];
  if (plan_is_due(plan)) {
    Backups backups{explore ? kExploringPlainBackups : kGreedyBackups, kExploringBackups};
    if (explore && bonus_is_myopic()) backups = {kExploringBackups, 0};
    plan = {log_.steps(), control_->planner->plan(bonus(explore), plan.planned, backups)};
  }
  return plan.planned;
}

std::vector<double> AutoFsee::action_values(std::span<const double> state, bool explore, Mask mask,
                                            AgentLog::Earlier earlier) {
  require(!log_.has_parts(), "actions with parts cannot be listed");
  const std::vector<Code> whole = prepare(state, earlier, mask);
  std::vector<double> values(log_.actions());
  if (control_) {
    const bool myopic = explore && bonus_is_myopic();
    values = control_->planner->action_values(whole, bonus(explore && !myopic), fresh_plan(explore),
                                              seed_);
    if (myopic)
      control_->bonus.add_myopic(control_->planner->uncertainty(whole, control_->bonus), values);
  } else if (Random random(seed_, log_.steps());
             on_reals_ && !(explore && acts_at_random(random, kRandomRealSteps))) {
    values = on_reals_->plan->action_values(with_derived(state, earlier), explore,
                                            log_.steps() - searched_at_);
  }
  apply_mask(mask, values);
  return values;
}

std::vector<Code> AutoFsee::best_parts(std::span<const double> state, bool explore, Mask mask) {
  require(log_.has_parts(), "the actions have no parts");
  const std::vector<Code> whole = prepare(state, {}, mask);
  Random random(seed_, log_.steps());
  if (!control_ || (explore && acts_at_random(random, kRandomPartsSteps)))
    return random_parts(log_.masks(), mask, random);
  return dynamic_cast<const FittedPlanner&>(*control_->planner)
      .best_action(whole, bonus(explore), fresh_plan(explore), mask);
}

Subset AutoFsee::features() const {
  if (!on_reals_) return coding_.sources(focus_.features);
  Subset planned = on_reals_->plan->features();
  for (int feature = log_.features(); const Subset& pair : on_reals_->differences) {
    if (contains(planned, feature++)) planned = joined(planned, pair);
  }
  return planned;
}

std::vector<Coding::Feature> AutoFsee::derived() const {
  if (on_reals_) {
    auto all = mapped(on_reals_->differences,
                      [](const Subset& pair) { return Coding::Feature{.difference = pair}; });
    for (int lag = 1; lag <= on_reals_->lags; ++lag) all.push_back({.lag = lag});
    return all;
  }
  if (!coded_) return {};
  return {coding_.features.begin() + log_.features(), coding_.features.end()};
}

Graph AutoFsee::graph() const {
  if (on_reals_) return on_reals_->structure.graph;
  const Graph coded = graph_of(network(), select_ ? Subset{} : focus_.features);
  return coding_.in_sources(cut_at(coded, coded_ ? coded_->observed() : 0));
}

void AutoFsee::restore(Coding coding, Network network, const Subset& features, size_t searched_at,
                       size_t forgotten, std::optional<Checkpoint> checkpoint) {
  require(log_.steps() == searched_at && !coded_, "the log must end at the last search");
  forgotten_ = forgotten;
  if (searched_at == 0) return;
  Checkpoint schedule = std::move(checkpoint).value_or(Checkpoint());
  coding.validate(log_);
  auto coded = std::make_unique<Log>(coding.coded(log_));
  const bool seeking = is_seeking(NetworkSearch(*coded, network, 0, 1), network);
  Focus focus{std::move(network), features, seeking, features};
  auto on_reals = make_on_reals(coding, focus);
  auto control =
      on_reals ? nullptr : make_control(*coded, focus, weak_causes_of(*coded, focus.network));
  for (DatedPlan& plan : schedule.plans) {
    if (plan.made_at == 0 || !control) {
      plan = {};
    } else {
      require_fits(plan.planned, *control->planner);
    }
  }
  focus_ = std::move(focus);
  coding_ = std::move(coding);
  coded_ = std::move(coded);
  control_ = std::move(control);
  on_reals_ = std::move(on_reals);
  searched_at_ = searched_at;
  schedule_ = std::move(schedule);
}

}  // namespace fsee
