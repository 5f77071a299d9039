#include "fsee/auto_fsee/auto_fsee.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/auto_fsee/planner_choice.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/fitted_planner.hpp"
#include "fsee/plan/parts.hpp"

namespace fsee {

using namespace auto_fsee;

std::unique_ptr<AutoFsee::Control> AutoFsee::make_control(Focus& focus) const {
  auto model = std::make_unique<LearnedMdp>(learn_mdp(log_, focus.network, focus.features));
  auto planner = tabular_planner(*model, discount_);
  if (!planner && focus.features != focus.fallback) {
    focus.features = focus.fallback;
    return make_control(focus);
  }
  if (!planner) planner = std::make_unique<FittedPlanner>(*model, discount_);
  Subset constant;
  for (int feature = 0; focus.seeking && feature < log_.observed(); ++feature) {
    const auto [lowest, highest] = std::ranges::minmax(log_.next(feature).codes);
    if (lowest == highest) constant.push_back(feature);
  }
  ExplorationBonus bonus(*model, focus.seeking);
  return std::make_unique<Control>(Control{std::move(model), bonus, std::move(planner), constant});
}

AutoFsee::AutoFsee(const Log& log, bool select, double discount, std::uint64_t seed)
    : log_(log), select_(select), discount_(discount), seed_(seed) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
}

bool AutoFsee::learn() {
  if (catch_up()) schedule_.novel_at = log_.steps();
  if (!search_is_due()) return false;
  search();
  return true;
}

bool AutoFsee::catch_up() {
  if (!control_) return false;
  const Row joint_visits = control_->planner->catch_up();
  const auto [cell_visits, reward_range_grew] = control_->model->catch_up();
  const bool covers = control_->bonus.covers_joint_states() || planner() == Planner::Kind::kGraph;
  return reward_range_grew || cell_visits <= kNovelCellVisits ||
         (covers && joint_visits <= kNovelJointVisits);
}

bool AutoFsee::search_is_due() const {
  const auto now = static_cast<double>(log_.steps());
  const auto last = static_cast<double>(searched_at_);
  const double base = focus_.seeking || log_.steps() < kEagerSteps ? kEagerGapShare : kGapShare;
  const double share = std::min(kMaxGapShare, base + now / kGapGrowthSteps);
  const auto terms = static_cast<double>(network().reward_sum.terms.size());
  const double replanning = control_ && planner() != Planner::Kind::kFitted
                                ? control_->planner->operations() / kOperationsAGapStep
                                : 0;
  const double gap =
      std::max({kMinGap, share * last, kGapATermSquared * terms * terms, replanning});
  // A constant feature's first change hastens the search, since the model cannot yet see it.
  const auto moved = [&](int feature) {
    const auto values = log_.next(feature).codes;
    return values.back() != values.front();
  };
  return now - last >= gap || (now - last >= kHastenedGapShare * gap && control_ &&
                               std::ranges::any_of(control_->constant, moved));
}

void AutoFsee::search_deeply() {
  schedule_.deep_search_at = 0;
  schedule_.plans = {};
  search();
}

void AutoFsee::search() {
  const auto now = static_cast<double>(log_.steps());
  const bool deep = now >= kDeepSearchGrowth * static_cast<double>(schedule_.deep_search_at);
  const double earned = kWorkPerStep * (deep ? now : now / kShallowSearchDivisor);
  Focus focus = refocus(log_, focus_.network, std::min(kMaxSearchWork, earned), select_);
  auto control = make_control(focus);
  // Fitted weights can warm-start a plan on other features, but tabular state values cannot.
  const Planner::Kind kind = control->planner->kind();
  if (kind != planner() || (kind != Planner::Kind::kFitted && focus.features != focus_.features))
    schedule_.plans = {};
  control_ = std::move(control);
  focus_ = std::move(focus);
  searched_at_ = log_.steps();
  if (deep) schedule_.deep_search_at = searched_at_;
}

bool AutoFsee::plan_is_due(const DatedPlan& last) const {
  if (last.made_at < searched_at_) return true;
  const auto now = static_cast<double>(log_.steps());
  double wait = kExploringBackups * control_->planner->operations() / kWorkPerStep;
  if (schedule_.novel_at <= last.made_at) {
    wait = kIdleWaitFactor * wait + std::min(now / kIdleWaitDivisor, kMaxIdleWait);
  }
  return now - static_cast<double>(last.made_at) > wait;
}

std::vector<Code> AutoFsee::prepare(std::span<const Code> state, Mask& mask) {
  require_state(state, std::span(log_.arities()).first(log_.observed()));
  if (!mask.empty()) log_.masks().validate(mask);
  std::vector<Code> whole(state.begin(), state.end());
  whole.resize(log_.features());
  catch_up();
  if (mask.empty() && control_) control_->model->legality().predict(whole, mask);
  if (mask.empty()) mask.assign(log_.masks().choices(), 1);
  return whole;
}

// A plan keeps leading to cells that were uncertain, however often they are visited before the next
// plan. So where plans are slow and the reward guides the agent, only the next step gets a bonus.
bool AutoFsee::bonus_is_myopic() const {
  return !focus_.seeking && planner() == Planner::Kind::kExact &&
         control_->planner->operations() > kEarlyExactOperations;
}

const ValueFunction& AutoFsee::fresh_plan(bool explore) {
  DatedPlan& plan = schedule_.plans[explore ? 1 : 0];
  if (plan_is_due(plan)) {
    Backups backups{explore ? kExploringPlainBackups : kGreedyBackups, kExploringBackups};
    const bool myopic = explore && bonus_is_myopic();
    if (myopic) backups.plain = kExploringBackups;
    plan = {log_.steps(),
            control_->planner->plan(bonus(explore && !myopic), plan.planned, backups)};
  }
  return plan.planned;
}

std::vector<double> AutoFsee::action_values(std::span<const Code> state, bool explore, Mask mask) {
  require(!log_.has_parts(), "actions with parts cannot be listed");
  const std::vector<Code> whole = prepare(state, mask);
  std::vector<double> values(log_.actions());
  if (control_) {
    const bool myopic = explore && bonus_is_myopic();
    values = control_->planner->action_values(whole, bonus(explore && !myopic), fresh_plan(explore),
                                              seed_);
    if (myopic) control_->bonus.add_myopic(whole, values);
  }
  apply_mask(mask, values);
  return values;
}

std::vector<Code> AutoFsee::best_parts(std::span<const Code> state, bool explore, Mask mask) {
  require(log_.has_parts(), "the actions have no parts");
  const std::vector<Code> whole = prepare(state, mask);
  Random random(seed_, log_.steps());
  const double random_share =
      kRandomPartsSteps / (kRandomPartsSteps + static_cast<double>(log_.steps()));
  if (!control_ || (explore && random.uniform() < random_share))
    return random_parts(log_.masks(), mask, random);
  return dynamic_cast<const FittedPlanner&>(*control_->planner)
      .best_action(whole, bonus(explore), fresh_plan(explore), mask);
}

Graph AutoFsee::graph() const {
  return cut_at(graph_of(network(), select_ ? Subset{} : features()), log_.observed());
}

void AutoFsee::restore(Network network, const Subset& features, size_t searched_at,
                       std::optional<Checkpoint> checkpoint) {
  require(log_.steps() == searched_at, "the log must end at the last search");
  Focus focus{.seeking = true};
  std::unique_ptr<Control> control;
  Checkpoint schedule{.deep_search_at = searched_at};
  if (searched_at > 0) {
    const bool seeking = is_seeking(NetworkSearch(log_, network, 0, 1), network);
    focus = {std::move(network), features, seeking, features};
    control = make_control(focus);
    if (checkpoint) schedule = std::move(*checkpoint);
    for (DatedPlan& plan : schedule.plans) {
      if (plan.made_at == 0) {
        plan = {};
      } else {
        require_fits(plan.planned, *control->planner);
      }
    }
  }
  focus_ = std::move(focus);
  control_ = std::move(control);
  searched_at_ = searched_at;
  schedule_ = std::move(schedule);
}

}  // namespace fsee
